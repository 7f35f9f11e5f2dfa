"""Visible checks for lesson 10, and the rules by which its pipeline is fitted and scored."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from olslab import data
from olslab.checks import Answer, Result, axes, models, visible
from olslab.checks.values import matches

Floats = NDArray[np.float64]
NAN = float("nan")

# Limits on the capped percentage error, on the held-back sales.
LIMITS = {"bronze": 14.0, "silver": 10.0, "gold": 8.0}
MESSY_LIMIT = 18.0
MESSY_RISE = 5.0
# Models score about this much worse on the students' own sales, so the rehearsal allows for it.
ALLOWANCE = 0.5
# A model nearer than this to a limit in the rehearsal may well miss it on the held-back sales.
CLOSE_CALL = 0.4
# The best honest models that we measured score about 7 on the held-back sales.
TOO_GOOD = 6.3


@visible(
    {
        "every-gap": "you list every row with no description, even where the size is 0. "
        "What does a size of 0 say about such a gap?",
        "unknown-size-as-none": "you leave out the row whose size is missing too. "
        "Is a missing size known to be 0? What does a comparison with NaN give?",
        "positions-not-labels": "these are the right rows, but by position. "
        "What labels do they have in the table's index?",
        "explained-gaps": "you list the gaps that a size of 0 explains. Which were asked for?",
    }
)
def unexplained_gaps(answer: Answer) -> None:
    sales = pd.DataFrame(
        {"finish": [None, "Fin", None, None, None], "size": [0, 300, 240, NAN, 0]},
        index=[10, 11, 12, 13, 14],
    )
    answer(sales=sales, description="finish", size="size").equals(
        [12, 13],
        {
            "every-gap": [10, 12, 13, 14],
            "unknown-size-as-none": [12],
            "positions-not-labels": [2, 3],
            "explained-gaps": [10, 14],
        },
    )
    sales = pd.DataFrame(
        {"count": [1, 0, 2, 0], "grade": [None, None, None, "Gd"], "fence": [None] * 4},
        index=[8, 5, 3, 1],
    )
    answer(sales=sales, description="grade", size="count").equals([8, 3])


@visible(
    {
        "rows-dropped": "fewer rows come out than went in. "
        "How would a house that was filtered out get its price?",
        "whole-row-blanked": "every cell in the row with the impossible year is now missing. "
        "How many of those cells were wrong?",
        "next-year-refused": "you blank a garage dated one year after the sale. "
        "Where exactly does the rule draw the line?",
        "unknown-as-impossible": "you blank a garage year because the year of the sale is missing. "
        "Is that garage year known to be wrong? What does a comparison with NaN give?",
    }
)
def blank_impossible_years(answer: Answer) -> None:
    features = pd.DataFrame(
        {
            "Garage.Yr.Blt": [1990, 2207, NAN, 2008, 1975],
            "Yr.Sold": [2009, 2007, 2008, 2007, NAN],
            "area": [900, 1500, 1100, 2000, 1300],
        }
    )
    tells = {
        "next-year-refused": [1990, NAN, NAN, NAN, 1975],
        "unknown-as-impossible": [1990, NAN, NAN, 2008, NAN],
    }
    _repaired(answer, features, [1990, NAN, NAN, 2008, 1975], tells)
    features = pd.DataFrame({"Yr.Sold": [2006, 2010], "Garage.Yr.Blt": [2008.0, 2008.0]}, [7, 4])
    _repaired(answer, features, [NAN, 2008], {})


def _repaired(
    answer: Answer, features: pd.DataFrame, years: list[float], tells: dict[str, Any]
) -> None:
    result = answer(features=features)
    table = result.instance_of(pd.DataFrame, "a DataFrame")
    result.diagnose("rows-dropped", when=len(table) < len(features))
    result.diagnose("whole-row-blanked", when=table.isna().all(axis=1).any())
    result.require(list(table) == list(features), "the columns should be those that went in.")
    result.part(table["Garage.Yr.Blt"].to_numpy(), "Garage.Yr.Blt").equals(years, tells)
    require_kept(result, features.drop(columns="Garage.Yr.Blt"))


def require_kept(result: Result, original: pd.DataFrame) -> None:
    """Insist that a returned table still has the rows and the columns of `original`."""
    table = result.instance_of(pd.DataFrame, "a DataFrame")
    result.require(
        table.index.equals(original.index), "the rows should keep their order and index."
    )
    for name in original:
        kept = name in table and matches(table[name], original[name])
        result.require(kept, f"the column {name} should come back as it went in.")


@visible(
    {
        "sign-flipped": "your gain has the right size and the wrong sign. "
        "If the errors fall, should the gain be positive or negative?",
        "unpaired-error": "your standard error treats the two arrays as unrelated samples. "
        "They describe the same houses: whose spread matters?",
        "spread-not-standard-error": "your second number is the spread of single houses' gains. "
        "How does the uncertainty of a mean depend on the number of rows?",
        "ddof-mixed": "your standard error comes from a standard deviation that divides by n. "
        "Which divisor was asked for?",
    }
)
def paired_gain(answer: Answer) -> None:
    gain, error = answer(
        errors_before=np.array([10.0, 20.0, 30.0, 40.0]),
        errors_after=np.array([9.0, 19.0, 29.0, 35.0]),
    ).parts("gain", "standard_error")
    gain.equals(2.0, {"sign-flipped": -2.0})
    error.equals(
        1.0,
        {"unpaired-error": 8.62167810, "spread-not-standard-error": 2.0, "ddof-mixed": 0.8660254},
    )
    gain, error = answer(
        errors_before=np.array([5.0, 8.0]), errors_after=np.array([12.0, 7.0])
    ).parts("gain", "standard_error")
    gain.equals(-3.0)
    error.equals(4.0)


@visible(
    {
        "negative-age": "a house that was sold before it was finished has a negative age. "
        "What should its age be, and what would a logarithm make of yours?",
        "age-at-fixed-year": "your ages are all counted up to one and the same year. "
        "How old was each house when it was sold?",
        "gap-spreads": "a missing basement area makes your whole total missing. "
        "What should it count as?",
        "gap-hidden": "a house with no recorded living area gets a total of just its basement, "
        "which no imputer would know to mend. Which of the two gaps may count as 0?",
        "unknown-age-as-zero": "a house with no recorded year of building comes out as brand new. "
        "What does your floor at 0 do to a NaN?",
    }
)
def add_house_features(answer: Answer) -> None:
    features = pd.DataFrame(
        {
            "Year.Built": [1960, 2008, 1995],
            "Yr.Sold": [2010, 2007, 2006],
            "area": [1000, 2000, NAN],
            "Total.Bsmt.SF": [800, NAN, 600],
        }
    )
    result = answer(features=features)
    age, total = _new_columns(result, features)
    counted_to = (age.numbers() + features["Year.Built"]).to_numpy()
    age.diagnose("age-at-fixed-year", when=np.ptp(counted_to) == 0)
    age.equals([50, 0, 11], {"negative-age": [50, -1, 11]})
    total.equals(
        [1800, 2000, NAN], {"gap-spreads": [1800, NAN, NAN], "gap-hidden": [1800, 2000, 600]}
    )
    features = pd.DataFrame(
        {
            "area": [1200, 700],
            "Total.Bsmt.SF": [0, 700],
            "Yr.Sold": [2009, 2008],
            "Year.Built": [NAN, 1900],
            "Street": ["Pave", "Grvl"],
        },
        index=[6, 2],
    )
    age, total = _new_columns(answer(features=features), features)
    age.equals([NAN, 108], {"unknown-age-as-zero": [0, 108]})
    total.equals([1200, 1400])


def _new_columns(result: Result, features: pd.DataFrame) -> list[Result]:
    require_kept(result, features)
    names = ["age", "total_area"]
    added = set(result.value) - set(features)
    result.require(added == set(names), "it should add just two columns, age and total_area.")
    return [result.part(result.value[name].to_numpy(), name) for name in names]


_PIPELINE_MISTAKES = {
    "already-fitted": "the model, or a step in it, has been fitted already. "
    "The test supplies the rows. Does your function call `fit`, or reuse a fitted object?",
    "not-linear": "it holds a predictive model that is not from sklearn.linear_model. "
    "Could a transformed column give a linear model the same flexibility?",
    "not-clonable": "the test copies your model from its settings, and one of your classes cannot "
    "be copied. Does its `__init__` store each argument unchanged, under the same name?",
    "looks-unfitted": "scikit-learn takes a step to be fitted only if it has an attribute whose "
    "name ends in an underscore. Does the `fit` of each class that you wrote set one?",
    "rows-dropped": "a step returns fewer rows than it was given, so the rows no longer match the "
    "prices. Can you repair the cells and keep the rows?",
    "encoder-refit": "the new rows came out with other columns than the training rows did. "
    "Does a step, such as `pd.get_dummies`, choose its columns afresh for each table?",
    "target-as-feature": "a step asks for the column `price`, which is not among the features. "
    "Did you list the columns of the whole table?",
    "text-not-encoded": "text has reached a step that needs numbers. "
    "Which step should each text column go through first?",
    "unseen-category": "an encoder met a category that was not in its training rows. "
    "What have you told it to do with one?",
    "gap-not-filled": "a NaN has reached a step that cannot take one. Does every numeric column "
    "pass through an imputer, and can a later step, such as a log of a negative, make a new NaN?",
    "infinite-feature": "a step has produced an infinite value. "
    "Do you take the log of, or divide by, a column that can be 0?",
    "mixed-units": "the predictions are far too small to be dollars. "
    "If the target is transformed, what turns the predictions back?",
}
_CRASHES = [
    ("target-as-feature", r"not (in|columns? of).*'price'|'price'.*not in|^'price'$"),
    ("not-clonable", r"Cannot clone object"),
    ("looks-unfitted", r"This Pipeline instance is not fitted yet"),
    ("rows-dropped", r"inconsistent numbers of samples"),
    ("encoder-refit", r"feature names should match those that were passed during fit"),
    ("text-not-encoded", r"could not convert string to float"),
    ("unseen-category", r"Found unknown categories"),
    ("gap-not-filled", r"Input X contains NaN"),
    ("infinite-feature", r"Input X contains infinity"),
]
_DAMAGED: list[Any] = []


def capped_error(prices: Any, predicted: Any) -> float:
    """The mean absolute percentage error, with no sale counted as more than 50% out."""
    return float(np.mean(np.minimum(100 * np.abs(prices - predicted) / prices, 50)))


def rehearsal() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The students' sales, as three quarters to fit and every fourth to score."""
    sales = data.load("ames.csv")
    # Scores on this quarter agree well with the cross-validated ones.
    scored = sales.index % 4 == 3
    return sales[~scored], sales[scored]


