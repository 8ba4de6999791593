"""Who verified which rule: the marks on a filled checklist, in a header, and in words.

Nothing here bears on a call.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec import DecodeError, Struct
from msgspec.json import decode
from msgspec.structs import replace

from vep_acmg.config.build import levels_of
from vep_acmg.config.checksum import OTHER_GENES, Rules, as_applied, as_shipped, checksum
from vep_acmg.config.genes import MOST_WARNINGS, PANEL_IDENTIFIERS
from vep_acmg.errors import DataError, UsageError, some_of
from vep_acmg.genetics.gene_names import identify
from vep_acmg.io.cells import filled_text, plain_dates
from vep_acmg.rules.conditions import by_own_cutoffs
from vep_acmg.rules.rule import Author, Rule
from vep_acmg.rules.scope import for_change
from vep_acmg.rules.tools import Caps, Tool
from vep_acmg.rules.words import rule_text
from vep_acmg.shortcuts import cached

if TYPE_CHECKING:
    from vep_acmg.io.tables import Table

GENE, RULE, READING, CHECKSUM = "Gene", "Rule", "Reading", "Checksum"
VERIFIED_BY, VERIFIED_ON = "Verified by", "Verified on"
# The columns that are read, and what people rename them to.
HEADINGS: Final = {
    GENE: (GENE,),
    CHECKSUM: (CHECKSUM,),
    VERIFIED_BY: (VERIFIED_BY, "Checked by"),
    VERIFIED_ON: (VERIFIED_ON, "Checked on", "Date verified", "Date checked", "Date"),
}
_CHECKSUM = re.compile(r"sha256-[0-9a-f]{16}")
_LONGEST_NAME = 100
_DIGITS = 12  # Of the config's checksum, in a header's line of marks.
_NOT_A_NAME = re.compile(
    r"(?i)[\W\d]*|x|y(es)?|no|ok|true|false|tb[acd]|to ?do|pending|un(checked|verified)|not .*"
)


class Mark(NamedTuple):
    by: str
    on: str  # As in 2027-01-04; or as it was typed, if its day and month could be either way round.

    def __str__(self) -> str:
        return f"by {self.by} on {self.on}"


def label_of(rule: Rule) -> str:
    """A rule's name in the tags, with whichever of its gene and specification the name lacks."""
    if not rule.specification:
        return rule.name
    return f"{rule.name}/{rule.specification.id if rule.name.startswith('gene:') else rule.gene}"


class Marks(Struct):
    """The marks that hold, by the labels of their rules."""

    by_rule: dict[str, list[Mark]] = {}
    may_be_outdated: bool = False  # They are from a header, and a preset has changed since.
    is_later_preset: bool = False  # They are for a preset that has changed since the tags.

    def by_mark(self) -> dict[Mark, list[str]]:
        labels: dict[Mark, list[str]] = {}
        for label, marks in sorted(self.by_rule.items()):
            for mark in marks:
                labels.setdefault(mark, []).append(label)
        return dict(sorted(labels.items()))

    def facts(self) -> Iterator[tuple[str, str]]:
        """Labels and texts for the provenance of the page and the workbook."""
        for mark, labels in self.by_mark().items():
            yield "Verified", f"By {mark.by} on {mark.on}: {', '.join(labels)}"
        yield (
            "Unverified",
            f"Every {'other ' if self.by_rule else ''}rule. Of these, the published cut-offs and "
            "the expert panels' rules that come with vep-acmg are model-transcribed",
        )

    def as_line(self, digest: str) -> str:
        """One line of JSON in printable ASCII, for a header. It is empty if there is no mark."""
        if not self.by_rule:
            return ""
        signed = [[*mark, " ".join(labels)] for mark, labels in self.by_mark().items()]
        line = json.dumps({digest[:_DIGITS]: signed}, separators=(",", ":"))
        # Other programs' parsers of headers may look for these.
        return re.sub(r"[<>=|#]", lambda found: f"\\u{ord(found[0]):04x}", line)

    @staticmethod
    def from_line(line: str, digest: str) -> "Marks":
        """The marks for this config. An earlier release that annotates again leaves another's."""
        try:
            signed = decode(line or "{}", type=dict[str, list[tuple[str, str, str]]])
        except DecodeError:
            raise DataError("the header's line on who verified the rules is damaged") from None
        marks = Marks()
        for by, on, labels in signed.get(digest[:_DIGITS], ()):
            for label in labels.split():
                marks.by_rule.setdefault(label, []).append(Mark(_one_line(by), _one_line(on)))
        return marks


