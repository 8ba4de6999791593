"""What a report may claim for a call, what it must admit, and which calls need a person first.

Nothing here changes a call.
"""

from collections.abc import Collection
from enum import StrEnum
from typing import Final, NamedTuple

from vep_acmg.genetics.hgvs import read_coding_change
from vep_acmg.model import Gene, Transcript
from vep_acmg.rules.changes import depth_in_intron
from vep_acmg.rules.consequences import PROTEIN_CHANGES, Kind
from vep_acmg.rules.decision import Decision, Status
from vep_acmg.rules.notes import MISSING_PREFIX, VERSION_PREFIX, Note
from vep_acmg.rules.rule import Specification
from vep_acmg.rules.tools import LEVELS, SPLICE_TOOL, code_name
from vep_acmg.rules.traits import Rank
from vep_acmg.rules.transcripts import principal_transcripts

# PP3 and PM1 rest on overlapping evidence, so together they count at most as Strong (Pejaver 2022).
PP3_PM1_CAP: Final = LEVELS["Strong"]

# The statuses that a person must look at before the case is signed out, the most pressing first.
NEEDS_A_PERSON: Final = (Status.MANUAL_REVIEW, Status.CONFLICT, Status.AMBIGUOUS)

_STRONGEST_FIRST = sorted(LEVELS.values(), reverse=True)
# A case shows these codes and statuses first, in this order: any of them may hide a diagnosis.
SHOWN_FIRST: Final = (
    *(status.value for status in NEEDS_A_PERSON),
    *(code_name(points) for points in _STRONGEST_FIRST),
    Status.NO_SCORE.value,
)
# It shows evidence against harm last.
SHOWN_LAST: Final = (
    Status.INDETERMINATE.value,
    *(code_name(-points) for points in reversed(_STRONGEST_FIRST)),
)

# The notes that never keep a call from a code. Any other is taken for a cause of its status.
ASIDES: Final = frozenset(
    {
        Note.ASSUMED_MISSENSE,
        Note.CAPPED,
        Note.CODON_DOUBT_KEPT,
        Note.CODON_MAY_CHANGE_TWICE,
        Note.CODON_OF_SAMPLE,
        Note.EXPERT_PANEL,
        Note.FALLBACK,
        Note.MANE_DISAGREES,
        Note.MANE_NOT_FOUND,
        Note.NULL_ON_MANE,
        Note.OTHER_TRANSCRIPT,
        Note.SPLICE_UNCHECKED,
        Note.TRANSCRIPT_NOT_FOUND,
        Note.UNCHECKED_CONDITION,
        Note.UNRANKED_TRANSCRIPT,
    }
)
_LESSER_CAUSES: Final = frozenset(
    {Note.BAD_VALUE, Note.BP4_NOT_APPLICABLE, Note.MALFORMED_ENTRY, Note.PP3_NOT_APPLICABLE}
)
# The notes that withhold one gene's BP4 because of another gene.
OF_OTHER_GENES: Final = (
    Note.NULL_IN_OTHER_GENE,
    Note.EXONIC_IN_OTHER_GENE,
    Note.REVIEW_IN_OTHER_GENE,
)

# The notes that a report's sentence must mention, with the words for each.
CAVEATS: Final = {
    Note.CAPPED: "the strength is limited by laboratory policy",
    Note.UNRANKED_TRANSCRIPT: "the annotation marks no main transcript for this gene",
    Note.MINOR_ISOFORM: "the variant is named on a minor isoform, not the gene's main transcript",
    Note.ASSUMED_MISSENSE: "the variant was assumed to be missense",
    Note.SPLICE_UNCHECKED: "an effect on splicing was not assessed",
    Note.UNCHECKED_CONDITION: "a side condition of the rule was not assessed",
    Note.CODON_MAY_CHANGE_TWICE: "another variant may change the same codon",
    Note.MANE_NOT_FOUND: "the gene's MANE transcript was absent from the annotation",
    Note.TRANSCRIPTS_DISAGREE: "the gene's main transcripts give different results",
    Note.NULL_ON_MANE: "the variant is null on a MANE transcript",
    Note.PP3_NOT_APPLICABLE: "that rule never gives PP3 for this kind of variant",
    Note.BP4_NOT_APPLICABLE: "that rule never gives BP4 for this kind of variant",
}


