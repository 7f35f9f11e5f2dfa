"""Visible checks for lesson 9."""

import numpy as np
import pandas as pd
from sklearn.linear_model import SGDRegressor
from sklearn.pipeline import Pipeline

from olslab.checks import Answer, axes, visible
from olslab.checks.values import matches

_X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [1.0, 4.0], [1.0, 5.0]])
_Y = np.array([2.0, 1.0, 6.0, 5.0, 9.0])
_START = np.array([1.0, 2.0])
_TWO_ROWS = {"X": np.array([[1.0, -1.0], [1.0, 1.0]]), "y": np.array([-1.0, 7.0])}


@visible(
    {
        "rate-at-the-limit": "your rate is the stability limit, at which the steepest direction "
        "never settles. Which two curvatures does the best rate balance?",
        "missing-or-wrong-n": "your rate is 5 times too small, and this example has 5 rows. "
        "Are your curvatures those of a cost that is averaged over the rows?",
        "rounded-down": "your count is one short, so the error is still above the target. "
        "Which way should a fraction of a step be rounded?",
        "not-whole-steps": "your count is not a whole number. How many steps are really taken?",
        "kappa-not-squared": "your count is what you get with κ in place of κ². "
        "How are the curvatures related to the singular values?",
    }
)
def plan_descent(answer: Answer) -> None:
    alpha, n_steps = answer(X=_X, shrink=0.01).parts("alpha", "n_steps")
    rate = 0.1960784314
    alpha.equals(rate, {"rate-at-the-limit": 0.203029414, "missing-or-wrong-n": rate / 5})
    n_steps.equals(65, {"rounded-down": 64, "not-whole-steps": 64.925797, "kappa-not-squared": 13})

    X = np.array([[1.0, 2.0, -1.0], [1.0, 0.0, 3.0], [1.0, 1.0, 1.0], [1.0, 4.0, 2.0]])
    alpha, n_steps = answer(X=X, shrink=0.2).parts("alpha", "n_steps")
    alpha.equals(0.270209789)
    n_steps.equals(24, {"rounded-down": 23})


@visible(
    {
        "stops-one-late": "you take one more step after the gradient is short enough. "
        "Does the test come before the move, or after it?",
        "count-off-by-one": "you stop in the right place, but your count is out by one. "
        "How many times have the coefficients really moved?",
        "squared-length": "you stop at the first point where the square of the gradient's length "
        "is under tol. Has the root been taken?",
        "watches-the-cost": "you stop where the cost first falls by less than tol, while the "
        "gradient is still long. Which of the two rules was asked for?",
        "missing-or-wrong-n": "your path is that of a gradient 5 times too long, and this example "
        "has 5 rows. Is your gradient a sum over the rows, or an average?",
        "cap-ignored": "you run on until the gradient is short, past max_steps. "
        "What is the second reason to stop?",
    }
)
def descend_until_level(answer: Answer) -> None:
    run = {"X": _X, "y": _Y, "beta_start": _START, "alpha": 0.05, "tol": 0.3}
    level, third = [0.910323812, 1.482283697], [0.905674, 1.537968]
    beta, n_steps = answer(**run, max_steps=50).parts("beta", "n_steps")
    beta.equals(
        level,
        {
            "stops-one-late": [0.916933578, 1.471194339],
            "squared-length": [0.90583414, 1.50182184],
            "watches-the-cost": [0.9142, 1.6068],
            "missing-or-wrong-n": [2.56467e7, 9.458064e7],
        },
    )
    n_steps.diagnose("count-off-by-one", when=matches(n_steps.value, 4))
    n_steps.equals(5, {"count-off-by-one": 6})

    beta, n_steps = answer(**run, max_steps=3).parts("beta", "n_steps")
    beta.equals(third, {"cap-ignored": level})
    n_steps.equals(3, {"count-off-by-one": 2})

    result = answer(**_TWO_ROWS, beta_start=np.zeros(2), alpha=0.5, tol=1.25, max_steps=10)
    beta, n_steps = result.parts("beta", "n_steps")
    beta.equals([2.25, 3.0])
    n_steps.equals(2)


