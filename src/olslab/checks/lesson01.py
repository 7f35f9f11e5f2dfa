"""Visible checks for lesson 1."""

import numpy as np
import pandas as pd

from olslab.checks import Answer, axes, visible
from olslab.checks.values import as_numbers, matches

_X = np.array([0.0, 1.0, 3.0])
_Y = np.array([3.0, 2.0, 10.0])
_OTHER_X = np.array([-2.0, 1.0, 4.0, 5.0])
_OTHER_Y = np.array([4.5, -1.0, 1.0, 0.5])

_SQUARED_AFTER_SUMMING = (
    "your result comes from squaring the total of the residuals, in which misses above and "
    "below the line cancel. Which should come first, squaring or adding?"
)
_NO_MARKERS = (
    "there are no markers on the `ax` that was passed in. "
    "Did you join the points with a line, or draw on a new figure?"
)
_PAIR_REVERSED = "both numbers are right, but the slope is first. Which order was asked for?"
_X_AND_Y_SWAPPED = (
    "your line predicts the feature from the target. Which of the two is given, "
    "and which is to be predicted?"
)


@visible(
    {
        "sign-flipped": "every residual has the right size but the wrong sign. "
        "Should a point above its prediction have a positive residual or a negative one?",
        "signs-dropped": "the sizes are right, but none is negative. "
        "How would you tell a point below the line from one above it?",
        "squared-too-soon": "these are the squares of the residuals. "
        "What is the plain miss for each row, with its sign?",
        "residuals-combined": "your result is one number, the total or mean of the residuals. "
        "How many residuals should there be?",
        "returns-inside-loop": "only the first row has been worked out. "
        "Is your `return` inside the loop, so that it ends the function in the first round?",
    }
)
def residuals(answer: Answer) -> None:
    result = answer(y_true=_Y, y_pred=np.array([1.0, 3.0, 7.0]))
    result.diagnose("residuals-combined", when=matches(result.value, 4 / 3))
    stopped_early = any(matches(result.value, tell) for tell in ([2], [2, 0, 0], [2, 2, 10]))
    result.diagnose("returns-inside-loop", when=stopped_early)
    result.equals(
        [2, -1, 3],
        {
            "sign-flipped": [-2, 1, -3],
            "signs-dropped": [2, 1, 3],
            "squared-too-soon": [4, 1, 9],
            "residuals-combined": 4,
        },
    )
    answer(y_true=_OTHER_Y, y_pred=np.array([5.0, -3.5, 1.0, 2.0])).equals([-0.5, 2.5, 0, -1.5])


@visible(
    {
        "squared-after-summing": _SQUARED_AFTER_SUMMING,
        "absolute-not-squared": "your result is the total length of the misses. "
        "What does RSS do to each residual before adding?",
        "mean-not-sum": "your result is 3 times too small, and this example has 3 rows. "
        "Is RSS an average or a total?",
        "slope-intercept-swapped": "your result is the RSS of the line with the two coefficients "
        "exchanged. Which of them multiplies x?",
        "squares-not-summed": "these are the right squares, one for each row. "
        "How do they become a single score?",
        "prediction-not-bracketed": "your residuals take away the intercept but add the slope's "
        "term. Does your minus sign apply to the whole prediction?",
    }
)
def line_rss(answer: Answer) -> None:
    answer.by_hand("dist")
    answer(x=_X, y=_Y, intercept=1.0, slope=2.0).equals(
        14,
        {
            "squared-after-summing": 16,
            "absolute-not-squared": 6,
            "mean-not-sum": 14 / 3,
            "slope-intercept-swapped": 27,
            "squares-not-summed": [4, 1, 9],
            "prediction-not-bracketed": 238,
        },
    )
    answer(x=_OTHER_X, y=_OTHER_Y, intercept=2.0, slope=-0.5).equals(10.5)


@visible(
    {
        "both-bugs-remain": "your result is the same as that of `faulty_cost`. "
        "Follow it by hand on this example: where does it first part from the formula for J?",
        "squared-after-summing": f"the divisor is right, but {_SQUARED_AFTER_SUMMING}",
        "half-times-n": "the squares are right, but your result is 9 times too large, and this "
        "example has 3 rows. Does your code divide by n, or multiply by it?",
        "factor-two": "your result is exactly twice the cost. What is the whole divisor in J?",
        "missing-or-wrong-n": "your result is 3 times too large, and this example has 3 rows. "
        "The cost is an average over the rows. Is yours?",
        "squared-twice": "you square each residual, and then square their total as well. "
        "How many squarings does the formula for J have?",
        "prediction-squared": "your cost is negative, because the square applies only to the "
        "prediction. What should be inside the brackets that you square?",
    }
)
def line_cost(answer: Answer) -> None:
    answer(x=_X, y=_Y, intercept=1.0, slope=2.0).equals(
        14 / 6,
        {
            "both-bugs-remain": 24,
            "squared-after-summing": 16 / 6,
            "half-times-n": 21,
            "factor-two": 14 / 3,
            "missing-or-wrong-n": 7,
            "squared-twice": 196 / 6,
            "prediction-squared": -44 / 6,
        },
    )
    answer(x=_OTHER_X, y=_OTHER_Y, intercept=2.0, slope=-0.5).equals(1.3125)


