"""The kernels that grow a tree. Start at loop.py, then search.py."""
