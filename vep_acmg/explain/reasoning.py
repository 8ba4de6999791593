"""One gene's reasoning, read out step by step from the trace of its decision."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from vep_acmg.config.policy import Policy
from vep_acmg.config.verified import Marks, verification
from vep_acmg.engine import AlleleCall, GeneCall
from vep_acmg.explain import wording
from vep_acmg.explain.calls import files_behind, marks_of, outcome_of, variant_name
from vep_acmg.explain.checks import check_of, withholding_genes
from vep_acmg.explain.names import name_of
from vep_acmg.explain.score_table import score_table, sums_text
from vep_acmg.model import ASSUMED_TRANSCRIPT, Field
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules import claims, doubts
from vep_acmg.rules.bayes import PRIOR, likelihood_ratio, posterior
from vep_acmg.rules.decision import Decision, Guard, Weighing
from vep_acmg.rules.notes import Note
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.tools import LEVEL_NAMES
from vep_acmg.rules.traits import Rank
from vep_acmg.scores.layout import Layout
from vep_acmg.scores.requirements import versions_shown
from vep_acmg.shortcuts import cached
from vep_acmg.tags.stored import points_outcome
from vep_acmg.tags.writer import cells_of, votes_in_words

Step = tuple[str, str]  # A label, and a paragraph or the lines of a table.

_RANKS = {
    Rank.MANE_SELECT: "it is MANE Select",
    Rank.MANE_PLUS_CLINICAL: "it is MANE Plus Clinical",
    Rank.CANONICAL: "it is the canonical one, and none here is MANE",
    Rank.PICKED: "VEP picked it, and none here is MANE or canonical",
    Rank.NONE: "none is MANE, canonical or picked, so the consequence, then the longest CDS, "
    "then the lowest id decided",
}
_WITHHELD = {
    Note.NULL_IN_OTHER_GENE: "the allele is null in {others}",
    Note.EXONIC_IN_OTHER_GENE: "the allele is in an exon of {others}, and has no score there",
    Note.REVIEW_IN_OTHER_GENE: "the allele may harm {others}",
    None: "the allele's call in {others} is {call}",
}


class Reasoning(Struct):
    """One allele in one gene, with what is needed to put its call in words."""

    call: GeneCall
    policy: Policy
    allele: AlleleCall | None = None  # None for a variant that was typed, not read.
    build: str = ""
    marks: Marks | None = None  # None for those of the policy's own checklist.
    layout: Layout | None = None  # The input's. A typed variant has none.

    @property
    def name(self) -> str:
        return str(name_of(self.call.transcript, self.build))

    @property
    def is_withheld(self) -> bool:
        return claims.is_withheld(self.call.decision, (self.allele or self.call).decision)

    @property
    def needs_a_person(self) -> bool:
        return claims.needs_a_person(self.call.decision.status, is_withheld=self.is_withheld)

    @property
    def reason(self) -> str:
        """One plain line on why the call has its code or its status."""
        if not (self.allele and self.is_withheld):
            return wording.reason_of(self.call)
        note, others = withholding_genes(self.call, self.allele)
        why = _WITHHELD[note].format(others=others, call=outcome_of(self.allele.decision))
        return f"{outcome_of(self.call.decision)} is withheld, since {why}."

    @property
    def check(self) -> str:
        """What a person should check, and what the call would then be; or nothing."""
        return check_of(self.call, self.allele)

    @property
    def sentence(self) -> str:
        """The sentence for a report, or nothing where a person must review the call first."""
        if not claims.is_reportable(self.call.decision, (self.allele or self.call).decision):
            return ""
        variant = self.allele and self.allele.variant
        place = variant_name(variant.locus, variant.alt) if variant else ""
        return wording.report_sentence(place, self.call, self.policy, self.build)

    @property
    def trace(self) -> tuple[Step, ...]:
        return labelled(steps_of(self))


def labelled(steps: Iterable[Step]) -> tuple[Step, ...]:
    """The steps, each with a label: one that goes on from the step before takes its label."""
    result, last_label = [], ""
    for label, text in steps:
        last_label = label or last_label
        result.append((last_label, text))
    return tuple(result)


def steps_of(reasoning: Reasoning) -> Iterator[Step]:
    call, policy, allele = reasoning.call, reasoning.policy, reasoning.allele
    decision, transcript = call.decision, call.transcript
    name = name_of(transcript, reasoning.build)
    consequence = transcript.consequence.replace("&", ", ")
    change = f"{call.gene} {name.protein}".strip() or "unknown"
    yield "Gene", change + (consequence and f" ({consequence})")
    if name.coding:
        yield "Name", str(name)
    if consequence:  # An allele that its annotations cannot be tied to has none.
        if transcript.feature:
            yield "Transcript", f"{transcript.feature}: {_why_transcript(call)}."
        if call.shown:
            yield "Scores", score_table(call)
            for file, tools in files_behind(call).items():
                yield "", f"{', '.join(tools)} {'are' if len(tools) > 1 else 'is'} from {file}."
            yield from (("Sum", text) for text in sums_text(call))
        for rule, source, weighed in _steps_by_rule(decision, tuple(call.shown)):
            yield from source
            yield "Checked", verification(rule, policy, reasoning.marks or marks_of(policy))
            yield from weighed
    lost = {guard.note: guard for guard in decision.guards}
    for note in sorted(decision.notes):
        effect = f" {_what_was_lost(lost[note], decision)}" if note in lost else ""
        meaning = wording.note_meaning(note)
        if note == Note.EXPERT_PANEL:
            texts = wording.unapplied_panel(call, policy), wording.panel_remedy(call, policy)
            meaning = " ".join(filter(None, texts))
        yield "Note", f"{note}: {meaning}{effect}"
    yield from (("Version", text) for text in _unshown_versions(reasoning))
    if allele and (len(allele.genes) > 1 or reasoning.is_withheld):
        yield "Other genes", _other_genes(allele, reasoning)
    if decision.gives_code and not reasoning.is_withheld:
        yield "Weight", _weight(decision, policy)
    if claims.may_meet_pm1(decision):
        yield "With PM1", _with_pm1(decision)
    if claims.may_yield_to_rna(decision):
        yield "With RNA", claims.WITH_RNA
    if depth := claims.depth_that_needs_caution(decision, transcript.hgvsc):
        yield "Caution", claims.DEEP_IN_INTRON_CAUTION.format(depth=depth)
    if claims.may_meet_bp7(decision) and not reasoning.is_withheld:
        yield from (("With BP7", text) for text in _with_bp7(call, allele))
    if check := reasoning.check:
        yield "To check", check


def _what_was_lost(guard: Guard, decision: Decision) -> str:
    """The code that a note kept from standing. It may be from scores that are not those shown."""
    code = points_outcome(guard.points)
    is_between_transcripts = guard.note == Note.TRANSCRIPTS_DISAGREE
    if is_between_transcripts and doubts.on_its_own(decision).evidence != guard.points:
        return f"Another of them, on its own scores, would get {code}."
    return f"The scores alone would give {code}."


def _why_transcript(call: GeneCall) -> str:
    decision = call.decision
    situation = decision.case.situation
    if vouched := call.transcript[Field.VOUCHED]:
        assumed = "none was given, so the change is taken to be on the one that the rule names"
        return assumed if vouched == ASSUMED_TRANSCRIPT else "it was given"
    if Note.MANE_NOT_FOUND in situation.notes:
        return "the MANE list names another, for which the record has no entry"
    if kind := situation.principal_kind:
        return f"the change is missense here, but not on the principal transcript ({kind})"
    if situation.rank is Rank.CONFIGURED:
        return f"the rule names {' or '.join(decision.case.rule.transcripts)}"
    return _RANKS[situation.rank]


@cached(8192)
def _steps_by_rule(
    decision: Decision, shown: tuple[str, ...]
) -> list[tuple[Rule, list[Step], list[Step]]]:
    """Each rule of the gene, with the steps on where it is from and on what it found."""
    found = []
    for rule in decision.case.rule.alternatives or (decision.case.rule,):
        weighings = [weighing for weighing in decision.weighings if weighing.rule is rule]
        weighed = [_weighed(weighing, decision) for weighing in weighings]
        found.append((rule, [*_source(rule, weighings, shown)], weighed))
    return found


def _source(rule: Rule, weighings: list[Weighing], shown: tuple[str, ...]) -> Iterator[Step]:
    if source := rule.specification:
        changed = ", changed by the config" if source.modified else ""
        yield "Rule", f"The {wording.specification_name(source)}{changed}."
        yield from (("", text) for text in (source.url, source.note) if text)
    else:
        general = rule.name == "default"
        yield "Rule", "The general rule." if general else "The config's rule for this gene."
    by_source: dict[str, list[str]] = {}
    for tool in (tool for weighing in weighings for tool in weighing.calibrations()):
        if tool.name in shown:
            own = "the rule's own" + (tool.source and f', whose source is given as "{tool.source}"')
            by_source.setdefault(tool.citation or own, []).append(tool.name)
    for cited, tools in by_source.items():
        yield "", f"Cut-offs of {', '.join(tools)}: {cited}."


def _weighed(weighing: Weighing, decision: Decision) -> Step:
    vote = weighing.clause.consensus
    if weighing.basis == "splice":
        if weighing.rule.mitochondrial:
            return "Splicing", "It is not weighed, since mitochondrial genes have no introns."
        if not weighing.rule.splicing:
            return "Splicing", "The config turns this step off."
        unweighed = "The rule gives no code on a splice score for this consequence."
        return "Splicing", _rungs(weighing) if weighing.checks else unweighed
    label = "Regulation" if wording.is_regulatory(decision) else "Protein"
    if not weighing.checks and weighing.rule.mitochondrial:
        return "Protein", "The rule has no cut-off that holds for this change in mitochondrial DNA."
    if not weighing.checks:
        return "Protein", "The rule weighs no protein score for this consequence."
    if not (vote and vote.voters and weighing.is_by_tools):
        return label, _rungs(weighing)
    levels = [points_outcome(rung.points) for rung in weighing.met]
    if len(vote.voters) == 1:
        return label, f"{vote} alone decides, and gives {levels[0] if levels else 'no code'}."
    result = f"No level is reached by {vote.min_votes}."
    if levels:
        result = f"The strongest level that {vote.min_votes} reach is {levels[0]}."
    if len(levels) > 1:
        result = f"Both PP3 and BP4 are reached by {vote.min_votes}."
    votes = votes_in_words(cells_of(decision).votes)
    return "Vote", f"{vote}{votes and f': {votes}'}. {result}"


def _rungs(weighing: Weighing) -> str:
    lines: dict[str, str] = {}  # By condition: a weaker level with the same one is never given.
    tools = weighing.rule.tools
    for rung, truth in weighing.checks:
        if words := rung.condition.words(tools):
            found = [text for text, _ in rung.condition.findings(weighing.facts, tools)]
            since = f", since {' and '.join(dict.fromkeys(found))}"
            if isinstance(truth, bool):
                is_compound = len([*rung.condition.walk()]) > 1
                result = "met" if truth else "not met" + (since if is_compound else "")
            else:
                result = ("left to a person" if truth.reviews else "unknown") + since
            lines.setdefault(words, f"{points_outcome(rung.points)} if {words}: {result}.")
    return "\n".join(lines.values()) or "The rule has no cut-off for it."


def _other_genes(allele: AlleleCall, reasoning: Reasoning) -> str:
    call, decision = reasoning.call, reasoning.call.decision
    own = f"In {call.gene} alone the call is {outcome_of(decision)}."
    if any(Note.CODON_OF_SAMPLE in each.decision.notes for each in allele.genes):
        overall = f"{outcome_of(allele.decision)} in {allele.gene}"
        return f"{own} For the chosen sample the allele is {overall}; the tags are for all samples."
    if reasoning.is_withheld:
        shown = outcome_of(allele.decision)
        return f"{own} Because of another gene it is withheld: the tags show {shown}."
    if call.gene != allele.gene:
        return f"{own} The tags speak of {allele.gene}."
    if decision.gives_pp3:
        return f"{own} The tags show it, as the strongest PP3 of any gene."
    return f"{own} The tags show it: missense genes decide first, and BP4 only if all give it."


@cached(8192)
def _weight(decision: Decision, policy: Policy) -> str:
    if reason := wording.why_uncalibrated(decision, policy):
        return f"No likelihood ratio is claimed for this strength: {reason}."
    points, bound = decision.evidence, "at least" if decision.gives_pp3 else "at most"
    return (
        f"A likelihood ratio of {bound} {likelihood_ratio(points):.3g}. On its own, it takes the "
        f"probability of pathogenicity from {PRIOR:.2%} to {bound} {100 * posterior(points):.3g}%."
    )


def _with_pm1(decision: Decision) -> str:
    room, cap = claims.room_for_pm1(decision.evidence), claims.PP3_PM1_CAP
    advice = f"PM1 may add at most {wording.points_text(room)}" if room > 0 else "do not add PM1"
    if decision.case.rule.specification:
        advice += ", unless the specification says otherwise"
    return f"PP3 and PM1 together may not exceed {LEVEL_NAMES[cap]} ({cap} points): {advice}."


def _with_bp7(call: GeneCall, allele: AlleleCall | None) -> Iterator[str]:
    """A hint for each authority whose limits for BP7 the variant may meet."""
    gene = allele.variant.genes.get(call.gene) if allele else None
    sources = claims.deciding_specifications(call.decision)
    authorities = {} if sources else dict(claims.GENERAL_BP7)
    for source in sources:
        name = f"the {wording.specification_name(source)}"
        if source.id not in claims.PANEL_BP7:
            yield f"See {name} for whether BP7 may be added."
        elif limits := claims.PANEL_BP7[source.id]:
            authorities[name] = limits
    for name, limits in authorities.items():
        conditions = claims.bp7_conditions(limits, call.decision, call.transcript, gene)
        if conditions is not None:
            provided = f", if {', and '.join(conditions)}" if conditions else ""
            yield f"Under {name}, BP7 may be added{provided}. It is not in the tags."


def _unshown_versions(reasoning: Reasoning) -> Iterator[str]:
    """A caution for each tool whose published cut-offs were used on a score of unknown version."""
    layout, used = reasoning.layout, claims.tools_on_published_cutoffs(reasoning.call.decision)
    for tool in sorted(used & vocabulary().versions.keys()):
        if not (layout and _shows_version(layout, tool)):
            calibrated = vocabulary().versions[tool].calibrated
            yield f"{tool}'s version is not shown. Check that it is {calibrated}, as calibrated."


@cached(16)
def _shows_version(layout: Layout, tool: str) -> bool:
    return bool(versions_shown(layout, tool))
