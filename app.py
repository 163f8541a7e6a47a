"""Start with `streamlit run app.py`."""

from explorer.views.shell import show_app

show_app()
