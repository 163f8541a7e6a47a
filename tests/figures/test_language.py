from concurrent.futures import ThreadPoolExecutor
from contextvars import Context

import pytest
from babel.messages import Catalog, mofile

from explorer.algorithms.messages import Message
from explorer.figures import language
from explorer.figures.escaping import escape_markdown
from explorer.figures.language import LANGUAGE, _, keep_language, translate


@pytest.fixture
def french(tmp_path, monkeypatch):
    catalogue = Catalog("fr")
    catalogue.add("{count:,} rows", "{count:,} lignes")
    (tmp_path / "fr" / "LC_MESSAGES").mkdir(parents=True)
    with (tmp_path / "fr" / "LC_MESSAGES" / "messages.mo").open("wb") as file:
        mofile.write_mo(file, catalogue)
    monkeypatch.setattr(language, "CATALOGUES", tmp_path)
    visitor = Context()
    visitor.run(LANGUAGE.set, "fr")
    return visitor


def rows():
    return _("{count:,} rows", count=1200)


def test_the_language_belongs_to_one_visitor(french):
    assert (french.run(rows), rows()) == ("1,200 lignes", "1,200 rows")


def test_the_language_follows_work_to_another_thread_and_does_not_stay_there(french):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(french.run(keep_language, rows)).result() == "1,200 lignes"
        assert pool.submit(rows).result() == "1,200 rows"


def test_parameters_are_escaped_once_at_any_depth():
    message = Message("**{part}**", part=Message("_{name}_", name="{a}*"))
    assert translate(message, escape_markdown) == r"**_\{a\}\*_**"
