"""The single tree that the visitor has asked for. Other pages start from the same one."""

from functools import partial
from typing import Any

import streamlit as st

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.trees.grow import grow
from explorer.algorithms.trees.settings import ALGORITHMS, Algorithm, Force, TreeSettings
from explorer.algorithms.trees.tree import Tree
from explorer.figures.language import _
from explorer.figures.wording import ALGORITHM_NAMES
from explorer.views import controls
from explorer.views.jobs import job
from explorer.views.settings import Between, Setting
from explorer.views.text import say
from explorer.views.tree_view import is_path, node_setting

MOST_STEPS = 500


def _are_edits(value: Any) -> bool:
    """A list of [algorithm, path, column or None, threshold or None], oldest first."""
    return isinstance(value, list) and all(
        isinstance(edit, list)
        and len(edit) == 4
        and edit[0] in ALGORITHMS
        and is_path(edit[1])
        and isinstance(edit[2], str | None)
        and isinstance(edit[3], int | float | None)
        for edit in value
    )


ALGORITHM = Setting("tree.algorithm", "cart", ALGORITHMS)
MAX_DEPTH = Setting("tree.max_depth", None, Between(1, 10_000))
MIN_LEAF = Setting("tree.min_leaf", None, Between(1, 1_000_000))
MIN_GAIN = Setting("tree.min_gain", 0.0, Between(0.0, 1.0))
EDITS = Setting("tree.edits", [], _are_edits, per_table=True)
VIEW = Setting("tree.view", "tree", ("tree", "regions", "compare"))
NODE = node_setting("tree.node")
COLUMN = Setting("tree.column", None, str, per_table=True)  # whose arithmetic is shown
STEP = Setting("tree.step", None, Between(0, MOST_STEPS), per_table=True)  # splits made so far


def algorithm_for(data: Dataset) -> Algorithm:
    return ALGORITHM.value if data.n_classes else "cart"


def tree_settings(data: Dataset, edited: bool = True) -> TreeSettings:
    """Leave out the visitor's own splits wherever trees are regrown on other rows."""
    algorithm = algorithm_for(data)
    forced: list[Force] = []
    for made_with, path, column, threshold in EDITS.value if edited else ():
        if made_with == algorithm:  # an edit replaces those at its node and below
            forced = [force for force in forced if list(force.path[: len(path)]) != path]
            forced.append(Force(tuple(path), column, threshold))
    return TreeSettings(algorithm, MAX_DEPTH.value, MIN_LEAF.value, MIN_GAIN.value, tuple(forced))


def current_tree(data: Dataset) -> Tree | None:
    """None while it grows, with its progress shown."""
    return grown_tree("tree", data, tree_settings(data))


def grown_tree(slot: str, data: Dataset, settings: TreeSettings) -> Tree | None:
    return job(slot, say("Growing the tree…"), partial(grow, data, settings))


def show_tree_controls(data: Dataset) -> None:
    """The algorithm and the limits on growth, for a `control_row`."""
    look = {"label_visibility": "collapsed", "on_change": _start_over}
    if data.n_classes:
        controls.segments(ALGORITHM, say("Algorithm"), ALGORITHM_NAMES, **look)
    else:
        st.button(
            ALGORITHM_NAMES["cart"],
            disabled=True,
            help=say("ID3 and C4.5 predict classes, so a numeric target is left to CART."),
        )
    n_limits = sum(bool(limit.value) for limit in (MAX_DEPTH, MIN_LEAF, MIN_GAIN))
    label = say("Stop early ({count})", count=n_limits) if n_limits else say("Stop early")
    with st.popover(label, icon=":material/tune:", key="tree-limits"):
        st.caption(say("Pre-pruning: limits that stop the tree while it grows."))
        controls.number(MAX_DEPTH, say("Greatest depth"), placeholder=_("No limit"))
        controls.number(
            MIN_LEAF, say("Fewest rows in a leaf"), placeholder=_("2 for C4.5, otherwise 1")
        )
        controls.number(
            MIN_GAIN,
            say("Least gain"),
            step=0.01,
            format="%.3f",
            help=say(
                "Bits for ID3 and C4.5, and the fall in Gini for CART. For a numeric target it is "
                "a share of the node's variance."
            ),
        )


def _start_over() -> None:
    for setting in (NODE, COLUMN, STEP):
        setting.reset()
