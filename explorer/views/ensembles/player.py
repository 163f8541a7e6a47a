"""The round slider and its Play button."""

import time
from collections.abc import Callable

import streamlit as st

from explorer.views import controls
from explorer.views.ensembles.choices import ROUND
from explorer.views.guard import fragment
from explorer.views.text import say

SECONDS_PER_ROUND = 1.2
FIRST_SHOWN = 5  # by then the two methods have visibly parted
_LAST_STEP = "ensembles_last_step"  # when the round last changed; there only while playing


def play(draw: Callable[[], None]) -> None:
    """Draws the part that holds `round_controls`, again and again while it plays."""
    fragment(draw, SECONDS_PER_ROUND if _LAST_STEP in st.session_state else None)


def round_controls(n_rounds: int) -> int:
    """Returns the round to show, counted from 1."""
    if _LAST_STEP in st.session_state:
        _advance(n_rounds)
    playing = _LAST_STEP in st.session_state
    label, icon = (say("Pause"), "pause") if playing else (say("Play"), "play_arrow")
    if st.button(label, "ensembles.play", icon=f":material/{icon}:", type="primary", width=105):
        if playing:
            del st.session_state[_LAST_STEP]
        else:
            _go_to(ROUND.value if (ROUND.value or n_rounds) < n_rounds else 1)
        st.rerun()  # only a full run starts or stops the timer
    return controls.slider(ROUND, say("Round"), high=n_rounds, automatic=FIRST_SHOWN)


def _advance(n_rounds: int) -> None:
    if time.monotonic() - st.session_state[_LAST_STEP] < 0.7 * SECONDS_PER_ROUND:
        return  # a click caused this run, not the timer
    if (ROUND.value or n_rounds) >= n_rounds:
        del st.session_state[_LAST_STEP]
        st.rerun()
    _go_to(ROUND.value + 1)


def _go_to(n_round: int) -> None:
    ROUND.set(n_round)
    st.session_state[_LAST_STEP] = time.monotonic()
