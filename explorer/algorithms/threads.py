"""Running work on threads, which the kernels allow by releasing the GIL."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import joblib
from joblib.parallel import ParallelBackendBase, ThreadingBackend, get_active_backend

from explorer.algorithms.arguments import whole_number
from explorer.algorithms.messages import DataError

Item = TypeVar("Item")
Result = TypeVar("Result")


class _WaitingThreads(ThreadingBackend):
    """joblib looks for results every 10 ms, which is a third of a small forest. This one waits."""

    supports_retrieve_callback = False
    supports_return_generator = True

    def retrieve_result(self, out: Any, timeout: float | None = None) -> Any:
        return self.retrieve_result_callback(out.get(timeout))


def on_threads(
    work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int
) -> Iterator[Result]:
    """`work(item)` for each item, in their order whichever finishes first."""
    n_jobs = check_jobs(n_jobs)
    parallel = joblib.Parallel(n_jobs if len(items) > 1 else 1, _WaitingThreads(), "generator")
    return parallel(map(joblib.delayed(work), items))


def chosen_backend() -> ParallelBackendBase:
    """Threads, unless the caller chose another with `joblib.parallel_config`, such as Dask."""
    backend = get_active_backend(prefer="threads")[0]
    return _WaitingThreads() if isinstance(backend, ThreadingBackend) else backend


def check_jobs(n_jobs: int) -> int:
    if n_jobs == 0:
        raise DataError("n_jobs cannot be 0. Give a number of threads, or -1 for all cores.")
    return whole_number("n_jobs", n_jobs)
