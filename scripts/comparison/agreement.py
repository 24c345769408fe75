"""Whether two renderers' pictures differ by more than their noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from comparison.pictures import Picture

MOST_MEAN_ERROR = 0.01
MOST_NOISE_RATIO = 1.25
# With eight seeds, chance puts under 0.2% of normally distributed values this far apart.
OUTLIER_DEVIATIONS = 5
MOST_OUTLIERS = 0.01
# Evenly lit pixels have next to no noise, yet rounding and tessellation move them a little.
NOISE_FLOOR = 0.001


@dataclass(frozen=True)
class Estimate:
    """The mean over several seeds, and the variance of that mean."""

    mean: Picture
    variance: Sequence[float]


def estimate(pictures: Sequence[Picture]) -> Estimate:
    count = len(pictures)
    means, variances = [], []
    for values in zip(*(picture.values for picture in pictures), strict=True):
        mean = sum(values) / count
        means.append(mean)
        variances.append(sum((value - mean) ** 2 for value in values) / (count * (count - 1)))
    return Estimate(Picture(pictures[0].width, pictures[0].height, means), variances)


@dataclass(frozen=True)
class Agreement:
    mean_error: float
    """Relative, in the channel where it is largest."""
    noise_ratio: float
    """The RMS difference over that which noise alone would give. It sees faint, wide faults."""
    outliers: float
    """The share of values that are far apart for their own noise. It sees faults in calm areas."""

    def holds(self) -> bool:
        return (
            abs(self.mean_error) <= MOST_MEAN_ERROR
            and self.noise_ratio <= MOST_NOISE_RATIO
            and self.outliers <= MOST_OUTLIERS
        )


def compare(found: Estimate, reference: Estimate) -> Agreement:
    ours, theirs = found.mean.values, reference.mean.values
    errors = [fmean(ours[channel::3]) / fmean(theirs[channel::3]) - 1 for channel in range(3)]
    floor = (NOISE_FLOOR * fmean(theirs)) ** 2
    squares = [(a - b) ** 2 for a, b in zip(ours, theirs, strict=True)]
    variances = [a + b + floor for a, b in zip(found.variance, reference.variance, strict=True)]
    return Agreement(
        mean_error=max(errors, key=abs),
        noise_ratio=math.sqrt(sum(squares) / sum(variances)),
        outliers=fmean(
            square > OUTLIER_DEVIATIONS**2 * variance
            for square, variance in zip(squares, variances, strict=True)
        ),
    )
