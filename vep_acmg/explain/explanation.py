"""An allele's explanation: as the text of `explain`, as the API's results, and as JSON."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from msgspec import Struct, json

from vep_acmg._native.lines import Record
from vep_acmg.config.policy import Policy
from vep_acmg.engine import AlleleCall, Engine, GeneCall
from vep_acmg.explain import wording
from vep_acmg.explain.calls import Review, variant_name
from vep_acmg.explain.names import name_in_tags
from vep_acmg.explain.reasoning import Reasoning, Step, labelled, steps_of
from vep_acmg.explain.rows import failed_filter
from vep_acmg.genetics.genome import build_at
from vep_acmg.io.sheets import aligned
from vep_acmg.model import Locus
from vep_acmg.rules.decision import WEIGHED
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored
from vep_acmg.tags.stored import NOT_JUDGED, StoredCall
from vep_acmg.tags.writer import cells_of

WIDTH = 100
MARGIN = 12
_PARAGRAPH, _LIST = (
    textwrap.TextWrapper(WIDTH - MARGIN, "", indent, break_long_words=False, break_on_hyphens=False)
    for indent in ("", "  ")
)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Explanation(Struct):
    """One allele: what is said of it as a whole, and then of each gene."""

    variant: str
    build: str
    shown: StoredCall | None  # None if it is not judged.
    steps: list[Step]
    reasonings: list[Reasoning] = []

    def __str__(self) -> str:
        blocks = [f"{self.variant}: {_headline(self.shown)}", _laid_out(self.steps)]
        for reasoning in self.reasonings:
            sentence = reasoning.sentence or "None: a person must review this call first."
            blocks += [_laid_out(steps_of(reasoning)), f"For a report:\n{sentence}"]
        return without_controls("\n\n".join(filter(None, blocks)))


def explanation_of(
    review: Review, record: Locus, alt: str, calls: list[AlleleCall], alleles: list[StoredCall]
) -> Explanation:
    allele = next((each for each in alleles if each.alt == alt), None)
    call = next((each for each in calls if each.variant.alt == alt), None)
    about = variant_name(record, alt), build_at(record.contig, review.build), allele
    failed = failed_filter(record) if isinstance(record, Record) else ""
    steps = [("Warning", f"The record failed the caller's FILTER: {failed}.")] if failed else []
    if not allele:
        return Explanation(*about, [*steps, *_unjudged(review, record)])
    if not (call and review.annotator) or allele.recomputed:
        return Explanation(*about, [*steps, *_tags_alone(review, allele)])
    policy, layout = review.annotator.engine.policy, review.annotator.engine.layout
    genes = sorted(call.genes, key=lambda gene: gene.gene != allele.gene)
    steps += [("Warning", f"{each[:1].upper()}{each[1:]}.") for each in review.warnings]
    reasonings = [
        Reasoning(gene, policy, call, review.build, review.marks, layout) for gene in genes
    ]
    return Explanation(*about, steps, reasonings)


def explanation_of_typed(call: GeneCall, policy: Policy) -> Explanation:
    reasoning, cells = Reasoning(call, policy), cells_of(call.decision)
    shown = StoredCall("", cells.code, cells.points, cells.status, call.gene, [])
    return Explanation(reasoning.name or "The variant", "", shown, [], [reasoning])


def without_controls(text: str) -> str:
    """The text with `?` for each control character, which could act on a terminal."""
    return _CONTROL.sub("?", text)


def _headline(allele: StoredCall | None) -> str:
    if not allele:
        return "not judged"
    if not allele.status:
        return "no tags"
    result = f"no code ({allele.status})"
    if allele.code:
        result = f"{allele.code} ({wording.points_text(int(allele.points))})"
    return f"{result} in {allele.gene}" if allele.gene else result


def _laid_out(steps: Iterable[Step]) -> str:
    return "\n".join(filter(None, map(_step_text, steps)))


@cached(256)  # Most steps recur from one variant to the next.
def _step_text(step: Step) -> str:
    label, text = step
    lines = text.split("\n")
    if label != "Scores":
        wrap = _LIST.wrap if len(lines) > 1 else _PARAGRAPH.wrap
        lines = [line for each in lines for line in wrap(each)]
    return "\n".join(f"{'' if at else label:{MARGIN}}{line}" for at, line in enumerate(lines))


def _tags_alone(review: Review, allele: StoredCall) -> Iterator[Step]:
    """The steps that the tags alone give. Reasoning that led to another call would mislead."""
    if allele.recomputed:
        problem = f"Judged again, this record gives {allele.recomputed}: it, or vep-acmg, has "
        problem += "changed since it was annotated. Run vep-acmg annotate on the file again."
    else:
        problem = "The record cannot be judged again."
    yield "Warning", f"{problem} What follows is from the tags alone."
    if not allele.status:
        return
    for entry in allele.entries:
        called = stored.entry_outcome(entry)
        if allele.withholds(entry[stored.CODE]):
            called += ", withheld from the tags"
        yield "Gene", f"{name_in_tags(entry, review.build)}: {called}"
        yield "Rule", entry[stored.RULE]
        yield "Checked", review.verification(entry, [])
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
        rows = (
            row for each in variants for gene in each.genes.values() for row in gene.transcripts
        )
        terms = sorted({term for row in rows for term in row.consequence.split("&")})
        yield "The record", f"Its consequences: {', '.join(filter(None, terms)) or 'none'}."


class _Words(NamedTuple):
    """A gene's reasoning as plain text, for a result that is pickled."""

    name: str = ""
    trace: tuple[Step, ...] = ()
    sentence: str = ""
    reason: str = ""
    check: str = ""
    needs_a_person: bool = False


