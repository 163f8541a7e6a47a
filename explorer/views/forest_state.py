"""The one forest that all pages share: its settings, its controls and the job that grows it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.ensembles.forest import Forest
from explorer.algorithms.ensembles.grow import default_max_features, grow_forest
from explorer.views import controls
from explorer.views.jobs import job
from explorer.views.settings import Between, Setting
from explorer.views.table import current_table
from explorer.views.text import say

TREES = Setting("forest.trees", None, Between(1, 5000))
FEATURES = Setting("forest.features", None, Between(1, 100_000), per_table=True)
SEED = Setting("forest.seed", 0, Between(0, 999_999))
BALANCED = Setting("forest.balanced", False, bool, per_table=True)

MOST_ROWS_BY_TREES = 100_000_000  # about 2 GB of nodes if the trees grow deep
# Rows × F, and the trees that grow in a few seconds at that size. The map needs at least 50.
TREES_BY_SIZE = ((100_000, 500), (700_000, 200), (2_000_000, 100))
FEWEST_TREES = 50


def shared_forest(preview: Callable[[Forest], None] | None = None) -> Forest | None:
    """The forest, or None while its progress is shown here. `preview` draws the trees so far."""
    call = forest_call()

    def show(so_far: Forest) -> None:
        _remember(so_far)
        if preview:
            preview(so_far)

    label = say("Growing {trees:,} trees…", trees=call.args[1])
    forest = job("forest", label, call, preview=show, hints={"start": _longest()})
    if forest:
        _remember(forest)
    return forest


def forest_call() -> partial[Forest]:
    """What grows the shared forest, for work that has to grow it on another thread."""
    data = current_table().data
    n_trees = min(TREES.value or default_trees(data), most_trees(data))
    max_features = min(FEATURES.value or default_max_features(data), data.n_inputs)
    balanced = BALANCED.value and data.n_classes > 0
    return partial(grow_forest, data, n_trees, max_features, SEED.value, balanced=balanced)


def forest_controls() -> None:
    """Draw these inside a `control_row`."""
    data = current_table().data
    controls.number(
        TREES,
        say("Trees"),
        high=most_trees(data),
        automatic=default_trees(data),
        step=50,
        width=150,
        help=say(
            "More trees are added to those already grown. This table allows up to {limit:,}.",
            limit=most_trees(data),
        ),
    )
    controls.number(
        FEATURES,
        say("Columns per split, F"),
        high=data.n_inputs,
        automatic=default_max_features(data),
        width=170,
        help=say(
            "Each node draws F of the {count} inputs and splits on the best of them. "
            "The usual choice for this table is {usual}.",
            count=data.n_inputs,
            usual=default_max_features(data),
        ),
    )
    controls.number(SEED, say("Seed"), width=130, help=say("The same seed grows the same forest."))
    if data.n_classes:
        controls.toggle(
            BALANCED,
            say("Balance the classes"),
            help=say(
                "Each tree draws about as many rows from every class as the rarest has. "
                "Rare classes are found more often, at the price of more false alarms."
            ),
        )


def default_trees(data: Dataset) -> int:
    size = data.n_rows * default_max_features(data)
    return next((trees for limit, trees in TREES_BY_SIZE if size <= limit), FEWEST_TREES)


def most_trees(data: Dataset) -> int:
    return max(FEWEST_TREES, min(5000, MOST_ROWS_BY_TREES // data.n_rows))


def _longest() -> Forest | None:
    """The most trees grown with the latest settings, be it by a job that was cancelled."""
    forest = st.session_state.get("longest_forest")
    if forest and forest.data.digest != current_table().data.digest:
        del st.session_state["longest_forest"]
        return None
    return forest


def _remember(forest: Forest) -> None:
    longest = _longest()
    if not (longest and _recipe(longest) == _recipe(forest) and longest.n_trees > forest.n_trees):
        st.session_state["longest_forest"] = forest


def _recipe(forest: Forest) -> tuple[object, ...]:
    return forest.settings, forest.seed, forest.balanced
