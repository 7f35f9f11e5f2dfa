"""Visible checks for lesson 8."""

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import KFold

from olslab.checks import Answer, Result, axes, visible
from olslab.checks.values import matches

_ONE_FEATURE = {"X": np.array([[1.0, 1], [1, 2], [1, 3]]), "y": np.array([12.0, 13, 20])}
_TWO_FEATURES = {
    "X": np.array([[1.0, 0, 1], [1, 1, 0], [1, 2, 2], [1, 1, 1]]),
    "y": np.array([5.0, 11, 10, 14]),
}


@visible(
    {
        "intercept-penalised": "the intercept has been shrunk too, so the line misses the point "
        "of means. Which entry of the penalty matrix belongs to the intercept?",
        "alpha-everywhere": "alpha was added to every entry of XᵀX. Which entries should get it?",
        "penalty-times-n": "your penalty is n times too strong. Does ridge's objective hold the "
        "sum of the squared residuals, or their mean?",
        "alpha-squared": "your penalty is the square of alpha. If it enters as extra rows of X, "
        "what does least squares do to those rows?",
        "alpha-ignored": "this is the fit for a penalty of 1, and alpha is 2. "
        "Where does alpha enter your equations?",
        "intercept-not-shifted": "the slope is right, but the intercept is the mean of y. "
        "That suits centred features: what is it for the features as they were given?",
    }
)
def ridge_fit(answer: Answer) -> None:
    answer.by_hand("Ridge", "RidgeCV", "ridge_regression")
    answer(**_ONE_FEATURE, alpha=2.0).equals(
        [11, 2],
        {
            "intercept-penalised": [3, 5],
            "alpha-everywhere": [-4, 8.125],
            "penalty-times-n": [13, 1],
            "alpha-squared": [37 / 3, 4 / 3],
            "alpha-ignored": [29 / 3, 8 / 3],
            "intercept-not-shifted": [15, 2],
        },
    )
    answer(**_TWO_FEATURES, alpha=1.0).equals([9, 2, -1])


@visible(
    {
        "not-centred": "you used the singular values of the features as they were given. "
        "What must be done to each column first?",
        "s-not-squared": "your shares are s / (s + alpha). Is alpha added to the singular values, "
        "or to something made from them?",
        "one-mean-for-all": "your result is what subtracting one mean from the whole table gives. "
        "Does each column then average zero?",
        "also-scaled": "your result is what standardised columns give. "
        "Were they to be scaled as well as centred?",
        "intercept-counted": "your result is exactly 1 too large. Is the intercept a slope?",
    }
)
def effective_slopes(answer: Answer) -> None:
    features = np.array([[3.0, 5], [-1, 5], [1, 6], [1, 4]])
    answer(features=features, alpha=8.0).equals(
        0.7,
        {
            "not-centred": 1.422222,
            "s-not-squared": 0.4114250,
            "intercept-counted": 1.7,
            "one-mean-for-all": 1.194444,
            "also-scaled": 2 / 3,
        },
    )
    answer(features=np.array([[1.0, 1], [2, 2], [3, 3]]), alpha=12.0).equals(0.25)


@visible(
    {
        "biases-cancel": "you averaged the biases and then squared, so those of opposite signs "
        "cancelled. Which should come first?",
        "bias-includes-variance": "your squared bias is the whole mean squared error. "
        "Should the truth be compared with each prediction, or with their average?",
        "variance-wrong-axis": "your variance includes the differences between the points. "
        "Along which axis does only the training set change?",
        "ddof-mixed": "your variance is what dividing by m - 1 gives. Which divisor was asked for?",
    }
)
def bias_and_variance(answer: Answer) -> None:
    predictions = np.array([[1.0, 4], [5, 4], [1, 10], [5, 10]])
    result = answer(predictions=predictions, truth=np.array([2.0, 10]))
    squared_bias, variance = result.parts("squared_bias", "variance")
    squared_bias.equals(5, {"biases-cancel": 1, "bias-includes-variance": 11.5})
    variance.diagnose("variance-wrong-axis", when=matches(variance.value, 10.5))
    variance.equals(6.5, {"variance-wrong-axis": 7.25, "ddof-mixed": 26 / 3})
    answer(predictions=np.array([[0.0, 2, 7], [6, 2, 7]]), truth=np.array([3.0, 5, 4])).equals(
        [6, 3]
    )


