"""Visible checks for lesson 2."""

import numpy as np
import pandas as pd

from olslab.checks import Answer, axes, visible
from olslab.checks.values import describe, matches

_TINY_X = np.array([[1.0, -1.0], [1.0, 0.0], [1.0, 2.0]])
_TINY_Y = np.array([3.0, 0.0, 8.0])
_TINY_BETA = np.array([3.0, 2.0])
_WIDER_X = np.array([[1.0, 0, 1], [1, 1, 0], [1, 2, 2], [1, 3, 1], [1, 4, 4]])
_WIDER_Y = np.array([1.5, 2.0, 2.0, -1.5, 0.0])
_WIDER_BETA = np.array([2.0, -1.0, 0.5])

_NO_BROADCAST = "could not be broadcast"
_MISALIGNED = "mismatch in its core dimension|not aligned"
_STAR = (
    "an entry-by-entry operation met two arrays of different shapes. "
    "Is there a `*` where a matrix product is meant?"
)
_THROUGH_ORIGIN = "your fit is the best line through the origin. Where is the column of ones?"


@visible(
    {
        "no-intercept": "the features are there, but no column of ones. "
        "What will the intercept be multiplied by?",
        "ones-last": "your ones are in the last column. Which coefficient comes first in beta?",
        "samples-in-columns": "your matrix is on its side, with a column for each example. "
        "What should one row stand for?",
        "zeros-for-ones": "your first column is zeros. What would that do to the intercept?",
        "dimensions-differ": "NumPy was asked to join a 1-D array to a 2-D one. "
        "`features` can be either: does your way of joining allow for both?",
        "arrays-not-in-list": "the joining function was given the arrays as separate arguments. "
        "How can you hand them over as one?",
        "ones-for-every-feature": "your matrix starts with two columns of ones. "
        "How many intercepts does the model have?",
    }
)
def design_matrix(answer: Answer) -> None:
    answer.by_hand("add_dummy_feature", "add_constant", "PolynomialFeatures")
    answer.on_crash("dimensions-differ", ValueError, "same number of dimensions")
    answer.on_crash("arrays-not-in-list", TypeError, r"stack\(\) takes 1 positional")
    for X, features in [(_TINY_X, _TINY_X[:, 1]), (_WIDER_X, _WIDER_X[:, 1:])]:
        result = answer(features=features)
        result.diagnose("no-intercept", when=matches(result.value, features))
        result.equals(
            X,
            {
                "no-intercept": X[:, 1:],
                "ones-last": np.roll(X, -1, axis=1),
                "samples-in-columns": X.T,
                "zeros-for-ones": X * (np.arange(X.shape[1]) > 0),
                "ones-for-every-feature": np.insert(X, 0, 1, axis=1),
            },
        )
    answer(features=np.array([[5.0, 7.5]])).equals([[1, 5, 7.5]])


@visible(
    {
        "column-minus-flat": "your result adds up 9 squares, one for every pairing of a target "
        "with a prediction. What shapes do the two sides of your subtraction have here?",
        "array-not-number": "the value is right, but it is wrapped in an array. "
        "What shape does a product of two columns have, and a product of two flat vectors?",
        "star-for-matmul": _STAR,
        "mean-not-sum": "your result is 3 times too small, and this example has 3 rows. "
        "Is RSS an average or a total?",
    }
)
def matrix_rss(answer: Answer) -> None:
    answer.on_crash("star-for-matmul", ValueError, _NO_BROADCAST + r".*\(3, ?2\)")
    for beta in (_TINY_BETA, _TINY_BETA[:, None]):
        for y in (_TINY_Y, _TINY_Y[:, None]):
            result = answer(X=_TINY_X, y=y, beta=beta)
            result.diagnose("array-not-number", when=matches(result.value, [14]))
            result.equals(
                14, {"column-minus-flat": 154, "array-not-number": [[14]], "mean-not-sum": 14 / 3}
            )
    answer(X=_WIDER_X, y=_WIDER_Y[:, None], beta=np.array([1.0, 0.0, -1.0])).equals(23.5)


