"""The Ensembles page: how do Bagging and AdaBoost differ?"""

from explorer.views import controls
from explorer.views.ensembles.choices import TAB, contest_controls
from explorer.views.ensembles.contest import show_by_rounds, show_with_noise
from explorer.views.ensembles.rounds import show_rounds
from explorer.views.parts import header
from explorer.views.table import current_table
from explorer.views.text import say

header(say("Ensembles"), say("How do Bagging and AdaBoost differ?"))
contest = contest_controls()
panels = {
    "rounds": (say("Round by round"), show_rounds),
    "contest": (say("Who wins?"), show_by_rounds),
    "noise": (say("With wrong labels"), show_with_noise),
}
name, panel = controls.tabs(TAB, {name: label for name, (label, _show) in panels.items()})
with panel:
    panels[name][1](current_table().data, contest)
