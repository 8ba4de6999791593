"""What a person should check of a call, and what the call would then be.

The instructions stand beside their notes in rules/notes.py. The outcomes are from rules/doubts.py.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from vep_acmg.engine import AlleleCall, GeneCall
from vep_acmg.explain import wording
from vep_acmg.explain.calls import outcome_of
from vep_acmg.model import Gene, Transcript
from vep_acmg.rules import claims, doubts
from vep_acmg.rules.consequences import DISRUPTIVE, Kind
from vep_acmg.rules.decision import Decision, Status
from vep_acmg.rules.notes import MISSING_CHECK, MISSING_PREFIX, Note
from vep_acmg.rules.rule import Rung
from vep_acmg.rules.traits import Rank
from vep_acmg.rules.transcripts import other_principals
from vep_acmg.shortcuts import cached
from vep_acmg.tags.stored import points_outcome

_MOST_NAMED = 4  # Transcripts in one instruction.
_BY_WORD = {note.value: note for note in Note}


class _Instruction(NamedTuple):
    """An instruction whose names are yet to be filled in."""

    template: str
    note: Note | None = None
    tools: str = ""


def check_of(call: GeneCall, allele: AlleleCall | None) -> str:
    """The instructions for one allele in one gene, or nothing if there is nothing to check."""
    texts = [
        part if isinstance(part, str) else _filled(part, call, allele)
        for part in _parts(call.decision)
    ]
    if points := claims.stronger_pp3_elsewhere(call.decision):
        others = _some([*filter(None, call.stronger_on)], "or") or "which has no name"
        texts.append(
            f"On another principal transcript, {others}, the variant would get "
            f"{points_outcome(points)}. Check which of them matters in the disease."
        )
    if allele and (isoforms := _unjudged_isoforms(call, allele)):
        texts.append(f"It is also missense on {isoforms}, where the call may differ.")
    if allele and _leaves_a_null_unnamed(call.decision):
        texts.append(check_of_null_isoforms(allele.variant.genes.get(call.gene)))
    if allele and claims.is_withheld(call.decision, allele.decision):
        texts.insert(0, _for_withheld(call, allele))
    return " ".join(dict.fromkeys(filter(None, texts)))


def null_isoforms(gene: Gene | None) -> str:
    """The gene's protein-coding transcripts on which the allele is null, each with its change."""
    if not gene:
        return ""
    null = [
        f"{each.feature or 'another isoform'} ({_change_on(each)})"
        for each in gene.transcripts
        if each.traits.kind is Kind.NULL and each.traits.coding
    ]
    return _some(null)


def check_of_null_isoforms(gene: Gene | None) -> str:
    """The instruction for a row whose own transcript does not show that the allele is null."""
    isoforms = null_isoforms(gene)
    return Note.NULL_ON_MANE.check.format(others=isoforms) if isoforms else ""


def check_in_tags(notes: Iterable[str], gene: str, transcript: str) -> str:
    """The instructions that a call's tags alone give. They name no other gene, and no outcome."""
    names = _names(gene, transcript) | {"tools": "the score"}
    texts = (
        note.check.format(**names, others=_UNNAMED.get(note, "another transcript"))
        for note in map(_BY_WORD.get, notes)
        if note and note.check
    )
    return " ".join(dict.fromkeys(texts))


# What depends on the decision alone.


@cached(8192)
def _parts(decision: Decision) -> tuple[_Instruction | str, ...]:
    """The causes of a review come first, then what would follow, then whatever else to check."""
    parts: list[_Instruction | str] = [*_for_notes(claims.causes(decision), decision)]
    if Note.SPECIFICATIONS_DISAGREE in decision.notes:
        parts.append(_by_specification(decision))
    elif doubts.can_be_cleared(decision):
        parts += _outcomes(decision)
    if doubts.waits_for_own_splice_score(decision):
        parts.append("The file has a SpliceAI score that is incomplete or may be another gene's.")
        parts.append(_Instruction(Note.SPLICE_UNTIED.check))
    asides = [note for note in sorted(decision.notes) if note in claims.ASIDES]
    if Note.TRANSCRIPT_NOT_FOUND in asides:  # The rule says which transcript matters.
        asides = [note for note in asides if note != Note.UNRANKED_TRANSCRIPT]
    for part in _for_notes(asides, decision):
        parts.append(part)
        if part.note is Note.UNCHECKED_CONDITION:
            demands = (text for ground in decision.grounds for text in ground.unchecked)
            parts.append(f"That is: {'; '.join(dict.fromkeys(demands))}.")
    return tuple(parts)


