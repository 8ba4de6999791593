"""The changes that `compare` finds, between two rules or two files: counted, and printed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct, field

from vep_acmg.compare.carriers import Zygosities, carriers_in, carriers_text
from vep_acmg.config.diff import same_version_warnings
from vep_acmg.config.policy import Policy
from vep_acmg.explain.calls import Drift, LookUps
from vep_acmg.io.sheets import aligned
from vep_acmg.readers.genotypes import GenotypesSeen
from vep_acmg.rules.decision import Status
from vep_acmg.tags.counts import Tally
from vep_acmg.tags.stored import EARNED, NOT_JUDGED, points_outcome

COLUMNS = ("CHROM", "POS", "REF", "ALT", "Gene", "Old", "New", "Scores", "Why")
EXAMPLES = 20
ABSENT = "absent"  # The outcome of an allele in a file that lacks it.

_ORDER = [
    *map(points_outcome, sorted(EARNED.values(), reverse=True)),
    *reversed(Status),
    NOT_JUDGED,
]


class Changes(Struct):
    """The changes that a comparison has found, per chunk and then added up."""

    transitions: Counter[tuple[str, str]] = field(default_factory=Counter)  # Of every allele.
    changed: int = 0  # Alleles, also where only a gene that their tags do not speak of changes.
    examples: list[str] = []
    rows: int = 0
    drift: Drift = field(default_factory=Drift)
    moved: Counter[str] = field(default_factory=Counter)  # Alleles by cause, between two files.
    old_look_ups: LookUps = field(default_factory=Counter)
    new_look_ups: LookUps = field(default_factory=Counter)
    new_calls: Tally = field(default_factory=Tally)  # Only between two rules.
    by_carrier: Counter[str] = field(default_factory=Counter)  # Changed alleles, by sample.
    uncalled: int = 0  # Changed alleles that are left out only for want of a genotype.
    nameless: int = 0  # Alleles that are left out only for want of a gene's name.
    genotypes: GenotypesSeen = field(default_factory=GenotypesSeen)  # Only with chosen samples.

    def count(self, rows: int, zygosities: Zygosities) -> None:
        """Count a changed allele, which has this many rows."""
        self.changed += 1
        self.rows += rows
        self.by_carrier.update(carriers_in(zygosities))

    def count_if_nameless(self, genes: Iterable[tuple[str, str]]) -> None:
        """Count an allele that `--genes` leaves out, if none of its genes has a symbol or an id."""
        if not any(map(any, genes)):
            self.nameless += 1

    def add(self, later: "Changes") -> None:
        self.transitions.update(later.transitions)
        self.changed += later.changed
        self.examples = (self.examples + later.examples)[:EXAMPLES]
        self.rows += later.rows
        self.drift.add(later.drift)
        self.old_look_ups.update(later.old_look_ups)
        self.new_look_ups.update(later.new_look_ups)
        self.new_calls.add(later.new_calls)
        self.by_carrier.update(later.by_carrier)
        self.uncalled += later.uncalled
        self.nameless += later.nameless
        self.genotypes.add(later.genotypes)

    def warnings(self) -> Iterator[str]:
        if self.uncalled:
            yield f"changes left out because the sample has no call there: {self.uncalled:,}"
        if self.nameless:
            yield f"alleles left out by --genes because they name no gene: {self.nameless:,}"

    def text(self, heading: list[str], warnings: list[str], samples: int) -> str:
        heading = [*heading, *(f"Warning: {warning}." for warning in warnings)]
        return "\n\n".join(["\n".join(heading), *self._paragraphs(samples)]) + "\n"

    def _paragraphs(self, samples: int) -> Iterator[str]:
        yield f"{self.changed:,} of {self.transitions.total():,} judged alleles change."
        if not self.changed:
            return
        moves = sorted((pair for pair in self.transitions if pair[0] != pair[1]), key=_place)
        rows = [(*pair, f"{self.transitions[pair]:,}") for pair in moves]
        if quiet := self.changed - sum(self.transitions[pair] for pair in moves):
            rows.append(("(any)", "the same, but another gene's call changes", f"{quiet:,}"))
        yield aligned([("Old", "New", "Alleles"), *rows], left=2)
        if self.moved:
            counts = ((what, f"{count:,}") for what, count in self.moved.most_common())
            yield aligned([("What moved", "Alleles"), *counts])
        if samples:
            yield f"{len(self.by_carrier):,} of {samples:,} samples carry an allele that changes."
        if self.by_carrier:
            yield self._carriers_table()
        yield "\n".join(self.examples)
        if self.rows > len(self.examples):
            yield f"... and {self.rows - len(self.examples):,} more; --changes FILE lists them all."

    def _carriers_table(self) -> str:
        ranked = sorted(self.by_carrier.items(), key=lambda pair: (-pair[1], pair[0]))
        rows = [(sample, f"{count:,}") for sample, count in ranked[:EXAMPLES]]
        table = aligned([("Sample", "Alleles"), *rows])
        if more := len(ranked) - len(rows):
            return f"{table}\n... and {more:,} more; --changes FILE names every carrier."
        return table


def example_text(row: Sequence[str], zygosities: Zygosities) -> str:
    """A change as it is printed, from a row that starts with COLUMNS."""
    *site, gene, old, new, scores, why = row[: len(COLUMNS)]
    change = f"{':'.join(site)} {gene}: {old} -> {new}{scores and f' ({scores})'}"
    return "\n    ".join(filter(None, [change, why, carriers_text(zygosities)]))


def version_warnings(
    old: Policy | None, old_checksum: str, new: Policy | None, new_checksum: str
) -> list[str]:
    """A warning if two sides' rules differ under one name and version.

    A file's policy is rebuilt on today's presets, so only its checksum shows that they changed.
    """
    if not (old and new) or old_checksum == new_checksum:
        return []
    if warnings := same_version_warnings(old, new):
        return warnings
    are_exact = old.digest == old_checksum and new.digest == new_checksum
    if are_exact or not old.title or old.title != new.title:
        return []
    return [
        f"both configs are '{new.title}', but a preset beneath them has changed, so a report "
        "cannot show which it followed; give the new one its own `version`"
    ]


def why_text(
    reasons: Iterable[str], in_gene: tuple[str, str] | None, shown: tuple[str, str]
) -> str:
    """A row's Why. It starts with the gene's own outcomes, if the per-ALT tags show others."""
    if in_gene and in_gene != shown:
        reasons = [f"in this gene alone {' -> '.join(in_gene)}", *reasons]
    return "; ".join(reasons)


def _place(pair: tuple[str, str]) -> list[int]:
    return [_ORDER.index(each) if each in _ORDER else len(_ORDER) for each in pair]