class Uncalibrated(StrEnum):
    """A reason why no likelihood ratio is claimed for a code's strength."""

    SPLICE = "it rests on a splice prediction, which the missense calibration does not cover"
    SPECIFICATION = "it is set by a specification"
    VOTE = "it comes from a vote, and only single tools are calibrated"
    OWN_CUTOFFS = "it comes from the config's own cut-offs"
    OTHER_VERSION = "the score is from another version of its tool"
    CALIBRATED_APART = (
        "its cut-offs were calibrated apart from missense, under assumptions of their own"
    )
    NOT_MISSENSE = "the calibration holds only for a variant that is known to be missense"
    NAMED_FIELD = "the config names the score's field, which may not hold the calibrated score"


def why_uncalibrated(decision: Decision, named_fields: Collection[str]) -> Uncalibrated | None:
    """The first reason against claiming a likelihood ratio, or None if one may be claimed.

    That takes one tool, on its published cut-offs, read from a known field, for a missense variant.
    `named_fields` are the tools whose field the config names.
    """
    tools, situation = decision.calibrations, decision.case.situation
    if decision.basis == "splice":
        return Uncalibrated.SPLICE
    if deciding_specifications(decision):
        return Uncalibrated.SPECIFICATION
    if len(tools) > 1:
        return Uncalibrated.VOTE
    if not tools or not tools[0].citation:
        return Uncalibrated.OWN_CUTOFFS
    if any(note.startswith(VERSION_PREFIX) for note in decision.notes):
        return Uncalibrated.OTHER_VERSION
    if situation.variety:
        return Uncalibrated.CALIBRATED_APART
    if situation.kind is not Kind.MISSENSE or Note.ASSUMED_MISSENSE in decision.notes:
        return Uncalibrated.NOT_MISSENSE
    if tools[0].name in named_fields:
        return Uncalibrated.NAMED_FIELD
    return None


def citable_paper(decision: Decision, named_fields: Collection[str]) -> str:
    """The citation for the thresholds that decided. Without one, the rule is the laboratory's.

    Cut-offs for another kind of variant, or for another version of the tool, are still the paper's.
    """
    if not decision.calibrations:
        return ""
    tool = decision.calibrations[0]
    is_in_doubt = tool.name in named_fields or Note.ASSUMED_MISSENSE in decision.notes
    if is_in_doubt and decision.basis != "splice":
        return ""
    return tool.citation


def deciding_specifications(decision: Decision) -> list[Specification]:
    """The expert panels' specifications under which a call was made, or refused."""
    if decision.weighings:
        return [ground.specification for ground in decision.grounds if ground.specification]
    rules = decision.case.rule.alternatives or (decision.case.rule,)
    return [rule.specification for rule in rules if rule.specification]


def quoted_tools(decision: Decision) -> set[str]:
    """The tools whose scores a report quotes. A splice code rests on the splice tools alone."""
    scored = {tool for tool, band in decision.case.bands if band.scores}
    if decision.basis != "splice":
        return scored
    return scored & {SPLICE_TOOL}.union(*(ground.clause.tools() for ground in decision.grounds))


def tools_beside_the_reason(decision: Decision) -> set[str]:
    """The tools whose scores go with a call's reason: all for a person, and none for a null."""
    if decision.status in NEEDS_A_PERSON:
        return {tool for tool, band in decision.case.bands if band.scores}
    return set() if Note.NULL_VARIANT in decision.notes else quoted_tools(decision)


def tools_on_published_cutoffs(decision: Decision) -> set[str]:
    """The tools whose score was held against a paper's cut-offs, which are for one version."""
    return {
        tool.name
        for weighing in decision.weighings
        for tool in weighing.calibrations()
        if tool.citation and weighing.facts.has_score(tool.name)
    }


def missing_tools(decision: Decision) -> list[str]:
    """The tools for want of whose scores a call has no code."""
    notes = sorted(note for note in decision.notes if note.startswith(MISSING_PREFIX))
    case = decision.case
    unweighed = () if decision.weighings else sorted(case.rule.tools_for(case.situation.kind))
    return _without_sums(
        [note.removeprefix(MISSING_PREFIX) for note in notes] or unweighed, decision
    )


def _without_sums(missing: Collection[str], decision: Decision) -> list[str]:
    """The missing tools, less any sum that one of them is a part of."""
    tools = decision.case.rule.tools
    return [
        name
        for name in sorted(missing)
        if name not in tools or not any(part in missing for part, _ in tools[name].sum_of)
    ]


