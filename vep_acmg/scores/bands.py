"""From the text of a field to a score in its band.

No test of a rule tells the scores of one band apart. So few distinct cases occur, and the rules are
asked once for each.
"""

import math
import re
import struct
from bisect import bisect_right
from collections.abc import Collection, Iterable
from functools import partial, reduce
from operator import and_

from vep_acmg import shortcuts
from vep_acmg._native.scores import Bins
from vep_acmg.model import BAD, NO_SCORE, NOTHING, Band, Score, State
from vep_acmg.readers.vocabulary import SEPARATORS
from vep_acmg.rules.tools import (
    Caps,
    Categories,
    Cutoff,
    Test,
    Tool,
    Value,
    category,
    code_name,
    may_be_percentage,
    weakest,
)
from vep_acmg.scores.layout import ScoreField
from vep_acmg.shortcuts import cached

_LABELLED = re.compile(r"[A-Za-z_]+\((.*)\)")
_IN_PERCENT = (
    r"(?i)\b(?:in|as|as a) (?:per ?cent(?:ages?)?\b|%)(?![ -]spliced)|\((?:%|percent)\)"
    r"|\b0 ?(?:-|to) ?100\b|, percentages?\b|(?:\bx|[*\xd7]|\btimes|\bmultiplied by) ?100\b"
    r'|Description="[\w-]+(?: scores?)? percent(?:ages?)?"'
)
_UNSAFE = re.compile(r"[^\w.+()/:?-]", re.ASCII)


class Scale:
    """Reads one tool's scores into bands. `bands[bisect_right(edges, x)]` is the band of x."""

    def __init__(self, tool: Tool, tests: Iterable[Test] = (), caps: Caps | None = None) -> None:
        self.tool, self._caps = tool, caps or Caps()
        tests = {*tests, *(test for _, test in tool.levels)}
        self._tests = {test: 1 << at for at, test in enumerate(tests)}  # Each with its own bit.
        self.categorical = bool(tool.categories) or Categories in map(type, self._tests)
        self._by_outcome: dict[tuple[int, int], Band] = {}  # By its points, and the tests met.
        self._met_by: dict[Band, int] = {}  # The sum of their bits.
        self.edges: list[float] = []
        self.bands = [BAD]
        numbers = {test.number for test in self._tests if isinstance(test, Cutoff)}
        self.has_fractions = any(number % 1 for number in numbers)
        if not self.categorical:
            self._divide(numbers)

    def read(self, text: str) -> Band:
        if self.categorical:
            return self._read_category(text)
        try:
            return BAD if "_" in text else self.bands[bisect_right(self.edges, float(text))]
        except ValueError:
            return BAD

    def combine(self, bands: Collection[Band]) -> Band:
        """The band of several candidates, in which a test holds only if it holds for each."""
        if len(bands) == 1:
            return next(iter(bands))
        if BAD in bands:
            return BAD
        points = weakest([band.points for band in bands])
        met = reduce(and_, [self._met_by[band] for band in bands])
        return self._by_outcome.get((points, met)) or self._new_band(
            tuple({score for band in bands for score in band.scores}), points, met
        )

    def without_caps(self) -> "Scale":
        return self if self._caps == Caps() else Scale(self.tool, self._tests)

    def _divide(self, numbers: set[float]) -> None:
        low, high = self.tool.range
        stand_ins = {max(low, -1e300): max(low, -1e300)}  # From an interval's start to a member.
        for number in numbers:
            stand_ins[_above(number)] = _above(number)
        for number in numbers:
            # A float32 printed in full, as VEP prints a bigwig's, still equals the cut-off.
            noisy = struct.unpack("f", struct.pack("f", number))[0]
            if (slack := abs(noisy) * 1e-13) < abs(noisy - number):
                stand_ins |= {noisy - slack: number, noisy + slack: noisy + slack}
            stand_ins[number] = number
        below = None
        for start, score in sorted(stand_ins.items()):
            if low <= start <= high and (met := self._met(score)) != below:
                self.edges.append(start)
                self.bands.append(self._band(score, met))
                below = met
        self.edges.append(_above(min(high, 1e300)))
        self.bands.append(BAD)  # NaN sorts here too.

    def _read_category(self, text: str) -> Band:
        name = category(text)
        # SnpSift and htslib may write the class 4 as 4.0, and Align-GVGD writes `Class C65`.
        name = name.removesuffix(".0").removeprefix("CLASS_")
        valid = name in self.tool.categories if self.tool.categories else name != "INVALID_FIELD"
        return self._band(name, self._met(name)) if valid else BAD

    def _met(self, score: Value) -> int:
        return sum([bit for test, bit in self._tests.items() if test.holds(score)])

    def _band(self, score: Value, met: int) -> Band:
        points = self._caps.limit(self.tool.points(score))
        return self._by_outcome.get((points, met)) or self._new_band((score,), points, met)

    def _new_band(self, scores: tuple[Value, ...], points: int, met: int) -> Band:
        band = Band(State.PRESENT, scores, points, code_name(points) or "none")
        self._by_outcome[points, met], self._met_by[band] = band, met
        return band


