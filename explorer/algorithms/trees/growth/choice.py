"""Which columns a node searches, and which of their splits it takes."""

import numpy as np

from explorer.algorithms.kernels import step
from explorer.algorithms.random_keys import derive, draw
from explorer.algorithms.trees.growth.search import search_column
from explorer.algorithms.trees.growth.workspace import (
    C45,
    CART,
    NONE,
    TIE,
    WEKA_TIE,
    Rules,
    Scratch,
    Summary,
    Table,
)


@step
def choose_split(
    rows: np.ndarray,
    node: Summary,
    forced: tuple[int, int],
    table: Table,
    rules: Rules,
    scratch: Scratch,
    deck: np.ndarray,
    splits: np.ndarray,
) -> int:
    """Search the columns into `splits`, and return the place of the winner there, or NONE.

    A forest shuffles the top of `deck` as it deals, and deals on past F while no column can split.
    """
    forced_column, forced_cut = forced
    n_columns, key = len(deck), derive(node.key, -1)
    wanted = rules.n_drawn or n_columns
    n, best, best_gain = 0, NONE, -np.inf
    while n < n_columns and (n < wanted or best == NONE):
        other = n + draw(key, n, n_columns - n) if rules.n_drawn else n
        deck[n], deck[other] = deck[other], deck[n]
        split = splits[n]
        split.column, split.cut = (deck[n] if forced_column == NONE else forced_column), forced_cut
        split.gain = -np.inf
        if rules.algorithm != CART or best_gain < node.impurity * (1 - TIE):  # else it cannot win
            search_column(rows, node, split, table, rules, scratch)
        if split.gain > best_gain + TIE * node.impurity:
            best, best_gain = n, split.gain
        n += 1
        if forced_column != NONE:
            break
    # Put the deck back in order, so that no node's draw affects the next. Only the first n places
    # and the homes of the cards dealt were disturbed.
    for i in range(n):
        home = deck[i] if deck[i] >= n else i
        deck[home], deck[i] = home, i

    if forced_column != NONE or rules.algorithm == CART:
        return best
    if rules.algorithm == C45:
        return _best_ratio(splits[:n], table.columns)
    return best if best_gain > TIE else NONE


@step
def _best_ratio(splits: np.ndarray, columns: np.ndarray) -> int:
    """C4.5 takes the best gain ratio among the tests of at least average gain."""
    total, count = 0.0, 0
    for split in splits:
        if _is_valid(split.gain, columns[split.column].is_category):
            total += split.gain * columns[split.column].in_average
            count += columns[split.column].in_average
    best, best_ratio = NONE, 0.0
    for i in range(len(splits)):
        split, ratio = splits[i], splits[i].gain / splits[i].split_info
        is_valid = _is_valid(split.gain, columns[split.column].is_category)
        split.passed_over = not (is_valid and count > 0 and split.gain >= total / count - 0.001)
        if not split.passed_over and ratio > best_ratio + WEKA_TIE:
            best, best_ratio = i, ratio
    return best


@step
def _is_valid(gain: float, is_category: bool) -> bool:
    """A numeric test must also earn more than it costs to name its cut."""
    return gain > (-np.inf if is_category else WEKA_TIE)
