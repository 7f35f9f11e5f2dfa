"""Visible checks for lesson 3."""

import numpy as np
import pandas as pd

from olslab.checks import Answer, Result, axes, visible
from olslab.checks.values import matches

_LIBRARY_METRICS = (
    "metrics",
    "mean_absolute_error",
    "mean_squared_error",
    "root_mean_squared_error",
    "r2_score",
    "explained_variance_score",
)
# The predictions are biased and the misses uneven, so that each mistake gives its own value.
_TRUE = np.array([3.0, 5.0, 10.0, 2.0, 15.0])
_PREDICTED = np.array([4.0, 2.0, 4.0, 4.0, 13.0])
_SECOND_TRUE = np.array([1.0, 2.0, 3.0])
_SECOND_PREDICTED = np.array([3.0, 2.0, 1.0])
_NOT_AVERAGED = (
    "your result is what adding up over the rows gives, so it would grow with the size of the "
    "table. Where does the formula take a mean?"
)


def _any_of(result: Result, *tells: float) -> float:
    """For a mistake that has several forms, the tell to compare this result with."""
    return next((tell for tell in tells if matches(result.value, tell, rtol=1e-5)), tells[0])


@visible(
    {
        "ranked-with-sign": "the strongest correlation here is negative, and you put it last. "
        "Is -0.9 a weaker relationship than 0.1?",
        "target-included": "your list includes the target, which always correlates perfectly "
        "with itself. Which columns were asked for?",
        "weakest-first": "your list is the right one backwards. Which way does your sort run?",
        "covariance-not-correlation": "your order is that of the covariances, which favour "
        "columns with large units. Which measure is free of units?",
        "values-not-names": "it returns the correlations themselves. "
        "Where does a Series keep the names that go with its values?",
    }
)
def rank_by_correlation(answer: Answer) -> None:
    table = pd.DataFrame(
        {
            "area": [10, 30, 20, 50, 40, 60],
            "tax": [500, 100, 900, 300, 800, 600],
            "price": [1, 2, 3, 4, 5, 6],
            "age": [9, 8, 6, 5, 2, 1],
            "floor": [1, 1, 3, 1, 2, 3],
        }
    )
    result = answer(table=table, target="price")
    items = list(result.value) if np.ndim(result.value) == 1 else []
    result.diagnose(
        "values-not-names", when=items and all(isinstance(item, float) for item in items)
    )
    result.diagnose("target-included", when="price" in items)
    result.equals(
        ["age", "area", "floor", "tax"],
        {
            "ranked-with-sign": ["area", "floor", "tax", "age"],
            "weakest-first": ["tax", "floor", "area", "age"],
            "covariance-not-correlation": ["tax", "area", "age", "floor"],
        },
    )
    answer(table=table, target="floor").equals(["tax", "age", "price", "area"])


@visible(
    {
        "signs-cancel": "in your result, misses above and below have cancelled each other. "
        "Do the signs go before the averaging, or after it?",
        "missing-or-wrong-n": _NOT_AVERAGED,
        "median-not-mean": "your result is the middle one of the absolute errors. "
        "Which kind of average does the M stand for?",
        "squared-not-absolute": "your result comes from squaring the residuals. "
        "How does MAE remove their signs?",
    }
)
def mae(answer: Answer) -> None:
    answer.by_hand(*_LIBRARY_METRICS)
    result = answer(y_true=_TRUE, y_pred=_PREDICTED)
    result.equals(
        2.8,
        {
            "signs-cancel": _any_of(result, 1.6, -1.6),
            "missing-or-wrong-n": 14.0,
            "median-not-mean": 2.0,
            "squared-not-absolute": _any_of(result, 10.8, 3.286335345),
        },
    )
    answer(y_true=_SECOND_TRUE, y_pred=_SECOND_PREDICTED).equals(4 / 3)


@visible(
    {
        "missing-or-wrong-n": "your result is the residual sum of squares, 5 times too large on "
        "these 5 rows. What turns a sum into a mean?",
        "factor-two": "your result is exactly half the right one: it is the cost J. "
        "Does the MSE have a factor of one half?",
        "ddof-mixed": "your result is what dividing by n - 1 gives. Which divisor was asked for?",
        "squared-after-averaging": "your result is the square of an average error. "
        "Which comes first, squaring or averaging?",
        "column-minus-flat": "your result compares every true value with every prediction, as "
        "happens when a column of shape (n, 1) meets an array of shape (n,). "
        "What shape do your residuals have?",
        "squared-before-subtracting": "your result is what squaring before you subtract gives. "
        "What exactly does the power apply to?",
    }
)
def mse(answer: Answer) -> None:
    answer.by_hand(*_LIBRARY_METRICS)
    result = answer(y_true=_TRUE, y_pred=_PREDICTED)
    result.equals(
        10.8,
        {
            "missing-or-wrong-n": 54.0,
            "factor-two": 5.4,
            "ddof-mixed": 13.5,
            "squared-after-averaging": _any_of(result, 2.56, 7.84),
            "column-minus-flat": 41.2,
            "squared-before-subtracting": _any_of(result, -37.2, 28.4, -28.4),
        },
    )
    answer(y_true=_SECOND_TRUE, y_pred=_SECOND_PREDICTED).equals(8 / 3)


