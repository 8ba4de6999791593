"""A call in the words of a clinical report: the notes, the sentence and the reason."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from vep_acmg.config.genes import PANEL_PRESET, specifications_for
from vep_acmg.config.policy import Policy
from vep_acmg.engine import GeneCall
from vep_acmg.explain.names import name_of
from vep_acmg.genetics.genome import build_at
from vep_acmg.model import UNTIED
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules import claims, doubts
from vep_acmg.rules.consequences import Variety
from vep_acmg.rules.decision import WEIGHED, Decision, Status
from vep_acmg.rules.notes import MISSING_PREFIX, VERSION_PREFIX, Note
from vep_acmg.rules.rule import Rung, Specification
from vep_acmg.rules.tools import LEVEL_NAMES, SPLICE_TOOL
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored

_NOTES = {note.value: note.meaning for note in Note}
_NEITHER = "neither PP3 nor BP4"
_CONFLICTS = {
    Note.VETO: "a predictor opposes the vote",
    Note.TRANSCRIPTS_DISAGREE: "another principal transcript has the opposite prediction",
}
_INAPPLICABLE = {
    Note.NULL_VARIANT: "it is a null variant, which is assessed under PVS1",
    Note.NMD_TRANSCRIPT: "it is missense only on a transcript subject to nonsense-mediated decay",
    Note.PSEUDOGENE: "it is in a pseudogene, which makes no protein",
    Note.MITOCHONDRIAL: "the predictors are calibrated for nuclear genes only",
    Note.CODING_IN_OTHER_GENE: "its scores are about another gene's coding exon",
}


def note_meaning(word: str) -> str:
    """A note's meaning as a sentence, or nothing for one that only another release knows."""
    if word.startswith(MISSING_PREFIX):
        return f"The rule needs {word.removeprefix(MISSING_PREFIX)}, which has no usable score."
    tool, _, version = word.removeprefix(VERSION_PREFIX).partition("_")
    if word.startswith(VERSION_PREFIX) and (known := vocabulary().versions.get(tool)):
        version = version.replace("_", " ") if "_" in version else f"version {version}"
        return f"The file's {tool} is {version}, and its cut-offs are for {known.calibrated}."
    return _NOTES.get(word, "")


def _other_versions(decision: Decision) -> list[str]:
    """A clause for each score that is from another version of its tool."""
    notes = sorted(note for note in decision.notes if note.startswith(VERSION_PREFIX))
    return [f"t{note_meaning(note)[1:-1]}" for note in notes]


def is_regulatory(decision: Decision) -> bool:
    """Whether its scores, SpliceAI apart, speak of the gene's regulation and not of the protein."""
    return decision.case.situation.variety is Variety.FIVE_PRIME


def points_text(points: int) -> str:
    return f"{points:+} point" if abs(points) == 1 else f"{points:+} points"


def specification_name(source: Specification) -> str:
    version = source.version and f"version {source.version}"
    return " ".join(filter(None, (source.panel, "specification", source.id, version)))


def why_uncalibrated(decision: Decision, policy: Policy) -> str:
    """The reason why no likelihood ratio is claimed, or nothing if one is."""
    reason = claims.why_uncalibrated(decision, _named_fields(policy))
    if reason is claims.Uncalibrated.OTHER_VERSION:
        return _other_versions(decision)[0]
    return reason or ""


def _named_fields(policy: Policy) -> set[str]:
    return {name for name, tool in policy.tools.items() if tool.field}


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    """Such as `A, B and C`."""
    return f" {conjunction} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def in_words(consequence: str) -> str:
    return consequence.replace("&", ", ").replace("_", " ")


def report_sentence(variant: str, call: GeneCall, policy: Policy, build: str = "") -> str:
    """The sentence for a call that is reportable. `variant` is CHROM:POS:REF:ALT, or empty."""
    name = str(name_of(call.transcript, build))
    build = build_at(variant.partition(":")[0], build)
    place = f"{variant} on {build}" if variant and build else variant
    subject = f"{name}, at {place}" if name and place else name or place or "this variant"
    phrasing = _phrasing(call.decision, policy)
    scores = scores_text(call, phrasing.quoted)
    finding = phrasing.finding
    if phrasing.is_weighed:
        finding = f"computational evidence{scores and f' ({scores})'} {finding}"
    elif phrasing.names_the_change:
        finding += f" ({in_words(call.transcript.consequence)}{scores and f'; {scores}'})"
    caveats = phrasing.caveats
    if Note.OTHER_TRANSCRIPT in call.decision.notes and "/" in scores:
        caveats += "; scores include those of other transcripts"
    sentence = f"For {subject}, {finding}{caveats}."
    if Note.EXPERT_PANEL in call.decision.notes:
        return f"{sentence} {unapplied_panel(call, policy)}"
    return sentence


def unapplied_panel(call: GeneCall, policy: Policy) -> str:
    """A sentence on the gene's shipped specifications, for a call that was made without them."""
    sources = specifications_for(call.transcript)
    is_set_aside = any(each.id in policy.specifications for each in sources)
    why = " (the laboratory's config sets that aside)" if is_set_aside else ""
    names = _specification_names(sources)
    return f"ClinGen has {names} for this gene, which this call does not follow{why}."


