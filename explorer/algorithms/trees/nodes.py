"""How trees are stored: one flat array of nodes, and one of the lists that some nodes need.

A node's children are adjacent and come after it, so binary and multiway trees are the same
thing, and a backward pass over the array visits children before their parents.
"""

import numpy as np

# A node's `kind` says how it tests its column (the router needs leaves to come last) ...
CUT = 0  # value <= threshold goes to the first child, the rest to the second
SUBSET = 1  # entries are (level, child), in order of level; see also masks.py
LEVELS = 2  # one child per level
RANGES = 3  # entries are (upper end, child), in order

# ... or, for a leaf, why growth stopped. Its entries are (class, share), unless it is pure.
PURE = 4
TOO_DEEP = 5
TOO_SMALL = 6
NO_SPLIT = 7  # no column offers a test that the algorithm accepts
TOO_WEAK = 8  # the best gain is below the least gain
EMPTY = 9  # no training row has this level; the leaf predicts as its parent would
FORCED_LEAF = 10
COLLAPSED = 11  # C4.5: the subtree made no fewer training errors
PRUNED = 12

# A node's `gaps` says where a row with no value goes.
FIRST = 0
LAST = 1
HEAVIEST = 2  # the node met no gap in training
SPREAD = 3  # C4.5: down every branch, in proportion

NODE = np.dtype(
    [
        ("threshold", "f8"),
        ("column", "u4"),
        ("first_child", "u4"),
        ("n_children", "u2"),
        ("kind", "u1"),
        ("gaps", "u1"),
        ("gain", "f4"),  # the fall in impurity, as a share of the root's impurity
        ("value", "f8"),  # the heaviest class, or the mean
        ("weight", "f8"),
        ("first_entry", "u4"),
        ("n_entries", "u4"),
    ],
    align=True,
)
ENTRY = np.dtype([("key", "f8"), ("value", "f8")], align=True)
MAX_CHILDREN = 65_000
