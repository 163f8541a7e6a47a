"""The Streamlit app: pages, and the state, jobs and controls that they share."""
