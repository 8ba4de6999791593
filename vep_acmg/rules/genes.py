"""Several decisions made into one: a gene's principal transcripts, and an allele's genes.

These are the end of step 2, and step 7, of docs/calls.md.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from vep_acmg.model import Field, Gene, Transcript
from vep_acmg.rules.consequences import CODING, DISRUPTIVE, Kind
from vep_acmg.rules.decision import Case, Decision, Status
from vep_acmg.rules.notes import Note
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.traits import Rank
from vep_acmg.rules.transcripts import Situation

# Readthroughs are found by comparing every pair of genes. No real allele is missense in so many.
_MOST_COMPARED_GENES = 49
# Small RNA genes that some releases class as long non-coding, or as pseudogenes. The id is TERC's.
_SMALL_RNA = re.compile(r"RMRP|RPPH1|TERC|ENSG00000270141|RN7S[KL]\d?|RNU\d.*")
_NOTHING_TO_SAY = (Status.NOT_APPLICABLE, Status.NO_SCORE, Status.INDETERMINATE)


def needs_peers(first: Decision) -> bool:
    """Whether the gene's other principal transcripts are judged too.

    Among unranked isoforms, which may be many, BP4 is checked, but a stronger PP3 is not sought.
    """
    return _is_ranked(first) or first.gives_bp4


def across_transcripts(first: Decision, *peers: Decision) -> tuple[int, Decision]:
    """Which of a gene's principal transcripts speaks for it, and how. BP4 needs them all."""
    each, note = [first, *peers], Note.TRANSCRIPTS_DISAGREE
    others = [peer for peer in peers if _is_ranked(first) or not lacks_score(peer)] or [first]
    strongest = max(others, key=lambda peer: peer.evidence)
    if first.gives_pp3:
        if strongest.evidence > first.evidence:
            first = replace(first, stronger_peer=strongest.evidence)
        return 0, first.noting(note) if any(peer.gives_bp4 for peer in others) else first

    if strongest.gives_pp3 and first.gives_bp4:
        return 0, first.overruled(Status.CONFLICT, note)
    if strongest.gives_pp3 and first.status in (Status.INDETERMINATE, Status.NO_SCORE):
        return each.index(strongest), strongest.noting(note)

    weakest = min(others, key=_by_caution)
    if first.gives_bp4 and weakest.strength < first.strength:
        return each.index(weakest), weakest.guarded(first.evidence, note)
    return 0, first


def _is_ranked(decision: Decision) -> bool:
    return decision.case.situation.rank is not Rank.NONE


def _by_caution(decision: Decision) -> tuple[int, int]:
    """Sorts a status before a code, and a weaker BP4 before a stronger."""
    return decision.status.precedence, -decision.evidence


def lacks_score(gene: Decision) -> bool:
    return gene.status in (Status.NO_SCORE, Status.AMBIGUOUS) or Note.NMD_TRANSCRIPT in gene.notes


def readthroughs(genes: Mapping[str, tuple[Transcript, Decision]]) -> set[str]:
    """The genes that have no say: they have no score, and repeat the change of one that has."""
    missense = {
        name: (transcript.change, decision)
        for name, (transcript, decision) in genes.items()
        if decision.case.situation.kind is Kind.MISSENSE
    }
    if len(missense) > _MOST_COMPARED_GENES:
        return set()
    return {
        name
        for name, (change, decision) in missense.items()
        for other_name, (other_change, other) in missense.items()
        if change and change == other_change and _is_echo(name, decision, other_name, other)
    }


def _is_echo(name: str, decision: Decision, other_name: str, other: Decision) -> bool:
    """A readthrough is named after its two genes, or lacks the MANE transcript of the real one."""
    situation, real = decision.case.situation, other.case.situation
    is_named_after = other_name in name.split("-")
    is_lesser = situation.rank < Rank.MANE_PLUS_CLINICAL and real.rank in (
        Rank.MANE_PLUS_CLINICAL,
        Rank.MANE_SELECT,
    )
    is_scored = real.missense and not lacks_score(other)
    return (is_named_after or is_lesser) and lacks_score(decision) and is_scored


def is_bystander(
    gene: Gene, situation: Situation, rule: Rule, has_panel: Callable[[str, str], bool]
) -> bool:
    """Whether the allele's place in this gene's exons is no reason to withhold another's BP4.

    That is so if they are only of long non-coding, unconfirmed, NMD or pseudogene transcripts. A
    small RNA gene, or a gene with a rule or a panel, is known to matter whatever its biotype.
    """
    if not situation.only_inert_exons or situation.null_somewhere:
        return False
    if rule.gene or rule.specification or _SMALL_RNA.fullmatch(gene.name):
        return False
    return not any(
        has_panel(each.symbol, each.gene_id) or _may_be_small_rna(each) for each in gene.transcripts
    )


def _may_be_small_rna(entry: Transcript) -> bool:
    """SnpEff calls each of RefSeq's non-coding transcripts a pseudogene, a microRNA's too."""
    return entry[Field.BIOTYPE].lower() == "pseudogene" and entry.id.startswith(("NR_", "XR_"))


def as_bystander(situation: Situation) -> Situation:
    return replace(situation, exonic_somewhere=False)