class Row(NamedTuple):
    """A row of a checklist that has come back."""

    line: int
    gene: str
    rule: Rule | None  # None if the gene has no rule with the row's checksum any more.
    mark: Mark  # As far as it was filled in.
    fault: str  # Why the mark does not count, if it was begun.

    @property
    def is_signed(self) -> bool:
        return all(self.mark) and not self.fault


class FilledChecklist:
    """The file that `verified` names, held against the rules as they are now."""

    def __init__(self, path: Path, policy: Rules) -> None:
        self.table, self._policy = read_checklist(path), policy
        columns = [self._cells(names) for names in HEADINGS.values()]
        dates = plain_dates(columns[-1])
        self._two_way = [text for text, days in dates.items() if len(days) > 1]
        self.rows = [
            self._row(line, gene, digest.lower(), Mark(by, on), dates[on])
            for line, gene, digest, by, on in zip(self.table.rows, *columns, strict=True)
        ]
        if self.table.find([READING]):
            self.rows = [*map(self._unless_corrected, self.rows, self.table.cells(READING))]
        self.marks = Marks()
        for row in sorted(self.rows, key=lambda row: row.mark):
            if row.is_signed and row.rule:
                marks = self.marks.by_rule.setdefault(label_of(row.rule), [])
                if row.mark not in marks:
                    marks.append(row.mark)

    def lapsed(self) -> list[Row]:
        """The marks of rules that have changed, unless all the gene's rules have a mark anew."""
        rows = {(row.gene, row.mark): row for row in self.rows if row.is_signed and not row.rule}
        return [rows[key] for key in sorted(rows) if not self._is_verified(rows[key].gene)]

    def warnings(self) -> Iterator[str]:
        """The marks that do not count. No path is named, since a run's summary keeps these."""
        yield from self.table.warnings
        faults = [f"the checklist, line {row.line}: {row.fault}" for row in self.rows if row.fault]
        yield from faults[:MOST_WARNINGS]
        if more := faults[MOST_WARNINGS:]:
            yield f"the checklist has {len(more):,} more marks that do not count"
        if self._two_way:
            yield (
                "the checklist has dates that could be read in two ways, and are quoted as typed "
                f"({some_of(self._two_way)}); write them as YYYY-MM-DD"
            )
        genes: dict[Mark, list[str]] = {}
        for row in self.lapsed():
            name = "the general rule" if row.gene == OTHER_GENES else row.gene
            genes.setdefault(row.mark, []).append(name)
        if genes:
            lapsed = "; ".join(f"{', '.join(names)} ({mark})" for mark, names in genes.items())
            yield f"these marks have lapsed, as their rules have changed since: {lapsed}"

    def rules_of(self, gene: str) -> Sequence[Rule]:
        rule = self._policy.rule_for(gene)
        return rule.alternatives or (rule,)

    def _is_verified(self, gene: str) -> bool:
        rules = self.rules_of(gene)
        has_lost_its_rule = gene != OTHER_GENES and not rules[0].gene
        return not has_lost_its_rule and all(label_of(r) in self.marks.by_rule for r in rules)

    def _cells(self, names: Sequence[str]) -> list[str]:
        return [*map(typed_text, self.table.cells(self.table.find(names) or names[0]))]

    def _unless_corrected(self, row: Row, reading: str) -> Row:
        """The row, less its mark if a cut-off was corrected: another rule was then verified."""
        if not (row.rule and row.is_signed):
            return row
        in_force = _cutoffs_in(rule_text(as_applied(row.rule, self._policy)))
        if not (others := sorted(_cutoffs_in(reading) - in_force)):
            return row
        fault = (
            f"its reading has {others[0]}, which the rule has not, so the mark for {row.gene} "
            "does not count; correct the rule in your config"
        )
        return row._replace(mark=Mark("", ""), fault=fault)

    def _row(self, line: int, gene: str, digest: str, mark: Mark, days: list[str]) -> Row:
        gene = OTHER_GENES if gene.lower() == OTHER_GENES else gene
        rule = next((r for r in self.rules_of(gene) if checksum(r, self._policy) == digest), None)
        problem = _problem(gene, digest, mark, days)
        if rule and not rule.gene and gene != OTHER_GENES:  # As when one column is sorted alone.
            rule, problem = None, f"it has the general rule's checksum, but not '{OTHER_GENES}'"
        fault = ""
        if problem and any(mark):
            whose = f" for {gene[:40]}" if gene else ""
            fault = f"{problem}, so the mark{whose} does not count"
        return Row(line, gene, rule, Mark(mark.by, days[0] if len(days) == 1 else mark.on), fault)