@visible(
    {
        "hard-threshold": "a value beyond the threshold came back unchanged. "
        "The lasso shrinks the survivors too: by how much?",
        "sign-lost": "a negative value came back positive. Where is its sign put back?",
        "one-sided": "it is right for a positive z, but not for a negative one. "
        "Which way is towards zero from there, and how far should it go?",
        "crosses-zero": "a value inside the threshold was pushed through zero and out of the "
        "other side. Where should it stop?",
    }
)
def soft_threshold(answer: Answer) -> None:
    answer(z=5.0, threshold=2.0).equals(3, {"hard-threshold": 5})
    result = answer(z=-5.0, threshold=2.0)
    result.diagnose("one-sided", when=matches(result.value, -7))
    result.equals(-3, {"sign-lost": 3, "one-sided": 0})
    answer(z=0.5, threshold=2.0).equals(0, {"crosses-zero": -1.5})
    answer(z=-0.5, threshold=2.0).equals(0, {"crosses-zero": 1.5})


@visible(
    {
        "intercept-penalised": "the intercept is too small by exactly alpha. "
        "What threshold should column 0 have?",
        "stale-residual": "the slope was updated as though the intercept were still zero. "
        "Does each step see the newest values of the other coefficients?",
        "unit-columns-assumed": "the slope is the thresholded value itself, which is right only "
        "if the column's mean square is 1. What is it to be divided by?",
        "missing-or-wrong-n": "your penalty is n times too weak. "
        "Is alpha compared with a sum over the rows, or with a mean?",
        "integer-array": "the coefficients are stored as integers, so their fractions are lost. "
        "What type of array did you start from?",
        "full-residual": "one sweep is right, but the second goes astray. "
        "Does the residual for column j leave out that column's own contribution?",
    }
)
def lasso_fit(answer: Answer) -> None:
    answer.by_hand("Lasso", "LassoCV", "LassoLars", "lasso_path", "ElasticNet", "enet_path")
    X, y = np.array([[1.0, 1], [1, 3]]), np.array([4.0, 12])
    result = answer(X=X, y=y, alpha=1.0, n_sweeps=1)
    is_integer = isinstance(result.value, np.ndarray) and result.value.dtype.kind == "i"
    result.diagnose("integer-array", when=is_integer and matches(result.value, [8, 0]))
    result.equals(
        [8, 0.6],
        {
            "intercept-penalised": [7, 1],
            "stale-residual": [8, 3.8],
            "unit-columns-assumed": [8, 3],
            "missing-or-wrong-n": [8, 0.7],
        },
    )
    answer(X=X, y=y, alpha=1.0, n_sweeps=2).equals([6.8, 1.08], {"full-residual": [-1.2, 3.68]})
    answer(**_TWO_FEATURES, alpha=0.75, n_sweeps=100).equals([9, 1, 0], atol=1e-6)


def shows_paths(plot: Result, alphas: NDArray[np.float64], paths: NDArray[np.float64]) -> None:
    """Insist on a line for each row of `paths` but the first, which is the intercept's."""
    lines = [line[line[:, 0].argsort()] for line in axes.strokes(plot.value)]

    def drawn(across: NDArray[np.float64], path: NDArray[np.float64]) -> bool:
        return any(matches(line, np.column_stack([across, path]), rtol=1e-4) for line in lines)

    plot.diagnose("intercept-drawn", when=drawn(alphas, paths[0]))
    plot.diagnose("against-position", when=drawn(np.arange(len(alphas), dtype=float), paths[1]))
    logs = np.log10(alphas), np.log(alphas)
    plot.diagnose("logs-plotted", when=any(drawn(across, paths[1]) for across in logs))
    for j, path in enumerate(paths[1:], start=1):
        heights = ", ".join(f"{height:.4g}" for height in path)
        plot.require(
            drawn(alphas, path),
            f"no line follows slope {j}, which is {heights} at the given alphas.",
        )
    plot.diagnose("linear-axis", when=plot.value.get_xscale() == "linear")
    plot.require(plot.value.get_xscale() == "log", "the horizontal axis should be logarithmic.")
    plot.require(axes.is_labelled(plot.value), "each axis needs a label.")


