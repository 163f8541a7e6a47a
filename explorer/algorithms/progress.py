"""How long work reports to whoever started it."""

from typing import Protocol


class Progress(Protocol):
    """Called between steps. The listener cancels the work by raising."""

    def __call__(self, share_done: float, partial: object = None) -> None: ...


def stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    """A listener for the stretch from `start` to `end`. It drops that step's partial results."""
    if progress is None:
        return None

    def report(share_done: float, partial: object = None) -> None:
        progress(start + share_done * (end - start))

    return report
