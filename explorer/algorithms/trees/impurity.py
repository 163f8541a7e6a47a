"""The blackboard formulas for a table of counts with a row per branch and a column per class.

The search maximises the same quantities, rearranged so that it can update them cut by cut.
"""

import numpy as np


def entropy(counts: np.ndarray) -> np.ndarray:
    """-Σ p log₂ p along the last axis."""
    p = _shares(counts)
    return 0.0 - (p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1)


def gini(counts: np.ndarray) -> np.ndarray:
    """1 - Σ p² along the last axis; 0 for an empty branch."""
    p = _shares(counts)
    return (p * (1 - p)).sum(axis=-1)


def expected_entropy(branches: np.ndarray) -> float:
    return float(_shares(branches.sum(axis=1)) @ entropy(branches))


def gini_of_split(branches: np.ndarray) -> float:
    return float(_shares(branches.sum(axis=1)) @ gini(branches))


def information_gain(branches: np.ndarray) -> float:
    return max(float(entropy(branches.sum(axis=0))) - expected_entropy(branches), 0.0)


def _shares(counts: np.ndarray) -> np.ndarray:
    total = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(total > 0, total, 1)