def panel_remedy(call: GeneCall, policy: Policy) -> str:
    """The option that would apply those specifications, which is not for a report."""
    sources = specifications_for(call.transcript)
    if any(each.id in policy.specifications for each in sources):
        return ""
    return f"-c {PANEL_PRESET} applies {'them' if len(sources) > 1 else 'it'}."


class _Phrasing(NamedTuple):
    """All of a sentence that depends on the decision alone."""

    finding: str
    is_weighed: bool  # The finding follows the scores.
    names_the_change: bool  # The consequence and the scores follow the finding.
    quoted: frozenset[str]
    caveats: str


@cached(8192)
def _phrasing(decision: Decision, policy: Policy) -> _Phrasing:
    title = policy.title and f" (laboratory policy: {policy.title})"
    is_inapplicable = decision.status is Status.NOT_APPLICABLE
    return _Phrasing(
        _finding(decision, _authority(decision, policy)),
        is_weighed=decision.status in WEIGHED,
        names_the_change=is_inapplicable and not _reason(decision, _INAPPLICABLE),
        quoted=frozenset(claims.quoted_tools(decision)),
        caveats="; ".join([title, *_caveats(decision)]),
    )


def _finding(decision: Decision, basis: str) -> str:
    match decision.status:
        case Status.MET:
            code = "PP3" if decision.gives_pp3 else "BP4"
            effect = "a damaging effect" if code == "PP3" else "no damaging effect"
            target = "gene regulation" if is_regulatory(decision) else "the protein"
            if decision.basis == "splice":
                target = "splicing"
            strength = LEVEL_NAMES[decision.strength].lower().replace("very", "very ")
            return (
                f"suggests {effect} on {target} and meets {code} at {strength} "
                f"strength ({points_text(decision.evidence)}) under {basis}"
            )
        case Status.INDETERMINATE:
            return f"meets {_NEITHER} under {basis}"
        case Status.CONFLICT:
            reason = _reason(decision, _conflicts(decision)) or "it supports both codes"
            return f"conflicts, since {reason}, so {_NEITHER} is applied under {basis}"
        case Status.NO_SCORE:
            needed = listed(claims.missing_tools(decision), "or") or "protein predictor's"
            return f"no usable {needed} score is available, so {_NEITHER} is applied under {basis}"
        case Status.NOT_APPLICABLE:
            reason = _reason(decision, _INAPPLICABLE) or _why_not_weighed(decision, basis)
            return f"the computational criteria PP3 and BP4 do not apply, since {reason}"
    raise ValueError(f"a call with the status {decision.status} has no sentence")


def _conflicts(decision: Decision) -> dict[Note, str]:
    """The causes that a conflict may have. Transcripts may also differ with no PP3 on any."""
    if doubts.is_opposed_by_peer(decision):
        return _CONFLICTS
    return {Note.VETO: _CONFLICTS[Note.VETO]}


def _reason(decision: Decision, reasons: dict[Note, str]) -> str:
    return " and ".join(text for note, text in reasons.items() if note in decision.notes)


def _why_not_weighed(decision: Decision, basis: str) -> str:
    rule = decision.case.rule
    if not claims.deciding_specifications(decision) and not rule.name.startswith("gene:"):
        basis = "the general rule"
    return f"under {basis} they are not given for this change"


def _caveats(decision: Decision) -> Iterator[str]:
    if claims.predicts_splicing(decision):
        if not decision.gives_pp3:
            yield "an effect on splicing is predicted, but earns no PP3 under that rule"
        elif decision.basis != "splice":
            yield "an effect on splicing is also predicted, which adds no points"
    is_unscored = decision.status is Status.NO_SCORE
    if not is_unscored and (absent := claims.unscored_tools(decision)):
        yield f"no usable {listed(absent, 'or')} score was available"
    if Note.FALLBACK in decision.notes:
        used = ", so its designated fallback was used"
        yield "the combined score was unavailable" + (" too" if is_unscored else used)
    already_named = _conflicts(decision) if decision.status is Status.CONFLICT else {}
    notes = decision.notes.difference(already_named)
    yield from (text for note, text in claims.CAVEATS.items() if note in notes)
    yield from _other_versions(decision)
    if Note.TRANSCRIPT_NOT_FOUND in decision.notes:
        named = " or ".join(decision.case.rule.transcripts)
        yield f"the designated transcript ({named}) was absent from the annotation and not assessed"


def scores_text(call: GeneCall, tools: Container[str]) -> str:
    """Such as `REVEL 0.7/0.8, SpliceAI 0.01`. Candidates that are the same are written once."""
    texts = []
    for tool, at in call.shown.items():
        if tool in tools and (text := call.score_row[at].text):
            if "&" in text:
                text = "/".join(dict.fromkeys(text.split("&")))
            texts.append(f"{tool} {text}")
    return ", ".join(texts)


