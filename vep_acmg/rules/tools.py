"""The levels of evidence, and a tool with the cut-offs at which its scores earn each level.

A level is counted in points, which are positive for PP3 and negative for BP4.
"""

import math
import operator
import re
from collections.abc import Callable, Collection, Iterable
from typing import Final, Literal, NamedTuple

from msgspec import Struct

from vep_acmg.errors import BadSetting, did_you_mean
from vep_acmg.rules.consequences import Variety
from vep_acmg.shortcuts import cached

Direction = Literal["PP3", "BP4"]

SIGNS: Final[dict[Direction, int]] = {"PP3": 1, "BP4": -1}
LEVELS: Final = {"Supporting": 1, "Moderate": 2, "Strong": 4, "VeryStrong": 8}
# Three points have no name in the 2015 scheme, so they take the name of the level below.
LEVEL_NAMES: Final = {points: name for name, points in LEVELS.items()} | {3: "Moderate"}
_POINTS: Final = {name.lower(): p for name, p in LEVELS.items()} | {str(p): p for p in LEVEL_NAMES}


def parse_level(word: object) -> int:
    """A level's name or its points, as points without a sign."""
    text = str(word)
    if points := LEVELS.get(text) or _POINTS.get(re.sub(r"[\s_+-]", "", text).lower()):
        return points
    raise BadSetting(f"unknown level '{word}'{did_you_mean(text, [*LEVELS, '3'])}")


def code_name(points: int | None) -> str:
    """The code for these points: `PP3_Moderate` for 2, `BP4_Strong` for -4, and empty for 0."""
    if not points:
        return ""
    return f"{'PP3' if points > 0 else 'BP4'}_{LEVEL_NAMES[abs(points)]}"


class Caps(NamedTuple):
    """The most points that each code may have."""

    PP3: int = 8
    BP4: int = 8

    def limit(self, points: int) -> int:
        return max(-self.BP4, min(self.PP3, points))


SPLICE_TOOL: Final = "SpliceAI"
OPERATORS: Final[dict[str, Callable[[float, float], bool]]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "==": operator.eq,
}
_CUTOFF = re.compile(r"(>=|<=|==|>|<)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)", re.ASCII)
TO_ASCII = str.maketrans({"\u2265": ">=", "\u2264": "<=", "\u2212": "-", "\u2013": "-"})

Value = float | str  # A number, or a category in upper case.


class Cutoff(Struct, frozen=True):
    """A comparison with a number, such as `>= 0.7`."""

    operator: str
    number: float

    @staticmethod
    @cached(256)
    def parse(text: str) -> "Cutoff":
        match = _CUTOFF.fullmatch(text.translate(TO_ASCII).strip())
        if not match or abs(float(match[2])) > 1e30:
            hint = ", with a decimal point" if "," in text else ""
            raise BadSetting(f"expected a comparison such as '>= 0.7'{hint}, got '{text}'")
        return Cutoff(match[1], float(match[2]))

    def holds(self, score: Value) -> bool:
        return not isinstance(score, str) and OPERATORS[self.operator](score, self.number)

    def words(self, met: bool) -> str:
        return str(self) if met else f"is not {self}"

    def __str__(self) -> str:
        return f"{self.operator} {self.number:.15g}"


class Categories(Struct, frozen=True):
    """A test that a tool's category is one of these, or is none of them."""

    members: frozenset[str]
    negated: bool = False

    @staticmethod
    def parse(names: Iterable[str], negated: bool = False) -> "Categories":
        return Categories(frozenset(map(category, names)), negated)

    def holds(self, score: Value) -> bool:
        return (score in self.members) != self.negated

    def words(self, met: bool) -> str:
        return f"is {'not ' if self.negated == met else ''}{'/'.join(sorted(self.members))}"

    def __str__(self) -> str:
        return f"{'not in' if self.negated else 'in'} {' '.join(sorted(self.members))}"


Test = Cutoff | Categories


