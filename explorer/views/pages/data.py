"""The Data page: what is in my table, and is anything wrong with it?"""

import streamlit as st

from explorer.views import data_columns, data_source
from explorer.views.parts import header
from explorer.views.table import current_table
from explorer.views.table_changes import take_failure
from explorer.views.text import say

header(say("Data"), say("What is in my table, and is anything wrong with it?"))
table = current_table()
choices, findings = st.columns([1, 2.9], gap="medium")

with choices:
    data_source.show_upload()
    data_source.show_samples(table)
    data_columns.show_roles(table)

with findings:
    with st.container():  # always there, so that a message does not rebuild the grids below it
        if refusal := st.session_state.get("refusal"):
            data_source.show_refusal(refusal, table)
        if failure := take_failure():
            st.error(say("{cause} Nothing was changed.", cause=failure), icon=":material/error:")
        data_source.show_description(table)
        data_columns.show_all_notices(table)
    data_columns.show_columns(table)
    st.subheader(say("First rows"), anchor=False)
    if table.source.kind == "upload":
        data_source.show_reading_options(table)
    data_columns.show_preview(table)