def unscored_tools(decision: Decision) -> list[str]:
    """The tools that the rule asked for in vain, which a sentence admits beside its result."""
    asked = {
        tool
        for weighing in decision.weighings
        for tool in weighing.clause.tools()
        if not weighing.facts.band(tool).scores
    }
    return sorted(asked - {SPLICE_TOOL} if Note.SPLICE_UNCHECKED in decision.notes else asked)


def predicts_splicing(decision: Decision) -> bool:
    """Whether an effect on splicing is predicted, whichever line of evidence decided."""
    for weighing in decision.weighings:
        if weighing.basis == "splice" and weighing.rule.splicing:
            is_high = weighing.facts.band(SPLICE_TOOL).points > 0
            if is_high or any(rung.is_pp3 for rung in weighing.met):
                return True
    return False


def is_withheld(in_gene: Decision, for_allele: Decision) -> bool:
    """Whether another gene keeps this gene's BP4 from being the allele's call."""
    return in_gene.gives_bp4 and not for_allele.gives_bp4


def needs_a_person(status: str, *, is_withheld: bool, has_changed: bool = False) -> bool:
    """Whether a person must look at a gene's call before the case is signed out.

    `has_changed` says that the call is from tags which its record no longer gives.
    """
    return status in NEEDS_A_PERSON or is_withheld or has_changed


def causes(decision: Decision) -> list[str]:
    """The notes that may be why a call has its status, the most telling first."""
    if Note.CODING_IN_OTHER_GENE in decision.notes:  # Nothing else about its scores matters.
        return [Note.CODING_IN_OTHER_GENE]
    notes = {note for note in decision.notes - ASIDES if not note.startswith(VERSION_PREFIX)}
    if Note.GENE_UNIDENTIFIED in notes:  # Its rule is a stand-in that asks for a review.
        notes.discard(Note.RULE_NEEDS_REVIEW)
    return sorted(notes, key=lambda n: (n.startswith(MISSING_PREFIX), n in _LESSER_CAUSES, n))


def is_reportable(in_gene: Decision, for_allele: Decision) -> bool:
    """Whether a gene's call gets a sentence for a report, without waiting for a person."""
    if is_withheld(in_gene, for_allele):
        return False
    return in_gene.status not in (Status.MANUAL_REVIEW, Status.AMBIGUOUS)


# What may be said beside a PP3.

WITH_RNA: Final = (
    "An effect on splicing is predicted. If RNA evidence confirms it, assess that under PVS1, "
    "which then takes the place of PP3 (Walker et al. 2023)."
)


def stronger_pp3_elsewhere(decision: Decision) -> int:
    """The points of a stronger PP3 on another principal transcript, or 0. A person is told."""
    return decision.stronger_peer if decision.gives_pp3 else 0


def may_yield_to_rna(decision: Decision) -> bool:
    """Whether RNA evidence, which counts under PVS1, might take the place of this call's PP3."""
    return decision.gives_pp3 and predicts_splicing(decision)


def room_for_pm1(pp3_points: int) -> int:
    """The points that PM1 may add to a PP3. It is negative if the PP3 alone is over the cap."""
    return PP3_PM1_CAP - pp3_points


def may_meet_pm1(decision: Decision) -> bool:
    """Whether PM1, which is for a change to the protein, might be added to this call's PP3."""
    return decision.gives_pp3 and decision.case.situation.kind in PROTEIN_CHANGES


# What may be said beside a BP4 that rests on a splice prediction.

DEEP_IN_INTRON: Final = 100  # Beyond so many bases from an exon, the predictors miss more.
DEEP_IN_INTRON_CAUTION: Final = (
    "The variant is {depth:,} bases into the intron. Splice predictors miss more of the effects "
    "there, such as a new exon, so a low score is weaker evidence than it is near an exon."
)


class Bp7Limits(NamedTuple):
    """Where BP7 may be added to a splice BP4."""

    intron: tuple[int, int] | None  # The nearest positions after and before an exon, or none.
    synonymous: str = ""  # A condition on a synonymous variant, as it follows "if".
    also: str = ""  # A condition on any variant.


