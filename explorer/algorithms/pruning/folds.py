"""Working through the folds of a cross-validation on threads."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.progress import Progress
from explorer.algorithms.sampling import assign_folds
from explorer.algorithms.threads import on_threads

T = TypeVar("T")

N_FOLDS = 10


def map_folds(
    work: Callable[[np.ndarray], T],
    data: Dataset,
    n_folds: int,
    seed: int,
    n_jobs: int,
    progress: Progress | None = None,
) -> list[T]:
    """`work(mask of the rows held out)` for each fold, in order."""
    folds, finished = assign_folds(data, n_folds, seed), []
    n_folds = int(folds.max()) + 1

    def run(fold: int) -> T:
        result = work(folds == fold)
        finished.append(fold)
        if progress:
            progress(len(finished) / n_folds)
        return result

    return list(on_threads(run, range(n_folds), n_jobs))
