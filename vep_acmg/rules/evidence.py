"""From one gene's scores to its call, in the order of docs/calls.md.

    Which variants are judged                is_judged
    4. Apply the cut-offs, or take a vote    apply_cutoffs, and cutoffs.py
    5. Weigh splicing                        weigh_splicing
    6. Check that BP4 is safe                check_bp4_is_safe
    Variants that the scores do not cover    flag_variants_not_covered

`decide` takes a case through them. A decision is never changed in place: `noting` gives a copy
with a note, and `overruled` a copy with another status and no code.
"""

from collections.abc import Collection, Container, Iterable

from msgspec.structs import replace

from vep_acmg.model import BAD, NO_SCORE, UNTIED
from vep_acmg.rules.conditions import Doubt, Facts, OnTool
from vep_acmg.rules.consequences import PROTEIN_CHANGES, Kind
from vep_acmg.rules.cutoffs import weigh, weigh_protein
from vep_acmg.rules.decision import Case, Decision, Status, Weighing
from vep_acmg.rules.notes import Note
from vep_acmg.rules.rule import Clause, Rule
from vep_acmg.rules.tools import SPLICE_TOOL

# Which variants are judged


def is_judged(case: Case) -> bool:
    """Whether the allele gets a call in this gene.

    Every allele that is missense on some transcript does, and so does one whose codon a second SNV
    changes. Any other needs a score that its rule reads, or a rule that leaves it to a person.
    One whose consequence is unknown, or that could not be looked up, is not passed over in silence.
    """
    if not case.rule.wanted:
        return False
    if case.situation.missense_somewhere or Note.CODON_CHANGED_TWICE in case.notes:
        return True
    if case.situation.for_a_person is Note.CONSEQUENCE_UNKNOWN:
        return True
    if Note.UNPLACED_ALLELE in case.notes and case.rule.tools_for(case.situation.kind):
        return True
    return _has_something_to_weigh(case)


def kinds_judged_without_scores(rules: Collection[Rule]) -> list[Kind]:
    """Gate: the plugin asks about an allele with no score only if it has such a consequence."""
    return [
        kind
        for kind in Kind
        if kind is Kind.MISSENSE or any(rule.asks_a_person(kind) for rule in rules)
    ]


def _has_something_to_weigh(case: Case) -> bool:
    if case.rule.asks_a_person(case.situation.kind):
        return True
    read = case.rule.tools_for(case.situation.kind)
    return any(tool in read and band is not NO_SCORE for tool, band in case.bands)


def tools_shown(read: Container[str], kind: Kind, tools: Iterable[str]) -> list[str]:
    """The tools whose scores are shown: all for missense, and otherwise those the rule reads."""
    return [tool for tool in tools if kind is Kind.MISSENSE or tool in read]


# The steps, in order


def decide(case: Case) -> Decision:
    """The call for one allele in one gene. A null variant is for PVS1, and gets no PP3 or BP4."""
    if case.rule.alternatives:
        return _apply_each_specification(case)

    if case.situation.kind is Kind.NULL:
        decision = Decision(case, Status.NOT_APPLICABLE).noting(Note.NULL_VARIANT)
    elif Note.PSEUDOGENE in case.situation.notes:
        decision = Decision(case, Status.NOT_APPLICABLE)
    elif case.situation.kind is Kind.MISSENSE or _has_something_to_weigh(case):
        decision = _weigh_scores(case)
    else:
        decision = _without_scores(case)
    decision = flag_variants_not_covered(decision)
    decision = cap_strength(decision)
    return replace(_note_caveats(decision), rule=case.rule.name)


def _weigh_scores(case: Case) -> Decision:
    """Steps 4, 5 and 6, with the trace of both lines of evidence."""
    facts = Facts(dict(case.bands), case.situation.splice_region, case.site)
    protein = apply_cutoffs(case, facts)
    splice = weigh(case, _splice_clause(case), facts, "splice")
    decision = weigh_splicing(protein, splice, facts)
    decision = check_bp4_is_safe(decision, facts)
    return replace(decision, weighings=protein.weighings + splice.weighings)


