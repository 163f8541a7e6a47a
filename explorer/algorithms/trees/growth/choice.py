"""Which columns a node searches, and which of their splits it takes."""

import numpy as np

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.random_keys import derive, draw
from explorer.algorithms.trees.growth.buckets import needs_long_shelf
from explorer.algorithms.trees.growth.counting import count_hand
from explorer.algorithms.trees.growth.search import search_column
from explorer.algorithms.trees.growth.shelves import clear_short, short_shelf
from explorer.algorithms.trees.growth.sweep import fall_in_variance
from explorer.algorithms.trees.growth.workspace import (
    C45,
    CART,
    HAND,
    NONE,
    TIE,
    WEKA_TIE,
    Rules,
    Scratch,
    Summary,
    Table,
)

TINY = 7  # rows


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

    A forest deals on past F while no column can split.
    """
    is_forced, key = forced[0] != NONE, derive(node.key, -1)
    most = 1 if is_forced else len(deck)
    wanted = min(rules.n_drawn or most, most)
    n, best, best_gain = 0, NONE, -np.inf
    unbeatable = _highest_gain(rows, node, rules) - TIE * node.impurity
    while n < most and (n < wanted or best == NONE):
        hand = splits[n : n + min(max(wanted - n, 1), HAND)]
        _deal(hand, deck, n, key, forced, rules)
        # A single tree spares itself counts that it would not read. A forest is quicker not to ask.
        is_counted = rules.n_drawn > 0 or (
            best_gain < unbeatable and _uses_short_shelves(hand, node, table, rules)
        )
        if is_counted:
            count_hand(rows, node, hand, table, rules, scratch)
        for k in range(len(hand)):
            if best_gain < unbeatable:
                search_column(rows, node, hand[k], short_shelf(k, scratch), table, rules, scratch)
            if is_counted:
                clear_short(short_shelf(k, scratch), node)
            if hand[k].gain > best_gain + TIE * node.impurity:
                best, best_gain = n + k, hand[k].gain
        n += len(hand)
    _restore(deck, n)

    if is_forced or rules.algorithm == CART:
        return best
    if rules.algorithm == C45:
        return _best_ratio(splits[:n], table.columns)
    return best if best_gain > TIE else NONE


@step
def _highest_gain(rows: np.ndarray, node: Summary, rules: Rules) -> float:
    """Once a column reaches this, no other need be searched.

    No split beats the best cut of a numeric target itself. In a tiny node, as most are, that is
    quick to find and soon reached. A forest searches too few columns to gain by it.
    """
    if rules.algorithm != CART:
        return np.inf
    if rules.n_drawn or not node.is_numeric or not 2 < len(rows) <= TINY:
        return node.impurity
    highest = 0.0
    for i in range(len(rows)):
        weight, total = 0.0, 0.0
        for j in range(len(rows)):
            below = rows[j].weight * (rows[j].target < rows[i].target)
            weight, total = weight + below, total + below * (rows[j].target - node.value)
        highest = max(highest, fall_in_variance(weight, total, node) if weight else 0.0)
    return highest


@step
def _deal(
    hand: np.ndarray,
    deck: np.ndarray,
    n_dealt: int,
    key: int,
    forced: tuple[int, int],
    rules: Rules,
) -> None:
    """Name the next columns. A forest shuffles the top of the deck as it deals."""
    for k in range(len(hand)):
        top = n_dealt + k
        other = unsigned(top + draw(key, top, len(deck) - top) if rules.n_drawn else top)
        column, deck[other] = deck[other], deck[unsigned(top)]
        deck[unsigned(top)] = column
        hand[k].column = column if forced[0] == NONE else forced[0]
        hand[k].cut, hand[k].gain = forced[1], -np.inf


@step
def _restore(deck: np.ndarray, n_dealt: int) -> None:
    """So that no node's draw affects the next. Only the top of the deck and the homes of the cards
    dealt were disturbed."""
    for i in range(n_dealt):
        home = unsigned(deck[i] if deck[i] >= n_dealt else i)
        deck[home], deck[i] = home, i


@step
def _uses_short_shelves(hand: np.ndarray, node: Summary, table: Table, rules: Rules) -> bool:
    n_long = 0
    for split in hand:
        n_long += needs_long_shelf(node, split, table, rules)
    return n_long < len(hand)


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
