"""From one gene's scores to the decision: the vote, splicing, and the guards on BP4."""

from collections.abc import Container, Iterable

from msgspec.structs import replace

from vep_acmg.model import BAD, NO_SCORE, UNTIED
from vep_acmg.rules.conditions import Doubt, Facts, IsMissing, OnTool, Truth, merge_doubts
from vep_acmg.rules.consequences import PROTEIN_CHANGES, Kind
from vep_acmg.rules.decision import Case, Decision, Status, Weighing
from vep_acmg.rules.notes import MISSING_PREFIX, Note
from vep_acmg.rules.rule import Clause, Consensus, Rule, Rung
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.rules.transcripts import Situation

_NO_CLAUSE = Clause()
_NO_CODE_EITHER_WAY = {(Status.INDETERMINATE, 0), (Status.NOT_APPLICABLE, 0)}
# The change that the scores are for is not, or may not be, the one that the person has.
_FOR_A_PERSON = {Note.SELENOCYSTEINE, Note.OTHER_REFERENCE, Note.CODON_CHANGED_TWICE}


def is_judged(case: Case) -> bool:
    """One that is, or may be, missense always is; any other needs a score that the rule reads."""
    always = case.situation.missense_somewhere or Note.CODON_CHANGED_TWICE in case.notes
    return case.rule.wanted and (always or _can_be_weighed(case))


def tools_shown(read: Container[str], kind: Kind, tools: Iterable[str]) -> list[str]:
    """A missense variant shows every tool's score, and any other only those that the rule reads."""
    return [tool for tool in tools if kind is Kind.MISSENSE or tool in read]


def decide(case: Case) -> Decision:
    rule, situation = case.rule, case.situation
    if rule.alternatives:
        return _agreed(case)
    if situation.kind is Kind.NULL:
        decision = Decision(case, Status.NOT_APPLICABLE).noting(Note.NULL_VARIANT)
    elif situation.kind is Kind.MISSENSE or _can_be_weighed(case):
        decision = _judge(case)
    elif situation.missense_somewhere:
        decision = Decision(case, Status.NOT_APPLICABLE).noting(Note.NMD_TRANSCRIPT)
    else:  # Only a caller who asks after this very variant is told so.
        has_rule = any(clause.pp3 or clause.bp4 for clause in rule.clauses(situation.kind))
        decision = Decision(case, Status.NO_SCORE if has_rule else Status.NOT_APPLICABLE)
    if rule.mitochondrial and decision.grounds and not decision.grounds[0].checks:
        decision = decision.noting(Note.MITOCHONDRIAL)
    for note in sorted(_FOR_A_PERSON & {situation.for_a_person, *case.notes}):
        decision = decision.overruled(Status.MANUAL_REVIEW, note)
    if (capped := rule.caps.limit(decision.evidence)) != decision.evidence:
        decision = replace(decision, evidence=capped).guarded(decision.evidence, Note.CAPPED)
    if decision.evidence and any(ground.unchecked for ground in decision.grounds):
        decision = decision.noting(Note.UNCHECKED_CONDITION)
    if any(band is BAD for _, band in case.bands):
        decision = decision.noting(Note.BAD_VALUE)
    return replace(decision, rule=rule.name).noting(*situation.notes, *case.notes)


def _can_be_weighed(case: Case) -> bool:
    if case.rule.asks_a_person(case.situation.kind):
        return True
    read = case.rule.tools_for(case.situation.kind)
    return any(tool in read and band is not NO_SCORE for tool, band in case.bands)


def _clauses(case: Case) -> tuple[Clause, Clause]:
    """The protein clause and the splice clause that apply; either may be empty."""
    rule, situation, kind = case.rule, case.situation, case.situation.kind
    if kind is Kind.INFRAME and case.site.single_aa_deletion:
        kind = Kind.SINGLE_AA_DELETION
    protein = _NO_CLAUSE if situation.nmd else rule.protein.get(kind, _NO_CLAUSE)
    if situation.principal_kind not in (None, Kind.OUTSIDE):
        kind = situation.principal_kind or kind
    return protein, rule.splice.get(kind, _NO_CLAUSE)


def _judge(case: Case) -> Decision:
    facts = Facts(dict(case.bands), case.situation.splice_region, case.site)
    protein_clause, splice_clause = _clauses(case)
    seated = _with_fallbacks(protein_clause, case.rule, facts)
    protein = _weigh(case, seated, facts, "protein")
    if seated is not protein_clause and (vote := protein_clause.consensus):
        lacking = tuple(tool for tool in vote.tools if not facts.band(tool).scores)
        protein = replace(protein, voters=vote.tools, abstained=lacking).noting(Note.FALLBACK)
    splice = _weigh(case, splice_clause, facts, "splice")
    decision = _combined(case, protein, splice, splice_clause, facts)
    weighings = protein.weighings + splice.weighings
    if any(tool.uncalibrated for each in weighings for tool in each.calibrations()):
        decision = decision.noting(Note.NO_CALIBRATION)
    return replace(decision, weighings=weighings)


