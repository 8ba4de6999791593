"""From the text of a field to a score."""

import re
from collections.abc import Iterable
from functools import lru_cache, partial

from vep_acmg._native.bins import Bins
from vep_acmg.memo import Memo
from vep_acmg.model import BAD, NO_SCORE, NOTHING, Score
from vep_acmg.readers.vocabulary import SEPARATORS
from vep_acmg.scores.bands import Scale
from vep_acmg.scores.layout import ScoreField

_LABELLED = re.compile(r"[A-Za-z_]+\((.*)\)")
_UNSAFE = re.compile(r"[^\w.+()/:?-]", re.ASCII)


class ValueReader:
    def __init__(self, field: ScoreField, scale: Scale) -> None:
        self.field, self.scale = field, scale
        # Caches of its own methods would form cycles, and keep it alive until a collection.
        parser = _Parser(field, scale)
        self._score = parser.score
        self.read_one = lru_cache(maxsize=2048)(parser.read)
        self._combined = Memo(scale.combine, 4096)
        # Where a number can stand for no score, none is plain.
        numeric_gaps = parser.is_cut or field.place.fills or any(map(_is_number, field.missing))
        edges = [] if numeric_gaps else scale.edges
        self.bins = Bins(edges, scale.bands, parser.score, parser.usable, scale.combine)

    def read(self, text: str) -> Score:
        """One value, or a list of candidates."""
        return self.bins.of_list(text) or self.combine(map(self.read_one, SEPARATORS.split(text)))

    def combine(self, scores: Iterable[Score]) -> Score:
        candidates = {score.text: score.band for score in scores if score.band is not NO_SCORE}
        if not candidates:
            return NOTHING
        return self._score("&".join(candidates), self._combined[frozenset(candidates.values())])


class _Parser:
    """Reads a single value."""

    def __init__(self, field: ScoreField, scale: Scale) -> None:
        self.field, self.scale, self.score = field, scale, partial(Score, str(field))
        # htslib cuts 0.95 to 0 in a tag that is declared Integer.
        self.is_cut = field.place.is_integer and scale.has_fractions

    def usable(self, text: str) -> Score | None:
        score = self.read(text)
        return score if score.band.scores and not SEPARATORS.search(text) else None

    def read(self, text: str) -> Score:
        if text in self.field.missing:
            return NOTHING
        if text[-1] == ")" and not self.scale.categorical:
            labelled = _LABELLED.fullmatch(text)
            text = labelled[1] if labelled else text
        if self.field.place.fills and _is_number(text) and float(text) in self.field.place.fills:
            return NOTHING
        band = BAD if self.is_cut and text.lstrip("+-").isdecimal() else self.scale.read(text)
        is_word = band is BAD or self.scale.categorical
        return self.score(_escaped(text) if is_word else text.strip(), band)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _escaped(text: str) -> str:
    """Text that is not a number, made safe for a tag."""
    return _UNSAFE.sub(lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), text[:100])
