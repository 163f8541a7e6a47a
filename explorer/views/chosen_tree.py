"""The pruned tree that Predict and Report use: the one that the Pruning page's settings give."""

from explorer.algorithms.pruning.prune import methods_for
from explorer.algorithms.pruning.record import Method
from explorer.algorithms.pruning.trial import Plan, usual_protocol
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
    protocol = choices.PROTOCOL.value or usual_protocol(data)
    bound = choices.CONFIDENCE_LEVEL.value, choices.RAISING.value
    trial = trial_on(data, Plan(settings, protocol, choices.SEED.value, *bound), "chosen.trial")
    if trial is None:
        return None
    usual: Method = "error-based" if settings.algorithm == "c4.5" else "cost-complexity"
    method = choices.METHOD.value if choices.METHOD.value in methods_for(data) else usual
    step = None
    if method == "cost-complexity" and choices.LEAVES.value is not None:
        step = int(trial.path_pruning.path.step_with(choices.LEAVES.value))
    return cached(
        ChosenTree, trial, method, "minimum" if choices.RULE.value == "minimum" else "1-se", step
    )


def tree_caption(chosen: ChosenTree) -> str:
    lines = [say(chosen.description), say("Change it on the Pruning page.")]
    if tree_settings(chosen.growing).forced:
        lines.append(say("Splits made by hand on the Tree page are not part of it."))
    return " ".join(lines)
