"""Visible checks for lesson 4."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from olslab.checks import Answer, axes, visible
from olslab.checks.values import matches

# The feature is not centred, because centring hides an update that is not simultaneous.
_LINE = {
    "X": np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [1.0, 4.0], [1.0, 5.0]]),
    "y": np.array([2.0, 1.0, 6.0, 5.0, 9.0]),
}
_PLANE = {
    "X": np.array([[1.0, 2.0, -1.0], [1.0, 0.0, 3.0], [1.0, 1.0, 1.0], [1.0, 4.0, 2.0]]),
    "y": np.array([3.0, -1.0, 2.0, 7.0]),
}
_LINE_START = np.array([1.0, 2.0])
_PLANE_START = np.array([0.5, -1.0, 2.0])

_UPHILL = (
    "your step has the right length and the opposite direction. "
    "The gradient points uphill; which way should descent go?"
)
_NOT_SIMULTANEOUS = (
    "after one step the intercept is right, but the slope is what you get if its derivative uses "
    "the new intercept. Are all the derivatives taken before any coefficient moves?"
)
_STEP_NOT_AVERAGED = (
    "your step is 5 times too long, and this example has 5 rows. "
    "Is the gradient that you use an average over the rows?"
)
_ONE_FEATURE_ONLY = (
    "it is right with one feature, but with two it ignores the second. "
    "Does every column of X take part?"
)
# What NumPy says when a flat array of the 5 rows meets an element-wise product with X.
_TABLE_MEETS_ROWS = r"broadcast together with shapes (\(5,\) \(5,2\)|\(5,2\) \(5,\))"


@dataclass(frozen=True, repr=False)
class _Formula:
    """A function that a message shows by its formula."""

    text: str
    function: Callable[[NDArray[np.float64]], float]

    def __call__(self, beta: NDArray[np.float64]) -> float:
        return self.function(beta)

    def __repr__(self) -> str:
        return f"the function {self.text}"


@visible(
    {
        "factor-two": "your result is exactly double the cost, so it is the mean squared error. "
        "What else is in the denominator of J?",
        "half-times-n": "your result is 25 times too large, and this example has 5 rows. "
        "Python works from left to right: are you dividing by n, or multiplying by it?",
        "missing-or-wrong-n": "your sum of squares is right, but it is not averaged over the "
        "5 rows. What do you divide it by?",
        "column-minus-flat": "your result compares every y with every prediction, as happens "
        "when a column meets a flat array. What shape do your residuals have?",
        "squared-after-summing": "your result is what you get by adding the residuals and then "
        "squaring, which lets them cancel. Which should come first?",
        "star-for-matmul": "something with the shape of X was combined, entry by entry, with one "
        "number per row. Which operator turns X and beta into one prediction per row?",
        "one-feature-only": _ONE_FEATURE_ONLY,
    }
)
def cost(answer: Answer) -> None:
    answer.on_crash("star-for-matmul", ValueError, _TABLE_MEETS_ROWS)
    answer(beta=_LINE_START, **_LINE).equals(
        2.6,
        {
            "factor-two": 5.2,
            "half-times-n": 65.0,
            "missing-or-wrong-n": 13.0,
            "column-minus-flat": 58.6,
            "squared-after-summing": 3.6,
        },
    )
    answer(beta=_PLANE_START, **_PLANE).equals(17.625, {"one-feature-only": 17.375})


@visible(
    {
        "missing-or-wrong-n": "your result points the right way, but it has not been divided by "
        "the number of rows, 5 here. The cost is an average over the rows. Is your gradient?",
        "factor-two": "your result is out by a factor of exactly 2. "
        "What becomes of the half in J when you differentiate the square?",
        "sign-flipped": "your result is the negative of the gradient, so it points downhill. "
        "Does your sign match the order of your subtraction?",
        "feature-factor-dropped": "both of your entries equal the intercept's derivative. "
        "What is each residual multiplied by in the slope's?",
        "star-for-matmul": "your calculation works on each cell of X separately, as an "
        "element-wise product does. Which operator multiplies and also adds up?",
    }
)
def gradient(answer: Answer) -> None:
    answer.on_crash("star-for-matmul", ValueError, _TABLE_MEETS_ROWS)
    expected = np.array([1.2, 5.2])
    result = answer(beta=_LINE_START, **_LINE)
    result.diagnose("star-for-matmul", when=result.numbers().shape in [(5, 2), (2, 5)])
    result.diagnose("missing-or-wrong-n", when=matches(result.value, 2.5 * expected))
    result.diagnose("factor-two", when=matches(result.value, expected / 2))
    result.equals(
        expected,
        {
            "missing-or-wrong-n": 5 * expected,
            "factor-two": 2 * expected,
            "sign-flipped": -expected,
            "feature-factor-dropped": [1.2, 1.2],
        },
    )
    answer(beta=_PLANE_START, **_PLANE).equals([-1.5, -9.875, 3.875])


@visible(
    {
        "one-sided-difference": "your result is the slope between beta and a point on one side "
        "of it. Where are the two points of a central difference?",
        "factor-two": "your result is exactly double the right one. "
        "How far apart are the two points at which you evaluate f?",
        "nudge-not-undone": "your first entry is right, but the second is what you get with both "
        "coefficients nudged. Is the earlier nudge still in place?",
        "half-times-delta": "your result is the right one times delta squared. "
        "Python works from left to right: are you dividing by delta, or multiplying by it?",
        "same-point-twice": "every difference is zero, as if f were given the same point twice. "
        "Giving an array a second name does not copy it: are your two points separate arrays?",
        "all-nudged-together": "your result is the one slope that you get by nudging all the "
        "coefficients together. How many should move for each partial derivative?",
    }
)
def numerical_gradient(answer: Answer) -> None:
    f = _Formula("β₀² β₁", lambda b: b[0] ** 2 * b[1])
    result = answer(f=f, beta=np.array([3.0, 2.0]), delta=0.1)
    result.diagnose("one-sided-difference", when=matches(result.value, [11.8, 9.0]))
    result.diagnose("all-nudged-together", when=matches(result.value, [21.01, 21.01]))
    result.equals(
        [12.0, 9.0],
        {
            "one-sided-difference": [12.2, 9.0],
            "factor-two": [24.0, 18.0],
            "nudge-not-undone": [12.0, 21.01],
            "half-times-delta": [0.12, 0.09],
            "same-point-twice": [0.0, 0.0],
            "all-nudged-together": 21.01,
        },
    )
    f = _Formula("β₀³ + β₁ β₂", lambda b: b[0] ** 3 + b[1] * b[2])
    answer(f=f, beta=np.array([1.0, -2.0, 5.0]), delta=0.5).equals([3.25, 5.0, -2.0])


@visible(
    {
        "not-simultaneous": _NOT_SIMULTANEOUS,
        "sign-flipped": _UPHILL,
        "missing-or-wrong-n": _STEP_NOT_AVERAGED,
        "returns-the-change": "your result is the size of the move, not the place where it ends. "
        "Where does the step start from?",
    }
)
def simultaneous_step(answer: Answer) -> None:
    result = answer(beta=_LINE_START, **_LINE, alpha=0.05)
    result.diagnose("returns-the-change", when=matches(np.abs(result.numbers()), [0.06, 0.26]))
    result.equals(
        [0.94, 1.74],
        {
            "not-simultaneous": [0.94, 1.7472],
            "sign-flipped": [1.06, 2.26],
            "missing-or-wrong-n": [0.7, 0.7],
        },
    )
    answer(beta=_PLANE_START, **_PLANE, alpha=0.05).equals([0.575, -0.50625, 1.80625])


@visible(
    {
        "history-aliased": "your rows of betas all show the final coefficients. "
        "Does each step record a new array, or the same array changed in place?",
        "start-or-end-missing": "your rows are right, but there are only 3 of them for 3 steps. "
        "Are both the start and the end of the last step recorded?",
        "always-from-start": "your first step is right, and every later row repeats it. "
        "Where should the second step set off from?",
        "only-final-beta": "you return only the final coefficients. "
        "Where are those of the start and of the earlier steps kept?",
        "not-simultaneous": _NOT_SIMULTANEOUS,
        "sign-flipped": _UPHILL,
        "missing-or-wrong-n": _STEP_NOT_AVERAGED,
        "costs-lag-behind": "your costs are one step behind your betas. "
        "Is each cost computed before the update, or after it?",
        "factor-two": "your costs are exactly double the right ones. What does J divide by?",
        "integer-array": "it works from a start of floats, but not from a start of integers. "
        "What happens to a fraction that is stored in an integer array?",
    }
)
def gradient_descent(answer: Answer) -> None:
    path = np.array([[1.0, 2.0], [0.94, 1.74], [0.9142, 1.6068], [0.905674, 1.537968]])
    heights = np.array([2.6, 1.5262, 1.248237268, 1.175265428])
    result = answer(**_LINE, beta_start=_LINE_START, alpha=0.05, n_steps=3)
    betas, costs = result.parts("betas", "costs")
    rows = betas.numbers()
    if rows.shape == path.shape:
        betas.diagnose("history-aliased", when=matches(rows[1:], path[[-1, -1, -1]]))
        betas.diagnose("always-from-start", when=matches(rows[1:], path[[1, 1, 1]]))
        betas.diagnose("not-simultaneous", when=matches(rows[1], [0.94, 1.7472]))
        betas.diagnose("sign-flipped", when=matches(rows[1], [1.06, 2.26]))
        betas.diagnose("missing-or-wrong-n", when=matches(rows[1], [0.7, 0.7]))
    betas.diagnose("start-or-end-missing", when=matches(rows, path[1:]))
    betas.equals(path, {"start-or-end-missing": path[:-1], "only-final-beta": path[-1]})
    costs.equals(heights, {"costs-lag-behind": heights[[0, 0, 1, 2]], "factor-two": 2 * heights})

    answer.on_crash("integer-array", TypeError, r"Cannot cast ufunc")
    result = answer(**_PLANE, beta_start=np.array([1, -1, 2]), alpha=0.1, n_steps=2)
    betas, costs = result.parts("betas", "costs")
    betas.diagnose("integer-array", when=matches(betas.numbers((3, 3))[1], [1, 0, 1]))
    betas.equals([[1.0, -1.0, 2.0], [1.1, -0.1, 1.55], [1.08875, 0.38875, 1.09875]])
    costs.equals([17.0, 8.6784375, 4.871818359])


@visible(
    {
        "smallest-curvature": "your limit is the one for the flattest direction. "
        "Which direction becomes unstable first?",
        "missing-or-wrong-n": "your limit is 5 times too small, and this example has 5 rows. "
        "The cost is an average. Is your matrix of curvatures one too?",
        "factor-two": "your result is half the limit: it is the rate at which overshooting "
        "begins. At what rate does an overshoot stop shrinking?",
        "diagonal-for-eigenvalues": "you have used the largest entry of the matrix as its "
        "largest curvature. That works only if the matrix is diagonal. What are the curvatures?",
        "one-feature-only": _ONE_FEATURE_ONLY,
    }
)
def stability_limit(answer: Answer) -> None:
    limit = 0.2030294139
    answer(X=_LINE["X"]).equals(
        limit,
        {
            "smallest-curvature": 5.727203144,
            "missing-or-wrong-n": limit / 5,
            "factor-two": limit / 2,
            "diagonal-for-eigenvalues": 2 / 9.2,
        },
    )
    answer(X=_PLANE["X"]).equals(0.2795424937, {"one-feature-only": 0.3402611})


@visible(
    {
        "least-cost-not-subtracted": "your line shows the costs themselves, which level off at "
        "the minimum even on a log scale. What should be taken from them?",
        "steps-from-one": "your line begins at step 1. How many steps had been taken when the "
        "first cost was recorded?",
        "log-of-values": "you have drawn the logarithms of the gaps, so the ticks are no longer "
        "costs. Can the axis take the logarithm for you?",
        "axes-swapped": "your line has the gaps across and the steps up. "
        "Which does a plotting call take first?",
        "linear-axis": "your line is right, but the vertical axis is linear, so the small gaps "
        "cannot be seen. Which scale was asked for?",
        "axes-unlabelled": "an axis has no label. How would a reader know what it shows?",
    }
)
def plot_cost_gap(answer: Answer) -> None:
    for gaps, least in [(np.array([100.0, 10.0, 1.0]), 2.0), (0.4 ** np.arange(-3, 5), 0.5)]:
        plot = answer.draw(costs=gaps + least, least_cost=least)
        ax, steps = plot.value, np.arange(len(gaps))
        lines = axes.strokes(ax)
        if not any(axes.same_points(line, steps, gaps) for line in lines):
            for mistake, x, y in [
                ("least-cost-not-subtracted", steps, gaps + least),
                ("steps-from-one", steps + 1, gaps),
                ("axes-swapped", gaps, steps),
                ("log-of-values", steps, np.log(gaps)),
                ("log-of-values", steps, np.log10(gaps)),
            ]:
                plot.diagnose(mistake, when=any(axes.same_points(line, x, y) for line in lines))
            plot.fail("no line on `ax` shows the gap (vertical) against the step (horizontal).")
        plot.diagnose("linear-axis", when=ax.get_yscale() == "linear")
        scales = ax.get_xscale(), ax.get_yscale()
        plot.require(scales == ("linear", "log"), "only the vertical axis should be logarithmic.")
        plot.diagnose("axes-unlabelled", when=not axes.is_labelled(ax))


@visible(
    {
        "not-converted-back": "you return the coefficients of the centred decades. "
        "What line do they describe in years?",
        "slope-per-decade": "your slope is 10 times too large. Is it per year, or per decade?",
        "intercept-still-centred": "your slope is right, but your intercept is the salary at "
        "average experience. What does the line give at zero years?",
        "shift-per-decade": "your slope is right, but your intercept has been moved 10 times too "
        "far from the salary at average experience. Do the slope and the mean that you multiply "
        "use the same unit?",
        "shift-added": "your slope is right, but your intercept has been moved the wrong way from "
        "the salary at average experience. Is pay at zero years above that, or below it?",
        "slope-intercept-swapped": "your two numbers are right, in the wrong order. "
        "Which was asked for first?",
        "rate-too-large": "your coefficients are enormous, as when a descent diverges. This rate "
        "is safe for centred decades. Is that the feature in your design matrix?",
    }
)
def salary_line_by_descent(answer: Answer) -> None:
    table = pd.DataFrame(
        {"years": [2.0, 8.0, 14.0, 20.0, 36.0], "base": [41000, 46000, 55000, 58000, 65000]}
    )
    result = answer(teachers=table, alpha=0.5, n_steps=4)
    result.parts("intercept", "slope")
    line = result.numbers((2,))
    result.diagnose("not-converted-back", when=matches(line, [49687.5, 6984.8064]))
    result.diagnose("slope-per-decade", when=matches(line[1], 6984.8064))
    result.diagnose("rate-too-large", when=np.abs(line).max() > 1e8)
    result.equals(
        [38511.80976, 698.48064],
        {
            "intercept-still-centred": [49687.5, 698.48064],
            "shift-per-decade": [-62069.4024, 698.48064],
            "shift-added": [60863.19024, 698.48064],
            "slope-intercept-swapped": [698.48064, 38511.80976],
        },
    )
    table = pd.DataFrame({"degree": ["BA", "MA"], "base": [40000, 60000], "years": [10.0, 30.0]})
    answer(teachers=table, alpha=1.0, n_steps=1).equals([30000.0, 1000.0])