@visible(
    {
        "star-for-matmul": _STAR,
        "samples-in-columns": "the inner sizes of a product do not agree. X has a row for each "
        "example: write the shape under each factor. Which of them needs transposing?",
        "solves-with-x": "X is not square, and no line passes through all these points. "
        "Which square matrix do the normal equations use?",
        "singular-matrix-built": "this example has one solution, but the matrix that you built is "
        "singular. Did you add a second column of ones, or multiply in the wrong order?",
        "no-intercept": _THROUGH_ORIGIN,
        "slope-intercept-swapped": "the numbers are right, but in reverse. "
        "Which column of X comes first?",
        "predictions-returned": "these are the fitted values, one for each row. "
        "What was asked for, and how many should there be?",
        "column-returned": "the numbers are right, but they form a column, which would broadcast "
        "badly later. Does y need reshaping at all?",
        "reciprocals-for-inverse": "you have taken one over each entry of the square matrix, which "
        "is not its inverse. Which NumPy function solves a system of equations?",
    }
)
def ols_fit(answer: Answer) -> None:
    answer.by_hand("LinearRegression", "OLS", "polyfit")
    answer.on_crash("star-for-matmul", ValueError, _NO_BROADCAST)
    answer.on_crash("samples-in-columns", ValueError, _MISALIGNED)
    answer.on_crash("solves-with-x", np.linalg.LinAlgError, "must be square")
    answer.on_crash("singular-matrix-built", np.linalg.LinAlgError, "Singular")
    answer(X=_TINY_X, y=_TINY_Y).equals(
        _TINY_BETA,
        {
            "no-intercept": [2.6],
            "slope-intercept-swapped": _TINY_BETA[::-1],
            "predictions-returned": [1, 3, 7],
            "column-returned": _TINY_BETA[:, None],
            "reciprocals-for-inverse": [50 / 3, 13.6],
        },
    )
    answer(X=_WIDER_X, y=_WIDER_Y).equals(_WIDER_BETA)


@visible(
    {
        "no-intercept": "every prediction is too small by the first entry of beta. "
        "Where does the intercept come in?",
        "ones-not-added": "the sizes in a matrix product do not agree. beta has one more entry "
        "than there are features, and a 1-D input is one column. What shape does the product need?",
        "star-for-matmul": "your result has an entry for every term of every prediction. "
        "Which operator also adds up the terms in each row?",
        "slope-intercept-swapped": "you have used the last entry of beta as the intercept. "
        "Which entry is it?",
        "one-feature-only": "you multiply every feature by the same slope, which works only when "
        "there is one. How can each column meet its own coefficient?",
    }
)
def predict_new_rows(answer: Answer) -> None:
    answer.on_crash("ones-not-added", ValueError, _MISALIGNED)
    answer(features=np.array([1.0, 4.0, 10.0]), beta=_TINY_BETA).equals(
        [5, 11, 23],
        {
            "no-intercept": [2, 8, 20],
            "star-for-matmul": [[3, 2], [3, 8], [3, 20]],
            "slope-intercept-swapped": [5, 14, 32],
        },
    )
    answer(features=np.array([[3.0, 8.0]]), beta=_WIDER_BETA).equals(
        [3], {"one-feature-only": [[-1, -6]]}
    )
    answer(features=_WIDER_X[:, 1:], beta=_WIDER_BETA).equals([2.5, 1, 1, -0.5, 0])


@visible(
    {
        "no-intercept": _THROUGH_ORIGIN,
        "slope-intercept-swapped": "your line has its intercept and slope exchanged. "
        "In which order does your fit return them?",
        "range-ignored": "the line is right, but it does not start at `x_from` and end at `x_to`. "
        "At which values of x did you predict?",
        "axes-unlabelled": "the drawing is right, but an axis has no label. "
        "How would a reader know what it shows?",
    }
)
def plot_extended_fit(answer: Answer) -> None:
    for x, y, ends, (intercept, slope), slope_from_origin in [
        (np.array([1.0, 2, 4, 5]), np.array([6.0, 7, 5, 2]), (0.0, 7.5), (8, -1), 25 / 23),
        (_TINY_X[:, 1], _TINY_Y, (-3.0, 6.0), (3, 2), 2.6),
    ]:
        result = answer.draw(x=x, y=y, x_from=ends[0], x_to=ends[1])
        ax = result.value
        result.require(
            axes.same_points(axes.markers(ax), x, y),
            "the markers on `ax` should be the points (x, y), and no others.",
        )
        if not axes.has_line(ax, intercept, slope):
            result.diagnose("no-intercept", when=axes.has_line(ax, 0, slope_from_origin))
            result.diagnose("slope-intercept-swapped", when=axes.has_line(ax, slope, intercept))
            result.fail(f"there should be a line with intercept {intercept} and slope {slope}.")
        spans = [(line[:, 0].min(), line[:, 0].max()) for line in axes.strokes(ax)]
        result.diagnose("range-ignored", when=not any(matches(span, ends) for span in spans))
        result.diagnose("axes-unlabelled", when=not axes.is_labelled(ax))


