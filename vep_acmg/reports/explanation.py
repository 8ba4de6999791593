"""One allele's reasoning, read out step by step from the trace of its decision."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate

from msgspec import Struct

from vep_acmg.config.policy import Policy
from vep_acmg.engine import AlleleCall, GeneCall
from vep_acmg.model import ASSUMED_TRANSCRIPT, Field, Locus
from vep_acmg.readers.builds import build_at
from vep_acmg.reports import wording
from vep_acmg.reports.calls import Review, files_behind, outcome_of, variant_name
from vep_acmg.reports.names import name_in_tags, name_of
from vep_acmg.reports.score_table import score_table, sums
from vep_acmg.reports.table import votes_in_words
from vep_acmg.rules.decision import Decision, Weighing
from vep_acmg.rules.notes import Note
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.strength import LEVELS
from vep_acmg.rules.transcripts import Rank
from vep_acmg.stats.bayes import PRIOR, likelihood_ratio, posterior
from vep_acmg.writers import stored
from vep_acmg.writers.cells import cells_of
from vep_acmg.writers.plain import aligned
from vep_acmg.writers.stored import StoredCall, points_outcome

WIDTH = 100
MARGIN = 12

Step = tuple[str, str]  # A label, and a paragraph or the lines of a table.

_RANKS = {
    Rank.MANE_SELECT: "it is MANE Select",
    Rank.MANE_PLUS_CLINICAL: "it is MANE Plus Clinical",
    Rank.CANONICAL: "it is the canonical one, and none here is MANE",
    Rank.PICKED: "VEP picked it, and none here is MANE or canonical",
    Rank.NONE: "none is MANE, canonical or picked, so the consequence, then the longest CDS, "
    "then the lowest id decided",
}
_PARAGRAPH, _LIST = (
    textwrap.TextWrapper(WIDTH - MARGIN, "", indent, break_long_words=False, break_on_hyphens=False)
    for indent in ("", "  ")
)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Account(Struct, dict=True):
    """One allele in one gene, with what is needed to put its call in words."""

    call: GeneCall
    policy: Policy
    allele: AlleleCall | None = None  # None for a variant that a caller states outright.
    build: str = ""

    @property
    def name(self) -> str:
        return str(name_of(self.call.annotation, self.build))

    @property
    def is_withheld(self) -> bool:
        """Whether another gene keeps this one's BP4 out of the per-ALT tags."""
        shown = (self.allele or self.call).decision
        return self.call.decision.evidence < 0 <= shown.evidence

    @cached_property
    def sentence(self) -> str:
        if self.is_withheld:
            return ""
        variant = self.allele and self.allele.variant
        place = variant_name(variant.locus, variant.alt) if variant else ""
        return wording.report_sentence(place, self.call, self.policy, self.build)

    @property
    def text(self) -> str:
        sentence = self.sentence or "None: a person must review this call first."
        return f"{_laid_out(_steps(self))}\n\nFor a report:\n{sentence}"

    @property
    def trace(self) -> tuple[Step, ...]:
        return labelled(_steps(self))


class Explanation(Struct):
    """One allele: what is said of it as a whole, and then of each gene."""

    variant: str
    build: str
    shown: StoredCall | None  # None if it is not judged.
    steps: list[Step]
    accounts: list[Account] = []

    def __str__(self) -> str:
        blocks = [f"{self.variant}: {_headline(self.shown)}", _laid_out(self.steps)]
        return without_controls(
            "\n\n".join(filter(None, [*blocks, *(a.text for a in self.accounts)]))
        )


def explanation_of(
    review: Review, record: Locus, alt: str, calls: list[AlleleCall], alleles: list[StoredCall]
) -> Explanation:
    allele = next((each for each in alleles if each.alt == alt), None)
    call = next((each for each in calls if each.variant.alt == alt), None)
    about = variant_name(record, alt), build_at(record.contig, review.build), allele
    if not allele:
        return Explanation(*about, [*_unjudged(review, record)])
    if not (call and review.annotator) or allele.recomputed:
        return Explanation(*about, [*_tags_alone(review, allele)])
    policy = review.annotator.engine.policy
    genes = sorted(call.genes, key=lambda gene: gene.gene != allele.gene)
    warnings = [("Warning", f"{each.capitalize()}.") for each in review.warnings]
    return Explanation(*about, warnings, [Account(g, policy, call, review.build) for g in genes])


