"""The score of a tool that is a weighted sum, from its parts' own scores."""

import struct
from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from functools import lru_cache

from vep_acmg._native.values import Values
from vep_acmg.model import BAD, NO_SCORE, NOTHING, UNTIED, Annotation, Gene, Score, Variant
from vep_acmg.scores.reader import Notes, ScoreReader
from vep_acmg.scores.values import ValueReader

_EXACT = Context(prec=200)  # Whatever a calling program has set for its own decimals.
_LARGEST_FLOAT32 = 3.4e38


class SumReader:
    """Adds the sums to what another reader gives, once that has settled whose each score is."""

    always_settles = True

    def __init__(self, parts: ScoreReader, sums: Sequence[ValueReader]) -> None:
        self._settle, self.places, self.deciding = parts.settle, parts.places, parts.deciding
        self.first_pass, self.doubts = parts.first_pass, parts.doubts
        self._sums = [
            (self.places[each.field.tool], each, [self.places[part] for part in each.field.parts])
            for each in sums
        ]

    def settle(
        self, scores: Values, annotation: Annotation, gene: Gene, variant: Variant
    ) -> tuple[Values, Notes]:
        scores, notes = self._settle(scores, annotation, gene, variant)
        for at, reader, parts in self._sums:
            scores[at] = _weighted_sum(reader, [scores[part] for part in parts])
        return scores, notes


def _weighted_sum(reader: ValueReader, parts: Sequence[Score]) -> Score:
    """With candidates, its lowest and highest values: what holds for both holds for every one."""
    bands = [part.band for part in parts]
    if BAD in bands or UNTIED in bands:
        return Score("", "", BAD if BAD in bands else UNTIED)
    if NO_SCORE in bands:
        return NOTHING
    with localcontext(_EXACT):
        weights = reader.scale.tool.sum_of
        terms = [_extremes(w, part.text) for (_, w), part in zip(weights, parts, strict=True)]
        low, high = (f"{sum(each, Decimal(0)).normalize():f}" for each in zip(*terms, strict=True))
    return reader.read_one(low) if low == high else reader.read(f"{low}&{high}")


def rounded(text: str | Decimal) -> Decimal:
    """To what a VCF keeps on its way through BCF and back: six digits of a float32."""
    number = float(text)
    if abs(number) < _LARGEST_FLOAT32:
        (number,) = struct.unpack("f", struct.pack("f", number))
    return Decimal(f"{number:.6g}")


@lru_cache(maxsize=16384)
def _extremes(weight: float, candidates: str) -> tuple[Decimal, Decimal]:
    terms = [Decimal(repr(weight)) * rounded(text) for text in candidates.split("&")]
    return min(terms), max(terms)
