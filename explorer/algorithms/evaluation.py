"""How wrong predictions are, and cross-validation of any learner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.predictor import Predictor
from explorer.algorithms.progress import Progress
from explorer.algorithms.sampling import assign_folds


@dataclass(frozen=True)
class Score:
    """An error rate or a mean squared error, with its standard error."""

    error: float
    standard_error: float
    n_rows: int

    @classmethod
    def of(cls, losses: np.ndarray) -> "Score":
        if len(losses) == 0:
            return cls(np.nan, np.nan, 0)
        return cls(float(losses.mean()), float(losses.std() / np.sqrt(len(losses))), len(losses))


def losses(data: Dataset, predicted: np.ndarray) -> np.ndarray:
    """Per row: 1 if the class is wrong, or the squared error."""
    return (predicted != data.y).astype(float) if data.n_classes else (predicted - data.y) ** 2


def score(model: Predictor, data: Dataset) -> Score:
    return Score.of(losses(data, model.predict_values(data.values)))


def baseline_value(data: Dataset) -> float:
    """The best guess with no inputs: the commonest class, or the mean."""
    return int(np.bincount(data.y).argmax()) if data.n_classes else float(data.y.mean())


def baseline(data: Dataset) -> Score:
    return Score.of(losses(data, np.full(data.n_rows, baseline_value(data))))


def each_fold(
    data: Dataset, n_folds: int = 10, seed: int = 0, progress: Progress | None = None
) -> Iterator[tuple[Dataset, np.ndarray]]:
    """For each fold, the other rows to learn from and the mask of the rows held out."""
    folds = assign_folds(data, n_folds, seed)
    for fold in range(folds.max() + 1):
        if progress:
            progress(fold / (folds.max() + 1))
        yield data.take(folds != fold), folds == fold


def cross_validate(
    data: Dataset,
    learn: Callable[[Dataset], Predictor],
    n_folds: int = 10,
    seed: int = 0,
    progress: Progress | None = None,
) -> Score:
    """Every row is scored once, by a model that never saw it or its group."""
    predicted = np.empty_like(data.y)
    for training, held_out in each_fold(data, n_folds, seed, progress):
        predicted[held_out] = learn(training).predict_values(data.values[held_out])
    return Score.of(losses(data, predicted))
