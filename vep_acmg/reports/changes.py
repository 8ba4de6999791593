"""The changes that `compare` finds, between two rules or two files: counted, and in words."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set

from msgspec import Struct, field

from vep_acmg.reports.calls import Drift, LookUps
from vep_acmg.rules.decision import Status
from vep_acmg.writers.plain import aligned
from vep_acmg.writers.stored import EARNED, NOT_JUDGED, points_outcome

COLUMNS = ("CHROM", "POS", "REF", "ALT", "Gene", "Old", "New", "Scores", "Why")
EXAMPLES = 20
ABSENT = "absent"  # The outcome of an allele in a file that lacks it.

_ORDER = [
    *map(points_outcome, sorted(EARNED.values(), reverse=True)),
    *reversed(Status),
    NOT_JUDGED,
]


class Changes(Struct):
    transitions: Counter[tuple[str, str]] = field(default_factory=Counter)  # Of every allele.
    changed: int = 0  # Alleles, also where only a gene that their tags do not speak of changes.
    examples: list[Sequence[str]] = []
    rows: int = 0
    drift: Drift = field(default_factory=Drift)
    moved: Counter[str] = field(default_factory=Counter)  # Alleles by cause, between two files.
    old_look_ups: LookUps = field(default_factory=Counter)
    new_look_ups: LookUps = field(default_factory=Counter)

    def add(self, later: "Changes") -> None:
        self.transitions.update(later.transitions)
        self.changed += later.changed
        self.examples = (self.examples + later.examples)[:EXAMPLES]
        self.rows += later.rows
        self.drift.add(later.drift)
        self.old_look_ups.update(later.old_look_ups)
        self.new_look_ups.update(later.new_look_ups)

    def text(self, heading: list[str], warnings: list[str]) -> str:
        heading = [*heading, *(f"Warning: {warning}." for warning in warnings)]
        return "\n\n".join(["\n".join(heading), *self._paragraphs()]) + "\n"

    def _paragraphs(self) -> Iterator[str]:
        yield f"{self.changed:,} of {self.transitions.total():,} judged alleles change."
        if not self.changed:
            return
        moves = sorted((pair for pair in self.transitions if pair[0] != pair[1]), key=_place)
        rows = [(*pair, f"{self.transitions[pair]:,}") for pair in moves]
        if quiet := self.changed - sum(map(self.transitions.__getitem__, moves)):
            rows.append(("(any)", "the same, but another gene's call changes", f"{quiet:,}"))
        yield aligned([("Old", "New", "Alleles"), *rows], left=2)
        if self.moved:
            counts = ((what, f"{count:,}") for what, count in self.moved.most_common())
            yield aligned([("What moved", "Alleles"), *counts])
        yield "\n".join(
            f"{':'.join(site)} {gene}: {old} -> {new}{scores and f' ({scores})'}\n    {why}"
            for *site, gene, old, new, scores, why in self.examples
        )
        if self.rows > len(self.examples):
            yield f"... and {self.rows - len(self.examples):,} more; --changes FILE lists them all."


def note_changes(old: Set[str], new: Set[str]) -> Iterator[str]:
    for words, notes in ("now noted", new - old), ("no longer", old - new):
        if notes:
            yield f"{words} {', '.join(sorted(notes))}"


def unwanted(side: str) -> str:
    return f"the {side} config has `panel_genes_only`, and no rule for this gene"


def _place(pair: tuple[str, str]) -> list[int]:
    return [_ORDER.index(each) if each in _ORDER else len(_ORDER) for each in pair]
