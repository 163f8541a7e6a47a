"""Running work on threads, which the kernels allow by releasing the GIL."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import joblib

from explorer.algorithms.arguments import whole_number
from explorer.algorithms.messages import DataError

Item = TypeVar("Item")
Result = TypeVar("Result")


def on_threads(
    work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int
) -> Iterator[Result]:
    """`work(item)` for each item, in their order whichever finishes first."""
    n_jobs = check_jobs(n_jobs)
    parallel = joblib.Parallel(
        n_jobs if len(items) > 1 else 1, backend="threading", return_as="generator"
    )
    return parallel(map(joblib.delayed(work), items))


def check_jobs(n_jobs: int) -> int:
    if n_jobs == 0:
        raise DataError("n_jobs cannot be 0. Give a number of threads, or -1 for all cores.")
    return whole_number("n_jobs", n_jobs)
