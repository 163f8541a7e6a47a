"""The Tree page: why this split?"""

import streamlit as st

from explorer.views.parts import header
from explorer.views.table import current_table
from explorer.views.text import say

header(say("Tree"), say("Why this split?"))
st.dataframe(current_table().frame.head(20))