def _above(number: float) -> float:
    return math.nextafter(number, math.inf)


class ValueReader:
    """Reads the text of one tool's field."""

    def __init__(self, field: ScoreField, scale: Scale) -> None:
        self.field, self.scale = field, scale
        self._score = partial(Score, str(field))
        self.read_one = cached(2048)(self._read_one)
        self._combined = cached(1024)(scale.combine)
        # htslib cuts 0.95 to 0 in a tag that is declared Integer.
        self._is_cut = field.place.is_integer and scale.has_fractions
        declaration = field.place.declaration
        self._is_percent = scale.tool.is_fraction and _says_percent(declaration)
        # Where a number can stand for no score, none is plain.
        has_numeric_gaps = self._is_cut or field.place.fills or any(map(_is_number, field.missing))
        edges = (
            scale.edges if shortcuts.ARE_ON and not (has_numeric_gaps or self._is_percent) else []
        )
        self.bins = Bins(edges, scale.bands, self._score, self._usable, scale.combine)

    def read(self, text: str) -> Score:
        """One value, or a list of candidates."""
        if text in self.field.missing:
            return NOTHING
        return self.bins.of_list(text) or self.combine(map(self.read_one, SEPARATORS.split(text)))

    def combine(self, scores: Iterable[Score]) -> Score:
        """Several candidates as one score."""
        candidates = {score.text: score.band for score in scores if score.band is not NO_SCORE}
        if not candidates:
            return NOTHING
        return self._score("&".join(candidates), self._combined(frozenset(candidates.values())))

    def _usable(self, text: str) -> Score | None:
        score = self._read_one(text)
        return score if score.band.scores and not SEPARATORS.search(text) else None

    def _read_one(self, text: str) -> Score:
        if text in self.field.missing:
            return NOTHING
        if text[-1] == ")" and not self.scale.categorical:
            labelled = _LABELLED.fullmatch(text)
            text = labelled[1] if labelled else text
        if self.field.place.fills and _is_number(text) and float(text) in self.field.place.fills:
            return NOTHING
        band = BAD if self._is_cut and text.lstrip("+-").isdecimal() else self.scale.read(text)
        if self._is_percent and may_be_percentage(text, share=1):
            band = BAD
        is_word = band is BAD or self.scale.categorical
        return self._score(_escaped(text) if is_word else text.strip(), band)


def _says_percent(declaration: str) -> bool:
    """Whether a field's description says that it has percentages."""
    return "Description" in declaration and bool(re.search(_IN_PERCENT, declaration))


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def _escaped(text: str) -> str:
    """Text that is not a number, made safe for a tag."""
    return _UNSAFE.sub(lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), text[:100])