@dataclass(frozen=True)
class ToolResult:
    value: str
    code: str | None  # The tool's own strength; "none" in its indeterminate band.


@dataclass(frozen=True)
class GeneResult:
    """One allele in one gene: an entry of ACMG_DETAIL. Its words are worked out when asked for."""

    gene: str | None
    transcript: str | None
    code: str | None
    points: int | None
    status: str
    rule: str
    basis: str | None
    votes: tuple[int, ...]  # PP3, BP4, indeterminate, missing; empty without a vote.
    notes: tuple[str, ...]
    tools: Mapping[str, ToolResult]  # Those that have a value.

    @property
    def name(self) -> str | None:
        """The variant's name for a report, such as `NM_000257.4(MYH7):c.148C>T (p.Arg50Trp)`."""
        return self._words.name or None

    @property
    def trace(self) -> tuple[Step, ...]:
        """The steps that `explain` prints, each a label and a text."""
        return self._words.trace

    @property
    def sentence(self) -> str | None:
        """The sentence for a report, or None where a person must review the call first."""
        return self._words.sentence or None

    @property
    def reason(self) -> str:
        """One plain line on why the call has its code or its status."""
        return self._words.reason

    @property
    def check(self) -> str | None:
        """What a person should check, and what the call would then be, or None if nothing."""
        return self._words.check or None

    @property
    def needs_a_person(self) -> bool:
        """Whether a person must look at the call before the case is signed out."""
        return self._words.needs_a_person

    @property
    def _words(self) -> Reasoning | _Words:
        words: Reasoning | _Words = vars(self).get("_reasoning", _Words())
        return words

    def __getstate__(self) -> dict[str, Any]:
        """The state to pickle: plain text, since a `Reasoning` holds compiled objects."""
        words = _Words._make(getattr(self._words, name) for name in _Words._fields)
        return vars(self) | {"_reasoning": words}


@dataclass(frozen=True)
class AlleleResult:
    """One ALT: its ACMG_CODE, ACMG_POINTS, ACMG_STATUS and ACMG_GENE, and the details."""

    alt: str
    code: str | None
    points: int | None
    status: str
    gene: str | None
    genes: tuple[GeneResult, ...]


def allele_result(call: AlleleCall, engine: Engine, build: str) -> AlleleResult:
    decision = call.decision
    genes = tuple(
        gene_result(Reasoning(gene, engine.policy, call, build, layout=engine.layout))
        for gene in call.genes
    )
    outcome = decision.code or None, decision.points, decision.status.value
    return AlleleResult(call.variant.alt, *outcome, call.gene or None, genes)


def gene_result(reasoning: Reasoning, typed_gene: str = "") -> GeneResult:
    call, decision = reasoning.call, reasoning.call.decision
    result = GeneResult(
        typed_gene or call.gene or None,
        call.transcript.feature or None,
        decision.code or None,
        decision.points,
        decision.status.value,
        decision.rule,
        decision.basis or None,
        decision.votes,
        tuple(sorted(map(str, decision.notes))),
        {t: ToolResult(s.text, s.band.code or None) for t, s in call.scores.items() if s.text},
    )
    vars(result)["_reasoning"] = reasoning  # Not a field, so that `asdict` gives plain data.
    return result


def as_json(explanation: Explanation) -> str:
    shown = explanation.shown or StoredCall("", "", "", NOT_JUDGED, "", [])
    allele = {
        "variant": explanation.variant,
        "build": explanation.build or None,
        "code": shown.code or None,
        "points": int(shown.points) if shown.status in WEIGHED else None,
        "status": shown.status or NOT_JUDGED,
        "gene": shown.gene or None,
        "trace": _steps_as_json(labelled(explanation.steps)),
        "genes": [*map(_gene_as_json, explanation.reasonings)],
    }
    return json.encode(allele).decode()


def _gene_as_json(reasoning: Reasoning) -> dict[str, object]:
    result = gene_result(reasoning)
    words = {
        "name": result.name,
        "trace": _steps_as_json(result.trace),
        "sentence": result.sentence,
        "reason": result.reason,
        "check": result.check,
        "needs_a_person": result.needs_a_person,
    }
    return asdict(result) | {"withheld": reasoning.is_withheld} | words


def _steps_as_json(trace: Iterable[Step]) -> list[dict[str, str]]:
    return [{"step": label, "text": text} for label, text in trace]