@visible(
    {
        "rank-returned": "that is how many columns to keep. Which ones are they?",
        "dropped-returned": "these are the redundant columns. Which were asked for?",
        "pairs-only": "you keep the last column, which is a multiple of no single column but is "
        "the sum of two. Do you compare each candidate with all the kept columns together?",
        "stops-at-first-redundant": "you keep nothing after the first redundant column, although "
        "column 3 is new. Does your loop go on, and does its test allow for a dropped column?",
        "later-columns-kept": "your columns are independent, but they are the last that would do. "
        "From which side were you to start?",
        "rows-counted": "you miss the last column, and this X has more columns than rows. "
        "`len(X)` counts the rows: how many rounds does your loop need?",
    }
)
def independent_columns(answer: Answer) -> None:
    X = np.array([[1.0, 0, 0, 1, 1], [1, 1, 2, 0, 1], [1, 2, 4, 2, 4], [1, 3, 6, 1, 4]])
    result = answer(X=X)
    for mistake, tell in [
        ("rank-returned", 3),
        ("dropped-returned", [2, 4]),
        ("pairs-only", [0, 1, 3, 4]),
        ("stops-at-first-redundant", [0, 1]),
        ("later-columns-kept", [0, 3, 4]),
    ]:
        result.diagnose(mistake, when=matches(result.value, tell))
    result.require(
        matches(result.value, [0, 1, 3]),
        f"the columns to keep are [0, 1, 3], but it returns {describe(result.value)}.",
    )
    answer(X=np.array([[1.0, 5, 2], [1, 5, 3], [1, 5, 7]])).equals([0, 2])
    wide = np.array([[1.0, 2, 4, 0], [1, 3, 6, 1], [1, 7, 14, 0]])
    answer(X=wide).equals([0, 1, 3], {"rows-counted": [0, 1]})


@visible(
    {
        "inverts-singular": "this X has a redundant column, so the normal equations have no single "
        "solution. Which columns could you leave out without changing the plane?",
        "sign-flipped": "the projection is right, but the residuals point the wrong way. "
        "Do your two results add up to y?",
        "pair-reversed": "both arrays are right, but the residuals are first. "
        "Which order was asked for?",
        "coefficients-returned": "your first result is the coefficients. "
        "Which point of the plane do they lead to?",
        "other-columns-predicted": "the sizes in a matrix product do not agree. "
        "If you left columns out to fit, do you predict with the same ones?",
    }
)
def project_onto_columns(answer: Answer) -> None:
    result = answer(X=_TINY_X, y=_TINY_Y)
    y_hat, e = result.parts("y_hat", "e")
    result.diagnose("pair-reversed", when=matches(result.value, ([2, -3, 1], [1, 3, 7])))
    y_hat.equals([1, 3, 7], {"coefficients-returned": _TINY_BETA})
    e.equals([2, -3, 1], {"sign-flipped": [-2, 3, -1]})

    # Powers of two keep the elimination exact, so that every solver finds this one singular.
    X = np.array([[1.0, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1]])
    answer.on_crash("inverts-singular", np.linalg.LinAlgError, "[Ss]ingular")
    answer.on_crash("other-columns-predicted", ValueError, _MISALIGNED)
    y_hat, e = answer(X=X, y=np.array([1.0, 5.0, 6.0, 9.0])).parts("y_hat", "e")
    y_hat.equals([3, 3, 7.5, 7.5])
    e.equals([-2, 2, -1.5, 1.5])


@visible(
    {
        "labels-missing": "the coefficients are right, but they have no names. "
        "How does a Series get its labels?",
        "no-intercept": _THROUGH_ORIGIN,
        "intercept-label-last": 'your "intercept" label is last. '
        "Which column of the design matrix holds the ones?",
        "table-order-used": "your coefficients follow the order of the table's columns. "
        "In which order does `columns` name them?",
        "labels-miscounted": "there must be exactly one label for each coefficient. "
        "Does your fit include the column of ones, and do your labels include its name?",
        "labels-nested": "one of your labels is itself a list. "
        "How do you join two lists into one flat list?",
    }
)
def fit_named_columns(answer: Answer) -> None:
    table = pd.DataFrame({"u": _TINY_X[:, 1], "v": _TINY_Y, "note": ["a", "b", "c"]})
    answer.on_crash("labels-miscounted", ValueError, "Length of values")
    result = answer(table=table, target="v", columns=["u"])
    result.diagnose("no-intercept", when=matches(result.value, [2.6]))
    is_bare = not isinstance(result.value, pd.Series) or list(result.value.index) == [0, 1]
    result.diagnose("labels-missing", when=is_bare and matches(result.value, _TINY_BETA))
    labels = result.part(list(result.instance_of(pd.Series, "a Series").index), "the index")
    result.diagnose("labels-nested", when=any(isinstance(name, list) for name in labels.value))
    labels.equals(["intercept", "u"], {"intercept-label-last": ["u", "intercept"]})
    result.equals(_TINY_BETA)

    table = pd.DataFrame({"age": _WIDER_X[:, 1], "gain": _WIDER_Y, "dose": _WIDER_X[:, 2]})
    result = answer(table=table, target="gain", columns=["dose", "age"])
    result.equals([2, 0.5, -1], {"table-order-used": _WIDER_BETA})
    labels = result.part(list(result.instance_of(pd.Series, "a Series").index), "the index")
    labels.equals(["intercept", "dose", "age"])
