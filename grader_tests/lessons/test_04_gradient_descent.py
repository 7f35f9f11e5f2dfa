"""Lesson 4's solutions reproduce independently computed runs on its simulated line."""

import bench
import numpy as np
import pytest

LEAST_SQUARES = [4.267645858385226, 1.0536057725825936]


def descend(alpha, n_steps):
    x = np.linspace(0, 1, 50)
    y = 4 + 1.5 * x + np.random.RandomState(0).normal(0, np.sqrt(0.1), 50)
    solved = bench.solved_namespace("04_gradient_descent")
    X = np.column_stack([np.ones(50), x])
    return solved["gradient_descent"](X, y, np.zeros(2), alpha, n_steps)


def test_ten_thousand_small_steps_have_not_converged():
    betas, costs = descend(0.0005, 10_000)
    assert betas[-1] == pytest.approx([3.894933027004367, 1.7322281607190766])
    assert costs[-1] == pytest.approx(0.07522810337623653)


def test_a_rate_of_one_comes_within_one_per_cent_in_64_steps():
    betas, _ = descend(1.0, 100)
    assert (np.abs(betas / LEAST_SQUARES - 1) < 0.01).all(axis=1).argmax() == 64
