"""Scores that are computed from others: a ratio of two tools, and a weighted sum of several."""

import struct
from collections.abc import Callable, Sequence
from decimal import Context, Decimal, localcontext

from vep_acmg.model import BAD, DOUBTFUL, NO_SCORE, NOTHING, UNTIED, Score
from vep_acmg.shortcuts import cached

Read = Callable[[str], Score]  # Puts the computed number, or its candidates, into its band.

_EXACT = Context(prec=200)  # Whatever a calling program has set for its own decimals.
_LARGEST_FLOAT32 = 3.4e38


def stated_ratio_stands(stated: Score, above: Score, below: Score, is_looked_up: bool) -> bool:
    """A score file's ratio outranks its parts. One in the input counts only if a part is absent."""
    if is_looked_up or above is NOTHING:
        return True
    return below is NOTHING and stated is not NOTHING


def ratio(above: Score, below: Score, read: Read) -> Score:
    """One score over another. Over 0 or less it would not fall as the upper does, so has none."""
    for part in above, below:
        if not part.band.scores:
            return Score("", "", part.band)
    if "&" in above.text + below.text:
        return DOUBTFUL
    if float(below.text) <= 0:
        return NOTHING
    return read(f"{float(above.text) / float(below.text):.6g}")


def weighted_sum(parts: Sequence[tuple[float, Score]], read: Read) -> Score:
    """A sum. With candidates it is its lowest and highest: what holds for both holds for all."""
    bands = [score.band for _, score in parts]
    for unusable in BAD, UNTIED:
        if unusable in bands:
            return Score("", "", unusable)
    if NO_SCORE in bands:
        return NOTHING
    with localcontext(_EXACT):
        terms = [_extremes(weight, score.text) for weight, score in parts]
        low, high = (f"{sum(each, Decimal(0)).normalize():f}" for each in zip(*terms, strict=True))
    return read(low if low == high else f"{low}&{high}")


def rounded(text: str | Decimal) -> Decimal:
    """A number as a VCF keeps it on its way through BCF and back: six digits of a float32."""
    number = float(text)
    if abs(number) < _LARGEST_FLOAT32:
        (number,) = struct.unpack("f", struct.pack("f", number))
    return Decimal(f"{number:.6g}")


@cached(16384)
def _extremes(weight: float, candidates: str) -> tuple[Decimal, Decimal]:
    terms = [Decimal(repr(weight)) * rounded(text) for text in candidates.split("&")]
    return min(terms), max(terms)
