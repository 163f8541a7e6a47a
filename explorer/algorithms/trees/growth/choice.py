"""Which columns a node searches, and which of their splits it takes."""

import numpy as np

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.random_keys import derive, draw
from explorer.algorithms.trees.growth.counting import clear, count_hand
from explorer.algorithms.trees.growth.search import search_column
from explorer.algorithms.trees.growth.workspace import (
    C45,
    CART,
    HAND,
    NONE,
    SHELF,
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
    wanted = 1 if forced_column != NONE else rules.n_drawn or n_columns
    n, best, best_gain = 0, NONE, -np.inf
    while n < n_columns and (n < wanted or best == NONE):
        hand = splits[n : n + min(max(wanted - n, 1), HAND)]
        for k in range(len(hand)):
            top = unsigned(n + k)
            other = top + unsigned(draw(key, n + k, n_columns - n - k) if rules.n_drawn else 0)
            deck[top], deck[other] = deck[other], deck[top]
            hand[k].column = deck[top] if forced_column == NONE else forced_column
            hand[k].cut, hand[k].gain = forced_cut, -np.inf
        count_hand(rows, node, hand, table, rules, scratch)
        for k in range(len(hand)):
            is_settled = rules.algorithm == CART and best_gain >= node.impurity * (1 - TIE)
            if not is_settled:
                search_column(rows, node, hand[k], k * SHELF, table, rules, scratch)
            clear(scratch.counts, node, k * SHELF, SHELF)
            if hand[k].gain > best_gain + TIE * node.impurity:
                best, best_gain = n + k, hand[k].gain
        n += len(hand)
        if forced_column != NONE:
            break
    # Put the deck back in order, so that no node's draw affects the next. Only the first n places
    # and the homes of the cards dealt were disturbed.
    for i in range(n):
        home = unsigned(deck[i] if deck[i] >= n else i)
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
