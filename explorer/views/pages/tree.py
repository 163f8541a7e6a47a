"""The Tree page: why this split?"""

from explorer.algorithms.trees.grow import grow_tree
from explorer.views.cache import cached
from explorer.views.parts import header
from explorer.views.table import current_table
from explorer.views.text import say
from explorer.views.tree_view import show_tree

header(say("Tree"), say("Why this split?"))
data = current_table().data
show_tree(cached(grow_tree, data), data, "tree", height=600)
