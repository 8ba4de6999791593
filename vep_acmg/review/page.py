"""The page of `report`: one HTML file that needs no other, with its counts and charts."""

import math
from collections import Counter
from copy import copy
from itertools import combinations, pairwise
from operator import add
from pathlib import Path

from msgspec import Struct, field, json, structs

from vep_acmg import __version__
from vep_acmg._native.lines import Record
from vep_acmg.explain.calls import rule_name, short_checksum, variant_name
from vep_acmg.explain.checks import null_isoforms
from vep_acmg.explain.names import name_in_tags
from vep_acmg.explain.reasoning import Step
from vep_acmg.explain.rows import is_null
from vep_acmg.explain.wording import note_meaning
from vep_acmg.io.pipeline import Batch
from vep_acmg.review.page_rows import (
    PageRow,
    RowGroups,
    RowPicker,
    is_case_sized,
)
from vep_acmg.review.page_search import GRAMMAR
from vep_acmg.review.selection import Problems, Selection
from vep_acmg.rules.consequences import Kind, kind_of, terms_of
from vep_acmg.rules.tools import SPLICE_TOOL, Cutoff, Tool, code_name
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored
from vep_acmg.tags.counts import CallCounter, Tally
from vep_acmg.tags.stored import CONSEQUENCE, NOT_JUDGED, NOTES, SCORES, STATUS, StoredCall
from vep_acmg.tags.summary import COLOURS, Summary

_CALLS = ("PP3", "BP4", "none")
_MAX_BARS = 60
_MOST_NAMED = 5
_MAX_SAMPLES = 8


class Bins(Struct, frozen=True):
    """Fine bins, which the page merges once the extent of the scores is known."""

    width: float
    low: float
    high: float

    @classmethod
    def of(cls, tool: Tool) -> "Bins | None":
        cutoffs = [test.number for _, test in tool.levels if isinstance(test, Cutoff)]
        if not cutoffs:
            return None
        span = max(cutoffs) - min(cutoffs) or abs(cutoffs[0]) or 1
        if not 1e-9 < span < 1e12:
            return None
        low, high = tool.range
        width = 10.0 ** (math.floor(math.log10(span)) - 2)
        return cls(width, max(low, min(cutoffs) - 10 * span), min(high, max(cutoffs) + 10 * span))

    def index(self, score: float) -> int:
        return math.floor(min(self.high, max(self.low, score)) / self.width + 1e-6)

    def count(self, values: list[str]) -> Counter[int]:
        """The number of values in each bin. A category, or a list of candidates, is in none."""
        indices = []
        for value in values:
            try:
                indices.append(self.index(float(value)))
            except ValueError:
                continue
        return Counter(indices)


class Unjudged(Struct):
    """The rows of a case that only `--keep-unjudged` would list."""

    count: int = 0
    nulls: int = 0
    first: list[str] = []
    first_nulls: list[str] = []
    uncalled: int = 0  # Alleles, judged or not, for which the sample has no call.

    def add(self, later: "Unjudged") -> None:
        self.count += later.count
        self.first = [*self.first, *later.first][:_MOST_NAMED]
        self.nulls += later.nulls
        self.first_nulls = [*self.first_nulls, *later.first_nulls][:_MOST_NAMED]
        self.uncalled += later.uncalled


class PageCounts(Struct):
    """What the page counts, per chunk and then added up. Its size does not grow with the input."""

    tally: Tally = field(default_factory=Tally)
    problems: Problems = field(default_factory=Problems)
    groups: RowGroups = field(default_factory=RowGroups)
    unjudged: Unjudged = field(default_factory=Unjudged)
    # The rest count missense entries. A tool's call is PP3, BP4, none, or empty for no score.
    calls: Counter[tuple[str, str]] = field(default_factory=Counter)  # By tool and call.
    scores: dict[str, Counter[int]] = {}  # By tool, and the index of the score's bin.
    # For each pair of tools: how often both have a score, the same call, and opposite calls.
    agreement: dict[tuple[str, str], list[int]] = {}

    def add(self, later: "PageCounts") -> None:
        self.tally.add(later.tally)
        self.problems.add(later.problems)
        self.groups.add(later.groups)
        self.unjudged.add(later.unjudged)
        self.calls.update(later.calls)
        for tool, counts in later.scores.items():
            self.scores.setdefault(tool, Counter()).update(counts)
        for pair, numbers in later.agreement.items():
            self.agreement[pair] = list(map(add, self.agreement.get(pair, (0, 0, 0)), numbers))

    def calls_of(self, tool: str) -> dict[str, int]:
        return {call: self.calls[tool, call] for call in ("", *_CALLS)}


