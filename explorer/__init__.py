"""Decision trees and random forests that show their working."""

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.messages import DataError
from explorer.data.generators import generate
from explorer.data.options import ReadOptions
from explorer.data.reading import read_file, read_table
from explorer.data.samples import load_sample

__all__ = [
    "DataError",
    "Dataset",
    "ReadOptions",
    "generate",
    "load_sample",
    "read_file",
    "read_table",
]