@visible(
    {
        "root-missing-or-doubled": "your result is the square, or the square root, of the right "
        "one. How many roots does it take to get from squared units back to the target's?",
        "rmse-as-mae": "your result is the mean absolute error. A root taken of each square just "
        "undoes it. Should the root come before the mean, or after it?",
        "halved-not-rooted": "your result is half the MSE, and not its root. If you wrote the "
        "root as a power, which does Python do first, the power or the division?",
        "divided-outside-root": "your result is the root of the sum of squares, divided by n "
        "afterwards. Does the division belong inside the root, or outside?",
        "missing-or-wrong-n": _NOT_AVERAGED,
    }
)
def rmse(answer: Answer) -> None:
    answer.by_hand(*_LIBRARY_METRICS)
    result = answer(y_true=_TRUE, y_pred=_PREDICTED)
    result.equals(
        3.286335345,
        {
            "root-missing-or-doubled": _any_of(result, 10.8, 1.812825238),
            "rmse-as-mae": 2.8,
            "halved-not-rooted": 5.4,
            "divided-outside-root": 1.469693846,
            "missing-or-wrong-n": 7.348469228,
        },
    )
    answer(y_true=_SECOND_TRUE, y_pred=_SECOND_PREDICTED).equals(1.632993162)


@visible(
    {
        "r2-swapped": "your denominator measures the spread of the predictions. "
        "Whose spread is the model trying to explain?",
        "r2-as-correlation": "your result is a squared correlation or a ratio of variances. "
        "Those equal R² only for a least-squares fit on its own rows, and are never negative. "
        "Which two sums does the definition compare?",
        "unexplained-share": "your result is the share of the squared error that is left. "
        "What should perfect predictions score?",
        "mean-over-sum": "one side of your fraction is a mean and the other is a sum. "
        "Are the model's and the baseline's errors totalled in the same way?",
        "ddof-mixed": "one side of your fraction is divided by n and the other by n - 1, as the "
        "`var` of pandas does. Are the model's and the baseline's errors averaged in the same way?",
        "negative-r2-hidden": "these predictions are worse than the mean, and your result hides "
        "the minus sign. What should a model that loses to the baseline score?",
    }
)
def r2(answer: Answer) -> None:
    answer.by_hand(*_LIBRARY_METRICS)
    result = answer(y_true=_TRUE, y_pred=_PREDICTED)
    result.equals(
        0.5423728814,
        {
            "r2-swapped": 0.2819148936,
            "r2-as-correlation": _any_of(result, 0.6509195817, 0.6372881356, 0.7457627119),
            "unexplained-share": 0.4576271186,
            "ddof-mixed": _any_of(result, 0.6338983051, 0.4279661017),
            "mean-over-sum": _any_of(result, 0.9084745763, -1.288135593),
        },
    )
    result = answer(y_true=_SECOND_TRUE, y_pred=_SECOND_PREDICTED)
    result.equals(-3.0, {"negative-r2-hidden": _any_of(result, 0.0, 3.0)})


@visible(
    {
        "bidders-dropped": "your price is that of a model fitted to age alone. "
        "Which columns did `fit` receive?",
        "features-swapped": "the age and the number of bidders have changed places between "
        "fitting and predicting. Are the new clock's columns in the order that `fit` saw?",
        "no-intercept": "your price is that of a fit forced through the origin. "
        "Where does your model get its intercept from?",
        "array-not-number": "it has an array where a single number is wanted. "
        "`predict` gives a value for every row. How do you take out the only one?",
    }
)
def price_clock(answer: Answer) -> None:
    answer.on_crash("features-swapped", ValueError, "must be in the same order")
    answer.on_crash("array-not-number", TypeError, "only 0-dimensional arrays")
    sales = pd.DataFrame(
        {
            "Age": [110, 130, 150, 170, 190],
            "Bidders": [12, 6, 10, 5, 8],
            "Price": [980, 840, 1200, 1110, 1420],
        }
    )
    result = answer(sales=sales, age=140, bidders=11)
    result.diagnose("array-not-number", when=np.shape(result.value) in [(1,), (1, 1)])
    result.equals(
        1170.0,
        {"bidders-dropped": 1052.5, "features-swapped": 6588.0, "no-intercept": 1141.514508},
    )
    sales = pd.DataFrame(
        {
            "Price": [900, 1300, 1000, 1800],
            "Lot": [4, 1, 2, 7],
            "Bidders": [6, 6, 12, 12],
            "Age": [120, 180, 120, 180],
        }
    )
    answer(sales=sales, age=160, bidders=7).equals(1250.0)