def read_checklist(path: Path) -> "Table":
    from vep_acmg.io.tables import read_table  # It is slow to import.

    if not path.is_file():
        raise UsageError(f"verified: there is no file {path}; `config checklist -o` writes one")
    try:
        table = read_table(path, [CHECKSUM], "the checklist")
    except DataError as error:
        raise UsageError(f"verified: {path}: {error}") from None
    for heading, names in HEADINGS.items():
        if not table.find(names):
            raise UsageError(f"verified: {path} is no checklist: it has no column '{heading}'")
    return table


def typed_text(cell: str) -> str:
    """A cell on one line, without the apostrophe that keeps a spreadsheet from reading it."""
    return filled_text(re.sub(r"""^'(?=[-=+@"\d]|\w+\d$)""", "", _one_line(cell)))


def _one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _cutoffs_in(reading: str) -> set[str]:
    """Each level with each of its cut-offs. Notes and remarks may change while a mark holds."""
    found = set()
    for level, tests in re.findall(r"((?:PP3|BP4)_\w+) if ((?:(?!(?:PP3|BP4)_)[^|\n])*)", reading):
        plain = re.sub(r"\[.*?\]", "", tests)
        for tool, sign, number in re.findall(r"(\w+) ?([<>]=?) ?(-?\d+(?:[.,]\d+)?)", plain):
            found.add(f"{level} at {tool} {sign} {float(number.replace(',', '.'))}")
    return found


def _problem(gene: str, digest: str, mark: Mark, days: list[str]) -> str:
    if not mark.by:
        return "it has a date but no name"
    if _NOT_A_NAME.fullmatch(mark.by):
        return f"{mark.by[:40]!r} is nobody's name"
    if "\N{REPLACEMENT CHARACTER}" in mark.by:
        return f"{mark.by[:40]!r} has lost a letter (save the file as .xlsx or as CSV UTF-8)"
    if len(mark.by) > _LONGEST_NAME:
        return f"the name has over {_LONGEST_NAME} characters"
    if not mark.on:
        return "it has a name but no date"
    if not days:
        return f"{mark.on[:40]!r} is not a date such as 2027-01-04"
    # A day's grace, since it may already be tomorrow where the mark was made.
    if min(days) > (date.today() + timedelta(days=1)).isoformat():
        return f"{mark.on[:40]!r} is in the future"
    if not gene or not _CHECKSUM.fullmatch(digest):
        return f"its {'checksum' if gene else 'gene'} is damaged or missing"
    return ""


# In words.