@visible(
    {
        "velocity-forgotten": "your path is that of plain descent. "
        "Does v survive from one step to the next?",
        "velocity-averaged": "your first step is 1 − γ times the right length. Some books "
        "weight the new gradient in that way; does the formula here?",
        "moves-with-old-velocity": "your first step goes nowhere, as if it used the starting v "
        "of zero. Which is updated first, v or beta?",
        "only-last-gradient": "your first two steps are right, but the third remembers only the "
        "previous gradient. What should γ multiply?",
        "sign-flipped": "your first step has the right length and the opposite direction. "
        "If v adds up gradients, does it point uphill or downhill?",
        "history-aliased": "your rows all show the final coefficients. "
        "Does each step record a new array, or the same array changed in place?",
        "start-missing": "your steps are right, but the start is not among the rows. "
        "What should row 0 be?",
    }
)
def momentum_descent(answer: Answer) -> None:
    path = np.array([[1.0, 2.0], [0.94, 1.74], [0.8782, 1.4508], [0.853114, 1.284528]])
    result = answer(X=_X, y=_Y, beta_start=_START, alpha=0.05, gamma=0.6, n_steps=3)
    if (rows := result.numbers()).shape == path.shape:
        result.diagnose("velocity-averaged", when=matches(rows[1], [0.976, 1.896]))
        result.diagnose("moves-with-old-velocity", when=matches(rows[1:3], path[:2]))
        result.diagnose("sign-flipped", when=matches(rows[1], [1.06, 2.26]))
        result.diagnose("history-aliased", when=matches(rows[1:], path[[-1, -1, -1]]))
    result.equals(
        path,
        {
            "velocity-forgotten": [*path[:2], [0.9142, 1.6068], [0.905674, 1.537968]],
            "only-last-gradient": [*path[:3], [0.874714, 1.378128]],
            "start-missing": path[1:],
        },
    )
    result = answer(**_TWO_ROWS, beta_start=np.zeros(2), alpha=0.5, gamma=0.5, n_steps=2)
    result.equals([[0.0, 0.0], [1.5, 2.0], [3.0, 4.0]])


@visible(
    {
        "rows-unpaired": "your result is what you get when X is shuffled and y is not. "
        "Does each row still meet its own target?",
        "order-ignored": "your result is what you get by taking the rows as they are stored. "
        "Where is `order` used?",
        "last-batch-dropped": "your result is right up to the last full batch. "
        "What happens to the row that is left over?",
        "short-batch-misweighted": "your last step is too short. "
        "How many rows are in the last batch, and what do you divide by?",
        "missing-or-wrong-n": "your batches are right, but their gradients are not averages over "
        "the batch. What do you divide each by?",
    }
)
def minibatch_epoch(answer: Answer) -> None:
    order = np.array([3, 0, 4, 1, 2])
    result = answer(X=_X, y=_Y, beta=_START, alpha=0.05, order=order, batch_size=2)
    result.diagnose("missing-or-wrong-n", when=matches(result.value, [0.99125, 1.8575]))
    result.equals(
        [0.9871875, 1.768125],
        {
            "rows-unpaired": [1.1499375, 1.778625],
            "order-ignored": [0.906125, 1.615625],
            "last-batch-dropped": [0.88875, 1.57125],
            "short-batch-misweighted": [0.93796875, 1.6696875],
            "missing-or-wrong-n": [0.95553, 1.79406],
        },
    )
    result = answer(**_TWO_ROWS, beta=np.zeros(2), alpha=0.5, order=np.array([1, 0]), batch_size=1)
    result.equals([3.0, 4.0])


@visible(
    {
        "steps-from-one": "your first rate has already decayed. What is t at the first step?",
        "decay-compounded": "your first two rates are right, and then they fall too fast. "
        "Is each computed from the starting rate, or from the one before?",
        "tau-multiplied": "your rates fall faster as tau grows. "
        "By which step should the rate have halved?",
    }
)
def decaying_rates(answer: Answer) -> None:
    answer(alpha_start=0.6, tau=2, n_steps=4).equals(
        [0.6, 0.4, 0.3, 0.24],
        {
            "steps-from-one": [0.4, 0.3, 0.24, 0.2],
            "decay-compounded": [0.6, 0.4, 0.2, 0.08],
            "tau-multiplied": [0.6, 0.2, 0.12, 0.6 / 7],
        },
    )
    answer(alpha_start=1.5, tau=0.5, n_steps=3).equals([1.5, 0.5, 0.3])


