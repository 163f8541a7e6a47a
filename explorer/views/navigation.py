"""The list of pages. Each is a script in pages/, served under its own name."""

from pathlib import Path

import streamlit as st

from explorer.algorithms.messages import Message
from explorer.figures.language import translate

FOLDER = Path(__file__).parent / "pages"
LANDING = "tree"

# Name, title and Material icon, in menu order.
PAGES = (
    ("data", Message("Data"), "table_chart"),
    ("tree", Message("Tree"), "account_tree"),
    ("pruning", Message("Pruning"), "content_cut"),
    ("ensembles", Message("Ensembles"), "stacks"),
    ("forest", Message("Forest"), "forest"),
    ("proximity", Message("Proximity"), "scatter_plot"),
    ("importance", Message("Importance"), "bar_chart"),
    ("predict", Message("Predict"), "online_prediction"),
    ("report", Message("Report"), "description"),
    ("lecture", Message("Lecture"), "school"),
)  # fmt: skip


def page_path(name: str) -> Path:
    """For `st.page_link` and `st.switch_page`."""
    return FOLDER / f"{name}.py"


def choose_page() -> st.Page:
    """Draws the menu and returns the page that the visitor asked for.

    Streamlit serves its default page at / only, so the landing page is listed twice. The menu
    shows whichever of the two the visitor came in by.
    """
    came_by_name = st.session_state.setdefault(
        "came_by_name", (st.context.url or "").rstrip("/").endswith(f"/{LANDING}")
    )
    listed: list[st.Page] = []
    unlisted: list[st.Page] = []
    for name, title, icon in PAGES:
        for is_default in (True, False) if name == LANDING else (False,):
            hidden = name == LANDING and is_default == came_by_name
            page = st.Page(
                page_path(name),
                title=translate(title),
                icon=f":material/{icon}:",
                url_path="home" if is_default else name,
                default=is_default,
                visibility="hidden" if hidden else "visible",
            )
            (unlisted if hidden else listed).append(page)
    return st.navigation(listed + unlisted, expanded=True)
