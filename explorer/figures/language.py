"""Translation. The language belongs to a visitor, so it lives in a context variable."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from string import Formatter
from typing import ParamSpec, TypeVar

from babel.messages.pofile import read_po

from explorer.algorithms.messages import Message

P = ParamSpec("P")
T = TypeVar("T")

LANGUAGE = ContextVar("language", default="en")
LANGUAGES = {"en": "English", "zh_CN": "中文"}  # each by its own name
CATALOGUES = Path(__file__).parents[1] / "locale"


def language_for(tag: str | None) -> str | None:
    """Ours for a browser's or a link's tag, such as zh, zh-TW or en-GB."""
    spoken = (tag or "").replace("-", "_").lower().partition("_")[0]
    return next((code for code in LANGUAGES if code.partition("_")[0] == spoken), None)


def _(template: str, /, **params: object) -> str:
    """Plain text in the visitor's language."""
    return translate(Message(template, **params))


def translate(message: Message, escape: Callable[[str], str] = str) -> str:
    """`escape` is applied to each parameter, never to the sentence around it."""
    template = _catalogue(LANGUAGE.get()).get(message.template, message.template)
    return _Filler(escape).vformat(template, (), message.params)


def keep_language(function: Callable[P, T]) -> Callable[P, T]:
    """`function`, speaking the current language on whichever thread later calls it."""
    language = LANGUAGE.get()

    @wraps(function)
    def speaking(*args: P.args, **kwargs: P.kwargs) -> T:
        token = LANGUAGE.set(language)
        try:
            return function(*args, **kwargs)
        finally:
            LANGUAGE.reset(token)

    return speaking


@cache
def _catalogue(language: str) -> dict[object, str]:
    """Read from the file that translators edit, so that no compiled copy can go stale."""
    if language == "en":
        return {}
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        entries = read_po(file)
    return {entry.id: str(entry.string) for entry in entries if entry.string and not entry.fuzzy}


class _Filler(Formatter):
    def __init__(self, escape: Callable[[str], str]) -> None:
        self.escape = escape

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Message):
            return translate(value, self.escape)
        return self.escape(format(value, format_spec))
