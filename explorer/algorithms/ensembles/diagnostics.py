"""Looking inside a forest: who voted how, what F does, and what the OOB estimate saves."""

import time
from dataclasses import astuple, dataclass

import numpy as np

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.ensembles.forest import Forest
from explorer.algorithms.ensembles.grow import default_max_features, grow_forest
from explorer.algorithms.ensembles.strength import strength_correlation
from explorer.algorithms.evaluation import Score, cross_validate, losses
from explorer.algorithms.metrics import Standing
from explorer.algorithms.progress import Progress, stage
from explorer.algorithms.sampling import assign_folds, sample_rows, thin

GRID_TREES, GRID_ROWS = 60, 150
SWEEP_ROWS, SWEEP_TREES, SWEEP_REPEATS, SWEEP_STEPS = 5000, 200, 5, 8


def oob_votes(forest: Forest, rows: np.ndarray) -> np.ndarray:
    """(trees, rows): each tree's vote on these training rows, NaN where it drew the row."""
    drawn = np.concatenate([batch.inbag[:, rows] for batch in forest.batches]) > 0
    return np.where(drawn, np.nan, forest.tree_votes(forest.data.values[rows]))


def most_disputed_row(forest: Forest) -> int:
    """A row on which the trees disagree, for a first look at a ballot."""
    oob = forest.oob
    if not forest.classes:
        return int(np.argmax(np.nan_to_num(losses(forest.data, oob.predicted), nan=-1)))
    against = oob.n_votes - oob.totals.max(axis=1)
    return int(np.argmax(against * (oob.predicted == forest.data.y) + oob.has_vote))


@dataclass(frozen=True, eq=False)
class VoteGrid:
    rows: np.ndarray  # from the easiest to the hardest; for regression, by mean residual
    outcomes: np.ndarray  # (trees, rows): 1 wrong and 0 right, or the residual; NaN if drawn


def vote_grid(forest: Forest) -> VoteGrid:
    """The first trees' out-of-bag votes on a sample of the rows."""
    rows = sample_rows(forest.data, GRID_ROWS)
    votes, y = oob_votes(forest, rows), forest.data.y[rows]
    outcomes = np.where(np.isnan(votes), np.nan, votes != y) if forest.classes else y - votes
    mean = np.nansum(outcomes, axis=0) / np.maximum(forest.oob.n_votes[rows], 1)
    order = np.argsort(mean, kind="stable")
    return VoteGrid(rows[order], outcomes[:GRID_TREES, order])


@dataclass(frozen=True, eq=False)
class Sweep:
    """Arrays have a row per seed and a column per value of F."""

    features: np.ndarray
    error: np.ndarray
    strength: np.ndarray
    correlation: np.ndarray
    bound: np.ndarray
    n_rows: int

    @property
    def best(self) -> int:
        """The F with the lowest mean OOB error, the smallest on a tie."""
        return int(self.features[self.error.mean(axis=0).round(12).argmin()])


def sweep_features(
    data: Dataset, seed: int = 0, balanced: bool = False, progress: Progress | None = None
) -> Sweep:
    """Forests for a range of F, several seeds each. `progress` receives the sweep so far."""
    data, features = thin(data, SWEEP_ROWS, seed), features_to_try(data)
    results = np.empty((4, SWEEP_REPEATS, len(features)))
    ends = np.cumsum(np.repeat(features, SWEEP_REPEATS)) / (SWEEP_REPEATS * features.sum())
    stages = zip(np.append(0, ends), ends, strict=False)
    for step, max_features in enumerate(features.tolist()):
        for repeat in range(SWEEP_REPEATS):
            start, end = next(stages)
            report = stage(progress, start, end)
            forest = grow_forest(
                data, SWEEP_TREES, max_features, seed + repeat, balanced=balanced, progress=report
            )
            results[:, repeat, step] = forest.oob_error, *astuple(strength_correlation(forest))
        error, strength, correlation, bound = results[:, :, : step + 1]
        sweep = Sweep(features[: step + 1], error, strength, correlation, bound, data.n_rows)
        if progress:
            progress(end, sweep)
    return sweep


def features_to_try(data: Dataset) -> np.ndarray:
    """Every F if there are few; otherwise 1 to M in equal ratios, with the usual choice."""
    if data.n_inputs <= SWEEP_STEPS + 2:
        return np.arange(1, data.n_inputs + 1)
    steps = np.geomspace(1, data.n_inputs, SWEEP_STEPS).round().astype(int)
    return np.union1d(steps, [default_max_features(data)])


def sweep_size(data: Dataset) -> int:
    """Rows × F over all the trees of a sweep, which its time follows."""
    n_trees = SWEEP_TREES * SWEEP_REPEATS
    return min(data.n_rows, SWEEP_ROWS) * int(features_to_try(data).sum()) * n_trees


@dataclass(frozen=True)
class TwoEstimates:
    oob: Score
    oob_seconds: float
    cross_validated: Score
    cross_validated_seconds: float
    n_folds: int


def oob_against_folds(
    forest: Forest, n_folds: int = 10, progress: Progress | None = None
) -> TwoEstimates:
    """Both estimates of this forest's error. It is grown again, so that both are timed alike."""
    data = forest.data
    n_folds = int(assign_folds(data, n_folds, forest.seed).max()) + 1
    ends = np.linspace(0, 1, n_folds + 2)
    stages = (stage(progress, *ends[k : k + 2]) for k in range(n_folds + 1))

    def learn(rows: Dataset) -> Forest:
        return grow_forest(rows, **forest.recipe, progress=next(stages))

    started = time.perf_counter()
    oob = Standing.of(data, learn(data).oob.predicted).model
    between = time.perf_counter()
    folded = cross_validate(data, learn, n_folds, forest.seed)
    return TwoEstimates(oob, between - started, folded, time.perf_counter() - between, n_folds)