def _leaves_a_null_unnamed(decision: Decision) -> bool:
    """Whether the allele is null on another transcript, which no note's instruction names."""
    situation = decision.case.situation
    if not situation.null_somewhere or situation.kind is Kind.NULL:
        return False
    notes = {part.note for part in _parts(decision) if isinstance(part, _Instruction)}
    return notes.isdisjoint({Note.OTHER_CONSEQUENCE, Note.NULL_ON_MANE})


def _for_notes(words: Iterable[str], decision: Decision) -> Iterator[_Instruction]:
    tools = wording.listed(claims.missing_tools(decision)) or "the score"
    for word in words:
        note = _BY_WORD.get(word)
        if note and note.check and note not in claims.OF_OTHER_GENES:
            yield _Instruction(note.check, note, tools)
        elif word.startswith(MISSING_PREFIX) and Note.AMBIGUOUS_SCORE not in decision.notes:
            yield _Instruction(MISSING_CHECK, None, tools)


def _outcomes(decision: Decision) -> Iterator[_Instruction | str]:
    """What the call would be, with an instruction for each doubt that comes to light on the way."""
    if doubts.is_opposed_by_peer(decision):
        own = _would_get(doubts.on_its_own(decision))
        yield f"The first alone would {own}, and another gets PP3."
        return
    of_case, of_all = doubts.with_case_cleared(decision), doubts.with_all_cleared(decision)
    if not of_all.findings and not decision.notes & {Note.RULE_NEEDS_REVIEW, Note.AMBIGUOUS_SCORE}:
        if decision.status is Status.CONFLICT:
            yield from _for_conflict(decision, [])
        return
    yield from _for_notes(claims.causes(of_case.decision), of_case.decision)
    yield from _for_notes(of_all.findings, decision)
    findings = list(dict.fromkeys(of_case.findings.values()))
    if of_case.decision.status is Status.CONFLICT:
        yield from _for_conflict(of_case.decision, findings)
    elif of_case.decision.notes & doubts.OPEN_QUESTIONS:
        yield from _for_open_rungs(of_case.decision, findings)
    if of_all.findings and of_all.decision.status not in claims.NEEDS_A_PERSON:
        yield _if(dict.fromkeys(of_all.findings.values()), of_all.decision)


def _for_conflict(decision: Decision, findings: list[str]) -> Iterator[_Instruction | str]:
    yield _Instruction("Decide which of the opposed predictions for {transcript} to follow.")
    for code in ("PP3", "BP4"):
        outcome = doubts.if_only(decision, pp3=code == "PP3")
        yield _if([*findings, f"only the evidence for {code} counts"], outcome)


def _for_open_rungs(decision: Decision, findings: list[str]) -> Iterator[str]:
    """The levels that wait for a person's word, or for a score."""
    rungs = doubts.open_rungs(decision)
    for_a_person = [rung for rung, doubt in rungs.items() if doubt.reviews]
    if not for_a_person:
        lacking = {note.removeprefix(MISSING_PREFIX) for note in decision.notes}
        waiting = [rung for rung in rungs if rung.condition.needs() & lacking]
        if needs := wording.what_is_needed(waiting, decision):
            start = f"If {' and '.join(findings)}, the call" if findings else "The call then"
            yield f"{start} follows from the rule. {needs}."
        return
    reasons = sorted({text.removesuffix(".") for doubt in rungs.values() for text in doubt.reviews})
    yield f"What is left open: {'; '.join(reasons)}."
    unmet = doubts.if_settled(decision, [], for_a_person)
    outcomes = {rung: _if_met(decision, rung, for_a_person) for rung in for_a_person}
    if all(_would_get(outcome) == _would_get(unmet) for _, outcome in outcomes.values()):
        yield _if([*findings, "that is settled either way"], unmet)
        return
    for rung, (also, outcome) in outcomes.items():
        line = "splicing" if _is_for_splicing(rung, decision) else "protein"
        condition = (
            f"the {line} condition" if _has_both_lines(for_a_person, decision) else "the condition"
        )
        yield _if(
            [*findings, f"{condition} for {points_outcome(rung.points)} is met", *also], outcome
        )
    yield _if([*findings, "it is not met" if len(outcomes) == 1 else "none is met"], unmet)


