"""The round slider and its Play button."""

import time
from functools import partial

import streamlit as st

from explorer.views import controls
from explorer.views.ensembles.choices import ROUND
from explorer.views.guard import fragment
from explorer.views.text import say

SECONDS_PER_ROUND = 1.0
FIRST_SHOWN = 5  # by then the two methods have visibly parted
_PLAYING = "ensembles_playing"


def round_controls(n_rounds: int) -> int:
    """Returns the round to show, counted from 1."""
    playing = st.session_state.get(_PLAYING, False)
    label, icon = (say("Pause"), "pause") if playing else (say("Play"), "play_arrow")
    st.button(
        label, "ensembles.play", on_click=_switch, args=(n_rounds,), icon=f":material/{icon}:",
        type="primary", width=105,
    )  # fmt: skip
    return controls.slider(ROUND, say("Round"), high=n_rounds, automatic=FIRST_SHOWN)


def keep_playing(n_round: int, n_rounds: int) -> None:
    """Call it after the round is drawn, so that a slow picture is never overtaken."""
    if st.session_state.get(_PLAYING):
        fragment(partial(_advance, n_round, n_rounds, time.monotonic()), SECONDS_PER_ROUND)


def _switch(n_rounds: int) -> None:
    st.session_state[_PLAYING] = playing = not st.session_state.get(_PLAYING)
    if playing and (ROUND.value or n_rounds) >= n_rounds:
        ROUND.set(1)


def _advance(n_round: int, n_rounds: int, drawn_at: float) -> None:
    is_due = time.monotonic() - drawn_at > SECONDS_PER_ROUND / 2  # not yet on the first run
    if is_due and st.session_state[_PLAYING]:  # a last tick may arrive after Pause
        ROUND.set(min(n_round + 1, n_rounds))
        st.session_state[_PLAYING] = n_round + 1 < n_rounds
        st.rerun()
