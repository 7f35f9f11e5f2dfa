"""Visible checks for lesson 5."""

import numpy as np
from numpy.typing import NDArray

from olslab import data
from olslab.checks import Answer, Result, axes, visible
from olslab.checks.values import matches

_SHAPES_CLASH = r"mismatch in its core dimension|not aligned|incompatible|could not be broadcast"


@visible(
    {
        "kappa-squared": "your result is the square of the right one, which is the condition "
        "number of XᵀX. Whose singular values did you take?",
        "ratio-upside-down": "your result is the reciprocal of the right one. "
        "In what order do the singular values come?",
        "second-not-last": "you divided by the second singular value, and this matrix has three. "
        "Which one belongs to the weakest direction?",
    }
)
def condition_number(answer: Answer) -> None:
    answer.by_hand("cond")
    answer(X=np.array([[2.0, 0], [0, 10], [0, 0]])).equals(
        5.0, {"kappa-squared": 25.0, "ratio-upside-down": 0.2}
    )
    answer(X=np.array([[5.0, 3, 0], [3, 5, 0], [0, 0, 0.5], [0, 0, 0]])).equals(
        16.0, {"second-not-last": 4.0}
    )


@visible(
    {
        "intercept-not-shifted": "the slopes are right, but the intercept is still the prediction "
        "at the centres. What is the prediction when the raw features are zero?",
        "shift-sign-flipped": "the slopes are right, but the intercept has moved the wrong way. "
        "When you multiply out (x - m), what sign does m carry?",
        "shift-uses-scaled-slopes": "the slopes are right, but the intercept was moved with the "
        "slopes in gamma. The centres are in raw units: which slopes go with them?",
        "multiplied-by-scale": "your slopes are gamma times the scales. If one scaled unit is "
        "several raw units, is the effect of one raw unit larger or smaller?",
    }
)
def original_units(answer: Answer) -> None:
    result = answer(gamma=np.array([10.0, 6]), centres=np.array([5.0]), scales=np.array([2.0]))
    result.diagnose("multiplied-by-scale", when=matches(result.numbers((2,))[1], 12))
    result.equals(
        [-5, 3],
        {
            "intercept-not-shifted": [10, 3],
            "shift-sign-flipped": [25, 3],
            "shift-uses-scaled-slopes": [-20, 3],
        },
    )
    answer(
        gamma=np.array([7.0, 2, -3]), centres=np.array([10.0, -4]), scales=np.array([4.0, 0.5])
    ).equals([-22, 0.5, -6])


@visible(
    {
        "diagonal-only": "each coefficient is just z over the diagonal entry, so the others played "
        "no part. Which row must be solved first, and do the rest use what it found?",
        "known-terms-added": "the last coefficient is right, but the terms already known were "
        "added to z. What happens to their sign as they cross the equals sign?",
        "division-misplaced": "only part of the right-hand side was divided by the diagonal "
        "entry. Where do the brackets go?",
        "first-row-skipped": "the last coefficient is right, but the first is still 0. "
        "Does your loop get as far as row 0?",
        "integer-array": "the fractions have been cut off. If z holds integers, "
        "what type is an array that is copied from it or made like it?",
    }
)
def back_substitute(answer: Answer) -> None:
    answer.by_hand("solve", "solve_triangular", "inv", "pinv", "lstsq")
    answer(R=np.array([[2.0, 1], [0, 4]]), z=np.array([7.0, 12])).equals(
        [2, 3],
        {
            "diagonal-only": [3.5, 3],
            "known-terms-added": [5, 3],
            "division-misplaced": [1, 12],
            "first-row-skipped": [0, 3],
        },
    )
    R = np.array([[1.0, 2, -1], [0, -2, 3], [0, 0, 5]])
    answer(R=R, z=np.array([0.0, 8, 10])).equals([4, -1, 2])
    answer.on_crash("integer-array", TypeError, "Cannot cast")
    answer(R=np.array([[2, 1], [0, 4]]), z=np.array([5, 6])).equals(
        [1.75, 1.5], {"integer-array": [2, 1]}
    )


