"""A tree as one SQL query that gives the tree's own predictions, gaps and new levels included."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd

from explorer.algorithms.messages import DataError
from explorer.algorithms.schema import UNSEEN, Column
from explorer.algorithms.trees.conditions import Condition, branch_condition
from explorer.algorithms.trees.routing import add_shares, descend
from explorer.algorithms.trees.tree import Tree
from explorer.figures.language import _

DEEPEST_NESTING = 14  # SQLite's parser gives up soon after


def tree_sql(tree: Tree, table: str = "my_table", focus: int | None = None) -> str:
    """A SELECT that adds `prediction`, and with `focus` the `probability` of that class."""
    _check_names(tree)
    tests, shares = _Tests(tree), _leaf_shares(tree)
    labels = [_literal(label) for label in tree.classes]
    values = tree.nodes["value"].tolist()
    results = {"prediction": [labels[int(v)] if labels else repr(v) for v in values]}
    if focus is not None and labels:
        results["probability"] = list(map(repr, shares[:, focus].tolist()))

    lines = [
        "-- " + _("Put your own table's name in the last line. Gaps must be NULL."),
        "-- " + _("Dates that are stored as text must read 2025-04-03 or 2025-04-03 14:30:00."),
    ]
    if tests.spreads:
        lines += _lookup_tables(tree, labels, shares)
    lines.append("SELECT t.*")
    for name, at_leaf in results.items():
        expression = list(_case(tree, tests, at_leaf))
        if tests.spreads:
            expression = _with_fractions(
                expression, tree, tests, focus if name == "probability" else None
            )
        lines[-1] += ","
        lines += [f"  {line}" for line in expression]
        lines[-1] += f" AS {_name(_free_name(name, tree))}"
    return "\n".join([*lines, f"FROM {_name(table)} AS t;", ""])


class _Tests:
    """The condition of each branch. The router itself says where gaps and new levels go."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        nodes = np.arange(tree.n_nodes)
        probes = np.repeat([[np.nan], [UNSEEN]], len(tree.schema.inputs), axis=1)
        self.takes_gaps, self.takes_unseen = (
            descend(
                tree.nodes, tree.entries, probes, np.full(len(nodes), row), nodes, one_step=True
            )
            for row in (0, 1)
        )
        # The nodes at which C4.5 sends a row that it cannot place down every branch.
        self.spreads = set(np.flatnonzero((self.takes_gaps == nodes) & ~tree.is_leaf).tolist())

    def of(self, child: int) -> str:
        """True for just the rows that go from the parent to `child`, and nowhere else."""
        parent, condition = self.tree.parents[child], branch_condition(self.tree, child)
        column = self.tree.schema.inputs[condition.column]
        if condition.levels is None:
            parts = _in_range(column, condition)
        elif self.takes_unseen[parent] == child:
            siblings = (node for node in self.tree.children(parent) if node != child)
            others = [k for n in siblings for k in branch_condition(self.tree, n).levels or ()]
            parts = [_among(column, others, "NOT IN") if others else f"{_cell(column)} IS NOT NULL"]
        else:
            parts = [_among(column, condition.levels, "IN")] if condition.levels else []
        if self.takes_gaps[parent] == child:
            parts.append(f"{_cell(column)} IS NULL")
        return " OR ".join(parts) or "1 = 0"

    def undecided(self, child: int) -> str:
        """Once its siblings are ruled out, true for the rows that do not go to `child` either."""
        condition = branch_condition(self.tree, child)
        column = self.tree.schema.inputs[condition.column]
        unseen = f" OR {_among(column, condition.levels, 'NOT IN')}" if condition.levels else ""
        return f"{_cell(column)} IS NULL{unseen}"


def _case(tree: Tree, tests: _Tests, at_leaf: list[str]) -> Iterator[str]:
    """A node's most branching child carries on in the same CASE, as an else-if does.

    Nesting so grows with the logarithm of the leaves, however deep the tree is.
    """
    nesting = _nesting(tree)

    def branch(start: str, node: int, indent: str) -> Iterator[str]:
        if tree.is_leaf[node]:
            yield f"{indent}{start}{at_leaf[node]}"
            return
        yield f"{indent}{start}CASE"
        while not tree.is_leaf[node]:
            rest = max(reversed(tree.children(node)), key=nesting.__getitem__)
            for child in tree.children(node):
                if child != rest:
                    yield from branch(f"WHEN {tests.of(child)} THEN ", child, indent + "  ")
            if node in tests.spreads:
                yield f"{indent}  WHEN {tests.undecided(rest)} THEN NULL"
            node = rest
        yield f"{indent}  ELSE {at_leaf[node]}"
        yield f"{indent}END"

    return branch("", 0, "")


def _nesting(tree: Tree) -> list[int]:
    """Per node, how many CASEs its subtree needs inside one another (its Strahler number)."""
    nesting = [0] * tree.n_nodes
    for node in np.flatnonzero(~tree.is_leaf)[::-1].tolist():
        *others, most = sorted(nesting[child] for child in tree.children(node))
        nesting[node] = max(most, max(others, default=0) + 1)
    if nesting[0] > DEEPEST_NESTING:
        raise DataError("This tree has too many branches for one SQL query. Prune it first.")
    return nesting


