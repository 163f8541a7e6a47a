"""The frame around every page."""

from pathlib import Path

import streamlit as st

from explorer.figures.language import LANGUAGE
from explorer.views.guard import guard
from explorer.views.navigation import choose_page
from explorer.views.sidebar import forest_summary, show_table_summary
from explorer.views.table import Table

ASSETS = Path(__file__).parent / "assets"


def show_app(first_table: Table | None = None) -> None:
    """`first_table` is what a new visitor starts with, instead of a sample."""
    LANGUAGE.set(st.session_state.get("language", "en"))
    if first_table:
        st.session_state.setdefault("table", first_table)
    icon = str(ASSETS / "icon.svg")
    st.set_page_config("Forest Explorer", icon, layout="wide", initial_sidebar_state=224)
    st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=icon)
    st.html(ASSETS / "app.css")
    page = choose_page()
    with guard():
        with st.sidebar:
            show_table_summary()
            forest_line = st.caption(forest_summary())
        page.run()
        forest_line.caption(forest_summary())  # the page may just have grown one
