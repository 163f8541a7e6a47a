"""The Report page: what do I hand over?"""

from explorer.views import controls
from explorer.views.parts import header
from explorer.views.report.choices import TAB
from explorer.views.report.code import show_python, show_rules, show_sql
from explorer.views.report.document import show_findings, show_report
from explorer.views.report.project import show_project
from explorer.views.table import current_table
from explorer.views.text import say

header(say("Report"), say("What do I hand over?"))
panels = {
    "findings": (say("Findings"), show_findings),
    "report": (say("HTML report"), show_report),
    "rules": (say("Rules"), show_rules),
    "sql": (say("SQL"), show_sql),
    "python": (say("Python"), show_python),
    "project": (say("Save or open a project"), show_project),
}
name, panel = controls.tabs(TAB, {name: label for name, (label, _show) in panels.items()})
with panel:
    panels[name][1](current_table())
