"""What a call would be if its doubts were cleared, found by asking the rules again.

Nothing here changes a call.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Final, NamedTuple

from msgspec.structs import replace

from vep_acmg.model import UNTIED, Gene
from vep_acmg.rules import evidence, genes
from vep_acmg.rules.conditions import Doubt, Facts, NeedsReview, Truth
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.decision import Case, Decision, Status
from vep_acmg.rules.notes import Note
from vep_acmg.rules.rule import Clause, Ladder, Rule, Rung
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.rules.transcripts import Situation, may_be_judged, shortlist


class _Answered(NeedsReview, frozen=True):
    """A condition on which a person has given their word."""

    is_met: bool = False

    def check(self, facts: Facts) -> Truth:
        return self.is_met


class Clearing(NamedTuple):
    """A way in which a doubt may be cleared."""

    finding: str  # What a person would have to find, as it follows "if".
    apply: Callable[[Decision], Decision]


def _in_situation(**changes: object) -> Callable[[Decision], Decision]:
    def apply(decision: Decision) -> Decision:
        case = decision.case
        return evidence.decide(replace(case, situation=replace(case.situation, **changes)))

    return apply


def _alone_in_codon(decision: Decision) -> Decision:
    notes = tuple(note for note in decision.case.notes if note != Note.CODON_CHANGED_TWICE)
    return evidence.decide(replace(decision.case, notes=notes))


def _as_principal(decision: Decision) -> Decision:
    notes = tuple(note for note in decision.case.situation.notes if note != Note.MINOR_ISOFORM)
    return _in_situation(principal_kind=None, notes=notes)(decision)


def _without_veto(decision: Decision) -> Decision:
    def change(clause: Clause) -> Clause:
        vote = clause.consensus
        return replace(clause, consensus=replace(vote, veto=False)) if vote else clause

    return _with_clauses(decision.case, change)


def _by_protein_alone(decision: Decision) -> Decision:
    """The call with no effect on splicing. A splice BP4 that may yet be met stays for a person."""
    if _may_earn_splice_bp4(decision):
        return replace(decision, notes=decision.notes - {Note.SPLICE_PREDICTED})
    facts = decision.weighings[0].facts
    case = replace(decision.case, rule=decision.weighings[0].rule)
    protein = evidence.check_bp4_is_safe(evidence.apply_cutoffs(case, facts), facts)
    return evidence.cap_strength(replace(protein, case=decision.case))


def _may_earn_splice_bp4(decision: Decision) -> bool:
    if decision.case.situation.kind is Kind.MISSENSE:  # Splicing alone gives it no BP4.
        return False
    checks = (c for each in decision.weighings if each.basis == "splice" for c in each.checks)
    return any(not rung.is_pp3 and truth is not False for rung, truth in checks)


def _lifting(note: Note) -> Callable[[Decision], Decision]:
    """A clearing for a note that was the last step to take a code away."""

    def apply(decision: Decision) -> Decision:
        points = next(guard.points for guard in decision.guards if guard.note == note)
        met = replace(decision, status=Status.MET, evidence=points, notes=decision.notes - {note})
        return evidence.cap_strength(met)

    return apply


def _protein_is_unharmed(decision: Decision) -> Decision:
    met = _lifting(Note.PROTEIN_UNWEIGHED)(decision)
    return evidence.check_bp4_is_safe(met, decision.weighings[0].facts)


# These change the case, which is then decided afresh.
OF_THE_CASE: Final = {
    Note.CODON_CHANGED_TWICE: Clearing("this SNV is alone on its haplotype", _alone_in_codon),
    Note.OTHER_REFERENCE: Clearing(
        "the change is as annotated, and the scores are for it", _in_situation(for_a_person=None)
    ),
    Note.POSSIBLE_SPLICE_SITE: Clearing(
        "it is in no transcript's splice site", _in_situation(for_a_person=None)
    ),
    Note.MINOR_ISOFORM: Clearing("that isoform does matter", _as_principal),
    Note.VETO: Clearing("the opposing score is set aside", _without_veto),
    Note.OTHER_CONSEQUENCE: Clearing(
        "that other change is harmless", _in_situation(disrupted_elsewhere=False)
    ),
}
_NO_SPLICING = "an effect on splicing is ruled out"
# These undo one step of a decision that was sent to a person, so they come last.
_OF_THE_DECISION: Final = {
    Note.SPLICE_PREDICTED: Clearing(_NO_SPLICING, _by_protein_alone),
    Note.PROTEIN_UNWEIGHED: Clearing("the protein is unharmed", _protein_is_unharmed),
    Note.SPLICE_UNTIED: Clearing(_NO_SPLICING, _lifting(Note.SPLICE_UNTIED)),
    Note.SPLICE_REGION: Clearing(_NO_SPLICING, _lifting(Note.SPLICE_REGION)),
}
# With one of these, a level may wait for a person's word or for a score.
OPEN_QUESTIONS: Final = frozenset(
    {Note.RULE_NEEDS_REVIEW, Note.AMBIGUOUS_SCORE, Note.SPLICE_PREDICTED}
)
# With one of these, no finding lets the scores of this one rule speak for the variant.
_BEYOND_THE_SCORES: Final = frozenset(
    {
        Note.SELENOCYSTEINE,
        Note.CONSEQUENCE_UNKNOWN,
        Note.GENE_UNIDENTIFIED,
        Note.SPECIFICATIONS_DISAGREE,
        Note.CODING_IN_OTHER_GENE,
    }
)


class Cleared(NamedTuple):
    """A decision once some doubts are cleared. Clearing one may bring another to light."""

    findings: Mapping[Note, str]  # By the note that each clears.
    decision: Decision


def can_be_cleared(decision: Decision) -> bool:
    return decision.notes.isdisjoint(_BEYOND_THE_SCORES)


def with_case_cleared(decision: Decision) -> Cleared:
    """The decision without the doubts about which change, or which transcript, is meant."""
    return _clear(decision, OF_THE_CASE)


def with_all_cleared(decision: Decision) -> Cleared:
    """The decision without any doubt that has one way of being cleared."""
    return _clear(decision, OF_THE_CASE | _OF_THE_DECISION)


def _clear(decision: Decision, clearings: Mapping[Note, Clearing]) -> Cleared:
    findings: dict[Note, str] = {}
    while note := next((each for each in clearings if _holds_back(each, decision)), None):
        findings[note] = clearings[note].finding
        decision = clearings[note].apply(decision)
        if note in _OF_THE_DECISION:
            decision = evidence.flag_variants_not_covered(decision)
    return Cleared(findings, decision)


def _holds_back(note: Note, decision: Decision) -> bool:
    if note in _OF_THE_DECISION and decision.status is not Status.MANUAL_REVIEW:
        return False
    return note in decision.notes


def waits_for_own_splice_score(decision: Decision) -> bool:
    """Whether a call with no code passed over a SpliceAI score that may be this gene's."""
    if decision.status not in (Status.INDETERMINATE, Status.NO_SCORE):
        return False
    return decision.case.rule.splicing and (SPLICE_TOOL, UNTIED) in decision.case.bands