@visible(
    {
        "intercept-drawn": "one of your lines is the intercept, which dwarfs the slopes. "
        "Which entries of beta are slopes?",
        "against-position": "your lines run over 0, 1, 2 and so on, not over the penalties. "
        "What did you give as the horizontal values?",
        "logs-plotted": "your lines run over the logarithms of the penalties, so the ticks do not "
        "show the penalties themselves. Can the axis take the logarithm for you?",
        "paths-transposed": "a line needs one height for each penalty. "
        "Does your array have a row for each penalty, or a row for each slope?",
        "linear-axis": "the horizontal axis is linear, so the small penalties are crushed "
        "together. Which scale would spread them out?",
    }
)
def plot_ridge_paths(answer: Answer) -> None:
    answer.on_crash("paths-transposed", ValueError, "same first dimension")
    alphas = np.array([2.0, 6])
    shows_paths(answer.draw(**_ONE_FEATURE, alphas=alphas), alphas, np.array([[11.0, 13], [2, 1]]))
    alphas = np.array([1.0, 3, 9])
    paths = np.array([[9, 28 / 3, 29 / 3], [2, 13 / 12, 7 / 15], [-1, -5 / 12, -2 / 15]])
    shows_paths(answer.draw(**_TWO_FEATURES, alphas=alphas), alphas, paths)


@visible(
    {
        "negated-score": "you chose the penalty with the largest error of all. "
        "The scores are negated errors: is a lower score better or worse?",
        "sd-for-standard-error": "your limit is wide enough to let in a penalty that is nearly a "
        "whole standard deviation above the best. How uncertain is a mean of k folds?",
        "ddof-mixed": "your limit is a little too tight, as it is when the standard deviation "
        "divides by k. Which `ddof` does the rule use?",
        "no-allowance": "you chose the penalty with the least error. "
        "Which larger ones are within a standard error of it?",
        "smallest-penalty": "you chose the smallest penalty within the limit. "
        "Which end gives the more restrained model?",
    }
)
def cautious_alpha(answer: Answer) -> None:
    means = np.array([10.5, 10, 10.4, 10.85, 10.9, 11.8, 20])
    scores = np.array([3.0, -1, -1, -1]) - means[:, None]
    answer(alphas=np.array([0.1, 1, 2, 3, 10, 100, 1000]), scores=scores).equals(
        10,
        {
            "negated-score": 1000,
            "sd-for-standard-error": 100,
            "ddof-mixed": 3,
            "no-allowance": 1,
            "smallest-penalty": 0.1,
        },
    )
    scores = -np.array([[9.0, 9], [5.5, 6], [4, 6], [7, 8]])
    answer(alphas=np.array([8.0, 4, 2, 1]), scores=scores).equals(4)


@visible(
    {
        "negated-score": "your errors are negative. What sign does scikit-learn give its scores?",
        "scored-by-r2": "these are R² scores, or their negatives, and not RMSEs. "
        "Did you tell the search how to score?",
        "folds-ignored": "these errors come from five folds, and `folds` has two. "
        "Is it passed on to the cross-validation?",
        "never-scaled": "these are the errors of a lasso on the raw features. "
        "Where are they standardised?",
        "scaled-before-split": "these errors come from scaling all the rows before the folds were "
        "cut. How can the scaler be refitted in each fold?",
        "new-rows-unscaled": "the errors are right, but the model was fitted to scaled rows and "
        "then given raw ones. Do the new rows pass through the scaler?",
        "scaler-refit-on-test": "the errors are right, but the new rows were scaled by their own "
        "means and spreads. Whose should they use?",
    }
)
def tune_lasso(answer: Answer) -> None:
    features = np.array([[1.0, 300], [2, 100], [4, 200], [3, 700], [7, 400], [9, 900]])
    result = answer(
        features=features,
        y=np.array([13.0, 14, 21, 22, 31, 42]),
        new_features=np.array([[5.0, 500], [8, 200]]),
        alphas=[0.5, 3.0],
        folds=KFold(2),
    )
    cv_rmse, predictions = result.parts("cv_rmse", "predictions")
    errors, r2_scores = np.array([3.4232, 11.8835]), np.array([0.6955, -3.3326])
    cv_rmse.diagnose("scored-by-r2", when=matches(cv_rmse.value, -r2_scores, rtol=2e-3))
    cv_rmse.equals(
        errors,
        {
            "negated-score": -errors,
            "scored-by-r2": r2_scores,
            "folds-ignored": [1.0323, 4.3930],
            "never-scaled": [1.2326, 7.3256],
            "scaled-before-split": [5.0245, 13.0814],
        },
        rtol=2e-3,
    )
    predictions.equals(
        [26.2438, 32.4202],
        {"new-rows-unscaled": [1156.8392, 524.8495], "scaler-refit-on-test": [18.0507, 29.616]},
        rtol=2e-3,
    )
    features, y = np.array([[1.0], [2], [3], [4]]), np.array([1.0, 1, 5, 5])
    result = answer(features=features, y=y, new_features=features[:2], alphas=[9.0], folds=KFold(2))
    cv_rmse, predictions = result.parts("cv_rmse", "predictions")
    cv_rmse.equals([4])
    predictions.equals([3, 3])
