"""Which nodes of a tree to draw, so that a large one opens legibly and can be opened further."""

import heapq
from collections.abc import Iterable

import numpy as np

from explorer.algorithms.trees.tree import Tree

TIPS = 8  # nodes side by side at first
FEWEST_TIPS = 4  # however wide they are
TIPS_PER_OPENING = 6
LEVELS_PER_OPENING = 3
BRANCHES_PER_OPENING = 12
MOST_NODES = 500  # Graphviz holds up every visitor while it works: 0.2 s for this many


def unfold(
    tree: Tree,
    opened: Iterable[int] = (),
    reach: Iterable[int] = (),
    tips: int = TIPS,
    large_type: bool = False,
) -> tuple[int, ...]:
    """The nodes to draw: the top of the tree, more below each of `opened`, and all of `reach`.

    With `large_type` the top is smaller, so that it can be drawn larger in the same space.
    """
    shown, levels = {0}, max(LEVELS_PER_OPENING, tips // 3)
    if large_type:
        tips, levels = round(0.75 * tips), levels - 1
    deepest = levels + 1 if large_type else 6
    if tree.n_leaves <= tips + 3 and tree.depth <= deepest:  # too little to bother folding
        shown.update(range(tree.n_nodes))
    else:
        fitting = max(round(tips / _node_width(tree)), min(tips, FEWEST_TIPS))
        _open(tree, shown, 0, fitting, levels)
    for node in opened:
        _reach(tree, shown, node)
        if node in shown:
            _open(tree, shown, node, TIPS_PER_OPENING, LEVELS_PER_OPENING)
    for node in reach:
        _reach(tree, shown, node)
    return tuple(sorted(shown))


def unfold_for_print(tree: Tree) -> tuple[int, ...]:
    """The whole tree, if Graphviz can draw it in a moment."""
    if tree.n_nodes <= MOST_NODES:
        return tuple(range(tree.n_nodes))
    return unfold(tree, tips=MOST_NODES // 4)


def by_level(tree: Tree, nodes: np.ndarray) -> list[int]:
    """From the root down, a level at a time: the order in which the app shows a tree growing."""
    return nodes[np.lexsort((nodes, tree.depths[nodes]))].tolist()


def folded_counts(tree: Tree, shown: tuple[int, ...]) -> dict[int, int]:
    """For each node with children that are not drawn, how many nodes are hidden there."""
    sizes = tree.sum_up(np.ones(tree.n_nodes)).astype(int)
    hidden = {node: int(sizes[node]) - 1 for node in shown}
    for node in shown[1:]:
        hidden[int(tree.parents[node])] -= int(sizes[node])
    return {node: count for node, count in hidden.items() if count}


def _node_width(tree: Tree) -> float:
    """Near the root, relative to the narrowest node. Long names and levels make nodes wide."""
    top = by_level(tree, tree.split_order)[: 2 * TIPS]
    widths = []
    for column in (tree.schema.inputs[j] for j in tree.nodes["column"][top]):
        lengths = [len(str(level)) for level in column.levels[:8]]
        # CART writes about half of the levels on each edge, and the others write one.
        label = sum(lengths) / 2 if tree.settings.algorithm == "cart" else max(lengths, default=0)
        widths.append(max(min(len(column.name), 24), min(label, 18), 9) / 9)
    return float(np.mean(widths))


def _open(tree: Tree, shown: set[int], top: int, tips: int, levels: int) -> None:
    """Opens `top`, then the nodes with the most rows, until the subtree is `tips` wide."""
    waiting, width = [(0.0, top)], 1
    while waiting and len(shown) < MOST_NODES:
        node = heapq.heappop(waiting)[1]
        children = _next_children(tree, shown, node)
        if len(shown) == 1:  # even a root with many branches must fit the first view
            children = children[:tips]
        if node != top and width + len(children) - 1 > tips:
            continue
        shown.update(children)
        width += len(children) - 1
        for child in children:
            if not tree.is_leaf[child] and tree.depths[child] - tree.depths[top] < levels:
                heapq.heappush(waiting, (-tree.nodes["weight"][child], child))


def _reach(tree: Tree, shown: set[int], node: int) -> None:
    for step in tree.lineage(node):
        if step not in shown and len(shown) < MOST_NODES:
            shown.update([step, *_next_children(tree, shown, int(tree.parents[step]))])


def _next_children(tree: Tree, shown: set[int], node: int) -> list[int]:
    children = np.array([child for child in tree.children(node) if child not in shown], dtype=int)
    heaviest = np.argsort(-tree.nodes["weight"][children], kind="stable")
    return children[heaviest[:BRANCHES_PER_OPENING]].tolist()
