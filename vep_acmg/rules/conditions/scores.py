"""Conditions on one tool's score."""

from collections.abc import Iterable

from vep_acmg.model import NO_SCORE, Band
from vep_acmg.rules.conditions.base import TOOL, Border, Condition, Tools, written_as
from vep_acmg.rules.conditions.facts import Doubt, Facts, Truth
from vep_acmg.rules.strength import code_name, parse_level
from vep_acmg.rules.tools import Categories, Cutoff, Test, Tool


class OnTool(Condition, frozen=True):
    tool: str

    def check(self, facts: Facts) -> Truth:
        band = facts.band(self.tool)
        return self.holds(band) if band.scores else Doubt(missing=frozenset({self.tool}))

    def holds(self, band: Band) -> bool:
        raise NotImplementedError

    def needs(self) -> set[str]:
        return {self.tool}

    def borders(self, tools: Tools) -> list[Border]:
        return [(self.tool, test) for _, test in tools[self.tool].levels]


class Compare(OnTool, frozen=True):
    test: Test

    @staticmethod
    @written_as(rf"{TOOL} ?([<>=\u2264\u2265].*)")
    def parse_cutoff(tool: Tool, comparison: str) -> Condition:
        return Compare(tool.name, tool.fitting(Cutoff.parse(comparison)))

    @staticmethod
    @written_as(rf"(?!not ){TOOL} (not )?in (.+)")
    def parse_categories(tool: Tool, negated: str, listed: str) -> Condition:
        names = filter(None, (word.strip("[]{}()") for word in listed.replace(",", " ").split()))
        return Compare(tool.name, tool.fitting(Categories.parse(names, bool(negated))))

    def holds(self, band: Band) -> bool:
        return all(map(self.test.holds, band.scores))

    def words(self, tools: Tools, met: bool = True) -> str:
        return f"{self.tool} {self.test.words(met)}"

    def borders(self, tools: Tools) -> list[Border]:
        return [(self.tool, self.test)]


class Reaches(OnTool, frozen=True):
    """The tool's own cut-offs give at least these points, in their direction."""

    points: int

    @staticmethod
    @written_as(rf"{TOOL} reaches (PP3|BP4)(\S*)")
    def parse(tool: Tool, code: str, level: str) -> Condition:
        points = parse_level(level or "Supporting")
        return Reaches(tool.name, points if code == "PP3" else -points)

    def holds(self, band: Band) -> bool:
        return band.points / self.points >= 1

    def tests(self, tools: Tools) -> list[Test]:
        """The tool's tests, any of which meets it. The weakest cut-off takes in the rest."""
        tests = [test for level, test in tools[self.tool].levels if level / self.points >= 1]
        return tests[-1:] if tests and isinstance(tests[-1], Cutoff) else tests

    def words(self, tools: Tools, met: bool = True) -> str:
        if not (tests := self.tests(tools)) and not met:
            return f"{self.tool} has no cut-off for {code_name(self.points)}"
        return (" or " if met else " and ").join(f"{self.tool} {t.words(met)}" for t in tests)


def by_own_cutoffs(parts: Iterable[Condition]) -> list[str]:
    """The tools whose own cut-offs any of these simple conditions goes by."""
    return list(dict.fromkeys(part.tool for part in parts if isinstance(part, Reaches)))


class IsMissing(OnTool, frozen=True):
    @staticmethod
    @written_as(f"{TOOL} is missing")
    def parse(tool: Tool) -> Condition:
        return IsMissing(tool.name)

    def check(self, facts: Facts) -> Truth:
        # Neither an unusable score nor an input that lacks the tool calls up the fallback.
        return facts.bands.get(self.tool) is NO_SCORE or super().check(facts)

    def holds(self, band: Band) -> bool:
        return False

    def words(self, tools: Tools, met: bool = True) -> str:
        return f"{self.tool} has {'no' if met else 'a'} score"
