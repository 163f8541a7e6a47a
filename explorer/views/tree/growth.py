"""Watching the tree grow, one split at a time."""

import time

import streamlit as st

from explorer.algorithms.trees.tree import Tree
from explorer.views import controls
from explorer.views.guard import fragment
from explorer.views.text import say
from explorer.views.tree.choices import COLUMN, NODE, STEP

SECONDS_PER_SPLIT = 1.2
_LAST_MOVE = "tree-last-move"  # when Play last made a split; absent unless it is playing


def show_player(tree: Tree, splits: list[int]) -> None:
    """`splits` are the nodes to split, in order. Each step selects the node that it split."""
    last = len(splits)
    step = last if STEP.value is None else min(STEP.value, last)

    def go_to(target: int, playing: bool = False) -> None:
        STEP.set(target if target < last else None)
        NODE.set([int(way) for way in tree.path(splits[target - 1] if target else 0)])
        COLUMN.reset()
        pause()
        if playing and target < last:
            st.session_state[_LAST_MOVE] = time.monotonic()

    def tick() -> None:
        if time.monotonic() - st.session_state.get(_LAST_MOVE, 1e18) >= SECONDS_PER_SPLIT:
            go_to(step + 1, playing=True)
            st.rerun()

    playing = _LAST_MOVE in st.session_state and step < last
    with st.container(horizontal=True, vertical_alignment="center", key="tree-player"):
        if playing:
            st.button(say("Pause"), "tree-play", on_click=pause, icon=":material/pause:")
        else:
            start = (step if step < last else 0, True)
            st.button(
                say("Play"), "tree-play", on_click=go_to, args=start, icon=":material/play_arrow:"
            )
        for label, key, target, icon in (
            (say("Back"), "tree-back", step - 1, ":material/chevron_left:"),
            (say("Next"), "tree-next", step + 1, ":material/chevron_right:"),
        ):
            at_end = not 0 <= target <= last
            st.button(label, key, on_click=go_to, args=(target,), icon=icon, disabled=at_end)
        controls.slider(
            STEP,
            say("Splits made"),
            high=last,
            automatic=last,
            label_visibility="collapsed",
            on_change=lambda: go_to(min(STEP.value, last)),
        )
        st.caption(say("Split {step} of {last}", step=step, last=last), width="content")
    if playing:
        fragment(tick, run_every=SECONDS_PER_SPLIT / 4)


def pause() -> None:
    st.session_state.pop(_LAST_MOVE, None)