def _if_met(decision: Decision, rung: Rung, for_a_person: list[Rung]) -> tuple[list[str], Decision]:
    """What else must be found if a person agrees to this level alone, and the call that follows."""
    failed = [each for each in for_a_person if each != rung]
    outcome = doubts.if_settled(decision, [rung], failed)
    opposed = doubts.opposed_for_want_of_a_score(decision, rung)
    if outcome.status is not Status.NO_SCORE or not opposed:
        return [], outcome
    finding = f"the missing score rules out {'BP4' if rung.is_pp3 else 'PP3'}"
    return [finding], doubts.if_settled(decision, [rung], [*failed, *opposed])


def _is_for_splicing(rung: Rung, decision: Decision) -> bool:
    return any(w.basis == "splice" and rung in dict(w.checks) for w in decision.weighings)


def _has_both_lines(rungs: list[Rung], decision: Decision) -> bool:
    return len({_is_for_splicing(rung, decision) for rung in rungs}) > 1


def _by_specification(decision: Decision) -> str:
    texts = []
    for each in doubts.under_each_specification(decision):
        source = each.case.rule.specification
        name = f"the {wording.specification_name(source)}" if source else each.rule
        texts.append(f"Under {name}, this transcript would {_would_get(each)}.")
    return " ".join(texts)


def _if(findings: Iterable[str], outcome: Decision) -> str:
    return f"If {' and '.join(findings)}, this transcript would {_would_get(outcome)}."


def _would_get(decision: Decision) -> str:
    if decision.status in claims.NEEDS_A_PERSON:
        return f"still need a person ({', '.join(claims.causes(decision)) or decision.status})"
    if decision.gives_code:
        return f"get {outcome_of(decision)}"
    if decision.status is Status.NO_SCORE:
        tools = wording.listed(claims.missing_tools(decision))
        return f"get no code, for want of a score{tools and f' from {tools}'}"
    return "get no code"


# The names of this variant's genes and transcripts.


def _names(gene: str, transcript: str) -> dict[str, str]:
    if not transcript:
        transcript = f"the {gene} transcript" if gene else "the transcript"
    elif gene:
        transcript += f" ({gene})"
    return {"gene": gene or "the gene", "transcript": transcript}


def _filled(instruction: _Instruction, call: GeneCall, allele: AlleleCall | None) -> str:
    template, note, tools = instruction
    others, feature = "", call.transcript.feature
    gene = allele.variant.genes.get(call.gene) if allele else None
    if gene and note is Note.SPLICE_REGION and not call.decision.case.situation.splice_region:
        feature = _principals_in_splice_region(call, gene) or feature
    if note and "{others}" in template:
        others = _other_transcripts(note, call, gene) or _UNNAMED.get(note, "another transcript")
    return template.format(**_names(call.gene, feature), tools=tools, others=others)


_UNNAMED = dict.fromkeys(claims.OF_OTHER_GENES, "the other gene") | {
    Note.MINOR_ISOFORM: "the principal transcript",
    Note.TRANSCRIPT_NOT_FOUND: "the transcript",
}


def _other_transcripts(note: Note, call: GeneCall, gene: Gene | None) -> str:
    situation = call.decision.case.situation
    if note is Note.TRANSCRIPT_NOT_FOUND:
        return " or ".join(call.decision.case.rule.transcripts)
    if not gene:
        return ""
    if note is Note.TRANSCRIPTS_DISAGREE:
        peers = [each for each in gene.transcripts if _is_peer(each, call)]
        return _some(
            [each.feature for each in other_principals(call.transcript, peers, gene)], "or"
        )
    tests: dict[Note, Callable[[Transcript], bool]] = {
        Note.MINOR_ISOFORM: lambda each: _is_principal(each, call),
        Note.NULL_ON_MANE: lambda each: (
            each.traits.kind is Kind.NULL and each.traits.rank >= Rank.MANE_PLUS_CLINICAL
        ),
        Note.OTHER_CONSEQUENCE: lambda each: (
            each.traits.coding and each.traits.kind in DISRUPTIVE - {situation.kind}
        ),
    }
    found = filter(tests[note], gene.transcripts) if note in tests else ()
    return _some([f"{each.feature} ({_change_on(each)})" for each in found if each.feature])


def _principals_in_splice_region(call: GeneCall, gene: Gene) -> str:
    """The principal transcripts in whose splice region the allele lies."""
    is_mane = call.decision.case.situation.rank in _MANE
    found = [
        each.feature
        for each in gene.transcripts
        if each.traits.splice_region and each.feature
        if _is_principal(each, call) or (is_mane and each.traits.rank in _MANE)
    ]
    return _some(found)