def _without_scores(case: Case) -> Decision:
    """The status of a variant that is not missense on this transcript, and has nothing to weigh."""
    if case.situation.missense_somewhere:
        return Decision(case, Status.NOT_APPLICABLE).noting(Note.NMD_TRANSCRIPT)
    # Such a variant is not judged, so only a caller who asks after it by name gets this far.
    if any(clause.has_ladder for clause in case.rule.clauses(case.situation.kind)):
        return Decision(case, Status.NO_SCORE)
    return Decision(case, Status.NOT_APPLICABLE)


def _kind_of_change(case: Case) -> Kind:
    """The consequence that picks the rule's clause. A deletion of one residue has its own."""
    if case.situation.kind is Kind.INFRAME and case.site.single_aa_deletion:
        return Kind.SINGLE_AA_DELETION
    return case.situation.kind


# 4. Apply the cut-offs, or take a vote


def apply_cutoffs(case: Case, facts: Facts) -> Decision:
    """The call from the protein scores alone.

    A transcript that undergoes NMD gives no evidence about the protein. A variant that is missense
    only on a minor isoform is left to a person, whatever its scores.
    """
    situation = case.situation
    clause = Clause() if situation.nmd else case.rule.protein.get(_kind_of_change(case), Clause())
    protein = weigh_protein(case, clause, facts)
    is_minor_isoform = situation.principal_kind is not None
    if is_minor_isoform:
        return protein.overruled(Status.MANUAL_REVIEW, Note.MINOR_ISOFORM)
    if situation.nmd and situation.kind is Kind.MISSENSE:
        return protein.noting(Note.NMD_TRANSCRIPT)
    return protein


# 5. Weigh splicing


def _splice_clause(case: Case) -> Clause:
    """The rule for splicing. It goes by the principal transcript, if the variant lies in that."""
    kind = case.situation.principal_kind
    if kind is None or kind is Kind.OUTSIDE:
        kind = _kind_of_change(case)
    return case.rule.splice.get(kind, Clause())


def weigh_splicing(protein: Decision, splice: Decision, facts: Facts) -> Decision:
    """One call from the protein's and the splice call. The two are never added together.

    A splice PP3 takes the place of the protein's call, unless that is a PP3 at least as strong.
    Short of a PP3, splicing gives a missense variant no code.
    """
    protein_pp3_stands = protein.gives_pp3 and protein.strength >= splice.strength
    if splice.gives_pp3 and not protein_pp3_stands:
        return _give_splice_pp3(protein, splice)

    if protein.case.situation.kind is Kind.MISSENSE:
        decision = protein
    else:
        decision = _combine_when_not_missense(protein, splice, facts)
    if decision.case.rule.splicing and not decision.gives_pp3:
        return _flag_predicted_splice_effect(decision, splice, facts)
    return decision


def _give_splice_pp3(protein: Decision, splice: Decision) -> Decision:
    """The splice PP3, which cancels a protein BP4.

    Of the protein's notes, only those stay which say that it might yet earn a stronger code.
    """
    still_open = protein.notes & {Note.RULE_NEEDS_REVIEW, Note.AMBIGUOUS_SCORE}
    decision = replace(
        protein,
        status=Status.MET,
        evidence=splice.evidence,
        basis=splice.basis,
        notes=splice.notes | still_open,
    )
    if protein.gives_bp4:
        return decision.guarded(protein.evidence, Note.SPLICE_CANCELS_BP4)
    return decision


