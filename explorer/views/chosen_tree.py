"""The pruned tree that Predict and Report use: the one that the Pruning page's settings give."""

from explorer.export.analysis import ChosenTree
from explorer.views.cache import cached
from explorer.views.pruning import choices
from explorer.views.pruning.state import trial_on
from explorer.views.table import current_table
from explorer.views.text import say
from explorer.views.tree.choices import tree_settings


def chosen_tree() -> ChosenTree | None:
    """None while it grows. The noise that the Pruning page can add for teaching stays there."""
    data = current_table().data
    settings = tree_settings(data, edited=False)
    trial = trial_on(data, choices.current_plan(data, settings), "chosen.trial")
    if trial is None:
        return None
    method = choices.current_method(data, settings)
    step = choices.step_by_hand(trial) if method == "cost-complexity" else None
    return cached(ChosenTree, trial, method, choices.current_rule(), step)


def tree_caption(chosen: ChosenTree) -> str:
    lines = [say(chosen.description), say("Change it on the Pruning page.")]
    if tree_settings(chosen.growing).forced:
        lines.append(say("Splits made by hand on the Tree page are not part of it."))
    return " ".join(lines)