def explanation_of_stated(call: GeneCall, policy: Policy) -> Explanation:
    account, cells = Account(call, policy), cells_of(call.decision)
    shown = StoredCall("", cells.code, cells.points, cells.status, call.gene, [])
    return Explanation(account.name or "The variant", "", shown, [], [account])


def without_controls(text: str) -> str:
    """Control characters in the input's text could act on the terminal."""
    return _CONTROL.sub("?", text)


def labelled(steps: Iterable[Step]) -> tuple[Step, ...]:
    """A step that goes on from the one before takes its label."""
    return tuple(accumulate(steps, lambda before, step: (step[0] or before[0], step[1])))


def _headline(allele: StoredCall | None) -> str:
    if not allele or not allele.status:
        return "no tags" if allele else "not judged"
    result = allele.code and f"{allele.code} ({wording.points_text(int(allele.points))})"
    return (result or f"no code ({allele.status})") + (allele.gene and f" in {allele.gene}")


def _laid_out(steps: Iterable[Step]) -> str:
    return "\n".join(filter(None, map(_step_text, steps)))


@lru_cache(maxsize=256)  # Most steps recur from one variant to the next.
def _step_text(step: Step) -> str:
    label, text = step
    lines = text.split("\n")
    if label != "Scores":
        wrap = _LIST.wrap if len(lines) > 1 else _PARAGRAPH.wrap
        lines = [line for each in lines for line in wrap(each)]
    return "\n".join(f"{'' if at else label:{MARGIN}}{line}" for at, line in enumerate(lines))


def _steps(account: Account) -> Iterator[Step]:
    call, policy, allele = account.call, account.policy, account.allele
    decision, annotation = call.decision, call.annotation
    name = name_of(annotation, account.build)
    consequence = annotation[Field.CONSEQUENCE].replace("&", ", ")
    change = f"{call.gene} {name.protein}".strip() or "unknown"
    yield "Gene", change + (consequence and f" ({consequence})")
    if name.coding:
        yield "Name", str(name)
    if consequence:  # An allele that its annotations cannot be tied to has none.
        if annotation[Field.FEATURE]:
            yield "Transcript", f"{annotation[Field.FEATURE]}: {_why_transcript(call)}."
        if call.shown:
            yield "Scores", score_table(call)
            for file, tools in files_behind(call).items():
                yield "", f"{', '.join(tools)} {'are' if tools[1:] else 'is'} from {file}."
            yield from (("Sum", text) for text in sums(call))
        for rule in decision.case.rule.alternatives or (decision.case.rule,):
            weighings = [weighing for weighing in decision.weighings if weighing.rule is rule]
            yield from _source(rule, weighings, call)
            yield from (_weighed(weighing, decision) for weighing in weighings)
    lost = {guard.note: points_outcome(guard.points) for guard in decision.guards}
    for note in sorted(decision.notes):
        effect = f" The scores alone would give {lost[note]}." if note in lost else ""
        panel = note == Note.EXPERT_PANEL and wording.unapplied_panel(call, policy)
        yield "Note", f"{note}: {panel or wording.note_meaning(note)}{effect}"
    if decision.evidence:
        demands = (text for ground in decision.grounds for text in ground.unchecked)
        yield from (("To check", f"{text}.") for text in dict.fromkeys(demands))
    if allele and (len(allele.genes) > 1 or account.is_withheld):
        yield "Other genes", _other_genes(allele, account)
    if decision.evidence and not account.is_withheld:
        yield from _weight(decision, policy)


def _why_transcript(call: GeneCall) -> str:
    decision = call.decision
    situation = decision.case.situation
    if vouched := call.annotation[Field.VOUCHED]:
        assumed = "none was given, so the change is taken to be on the one that the rule names"
        return assumed if vouched == ASSUMED_TRANSCRIPT else "it was given"
    if kind := situation.principal_kind:
        return f"the change is missense here, but not on the principal transcript ({kind})"
    if situation.rank is Rank.CONFIGURED:
        return f"the rule names {' or '.join(decision.case.rule.transcripts)}"
    return _RANKS[situation.rank]


def _source(rule: Rule, weighings: list[Weighing], call: GeneCall) -> Iterator[Step]:
    if source := rule.specification:
        changed = ", changed by the config" * source.modified
        yield "Rule", f"The {wording.specification_name(source)}{changed}."
        yield from (("", text) for text in (source.url, source.note) if text)
    else:
        general = rule.name == "default"
        yield "Rule", "The general rule." if general else "The config's rule for this gene."
    by_source: dict[str, list[str]] = {}
    for tool in (tool for weighing in weighings for tool in weighing.calibrations()):
        if tool.name in call.shown:
            own = "the rule's own" + (tool.source and f', whose source is given as "{tool.source}"')
            by_source.setdefault(tool.citation or own, []).append(tool.name)
    for cited, tools in by_source.items():
        yield "", f"Cut-offs of {', '.join(tools)}: {cited}."


