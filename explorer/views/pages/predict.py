"""The Predict page: what about this row, or this file?"""

from explorer.views import controls
from explorer.views.parts import header
from explorer.views.predict.choices import TAB
from explorer.views.predict.file import show_file
from explorer.views.predict.ranking import show_ranking
from explorer.views.predict.row import show_row
from explorer.views.table import current_table
from explorer.views.text import say

header(say("Predict"), say("What about this row, or this file?"))
titles = {"row": say("One row"), "file": say("Score a file"), "ranking": say("Rank the rows")}
tab, panel = controls.tabs(TAB, titles)
with panel:
    {"row": show_row, "file": show_file, "ranking": show_ranking}[tab](current_table())
