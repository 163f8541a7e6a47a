"""Well-known tables that ship with the package. Their terms are in bundled/SOURCES.md."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from explorer.algorithms.messages import DataError, Message
from explorer.data.reading import read_file

FOLDER = Path(__file__).parent / "bundled"


@dataclass(frozen=True)
class Sample:
    key: str
    title: Message
    description: Message
    credit: str
    target: str


_SAMPLES = (
    Sample(
        "weather",
        Message("Weather"),
        Message("Play or stay in? The 14 days on which ID3 is usually taught."),
        "J. R. Quinlan (1986)",
        "play",
    ),
    Sample(
        "weather_numeric",
        Message("Weather, with numbers"),
        Message("Play or stay in? Temperature and humidity are numbers, for C4.5 to cut."),
        "J. R. Quinlan; Witten & Frank",
        "play",
    ),
    Sample(
        "weather_days",
        Message("Weather, with an ID"),
        Message("Play or stay in? A column names each day, and ID3 falls for it if it may."),
        "J. R. Quinlan; Witten & Frank",
        "play",
    ),
    Sample(
        "contact_lenses",
        Message("Contact lenses"),
        Message("Soft, hard or no lenses for each of 24 kinds of patient."),
        "J. Cendrowska (1987); UCI",
        "contact_lenses",
    ),
    Sample(
        "watermelon2",
        Message("Watermelon 2.0"),
        Message("Is the melon good? 17 melons described in Chinese by six categories."),
        "周志华, 机器学习 (2016)",
        "好瓜",
    ),
    Sample(
        "watermelon3",
        Message("Watermelon 3.0"),
        Message("Is the melon good? Six categories, plus density and sugar content as numbers."),
        "周志华, 机器学习 (2016)",
        "好瓜",
    ),
    Sample(
        "iris",
        Message("Iris"),
        Message("Three species of iris, told apart by four measurements of 150 flowers."),
        "E. Anderson; R. A. Fisher (1936); UCI",
        "species",
    ),
    Sample(
        "wine",
        Message("Wine"),
        Message("Which of three grape varieties? The chemistry of 178 Italian wines."),
        "M. Forina et al.; UCI",
        "cultivar",
    ),
    Sample(
        "penguins",
        Message("Penguins"),
        Message("The species of 344 Antarctic penguins, from numbers and categories with gaps."),
        "K. Gorman, Palmer Station LTER; A. Horst, A. Hill",
        "species",
    ),
    Sample(
        "titanic",
        Message("Titanic"),
        Message("Who survived? 1,309 passengers, a fifth of them of unknown age."),
        "T. Cason, F. Harrell, R. Dawson; Vanderbilt University Department of Biostatistics",
        "survived",
    ),
    Sample(
        "glass",
        Message("Glass"),
        Message("Six types of glass, some of them rare, from the oxides in 214 fragments."),
        "B. German, V. Spiehler; UCI",
        "type",
    ),
    Sample(
        "sonar",
        Message("Sonar"),
        Message("Mine or rock? 208 echoes in 60 bands, where a forest far outdoes one tree."),
        "R. P. Gorman, T. Sejnowski; UCI",
        "class",
    ),
    Sample(
        "vehicle",
        Message("Vehicle silhouettes"),
        Message("A bus, a van and two cars that look alike, from 846 outlines."),
        "P. Mowforth, B. Shepherd, Turing Institute, Glasgow; UCI",
        "class",
    ),
    Sample(
        "votes",
        Message("Congressional votes"),
        Message("The party of 435 US representatives, from 16 votes in 1984, with gaps."),
        "Congressional Quarterly Almanac; J. Schlimmer; UCI",
        "party",
    ),
    Sample(
        "german_credit",
        Message("German credit"),
        Message("Good or bad risk? 1,000 loans, noisy enough that pruning matters."),
        "H. Hofmann, Universität Hamburg; UCI",
        "class",
    ),
    Sample(
        "diabetes",
        Message("Diabetes progression"),
        Message("Regression: how far the disease advanced in a year, for 442 patients."),
        "B. Efron, T. Hastie, I. Johnstone, R. Tibshirani (2004)",
        "progression",
    ),
    Sample(
        "concrete",
        Message("Concrete strength"),
        Message("Regression: the strength of 1,030 concrete samples, from recipe and age."),
        "I-Cheng Yeh; UCI",
        "compressive_strength",
    ),
)
SAMPLES = {sample.key: sample for sample in _SAMPLES}


def load_sample(key: str) -> pd.DataFrame:
    """One of `SAMPLES`, with its target as the last column."""
    if key not in SAMPLES:
        raise DataError(
            "There is no sample named {key}. Choose from: {keys}.", key=key, keys=", ".join(SAMPLES)
        )
    return read_file(FOLDER / f"{key}.csv").frame
