"""A case, and the decision on it with the trace of how that was reached."""

from enum import StrEnum

from msgspec import Struct, structs

from vep_acmg.model import Band
from vep_acmg.rules.conditions import Facts, Site, Truth, by_own_cutoffs
from vep_acmg.rules.rule import Author, Clause, Rule, Rung, Specification
from vep_acmg.rules.tools import Tool, code_name
from vep_acmg.rules.transcripts import Situation


class Status(StrEnum):
    """The outcome of a call. Where several apply, the earliest here is shown."""

    MANUAL_REVIEW = "manual_review"
    AMBIGUOUS = "ambiguous"
    CONFLICT = "conflict"
    NOT_APPLICABLE = "not_applicable"
    NO_SCORE = "no_score"
    INDETERMINATE = "indeterminate"
    MET = "met"

    @property
    def precedence(self) -> int:
        return _PRECEDENCE[self]


_PRECEDENCE = {status: at for at, status in enumerate(Status)}
WEIGHED = (Status.MET, Status.INDETERMINATE, Status.CONFLICT)


class Case(Struct, frozen=True):
    """All that a decision on one allele in one gene rests on."""

    rule: Rule
    situation: Situation
    bands: tuple[tuple[str, Band], ...]  # By tool, of those that the input has and the rule reads.
    site: Site = Site()
    notes: tuple[str, ...] = ()  # On how the transcript and the scores were found.


class Weighing(Struct, frozen=True):
    """One line of evidence, protein or splice, weighed on its own."""

    basis: str
    rule: Rule
    clause: Clause
    facts: Facts
    checks: tuple[tuple[Rung, Truth], ...]  # PP3's rungs and then BP4's, the strongest first.

    @property
    def met(self) -> list[Rung]:
        """The strongest rung met of each code."""
        rungs = [rung for rung, truth in self.checks if truth is True]
        pp3 = [rung for rung in rungs if rung.is_pp3]
        bp4 = [rung for rung in rungs if not rung.is_pp3]
        return pp3[:1] + bp4[:1]

    @property
    def specification(self) -> Specification | None:
        return self.rule.specification

    @property
    def unchecked(self) -> list[str]:
        """What the rungs that were met take on trust."""
        texts = [text for rung in self.met for text in rung.condition.unchecked(self.facts)]
        source = self.specification
        if self.met and source and source.unchecked:
            texts.append(source.unchecked)
        return texts

    @property
    def is_by_tools(self) -> bool:
        """Whether every rung goes by the tools' own cut-offs."""
        return all(rung.author is Author.TOOL for rung, _ in self.checks)

    @property
    def lacks_calibration(self) -> bool:
        """Whether it asks for a tool's own cut-offs, and the tool has none for this change."""
        return any(tool.uncalibrated for tool in self.calibrations())

    def calibrations(self, *rungs: Rung) -> list[Tool]:
        """The tools whose own cut-offs these rungs, or else any of the rungs, go by."""
        parts = (Clause(rungs) if rungs else self.clause).conditions()
        return [self.rule.tools[name] for name in by_own_cutoffs(parts)]


class Guard(Struct, frozen=True):
    """A note that took away, or lowered, points that the scores had earned."""

    note: str
    points: int


class Decision(Struct, frozen=True, eq=False):
    """The call for one allele in one gene, and how it was reached."""

    case: Case
    status: Status
    evidence: int = 0  # The points where the status is `met`, and otherwise 0.
    basis: str = ""  # `protein` or `splice`.
    rule: str = ""
    votes: tuple[int, ...] = ()  # PP3, BP4, indeterminate, missing; empty without a vote.
    notes: frozenset[str] = frozenset()
    voters: tuple[str, ...] = ()
    abstained: tuple[str, ...] = ()  # The voters that have no score.
    weighings: tuple[Weighing, ...] = ()
    guards: tuple[Guard, ...] = ()
    stronger_peer: int = 0  # The points of a stronger PP3 on another principal transcript.

    @property
    def gives_pp3(self) -> bool:
        return self.evidence > 0

    @property
    def gives_bp4(self) -> bool:
        return self.evidence < 0

    @property
    def gives_code(self) -> bool:
        return self.evidence != 0

    @property
    def strength(self) -> int:
        """The code's points without their sign, or 0 where there is no code."""
        return abs(self.evidence)

    @property
    def code(self) -> str:
        return code_name(self.evidence)

    @property
    def points(self) -> int | None:
        """The points to report: 0 if the scores give nothing, and None if none were weighed."""
        return self.evidence if self.status in WEIGHED else None

    @property
    def grounds(self) -> list[Weighing]:
        """The line of evidence that decided; one for each of a gene's specifications."""
        return [each for each in self.weighings if each.basis == self.basis]

    @property
    def calibrations(self) -> list[Tool]:
        """The tools whose own cut-offs decided. None did where a rule sets its own."""
        if len(self.grounds) != 1:
            return []
        (ground,) = self.grounds
        rungs = ground.met if self.gives_code else [rung for rung, _ in ground.checks]
        by_tools = rungs and all(rung.author is Author.TOOL for rung in rungs)
        return ground.calibrations(*rungs) if by_tools else []

    def noting(self, *notes: str) -> "Decision":
        """A copy with these notes too."""
        return structs.replace(self, notes=self.notes.union(notes))

    def guarded(self, points: int, *notes: str) -> "Decision":
        """A copy with notes that have kept these points, if any, from standing."""
        if not points:
            return self.noting(*notes)
        guards = tuple(Guard(note, points) for note in notes)
        return structs.replace(self, guards=self.guards + guards).noting(*notes)

    def overruled(self, status: Status, *notes: str) -> "Decision":
        """A copy with another status and no code. The notes say why."""
        return structs.replace(self, status=status, evidence=0).guarded(self.evidence, *notes)
