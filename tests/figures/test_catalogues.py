"""Every catalogue against the source. `make catalogues` brings them up to date."""

import ast
import re
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from explorer.figures.language import CATALOGUES, LANGUAGES

SPEAKERS = ("_", "say", "Message", "DataError")


@pytest.fixture(scope="module", params=[code for code in LANGUAGES if code != "en"])
def catalogue(request):
    with (CATALOGUES / f"{request.param}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@pytest.fixture(scope="module")
def entries(catalogue):
    return {entry.id: entry.string for entry in catalogue if entry.id}


@pytest.fixture(scope="module")
def templates():
    """The first argument of each call, found without Babel, so that what it skips shows too."""
    return [
        node.args[0]
        for path in CATALOGUES.parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in SPEAKERS
    ]


def placeholders(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


def markup(text):
    return sorted(re.findall(r"\*\*|:[a-z-]+\[|:material/\w+:|\$.*?\$", text))


def test_the_catalogue_holds_the_sentences_of_the_source_and_no_others(entries, templates):
    sentences = {node.value for node in templates if isinstance(node, ast.Constant)}
    assert sentences - entries.keys() == set()
    assert entries.keys() - sentences == set()


def test_no_sentence_is_put_together_before_it_is_looked_up(templates):
    built = [node for node in templates if isinstance(node, ast.JoinedStr | ast.BinOp | ast.IfExp)]
    assert [ast.unparse(node) for node in built] == []


def test_no_entry_is_empty_fuzzy_or_obsolete(catalogue):
    assert [entry.id for entry in catalogue if entry.fuzzy or not entry.string] == []
    assert not catalogue.obsolete


@pytest.mark.parametrize("parts", [placeholders, markup])
def test_placeholders_with_their_formats_and_markup_are_kept(entries, parts):
    assert [english for english, text in entries.items() if parts(english) != parts(text)] == []


def test_bold_text_touches_no_letter(entries):
    """Markdown ignores ** between a letter and a sign, and a parameter may begin with a sign."""

    def touches(text):
        plain = text.split("**")[::2]
        edges = [part[-1:] for part in plain[:-1]] + [part[:1] for part in plain[1:]]
        return any(edge.isalnum() or edge in ("{", "}") for edge in edges)

    assert [text for text in entries.values() if touches(text)] == []