class PageCounter:
    """The workers' part of the page: it counts a chunk, and picks the rows to list."""

    def __init__(self, selection: Selection) -> None:
        self.selection, self._picker = selection, RowPicker(selection)
        self._review = review = selection.review
        self.all_samples = 0
        if genotypes := selection.genotypes:
            self.all_samples = len(genotypes.names)
            genotypes.show_only(set(genotypes.names[:_MAX_SAMPLES]))
        policy = review.exact_policy
        known = policy.default.tools if policy else {}
        self.tools = {name: known[name] for name in review.tools if name in known}
        self.bins = {name: bins for name, tool in self.tools.items() if (bins := Bins.of(tool))}
        self.paired = [tool for tool in review.tools if tool != SPLICE_TOOL]
        is_narrowed = selection.genotypes or selection.genes
        leaves_out = review.annotator and not selection.keeps_unjudged
        self.counts_unjudged = bool(is_narrowed and leaves_out)

    def count(self, records: Batch) -> PageCounts:
        counts = PageCounts()
        reviewed = self.selection.read(records, counts.problems)
        annotator = self._review.annotator
        counter = annotator.counter(len(records)) if annotator else CallCounter(len(records))
        alleles = []
        for _, calls, shown in reviewed:
            counter.see(calls)
            alleles += shown
        entries = [entry for allele in alleles for entry in allele.entries]
        if self.counts_unjudged and is_case_sized(self._picker.seen):
            counts.unjudged = self._unjudged(records)
        counts.groups = self._picker.pick(reviewed, records)
        counts.tally = counter.tally()
        if self._review.tags:
            _count_tags(counts.tally, alleles, entries)
        # No other entry is judged without a score, so no other could count as missing.
        missense = [entry for entry in entries if _is_missense(entry[CONSEQUENCE])]
        self._count_tools(counts, missense)
        return counts

    def _unjudged(self, records: Batch) -> Unjudged:
        """What the case leaves out of a chunk, so that a frameshift is not taken for nothing."""
        wider, problems = copy(self.selection), Problems()
        wider.keeps_unjudged = True
        rows = [
            (record, entry)
            for record, _, alleles in wider.read(records, problems)
            for allele in alleles
            for entry in allele.entries
            if entry[STATUS] == NOT_JUDGED
        ]
        nulls = [row for row in rows if is_null(row[1]) or self._null_isoforms(*row)]
        return Unjudged(
            len(rows), len(nulls), self._named(rows), self._named(nulls), problems.uncalled
        )

    def _named(self, rows: list[tuple[Record, list[str]]]) -> list[str]:
        """The first rows' names, each with its consequence."""
        texts = []
        for record, entry in rows[:_MOST_NAMED]:
            name = str(name_in_tags(entry, self._review.build)) or variant_name(record, entry[0])
            parts = [name, *entry[CONSEQUENCE].split("&")]
            if not is_null(entry) and (isoforms := self._null_isoforms(record, entry)):
                parts.append(f"null on {isoforms}")
            texts.append(", ".join(filter(None, parts)))
        return texts

    def _null_isoforms(self, record: Record, entry: list[str]) -> str:
        return null_isoforms(self.selection.unjudged_gene(record, entry))

    def _count_tools(self, counts: PageCounts, entries: list[list[str]]) -> None:
        called = {}  # By tool and call, the entries' numbers.
        for place, tool in enumerate(self._review.tools):
            at = SCORES + 2 * place  # The tool's value, which its code follows.
            by_call = called[tool] = {call: set[int]() for call in ("", *_CALLS)}
            for number, entry in enumerate(entries):
                by_call[_call_of(entry[at + 1])].add(number)
            counts.calls.update({(tool, call): len(found) for call, found in by_call.items()})
            if tool in self.bins:
                values = [entry[at] for entry in entries if _call_of(entry[at + 1])]
                counts.scores[tool] = self.bins[tool].count(values)
        for one, other in combinations(self.paired, 2):
            a, b = called[one], called[other]
            both = len(entries) - len(a[""] | b[""])
            same = sum(len(a[call] & b[call]) for call in _CALLS)
            opposite = len(a["PP3"] & b["BP4"]) + len(a["BP4"] & b["PP3"])
            counts.agreement[one, other] = [both, same, opposite]


@cached(64)
def _call_of(code: str) -> str:
    call = code.partition("_")[0]
    return call if call in _CALLS else ""


@cached(1024)
def _is_missense(consequence: str) -> bool:
    return kind_of(terms_of(consequence)) is Kind.MISSENSE


def _count_tags(tally: Tally, alleles: list[StoredCall], entries: list[list[str]]) -> None:
    """Put the tags' counts in the place of those from judging again."""
    tally.statuses = Counter([allele.status for allele in alleles if allele.status])
    points = Counter([allele.points for allele in alleles if allele.code])
    tally.points = Counter({stored.EARNED[text]: count for text, count in points.items()})
    tally.notes = Counter([note for e in entries if e[NOTES] for note in e[NOTES].split("&")])


class Shape(Struct):
    """A part of a chart, measured in percent of the chart."""

    left: float
    width: float
    height: float
    label: str
    code: str = ""


class Chart(Struct):
    low: float
    high: float
    bands: list[Shape]
    bars: list[Shape]
    falls: bool  # Lower scores are the more damaging.


