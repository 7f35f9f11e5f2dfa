"""A mutant of a solution loses points, unless `answers/` says why it is still right."""

import os
import random

import bench
import pytest
from mutation import mutants

from olslab.course.sample_answers import sample_answers

PER_EXERCISE = int(os.environ.get("OLSLAB_MUTANTS", "12"))
EXERCISES = [(each, name) for each in bench.COURSE.lessons() for name in bench.solutions(each)]


@pytest.mark.parametrize(("lesson", "exercise"), EXERCISES)
def test_only_harmless_mutants_survive(lesson, exercise):
    candidates = mutants(bench.solutions(lesson)[exercise])
    harmless = {
        sample.code
        for sample in sample_answers(bench.COURSE, lesson)
        if (sample.exercise, sample.kind) == (exercise, "harmless_mutant")
    }
    assert harmless <= set(candidates), "a harmless_mutant row matches no mutant"
    lines = random.Random(exercise).sample(sorted(candidates), len(candidates))[:PER_EXERCISE]
    survivors = {line for line in lines if not bench.failures(lesson, exercise, candidates[line])}
    assert survivors == harmless & set(lines)