def open_rungs(decision: Decision) -> dict[Rung, Doubt]:
    """The levels that are neither met nor ruled out, and are stronger than any that is met."""
    return {
        rung: truth
        for weighing in decision.weighings
        for rung, truth in weighing.checks
        if isinstance(truth, Doubt)
        if not any(met.points / rung.points >= 1 for met in weighing.met)
    }


def if_settled(decision: Decision, met: Collection[Rung], failed: Collection[Rung]) -> Decision:
    """The decision if a person finds that some levels' conditions are met, and others are not."""

    answers = {
        rung: _Answered("", tuple(rung.condition.reads()), is_met=rung in met)
        for rung in (*met, *failed)
    }

    def settled(ladder: Ladder) -> Ladder:
        return tuple(r._replace(condition=answers.get(r, r.condition)) for r in ladder)

    return _with_clauses(
        decision.case,
        lambda clause: replace(clause, pp3=settled(clause.pp3), bp4=settled(clause.bp4)),
    )


def opposed_for_want_of_a_score(decision: Decision, rung: Rung) -> list[Rung]:
    """The other code's levels that only a missing score leaves open. They hold this level back."""
    rungs = open_rungs(decision).items()
    return [each for each, doubt in rungs if each.is_pp3 != rung.is_pp3 and not doubt.reviews]


def if_only(decision: Decision, *, pp3: bool) -> Decision:
    """The decision on a conflict, if the evidence for the other code is set aside."""
    opposed = [
        rung for each in decision.weighings for rung, _ in each.checks if rung.is_pp3 is not pp3
    ]
    return if_settled(decision, (), opposed)


def on_its_own(decision: Decision) -> Decision:
    """The decision on the judged transcript, with no regard to other transcripts' or genes'."""
    return evidence.decide(decision.case)


def is_opposed_by_peer(decision: Decision) -> bool:
    """Whether a conflict is between this transcript's BP4 and another principal one's PP3."""
    is_conflict = decision.status is Status.CONFLICT and Note.TRANSCRIPTS_DISAGREE in decision.notes
    return is_conflict and on_its_own(decision).gives_bp4


def under_each_specification(decision: Decision) -> list[Decision]:
    case = decision.case
    return [evidence.decide(replace(case, rule=rule)) for rule in case.rule.alternatives]


def situations_in(gene: Gene, decision: Decision | None) -> list[Situation]:
    """The allele's situation in a gene, or those that it may have if it is not judged there."""
    return [decision.case.situation] if decision else [*shortlist(gene.traits()).values()]


def is_bar_to_bp4(note: Note, gene: Gene, decision: Decision | None) -> bool:
    """Whether a person should look at this gene, where step 7 withheld a BP4 with this note.

    It is asked only of the genes that had a say there, which no bystander or readthrough has.
    """
    if note is Note.REVIEW_IN_OTHER_GENE:
        return bool(decision and genes.may_harm(decision))
    if not may_be_judged(gene.traits()):
        return False
    situations = situations_in(gene, decision)
    if note is Note.NULL_IN_OTHER_GENE:
        return any(each.null_somewhere for each in situations)
    is_unscored = not decision or genes.lacks_score(decision)
    return is_unscored and any(each.exonic_somewhere for each in situations)


def _with_clauses(case: Case, change: Callable[[Clause], Clause]) -> Decision:
    def changed(rule: Rule) -> Rule:
        return replace(
            rule,
            protein={kind: change(clause) for kind, clause in rule.protein.items()},
            splice={kind: change(clause) for kind, clause in rule.splice.items()},
            alternatives=tuple(map(changed, rule.alternatives)),
        )

    return evidence.decide(replace(case, rule=changed(case.rule)))
