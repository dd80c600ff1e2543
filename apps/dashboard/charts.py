"""The arithmetic of charts. `learning/charts.html` draws them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, SupportsFloat

MOST_STEPS = 4
LEAST_SPAN = 0.01


@dataclass(frozen=True)
class Scale:
    """An axis that runs between round numbers."""

    ticks: tuple[float, ...]

    @classmethod
    def over(cls, values: Iterable[SupportsFloat]) -> Self:
        numbers = [float(value) for value in values]
        low = min(numbers)
        high = max(*numbers, low + LEAST_SPAN)
        least = (high - low) / MOST_STEPS
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        steps = range(math.floor(low / step), math.ceil(high / step) + 1)
        return cls(tuple(round(each * step, 10) for each in steps))

    def share(self, value: SupportsFloat) -> float:
        """How far along it a value lies, in hundredths."""
        low, high = self.ticks[0], self.ticks[-1]
        return round(100 * (float(value) - low) / (high - low), 2)