def _with_fallbacks(clause: Clause, rule: Rule, facts: Facts) -> Clause:
    """A sum that is unreadable, untied or not in the file at all does not call up its fallback."""
    if not (vote := clause.consensus):
        return clause
    seats = tuple(
        (facts.bands.get(tool) is NO_SCORE and rule.tools[tool].fallback) or tool
        for tool in vote.tools
    )
    if seats == vote.tools:
        return clause
    other = replace(vote, tools=seats)
    pp3, bp4 = (
        other.ladder(sign) if ladder == vote.ladder(sign) else ladder
        for sign, ladder in ((1, clause.pp3), (-1, clause.bp4))
    )
    return replace(clause, pp3=pp3, bp4=bp4, consensus=other)


def _combined(
    case: Case, protein: Decision, splice: Decision, splice_clause: Clause, facts: Facts
) -> Decision:
    rule, situation = case.rule, case.situation
    if situation.principal_kind:
        protein = protein.overruled(Status.MANUAL_REVIEW, Note.MINOR_ISOFORM)
    elif situation.nmd and situation.kind is Kind.MISSENSE:
        protein = protein.noting(Note.NMD_TRANSCRIPT)

    if splice.evidence > max(protein.evidence, 0):
        decision = replace(protein, status=Status.MET, evidence=splice.evidence, basis=splice.basis)
        pending = protein.notes & {Note.RULE_NEEDS_REVIEW, Note.AMBIGUOUS_SCORE}
        decision = replace(decision, notes=splice.notes | pending)
        if protein.evidence < 0:
            return decision.guarded(protein.evidence, Note.SPLICE_CANCELS_BP4)
        return decision
    if situation.kind is Kind.MISSENSE:
        decision = protein
    else:
        decision = _either(protein, splice, splice_clause, facts)
    if rule.splicing and decision.evidence <= 0:
        decision = _guard_splicing(decision, splice, facts)
    return _guard_bp4(decision, rule, situation, facts) if decision.evidence < 0 else decision


def _weigh(case: Case, clause: Clause, facts: Facts, basis: str) -> Decision:
    checks = tuple((rung, rung.condition.check(facts)) for rung in clause.pp3 + clause.bp4)
    trace = (Weighing(basis, case.rule, clause, facts, checks),)
    if not checks:
        return Decision(case, Status.NOT_APPLICABLE, basis=basis, weighings=trace)
    pp3, pp3_doubt = _climb(checks[: len(clause.pp3)])
    bp4, bp4_doubt = _climb(checks[len(clause.pp3) :])
    doubt = merge_doubts([pp3_doubt, bp4_doubt])
    decision = Decision(case, Status.MET, pp3 or bp4, basis, weighings=trace)
    if pp3 and bp4:
        decision = decision.overruled(Status.CONFLICT)
    elif pp3 or bp4:
        stronger, opposite = (pp3_doubt, bp4_doubt) if pp3 else (bp4_doubt, pp3_doubt)
        # A missing score that could meet the other code leaves a conflict open.
        needed = opposite.missing - {SPLICE_TOOL}
        if stronger.reviews or (needed and needed - _replaced(clause, facts)):
            decision = _in_doubt(decision, Doubt(doubt.missing, stronger.reviews), facts)
    elif doubt.missing or doubt.reviews:
        decision = _in_doubt(decision, doubt, facts)
    elif any(tool.uncalibrated for tool in trace[0].calibrations()):
        decision = decision.overruled(Status.NOT_APPLICABLE)
    else:
        decision = decision.overruled(Status.INDETERMINATE)
        if basis == "protein" and not (clause.pp3 and clause.bp4):
            forbidden = Note.BP4_NOT_APPLICABLE if clause.pp3 else Note.PP3_NOT_APPLICABLE
            decision = decision.noting(forbidden)
    return _count_votes(decision, clause.consensus, facts) if clause.consensus else decision


def _replaced(clause: Clause, facts: Facts) -> set[str]:
    """The missing tools for which the clause names a fallback."""
    fallbacks = (part for part in clause.conditions() if isinstance(part, IsMissing))
    return {part.tool for part in fallbacks if part.check(facts) is True}


def _climb(checks: Iterable[tuple[Rung, Truth]]) -> tuple[int, Doubt]:
    """The strongest level met, and what is in doubt about the levels above it."""
    above = Doubt()
    for rung, truth in checks:
        if truth is True:
            return rung.points, above
        if truth is not False:
            above = merge_doubts([above, truth])
    return 0, above


def _in_doubt(decision: Decision, doubt: Doubt, facts: Facts) -> Decision:
    parts = (part for tool in doubt.missing for part, _ in decision.case.rule.tools[tool].sum_of)
    missing = doubt.missing.union(part for part in parts if not facts.band(part).scores)
    decision = decision.noting(*(MISSING_PREFIX + tool for tool in missing))
    if doubt.reviews:
        return decision.overruled(Status.MANUAL_REVIEW, Note.RULE_NEEDS_REVIEW)
    if any(facts.band(tool) is UNTIED for tool in doubt.missing):
        return decision.overruled(Status.AMBIGUOUS, Note.AMBIGUOUS_SCORE)
    return decision.overruled(Status.NO_SCORE)