def _authority(decision: Decision, policy: Policy) -> str:
    """The rule that a call was made under: a specification, a paper's thresholds, or the lab's."""
    if sources := claims.deciding_specifications(decision):
        names = _specification_names(sources)
        is_modified = any(each.modified or each.lost_splicing for each in sources)
        return f"{names}, as modified by the laboratory" if is_modified else names
    voters = len(decision.calibrations)
    if voters > 1 and (vote := decision.grounds[0].clause.consensus):
        return f"the laboratory's rule that at least {vote.min_votes} of {voters} predictors agree"
    if citation := claims.citable_paper(decision, _named_fields(policy)):
        authors, _, journal = citation.partition(",")
        return f"the thresholds of {authors}" + (" (a preprint)" if "preprint" in journal else "")
    if not decision.weighings and not decision.case.rule.gene:  # No cut-off came into it.
        return "the general rule"
    return "the laboratory's rule"


def _specification_names(sources: Iterable[Specification]) -> str:
    return " and ".join(f"the {specification_name(each)}" for each in sources)


# The reason: one plain line for any call.


def reason_of(call: GeneCall) -> str:
    """Why a gene's call has its code or its status."""
    text, tools = _reason_and_tools(call.decision)
    scores = scores_text(call, tools)
    if "/" in scores and Note.OTHER_TRANSCRIPT in call.decision.notes:  # The candidates differ.
        text += f" {Note.OTHER_TRANSCRIPT.meaning}"
    return f"{text} Scores: {scores}." if scores else text


@cached(8192)
def _reason_and_tools(decision: Decision) -> tuple[str, frozenset[str]]:
    """The reason, and the tools whose scores go with it."""
    notes = [note for note in claims.causes(decision) if note not in claims.OF_OTHER_GENES]
    if decision.status is not Status.MANUAL_REVIEW:
        notes = [note for note in notes if not note.startswith(MISSING_PREFIX)]
    lead = _lead(decision)
    if lead and decision.status is Status.AMBIGUOUS:
        notes.remove(Note.AMBIGUOUS_SCORE)
    quoted = claims.tools_beside_the_reason(decision)
    return " ".join(filter(None, (lead, *map(note_meaning, notes)))), frozenset(quoted)


def _lead(decision: Decision) -> str:
    """The first sentence of a reason, or nothing where the notes say it all."""
    sources = claims.deciding_specifications(decision)
    rule = f"the rule of {listed([each.id for each in sources])}" if sources else "the rule"
    match decision.status:
        case Status.MET:
            return f"{_why_met(decision)}."
        case Status.NO_SCORE if needed := claims.missing_tools(decision):
            return f"There is no usable {listed(needed, 'or')} score, which {rule} needs."
        case Status.NO_SCORE:
            return "The rule weighs no protein score, and splicing alone gives no code here."
        case Status.INDETERMINATE if _is_by_vote(decision):
            return f"Too few tools agree on either code ({decision.grounds[0].clause.consensus})."
        case Status.INDETERMINATE:
            failed = [rung for each in decision.grounds[:1] for rung, _ in each.checks]
            needs = what_is_needed(failed, decision)
            return f"Neither code is met under {rule}.{needs and f' {needs}.'}"
        case Status.CONFLICT if not decision.notes & _conflicts(decision).keys():
            return f"The scores meet {rule} for both PP3 and BP4."
        case Status.NOT_APPLICABLE if not decision.notes & _INAPPLICABLE.keys():
            if any(each.clause.pp3 for each in decision.weighings if each.basis == "splice"):
                return f"Under {rule}, this kind of change can get only a PP3 for splicing."
            return f"Under {rule}, {_NEITHER} is given for this kind of change."
        case Status.AMBIGUOUS if Note.AMBIGUOUS_SCORE in decision.notes:
            untied = [tool for tool, band in decision.case.bands if band is UNTIED]
            or_else = ", or it cannot be read" if SPLICE_TOOL in untied else ""
            score = f"{listed(untied, 'or')} score"
            return f"The file does not show that its {score} is for this ALT and gene{or_else}."
    return ""


def _is_by_vote(decision: Decision) -> bool:
    return len(decision.calibrations) > 1 and bool(decision.grounds[0].clause.consensus)


def _why_met(decision: Decision) -> str:
    code = stored.points_outcome(decision.evidence)
    for ground in decision.grounds:
        for rung in ground.met:
            found = rung.condition.findings(ground.facts, ground.rule.tools)
            since = listed([text for text, _ in found if text])
            if rung.points != decision.evidence:
                return f"{code} is the most that the config allows, though {since}"
            return f"{code}, since {since}"
    return f"The scores give {code}"


def what_is_needed(rungs: Iterable[Rung], decision: Decision) -> str:
    """The conditions of the weakest of these levels, for each code. It has no last full stop."""
    weakest = {}
    for rung in sorted(rungs, key=lambda rung: -abs(rung.points)):
        if words := rung.condition.words(decision.case.rule.tools):
            verb = "requires" if words.startswith("at least") else "requires that"
            weakest[rung.is_pp3] = f"{stored.points_outcome(rung.points)} {verb} {words}"
    return ". ".join(weakest[is_pp3] for is_pp3 in sorted(weakest, reverse=True))
