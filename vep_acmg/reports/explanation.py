"""What `explain` says of an allele: each gene's account, or else why there is none."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from vep_acmg.config.policy import Policy
from vep_acmg.engine import AlleleCall, GeneCall
from vep_acmg.model import Field, Locus
from vep_acmg.readers.builds import build_at
from vep_acmg.reports import wording
from vep_acmg.reports.account import Account, Step
from vep_acmg.reports.calls import Review, variant_name
from vep_acmg.reports.names import name_in_tags
from vep_acmg.writers import stored
from vep_acmg.writers.cells import cells_of
from vep_acmg.writers.plain import aligned
from vep_acmg.writers.stored import StoredCall

WIDTH = 100
MARGIN = 12
_PARAGRAPH, _LIST = (
    textwrap.TextWrapper(WIDTH - MARGIN, "", indent, break_long_words=False, break_on_hyphens=False)
    for indent in ("", "  ")
)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Explanation(Struct):
    """One allele: what is said of it as a whole, and then of each gene."""

    variant: str
    build: str
    shown: StoredCall | None  # None if it is not judged.
    steps: list[Step]
    accounts: list[Account] = []

    def __str__(self) -> str:
        blocks = [f"{self.variant}: {_headline(self.shown)}", _laid_out(self.steps)]
        for account in self.accounts:
            sentence = account.sentence or "None: a person must review this call first."
            blocks += [_laid_out(account.steps), f"For a report:\n{sentence}"]
        return without_controls("\n\n".join(filter(None, blocks)))


def explanation_of(
    review: Review, record: Locus, alt: str, calls: list[AlleleCall], alleles: list[StoredCall]
) -> Explanation:
    allele = next((each for each in alleles if each.alt == alt), None)
    call = next((each for each in calls if each.variant.alt == alt), None)
    about = variant_name(record, alt), build_at(record.contig, review.build), allele
    if not allele:
        return Explanation(*about, [*_unjudged(review, record)])
    if not (call and review.annotator) or allele.recomputed:
        return Explanation(*about, [*_tags_alone(review, allele)])
    policy = review.annotator.engine.policy
    genes = sorted(call.genes, key=lambda gene: gene.gene != allele.gene)
    warnings = [("Warning", f"{each[:1].upper()}{each[1:]}.") for each in review.warnings]
    return Explanation(*about, warnings, [Account(g, policy, call, review.build) for g in genes])


def explanation_of_stated(call: GeneCall, policy: Policy) -> Explanation:
    account, cells = Account(call, policy), cells_of(call.decision)
    shown = StoredCall("", cells.code, cells.points, cells.status, call.gene, [])
    return Explanation(account.name or "The variant", "", shown, [], [account])


def without_controls(text: str) -> str:
    """Control characters in the input's text could act on the terminal."""
    return _CONTROL.sub("?", text)


def _headline(allele: StoredCall | None) -> str:
    if not allele or not allele.status:
        return "no tags" if allele else "not judged"
    result = allele.code and f"{allele.code} ({wording.points_text(int(allele.points))})"
    return (result or f"no code ({allele.status})") + (allele.gene and f" in {allele.gene}")


def _laid_out(steps: Iterable[Step]) -> str:
    return "\n".join(filter(None, map(_step_text, steps)))


@lru_cache(maxsize=256)  # Most steps recur from one variant to the next.
def _step_text(step: Step) -> str:
    label, text = step
    lines = text.split("\n")
    if label != "Scores":
        wrap = _LIST.wrap if len(lines) > 1 else _PARAGRAPH.wrap
        lines = [line for each in lines for line in wrap(each)]
    return "\n".join(f"{'' if at else label:{MARGIN}}{line}" for at, line in enumerate(lines))


def _tags_alone(review: Review, allele: StoredCall) -> Iterator[Step]:
    """Reasoning that led to another call would mislead, so only the tags are read out."""
    if allele.recomputed:
        problem = f"Judged again, this record gives {allele.recomputed}: it, or vep-acmg, has "
        problem += "changed since it was annotated. Run vep-acmg annotate on the file again."
    else:
        problem = "The record cannot be judged again."
    yield "Warning", f"{problem} What follows is from the tags alone."
    for entry in allele.entries if allele.status else ():
        called = stored.entry_outcome(entry)
        called += ", withheld from the tags" * allele.withholds(entry[stored.CODE])
        yield "Gene", f"{name_in_tags(entry, review.build)}: {called}"
        yield "Rule", entry[stored.RULE]
        cells = entry[stored.SCORES :]
        if rows := [r for r in zip(review.tools, cells[::2], cells[1::2], strict=True) if r[1]]:
            yield "Scores", aligned([("Tool", "Score", "On its own"), *rows], left=3)
        for note in filter(None, entry[stored.NOTES].split("&")):
            yield "Note", f"{note}: {wording.note_meaning(note)}"


def _unjudged(review: Review, record: Locus) -> Iterator[Step]:
    why = "This one is neither"
    if review.policy and not review.policy.default.wanted:
        why += ", or `panel_genes_only` leaves its gene out for having no rule of its own"
    yield (
        "Why",
        "An allele is judged if it is missense, or if it lies in a transcript and has a score "
        f"that the rule weighs for its consequence, such as SpliceAI. {why}, "
        "which is no evidence that it is benign.",
    )
    if review.annotator:
        variants = review.annotator.engine.variants(record)
        rows = (row for each in variants for gene in each.genes.values() for row in gene.rows)
        terms = sorted({term for row in rows for term in row[Field.CONSEQUENCE].split("&")})
        yield "The record", f"Its consequences: {', '.join(filter(None, terms)) or 'none'}."