def _count_votes(decision: Decision, consensus: Consensus, facts: Facts) -> Decision:
    if not consensus.voters:
        return decision.overruled(Status.NO_SCORE)
    points = [band.points for band in map(facts.band, consensus.tools) if band.scores]
    abstained = tuple(tool for tool in consensus.tools if not facts.band(tool).scores)
    votes = sum(p > 0 for p in points), sum(p < 0 for p in points), points.count(0), len(abstained)
    decision = replace(decision, votes=votes, voters=consensus.tools, abstained=abstained)
    if consensus.veto and any(each * decision.evidence < 0 for each in points):
        return decision.overruled(Status.CONFLICT, Note.VETO)
    return decision


def _either(protein: Decision, splice: Decision, splice_clause: Clause, facts: Facts) -> Decision:
    """Any consequence but missense, where a splice BP4 may stand alone."""
    if protein.evidence * splice.evidence < 0:
        return protein.overruled(Status.CONFLICT)
    if splice.evidence < 0 == protein.evidence and protein.case.situation.kind in PROTEIN_CHANGES:
        splice = splice.overruled(Status.MANUAL_REVIEW, Note.PROTEIN_UNWEIGHED)
    if protein.status is not Status.NOT_APPLICABLE:
        splice_decides = splice.evidence < protein.evidence <= 0
        return splice if splice_decides and protein.status is not Status.CONFLICT else protein
    low = facts.band(SPLICE_TOOL).points < 0
    if splice.status is Status.INDETERMINATE and low and not splice_clause.bp4:
        return splice.overruled(Status.NOT_APPLICABLE)
    return splice


def _guard_splicing(decision: Decision, splice: Decision, facts: Facts) -> Decision:
    """A predicted splice effect that earns no PP3 is for a person, and never "no evidence"."""
    checks = [(rung, truth) for rung, truth in splice.weighings[0].checks if rung.points > 0]
    if facts.band(SPLICE_TOOL).points > 0:
        if _is_under_own_cutoff([rung for rung, _ in checks], facts):
            return decision.noting(Note.SPLICE_PREDICTED)
    elif decision.status is Status.MANUAL_REVIEW or not any(
        isinstance(truth, Doubt) and truth.reviews and rung.condition.needs()
        for rung, truth in checks
    ):
        return decision  # Nor has any other score made the rule ask a person.
    return decision.overruled(Status.MANUAL_REVIEW, Note.SPLICE_PREDICTED).noting(*splice.notes)


def _is_under_own_cutoff(rungs: Iterable[Rung], facts: Facts) -> bool:
    """A cut-off that is only for, say, the splice region is none for a variant outside it."""
    unscored = replace(facts, bands={})
    reached = [
        part.check(facts)
        for rung in rungs
        if rung.condition.check(unscored) is not False
        for part in rung.condition.walk()
        if isinstance(part, OnTool) and part.tool == SPLICE_TOOL
    ]
    return bool(reached) and True not in reached


def _guard_bp4(decision: Decision, rule: Rule, situation: Situation, facts: Facts) -> Decision:
    if situation.disrupted_elsewhere:
        return decision.overruled(Status.MANUAL_REVIEW, Note.OTHER_CONSEQUENCE)
    splice_band = facts.band(SPLICE_TOOL) if rule.splicing else NO_SCORE
    if decision.basis == "splice" or splice_band.scores:
        return decision
    if splice_band is UNTIED:
        return decision.overruled(Status.MANUAL_REVIEW, Note.SPLICE_UNTIED)
    decision = decision.noting(Note.SPLICE_UNCHECKED)
    if situation.splice_region or situation.principal_splice_region:
        return decision.overruled(Status.MANUAL_REVIEW, Note.SPLICE_REGION)
    return decision


def _agreed(case: Case) -> Decision:
    """A gene's several specifications are each applied, and must give the same."""
    cases = [replace(case, rule=rule) for rule in case.rule.alternatives]
    judged = [each for each in cases if is_judged(each)]
    decisions = [decide(each) for each in judged or cases]
    weighings = tuple(weighing for each in decisions for weighing in each.weighings)
    first = next((each for each in decisions if each.status is Status.INDETERMINATE), decisions[0])
    decision = replace(first, case=case, rule=case.rule.name, weighings=weighings)
    outcomes = {(each.status, each.evidence) for each in decisions}
    if not judged or (judged == cases and (len(outcomes) == 1 or outcomes == _NO_CODE_EITHER_WAY)):
        return decision
    return decision.overruled(Status.MANUAL_REVIEW, Note.SPECIFICATIONS_DISAGREE)