@visible(
    {
        "q-shapes": "the shapes do not fit together. Q should have the shape of X, and R should be "
        "square. Which product of Q and y has one entry for each coefficient?",
        "diagonal-only": "your result uses only the diagonal of R. Is the solver reading the "
        "triangle that holds the numbers, or the one that holds the zeros?",
        "unstable-method": "it is right on easy problems, but gets fewer than 6 digits on Filip. "
        "Does a step multiply by Xᵀ or Rᵀ, as the normal equations do? "
        "Do Q and R both come from the library's QR?",
    }
)
def qr_fit(answer: Answer) -> None:
    answer.by_hand("lstsq", "pinv", "polyfit", "LinearRegression", "OLS", "svd")
    answer.on_crash("q-shapes", ValueError, f"{_SHAPES_CLASH}|square")
    X = np.array([[1.0, 0], [1, 0], [1, 2], [1, 2]])
    answer(X=X, y=np.array([1.0, 3, 5, 7])).equals([2, 2], {"diagonal-only": [4, 2]})
    X = np.array([[1.0, 0, 1], [1, 1, 0], [1, 2, 2], [1, 3, 1], [1, 3, 1]])
    answer(X=X, y=np.array([-2.0, 3, -1, 3, 5])).equals([1, 2, -3])

    # A sound QR gets 6.4 to 8.7 digits, by the luck of the rounding, and under 7 in about one
    # order of the rows in ten. Taking the best of eight orders makes the verdict the same on
    # every BLAS build.
    x, y, certified = data.nist("Filip")
    X, errors = np.vander(x, len(certified), increasing=True), []
    answer.on_crash("unstable-method", np.linalg.LinAlgError, "(?i)singular|positive definite")
    for shift in range(0, 80, 10):
        result = answer(X=np.roll(X, shift, axis=0), y=np.roll(y, shift))
        errors.append(np.abs(result.numbers(certified.shape) / certified - 1).max())
    result.diagnose("unstable-method", when=min(errors) > 1e-6)
    result.require(min(errors) <= 1e-7, "it gets fewer than 7 correct digits on Filip.")


@visible(
    {
        "absolute-cutoff": "you kept a singular value that is above `cutoff` itself, but below "
        "`cutoff` times the largest. What should each one be compared with?",
        "inverts-singular": "you divided by every singular value, even those below the cut-off. "
        "Which terms should be left out of the sum?",
        "multiplied-by-s": "you multiplied by the singular values. X stretches each direction "
        "by its singular value: what undoes that?",
        "columns-of-vt": "there is an entry for each row of X, and there should be one for each "
        "column. Are the directions the rows or the columns of the third array from `svd`?",
        "svd-shapes": "the shapes do not fit together. Did you pass `full_matrices=False`? "
        "Are you taking columns of U, and rows of the third array?",
    }
)
def minimum_norm_fit(answer: Answer) -> None:
    answer.by_hand("lstsq", "pinv", "LinearRegression")
    answer.on_crash("svd-shapes", ValueError, _SHAPES_CLASH)
    answer.on_crash("svd-shapes", IndexError, "boolean index did not match")
    X = np.array([[100.0, 0, 0], [0, 0.5, 0], [0, 0, 0.001], [0, 0, 0]])
    answer(X=X, y=np.array([200.0, 1, 0.003, 7]), cutoff=0.01).equals(
        [2, 0, 0],
        {
            "absolute-cutoff": [2, 2, 0],
            "inverts-singular": [2, 2, 3],
            "multiplied-by-s": [20000, 0, 0],
        },
    )
    answer(X=np.ones((2, 2)), y=np.array([2.0, 6]), cutoff=1e-10).equals([2, 2])
    X = np.array([[1.0, 0, 1], [0, 2, 2]])
    result = answer(X=X, y=np.array([3.0, 12]), cutoff=1e-10)
    result.diagnose("columns-of-vt", when=result.numbers().shape == (2,))
    result.equals([0, 3, 3])