def _lookup_tables(tree: Tree, labels: list[str], shares: np.ndarray) -> list[str]:
    weights, parents = tree.nodes["weight"].tolist(), tree.parents.tolist()
    branches = [
        f"  ({parent}, {child}, {weights[child] / weights[parent] if weights[child] else 0.0!r})"
        for child, parent in enumerate(parents)
        if child
    ]
    leaves = [
        f"  ({leaf}, {k}, {labels[k]}, {float(shares[leaf, k])!r})"
        for leaf, k in np.argwhere(shares).tolist()
    ]
    return [
        "-- " + _("C4.5 shares a row with a gap or a new level between the branches."),
        "WITH tree_branches(parent, child, share) AS (VALUES",
        ",\n".join(branches),
        "), tree_leaves(leaf, class_number, label, share) AS (VALUES",
        ",\n".join(leaves),
        ")",
    ]


def _with_fractions(whole: list[str], tree: Tree, tests: _Tests, focus: int | None) -> list[str]:
    """Where the CASE cannot place a row, walk its fractions down and add up the leaves' shares."""
    choices = []
    for node in tree.split_order.tolist():
        ways = " ".join(f"WHEN {tests.of(child)} THEN {child}" for child in tree.children(node))
        choices.append(f"      WHEN {node} THEN CASE {ways} ELSE 0 END")
    reached = "FROM walk JOIN tree_leaves AS l ON l.leaf = walk.node"
    total = "SUM(walk.weight * l.share)"
    if focus is None:
        answer = [
            f"  SELECT l.label {reached} GROUP BY l.class_number, l.label",
            f"  ORDER BY ROUND({total}, 9) DESC, l.class_number LIMIT 1",
        ]
    else:
        answer = [f"  SELECT COALESCE({total}, 0) {reached} WHERE l.class_number = {focus}"]
    return [
        f"COALESCE({whole[0]}",
        *whole[1:-1],
        "END, (",
        "  WITH RECURSIVE walk(node, weight) AS (",
        "    SELECT 0, 1.0 UNION ALL",
        "    SELECT b.child, walk.weight * CASE CASE walk.node",
        *choices,
        "    END WHEN b.child THEN 1 WHEN 0 THEN b.share ELSE 0 END",
        "    FROM walk JOIN tree_branches AS b ON b.parent = walk.node WHERE walk.weight > 0",
        "  )",
        *answer,
        "))",
    ]


def _leaf_shares(tree: Tree) -> np.ndarray:
    shares = np.zeros((tree.n_nodes, len(tree.classes)))
    if tree.classes:
        leaves = np.flatnonzero(tree.is_leaf).astype(np.uint32)
        add_shares(tree.nodes, tree.entries, leaves, leaves, np.ones(len(leaves)), shares)
    return shares


def _check_names(tree: Tree) -> None:
    spellings: dict[bytes, str] = {}
    tested = {tree.schema.names[j] for j in tree.nodes["column"][~tree.is_leaf]}
    for name in tree.schema.names:
        first = spellings.setdefault(name.encode().lower(), name)
        if first != name and {first, name} & tested:
            raise DataError(
                "SQL cannot tell the columns {first} and {second} apart. Rename one of them.",
                first=first,
                second=name,
            )


def _free_name(name: str, tree: Tree) -> str:
    taken = {column.name.lower() for column in (*tree.schema.inputs, tree.schema.target)}
    while name in taken:
        name += " (new)"
    return name


def _in_range(column: Column, condition: Condition) -> list[str]:
    if condition.only_gaps:
        return []
    write = _moment if column.kind == "date" else _number
    ends = ((">", condition.above), ("<=", condition.up_to))
    tests = [f"{_cell(column)} {sign} {write(end)}" for sign, end in ends if np.isfinite(end)]
    return [" AND ".join(tests) or f"{_cell(column)} IS NOT NULL"]


def _among(column: Column, levels: Iterable[int], operator: str) -> str:
    return f"{_cell(column)} {operator} ({', '.join(_literal(column.levels[k]) for k in levels)})"


def _number(value: float) -> str:
    """SQLite reads a few decimals as the float next to them, so those get more digits."""
    with closing(sqlite3.connect(":memory:")) as database:
        is_exact = database.execute(f"SELECT {value!r}").fetchone()[0] == value
    return repr(value).removesuffix(".0") if is_exact else f"{value:.19g}"


def _moment(seconds: float) -> str:
    """The last microsecond that does not exceed the threshold."""
    microseconds = round(seconds * 1e6)
    microseconds -= microseconds / 1e6 > seconds
    return _literal(pd.Timestamp(np.datetime64(microseconds, "us")))


def _cell(column: Column) -> str:
    """With the table's alias, since SQLite takes an unknown bare "name" for a text."""
    return f"t.{_name(column.name)}"


def _name(name: str) -> str:
    return _quoted(name, '"')


def _literal(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return repr(value) if isinstance(value, int | float) else _quoted(str(value), "'")


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise DataError("A name or value holds a null character, which SQL cannot express.")
    return quote + text.replace(quote, quote * 2) + quote