class _Derivative:
    """The derivative of (b - bottom)², which reads well in a message."""

    def __init__(self, bottom: float = 3) -> None:
        self.bottom = bottom

    def __call__(self, b: float) -> float:
        return 2 * (b - self.bottom)

    def __repr__(self) -> str:
        return f"the function that takes b to 2 * (b - {self.bottom})"


@visible(
    {
        "sign-flipped": "your positions move away from the bottom, which is at 3. "
        "The derivative points uphill. Which way should a step go?",
        "derivative-not-updated": "your first step is right, and every later one is just as long. "
        "At which position do you evaluate the derivative each time?",
        "start-left-out": "your steps are right, but the start is missing. "
        "What should the first entry be?",
        "last-step-missing": "your positions are right, but they stop one short. "
        "How many positions do n_steps steps visit, counting the start?",
        "only-last-position": "that is where the walk ends. "
        "How can you keep every position along the way?",
        "rate-ignored": "each of your steps is as long as the derivative itself. "
        "Where does alpha come in?",
        "integer-array": "your positions are stored as integers, so their fractions are lost. "
        "What type does an array get when it is made from a whole-number start?",
        "position-not-updated": "your first step is right, but every later one lands in the same "
        "place. From which position should the second step set out?",
        "derivative-at-step-number": "you evaluate the derivative at 0, 1 and 2, which are the "
        "numbers of the steps. Where on the bowl are you standing at each step?",
        "derivative-not-called": "`derivative` is a function, and your code does arithmetic on "
        "the function itself. How do you get its value at a position?",
        "example-derivative-used": "your step is right for the example's bowl, but this is another "
        "one. Do you call `derivative`, or is the example's formula written into your code?",
    }
)
def walk_downhill(answer: Answer) -> None:
    answer.on_crash("derivative-not-called", TypeError, "operand.*'_Derivative'")
    answer(derivative=_Derivative(), start=11.0, alpha=0.25, n_steps=3).equals(
        [11, 7, 5, 4],
        {
            "sign-flipped": [11, 15, 21, 30],
            "derivative-not-updated": [11, 7, 3, -1],
            "start-left-out": [7, 5, 4],
            "last-step-missing": [11, 7, 5],
            "only-last-position": 4,
            "rate-ignored": [11, -5, 11, -5],
            "position-not-updated": [11, 7, 7, 7],
            "derivative-at-step-number": [11, 12.5, 13.5, 14],
        },
    )
    result = answer(derivative=_Derivative(), start=-2, alpha=0.15, n_steps=2)
    is_integer = isinstance(result.value, np.ndarray) and result.value.dtype.kind == "i"
    result.diagnose("integer-array", when=is_integer)
    result.equals([-2, -0.5, 0.55])
    result = answer(derivative=_Derivative(bottom=9), start=1.0, alpha=0.25, n_steps=1)
    result.equals([1, 5], {"example-derivative-used": [1, 2]})


@visible(
    {
        "slope-intercept-swapped": _PAIR_REVERSED,
        "x-and-y-swapped": _X_AND_Y_SWAPPED,
        "not-centred": "your slope is what the raw values of x and y give. "
        "What is subtracted from each before they are multiplied?",
        "ddof-mixed": "your slope is off by the ratio of n to n - 1. `np.cov` divides by n - 1 "
        "and `np.var` by n. Do your numerator and denominator use the same divisor?",
        "intercept-sign": "the slope is right, but the line misses the point of means. "
        "Put the mean of x into your line: which sign makes it give the mean of y?",
        "spread-of-y": "your slope is divided by the spread of y. "
        "Whose spread belongs in the denominator?",
        "squared-after-summing": "your slope is infinite, so its denominator is zero. Distances "
        "from the mean always add up to zero: do you square them before adding, or after?",
        "sums-missing": "your slope has a value for each row, and a line has only one slope. "
        "Which two totals does the formula divide?",
        "method-not-called": "your code does arithmetic on a method, not on its result. "
        "Is there a `mean` or a `sum` without its round brackets?",
    }
)
def fit_line(answer: Answer) -> None:
    answer.by_hand(
        *("polyfit", "Polynomial", "lstsq", "linregress", "linear_regression"),
        *("curve_fit", "LinearRegression", "OLS"),
    )
    answer.on_crash("method-not-called", TypeError, "operand.*builtin_function_or_method")
    result = answer(x=np.array([1.0, 3.0, 5.0]), y=np.array([4.0, 5.0, 12.0]))
    _, slope = result.parts("intercept", "slope")
    slopes = as_numbers(slope.value)
    result.diagnose("sums-missing", when=slopes is not None and slopes.shape == (3,))
    result.diagnose("squared-after-summing", when=matches(slope.value, np.inf))
    result.diagnose("not-centred", when=matches(slope.value, 79 / 35))
    result.diagnose("ddof-mixed", when=matches(result.value, (3, 4 / 3)))
    result.equals(
        (1, 2),
        {
            "slope-intercept-swapped": (2, 1),
            "x-and-y-swapped": (1 / 19, 8 / 19),
            "ddof-mixed": (-2, 3),
            "intercept-sign": (13, 2),
            "spread-of-y": (109 / 19, 8 / 19),
        },
    )
    answer(x=_OTHER_X, y=_OTHER_Y).equals((2.15, -0.45))


