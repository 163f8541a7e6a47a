"""Watching the tree grow, one split at a time."""

import time

import streamlit as st

from explorer.algorithms.trees.tree import Tree
from explorer.views import controls
from explorer.views.guard import fragment
from explorer.views.text import say
from explorer.views.tree.choices import COLUMN, NODE, STEP

SECONDS_PER_SPLIT = 1.0
_PLAYING = "tree-playing"


def show_player(tree: Tree, splits: list[int]) -> None:
    """`splits` are the nodes to split, in order. Each step selects the node that it split."""
    last = len(splits)
    step = last if STEP.value is None else min(STEP.value, last)

    def go_to(target: int, playing: bool = False) -> None:
        STEP.set(target if target < last else None)
        NODE.set([int(way) for way in tree.path(splits[target - 1] if target else 0)])
        COLUMN.reset()
        st.session_state[_PLAYING] = playing and target < last

    def tick() -> None:
        # Timed from the drawing, not from the last step, so that a slow page is never overtaken.
        if st.session_state[_PLAYING] and time.monotonic() - drawn_at >= SECONDS_PER_SPLIT:
            go_to(step + 1, playing=True)
            st.rerun()

    playing = st.session_state.get(_PLAYING) and step < last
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
        drawn_at = time.monotonic()
        fragment(tick, run_every=SECONDS_PER_SPLIT / 4)


def pause() -> None:
    st.session_state[_PLAYING] = False
