"""The rows that the page lists, each with its reasoning: all of a case's, or each group's first."""

from collections import Counter

from msgspec import Struct, field
from msgspec.structs import replace

from vep_acmg.explain.calls import Drift, Reviewed, gene_call, variant_name
from vep_acmg.explain.explanation import explanation_of
from vep_acmg.explain.names import name_in_tags
from vep_acmg.explain.reasoning import Step, steps_of
from vep_acmg.explain.rows import failed_filter, needs_a_person, words_of_row
from vep_acmg.io.pipeline import Batch
from vep_acmg.review.page_search import SearchKeys, search_keys
from vep_acmg.review.selection import Selection
from vep_acmg.rules import claims
from vep_acmg.rules.conditions import OnTool
from vep_acmg.rules.decision import Decision, Status
from vep_acmg.rules.notes import Note
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored
from vep_acmg.tags.stored import CODE, NOT_JUDGED, STATUS, StoredCall, gene_of

CASE_SIZE = 2000  # Up to so many judged rows, all are listed. No group lists more.
FEW_LISTED = 200  # Of a longer list, so many of each judged group that is not pressing.
MAX_TEXT = 160
DIFFERS, WITHHELD = "tags_differ", "withheld"
_FIRST = (DIFFERS, *(status.value for status in claims.NEEDS_A_PERSON), WITHHELD)
_PRESSING = tuple(dict.fromkeys([*_FIRST, *claims.SHOWN_FIRST]))
GROUPS = (*_PRESSING, Status.NOT_APPLICABLE.value, NOT_JUDGED, *claims.SHOWN_LAST)


class OtherGene(Struct, gc=False):
    """The reasoning for a row's allele in another gene."""

    gene: str
    steps: list[Step]


class PageRow(Struct, gc=False):
    """One allele in one gene, in words, as report.js takes it."""

    group: str
    gene: str
    name: str
    variant: str
    consequence: str
    call: str
    scores: list[str]
    beside: list[str]
    rule: str
    notes: str
    keys: SearchKeys
    failed_filter: str
    needs_a_person: bool
    reason: str
    check: str
    sentence: str
    steps: list[Step] = []
    others: list[OtherGene] = []


class RowGroups(Struct):
    """The rows that are picked for the page, by group, and how many each group has in all."""

    rows: dict[str, list[PageRow]] = {}  # By group.
    counts: Counter[str] = field(default_factory=Counter)
    for_a_person: int = 0  # The rows that need one, listed or not.
    tools: set[str] = set()  # Those that any call was weighed by.

    def names(self) -> list[str]:
        """The groups that have rows, in order. Another release may have written other statuses."""
        return [group for group in dict.fromkeys([*GROUPS, *self.rows]) if group in self.rows]

    def listed(self) -> list[PageRow]:
        return [row for group in self.names() for row in self.rows[group]]

    def add(self, later: "RowGroups") -> None:
        self.counts.update(later.counts)
        self.for_a_person += later.for_a_person
        self.tools |= later.tools
        for group, rows in later.rows.items():
            self.rows.setdefault(group, []).extend(rows)
        is_case = is_case_sized(self.counts)
        for group, rows in self.rows.items():
            del rows[_most_listed(group, is_case) :]


