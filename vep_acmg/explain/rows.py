"""The words of a row, which is one ALT in one gene: judged afresh, read from tags, or unjudged."""

from msgspec import Struct

from vep_acmg._native.lines import Record
from vep_acmg.engine import AlleleCall
from vep_acmg.explain import wording
from vep_acmg.explain.calls import Review, gene_call
from vep_acmg.explain.checks import check_in_tags, check_of_null_isoforms
from vep_acmg.explain.reasoning import Reasoning
from vep_acmg.model import Gene
from vep_acmg.rules import claims
from vep_acmg.rules.consequences import Kind, kind_of, terms_of
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored
from vep_acmg.tags.stored import CODE, NOT_JUDGED, STATUS, StoredCall, gene_of

_FILTER = 6  # Among a record's columns.
_ANNOTATE_AGAIN = "Run vep-acmg annotate on the file again, and review the new call."


class Words(Struct, frozen=True, gc=False):
    """What is said of a row. Each is one line."""

    reason: str
    sentence: str = ""  # For a report. There is none until a person has reviewed what needs it.
    check: str = ""


def needs_a_person(allele: StoredCall, entry: list[str]) -> bool:
    """Whether a person must look at a row before the case is signed out."""
    return claims.needs_a_person(
        entry[STATUS],
        is_withheld=allele.withholds(entry[CODE]),
        has_changed=bool(allele.recomputed),
    )


def failed_filter(record: Record) -> str:
    """The filters that a record failed, or nothing if it passed or none were applied."""
    text = record.site()[_FILTER]
    return "" if text in ("PASS", ".", "") else text


def is_null(entry: list[str]) -> bool:
    """Whether the allele is null on the row's own transcript."""
    return kind_of(terms_of(entry[stored.CONSEQUENCE])) is Kind.NULL


def words_of_row(
    review: Review, calls: list[AlleleCall], allele: StoredCall, entry: list[str], gene: Gene | None
) -> Words:
    """The words of one of an allele's entries.

    `calls` are those of its record, and `gene` is what `Selection.unjudged_gene` gives.
    """
    if allele.recomputed:
        reason = f"The tags show {allele.outcome}, but the record now gives {allele.recomputed}."
        return Words(reason, check=_ANNOTATE_AGAIN)
    if entry[STATUS] == NOT_JUDGED:
        is_left_out = bool(review.policy and not review.policy.default.wanted)
        words = _unjudged(entry[stored.CONSEQUENCE], is_left_out)
        if not is_null(entry) and (check := check_of_null_isoforms(gene)):
            return Words(words.reason, check=check)
        return words
    if reasoning := _reasoning(review, calls, allele, entry):
        return Words(reasoning.reason, reasoning.sentence, reasoning.check)
    return _from_tags(allele, entry)


def _reasoning(
    review: Review, calls: list[AlleleCall], allele: StoredCall, entry: list[str]
) -> Reasoning | None:
    call = next((each for each in calls if each.variant.alt == allele.alt), None)
    gene = gene_call(calls, allele.alt, gene_of(entry))
    if not (review.annotator and call and gene):
        return None
    engine = review.annotator.engine
    if allele.withholds(entry[CODE]) and len(call.genes) < len(call.variant.genes):
        call = engine.judge(call.variant) or call  # --genes may have dropped the cause.
    return Reasoning(gene, engine.policy, call, review.build)


@cached(256)
def _unjudged(consequence: str, may_be_left_out: bool) -> Words:
    if kind_of(terms_of(consequence)) is Kind.NULL:
        return Words("Not judged: a null variant is assessed under PVS1, and not by PP3 or BP4.")
    why = "it is not missense, and has no score that the rule weighs"
    if not consequence:
        why = "the file gives no consequence for this allele"
    elif may_be_left_out:
        why = f"its gene has no rule of its own, or {why}"
    return Words(f"Not judged: {why}. That is no evidence that it is benign.")


def _from_tags(allele: StoredCall, entry: list[str]) -> Words:
    """The words of a call that cannot be made again, and so gets no sentence."""
    notes, gene = entry[stored.NOTES].split("&"), gene_of(entry)
    outcome = stored.entry_outcome(entry)
    check = check_in_tags(notes, gene, entry[stored.FEATURE])
    if allele.withholds(entry[CODE]):
        outcome += ", withheld because of another gene"
        other = allele.gene if allele.gene not in ("", gene) else "the genes that overlap this one"
        check = f"Assess the allele in {other}. {check}"
    if needs_a_person(allele, entry):
        check += " To see what the call would then be, annotate the original file again."
    meanings = filter(None, map(wording.note_meaning, notes))
    return Words(" ".join([f"The tags show {outcome}, unchecked.", *meanings]), "", check.strip())
