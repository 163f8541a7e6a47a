"""Decision trees and random forests that show their working."""

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.messages import DataError

__all__ = [
    "DataError",
    "Dataset",
]