@visible(
    {
        "r2-swapped": "your result measures the errors against the spread of the predictions, as "
        "the faulty function does. Which argument does `r2_score` take to be the truth?",
        "split-order": "one scikit-learn call was given both training rows and test rows, so the "
        "lengths differ. In what order does `train_test_split` return its four pieces, "
        "and which pairs belong together?",
        "targets-as-features": "scikit-learn was given a 1-D array where it wants the table of "
        "features. A model's `score` makes its own predictions: what does it need to make them?",
        "scored-on-training-rows": "your result is the score on the very rows that the model was "
        "fitted to. Which rows should `fit` see, and which should be scored?",
        "fitted-on-all-rows": "your result comes from a model that saw the test rows while it was "
        "being fitted. Which rows should `fit` receive?",
        "seed-ignored": "your result is the one for seed 5, but another seed was passed in. "
        "What decides your split?",
        "split-not-seeded": "the same arguments give different results from one call to the next. "
        "What makes a shuffle repeatable?",
    }
)
def held_out_r2(answer: Answer) -> None:
    answer.on_crash("split-order", ValueError, r"inconsistent numbers of samples: \[(12, 3|3, 12)")
    answer.on_crash("targets-as-features", ValueError, r"Expected (a )?2(D array|-dimensional)")
    features = pd.DataFrame({"rooms": [4, 6, 5, 7, 3, 8, 5, 6, 4, 7, 9, 3, 6, 8, 5]})
    y = pd.Series([15, 24, 17, 33, 14, 35, 23, 20, 19, 26, 44, 9, 28, 31, 18])
    *earlier, result = (answer(features=features, y=y, seed=8) for _ in range(4))
    scores = [run.numbers(()) for run in (*earlier, result)]
    result.diagnose("split-not-seeded", when=np.ptp(scores) > 1e-6)
    result.equals(
        0.7499669821,
        {
            "r2-swapped": 0.5607297593,
            "scored-on-training-rows": _any_of(result, 0.8649088726, 0.8175675676, 0.880292618),
            "fitted-on-all-rows": 0.7852618243,
            "seed-ignored": 0.7329792514,
        },
    )
    answer(features=features, y=y, seed=1).equals(0.5322210487)


@visible(
    {
        "axes-swapped": "your markers have the true values across and the predictions up. "
        "Which did the exercise put on the horizontal axis?",
        "points-joined": "the rows are joined by a line, and have no markers. "
        "Their order means nothing, so which kind of plot suits them?",
        "diagonal-missing": "the markers are right, but no line runs where the true value equals "
        "the prediction. Which points would perfect predictions fall on?",
        "diagonal-too-short": "your diagonal has the right direction, but it stops before it "
        "reaches the markers. Where could its two ends come from?",
        "axis-unlabelled": "the drawing is right, but an axis has no label. "
        "How would a reader tell which is the prediction?",
    }
)
def plot_actual_vs_predicted(answer: Answer) -> None:
    for y_true, y_pred in [
        (np.array([30.0, 12.0, 21.0]), np.array([24.0, 15.0, 19.0])),
        (_TRUE, _PREDICTED),
    ]:
        result = answer.draw(y_true=y_true, y_pred=y_pred)
        drawn = axes.markers(result.value)
        joined = any(axes.same_points(line, y_pred, y_true) for line in axes.strokes(result.value))
        result.diagnose("points-joined", when=joined and len(drawn) == 0)
        result.diagnose("axes-swapped", when=axes.same_points(drawn, y_true, y_pred))
        result.require(
            axes.same_points(drawn, y_pred, y_true),
            "`ax` should hold one marker per row, at (prediction, true value), and no others.",
        )
        result.diagnose("diagonal-missing", when=not axes.has_line(result.value, 0, 1))
        diagonals = [
            line
            for line in axes.strokes(result.value)
            if np.allclose(line[:, 0], line[:, 1], atol=1e-5)
        ]
        result.diagnose("diagonal-too-short", when=np.vstack(diagonals).max() < drawn.min())
        result.diagnose("axis-unlabelled", when=not axes.is_labelled(result.value))


@visible(
    {
        "intercept-miscounted": "your degrees of freedom for the model are out by one. "
        "How many coefficients are fitted in all, if `n_features` leaves out the intercept?",
        "ratio-inverted": "your result is higher than the R² that went in, so features earn a "
        "reward. Which way up should the ratio of the degrees of freedom be?",
        "r2-squared-again": "your result is what squaring `r2_value` gives. "
        "Is the number that you are given R, or already R²?",
        "brackets-missing": "your result is what dividing by `n_rows` alone, and subtracting "
        "afterwards, gives. How much of the expression belongs under the line?",
    }
)
def adjusted_r2(answer: Answer) -> None:
    result = answer(r2_value=0.8, n_rows=11, n_features=2)
    result.equals(
        0.75,
        {
            "intercept-miscounted": _any_of(result, 7 / 9, 5 / 7),
            "ratio-inverted": 0.84,
            "r2-squared-again": 0.55,
            "brackets-missing": _any_of(result, -24 / 11, 42 / 11),
        },
    )
    answer(r2_value=0.1, n_rows=10, n_features=5).equals(-1.025)
