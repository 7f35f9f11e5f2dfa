"""Write clock_auction_simulated.tsv: 32 made-up sales from a textbook's fitted model."""

from pathlib import Path

import numpy as np
import pandas as pd

# Picked so that Age and Bidders correlate at about -0.25 and the fits resemble the textbook's.
SEED = 555
N_SALES = 32


def simulate() -> pd.DataFrame:
    rng = np.random.default_rng(SEED)
    age = rng.integers(108, 195, N_SALES)
    bidders = rng.integers(5, 16, N_SALES)
    price = 322.75 + 0.873 * age - 93.41 * bidders + 1.298 * age * bidders
    price += rng.normal(0, 88, N_SALES)
    return pd.DataFrame({"Age": age, "Bidders": bidders, "Price": price.round().astype(int)})


if __name__ == "__main__":
    target = Path(__file__).with_name("clock_auction_simulated.tsv")
    simulate().to_csv(target, sep="\t", index=False, lineterminator="\n")