@visible(
    {
        "steps-not-epochs": "your horizontal axis counts steps. How much of the table does one "
        "step read?",
        "rows-not-epochs": "your horizontal axis counts rows read. How many rows make an epoch?",
        "ratio-inverted": "on your plot a small batch does more work per step than the whole "
        "table. Is your fraction the right way up?",
        "logs-plotted": "you plot the logarithms of the gaps, so a reader cannot read a gap off "
        "the axis. Can you leave the numbers alone, and change the scale of the axis?",
        "linear-axis": "your line is right, but the vertical axis is linear, so the small gaps "
        "cannot be seen. Which scale was asked for?",
        "axes-unlabelled": "an axis has no label. How would a reader know what it shows?",
    }
)
def plot_gap_by_epoch(answer: Answer) -> None:
    for gaps, size, n_rows, epochs in [
        ([8.0, 4.0, 1.0], 25, 100, [0.0, 0.25, 0.5]),
        ([90.0, 7.0, 0.8, 1.1, 0.2], 20, 50, [0.0, 0.4, 0.8, 1.2, 1.6]),
    ]:
        plot = answer.draw(gaps=np.array(gaps), batch_size=size, n_rows=n_rows)
        lines, steps = axes.strokes(plot.value), np.arange(len(gaps))
        if not any(axes.same_points(line, epochs, gaps) for line in lines):
            for mistake, x in [
                ("steps-not-epochs", steps),
                ("rows-not-epochs", np.multiply(epochs, n_rows)),
                ("ratio-inverted", steps / epochs[1]),
            ]:
                plot.diagnose(mistake, when=any(axes.same_points(line, x, gaps) for line in lines))
            for logs in (np.log(gaps), np.log10(gaps)):
                logged = any(axes.same_points(line, epochs, logs) for line in lines)
                plot.diagnose("logs-plotted", when=logged)
            plot.fail(f"no line on `ax` shows the gaps (vertical) at the epochs {epochs}.")
        plot.diagnose("linear-axis", when=plot.value.get_yscale() == "linear")
        plot.diagnose("axes-unlabelled", when=not axes.is_labelled(plot.value))


@visible(
    {
        "new-rows-unscaled": "you return only the regressor, which was trained on standardised "
        "features. What will it make of raw ones?",
        "rate-too-large": "nothing scales the features before the regressor sees them, so its "
        "rate can be far above the stability limit. Which step comes first?",
        "not-fitted": "your pipeline has not been fitted. Where are `features` and `y` used?",
        "penalty-left-on": "your regressor has a penalty, so it is not doing least squares. "
        "What is the default?",
        "seed-ignored": "your regressor's random state is not `seed`. "
        "Which setting makes the shuffles repeatable?",
    }
)
def fit_sgd_pipeline(answer: Answer) -> None:
    grid = np.arange(200)
    features = pd.DataFrame({"area": 500.0 + 10 * grid, "rooms": 1.0 + grid % 5})
    new_rows = pd.DataFrame({"area": [1000.0, 2000.0], "rooms": [2.0, 5.0]})
    for weights, seed, expected in [([0.1, 4.0], 3, [158, 270]), ([-0.02, 10.0], 8, [50, 60])]:
        result = answer(features=features, y=50 + features.to_numpy() @ weights, seed=seed)
        if isinstance(result.value, SGDRegressor):
            per_sd = weights * features.to_numpy().std(axis=0)
            found = getattr(result.value, "coef_", None)
            result.diagnose("new-rows-unscaled", when=matches(found, per_sd, rtol=0.05))
        pipeline = result.instance_of(Pipeline, "a pipeline")
        regressor = result.part(pipeline[-1], "the last step").instance_of(
            SGDRegressor, "an SGDRegressor"
        )
        result.diagnose("rate-too-large", when=len(pipeline) == 1)
        result.diagnose("not-fitted", when=not hasattr(regressor, "coef_"))
        result.diagnose("penalty-left-on", when=regressor.penalty and regressor.alpha > 0)
        result.diagnose("seed-ignored", when=regressor.random_state != seed)
        result.require(
            regressor.learning_rate == "adaptive", "the schedule is not the adaptive one."
        )
        with answer.running("while predicting for new rows"):
            predicted = pipeline.predict(new_rows)
        result.part(predicted, "the prediction for two new rows").equals(expected, rtol=0.005)


@visible(
    {
        "fits-averaged": "your result is an average of a separate fit to each chunk. "
        "What can be added up across chunks without losing anything?",
        "last-chunk-only": "your result is the fit to the last chunk alone. "
        "Are your totals added to, or replaced?",
        "chunks-weighted-equally": "your result gives each chunk the same weight, whatever its "
        "length. Should a chunk's sums be divided by its number of rows?",
    }
)
def solve_in_chunks(answer: Answer) -> None:
    answer.by_hand("vstack", "hstack", "concatenate", "concat", "r_")
    result = answer(chunks=[(_X[:2], _Y[:2]), (_X[2:], _Y[2:])])
    result.diagnose("fits-averaged", when=matches(result.value, [3.071428571, 0.071428571]))
    result.equals(
        [1.418604651, 1.325581395],
        {
            "fits-averaged": [2.892857143, -0.107142857],
            "last-chunk-only": [3.785714286, 0.785714286],
            "chunks-weighted-equally": [1.287169043, 1.342158859],
        },
    )
    X, y = _TWO_ROWS.values()
    answer(chunks=[(X[:1], y[:1]), (X[1:], y[1:])]).equals([3.0, 4.0])