def _unjudged_isoforms(call: GeneCall, allele: AlleleCall) -> str:
    """The other minor isoforms on which the allele is missense. Only one of them is judged."""
    gene = allele.variant.genes.get(call.gene)
    if not gene or Note.MINOR_ISOFORM not in call.decision.notes:
        return ""
    missense = [each for each in gene.transcripts if each.traits.missense and each.feature]
    others = [each.feature for each in other_principals(call.transcript, missense, gene)]
    return _some([feature for feature in others if feature != call.transcript.feature])


def _change_on(transcript: Transcript) -> str:
    if transcript.traits.kind is Kind.NULL and transcript.traits.called_missense:
        return "a stop is gained"
    return wording.in_words(transcript.consequence)


def _is_principal(transcript: Transcript, call: GeneCall) -> bool:
    rank = call.decision.case.situation.rank
    if rank is Rank.CONFIGURED:
        return not transcript.ids.isdisjoint(call.decision.case.rule.transcripts)
    is_marked = rank is not Rank.NONE and transcript.traits.rank is rank
    return is_marked and transcript.feature != call.transcript.feature


def _is_peer(transcript: Transcript, call: GeneCall) -> bool:
    if not transcript.traits.missense:
        return False
    case = call.decision.case
    if not transcript.ids.isdisjoint(case.rule.transcripts):
        return True
    is_mane = case.situation.rank in _MANE and transcript.traits.rank in _MANE
    return is_mane or transcript.traits in case.situation.peers


_MANE = (Rank.MANE_SELECT, Rank.MANE_PLUS_CLINICAL)


def _some(names: list[str], conjunction: str = "and") -> str:
    names = sorted(set(names))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    return " or ".join(names) if conjunction == "or" else wording.listed(names)


# A BP4 that another gene withholds.


def withholding_genes(call: GeneCall, allele: AlleleCall) -> tuple[Note | None, str]:
    """The note for which a BP4 is withheld, and the genes concerned.

    There is no note where another gene's call simply comes first.
    """
    note = next((each for each in claims.OF_OTHER_GENES if each in allele.decision.notes), None)
    if not note:
        return None, allele.gene or "a gene with no name"
    return note, _genes_that_bar(note, allele) or _UNNAMED[note]


def _genes_that_bar(note: Note, allele: AlleleCall, unless: Iterable[Note] = ()) -> str:
    """The genes that bar BP4 with this note, less those that do so with a note in `unless`."""
    judged = {each.gene: each.decision for each in allele.genes}
    names = [
        (gene.name or "a gene with no name") + _if_null_only_on_minor(note, gene, judged)
        for gene in allele.variant.genes.values()
        if gene.name not in allele.without_a_say
        if doubts.is_bar_to_bp4(note, gene, judged.get(gene.name))
        if not any(doubts.is_bar_to_bp4(each, gene, judged.get(gene.name)) for each in unless)
    ]
    return _some(names)


def _if_null_only_on_minor(note: Note, gene: Gene, judged: dict[str, Decision]) -> str:
    """A remark for a gene whose own row shows no null variant, or else nothing."""
    if note is not Note.NULL_IN_OTHER_GENE:
        return ""
    if any(each.kind is Kind.NULL for each in doubts.situations_in(gene, judged.get(gene.name))):
        return ""
    null = [each for each in gene.transcripts if each.traits.kind is Kind.NULL]
    names = _some([each.feature for each in null if each.traits.coding and each.feature])
    return f" (on {names or 'another isoform'}, but not on its principal transcript)"


def _for_withheld(call: GeneCall, allele: AlleleCall) -> str:
    note, others = withholding_genes(call, allele)
    if note:
        first, named = note.check.format(others=others), [note]
        for further in claims.OF_OTHER_GENES:
            if more := _genes_that_bar(further, allele, unless=named):
                first += " " + further.check.format(others=more)
                named.append(further)
    else:
        first = f"Assess the allele in {others}, where its call is {outcome_of(allele.decision)}."
        if null_in := _genes_that_bar(Note.NULL_IN_OTHER_GENE, allele):
            first += " " + Note.NULL_IN_OTHER_GENE.check.format(others=null_in)
    own = outcome_of(call.decision)
    return f"{first} If only {call.gene or 'this gene'} bears on the case, the call is {own}."
