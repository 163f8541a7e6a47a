"""How each column moved one row's prediction (Saabas, 2014).

Every node has a value: the mean target of its rows, or their share of one class. Each step down
the tree changes that value, and the change is credited to the column that was tested.
"""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.ensembles.forest import Forest
from explorer.algorithms.kernels import kernel
from explorer.algorithms.trees.tree import Tree

NUMBER = -1  # in place of a class position, for a numeric target


@dataclass(frozen=True, eq=False)
class Contributions:
    start: float  # the value at the root, before anything is known about the row
    effects: np.ndarray  # (inputs,)

    @property
    def total(self) -> float:
        """The model's probability or number for the row."""
        return self.start + float(self.effects.sum())

    def largest(self, count: int) -> np.ndarray:
        """The columns that moved the prediction most, strongest first."""
        sizes = np.abs(self.effects)
        order = np.argsort(-sizes, kind="stable")[:count]
        return order[sizes[order] > 1e-9 * sizes.max()]


def contributions(
    model: Tree | Forest, row: np.ndarray, focus: int = 0, voters: np.ndarray | None = None
) -> Contributions:
    """For one encoded row: the probability of the class at position `focus`, or the number.

    `voters` is a mask of the forest's trees that take part; by default all do.
    """
    focus = focus if model.classes else NUMBER
    effects, starts = np.zeros(len(row)), []

    def credit(
        nodes: np.ndarray, entries: np.ndarray, leaves: np.ndarray, share: np.ndarray | float
    ) -> np.ndarray:
        flow, values = np.zeros(len(nodes)), np.zeros(len(nodes))
        flow[leaves] = share
        _credit(nodes, entries, focus, flow, values, effects)
        return values

    if isinstance(model, Tree):
        arrivals = model.route(row[None])
        starts.append(credit(model.nodes, model.entries, arrivals.leaves, arrivals.weights)[0])
    else:
        voters = np.ones(model.n_trees, bool) if voters is None else voters
        ends = np.cumsum([batch.n_trees for batch in model.batches])
        for batch, chosen in zip(model.batches, np.split(voters, ends[:-1]), strict=True):
            leaves = batch.leaves(row[None])[chosen]
            values = credit(batch.nodes, batch.entries, leaves, 1 / voters.sum())
            starts.extend(values[batch.roots[chosen]])
    return Contributions(float(np.mean(starts)), effects)


@kernel
def _credit(
    nodes: np.ndarray,
    entries: np.ndarray,
    focus: int,
    flow: np.ndarray,
    values: np.ndarray,
    effects: np.ndarray,
) -> None:
    """From the leaves up, fill in each node's value and how much of the row flows through it."""
    for i in range(len(nodes) - 1, -1, -1):
        node = nodes[i]
        if node.n_children > 0:
            weight = reached = 0.0
            for child in range(node.first_child, node.first_child + node.n_children):
                weight += nodes[child].weight
                values[i] += nodes[child].weight * values[child]
                flow[i] += flow[child]
                reached += flow[child] * values[child]
            values[i] = values[i] / weight if weight > 0 else values[node.first_child]
            effects[node.column] += reached - flow[i] * values[i]
        elif focus == NUMBER:
            values[i] = node.value
        elif node.n_entries == 0:
            values[i] = node.value == focus
        else:
            for entry in entries[node.first_entry : node.first_entry + node.n_entries]:
                values[i] += entry.value * (entry.key == focus)
