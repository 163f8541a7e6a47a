"""The exact sequence of subtrees that minimise risk + α × leaves (Breiman et al. 1984).

Cutting the weakest link again and again takes quadratic time. Here each node instead keeps a heap
of the links below it, strongest on top. Links stronger than the node's own outlast it, so they are
cut together with it: it absorbs them, and its strength is then final. That takes n log n.
"""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.kernels import kernel, step
from explorer.algorithms.trees.tree import Tree

NO_LINK = -1
SAME_ALPHA = 1e-9  # relative
NO_GAIN = 1e-12  # of the node's own loss: what rounding can leave of a gain of zero

LINK = np.dtype(
    [
        ("strength", "f8"),  # g(t), the gain per extra leaf
        ("gain", "f8"),
        ("extra_leaves", "f8"),
        ("below", "i8"),  # the top of the heap of links below this node
        ("left", "i8"),
        ("right", "i8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Path:
    """Step k is the best subtree for alphas[k] <= α < alphas[k + 1]. The last is the root alone."""

    alphas: np.ndarray  # per step, in risk per row
    n_leaves: np.ndarray  # per step
    risks: np.ndarray  # per step: the training loss per row
    links: np.ndarray  # per node: the α from which it is better as a leaf
    cut_at: np.ndarray  # per node: the step from which it is a leaf, or gone

    @property
    def typical_alphas(self) -> np.ndarray:
        """The geometric middle of each step's range, at which other trees are pruned to match."""
        return np.append(np.sqrt(self.alphas[:-1]) * np.sqrt(self.alphas[1:]), np.inf)

    def step_with(self, most_leaves: int | np.ndarray) -> np.ndarray:
        """The step of the largest subtree with no more leaves than this."""
        return np.searchsorted(-self.n_leaves, np.negative(most_leaves))

    def step_at(self, alpha: float) -> int:
        return int(np.searchsorted(self.alphas, alpha * (1 + SAME_ALPHA), side="right")) - 1


def weakest_link_path(tree: Tree, loss: np.ndarray, n_rows: float) -> Path:
    """`loss` is each node's training loss as a leaf."""
    gains, strengths, cut_from = _measure_links(tree, loss)
    distinct, place = np.unique(np.append(cut_from, 0.0), return_inverse=True)
    is_new = np.diff(distinct, prepend=-1) > SAME_ALPHA * distinct
    cut_at = (np.cumsum(is_new) - 1)[place[:-1]]
    extra_leaves = np.maximum(tree.nodes["n_children"].astype(float) - 1, 0)
    n_leaves = tree.n_leaves - np.cumsum(np.bincount(cut_at, extra_leaves)).astype(int)
    risks = loss[tree.is_leaf].sum() + np.cumsum(np.bincount(cut_at, gains))
    return Path(distinct[is_new] / n_rows, n_leaves, risks / n_rows, strengths / n_rows, cut_at)


def cut_at_alphas(tree: Tree, loss: np.ndarray, n_rows: float, alphas: np.ndarray) -> np.ndarray:
    """Per node, the first of these rising `alphas` at which it is a leaf, or gone."""
    cut_from = _measure_links(tree, loss)[2] / n_rows
    return np.searchsorted(alphas * (1 + SAME_ALPHA), cut_from)


def _measure_links(tree: Tree, loss: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per node: its own test's gain, its strength, and the least strength from the root to it."""
    gains = loss - np.bincount(tree.parents[1:], loss[1:], tree.n_nodes)
    gains[tree.is_leaf | (gains < NO_GAIN * loss)] = 0
    links, cut_from = np.empty(tree.n_nodes, LINK), np.empty(tree.n_nodes)
    _find_strengths(tree.nodes, tree.parents, gains, links, cut_from)
    return gains, links["strength"], cut_from


@kernel
def _find_strengths(
    nodes: np.ndarray,
    parents: np.ndarray,
    gains: np.ndarray,
    links: np.ndarray,
    cut_from: np.ndarray,
) -> None:
    for node, link in enumerate(links):
        link.gain, link.extra_leaves = gains[node], max(nodes[node].n_children - 1.0, 0.0)
        link.below = link.left = link.right = NO_LINK
    for node in range(len(parents) - 1, -1, -1):
        link = links[node]
        link.strength = link.gain / max(link.extra_leaves, 1.0)
        heap = link.below
        while heap != NO_LINK and links[heap].strength > link.strength:
            link.gain += links[heap].gain
            link.extra_leaves += links[heap].extra_leaves
            link.strength = link.gain / link.extra_leaves
            heap = _merge(links, links[heap].left, links[heap].right)
        if node > 0 and link.strength > 0:
            link.left = heap  # what is left is weaker, so this link tops it
            links[parents[node]].below = _merge(links, links[parents[node]].below, node)
    cut_from[0] = links[0].strength
    for node in range(1, len(parents)):
        cut_from[node] = min(links[node].strength, cut_from[parents[node]])


@step
def _merge(links: np.ndarray, a: int, b: int) -> int:
    """Join two skew heaps: walk down their right sides, and swap the children on the way."""
    if a == NO_LINK or b == NO_LINK:
        return max(a, b)
    if links[a].strength < links[b].strength:
        a, b = b, a
    top = a
    while b != NO_LINK:
        lower = links[a].right
        if lower == NO_LINK or links[lower].strength < links[b].strength:
            lower, b = b, lower
        links[a].right, links[a].left = links[a].left, lower
        a = lower
    return top
