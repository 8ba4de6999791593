"""A rule: for each kind of consequence, the conditions that earn each level."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from vep_acmg.rules.conditions import AtLeast, Compare, Condition, NeedsReview, OnSite, Reaches
from vep_acmg.rules.consequences import Kind, Variety
from vep_acmg.rules.tools import SPLICE_TOOL, Caps, Test, Tool


class Author(Enum):
    """Who set a rung's condition."""

    TOOL = auto()  # It rests on the tools' own cut-offs; `Tool.citation` says whose those are.
    SPECIFICATION = auto()  # As shipped, or in a specification that the lab wrote itself.
    LAB = auto()  # Written for a gene, for splicing in general, or over a shipped specification.


class Rung(NamedTuple):
    """One level of a code, and the condition that earns it."""

    points: int
    condition: Condition
    author: Author

    @property
    def is_pp3(self) -> bool:
        return self.points > 0


Ladder = tuple[Rung, ...]  # Strongest first; empty if the code is never given.


class Consensus(Struct, frozen=True):
    """A vote of m out of n tools. One tool alone is a vote of 1 out of 1."""

    tools: tuple[str, ...]
    min_votes: int
    veto: bool = False

    @staticmethod
    def allowed_votes(tools: int) -> range:
        """The values that m may have for this many tools: at least half, but not 1 of 2."""
        half = (tools + 1) // 2
        return range(2 if tools == 2 else half, tools + 1)

    @property
    def voters(self) -> tuple[str, ...]:
        """The tools that vote. SpliceAI never does, though it may be chosen alone."""
        return () if self.tools == (SPLICE_TOOL,) else self.tools

    def ladder(self, sign: int) -> Ladder:
        """One code's ladder: a level needs m tools to reach it, so agreement never raises it."""
        return tuple(self._rung(sign * level) for level in (8, 4, 3, 2, 1))

    def _rung(self, points: int) -> Rung:
        votes = tuple(Reaches(tool, points) for tool in self.voters)
        return Rung(points, AtLeast(self.min_votes, votes, abstain=True), Author.TOOL)

    def __str__(self) -> str:
        vote = f"{self.min_votes}-of-{len(self.tools)} of " if len(self.tools) > 1 else ""
        return f"{vote}{', '.join(self.tools)}{' with veto' if self.veto else ''}"


class Clause(Struct, frozen=True):
    """One line of evidence, protein or splice, for one kind of consequence."""

    pp3: Ladder = ()
    bp4: Ladder = ()
    consensus: Consensus | None = None  # The vote behind either ladder.

    @property
    def has_ladder(self) -> bool:
        return bool(self.pp3 or self.bp4)

    def conditions(self) -> Iterator[Condition]:
        for rung in self.pp3 + self.bp4:
            yield from rung.condition.walk()

    def tools(self) -> set[str]:
        return set().union(*(rung.condition.reads() for rung in self.pp3 + self.bp4))

    def needs(self) -> set[str]:
        """The tools that its codes rest on: not those that only bar a code, or are only shown."""
        return set().union(*(rung.condition.needs() for rung in self.pp3 + self.bp4))

    @property
    def is_manual(self) -> bool:
        """Whether it asks a person whatever the scores are."""
        return any(isinstance(rung.condition, NeedsReview) for rung in self.pp3 + self.bp4)


class Specification(Struct, frozen=True):
    """Where a rule comes from."""

    id: str
    version: str = ""
    panel: str = ""
    url: str = ""
    note: str = ""
    modified: bool = False  # The lab's config changed it, or this gene's use of it.
    unchecked: str = ""  # A condition on all of this gene's codes, which no input can test.
    lost_splicing: bool = False  # It has a splice rule, which the config turns off.


class Rule(Struct, eq=False):
    """All that decides a call in one gene, or in every gene that has no rule of its own."""

    name: str  # `default`, `gene:MYH7` or `GN092:1.2`.
    tools: Mapping[str, Tool]
    protein: Mapping[Kind, Clause] = {}
    splice: Mapping[Kind, Clause] = {}
    splicing: bool = True
    caps: Caps = Caps()
    transcripts: tuple[str, ...] = ()  # Without versions.
    specification: Specification | None = None
    gene: str = ""  # As the config names it; empty for the general rule.
    wanted: bool = True  # Whether its genes are judged at all.
    # A gene with several specifications has these, which must agree, instead of clauses.
    alternatives: tuple["Rule", ...] = ()
    mitochondrial: bool = False  # It has lost the cut-offs that are for nuclear genes.
    by_variety: Mapping[Variety, Clause] = {}  # For the kinds on which `protein` is silent.

    def clauses(self, *kinds: Kind) -> list[Clause]:
        """The clauses for these kinds of consequence, or all of them if no kind is named."""
        clauses = [
            clause
            for rule in self.alternatives or (self,)
            for by_kind in (rule.protein, rule.splice)
            for kind, clause in by_kind.items()
            if kind in kinds or not kinds
        ]
        for variety, clause in self.by_variety.items():
            if not kinds or any(kind in variety.kinds for kind in kinds):
                clauses.append(clause)
        return clauses

    def conditions(self, *kinds: Kind) -> list[Condition]:
        return [part for clause in self.clauses(*kinds) for part in clause.conditions()]

    def tools_for(self, kind: Kind) -> set[str]:
        """The tools that can bear on this kind of consequence."""
        kinds = (kind, Kind.SINGLE_AA_DELETION) if kind is Kind.INFRAME else (kind,)
        tools = {SPLICE_TOOL} if self.splicing and kind is not Kind.OUTSIDE else set()
        tools = tools.union(*map(Clause.tools, self.clauses(*kinds)))
        return tools.union(*(self.tools[tool].rests_on for tool in tools))

    def asks_a_person(self, kind: Kind) -> bool:
        """Whether it leaves this kind of change to a person, with or without a score."""
        rules = self.alternatives or (self,)
        return any(kind in rule.protein and rule.protein[kind].is_manual for rule in rules)

    def tests_of(self, tool: str) -> frozenset[Test]:
        """The comparisons that it makes of a tool's score, beside that tool's own cut-offs."""
        parts = self.conditions()
        return frozenset(p.test for p in parts if isinstance(p, Compare) and p.tool == tool)

    @property
    def needs_site(self) -> bool:
        """Whether it asks where a change lies, or whether it deletes just one residue."""
        if any(isinstance(part, OnSite) for part in self.conditions()):
            return True
        return self.tells_deletions_apart

    @property
    def tells_deletions_apart(self) -> bool:
        """Whether the deletion of one residue is judged otherwise than other in-frame changes."""
        return any(
            by_kind.get(Kind.SINGLE_AA_DELETION) != by_kind.get(Kind.INFRAME)
            for rule in self.alternatives or (self,)
            for by_kind in (rule.protein, rule.splice)
        )


def same_name(first: str, second: str) -> bool:
    """Whether two names are one rule's, in a gene that two configs may spell differently."""
    return first == second or (first.startswith("gene:") and second.startswith("gene:"))
