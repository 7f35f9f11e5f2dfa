"""Visible checks for lesson 7."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from olslab import data
from olslab.checks import Answer, Result, axes, visible
from olslab.checks.link import reads_in_place
from olslab.checks.values import matches

# The exercises' worked example, and one with two features.
X_LINE = np.column_stack([np.ones(5), np.arange(5)])
Y_LINE = np.array([3.0, -1.0, 7.0, 7.0, 9.0])
X_PLANE = np.column_stack([np.ones(6), [1, 2, 4, 5, 7, 9], [3, 1, 4, 1, 5, 2]])
Y_PLANE = np.array([4.0, 9.0, 6.0, 15.0, 11.0, 25.0])

_INFLUENCE = ("get_influence", "OLSInfluence", "hat_matrix_diag")
_DIVISORS = {
    "ddof-mixed": "your result is what dividing RSS by n gives. "
    "Residuals run smaller than the noise: which divisor makes up for that?",
    "degrees-of-freedom-off": "your result is what dividing RSS by 4 gives, and this example has "
    "5 rows. How many coefficients were fitted, counting the intercept?",
    "intercept-counted-twice": "your result is what counting 3 coefficients gives, and this fit "
    "has 2. Does the number of columns of X already include the intercept?",
}
_TAIL_NOT_HALVED = (
    "your interval leaves all of 1 - level in each tail, so it is too narrow. "
    "How much should the two tails hold between them?"
)


@visible(
    {
        "residuals-unsorted": "the residuals are plotted in the order in which they came. "
        "Which residual belongs with the smallest quantile?",
        "axes-swapped": "the residuals run along the horizontal axis. Which axis should they use?",
        "fractions-for-quantiles": "the horizontal positions are the fractions themselves. "
        "What turns a fraction into a normal quantile?",
        "fraction-out-of-range": "one residual has no finite position, which happens when its "
        "fraction is not strictly between 0 and 1. What are your first and last fractions?",
        "ddof-mixed": "the line's slope is the standard deviation with divisor n - 1. "
        "Which divisor was asked for?",
    }
)
def draw_qq_plot(answer: Answer) -> None:
    answer.by_hand("qqplot", "probplot", "ProbPlot")
    e, heights = np.array([3.0, -1.0, -4.0, 2.0]), [-4, -1, 2, 3]
    z = [-1.15034938, -0.31863936, 0.31863936, 1.15034938]
    plot = answer.draw(e=e)
    drawn = axes.markers(plot.value)
    plot.require(len(drawn), "no points are marked on `ax`.")
    plot.diagnose("fraction-out-of-range", when=not np.isfinite(drawn).all() or _hides(plot.value))
    plot.diagnose("residuals-unsorted", when=axes.same_points(drawn, z, e))
    plot.diagnose("axes-swapped", when=axes.same_points(drawn, heights, z))
    fractions = [0.125, 0.375, 0.625, 0.875]
    plot.diagnose("fractions-for-quantiles", when=axes.same_points(drawn, fractions, heights))
    _finish_qq_plot(plot, z, heights, slope=2.73861279, other_slope=3.16227766)

    plot = answer.draw(e=np.array([5.0, -2.0, -3.0]))
    z = [-0.96742157, 0, 0.96742157]
    _finish_qq_plot(plot, z, [-3, -2, 5], slope=3.55902608, other_slope=4.35889894)


@reads_in_place
def _hides(ax: Axes) -> bool:
    """Whether `scatter` has masked a point, as it does one that is not finite."""
    return any(np.ma.is_masked(item.get_offsets()) for item in ax.collections)


def _finish_qq_plot(
    plot: Result, z: list[float], heights: list[int], slope: float, other_slope: float
) -> None:
    drawn = axes.markers(plot.value)
    points = plot.part(drawn[np.argsort(drawn[:, 0])], "the table of marked points (x, y)")
    points.equals(np.column_stack([z, heights]), atol=1e-6)
    if not axes.has_line(plot.value, 0, slope):
        plot.diagnose("ddof-mixed", when=axes.has_line(plot.value, 0, other_slope))
        plot.fail(f"the points are right, but no line through the origin has slope {slope:.3f}.")
    plot.require(axes.is_labelled(plot.value), "the plot is right, but both axes need a label.")


@visible(
    {
        "whole-hat-matrix": "the result is n by n, with the leverages on its diagonal. "
        "Which of those entries were asked for?",
        "all-ones": "every value is 1, but leverages add up to the number of columns. Did you add "
        "up whole rows of H, or use a square Q in place of one that has the shape of X?",
        "inverse-forgotten": "your result is what the formula gives without its inverse. "
        "Which factor of H is inverted?",
        "no-intercept": "these are the leverages of a fit through the origin. "
        "Was the column of ones dropped?",
        "star-for-matmul": "two shapes could not be combined entry by entry. "
        "Is there a `*` where a matrix product is meant?",
        "first-feature-only": "it is right for one feature, but a second is ignored. "
        "Which formula for the leverages holds for any number of features?",
    }
)
def leverage(answer: Answer) -> None:
    answer.by_hand(*_INFLUENCE)
    answer.on_crash("star-for-matmul", ValueError, r"together with shapes \(5,2\) \((2,2|2,5)\)")
    expected = [0.6, 0.3, 0.2, 0.3, 0.6]
    result = answer(X=X_LINE)
    got = result.numbers()
    result.diagnose(
        "whole-hat-matrix", when=got.shape == (5, 5) and matches(np.diag(got), expected)
    )
    result.equals(
        expected,
        {
            "all-ones": np.ones(5),
            "inverse-forgotten": [5.0, 55.0, 165.0, 335.0, 565.0],
            "no-intercept": [0.0, 0.033333333, 0.13333333, 0.3, 0.53333333],
        },
    )
    answer(X=X_PLANE).equals(
        [0.49943085, 0.47780307, 0.32754696, 0.39243028, 0.6314741, 0.67131474],
        {"first-feature-only": [0.4632353, 0.3235294, 0.1764706, 0.1691176, 0.2867647, 0.5808824]},
    )


@visible(
    {
        **_DIVISORS,
        "coefficient-count": "every distance is twice too large, and this fit has 2 coefficients. "
        "Do you divide by their number, counting the intercept?",
        "leverage-term-unsquared": "each distance is too small by a factor of 1 - h. "
        "What power does that term have in the formula?",
    }
)
def cooks_distances(answer: Answer) -> None:
    answer.by_hand(*_INFLUENCE)
    expected = np.array([0.9375, 0.6122449, 0.078125, 0.0, 0.0])
    result = answer(X=X_LINE, y=Y_LINE)
    # The count appears twice in the formula, and may be wrong in both places or in one.
    result.diagnose("intercept-counted-twice", when=matches(result.value, expected * 4 / 9))
    result.equals(
        expected,
        {
            "intercept-counted-twice": expected * 2 / 3,
            "ddof-mixed": expected * 5 / 3,
            "degrees-of-freedom-off": expected * 4 / 3,
            "coefficient-count": 2 * expected,
            "leverage-term-unsquared": [0.375, 0.42857143, 0.0625, 0.0, 0.0],
        },
    )
    answer(X=X_PLANE, y=Y_PLANE).equals(
        [0.69800402, 0.02772195, 0.068052646, 0.24744807, 0.17800575, 1.6714618]
    )


@visible(
    {
        **_DIVISORS,
        "root-missing-or-doubled": "your values are the squares of the right ones. "
        "Is a standard error a variance, or a standard deviation?",
        "diagonal-before-inverse": "your result uses one over each diagonal entry of XᵀX. "
        "Is that the same as the diagonal of its inverse?",
        "variance-outside-root": "your values are too large by a factor of the noise's standard "
        "deviation. Is it the standard deviation or the variance that stands outside the root?",
        "divisor-fixed": "it is right for one feature, but with two it still divides RSS by n - 2. "
        "What does that 2 count?",
        "noise-left-out": "your result is what a noise variance of 1 would give. "
        "Where do the residuals come in?",
        "column-minus-flat": "your result is what an n by n table of residuals gives. "
        "Are y and the predictions both 1-D when you subtract them?",
    }
)
def standard_errors(answer: Answer) -> None:
    answer.by_hand("OLS", "ols", "bse", "cov_params")
    expected = np.sqrt([4.8, 0.8])
    answer(X=X_LINE, y=Y_LINE).equals(
        expected,
        {
            "ddof-mixed": expected * np.sqrt(3 / 5),
            "degrees-of-freedom-off": expected * np.sqrt(3 / 4),
            "root-missing-or-doubled": expected**2,
            "diagonal-before-inverse": [1.2649111, 0.51639778],
            "intercept-counted-twice": expected * np.sqrt(3 / 2),
            "variance-outside-root": expected * np.sqrt(8),
            "noise-left-out": expected / np.sqrt(8),
            "column-minus-flat": [10.198039, 4.163332],
        },
    )
    expected = np.array([1.7408627, 0.25897352, 0.47752359])
    answer(X=X_PLANE, y=Y_PLANE).equals(expected, {"divisor-fixed": expected * np.sqrt(3 / 4)})


@visible(
    {
        "no-intercept": "your values come from regressions through the origin. "
        "`features` has no column of ones: does each of your fits get one?",
        "r2-for-vif": "these are the R² values themselves. How does a VIF follow from one?",
        "r2-squared-again": "your values are what squaring R² gives. Is it not a square already?",
        "column-on-itself": "the factors are huge or infinite, so every fit is perfect. "
        "Is the column being predicted still among its own predictors?",
    }
)
def inflation_factors(answer: Answer) -> None:
    answer.by_hand("variance_inflation_factor")
    result = answer(features=np.column_stack([[1.0, 2, 3, 4, 5], [2, 1, 4, 3, 5]]))
    got = result.numbers()
    result.diagnose("column-on-itself", when=got.shape == (2,) and np.all(np.abs(got) > 1e10))
    # With no intercept, statsmodels also measures TSS from zero and not from the mean.
    result.diagnose("no-intercept", when=matches(got, [14.00463, 14.00463]))
    result.equals(
        [25 / 9, 25 / 9],
        {
            "no-intercept": [2.5462963, 2.5462963],
            "r2-for-vif": [0.64, 0.64],
            "r2-squared-again": [1.6937669, 1.6937669],
        },
    )
    features = np.column_stack([X_PLANE[:, 1:], [2, 7, 1, 8, 2, 8]])
    answer(features=features).equals([10.953158, 41.220913, 44.071018])


@visible(
    {
        "one-tail-only": "every p-value is half of the right one. "
        "In how many directions can a statistic be far from zero?",
        "sign-kept": "the negative estimate gets a p-value above 1, and the others are right. "
        "Should the sign of t matter?",
        "normal-for-t": "these areas come from the normal curve, so they are too small. "
        "Which distribution allows for the noise having been estimated?",
        "wrong-side": "your values are twice the area to the left of the distance from zero, "
        "so they exceed 1. On which side is the tail?",
    }
)
def two_sided_p_values(answer: Answer) -> None:
    expected = np.array([0.13932597, 0.65144796, 0.015392438])
    answer(estimates=np.array([-6.0, 1.0, 7.5]), errors=np.array([3.0, 2.0, 1.5]), df=3).equals(
        expected,
        {
            "one-tail-only": expected / 2,
            "sign-kept": [2 - expected[0], *expected[1:]],
            "normal-for-t": [0.045500264, 0.61707508, 5.7330314e-07],
            "wrong-side": 2 - expected,
        },
    )
    answer(estimates=np.array([0.0, -0.9]), errors=np.array([2.0, 0.4]), df=20).equals(
        [1.0, 0.035864215]
    )


@visible(
    {
        "mean-for-single": "your interval allows only for the uncertainty in the fitted line. "
        "What else makes one new value differ from its prediction?",
        "tail-not-halved": _TAIL_NOT_HALVED,
        "spreads-added": "your margin adds two standard deviations, so it is too wide. "
        "For independent quantities, what is it that adds?",
        "variance-squared": "your margin is what squaring the noise variance gives. "
        "Is `model.scale` a standard deviation, or a variance already?",
        "level-ignored": "this is the 95% interval, and a level of 0.9 was asked for. "
        "Where does `level` enter your multiplier?",
        "fit-uncertainty-dropped": "your interval allows for the noise alone, and is no wider far "
        "from the data. Is the fitted line itself known exactly?",
        "normal-for-t": "your multiplier is a normal quantile, so the interval is too narrow. "
        "Which distribution allows for the noise having been estimated?",
    }
)
def prediction_interval(answer: Answer) -> None:
    answer.by_hand("summary_frame", "conf_int", "wls_prediction_std")
    X_new = np.array([[1.0, 2.0], [1.0, 4.0], [1.0, 7.0]])
    lower, upper = answer(X=X_LINE, y=Y_LINE, X_new=X_new, level=0.9).parts("lower", "upper")
    neither_mended = [2.928399, 5.4118819, 7.3884521]
    lower.diagnose("mean-for-single", when=matches(lower.value, neither_mended))
    lower.equals(
        [-2.2916299, 0.58035101, 2.1963187],
        {
            "mean-for-single": [2.0232046, 3.844039, 4.0625551],
            "tail-not-halved": [-0.074365286, 3.1406277, 6.0897074],
            "spreads-added": [-4.6331124, -2.8122779, -2.5937618],
            "variance-squared": [-14.06079, -10.52015, -6.773382],
            "level-ignored": [-4.860449, -2.385866, -2.31438],
            "fit-uncertainty-dropped": [-1.656317, 2.343683, 8.343683],
            "normal-for-t": [-0.096392563, 3.1151928, 6.0510288],
        },
    )
    upper.equals([12.29163, 17.419649, 27.803681])

    X_new = np.array([[1.0, 6.0, 2.0]])
    lower, upper = answer(X=X_PLANE, y=Y_PLANE, X_new=X_new, level=0.95).parts("lower", "upper")
    lower.equals([10.279386])
    upper.equals([22.516289])


@visible(
    {
        "no-intercept": "the table has no row for the intercept. "
        "Does statsmodels add a column of ones by itself?",
        "classical-errors": "these are the classical standard errors, which assume equal spread. "
        "How do you ask `fit` for robust ones?",
        "classical-interval": "the standard errors are robust, but the intervals are classical. "
        "Do both come from a fit that was asked for HC3?",
        "normal-for-t": "the standard errors are right, but the intervals reach 1.96 of them each "
        "way. Which option keeps the t distribution?",
    }
)
def robust_price_table(answer: Answer) -> None:
    small = pd.DataFrame({"total_pr": Y_LINE, "n_bids": [4, 9, 2, 7, 5], "wheels": range(5)})
    result = answer(auctions=small, columns=["wheels"])
    table = _labelled_table(result, ["wheels"])
    result.part(table["estimate"], "`estimate`").equals([1, 2])
    result.part(table["se"], "`se`").equals(
        [3.8045354, 1.1517511],
        {"classical-errors": np.sqrt([4.8, 0.8])},
    )
    result.part(table["lower"], "`lower`").equals(
        [-11.10773, -1.6653861],
        {
            "classical-interval": [-5.9723905, -0.84646651],
            "normal-for-t": [-6.4567524, -0.25739069],
        },
    )
    result.part(table["upper"], "`upper`").equals([13.10773, 5.6653861])

    auctions = data.load("mariokart_auctions.csv").drop(index=[19, 64])
    result = answer(auctions=auctions, columns=["wheels", "duration"])
    _labelled_table(result, ["wheels", "duration"])
    result.equals(
        [
            [39.80288, 1.3390049, 37.15526, 42.450499],
            [8.1844095, 0.64766902, 6.9037712, 9.4650477],
            [-0.47293075, 0.19118461, -0.85096076, -0.094900741],
        ]
    )


def _labelled_table(result: Result, columns: list[str]) -> pd.DataFrame:
    table = result.instance_of(pd.DataFrame, "a DataFrame")
    result.diagnose("no-intercept", when=list(table.index) == columns)
    names = ["estimate", "se", "lower", "upper"]
    result.part(list(table.columns), "the list of columns").equals(names)
    result.part(list(table.index), "the index").equals(["const", *columns])
    return table


@visible(
    {
        "indices-ignored": "other resamples give just the same result. "
        "Do your fits use the rows that `indices` lists?",
        "own-randomness": "two calls with the same arguments give different results. "
        "The resamples are in `indices`: is anything else being drawn at random?",
        "repeats-dropped": "your result is what using each drawn row only once gives. "
        "How often should a row count if it was drawn twice?",
        "rows-unpaired": "only one of X and y was resampled, so targets meet the wrong features. "
        "What should stay together when a row is drawn?",
        "tail-not-halved": _TAIL_NOT_HALVED,
        "fraction-for-percent": "your lower end is the 0.1th percentile, where the 10th is due. "
        "Does the routine that you call want fractions or percentages?",
        "coefficients-pooled": "each end is one number, taken over all the coefficients together. "
        "Along which axis do the resamples lie?",
    }
)
def bootstrap_interval(answer: Answer) -> None:
    indices = np.array([[0, 0, 1, 3, 4], [1, 2, 2, 3, 4], [4, 0, 2, 0, 2], [3, 1, 1, 0, 2]])
    lower, upper = answer(X=X_LINE, y=Y_LINE, indices=indices, level=0.8).parts("lower", "upper")
    first = lower.numbers()
    again, _ = answer(X=X_LINE, y=Y_LINE, indices=indices, level=0.8).parts("lower", "upper")
    lower.diagnose("own-randomness", when=not matches(again.value, first))
    two_rows = np.tile([0, 1, 1, 0, 1], (4, 1))
    other, _ = answer(X=X_LINE, y=Y_LINE, indices=two_rows, level=0.8).parts("lower", "upper")
    lower.diagnose("indices-ignored", when=first.any() and matches(other.value, first))
    only_x_resampled = [0.25034965, -0.16208791]
    lower.diagnose("rows-unpaired", when=matches(lower.value, only_x_resampled))
    lower.equals(
        [-0.66153846, 1.6090909],
        {
            "rows-unpaired": [1.24, -0.16],
            "tail-not-halved": [-0.47692308, 1.6467532],
            "fraction-for-percent": [-0.84430769, 1.5718052],
            "repeats-dropped": [-1.25, 1.65],
            "coefficients-pooled": -0.41538462,
        },
    )
    upper.equals([2.7454545, 2.6307692])

    X, y = np.ones((3, 1)), np.array([1.0, 4.0, 10.0])
    indices = np.array([[0, 0, 1], [0, 1, 2], [1, 2, 2], [0, 1, 1], [1, 1, 2]])
    lower, upper = answer(X=X, y=y, indices=indices, level=0.5).parts("lower", "upper")
    lower.equals([3])
    upper.equals([6])
