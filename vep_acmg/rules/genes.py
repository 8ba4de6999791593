"""One decision for an allele that lies in several genes, and for a gene's other transcripts."""

from collections.abc import Collection, Sequence

from vep_acmg.rules.consequences import CODING, DISRUPTIVE, Kind
from vep_acmg.rules.decision import Case, Decision, Status
from vep_acmg.rules.notes import Note
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.transcripts import Rank, Situation


def among_others(judged: Sequence[Decision], unjudged: Collection[Situation]) -> list[Decision]:
    """Each gene's own decision. An upstream allele's scores may be for another gene's exon."""
    if any(each.kind in CODING for each in (*unjudged, *(g.case.situation for g in judged))):
        return list(map(_unless_upstream, judged))
    return list(judged)


def across_genes(
    judged: Sequence[Decision], unjudged: Collection[Situation]
) -> tuple[int, Decision]:
    """Which gene speaks for the allele, and the allele's decision. Ties go to the first gene."""
    strongest = max(judged, key=lambda gene: gene.evidence)
    if strongest.evidence > 0:
        return judged.index(strongest), strongest
    missense = [gene for gene in judged if gene.case.situation.missense]
    shown = min(missense or judged, key=lambda gene: (gene.status.precedence, -gene.evidence))
    if shown.status is Status.MET and (bar := _bar_to_bp4(judged, unjudged)):
        return judged.index(shown), shown.overruled(Status.MANUAL_REVIEW, bar)
    return judged.index(shown), shown


def _unless_upstream(gene: Decision) -> Decision:
    if gene.case.situation.kind is not Kind.UPSTREAM:
        return gene
    return gene.overruled(Status.NOT_APPLICABLE, Note.CODING_IN_OTHER_GENE)


def _bar_to_bp4(judged: Sequence[Decision], unjudged: Collection[Situation]) -> Note | None:
    if any(gene.null_somewhere for gene in (*unjudged, *(each.case.situation for each in judged))):
        return Note.NULL_IN_OTHER_GENE
    unscored = (gene.case.situation for gene in judged if _lacks_score(gene))
    if any(gene.exonic_somewhere for gene in (*unjudged, *unscored)):
        return Note.EXONIC_IN_OTHER_GENE
    return Note.REVIEW_IN_OTHER_GENE if any(map(_may_harm, judged)) else None


def _may_harm(gene: Decision) -> bool:
    """A low splice score says nothing of what a stop loss or an in-frame change does."""
    unweighed = gene.case.situation.kind in DISRUPTIVE and gene.evidence == 0
    return unweighed or gene.status in (Status.MANUAL_REVIEW, Status.CONFLICT)


def _lacks_score(gene: Decision) -> bool:
    return gene.status in (Status.NO_SCORE, Status.AMBIGUOUS) or Note.NMD_TRANSCRIPT in gene.notes


def is_echo(name: str, decision: Decision, other_name: str, other: Decision) -> bool:
    """Of two genes with the same amino-acid change: whether one is an unscored readthrough."""
    situation, real = decision.case.situation, other.case.situation
    is_readthrough = other_name != name and other_name in name.split("-")
    is_lesser = situation.rank < Rank.MANE_PLUS_CLINICAL <= real.rank < Rank.CONFIGURED
    is_scored = real.missense and not _lacks_score(other)
    return (is_readthrough or is_lesser) and _lacks_score(decision) and is_scored


def needs_peers(first: Decision) -> bool:
    """Among unranked isoforms, which may be many, the strongest PP3 is not looked for."""
    return first.case.situation.rank is not Rank.NONE or first.evidence < 0


def across_transcripts(first: Decision, *peers: Decision) -> tuple[int, Decision]:
    """Which of a gene's principal transcripts speaks for it. BP4 needs them all."""
    is_ranked = first.case.situation.rank is not Rank.NONE
    each = [first, *peers]
    others = [peer for peer in peers if is_ranked or not _lacks_score(peer)] or [first]
    strongest = max(others, key=lambda peer: peer.evidence)
    note = Note.TRANSCRIPTS_DISAGREE
    if first.evidence > 0:
        return 0, first.noting(note) if any(peer.evidence < 0 for peer in others) else first
    if strongest.evidence > 0 and first.evidence < 0:
        return 0, first.overruled(Status.CONFLICT, note)
    if strongest.evidence > 0 and first.status in (Status.INDETERMINATE, Status.NO_SCORE):
        return each.index(strongest), strongest.noting(note)
    weakest = min(others, key=lambda peer: (peer.status.precedence, -peer.evidence))
    if first.evidence < weakest.evidence <= 0:
        return each.index(weakest), weakest.guarded(first.evidence, note)
    return 0, first


def beside(chosen: Decision, other: Decision) -> Decision | None:
    """Another transcript may not claim what the one that speaks for the gene rules out."""
    situation = chosen.case.situation
    if situation.kind is Kind.NULL:
        return other.overruled(Status.NOT_APPLICABLE, Note.NULL_VARIANT)
    if other.basis == "splice" and other.evidence > 0:
        return other
    if other.case.situation.kind is not situation.kind:
        return None
    if situation.principal_kind:
        return other.overruled(Status.MANUAL_REVIEW, Note.MINOR_ISOFORM)
    if other.evidence and not chosen.evidence and Note.TRANSCRIPTS_DISAGREE in chosen.notes:
        return other.overruled(Status.MANUAL_REVIEW, Note.TRANSCRIPTS_DISAGREE)
    return other


def despite_hidden(printed: Decision, own: Decision | None, gene: Decision) -> Decision:
    """Transcripts that VEP leaves out can take a code away, but give none.

    `own` and `gene` are what this transcript and its gene get once those are counted.
    """
    if (own or gene).evidence == printed.evidence:
        return printed
    if own:
        return own
    reasons = gene.notes & {Note.MINOR_ISOFORM} or {Note.OTHER_CONSEQUENCE}
    return printed.overruled(Status.MANUAL_REVIEW, *reasons)


def for_untied_allele(rule: Rule, situation: Situation, is_annotated: bool) -> Decision:
    """Where annotations may or may not be this allele's, nothing that they would give is given."""
    note = Note.AMBIGUOUS_ALLELE if is_annotated else Note.UNANNOTATED_ALLELE
    return Decision(Case(rule, situation, ()), Status.AMBIGUOUS, rule=rule.name).noting(note)
