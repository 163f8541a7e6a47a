"""One progress bar for work that is made of several long calls."""

from explorer.algorithms.progress import Progress


def stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    """A listener for the stretch from `start` to `end`. It drops that step's partial results."""
    if progress is None:
        return None

    def report(share_done: float, partial: object = None) -> None:
        progress(start + share_done * (end - start))

    return report