def shows_spectrum(plot: Result, ratios: NDArray[np.float64], cutoff: float) -> None:
    """Insist on markers at these heights, a line at the cut-off, a log scale and labels."""
    points = axes.markers(plot.value)
    plot.require(len(points) > 0, "there are no markers. A line alone does not show the points.")
    plot.require(
        len(points) == len(ratios),
        f"there should be {len(ratios)} markers, one for each singular value, "
        f"but there are {len(points)}.",
    )
    positions, heights = points[points[:, 0].argsort()].T
    counted = np.arange(1, len(ratios) + 1)
    plot.part(positions, "the markers' horizontal position").equals(
        counted, {"counted-from-zero": counted - 1}
    )
    in_proportion = matches(heights, heights[0] * ratios, rtol=1e-4, atol=0)
    plot.diagnose("not-relative", when=in_proportion and heights[0] > 1.001)
    plot.part(heights, "the markers' height").equals(
        ratios, {"logs-plotted": np.log10(ratios)}, rtol=1e-4, atol=1e-14
    )
    plot.diagnose("linear-axis", when=plot.value.get_yscale() == "linear")
    plot.require(plot.value.get_yscale() == "log", "the vertical axis should be logarithmic.")
    plot.require(
        any(np.allclose(line[:, 1], cutoff, atol=0) for line in axes.strokes(plot.value)),
        "there is no horizontal line at the height of the cut-off.",
    )
    plot.require(axes.is_labelled(plot.value), "each axis needs a label.")


@visible(
    {
        "counted-from-zero": "your markers start at 0. What number does the largest singular "
        "value have?",
        "not-relative": "the heights are in proportion, but the first is not 1. "
        "The cut-off is a fraction of what?",
        "logs-plotted": "you plotted the logarithms of the ratios. Can you plot the ratios, "
        "and leave the logarithms to the axis?",
        "linear-axis": "the vertical axis is linear, so all the small values look like zero. "
        "Which scale would separate them?",
    }
)
def plot_singular_values(answer: Answer) -> None:
    X = np.array([[20.0, 0, 0], [0, 200, 0], [0, 0, 0.02], [0, 0, 0]])
    shows_spectrum(answer.draw(X=X, cutoff=0.001), np.array([1, 0.1, 0.0001]), 0.001)
    X = np.array([[101.0, 99], [99, 101]])
    shows_spectrum(answer.draw(X=X, cutoff=0.05), np.array([1, 0.01]), 0.05)


@visible(
    {
        "scale-not-raised": "the intercept and the slope are right, and the coefficient of x² is "
        "still too large by the scale. If x is divided by d, what is x² divided by?",
        "one-power-for-all": "the coefficient of x² is right now, but the slope is too small by "
        "the scale. Was every column divided by the same amount?",
        "left-in-scaled-units": "these are the coefficients for the scaled x. "
        "How do you get back to the original units?",
        "highest-power-first": "your coefficients are in reverse order. Which should come first?",
        "rank-cut-off": "it is right on small numbers, but on Pontius the coefficient of x has "
        "all but vanished. What is the fit's rank, and how do its columns compare in size?",
    }
)
def calibration_fit(answer: Answer) -> None:
    answer(x=np.array([0.0, 1, 2, 4]), y=np.array([1.0, 6, 17, 57]), degree=2).equals(
        [1, 2, 3],
        {
            "scale-not-raised": [1, 2, 12],
            "one-power-for-all": [1, 0.5, 3],
            "left-in-scaled-units": [1, 8, 48],
            "highest-power-first": [3, 2, 1],
        },
    )
    x = np.array([-2.0, -1, 0, 1, 3])
    answer(x=x, y=np.array([-9.0, 3, 5, 3, 11]), degree=3).equals([5, -1, -2, 1])
    x, y, certified = data.nist("Pontius")
    result = answer(x=x, y=y, degree=2)
    result.diagnose("rank-cut-off", when=abs(result.numbers((3,))[1]) < 1e-6 * certified[1])
    result.equals(certified, rtol=1e-5, atol=0)
