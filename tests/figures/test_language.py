from concurrent.futures import ThreadPoolExecutor
from contextvars import Context

import pytest

from explorer.algorithms.messages import Message
from explorer.figures.escaping import escape_markdown
from explorer.figures.language import LANGUAGE, _, keep_language, language_for, translate


@pytest.fixture
def chinese():
    visitor = Context()
    visitor.run(LANGUAGE.set, "zh_CN")
    return visitor


def leaves():
    return _("{count:,} leaves", count=1200)


def test_the_language_belongs_to_one_visitor(chinese):
    assert (chinese.run(leaves), leaves()) == ("1,200 个叶子", "1,200 leaves")


def test_the_language_follows_work_to_another_thread_and_does_not_stay_there(chinese):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(chinese.run(keep_language, leaves)).result() == "1,200 个叶子"
        assert pool.submit(leaves).result() == "1,200 leaves"


def test_parameters_are_escaped_once_at_any_depth():
    message = Message("**{part}**", part=Message("_{name}_", name="{a}*"))
    assert translate(message, escape_markdown) == r"**_\{a\}\*_**"


@pytest.mark.parametrize(
    ("tag", "language"),
    [("zh", "zh_CN"), ("zh-Hant-TW", "zh_CN"), ("EN-gb", "en"), ("fr", None), (None, None)],
)
def test_a_tag_counts_by_its_language_alone(tag, language):
    assert language_for(tag) == language