def _combine_when_not_missense(protein: Decision, splice: Decision, facts: Facts) -> Decision:
    """The call for any other consequence, where a low splice score may give BP4 on its own.

    It never does so for a change to the protein, which a splice score cannot assess.
    """
    if protein.gives_pp3 and splice.gives_bp4:
        return protein.overruled(Status.CONFLICT)
    changes_protein = protein.case.situation.kind in PROTEIN_CHANGES
    if changes_protein and splice.gives_bp4 and not protein.gives_code:
        splice = splice.overruled(Status.MANUAL_REVIEW, Note.PROTEIN_UNWEIGHED)

    if protein.status is Status.NOT_APPLICABLE:  # Splicing is all that the rule goes by.
        (weighing,) = splice.weighings
        is_low = facts.band(SPLICE_TOOL).points < 0
        if splice.status is Status.INDETERMINATE and is_low and not weighing.clause.bp4:
            return splice.overruled(Status.NOT_APPLICABLE)
        return splice
    if protein.status is Status.CONFLICT:
        return protein
    if splice.gives_bp4 and splice.strength > protein.strength:
        return splice
    return protein


def _flag_predicted_splice_effect(decision: Decision, splice: Decision, facts: Facts) -> Decision:
    """A call without PP3, sent to a person if an effect on splicing is predicted all the same.

    The exception is a rule that sets its own, higher cut-off for SpliceAI. Under that cut-off the
    call stands, with a note.
    """
    (weighing,) = splice.weighings
    if facts.band(SPLICE_TOOL).points > 0:
        if _is_under_own_cutoff(weighing):
            return decision.noting(Note.SPLICE_PREDICTED)
        needs_review = True
    else:
        is_under_review = decision.status is Status.MANUAL_REVIEW
        needs_review = not is_under_review and _score_calls_for_review(weighing)
    if needs_review:
        return decision.overruled(Status.MANUAL_REVIEW, Note.SPLICE_PREDICTED).noting(*splice.notes)
    return decision


def _is_under_own_cutoff(splicing: Weighing) -> bool:
    """Whether the rule's PP3 has cut-offs for SpliceAI on this variant, and it meets none of them.

    A cut-off that is only for, say, the splice region is none for a variant outside it.
    """
    without_scores = replace(splicing.facts, bands={})
    cutoffs = [
        condition
        for rung in splicing.clause.pp3
        if rung.condition.check(without_scores) is not False
        for condition in rung.condition.walk()
        if isinstance(condition, OnTool) and condition.tool == SPLICE_TOOL
    ]
    if not cutoffs:
        return False
    return not any(cutoff.check(splicing.facts) is True for cutoff in cutoffs)


def _score_calls_for_review(splicing: Weighing) -> bool:
    """Whether a splice PP3 waits for a person's word, in a condition that has a score in it."""
    for rung, truth in splicing.checks:
        waits_for_a_person = isinstance(truth, Doubt) and truth.reviews
        if rung.is_pp3 and waits_for_a_person and rung.condition.needs():
            return True
    return False


# 6. Check that BP4 is safe


def check_bp4_is_safe(decision: Decision, facts: Facts) -> Decision:
    """The decision, with its BP4 withheld if the variant may do harm that the score cannot see.

    That is so if it is null, stop-lost or in-frame on another protein-coding transcript; if a high
    SpliceAI score may or may not be this gene's; or if it is in a splice region and has no SpliceAI
    score. Any other protein BP4 without a SpliceAI score is given, with a note.
    """
    if not decision.gives_bp4:
        return decision
    situation, uses_spliceai = decision.case.situation, decision.case.rule.splicing
    if situation.disrupted_elsewhere:
        return decision.overruled(Status.MANUAL_REVIEW, Note.OTHER_CONSEQUENCE)

    # The note is of a high score in a field that only looks like SpliceAI's.
    is_unexplained = (
        Note.SPLICE_UNTIED in decision.case.notes and facts.band(SPLICE_TOOL).points <= 0
    )
    if uses_spliceai and is_unexplained:
        return decision.overruled(Status.MANUAL_REVIEW, Note.SPLICE_UNTIED)
    if decision.basis == "splice" or (uses_spliceai and facts.has_score(SPLICE_TOOL)):
        return decision
    if uses_spliceai and facts.band(SPLICE_TOOL) is UNTIED:
        return decision.overruled(Status.MANUAL_REVIEW, Note.SPLICE_UNTIED)
    decision = decision.noting(Note.SPLICE_UNCHECKED)
    if situation.splice_region or situation.principal_splice_region:
        return decision.overruled(Status.MANUAL_REVIEW, Note.SPLICE_REGION)
    return decision


