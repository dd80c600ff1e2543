"""A test of a mean that may be looked at after every observation.

A gambler starts with 1 and stakes a fixed share of it on each gap being above a supposed mean.
If the true mean is no higher, the game is at best fair, and by Ville's inequality the chance that
the purse *ever* reaches 1/p is at most p. It needs no bell curve, only gaps between -1 and 1.
"""

import numpy as np
from numpy.typing import NDArray

Gaps = NDArray[np.float64]

# Shares of the purse. It is split evenly, so that small and large effects are both found.
STAKES = np.array([0.4, 0.65, 0.9])
_SUPPOSED_MEANS = np.linspace(-1, 1, 401)[1:-1]
# Far past any threshold, and far short of an overflow.
_LOG_CEILING = 50


def odds_above(gaps: Gaps, mean: float = 0) -> float:
    """The odds that the gaps' true mean is above `mean`. With no gaps they are 1."""
    growth = np.log1p(np.multiply.outer(STAKES / (1 + mean), gaps - mean)).sum(axis=1)
    return float(np.exp(np.minimum(growth, _LOG_CEILING)).sum()) / len(STAKES)


def odds_below(gaps: Gaps, mean: float = 0) -> float:
    return odds_above(-gaps, -mean)


def bounds(gaps: Gaps, odds: float) -> tuple[float, float]:
    """The highest mean that is too low at these odds, and the lowest that is too high."""
    low = max((m for m in _SUPPOSED_MEANS if odds_above(gaps, m) >= odds), default=-1)
    high = min((m for m in _SUPPOSED_MEANS if odds_below(gaps, m) >= odds), default=1)
    return float(low), float(high)
