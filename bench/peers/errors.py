"""Each program's error against its own converged picture."""

import numpy as np
from numpy.typing import NDArray

from peers.standings import Entry
from peers.trial import COUNTS, Trial


def relative_errors(
    pictures: NDArray[np.float32], converged: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Their mean is the relative MSE of `lambent diff`."""
    return (pictures - converged) ** 2 / (converged**2 + 0.01)


def mean_without_fireflies(errors: NDArray[np.float64]) -> float:
    return float(np.sort(errors, axis=None)[: errors.size * 999 // 1000].mean())


def score(trials: list[Trial]) -> tuple[list[Entry], NDArray[np.float64]]:
    """Takes the trials of one program on one interior. Also returns the converged picture."""
    pool = np.concatenate([trial.pictures[COUNTS[-1]] for trial in trials])
    total = pool.sum(axis=0, dtype=np.float64)
    converged = total / len(pool)
    entries = []
    for trial in trials:
        errors = {spp: relative_errors(trial.pictures[spp], converged) for spp in COUNTS[:-1]}
        # No picture is compared with a mean that it is part of.
        pooled = trial.pictures[COUNTS[-1]]
        errors[COUNTS[-1]] = relative_errors(pooled, (total - pooled) / (len(pool) - 1))
        entries.append(
            Entry(
                trial.setup,
                [(spp, float(each.mean())) for spp, each in errors.items()],
                mean_without_fireflies(errors[COUNTS[-1]]),
                trial.compile_seconds,
                trial.seconds_per_spp,
            )
        )
    return entries, converged