# Variants that the scores do not cover


def flag_variants_not_covered(decision: Decision) -> Decision:
    """The decision, sent to a person if the scores may be for another change than the patient's.

    That is so in a codon that a second variant changes, where the transcript differs from the
    genome, in a codon for selenocysteine, and where ANNOVAR leaves the consequence open. A
    mitochondrial gene has already lost the nuclear cut-offs, in scope.py, and gets a note here if
    that left nothing to weigh.
    """
    case = decision.case
    if case.rule.mitochondrial and any(not each.clause.has_ladder for each in decision.grounds):
        decision = decision.noting(Note.MITOCHONDRIAL)
    for note in (
        Note.CODON_CHANGED_TWICE,
        Note.OTHER_REFERENCE,
        Note.SELENOCYSTEINE,
        Note.CONSEQUENCE_UNKNOWN,
        Note.POSSIBLE_SPLICE_SITE,
    ):
        if note is case.situation.for_a_person or note in case.notes:
            decision = decision.overruled(Status.MANUAL_REVIEW, note)
    return decision


# What a config adds: docs/config.md and docs/gene-rules.md


def cap_strength(decision: Decision) -> Decision:
    """The decision, with its code lowered to the config's `max_strength`."""
    capped = decision.case.rule.caps.limit(decision.evidence)
    if capped == decision.evidence:
        return decision
    return replace(decision, evidence=capped).guarded(decision.evidence, Note.CAPPED)


def _note_caveats(decision: Decision) -> Decision:
    """The decision, with the notes that change no call."""
    case = decision.case
    if any(weighing.lacks_calibration for weighing in decision.weighings):
        decision = decision.noting(Note.NO_CALIBRATION)
    if decision.gives_code and any(weighing.unchecked for weighing in decision.grounds):
        decision = decision.noting(Note.UNCHECKED_CONDITION)
    if any(band is BAD for _, band in case.bands):
        decision = decision.noting(Note.BAD_VALUE)
    # That note is only for a call whose BP4 it has barred.
    notes = [note for note in case.notes if note is not Note.SPLICE_UNTIED]
    return decision.noting(*case.situation.notes, *notes)


def _apply_each_specification(case: Case) -> Decision:
    """The call in a gene that has several specifications, which is for a person if they disagree.

    They disagree if only some of them judge the variant. `indeterminate` under one and
    `not_applicable` under another is no disagreement, and is shown as `indeterminate`.
    """
    cases = [replace(case, rule=rule) for rule in case.rule.alternatives]
    judged = [each for each in cases if is_judged(each)]
    decisions = [decide(each) for each in judged or cases]
    shown = next((each for each in decisions if each.status is Status.INDETERMINATE), decisions[0])
    weighings = tuple(weighing for each in decisions for weighing in each.weighings)
    decision = replace(shown, case=case, rule=case.rule.name, weighings=weighings)
    if not judged or (len(judged) == len(cases) and _agree(decisions)):
        return decision
    return decision.overruled(Status.MANUAL_REVIEW, Note.SPECIFICATIONS_DISAGREE)


def _agree(decisions: list[Decision]) -> bool:
    if {each.status for each in decisions} == {Status.INDETERMINATE, Status.NOT_APPLICABLE}:
        return True
    return len({(each.status, each.evidence) for each in decisions}) == 1