def _weighed(weighing: Weighing, decision: Decision) -> Step:
    vote = weighing.clause.consensus
    if weighing.basis == "splice":
        if not weighing.rule.splicing:
            return "Splicing", "The config turns this step off."
        unweighed = "The rule gives no code on a splice score for this consequence."
        return "Splicing", _rungs(weighing) if weighing.checks else unweighed
    label = "Regulation" if wording.is_regulatory(decision) else "Protein"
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
                result = "met" if truth else "not met" + since * is_compound
            else:
                result = ("left to a person" if truth.reviews else "unknown") + since
            lines.setdefault(words, f"{points_outcome(rung.points)} if {words}: {result}.")
    return "\n".join(lines.values()) or "The rule has no cut-off for it."


def _other_genes(allele: AlleleCall, account: Account) -> str:
    call, decision = account.call, account.call.decision
    own = f"In {call.gene} alone the call is {outcome_of(decision)}."
    if account.is_withheld:
        shown = outcome_of(allele.decision)
        return f"{own} Because of another gene it is withheld: the tags show {shown}."
    if call.gene != allele.gene:
        return f"{own} The tags speak of {allele.gene}."
    if decision.evidence > 0:
        return f"{own} The tags show it, as the strongest PP3 of any gene."
    return f"{own} The tags show it: missense genes decide first, and BP4 only if all give it."


def _weight(decision: Decision, policy: Policy) -> Iterator[Step]:
    points = decision.evidence
    if reason := wording.why_uncalibrated(decision, policy):
        yield "Weight", f"No likelihood ratio is claimed for this strength: {reason}."
    else:
        bound = "at least" if points > 0 else "at most"
        yield (
            "Weight",
            f"A likelihood ratio of {bound} {likelihood_ratio(points):.3g}. On its own, it takes "
            f"the probability of pathogenicity from {PRIOR:.2%} to {bound} "
            f"{100 * posterior(points):.3g}%.",
        )
    if points > 0:
        room = LEVELS["Strong"] - points
        rest = f"PM1 may add at most {wording.points_text(room)}" if room > 0 else "do not add PM1"
        unless = ", unless the specification says otherwise" * bool(
            decision.case.rule.specification
        )
        yield "With PM1", f"PP3 and PM1 together may not exceed Strong (4 points): {rest}{unless}."


def _tags_alone(review: Review, allele: StoredCall) -> Iterator[Step]:
    """Reasoning that led to another call would mislead, so only the tags are read out."""
    if allele.recomputed:
        problem = f"Judged again, this record gives {allele.recomputed}: it, or vep-acmg, has "
        problem += "changed since it was annotated. Run vep-acmg annotate on the file again."
    else:
        problem = "The record cannot be judged again."
    yield "Warning", f"{problem} What follows is from the tags alone."
    for entry in allele.entries if allele.status else ():
        called = stored.entry_outcome(entry)
        called += ", withheld from the tags" * allele.withholds(entry[stored.CODE])
        yield "Gene", f"{name_in_tags(entry, review.build)}: {called}"
        yield "Rule", entry[stored.RULE]
        cells = entry[stored.SCORES :]
        if rows := [r for r in zip(review.tools, cells[::2], cells[1::2], strict=True) if r[1]]:
            yield "Scores", aligned([("Tool", "Score", "On its own"), *rows], left=3)
        for note in filter(None, entry[stored.NOTES].split("&")):
            yield "Note", f"{note}: {wording.note_meaning(note)}"


def _unjudged(review: Review, record: Locus) -> Iterator[Step]:
    why = "This one is neither"
    if review.policy and not review.policy.default.wanted:
        why += ", or `panel_genes_only` leaves its gene out for having no rule of its own"
    yield (
        "Why",
        "An allele is judged if it is missense, or if it lies in a transcript and has a score "
        f"that the rule weighs for its consequence, such as SpliceAI. {why}, "
        "which is no evidence that it is benign.",
    )
    if review.annotator:
        variants = review.annotator.engine.variants(record)
        rows = (row for each in variants for gene in each.genes.values() for row in gene.rows)
        terms = sorted({term for row in rows for term in row[Field.CONSEQUENCE].split("&")})
        yield "The record", f"Its consequences: {', '.join(filter(None, terms)) or 'none'}."