def report_page(summary: Summary, counter: PageCounter, counts: PageCounts) -> bytes:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # No worker needs it.

    selection = counter.selection
    review, groups = selection.review, counts.groups
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # That takes longer than rendering one page does.
    )
    environment.filters |= {"n": "{:,}".format, "share": _share, "meaning": note_meaning}
    deciding = [tool for tool in review.tools if tool in groups.tools or tool in summary.voters]
    samples = selection.genotypes.names if selection.genotypes else []
    rows = groups.listed()
    is_unjudged_counted = counter.counts_unjudged and is_case_sized(groups.counts)
    page = environment.get_template("report.html").render(
        summary=summary,
        with_pp3=sum(count for points, count in summary.points.items() if points > 0),
        with_bp4=sum(count for points, count in summary.points.items() if points < 0),
        rule=_rule_words(rule_name(summary.provenance)),
        version=__version__,
        checksum=short_checksum(summary.provenance),
        calls_of=counts.calls_of,
        agreement=counts.agreement,
        selection=selection,
        facts=selection.provenance_facts(summary.input),
        colours=COLOURS,
        deciding=deciding,
        others=[tool for tool in review.tools if tool not in deciding],
        paired=counter.paired,
        charts={
            name: _chart(counter.tools[name], bins, counts.scores.get(name, Counter()))
            for name, bins in counter.bins.items()
        },
        groups=groups,
        unlisted=groups.counts.total() - len(rows),
        unjudged=counts.unjudged if is_unjudged_counted else None,
        samples=samples,
        all_samples=counter.all_samples,
        added=selection.extra_columns(())[len(samples) :],
        data=_script_data(rows, groups),
    )
    return page.encode()


def _script_data(rows: list[PageRow], groups: RowGroups) -> str:
    """The JSON that the page's script reads. Most steps recur, so each is written once."""
    numbers: dict[Step, int] = {}

    def numbered(steps: list[Step]) -> list[int]:
        return [numbers.setdefault(step, len(numbers)) for step in steps]

    listed = []
    for row in rows:
        others = [{"gene": other.gene, "steps": numbered(other.steps)} for other in row.others]
        listed.append(structs.asdict(row) | {"steps": numbered(row.steps), "others": others})
    data = {
        "rows": listed,
        "steps": [*numbers],
        "totals": {group: groups.counts[group] for group in groups.names()},
        "for_a_person": groups.for_a_person,
        "grammar": GRAMMAR,
    }
    return json.encode(data).decode().replace("<", "\\u003c")


def _rule_words(recorded: str) -> str:
    """A header's rule, such as `REVEL; specifications: 123; gene rules: 2`, in words."""
    general, *rest = recorded.split("; ")
    counts = dict(part.partition(": ")[::2] for part in rest)
    own = []
    if number := counts.get("gene rules"):
        own.append(f"the config's own rule ({number} in all)")
    if number := counts.get("specifications"):
        own.append(f"an expert panel's specification ({number} in all)")
    if general == "panel_genes_only":
        general = "no call"
    elif "-of-" in general:
        general = f"a vote of {general}"
    return f"{' or '.join(own)} where a gene has one, and {general} elsewhere" if own else general


def _chart(tool: Tool, bins: Bins, counts: Counter[int]) -> Chart:
    cutoffs = sorted({test.number for _, test in tool.levels if isinstance(test, Cutoff)})
    margin = (cutoffs[-1] - cutoffs[0]) / 10 or 10 * bins.width
    ends = (bins.low, bins.high) if tool.range == (0, 1) else ()
    shown = [*counts, *map(bins.index, (cutoffs[0] - margin, cutoffs[-1] + margin, *ends))]
    # Round widths, or scores of two decimals would fall unevenly among the bars.
    sizes = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    size = next(each for each in sizes if (max(shown) - min(shown)) / each <= _MAX_BARS)
    first = min(shown) // size
    end = max(math.ceil(max(shown) / size), first + 1)
    merged: Counter[int] = Counter()
    for index, count in counts.items():
        merged[min(index // size, end - 1)] += count
    step = size * bins.width
    low, high = first * step, end * step

    def shape(start: float, stop: float, height: float, label: str, code: str = "") -> Shape:
        left, width = (100 * each / (high - low) for each in (start - low, stop - start))
        return Shape(round(left, 2), round(width, 2), round(height, 1), label, code)

    edges = [low, *(cutoff for cutoff in cutoffs if low < cutoff < high), high]
    bands = []
    for start, stop in pairwise(edges):
        points = tool.points((start + stop) / 2)
        label = f"{stored.points_outcome(points)}: {start:g} to {stop:g}"
        bands.append(shape(start, stop, 100, label, code_name(points)))
    tallest = max(merged.values(), default=1)
    bars = [
        shape(start, start + step, 92 * math.sqrt(n / tallest), f"from {start:g}: {n:,}")
        for start, n in ((bar * step, n) for bar, n in sorted(merged.items()))
    ]
    return Chart(low, high, bands, bars, tool.points(low) > tool.points(high))


def _share(part: int, whole: int) -> str:
    """A percentage, rounded so that a few never look like none, or most like all."""
    if not whole:
        return "-"
    percent = 100 * part / whole
    if 0 < percent < 1:
        return "<1%"
    if 99 < percent < 100:
        return ">99%"
    return f"{percent:.0f}%"