def damaged(features: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A copy with 4% of every column missing, and 4% of every text column a new category."""
    return models.once(_DAMAGED, seed, features, lambda: _damage(features, seed)).copy()


def _damage(features: pd.DataFrame, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    columns = {}
    for name, column in features.items():
        turn = rng.permutation(len(column)) / len(column)
        if not pd.api.types.is_numeric_dtype(column):
            column = column.mask(turn >= 0.96, "Unheard of")
        columns[name] = column.mask(turn < 0.04)
    return pd.DataFrame(columns)


def assess(answer: Answer, train: pd.DataFrame, test: pd.DataFrame, limit: float) -> float:
    """Fit the answer's model on `train`, and insist on an error of at most `limit` on `test`."""
    result, predict = _fitted(answer, train)
    error = _error(answer, test["price"], predict(test))
    result.require(
        error <= limit,
        f"the model works, but its error is {error:.2f} and this tier needs {limit} or less.",
    )
    return error


def assess_damaged(answer: Answer, train: pd.DataFrame, test: pd.DataFrame, seed: int) -> None:
    """Fit the answer's model on `train`, and insist that it copes with a damaged `test`."""
    result, predict = _fitted(answer, train)
    clean = _error(answer, test["price"], predict(test))
    messy = _error(answer, test["price"], predict(damaged(test.drop(columns="price"), seed)))
    scores = result.part(messy, "the error on the damaged rows")
    scores.diagnose("fragile-to-gaps", when=messy > clean + MESSY_RISE)
    scores.require(
        messy <= MESSY_LIMIT,
        f"its error on the damaged rows is {messy:.2f}, and should be {MESSY_LIMIT} or less.",
    )


def _error(answer: Answer, prices: Any, predicted: Floats) -> float:
    error = capped_error(prices, predicted)
    if error < TOO_GOOD:
        answer.flag("its error is too low for an honest model. The Ames prices are public.")
    return error


def _fitted(answer: Answer, train: pd.DataFrame) -> tuple[Result, Callable[[pd.DataFrame], Floats]]:
    """In grading, the four tests share one fit to each table, and one prediction for each."""
    for mistake, pattern in _CRASHES:
        answer.on_crash(mistake, Exception, pattern)
    result, memory = answer(), answer.link.remembered
    recipe = result.instance_of(BaseEstimator, "a scikit-learn estimator, such as a Pipeline")
    with answer.running("while your model was being copied"):
        fault = models.once(memory, answer.function, None, lambda: models.first_fault(recipe))
    result.diagnose("already-fitted", when=fault == "already-fitted")
    result.diagnose("not-linear", when=fault == "not-linear")
    result.require(not fault, "it cannot predict. Is its last step a regressor?")

    def fit() -> Any:
        return models.fitted_copy(recipe, train.drop(columns="price"), train["price"].copy())

    with answer.running("while your model was being fitted"):
        model = models.once(memory, answer.function, train, fit)
    # A search can swap its last step, so look at the model that will really predict.
    result.diagnose("not-linear", when=not models.ends_in_linear_model(model))

    def predict(rows: pd.DataFrame) -> Floats:
        def on_features() -> Any:
            return model.predict(rows.drop(columns="price", errors="ignore"))

        with answer.running("while your model was predicting"):
            predicted = models.once(memory, model, rows, on_features)
        prices = result.part(predicted, "the prediction").numbers((len(rows),))
        result.require(np.isfinite(prices).all(), "some predictions are NaN or infinite.")
        result.diagnose("mixed-units", when=abs(np.median(prices)) < 1000)
        return prices

    return result, predict


@functools.cache
def _rehearsal_tables() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rehearsal's two tables, with a house of unknown categories in the second."""
    train, test = rehearsal()
    # The held-back sales have new categories in columns where these would have none.
    strange = test.copy()
    strange.loc[test.index[0], test.select_dtypes(exclude="number").columns] = "Unheard of"
    strange.loc[test.index[0], "MS.SubClass"] = 55
    return train, strange


def _rehearse(answer: Answer, tier: str) -> float:
    train, test = _rehearsal_tables()
    limit = LIMITS[tier] + ALLOWANCE
    error = assess(answer, train, test, limit)
    if error > limit - CLOSE_CALL:
        print(f"A close call: {error:.2f} against {limit}. It may miss on the held-back sales.")
    return error


@visible(_PIPELINE_MISTAKES)
def price_model__bronze(answer: Answer) -> None:
    _rehearse(answer, "bronze")


@visible(_PIPELINE_MISTAKES)
def price_model__silver(answer: Answer) -> None:
    _rehearse(answer, "silver")


@visible(_PIPELINE_MISTAKES)
def price_model__gold(answer: Answer) -> None:
    error = _rehearse(answer, "gold")
    print(f"Its error in the rehearsal is {error:.1f}.")


@visible(
    {
        **_PIPELINE_MISTAKES,
        "fragile-to-gaps": "damaging a few cells adds more than 5 points to the error. "
        "What goes in place of a missing year or area, and could a real house have that value? "
        "Could unpenalised coefficients be huge, and cancel only while related columns agree?",
    }
)
def price_model__messy_rows(answer: Answer) -> None:
    train, test = _rehearsal_tables()
    assess_damaged(answer, train, test, seed=0)


@visible(
    {
        "ratio-inverted": "your heights are prediction over price. "
        "Should a house that sold for more than predicted lie above 1, or below?",
        "against-actual": "your horizontal axis holds the real prices, and then even a good model "
        "shows a trend. Which of the two is known before a sale?",
        "points-joined": "your points are in the right places, but are drawn as a line with no "
        "markers. Does one sale lead on to the next?",
        "no-reference-line": "the points are right, but there is no horizontal line at 1. "
        "Where would a perfect prediction lie?",
        "axes-unlabelled": "an axis has no label. Could a reader tell what each one shows?",
    }
)
def plot_price_ratios(answer: Answer) -> None:
    examples = [
        ([120e3, 150e3, 330e3], [100e3, 200e3, 300e3], [1.2, 0.75, 1.1]),
        ([90e3, 250e3], [180e3, 125e3], [0.5, 2.0]),
    ]
    for prices, predicted, ratios in examples:
        plot = answer.draw(prices=np.array(prices), predicted=np.array(predicted))
        points = axes.markers(plot.value)
        inverted = axes.same_points(points, predicted, np.reciprocal(ratios))
        plot.diagnose("ratio-inverted", when=inverted)
        plot.diagnose("against-actual", when=axes.same_points(points, prices, ratios))
        joined = any(axes.same_points(line, predicted, ratios) for line in axes.strokes(plot.value))
        plot.diagnose("points-joined", when=joined and not len(points))
        plot.require(
            axes.same_points(points, predicted, ratios),
            f"it should have one marker for each sale, at x = {predicted} and y = {ratios}.",
        )
        plot.diagnose("no-reference-line", when=not axes.has_line(plot.value, 1, 0))
        plot.diagnose("axes-unlabelled", when=not axes.is_labelled(plot.value))


@visible(
    {
        "missing-group-dropped": "the sales with no group have vanished from your table. "
        "What does `groupby` do with a missing key?",
        "mean-not-median": "your figure for each group is the mean of its ratios. "
        "Which average can one odd sale not drag about?",
        "ratio-of-medians": "you divide a group's median price by its median prediction, and those "
        "may belong to different houses. Which comes first, the ratio or the median?",
        "ratio-inverted": "your ratios are prediction over price. "
        "Should a house that sold for more than predicted have a ratio above 1, or below?",
        "aligned-by-index": "it works when `groups` is indexed 0, 1, 2 and so on, but here labels "
        "have met the wrong ratios, or none. How does pandas pair up two Series?",
        "not-sorted": "the groups are not in the order asked for. "
        "Which should a reader meet first?",
    }
)
def ratio_by_group(answer: Answer) -> None:
    result = answer(
        groups=pd.Series(["a", "b", "a", None, "a"]),
        prices=np.array([150.0, 80.0, 220.0, 90.0, 300.0]),
        predicted=np.array([100.0, 100.0, 200.0, 100.0, 300.0]),
    )
    tells = {"mean-not-median": [1.2, 0.8, 0.9], "ratio-inverted": [0.909091, 1.25, 1.111111]}
    _grouped(result, {"a": (3, 1.1), "b": (1, 0.8), "unknown": (1, 0.9)}, tells)
    result = answer(
        groups=pd.Series(["x", "y", "x", "x"], index=[9, 4, 7, 2]),
        prices=np.array([100.0, 130.0, 180.0, 280.0]),
        predicted=np.array([200.0, 100.0, 150.0, 400.0]),
    )
    tells = {"ratio-of-medians": [0.9, 1.3], "aligned-by-index": [1.2, NAN]}
    _grouped(result, {"x": (3, 0.7), "y": (1, 1.3)}, tells)


def _grouped(result: Result, rows: dict[str, tuple[int, float]], tells: dict[str, Any]) -> None:
    table = result.instance_of(pd.DataFrame, "a DataFrame")
    named = list(table) == ["sales", "median_ratio"]
    result.require(named, "the columns should be sales and median_ratio, in that order.")
    found = set(table.index)
    result.diagnose(
        "missing-group-dropped", when=found != set(rows) and found == set(rows) - {"unknown"}
    )
    result.require(found == set(rows), f"the index should hold the groups {', '.join(rows)}.")
    counts, ratios = zip(*rows.values(), strict=True)
    by_name = table.loc[list(rows)]
    result.part(by_name["sales"], "sales").equals(counts)
    result.part(by_name["median_ratio"], "median_ratio").equals(ratios, tells)
    result.diagnose("not-sorted", when=not table["median_ratio"].is_monotonic_increasing)


@visible(
    {
        "tails-not-halved": "your range is too narrow: it leaves out the whole missing share at "
        "each end. How much should each of the two tails hold?",
        "ratio-inverted": "you divide the estimates by the quantiles. "
        "If a ratio is price over prediction, how do you get from a prediction to a price?",
        "ends-swapped": "your first array holds the upper ends. Which should come first?",
    }
)
def price_range(answer: Answer) -> None:
    ratios = np.array([1.0, 0.6, 1.5, 0.9, 1.2])
    low, high = answer(ratios=ratios, estimates=np.array([100.0, 200.0]), coverage=0.5).parts(
        "low", "high"
    )
    low.equals(
        [90, 180],
        {
            "tails-not-halved": [100, 200],
            "ratio-inverted": [83.333333, 166.666667],
            "ends-swapped": [120, 240],
        },
    )
    high.equals([120, 240])
    low, high = answer(ratios=ratios, estimates=np.array([50.0]), coverage=0.75).parts(
        "low", "high"
    )
    low.equals([37.5])
    high.equals([67.5])