@visible(
    {
        "part-time-kept": "your line is pulled down by the half-time teacher. "
        "Which rows were to be used?",
        "degree-ignored": "your line is fitted to both degrees together. "
        "Where do you use the `degree` argument?",
        "degree-fixed": "you return the BA line when asked for the MA line. "
        "Do you compare the column with the argument, or with a fixed string?",
        "in-thousands": "both numbers are 1,000 times too small. Which units were asked for?",
        "slope-intercept-swapped": _PAIR_REVERSED,
        "x-and-y-swapped": _X_AND_Y_SWAPPED,
        "and-on-columns": "Python wanted one True or False and was given a whole column of them. "
        "Did you join two conditions with `and`, or leave out the brackets around each?",
        "conditions-not-bracketed": "Python applies `&` before `==`, so it tried to join the wrong "
        "things. Is each of your conditions in its own round brackets?",
        "no-rows-left": "this is what fitting an empty table gives. Print the rows that you keep: "
        "do you compare with the argument `degree`, or with the word in quotes?",
    }
)
def salary_line_for_degree(answer: Answer) -> None:
    table = pd.DataFrame(
        {
            "degree": ["BA", "MA", "BA", "BA", "MA", "BA"],
            "fte": [1.0, 1.0, 1.0, 0.5, 1.0, 1.0],
            "years": [1.0, 1.0, 3.0, 3.0, 5.0, 5.0],
            "base": [40000, 45000, 41000, 21000, 57000, 48000],
        }
    )
    answer.on_crash("and-on-columns", ValueError, "truth value of a Series")
    answer.on_crash("conditions-not-bracketed", TypeError, "for &|'r?and_'")
    answer.on_crash("no-rows-left", TypeError, "expected non-empty vector")
    answer(table=table, degree="BA").equals(
        (37000, 2000),
        {
            "part-time-kept": (31500, 2000),
            "degree-ignored": (38700, 2500),
            "in-thousands": (37, 2),
            "slope-intercept-swapped": (2000, 37000),
            "x-and-y-swapped": (-15.105263, 0.000421053),
            "no-rows-left": (np.nan, np.nan),
        },
    )
    answer(table=table, degree="MA").equals((42000, 3000), {"degree-fixed": (37000, 2000)})


@visible(
    {
        "data-not-residuals": "your markers are at the observed values of y. "
        "What is left of each once the line's prediction is taken away?",
        "sign-flipped": "your plot is upside down. "
        "Should a point above the line appear above zero or below it?",
        "axes-swapped": "your residuals run across the page, and x runs up it. "
        "Which coordinate does a plotting call take first?",
        "zero-line-missing": "the markers are right, but there is no horizontal line at zero. "
        "Where would a point with no miss at all be drawn?",
        "axes-unlabelled": "the drawing is right, but an axis has no label. "
        "How would a reader know what it shows?",
        "label-method": "an Axes has no method of that name, although `plt` has. "
        "How does the cell that draws Anscombe's data label its axes?",
    }
)
def plot_line_residuals(answer: Answer) -> None:
    answer.on_crash("label-method", AttributeError, "'Axes' object has no attribute '[xy]label'")
    for x, y, intercept, slope, heights in [
        (_OTHER_X, _OTHER_Y, 2.0, -0.5, np.array([1.5, -2.5, 1.0, 1.0])),
        (_X, _Y, 1.0, 2.0, np.array([2.0, -1.0, 3.0])),
    ]:
        result = answer.draw(x=x, y=y, intercept=intercept, slope=slope)
        drawn = axes.markers(result.value)
        result.require(len(drawn), _NO_MARKERS)
        result.diagnose("data-not-residuals", when=axes.same_points(drawn, x, y))
        result.diagnose("sign-flipped", when=axes.same_points(drawn, x, -heights))
        result.diagnose("axes-swapped", when=axes.same_points(drawn, heights, x))
        if not axes.same_points(drawn, x, heights):
            result.part(drawn, "the list of marker positions").equals(np.column_stack([x, heights]))
        result.diagnose("zero-line-missing", when=not axes.has_line(result.value, 0, 0))
        result.diagnose("axes-unlabelled", when=not axes.is_labelled(result.value))
