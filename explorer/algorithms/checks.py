"""What is wrong with a table, or would make its scores look better than they are."""

from dataclasses import dataclass

from explorer.algorithms.messages import Message


@dataclass(frozen=True)
class Notice:
    """Something the user should know about a table. `topic` is a stable name for its type."""

    topic: str
    text: Message
    column: str | None = None
    doubts_scores: bool = False

    @property
    def message(self) -> str:
        return str(self.text)