def verification(rule: Rule, policy: Rules, marks: Marks) -> str:
    """Who verified a rule that decided a call; or else where it comes from, and that nobody has."""
    if rule.alternatives:
        return " ".join(
            f"{each.specification.id}: {verification(each, policy, marks)}"
            for each in rule.alternatives
            if each.specification
        )
    if signed := marks.by_rule.get(label_of(rule)):
        then = ", as it stood when the file was annotated" if marks.may_be_outdated else ""
        if marks.is_later_preset:
            then = ", as it stands now; a preset has changed since the file was annotated"
        return f"The rule was verified {_joined(signed)}{then}."
    whole = policy.rule_for(rule.gene)  # A decision has only the part for its kind of change.
    alike = (each for each in whole.alternatives if label_of(each) == label_of(rule))
    maker, borrowed = origin(next(alike, whole))
    text = f"The rule is {maker} and unverified"
    return f"{text}; {borrowed}." if borrowed else f"{text}."


def verification_by_name(name: str, gene: str, marks: Marks) -> str:
    """Who verified a rule that is known only by its name and gene in the tags."""
    texts = []
    for label, signed in marks.by_rule.items():
        of_rule, _, rest = label.partition("/")
        is_for_gene = not rest or of_rule.startswith("gene:") or _is_same_gene(rest, gene)
        if of_rule in name.split("&") and is_for_gene:
            texts.append(f"The rule {label} was verified {_joined(signed)}.")
    return " ".join(texts) or "The rule is unverified."


def _is_same_gene(first: str, second: str) -> bool:
    return (identify(first) or first.upper()) == (identify(second) or second.upper())


def _joined(marks: Iterable[Mark]) -> str:
    return ", and ".join(map(str, marks))


@cached(512)
def origin(rule: Rule) -> tuple[str, str]:
    """Who made a rule; and, unless that says it, a clause on any model-transcribed cut-offs."""
    tools = borrowed_tools(rule)
    published = [name for name, tool in tools.items() if tool.citation]
    ours = [name for name, tool in tools.items() if _is_own_calibration(tool)]
    has_labs_cutoffs = len(published) + len(ours) < len(tools)
    if source := rule.specification:
        if source.id in PANEL_IDENTIFIERS:
            is_changed = source.modified or has_labs_cutoffs
            return "model-transcribed" + (", changed by the laboratory," if is_changed else ""), ""
    elif not (rule.gene or has_labs_cutoffs or _has_labs_choices(rule)):
        if not ours:
            return "model-transcribed", ""
        return "vep-acmg's own calibration", _transcribed(published)
    return "the laboratory's own", _transcribed(published)


def _transcribed(tools: Sequence[str]) -> str:
    if not tools:
        return ""
    return f"the cut-offs that it borrows for {', '.join(tools)} are model-transcribed"


def borrowed_tools(rule: Rule) -> Mapping[str, Tool]:
    """The tools whose own cut-offs a rule goes by, as they are calibrated for what it judges."""
    tools = {}
    for name in by_own_cutoffs(replace(rule, by_variety={}).conditions()):
        for each in filter(None, (name, rule.tools[name].fallback)):
            tools[each] = rule.tools[each]
    for variety, clause in rule.by_variety.items():
        applied = for_change(rule, variety.kinds[0], variety)
        for name in by_own_cutoffs(clause.conditions()):
            tools[f"{name} ({variety.replace('_', ' ')})"] = applied.tools[name]
    return dict(sorted(tools.items()))


def _is_own_calibration(tool: Tool) -> bool:
    return bool(tool.sum_of) and any(
        levels_of(each) == tool.levels for each in as_shipped(tool.name)
    )


def _has_labs_choices(rule: Rule) -> bool:
    """Whether the general rule has a cap, a vote or a condition, none of which a paper gives."""
    clauses = rule.clauses()
    has_vote = any(clause.consensus and len(clause.consensus.tools) > 1 for clause in clauses)
    authors = {rung.author for clause in clauses for rung in clause.pp3 + clause.bp4}
    return has_vote or Author.LAB in authors or rule.caps != Caps()