def has_nothing_to_say(transcript: Transcript, bystander: Decision) -> bool:
    """Whether a judged bystander counts as unjudged. A code, a doubt or a coding intron counts."""
    if bystander.status not in _NOTHING_TO_SAY or Note.SPLICE_PREDICTED in bystander.notes:
        return False
    return transcript.traits.inert or lacks_score(bystander)


def across_genes(
    judged: tuple[Decision, ...], unjudged: tuple[Situation, ...]
) -> tuple[int, Decision, list[Decision]]:
    """Which gene speaks for the allele, the allele's decision, and each judged gene's own.

    The gene that speaks bears any note that explains the allele's decision.

    Gate: where the allele lies in one gene only, that gene's decision stands without asking.
    """
    own = list(judged)
    if any(each.kind in CODING for each in (*unjudged, *(g.case.situation for g in judged))):
        own = list(map(_unless_upstream, judged))
    speaker = _speaker(own)
    at = own.index(speaker)
    if speaker.gives_bp4 and (bar := _bar_to_bp4(own, unjudged)):
        own[at] = speaker.noting(bar)
        return at, speaker.overruled(Status.MANUAL_REVIEW, bar), own
    return at, speaker, own


def _unless_upstream(gene: Decision) -> Decision:
    """The scores of an allele that is coding in one gene say nothing of another's promoter."""
    if gene.case.situation.kind is not Kind.UPSTREAM:
        return gene
    return gene.overruled(Status.NOT_APPLICABLE, Note.CODING_IN_OTHER_GENE)


def _speaker(judged: Sequence[Decision]) -> Decision:
    """The strongest PP3, or else the most cautious of the missense genes. Ties go to the first."""
    strongest = max(judged, key=lambda gene: gene.evidence)
    if strongest.gives_pp3:
        return strongest
    missense = [gene for gene in judged if gene.case.situation.missense]
    return min(missense or judged, key=_by_caution)


def _bar_to_bp4(judged: Sequence[Decision], unjudged: Collection[Situation]) -> Note | None:
    """Why the allele might harm another gene, if it might."""
    if any(gene.null_somewhere for gene in (*unjudged, *(each.case.situation for each in judged))):
        return Note.NULL_IN_OTHER_GENE
    unscored = (gene.case.situation for gene in judged if lacks_score(gene))
    if any(gene.exonic_somewhere for gene in (*unjudged, *unscored)):
        return Note.EXONIC_IN_OTHER_GENE
    return Note.REVIEW_IN_OTHER_GENE if any(map(may_harm, judged)) else None


def may_harm(gene: Decision) -> bool:
    """A low splice score says nothing of what a stop loss or an in-frame change does."""
    is_unweighed = gene.case.situation.kind in DISRUPTIVE and not gene.gives_code
    return is_unweighed or gene.status in (Status.MANUAL_REVIEW, Status.CONFLICT)


def for_untied_allele(
    rule: Rule, situation: Situation, *, is_annotated: bool, is_lifted: bool, may_be_judged: bool
) -> Decision | None:
    """Step 1: where entries may or may not be this allele's, nothing that they would give is given.

    The gene is named if the allele may be in one of its exons, or `may_be_judged` there.
    """
    if not rule.wanted or not (may_be_judged or situation.exonic_somewhere):
        return None
    note = Note.AMBIGUOUS_ALLELE if is_annotated else Note.UNANNOTATED_ALLELE
    if is_lifted:
        note = Note.LIFTED_ALLELE
    return Decision(Case(rule, situation, ()), Status.AMBIGUOUS, rule=rule.name).noting(note)


def beside(chosen: Decision, other: Decision) -> Decision | None:
    """For the plugin: another transcript may not claim what the one that speaks rules out."""
    situation = chosen.case.situation
    if situation.kind is Kind.NULL:
        return other.overruled(Status.NOT_APPLICABLE, Note.NULL_VARIANT)
    if other.basis == "splice" and other.gives_pp3:
        return other
    if other.case.situation.kind is not situation.kind:
        return None
    if situation.principal_kind:
        return other.overruled(Status.MANUAL_REVIEW, Note.MINOR_ISOFORM)
    if other.gives_code and not chosen.gives_code and Note.TRANSCRIPTS_DISAGREE in chosen.notes:
        return other.overruled(Status.MANUAL_REVIEW, Note.TRANSCRIPTS_DISAGREE)
    return other


def hides_its_splicing(other: Transcript, transcript: Transcript) -> bool:
    """For the plugin: another isoform's missense would be judged in this transcript's place.

    The transcript's own splice call is made without those.
    """
    return other.traits.called_missense and other.feature != transcript.feature


def despite_hidden(printed: Decision, own: Decision | None, gene: Decision) -> Decision:
    """For the plugin: transcripts that VEP leaves out can take a code away, but give none.

    `own` and `gene` are what this transcript and its gene get once those are counted.
    """
    if (own or gene).evidence == printed.evidence:
        return printed
    if own:
        return own
    reasons = gene.notes & {Note.MINOR_ISOFORM} or {Note.OTHER_CONSEQUENCE}
    return printed.overruled(Status.MANUAL_REVIEW, *reasons)
