"""The figures of a contest, and what follows from them."""

from dataclasses import dataclass

import numpy as np
from rooms import Room


@dataclass
class Entry:
    """One program set up in one way."""

    setup: str
    errors: list[tuple[int, float]]
    """Samples a pixel in rising order, and the relative MSE with them."""
    steady_error: float
    """The last of those without the worst thousandth of the values, which are mostly luck."""
    compile_seconds: float
    seconds_per_spp: float

    def curve(self) -> tuple[list[float], list[float]]:
        """Seconds for the full frame, and the errors after them."""
        return [spp * self.seconds_per_spp for spp, _ in self.errors], [e for _, e in self.errors]

    def seconds_to(self, error: float) -> float:
        """Beyond the measured points, error is taken to fall in inverse proportion to time."""
        seconds, errors = self.curve()
        # Interpolating the product makes the ends carry on in that way.
        products = np.log(np.multiply(seconds, errors))
        return float(np.exp(np.interp(-np.log(error), -np.log(errors), products)) / error)


@dataclass
class Standing:
    room: Room
    ours: Entry
    theirs: list[Entry]
    brightness: float
    """The mean of their converged picture over that of ours."""

    def fastest(self) -> Entry:
        return min(self.theirs, key=lambda entry: entry.seconds_per_spp)

    def best(self) -> Entry:
        """Luck with fireflies counts for them."""
        return min(self.theirs, key=self._lead_over)

    def speed_ratio(self) -> float:
        return self.fastest().seconds_per_spp / self.ours.seconds_per_spp

    def equal_error_ratio(self) -> float:
        return self._lead_over(self.best())

    def _lead_over(self, entry: Entry) -> float:
        """Its time over ours, at the error that it ends with."""
        seconds, errors = entry.curve()
        return seconds[-1] / self.ours.seconds_to(errors[-1])
