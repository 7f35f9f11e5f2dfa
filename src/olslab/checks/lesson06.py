"""Visible checks for lesson 6."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import same_color
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import KFold

from olslab.checks import Answer, Result, axes, visible
from olslab.checks.link import reads_in_place
from olslab.checks.values import as_numbers, describe, matches

Array = NDArray[np.float64]


@visible(
    {
        "sum-not-product": "the new column is the sum of the two. A sum gives a linear model "
        "nothing that it did not have. What makes one slope depend on the other feature?",
        "dot-for-product": "the new column holds one number, the total of all the products. "
        "Which operator multiplies row by row, without adding up?",
        "main-effects-dropped": "the new column is there, but some of the original ones are gone. "
        "What table did you add it to?",
    }
)
def add_interaction(answer: Answer) -> None:
    table = pd.DataFrame({"Age": [100, 150], "Bidders": [5, 10], "Price": [700, 1400]})
    result = answer(table=table, first="Age", second="Bidders")
    got = result.instance_of(pd.DataFrame, "a DataFrame")
    result.diagnose("main-effects-dropped", when="Age_x_Bidders" in got and set(table) - set(got))
    result.part(list(got), "the list of column names").equals([*table, "Age_x_Bidders"])
    result.part(got["Age_x_Bidders"], "the new column").equals(
        [500, 1500], {"sum-not-product": [105, 160], "dot-for-product": [2000, 2000]}
    )

    table = pd.DataFrame({"depth": [0.5, -2.0, 3.0], "width": [3.0, 4.0, 0.0]}, index=[7, 2, 5])
    result = answer(table=table, first="width", second="depth")
    got = result.instance_of(pd.DataFrame, "a DataFrame")
    result.part(list(got), "the list of column names").equals([*table, "width_x_depth"])
    result.part(got.index.to_numpy(), "the index").equals([7, 2, 5])
    result.equals([[0.5, 3, 1.5], [-2, 4, -8], [3, 0, 0]])


@visible(
    {
        "dummy-trap": "every level has a column, so each training row adds up to 1, just like the "
        "intercept's column. Which level should be the baseline?",
        "encoder-refit": "the test columns are those that the test values would get on their own. "
        "Which array should decide what the columns mean?",
        "levels-from-all-rows": "there is a column for a level that occurs only in `test`. "
        "Could a model learn a coefficient for it?",
        "levels-unsorted": "the baseline is the first level to appear in `train`. "
        "In which order should the levels be?",
        "wrong-baseline": "the last level has been dropped. Which one is to be the baseline?",
    }
)
def one_hot_columns(answer: Answer) -> None:
    answer.by_hand("get_dummies", "OneHotEncoder")
    result = answer(train=np.array(["oak", "ash", "yew", "oak"]), test=np.array(["yew", "elm"]))
    train, test = result.parts("train_columns", "test_columns")
    train.equals(
        [[1, 0], [0, 0], [0, 1], [1, 0]],
        {
            "dummy-trap": [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]],
            "levels-from-all-rows": [[0, 1, 0], [0, 0, 0], [0, 0, 1], [0, 1, 0]],
            "levels-unsorted": [[0, 0], [1, 0], [0, 1], [0, 0]],
            "wrong-baseline": [[0, 1], [1, 0], [0, 0], [0, 1]],
        },
    )
    test.equals([[0, 1], [0, 0]], {"encoder-refit": [[1], [0]]})

    result = answer(train=np.array(["MA", "BA", "BA"]), test=np.array(["MA", "MA", "BA", "PhD"]))
    train, test = result.parts("train_columns", "test_columns")
    train.equals([[1], [0], [0]])
    test.equals([[1], [1], [0], [0]])


@visible(
    {
        "scaler-refit-on-test": "your scaled test columns have mean 0 and spread 1, although these "
        "test rows are far from the training rows. Whose statistics did you use for them?",
        "scaled-before-split": "changing only the test rows changes your scaled training rows. "
        "Which rows went into the means and standard deviations?",
        "ddof-mixed": "your values are what dividing by n - 1 in the standard deviation gives. "
        "Which divisor was asked for?",
        "variance-not-sd": "you have divided by the variance. "
        "Which measure of spread is in the same units as the data?",
        "pooled-columns": "one mean and one spread have been used for the whole table. "
        "Along which axis should they be taken?",
        "integer-array": "the fractions have been cut off. "
        "Are you storing the results in an array of integers?",
        "zero-spread": "the constant column has come out as NaN or infinity. "
        "What is its standard deviation, and what should you divide it by?",
        "constant-column-erased": "the constant column is 0 in the test rows too, even where they "
        "differ from the constant. What should those values become?",
        "rounded-spread": "a column of 0.1s was divided by its computed spread, which is rounding "
        "error and not quite 0. How else could you tell that all of its values are equal?",
    }
)
def standardize(answer: Answer) -> None:
    answer.by_hand("StandardScaler", "scale", "zscore", "zmap")
    labels = "train_scaled", "test_scaled"
    rows = np.array([[1.0, 10], [1, 30], [5, 10], [5, 30]])
    scaled = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
    other, _ = answer(train=rows, test=np.array([[0.0, 5], [2, 7]])).parts(*labels)
    train, test = answer(train=rows, test=np.array([[6.0, 45], [11, 60]])).parts(*labels)
    moved = not matches(train.numbers((4, 2)), other.value)
    train.diagnose("scaled-before-split", when=moved)
    train.equals(
        scaled,
        {
            "ddof-mixed": scaled * 0.8660254,
            "variance-not-sd": scaled / [2, 10],
            "pooled-columns": (rows - 11.5) / 11.146748,
        },
    )
    test.equals([[1.5, 2.5], [4, 4]], {"scaler-refit-on-test": [[-1, -1], [1, 1]]})

    answer.on_crash("integer-array", TypeError, "Cannot cast ufunc")
    train, test = answer(train=np.array([[0], [4]]), test=np.array([[3], [7]])).parts(*labels)
    train.equals([[-1], [1]])
    test.equals([[0.5], [2.5]], {"integer-array": [[0], [2]]})

    result = answer(train=np.array([[1.0, 7], [5, 7]]), test=np.array([[9.0, 10]]))
    train, test = result.parts(*labels)
    finite = np.isfinite(train.numbers((2, 2))).all() and np.isfinite(test.numbers((1, 2))).all()
    result.diagnose("zero-spread", when=not finite)
    train.equals([[-1, 0], [1, 0]])
    test.equals([[3, 3]], {"constant-column-erased": [[3, 0]]})

    train, test = answer(train=np.full((3, 1), 0.1), test=np.array([[0.6]])).parts(*labels)
    test.diagnose("rounded-spread", when=abs(test.numbers((1, 1)).item()) > 1e12)
    train.equals([[0], [0], [0]])
    test.equals([[0.5]])


@visible(
    {
        "fitted-on-all-rows": "these are the errors of one model fitted to every row, so it has "
        "already seen each fold. Which rows may a round be fitted on?",
        "folds-swapped": "each model was fitted on the one piece and scored on the rest. "
        "Which way round should it be?",
        "scored-on-training": "these are the errors on the rows that each model was fitted to. "
        "Which rows should it be scored on?",
        "order-ignored": "your folds are consecutive rows of the table. "
        "Which argument says how the rows have been shuffled?",
        "positions-deleted": "some rows were both fitted and scored. `np.delete` removes "
        "positions, not values: is a row's number the same as its position in `order`?",
        "root-missing-or-doubled": "your errors are the squares, or the square roots, of the right "
        "ones. How many times is a root taken?",
        "folds-averaged": "this is the mean over the folds. How many numbers were asked for?",
    }
)
def kfold_rmse(answer: Answer) -> None:
    answer.by_hand("KFold", "cross_val_score", "cross_validate", "cross_val_predict")
    result = answer(
        features=np.array([[0.0], [1], [2], [3], [4], [6], [9]]),
        y=np.array([1.0, 4, 2, 7, 5, 11, 10]),
        order=np.array([3, 0, 6, 1, 5, 2, 4]),
        k=3,
    )
    expected = np.array([2.7075177, 2.7892554, 2.3392367])
    result.diagnose("root-missing-or-doubled", when=matches(result.value, np.sqrt(expected)))
    result.equals(
        expected,
        {
            "fitted-on-all-rows": [1.5055834, 2.0303949, 1.6540822],
            "folds-swapped": [2.0054136, 3.2074912, 2.9580399],
            "scored-on-training": [1.6338579, 1.3564008, 1.5992699],
            "order-ignored": [2.8569114, 1.6342255, 2.2461077],
            "positions-deleted": [1.723947, 1.751236, 1.456022],
            "root-missing-or-doubled": expected**2,
            "folds-averaged": expected.mean(),
        },
    )
    answer(
        features=np.array([[0.0], [1], [2], [3], [4]]),
        y=np.array([1.0, 1, 2, 4, 3]),
        order=np.array([3, 0, 4, 1, 2]),
        k=2,
    ).equals([1.0, 0.6815402])


@visible(
    {
        "position-not-degree": "your result is not one of the degrees on offer, but it is a "
        "position in their list. How do you get from the one to the other?",
        "negated-score": "you have chosen the degree with the largest validation error. "
        "What sign do scikit-learn's scores have, and is a higher or a lower one better?",
        "chosen-on-training": "you have chosen the most flexible model, as training error always "
        "would. Are the candidates being scored on rows that they have not seen?",
    }
)
def best_degree(answer: Answer) -> None:
    x = np.linspace(-2, 2, 24)
    wobble = np.sin(np.arange(24) ** 2)
    folds = KFold(2, shuffle=True, random_state=1)
    result = answer(features=x[:, None], y=3 * x**5 + wobble, degrees=[3, 5, 6], folds=folds)
    result.diagnose("position-not-degree", when=result.numbers(()).item() in (0, 1, 2))
    result.equals(5, {"negated-score": 3, "chosen-on-training": 6})
    answer(features=x[:, None], y=x**2 + wobble / 4, degrees=[2, 1], folds=folds).equals(2)


def _legend_text(plot: Axes, line: Line2D) -> str:
    """What the legend calls a line: its own label, or else that of the entry drawn like it."""
    legend = plot.get_legend()
    if legend is None:
        return ""
    texts = [text.get_text() for text in legend.get_texts()]
    # The line that `errorbar` draws has no label itself, but the container that holds it has.
    owners: list[Any] = [group for group in plot.containers if line in group.get_children()]
    for owner in (line, *owners):
        if owner.get_label() in texts:
            return str(owner.get_label()).lower()
    for handle, text in zip(legend.legend_handles, texts, strict=False):
        if (
            isinstance(handle, Line2D)
            and same_color(handle.get_color(), line.get_color())
            and (handle.get_linestyle(), handle.get_marker())
            == (line.get_linestyle(), line.get_marker())
        ):
            return text.lower()
    return ""


@reads_in_place
def _named_lines(plot: Axes) -> list[tuple[Array, str]]:
    return [(np.asarray(line.get_xydata()), _legend_text(plot, line)) for line in plot.lines]


def _name_of_line(lines: list[tuple[Array, str]], x: ArrayLike, y: ArrayLike) -> str | None:
    """What the legend calls the line through these points, or None if there is no such line."""
    return next((name for points, name in lines if axes.same_points(points, x, y)), None)


def require_curves(result: Result, sizes: ArrayLike, train: ArrayLike, held: ArrayLike) -> None:
    """Insist that both learning curves are drawn, and rightly named in a legend."""
    lines, names = _named_lines(result.value), []
    for kind, heights in [("training", train), ("validation", held)]:
        name = _name_of_line(lines, sizes, heights)
        if name is None:
            result.fail(f"no line shows the {kind} RMSE, {describe(heights)}, against `sizes`.")
        names.append(name)
    right = "train" in names[0] and "valid" in names[1]
    result.diagnose(
        "curves-swapped", when=not right and "valid" in names[0] and "train" in names[1]
    )
    result.require(right, 'the plot needs a legend that names the lines with "train" and "valid".')
    result.diagnose("axes-unlabelled", when=not axes.is_labelled(result.value))


@visible(
    {
        "negated-score": "your curves lie below zero, where no RMSE can be. "
        "What does scikit-learn do to an error to make it a score?",
        "averaged-over-sizes": "you have one average for each fold, and not one for each size. "
        "Which axis of the scores runs over the folds?",
        "folds-not-averaged": "you have drawn a line for each fold, and none for their mean. "
        "How do you get one number for each size?",
        "curves-swapped": "the legend calls the training curve validation, and the other way "
        "round. Which array went with which label?",
        "axes-unlabelled": "the curves are right, but an axis has no label. "
        "How would a reader know what it measures?",
    }
)
def draw_learning_curve(answer: Answer) -> None:
    sizes = np.array([20, 50, 100])
    result = answer.draw(
        sizes=sizes,
        train_scores=-np.array([[1.0, 1, 4], [2, 3, 4], [4, 3, 5]]),
        validation_scores=-np.array([[10.0, 11, 18], [8, 6, 10], [6, 4, 8]]),
    )
    lines = _named_lines(result.value)

    def is_drawn(heights: list[int]) -> bool:
        return _name_of_line(lines, sizes, heights) is not None

    for mistake, tells in {
        "negated-score": [[-2, -3, -4], [-13, -8, -6]],
        "averaged-over-sizes": [[8, 7, 12], [-8, -7, -12]],
    }.items():
        result.diagnose(mistake, when=any(map(is_drawn, tells)))
    every_fold = all(map(is_drawn, ([10, 8, 6], [11, 6, 4], [18, 10, 8])))
    result.diagnose("folds-not-averaged", when=every_fold and not is_drawn([13, 8, 6]))
    require_curves(result, sizes, [2, 3, 4], [13, 8, 6])

    sizes = np.array([10, 20, 40, 80])
    result = answer.draw(
        sizes=sizes,
        train_scores=-np.array([[1.0, 2], [2, 4], [3, 4], [4, 4]]),
        validation_scores=-np.array([[12.0, 8], [8, 6], [6, 5], [5, 4]]),
    )
    require_curves(result, sizes, [1.5, 3, 3.5, 4], [10, 7, 5.5, 4.5])


@visible(
    {
        "selected-before-split": "this is the score of columns chosen on all of the rows: these "
        "features are pure noise, yet R² is positive. When is your selector fitted?",
        "scored-on-training": "this is R² on the rows that the model was fitted to. "
        "Where do the folds come in?",
        "folds-ignored": "this is the score on scikit-learn's default folds. "
        "Did you pass on the folds that you were given?",
        "default-score-function": "this is what `SelectKBest` gives with its default score, "
        "which is meant for categories. Did you tell it how to rank the columns?",
        "selection-skipped": "this is the score of a model that uses every column. "
        "Is the selector part of what you cross-validate?",
        "folds-not-averaged": "these are the scores of the separate folds. "
        "How many numbers were asked for?",
    }
)
def leak_free_r2(answer: Answer) -> None:
    # NumPy promises never to change what RandomState draws, so these values can be written down.
    rng = np.random.RandomState(6)
    features, y = rng.normal(size=(18, 40)), rng.normal(size=18)
    answer(features=features, y=y, n_keep=3, folds=KFold(3, shuffle=True, random_state=0)).equals(
        -0.51143083,
        {
            "selected-before-split": 0.30008994,
            "scored-on-training": 0.60690263,
            "folds-ignored": -3.36549014,
            "default-score-function": -1.399677,
            "selection-skipped": -1.32255539,
            "folds-not-averaged": [-0.60382771, -0.95416749, 0.02370273],
        },
    )
    rng = np.random.RandomState(7)
    features = rng.normal(size=(16, 10))
    y = rng.normal(size=16) + 3 * features[:, 0]
    folds = KFold(2, shuffle=True, random_state=0)
    answer(features=features, y=y, n_keep=2, folds=folds).equals(0.90560258)


@visible(
    {
        "mixed-units": "your error is about as large as the prices themselves, because dollars "
        "are being compared with logarithms. What units are the predictions in, and the truth?",
        "error-in-logs": "this error was measured between logarithms. Taking its exponential "
        "afterwards gives a ratio, not dollars. What must be converted before you subtract?",
        "new-rows-unscaled": "a model fitted to standardised features has been given raw ones. "
        "Which version of the test features did you predict from?",
        "scaler-refit-on-test": "the test features were scaled by their own statistics. "
        "Whose should they be scaled by?",
        "target-not-logged": "this is the error of a straight line through the prices themselves. "
        "What should the model be fitted to?",
        "root-missing-or-doubled": "your result is the square of the right one. "
        "Is it in dollars, or in dollars squared?",
    }
)
def dollar_rmse(answer: Answer) -> None:
    answer.by_hand("TransformedTargetRegressor")
    train, price = np.array([[1.0], [2], [3]]), np.array([100.0, 200, 400])
    result = answer(
        train=train,
        train_price=price,
        test=np.array([[4.0], [6]]),
        test_price=np.array([830.0, 3160]),
    )
    result.diagnose("mixed-units", when=matches(result.value, 2325.702317))
    result.diagnose("error-in-logs", when=matches(result.value, 1.02789091))
    result.equals(
        35.355339,
        {
            "mixed-units": 2303.530469,
            "error-in-logs": 0.02750904,
            "new-rows-unscaled": 2130.375158,
            "scaler-refit-on-test": 2049.009790,
            "target-not-logged": 1658.521765,
            "root-missing-or-doubled": 1250.0,
        },
    )
    answer(
        train=train, train_price=price, test=np.array([[4.0]]), test_price=np.array([830.0])
    ).equals(30.0)


def prepared(answer: Answer, result: Result, train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    """What the learner's transformer makes of `rows`, once it is fitted to `train`."""
    transformer = result.instance_of(ColumnTransformer, "a ColumnTransformer")
    with answer.running("while your transformer was being fitted"):
        transformer.fit(train.copy())
    with answer.running("while your transformer was preparing new rows"):
        output = transformer.transform(rows.copy())
    dense = output.toarray() if sparse.issparse(output) else output
    return result.part(dense, "what the transformer returns").numbers()