_OFF_THE_ENDS = "it is not in the first base or the last three bases of its exon"
_UNCONSERVED = "the base is not highly conserved, as the specification defines that"
_ANY_DEPTH = 3, 3
_SILENT = Kind.SYNONYMOUS, Kind.INTRONIC
WALKER_BP7: Final = Bp7Limits((7, 21), _OFF_THE_ENDS)  # Walker 2023, Figure 4.
GENERAL_BP7: Final = {"Walker et al. 2023": WALKER_BP7}  # Where no specification made the call.
# Model-transcribed from BP7_Supporting in the CSpec registry of 2026-08-05. A specification that
# is not here has wording that sets no clear limits, and None stands for one that has no BP7.
_BP7_BY_PANEL: Final[dict[Bp7Limits | None, str]] = {
    WALKER_BP7: "009 122 141 156 158 160",
    Bp7Limits((7, 21)): "003 007 025 026 105 115 129 137 138 139",
    Bp7Limits((7, 21), "it is not in the first three or last three bases of its exon"): "006 104",
    Bp7Limits((7, 21), "it is in one of the panel's functional domains"): "092 097",
    Bp7Limits((7, 21), also=_UNCONSERVED): "021 113",
    Bp7Limits((7, 21), also="several splice predictors agree"): "089 114 116 119 121 123 124",
    Bp7Limits((7, 21), _OFF_THE_ENDS, "SpliceAI is at most 0.05"): "180 184 185 186 187 188 189",
    Bp7Limits((8, 22)): "020 077",
    Bp7Limits((8, 22), _OFF_THE_ENDS): "120 167 208 226",
    Bp7Limits((7, 4), also=_UNCONSERVED): "002 095 098 099 100 101 102 103",
    Bp7Limits(_ANY_DEPTH): "019 135 136",
    Bp7Limits(_ANY_DEPTH, _OFF_THE_ENDS): "008",
    Bp7Limits(_ANY_DEPTH, _OFF_THE_ENDS, _UNCONSERVED): "125",
    Bp7Limits(_ANY_DEPTH, also=_UNCONSERVED): "018 038 039 040 041 042 043 044 045 046 047 048 049"
    " 078 087 094 106 126 127 128",
    Bp7Limits(None): "013 015",
    Bp7Limits(None, _OFF_THE_ENDS): "091",
    Bp7Limits(None, also=_UNCONSERVED): "010 012 014 022 067 068 069 070 076 146 147 148 149 150"
    " 157 169 170 173 179",
    None: "088",
}
PANEL_BP7: Final = {
    f"GN{number}": limits for limits, numbers in _BP7_BY_PANEL.items() for number in numbers.split()
}


def may_meet_bp7(decision: Decision) -> bool:
    """Whether a call is the kind that BP7 is added to: a splice BP4 that changes no amino acid."""
    is_silent = decision.case.situation.kind in _SILENT
    return decision.gives_bp4 and decision.basis == "splice" and is_silent


def bp7_conditions(
    limits: Bp7Limits, decision: Decision, judged: Transcript, gene: Gene | None
) -> list[str] | None:
    """What a person must still check before adding BP7, or None if the limits rule it out.

    The limits must hold on every principal transcript: a variant that is deep in an intron of MANE
    Select may be at +3 of an exon that only MANE Plus Clinical has.
    """
    situation = decision.case.situation
    places = [(situation.kind, judged.hgvsc)]
    if gene and situation.rank is not Rank.CONFIGURED:
        others = (each for each in principal_transcripts(gene) if each.feature != judged.feature)
        places += [(each.traits.kind, each.hgvsc) for each in others if each.traits.kind in _SILENT]
    conditions: list[str] = []
    for kind, hgvsc in places:
        on_this = _bp7_conditions_at(limits, kind, hgvsc)
        if on_this is None:
            return None
        conditions += on_this
    return list(dict.fromkeys(conditions))


def _bp7_conditions_at(limits: Bp7Limits, kind: Kind, hgvsc: str) -> list[str] | None:
    if kind is Kind.SYNONYMOUS:
        return [text for text in (limits.synonymous, limits.also) if text]
    if not limits.intron:
        return None
    conditions = [limits.also] if limits.also else []
    after, before = limits.intron
    change = read_coding_change(hgvsc)
    if not change or not depth_in_intron(change):
        return [f"it is at or beyond +{after}/-{before}", *conditions]
    offsets = change.first.offset, change.last.offset
    return conditions if all(each >= after or each <= -before for each in offsets) else None


def depth_that_needs_caution(decision: Decision, hgvsc: str) -> int:
    """How deep in its intron a splice BP4's variant is, if that is very deep; or else 0."""
    change = read_coding_change(hgvsc) if may_meet_bp7(decision) else None
    depth = depth_in_intron(change) if change else 0
    return depth if depth > DEEP_IN_INTRON else 0