class RowPicker:
    """A picker of rows. It meets chunks in order, so what it has seen bounds what it wants."""

    def __init__(self, selection: Selection) -> None:
        self._selection, self._review = selection, selection.review
        self.seen: Counter[str] = Counter()

    def pick(self, reviewed: list[Reviewed], records: Batch) -> RowGroups:
        """The rows to keep of a chunk."""
        groups, seen = RowGroups(), Counter[str]() if records.is_repeat else self.seen
        rows = [
            (_group_of(entry, allele), each, allele, entry)
            for each in reviewed
            for allele in each[2]
            for entry in allele.entries
        ]
        groups.counts = Counter([row[0] for row in rows])
        groups.for_a_person = sum(needs_a_person(allele, entry) for _, _, allele, entry in rows)
        may_be_case = is_case_sized(seen + groups.counts)
        wanted = []
        for row in rows:
            seen[row[0]] += 1
            if seen[row[0]] <= _most_listed(row[0], may_be_case):
                wanted.append(row)
        whole = self._read_whole(records, {each[0].index for _, each, _, _ in wanted})
        for group, each, allele, entry in wanted:
            listed = self._row(group, each, allele, entry)
            self._explain(listed, whole[each[0].index], entry)
            groups.rows.setdefault(group, []).append(listed)
        self._review.take_look_ups()  # The selection has counted these records' already.
        decisions = {g.decision for _, calls, _ in reviewed for call in calls for g in call.genes}
        groups.tools = groups.tools.union(*map(_weighed_tools, decisions))
        return groups

    def _read_whole(self, records: Batch, indices: set[int]) -> dict[int, Reviewed]:
        """Some records with all their genes, since one outside the list may bear on a call."""
        reviewed = self._review.read(records.only(lambda each: each.index in indices), Drift())
        return {each[0].index: each for each in reviewed}

    def _row(self, group: str, reviewed: Reviewed, allele: StoredCall, entry: list[str]) -> PageRow:
        (record, calls, _), selection, review = reviewed, self._selection, self._review
        judged = None if allele.recomputed else gene_call(calls, allele.alt, gene_of(entry))
        deciding = _deciding_tools(judged.decision) if judged else frozenset()
        scores = [
            f"{tool} {value.replace('&', '/') or 'missing'}"
            for tool, value in zip(review.tools, entry[stored.SCORES :: 2], strict=True)
            if tool in deciding
        ]
        extra_cells = selection.extra_cells(reviewed, allele, entry)
        call = stored.entry_outcome(entry)
        if allele.withholds(entry[CODE]):
            call = f"{WITHHELD}:{call}"
        variants = review.annotator.engine.variants(record) if review.annotator else []
        variant = next((each for each in variants if each.alt == allele.alt), None)
        words = words_of_row(review, calls, allele, entry, selection.unjudged_gene(record, entry))
        consequence = entry[stored.CONSEQUENCE].replace("_variant", "").replace("&", ", ")
        return PageRow(
            group=group,
            gene=_short(gene_of(entry)),
            name=_short(str(name_in_tags(entry, review.build))),
            variant=_short(variant_name(record, allele.alt)),
            consequence=_short(consequence),
            call=call,
            scores=[_short(text) for text in scores],
            beside=[_short(text.replace("&", " & ")) for text in extra_cells],
            rule=_rule_words(entry[stored.RULE]),
            notes=_notes(call, allele, entry),
            keys=search_keys(record, variant, entry, review.build),
            failed_filter=_short(failed_filter(record)),
            needs_a_person=needs_a_person(allele, entry),
            reason=words.reason,
            check=words.check,
            sentence=words.sentence,
        )

    def _explain(self, row: PageRow, whole: Reviewed, entry: list[str]) -> None:
        """Give a row what `explain` says of its allele, with the row's own gene first."""
        (record, calls, alleles), gene = whole, gene_of(entry)
        alleles = [
            replace(allele, entries=sorted(allele.entries, key=lambda e: gene_of(e) != gene))
            for allele in alleles
            if allele.recomputed or entry[STATUS] != NOT_JUDGED
        ]
        explanation = explanation_of(self._review, record, entry[0], calls, alleles)
        row.steps = [*explanation.steps]
        for reasoning in explanation.reasonings:
            if reasoning.call.gene == gene:
                row.steps += steps_of(reasoning)
            else:
                row.others.append(OtherGene(reasoning.call.gene, [*steps_of(reasoning)]))


def is_case_sized(counts: Counter[str]) -> bool:
    return counts.total() - counts[NOT_JUDGED] <= CASE_SIZE


def _most_listed(group: str, is_case: bool) -> int:
    return CASE_SIZE if is_case or group in _PRESSING else FEW_LISTED


def _group_of(entry: list[str], allele: StoredCall) -> str:
    if allele.recomputed:
        return DIFFERS
    if allele.withholds(entry[CODE]):
        return WITHHELD
    return entry[CODE] or entry[STATUS]


@cached(8192)
def _deciding_tools(decision: Decision) -> frozenset[str]:
    """The tools of the cut-off that gave the code. Without a code, any may be the reason."""
    if not decision.gives_code:
        return _weighed_tools(decision)
    rungs = [rung for ground in decision.grounds for rung in ground.met]
    parts = (part for rung in rungs for part in rung.condition.walk())
    return frozenset(p.tool for p in parts if isinstance(p, OnTool)) or _weighed_tools(decision)


@cached(8192)
def _weighed_tools(decision: Decision) -> frozenset[str]:
    tools = {tool for each in decision.weighings for tool in each.clause.tools()}
    return frozenset(tools | {SPLICE_TOOL} if Note.SPLICE_PREDICTED in decision.notes else tools)


def _rule_words(name: str) -> str:
    """An entry's rule, such as `default`, `gene:MYH7` or `GN092:1.2`, in words."""
    if name in ("", "default"):
        return name and "General rule"
    if name.startswith("gene:"):
        return "The config's gene rule"
    return f"Specification {name.replace(':', ' v').replace('&', ' and ')}"


def _notes(call: str, allele: StoredCall, entry: list[str]) -> str:
    notes = entry[stored.NOTES].split("&")
    if allele.status and (allele.gene != gene_of(entry) or allele.outcome != call):
        notes.insert(0, f"overall the allele is {allele.outcome} in {allele.gene or 'no gene'}")
    if allele.recomputed:
        notes.insert(0, f"now {allele.recomputed}")
    return ", ".join(filter(None, notes))


def _short(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}..."