def _has_column(table: Array, column: ArrayLike) -> bool:
    return any(matches(each, column, atol=1e-5) for each in table.T)


def same_columns(got: Array, expected: ArrayLike) -> bool:
    """Whether two tables have the same columns, in any order."""
    wanted = as_numbers(expected)
    return (
        wanted is not None
        and got.shape == wanted.shape
        and all(_has_column(got, column) for column in wanted.T)
    )


@visible(
    {
        "unseen-category": "the encoder stopped at a level that it did not meet in training. "
        "Which of its settings decides what happens then?",
        "median-of-text": "text has no median or mean. "
        "Which strategy suits the categorical columns, and is each branch given the right list?",
        "steps-side-by-side": "the numeric column comes out twice, once filled and once with its "
        "gaps. A ColumnTransformer's entries work side by side: what runs steps one after another?",
        "gaps-not-filled": "the prepared table still has NaN in it, which least squares cannot "
        "use. Does the numeric branch have a step that fills gaps?",
        "mean-not-median": "the numeric gaps were filled with the mean, which is the imputer's "
        "default. What was asked for?",
        "scaled-before-filling": "the numbers were standardised first and filled afterwards, so "
        "their training mean is not 0. In which order should the steps run?",
        "not-standardised": "the numeric column is filled, but still in its original units. "
        "What is the second step of that branch?",
        "gap-as-commonest": "a missing garage has been given the commonest level. "
        "A gap here means something: how can it get a level of its own?",
        "baseline-dropped": "one level has no column, so an unseen level looks just like it. "
        "How many of the levels should be kept here?",
        "target-leaks": "the price has come through as a feature, so a model could copy the "
        "answer. What should happen to the columns that were not named?",
    }
)
def house_preprocessor(answer: Answer) -> None:
    answer.on_crash("unseen-category", ValueError, "unknown categories")
    answer.on_crash("median-of-text", ValueError, "strategy with non-numeric data")
    table = pd.DataFrame(
        {
            "price": [90.0, 120, 150, 300, 140, 310],
            "garage": ["attached", np.nan, "attached", "detached", "carport", np.nan],
            "area": [1, 3, np.nan, 9, np.nan, 10],
        }
    )
    result = answer(numeric=["area"], categorical=["garage"])
    got = prepared(answer, result, table[:4], table)
    has_gaps = np.isnan(got).any()
    result.diagnose("steps-side-by-side", when=has_gaps and _has_column(got, [1, 3, 3, 9, 3, 10]))
    result.diagnose("gaps-not-filled", when=has_gaps)
    tells: dict[str, ArrayLike] = {
        "target-leaks": [90, 120, 150, 300, 140, 310],
        "mean-not-median": [-1.132277, -0.452911, 0, 1.585188, 0, 1.924871],
        "scaled-before-filling": [-0.980581, -0.392232, -0.392232, 1.372813, -0.392232, 1.666987],
        "not-standardised": [1, 3, 3, 9, 3, 10],
        "gap-as-commonest": [1, 1, 1, 0, 0, 1],
    }
    for mistake, column in tells.items():
        result.diagnose(mistake, when=_has_column(got, column))
    area = np.array([-3, -1, -1, 5, -1, 6]) / 3
    garages = [[1, 0, 1, 0, 0, 0], [0, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, 1]]
    kept = sum(_has_column(got, column) for column in garages)
    result.diagnose("baseline-dropped", when=kept == 2 and got.shape[1] == 3)
    expected = np.column_stack([area, *garages])
    if not same_columns(got, expected):
        result.fail(
            f"fitted to the first four rows of\n{table.to_string()}\nit should turn all six into "
            f"these columns, in any order:\n{expected.round(3)}\nbut it gives\n{got.round(3)}"
        )

    table = pd.DataFrame({"a": [0.0, 4, np.nan], "b": [30.0, 10, 0], "roof": ["x", "y", np.nan]})
    result = answer(numeric=["a", "b"], categorical=["roof"])
    got = prepared(answer, result, table[:2], table)
    expected = np.array([[-1, 1, 1, 0], [1, -1, 0, 1], [0, -2, 0, 0]])
    if not same_columns(got, expected):
        result.fail(
            f"fitted to the first two rows of\n{table.to_string()}\nit should turn all three into "
            f"these columns, in any order:\n{expected}\nbut it gives\n{got.round(3)}"
        )


