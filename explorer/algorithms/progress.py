"""How long work reports to whoever started it."""

from typing import Protocol


class Progress(Protocol):
    """Called between steps. The listener cancels the work by raising."""

    def __call__(self, share_done: float, partial: object = None) -> None: ...
