"""Translation. The language belongs to a visitor, so it lives in a context variable."""

import gettext
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from string import Formatter
from typing import ParamSpec, TypeVar

from explorer.algorithms.messages import Message

P = ParamSpec("P")
T = TypeVar("T")

LANGUAGE = ContextVar("language", default="en")
CATALOGUES = Path(__file__).parents[1] / "locale"


def _(template: str, /, **params: object) -> str:
    """Plain text in the visitor's language."""
    return translate(Message(template, **params))


def translate(message: Message, escape: Callable[[str], str] = str) -> str:
    """`escape` is applied to each parameter, never to the sentence around it."""
    template = _catalogue(LANGUAGE.get()).gettext(message.template)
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
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("messages", CATALOGUES, [language], fallback=True)


class _Filler(Formatter):
    def __init__(self, escape: Callable[[str], str]) -> None:
        self.escape = escape

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Message):
            return translate(value, self.escape)
        return self.escape(format(value, format_spec))