class Tool(Struct, frozen=True, cache_hash=True):
    """A predictor, with the cut-offs that a rule gives it."""

    name: str
    levels: tuple[tuple[int, Test], ...] = ()  # Points and their test, strongest first.
    range: tuple[float, float] = (-math.inf, math.inf)
    categories: frozenset[str] = frozenset()  # The valid ones, where they are declared.
    source: str = ""  # Free text from the config.
    citation: str = ""  # The paper, only if the cut-offs are exactly those that it published.
    nuclear: bool = False  # A built-in tool on cut-offs that were not set for this gene.
    ratio_of: tuple[str, ...] = ()  # Its score is the first of these tools' over the second's.
    sum_of: tuple[tuple[str, float], ...] = ()  # Its score is a sum: each part, with its weight.
    fallback: str = ""  # The tool that votes in place of a sum that has no score.
    for_missense: bool = False  # Its `levels` serve no other change, under any rule.
    varieties: "tuple[tuple[Variety, Tool], ...]" = ()  # The tool as calibrated for each.
    uncalibrated: bool = False  # It has cut-offs, but none for the change at hand.

    @property
    def rests_on(self) -> list[str]:
        """The other tools that must be read with it."""
        return [*self.ratio_of, *dict(self.sum_of), *filter(None, [self.fallback])]

    @property
    def is_fraction(self) -> bool:
        """Whether its scores run from 0 to 1, so that people may write them as percentages."""
        return self.range == (0, 1)

    @property
    def direction(self) -> int:
        """The way to pathogenic scores: 1 for up, -1 for down, 0 without numeric cut-offs."""
        for points, test in self.levels:
            if isinstance(test, Cutoff) and test.operator != "==":
                is_pp3, is_for_high_scores = points > 0, test.operator.startswith(">")
                return 1 if is_pp3 == is_for_high_scores else -1
        return 0

    def points(self, score: Value) -> int:
        """The points of the strongest level that a score reaches."""
        for points, test in self.levels:
            if test.holds(score):
                return points
        return 0

    def fitting(self, test: Test) -> Test:
        """The test, unless this tool's scores could never answer it."""
        name, (low, high) = self.name, self.range
        known = self.levels[0][1] if self.levels else None
        if isinstance(test, Cutoff):
            if self.categories or isinstance(known, Categories):
                raise BadSetting(f"{name} has categories, not numbers")
            if not low <= test.number <= high:
                raise BadSetting(f"'{test}' is outside {name}'s range of {low:g} to {high:g}")
        elif isinstance(known, Cutoff):
            raise BadSetting(f"{name} has numbers, not categories")
        elif self.categories and (unknown := sorted(test.members - self.categories)):
            hint = did_you_mean(unknown[0], sorted(self.categories))
            raise BadSetting(f"{name} has no category '{unknown[0]}'{hint}")
        return test


def weakest(points: Collection[int]) -> int:
    """The strongest level that every candidate reaches. The largest score is never taken."""
    some_give_pp3, some_give_bp4 = max(points) > 0, min(points) < 0
    if some_give_pp3 and some_give_bp4:
        return 0
    return min(points, key=abs)


def share_of_percentages(cells: Iterable[str]) -> float:
    """Of a column's numbers that show their scale, as 80 and 0.8 do, the share like the first."""
    fractions = percentages = 0
    for cell in cells:
        number = _number_in(cell.removesuffix("%"))
        if 1 < number <= 100 or (cell.endswith("%") and number >= 0):
            percentages += 1
        elif 0 < number < 1:
            fractions += 1
    return percentages / (percentages + fractions) if percentages else 0.0


def may_be_percentage(cell: str, share: float) -> bool:
    """Whether a score from 0 to 1 gives no evidence, in a column with this share of percentages.

    Among percentages, 1 may be 1% and 0.5 may be 0.5%. A stray 95 among fractions is only a slip.
    """
    number = _number_in(cell)
    if number == 1:
        return share >= 0.5
    return 0 < number < 1 and share > 0.5


def may_be_run_of_percentages(percentages: int, usable: int) -> bool:
    """Whether a run is refused, by how many of a tool's scores are like 85, and how many usable.

    The usable ones may then be percentages too, and 1% would earn the code of a score of 1. Those
    in the same band as 0 are not counted, as they stay there on either scale. One 85 is a slip.
    """
    return usable > 0 and percentages > 1 and 2 * percentages >= usable


def _number_in(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def sum_text(weights: Iterable[tuple[str, float]]) -> str:
    terms = " + ".join(f"{weight:.15g} x {part}" for part, weight in weights)
    return terms.replace("+ -", "- ")


def category(text: str) -> str:
    return text.upper().replace(" ", "_")
