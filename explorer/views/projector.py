"""Large type for the back row. Like the language, it belongs to the screen and is no Setting."""

import streamlit as st

from explorer.views.text import say

ENLARGEMENT = 4 / 3  # assets/projector.css enlarges the pages' type by as much


def is_projected() -> bool:
    return st.session_state.get("projector", False)


def project(is_on: bool) -> None:
    st.session_state["projector"] = is_on


def enlargement() -> float:
    return ENLARGEMENT if is_projected() else 1.0


def show_projector_switch() -> None:
    st.session_state["projector_switch"] = is_projected()
    st.toggle(
        say("Projector"),
        key="projector_switch",
        on_change=lambda: project(st.session_state["projector_switch"]),
        help=say("Large type in pages, trees and charts."),
    )
