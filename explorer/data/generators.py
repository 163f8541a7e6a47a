"""Tables made to order, at any size and with any amount of noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.algorithms.messages import DataError, Message
from explorer.data.limits import MAX_ROWS

BREIMAN_COLUMNS = 20


@dataclass(frozen=True)
class Generator:
    key: str
    title: Message
    description: Message
    credit: str
    target: str
    make: Callable[[np.random.Generator, int], pd.DataFrame]
    n_rows: int = 500  # a size at which the table makes its point


def generate(key: str, n_rows: int, noise: float = 0.0, seed: int = 0) -> pd.DataFrame:
    """One of `GENERATORS`, with its target as the last column.

    `noise` is the share of labels changed to another class; for a numeric target it is the added
    spread, as a share of the target's own. The inputs do not depend on it.
    """
    if key not in GENERATORS:
        raise DataError(
            "There is no generated table named {key}. Choose from: {keys}.",
            key=key,
            keys=", ".join(GENERATORS),
        )
    if not 2 <= n_rows <= MAX_ROWS:
        raise DataError("The number of rows must be between 2 and {limit:,}.", limit=MAX_ROWS)
    if not 0 <= noise <= 1:
        raise DataError("Noise is a share between 0 and 1, not {noise}.", noise=noise)
    random = np.random.default_rng(seed)
    frame = GENERATORS[key].make(random, n_rows)
    target = GENERATORS[key].target
    frame[target] = _add_noise(frame[target], noise, random)
    return frame


def _add_noise(labels: pd.Series, noise: float, random: np.random.Generator) -> pd.Series:
    if labels.dtype.kind == "f":
        return (labels + random.normal(0, noise * labels.std(), len(labels))).round(4)
    codes, classes = labels.cat.codes.to_numpy(copy=True), labels.cat.categories
    changed = random.permutation(len(codes))[: round(noise * len(codes))]
    codes[changed] = (codes[changed] + random.integers(1, len(classes), len(changed))) % len(
        classes
    )
    return pd.Series(_levels(codes, classes.tolist()))


def _levels(codes: np.ndarray, names: list[str]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(codes.astype(int), pd.Index(names))


def _even_classes(random: np.random.Generator, n: int, n_classes: int = 2) -> np.ndarray:
    return random.permutation(n) % n_classes


def _table(x: np.ndarray, y: np.ndarray, classes: str = "AB") -> pd.DataFrame:
    frame = pd.DataFrame(x.round(4), columns=[f"x{j + 1}" for j in range(x.shape[1])])
    frame["class"] = _levels(y, list(classes))
    return frame


def _moons(random: np.random.Generator, n: int) -> pd.DataFrame:
    y, angle = _even_classes(random, n), random.uniform(0, np.pi, n)
    upper = np.column_stack([np.cos(angle), np.sin(angle)])
    x = np.where(y[:, None] == 0, upper, [1, 0.5] - upper)
    return _table(x + random.normal(0, 0.15, (n, 2)), y)


def _xor(random: np.random.Generator, n: int) -> pd.DataFrame:
    x = random.uniform(-1, 1, (n, 2)).round(4)
    return _table(x, (x[:, 0] > 0) != (x[:, 1] > 0))


def _sine(random: np.random.Generator, n: int) -> pd.DataFrame:
    x = random.uniform(0, 2 * np.pi, n).round(4)
    return pd.DataFrame({"x": x, "y": np.sin(x) + random.normal(0, 0.2, n)})


def _waveform(random: np.random.Generator, n: int) -> pd.DataFrame:
    """Each class mixes two of three triangular waves, sampled at 21 points."""
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[11], [15], [7]])), 0)
    y, mix = _even_classes(random, n, 3), random.random((n, 1))
    x = random.normal(size=(n, 21))
    x += mix * waves[[0, 0, 1]][y]
    x += (1 - mix) * waves[[1, 2, 2]][y]
    return _table(x, y, "ABC")


def _twonorm(random: np.random.Generator, n: int) -> pd.DataFrame:
    y = _even_classes(random, n)
    centres = np.where(y[:, None] == 0, 2, -2) / np.sqrt(BREIMAN_COLUMNS)
    return _table(random.normal(centres, size=(n, BREIMAN_COLUMNS)), y)


def _twonorm_rescaled(random: np.random.Generator, n: int) -> pd.DataFrame:
    frame = _twonorm(random, n)
    return frame.assign(x1=(frame["x1"] * 1000).round(1))


def _threenorm(random: np.random.Generator, n: int) -> pd.DataFrame:
    y = _even_classes(random, n)
    signs = np.where(
        y[:, None] == 0, random.choice([1, -1], (n, 1)), np.resize([1, -1], BREIMAN_COLUMNS)
    )
    return _table(random.normal(signs * 2 / np.sqrt(BREIMAN_COLUMNS)), y)


def _ringnorm(random: np.random.Generator, n: int) -> pd.DataFrame:
    y, x = _even_classes(random, n), random.normal(size=(n, BREIMAN_COLUMNS))
    return _table(np.where(y[:, None] == 0, 2 * x, x + 1 / np.sqrt(BREIMAN_COLUMNS)), y)


def _noise(random: np.random.Generator, n: int) -> pd.DataFrame:
    return _table(random.normal(size=(n, BREIMAN_COLUMNS)), _even_classes(random, n))


def _loans(random: np.random.Generator, n: int) -> pd.DataFrame:
    """Region and home play no part in a default; `collection_fee` is only charged after one."""
    day = np.sort(random.integers(0, 3 * 365, n))
    income = random.lognormal(10.8, 0.45, n).round(-2)
    amount = random.lognormal(9.2, 0.6, n).round(-2)
    score = random.normal(690, 60, n).clip(300, 850).round()
    late = random.poisson(0.4, n)
    purpose = random.choice(5, n, p=[0.3, 0.25, 0.2, 0.15, 0.1])
    risk = (
        (690 - score) / 70
        + 0.6 * late
        + 1.8 * (amount / income > 0.45)
        + 1.5 * ((purpose == 4) & (day > 600))
        + random.logistic(size=n)
    )
    default = risk > np.quantile(risk, 0.98)
    return pd.DataFrame(
        {
            "loan_id": 100_001 + np.arange(n),
            "opened": np.datetime64("2022-01-01", "s") + day.astype("timedelta64[D]"),
            "amount": amount,
            "income": np.where(random.random(n) < 0.08, np.nan, income),
            "credit_score": np.where(random.random(n) < 0.03, np.nan, score),
            "late_payments": late,
            "age": random.integers(21, 70, n),
            "purpose": _levels(purpose, ["car", "home repair", "debt", "education", "business"]),
            "home": _levels(
                random.choice([0, 1, 2, -1], n, p=[0.4, 0.4, 0.15, 0.05]),
                ["rent", "mortgage", "own"],
            ),
            "region": _levels(random.integers(0, 4, n), ["north", "south", "east", "west"]),
            "collection_fee": np.where(default, (25 + 0.01 * amount).round(), 0),
            "default": _levels(default, ["no", "yes"]),
        }
    )


_GENERATORS = (
    Generator(
        "moons",
        Message("Two moons"),
        Message("Two interlocking arcs: a curved boundary that a tree must draw in steps."),
        "",
        "class",
        _moons,
    ),
    Generator(
        "xor",
        Message("XOR"),
        Message("Neither column says anything alone; together they say everything."),
        "",
        "class",
        _xor,
    ),
    Generator(
        "sine",
        Message("Noisy sine"),
        Message("Regression on one column: a smooth wave that a tree fits as a staircase."),
        "",
        "y",
        _sine,
        200,
    ),
    Generator(
        "waveform",
        Message("Waveform"),
        Message("Three classes of blended waves in 21 columns. The best possible error is 14%."),
        "L. Breiman, J. Friedman, R. Olshen, C. Stone (1984)",
        "class",
        _waveform,
    ),
    Generator(
        "twonorm",
        Message("Twonorm"),
        Message("Two clouds in 20 columns, parted by a slanting plane that no single cut follows."),
        "L. Breiman (1996)",
        "class",
        _twonorm,
    ),
    Generator(
        "twonorm_rescaled",
        Message("Twonorm, rescaled"),
        Message("Twonorm with x1 a thousand times as large, which makes no difference to a tree."),
        "L. Breiman (1996)",
        "class",
        _twonorm_rescaled,
    ),
    Generator(
        "threenorm",
        Message("Threenorm"),
        Message("One class is two clouds, and the other lies between them, in 20 columns."),
        "L. Breiman (1996)",
        "class",
        _threenorm,
    ),
    Generator(
        "ringnorm",
        Message("Ringnorm"),
        Message("A tight cloud inside a wide one, in 20 columns."),
        "L. Breiman (1996)",
        "class",
        _ringnorm,
    ),
    Generator(
        "noise",
        Message("Pure noise"),
        Message("Nothing to find: whatever a tree learns here is overfitting."),
        "",
        "class",
        _noise,
        200,
    ),
    Generator(
        "loans",
        Message("Loans"),
        Message(
            "An invented business export: 2% defaults, an ID, dates, gaps and one column that "
            "gives the answer away."
        ),
        "",
        "default",
        _loans,
        10_000,
    ),
)
GENERATORS = {generator.key: generator for generator in _GENERATORS}
