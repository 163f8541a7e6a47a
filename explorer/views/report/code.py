"""The models as text to take elsewhere: rules, SQL and Python."""

from functools import partial

import streamlit as st

from explorer.algorithms.ensembles.forest import Forest
from explorer.export.analysis import SINGLE_LEAF, ChosenTree
from explorer.export.rules import otherwise_note, rules_file, tree_rules
from explorer.export.snippet import python_snippet
from explorer.export.sql import tree_sql
from explorer.figures.escaping import escape_markdown
from explorer.views import controls
from explorer.views.cache import cached
from explorer.views.chosen_tree import chosen_tree, tree_caption
from explorer.views.focus import choose_focus
from explorer.views.forest_state import shared_forest
from explorer.views.jobs import job
from explorer.views.parts import control_row, download
from explorer.views.report.choices import PROBABILITY, file_name
from explorer.views.report.project import describe_source
from explorer.views.table import Table
from explorer.views.text import say

MOST_RULES = 200
LONGEST_SHOWN = 40_000  # characters


def show_rules(table: Table) -> None:
    if (chosen := chosen_tree()) is None:
        return
    tree, data = chosen.tree, chosen.growing
    download(
        say("Download the rules"),
        partial(rules_file, tree, data),
        file_name(table, "-rules.txt"),
        type="primary",
    )
    _describe(chosen)
    rules = cached(tree_rules, tree, data, MOST_RULES)
    _show_code("\n".join(rules), None, is_whole=len(rules) == tree.n_leaves)
    st.caption(escape_markdown(otherwise_note(tree)))


def show_sql(table: Table) -> None:
    top, focus = control_row(), None
    if (chosen := chosen_tree()) is None:
        return
    with top:
        button = st.container(width="content")
        if table.data.n_classes and controls.toggle(PROBABILITY, say("Add a probability")):
            focus = choose_focus(table.data)
    if sql := job(
        "report.sql", say("Writing the query…"), partial(tree_sql, chosen.tree, focus=focus)
    ):
        with button:
            download(
                say("Download the query"), lambda: sql, file_name(table, ".sql"), type="primary"
            )
        _describe(chosen)
        _show_code(sql, "sql")
        st.caption(
            say("In SQLite it gives the tree's own predictions, gaps and new levels included.")
        )


def show_python(table: Table) -> None:
    top = control_row()
    with top:
        focus = choose_focus(table.data)
    chosen, forest = chosen_tree(), shared_forest()
    if not (chosen and forest):
        return
    code, source = snippet(table, chosen, forest, focus), table.source
    with top:
        download(
            say("Download the script"),
            lambda: code,
            file_name(table, "-analysis.py"),
            type="primary",
        )
        if source.kind == "upload":  # pasted cells and an opened project have no file on disk
            download(say("Download the file that it reads"), lambda: source.content, source.name)
    _show_code(code, "python")
    st.caption(say("It gives the same tree, forest and findings as these pages."))


def snippet(table: Table, chosen: ChosenTree, forest: Forest, focus: int) -> str:
    source = table.source
    return python_snippet(
        describe_source(source), source.options, table.roles.groups, chosen, forest, focus
    )


def _describe(chosen: ChosenTree) -> None:
    st.markdown(tree_caption(chosen))
    if chosen.tree.n_leaves == 1:
        st.info(say(SINGLE_LEAF), icon=":material/info:")


def _show_code(text: str, language: str | None, is_whole: bool = True) -> None:
    shown = text[:LONGEST_SHOWN]
    st.code(shown, language, wrap_lines=True, height=480 if shown.count("\n") > 22 else "content")
    if not is_whole or shown != text:
        st.info(
            say("Only the beginning is shown here. The download has all of it."),
            icon=":material/info:",
        )
