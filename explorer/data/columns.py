"""Each column's kind and values, with a notice for whatever was changed or guessed."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.checks.notices import Notice, listed
from explorer.algorithms.messages import DataError, Message
from explorer.algorithms.schema import Kind
from explorer.data.conventions import Conventions
from explorer.data.dates import NO_DATE, parse_dates
from explorer.data.grid import matches, trim
from explorer.data.numbers import CODE, GAP_WORDS, Numbers, has_codes, parse_numbers, plain_numbers

Values = np.ndarray | pd.Categorical

GAPS = pa.array(sorted(GAP_WORDS))
# Whatever is a number or a date has a digit early on, or after the name of a month or currency.
HOPEFUL = r"(?s)(?:[^A-Za-z]{0,4}|[A-Za-z]{3,9}[^A-Za-z0-9]{0,3}|.{1,3}\$ ?)[0-9０-９].*"
PROBE = 500  # this many distinct texts show whether parsing them all is worth the time


@dataclass
class ColumnReader:
    """Reads one column. Texts are parsed once each, however many rows hold them."""

    name: str
    lines: np.ndarray
    conventions: Conventions
    kind: Kind | None = None  # None leaves it to the cells
    levels: tuple[Any, ...] = ()  # as in training
    notices: list[Notice] = field(default_factory=list)

    def read(self, cells: pa.ChunkedArray) -> Values:
        if pa.types.is_timestamp(cells.type) and self.kind in (None, "date"):
            return cells.to_numpy().copy()
        if pa.types.is_floating(cells.type):
            cells = pc.if_else(pc.is_nan(cells), None, cells)
            if self.kind in (None, "number") and not pc.any(pc.is_inf(cells)).as_py():
                return _whole_if_possible(cells.to_numpy())
        if not pa.types.is_dictionary(cells.type):
            cells = cells.cast(pa.string())
            if self.kind in (None, "number") and self.conventions.plain_decimal:
                values = plain_numbers(cells, self.conventions.plain_decimal)
                if values is not None and (self.kind or not has_codes(cells, values)):
                    return _whole_if_possible(values)
        self._index(cells)
        values = None if self.kind == "category" else self._as_numbers_or_dates()
        return self._as_categories() if values is None else values

    def _index(self, cells: pa.ChunkedArray) -> None:
        """Split the cells into distinct `texts` and a code per row, which is -1 for a blank."""
        encoded = pc.dictionary_encode(cells).combine_chunks()
        texts = trim(encoded.dictionary)
        if not pc.all(pc.string_is_ascii(texts)).as_py():  # the same word, typed on another system
            texts = pc.replace_substring(pc.utf8_normalize(texts, "NFC"), "\xa0", " ")
        self.texts, self.codes = texts, _filled(encoded.indices)
        if pa.types.is_dictionary(cells.type) or not texts.equals(encoded.dictionary):
            self._merge(texts)
        self.counts = np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]
        is_gap = pc.is_in(pc.utf8_lower(self.texts), GAPS)
        self.is_gap_word = is_gap.to_numpy(zero_copy_only=False)

    def _merge(self, texts: pa.Array) -> None:
        """Respell the texts. Equal ones become one, in order of first appearance."""
        merged = texts.dictionary_encode()
        codes = np.append(_filled(merged.indices), -1)[self.codes]
        again = pa.array(codes, mask=codes < 0).dictionary_encode()
        self.texts, self.codes = merged.dictionary.take(again.dictionary), _filled(again.indices)

    def _as_numbers_or_dates(self) -> np.ndarray | None:
        if self.kind is None and len(self.texts) and not matches(self.texts, HOPEFUL).any():
            return None
        values = self._as_numbers() if self.kind != "date" else None
        return self._as_dates() if values is None and self.kind != "number" else values

    def _as_numbers(self) -> np.ndarray | None:
        if not len(self.texts):
            return np.full(len(self.codes), np.nan)
        numbers = self._parse_numbers()
        if numbers is None:
            return None
        values, respelled, guessed = numbers
        if self.kind is None and has_codes(self.texts, values):
            if np.count_nonzero(~np.isnan(values)) > 20:
                self._report_codes()
            return None
        if not self._accept(np.isnan(values)):
            return None
        if guessed.any() and not self.conventions.is_sure_of(self._first(guessed)):
            text = Message(
                "In “{column}”, {text} was read as {value}, but its mark could be either decimal "
                "or for thousands. Set the decimal mark if that is wrong.",
                column=self.name,
                text=self._first(guessed),
                value=f"{values[guessed][0]:.15g}",
            )
            self.notices.append(Notice("decimal", text, self.name))
        elif respelled.any():
            self._report_spelling(respelled, f"{values[respelled][0]:.15g}")
            self._report_bare_among_percentages(values)
        return _whole_if_possible(np.append(values, np.nan)[self.codes])

    def _parse_numbers(self) -> Numbers | None:
        if mark := self.conventions.plain_decimal:  # most often an NA is all that stood in the way
            values = plain_numbers(
                pa.chunked_array([pc.if_else(self.is_gap_word, None, self.texts)]), mark
            )
            if values is not None:
                return Numbers(values, *np.zeros((2, len(values)), dtype=bool))
        decimals = self.conventions.decimals
        probe = self.texts[:PROBE], self.counts[:PROBE], decimals
        if len(self.texts) > PROBE and self._is_hopeless(parse_numbers(*probe).values):
            return None
        return parse_numbers(self.texts, self.counts, decimals)

    def _as_dates(self) -> np.ndarray | None:
        settings = self.conventions.likely_day_first, self.kind == "date"
        if self._is_hopeless(parse_dates(self.texts[:PROBE], *settings).values):
            return None
        values, guessed, respelled = parse_dates(self.texts, *settings)
        if not self._accept(np.isnat(values)):
            return None
        if guessed.any() and self.conventions.day_first is None:
            text = Message(
                "In “{column}”, {text} was read as {value} (year, month, day), but day and month "
                "could be the other way round. Set the date order if that is wrong.",
                column=self.name,
                text=self._first(guessed),
                value=str(values[guessed][0].astype("M8[D]")),
            )
            self.notices.append(Notice("date order", text, self.name, doubts_scores=True))
        elif respelled.any():
            self._report_spelling(respelled, f"{pd.Timestamp(values[respelled][0])} UTC")
        return np.append(values, NO_DATE)[self.codes]

    def _is_hopeless(self, first_values: np.ndarray) -> bool:
        return self.kind is None and bool(pd.isna(first_values).all())

    def _accept(self, unread: np.ndarray) -> bool:
        """Whether to go on as numbers or dates, at the price of the texts that are neither."""
        words = unread & ~self.is_gap_word
        if words.any():
            words &= ~matches(self.texts, r"(?i)[-+]?(inf|infinity|∞)")
        n_values, n_words = int((~unread).sum()), int(self.counts[words].sum())
        if self.kind is not None and n_words and not n_values:
            raise DataError(
                "“{column}” should hold numbers or dates, but it holds text such as {text}.",
                column=self.name,
                text=self._texts_of(words),
            )
        # Few values beside common words are levels: 1, 2, 3, "4 or more".
        are_strays = (
            n_values >= max(1, 3 * n_words)
            or (n_values > 10 and n_words <= 0.1 * self.counts.sum())
            or (n_values > 20 and words.sum() <= 5)
        )
        if self.kind is None and not are_strays:
            if n_values > 20 and n_words < self.counts.sum() / 2:
                self._report_mixture(words)
            return False
        if unread.any():
            self._report_gaps(unread, "words" if n_words else "gap words")
        return True

    def _as_categories(self) -> pd.Categorical:
        if self.conventions.na_words and self.is_gap_word.any():
            self._merge(pc.if_else(self.is_gap_word, None, self.texts))
        elif self.is_gap_word.any() and not self.levels:
            self._report_gap_levels()
        if len(self.texts) <= 8:
            self._merge_truth_values()
        levels = pd.Index(self.texts.to_pandas())
        if self.levels:
            trained = {_spelling(level): level for level in self.levels}
            exact = {level: level for level in self.levels}
            found = [exact.get(text) or trained.get(_spelling(text), text) for text in levels]
            places, levels = pd.Index(found).factorize()
            self.codes = np.append(places, -1)[self.codes]
        return pd.Categorical.from_codes(self.codes, levels, validate=False)

    def _merge_truth_values(self) -> None:
        """TRUE, True and true are one value, which each program spells in its own way."""
        first: dict[str, str] = {}
        texts = [first.setdefault(_spelling(text), text) for text in self.texts.to_pylist()]
        if len(first) < len(texts):
            self._merge(pa.array(texts))

    def _first(self, chosen: np.ndarray) -> str:
        return self.texts[int(chosen.argmax())].as_py()

    def _lines_of(self, chosen: np.ndarray) -> str:
        return listed(self.lines[np.append(chosen, False)[self.codes]][:6].tolist())

    def _texts_of(self, chosen: np.ndarray) -> str:
        return listed(self.texts.filter(chosen)[:4].to_pylist(), 3)

    def _report_spelling(self, respelled: np.ndarray, value: str) -> None:
        text = Message(
            "In “{column}”, values such as {text} were read as {value}.",
            column=self.name,
            text=self._first(respelled),
            value=value,
        )
        self.notices.append(Notice("spelling", text, self.name))

    def _report_bare_among_percentages(self, values: np.ndarray) -> None:
        is_percent, matters = matches(self.texts, ".*[%％].*"), np.abs(values) > 0
        if (matters & is_percent).any() and (bare := matters & ~is_percent).any():
            text = Message(
                "“{column}” mixes percentages, which were divided by 100, with bare numbers such "
                "as {texts}, which were not. Lines: {lines}.",
                column=self.name,
                texts=self._texts_of(bare),
                lines=self._lines_of(bare),
            )
            self.notices.append(Notice("percent", text, self.name, doubts_scores=True))

    def _report_gaps(self, unread: np.ndarray, topic: str) -> None:
        text = Message(
            "In “{column}”, cells that hold no number or date became gaps ({count:,} in all): "
            "{texts}. Lines: {lines}.",
            column=self.name,
            count=int(self.counts[unread].sum()),
            texts=self._texts_of(unread),
            lines=self._lines_of(unread),
        )
        self.notices.append(Notice(topic, text, self.name))

    def _report_mixture(self, words: np.ndarray) -> None:
        text = Message(
            "“{column}” was read as categories, because beside numbers or dates it often holds "
            "text such as {texts}. Lines: {lines}.",
            column=self.name,
            texts=self._texts_of(words),
            lines=self._lines_of(words),
        )
        self.notices.append(Notice("mixture", text, self.name))

    def _report_codes(self) -> None:
        text = Message(
            "“{column}” was read as categories, because {text} looks like a code. If it holds "
            "amounts, change its kind to number.",
            column=self.name,
            text=self._first(matches(self.texts, CODE)),
        )
        self.notices.append(Notice("codes", text, self.name))

    def _report_gap_levels(self) -> None:
        # In lower case, "none" is an everyday answer, not a program's mark for a gap.
        marks = self.is_gap_word & ~matches(self.texts, "none|nil")
        if marks.any():
            text = Message(
                "In “{column}”, {texts} was kept as a category, not read as a gap.",
                column=self.name,
                texts=self._texts_of(marks),
            )
            self.notices.append(Notice("gap levels", text, self.name))


def _filled(indices: pa.Array) -> np.ndarray:
    return (indices.fill_null(-1) if indices.null_count else indices).to_numpy()


def _spelling(level: object) -> str:
    text = str(level).strip()
    return text.lower() if text.lower() in ("true", "false") else text


def _whole_if_possible(values: np.ndarray) -> np.ndarray:
    """So that classes are named 0 and 1, not 0.0 and 1.0."""
    is_whole = all((part == np.rint(part)).all() for part in (values[:20], values))
    if is_whole and max(values.max(), -values.min()) < 2**53:
        return values.astype(np.int64)
    return np.require(values, requirements="W")  # Arrow lends its memory read-only