@reads_in_place
def _is_model(model: object) -> bool:
    return hasattr(model, "fit") and hasattr(model, "predict") and not isinstance(model, type)


def predictions(answer: Answer, result: Result, sales: pd.DataFrame, new: pd.DataFrame) -> Result:
    """What the learner's model predicts for `new`, once it is fitted to the prices in `sales`."""
    model: Any = result.value
    result.require(
        _is_model(model), "the result should be a model, with `fit` and `predict` methods."
    )
    with answer.running("while your model was being fitted"):
        model.fit(sales.drop(columns="price"), sales["price"].copy())
    with answer.running("while your model was predicting"):
        predicted = model.predict(new.drop(columns="price", errors="ignore"))
    return result.part(predicted, "what the fitted model predicts")


@visible(
    {
        "target-not-logged": "these prices double with each room, but your predictions rise by "
        "equal steps. Which part of your model takes the logarithm of the price?",
        "mixed-units": "the predictions are logarithms of prices. What turns them into dollars?",
        "inverse-missing": "the wrapper was told how to transform the price, or how to undo that, "
        "but not both. Which is missing?",
        "log-base-mismatch": "the logarithm and its inverse have different bases. "
        "Does the second function undo the first?",
        "transforms-swapped": "the target overflowed, as the exponential of a price does. "
        "Which function is applied before fitting, and which afterwards?",
        "function-as-step": "one step of the pipeline is a function, and not a transformer. "
        "Did you call `house_preprocessor`, or only name it?",
        "preparation-skipped": "raw text reached a step that needs numbers. "
        "Is your preprocessor the first step of the pipeline?",
    }
)
def house_price_model(answer: Answer) -> None:
    answer.on_crash("inverse-missing", ValueError, "func' must also be provided")
    answer.on_crash("transforms-swapped", ValueError, "Input (y )?contains infinity")
    answer.on_crash("function-as-step", TypeError, "(?s)steps should be transformers.*<function")
    answer.on_crash("preparation-skipped", ValueError, "could not convert string to float")
    sales = pd.DataFrame(
        {
            "rooms": [1, 2, 3, 1, np.nan, 3],
            "street": ["inland"] * 3 + ["lakeside"] * 3,
            "price": [1e5, 2e5, 4e5, 4e5, 8e5, 16e5],
        }
    )
    new = pd.DataFrame({"rooms": [4, np.nan, 2], "street": ["inland", "inland", "hilltop"]})
    expected = np.array([8e5, 2e5, 4e5])
    got = predictions(answer, answer(numeric=["rooms"], categorical=["street"]), sales, new)
    got.diagnose("log-base-mismatch", when=matches(got.value, 10 ** np.log(expected), rtol=1e-3))
    got.equals(
        expected,
        {
            "target-not-logged": [983_333, 233_333, 583_333],
            "mixed-units": np.log(expected),
            "log-base-mismatch": np.exp(np.log10(expected)),
        },
        rtol=1e-3,
    )

    sales = pd.DataFrame({"age": [0.0, 10, 20], "roof": "hip", "price": [9e5, 3e5, 1e5]})
    new = pd.DataFrame({"age": [30.0], "roof": "hip"})
    result = answer(numeric=["age"], categorical=["roof"])
    predictions(answer, result, sales, new).equals([1e5 / 3], rtol=1e-3)
