"""What `inspect` says: whether `annotate` accepts the file, what to do next, and the details."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from vep_acmg.errors import VepAcmgError
from vep_acmg.io.sheets import aligned
from vep_acmg.model import Field
from vep_acmg.readers.dialects import conflicting_declarations, no_consequences
from vep_acmg.readers.places import Place
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.review.gene_needs import GeneNeeds
from vep_acmg.review.inspection import (
    MISSENSE,
    RANKABLE,
    RECORDS,
    UNUSABLE,
    Counts,
    Inspection,
    filled_in,
)
from vep_acmg.rules.notes import Note
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores import requirements
from vep_acmg.tags.counts import ADVICE
from vep_acmg.tags.writer import general_rule

if TYPE_CHECKING:
    from vep_acmg.readers.gene_list import GeneList

WIDTH, _HEIGHT = 100, 24
_MOST_NAMED = 3  # More genes than this are only counted.
_DROPS_ENTRIES = r"^##VEP-command-line=.* --(pick(_allele(_gene)?)?|per_gene|coding_only)\b"
_TROUBLE = {
    **ADVICE,
    Note.MALFORMED_ENTRY: "an entry that does not fit the header, whose scores are not read",
    Note.UNRANKED_TRANSCRIPT: "a gene with no MANE, canonical or picked transcript",
}


class Remedy(NamedTuple):
    """What must change in the options before `annotate` gives calls."""

    other_tool: str  # To vote alone, in place of the general rule's tools.
    to_look_up: list[str]  # The tools that need --scores.
    assumes_missense: bool
    needs_other_prefix: bool


class Verdict:
    """An inspection's counts in words. `is_complete` is false if a fault cut the counting short."""

    def __init__(
        self,
        inspection: Inspection,
        counts: Counts,
        genes: "GeneList | None",
        *,
        assume_missense: bool,
        is_complete: bool,
        earlier_calls: str = "",
    ) -> None:
        self._inspection, self._counts, self._genes = inspection, counts, genes
        self._layout, self._policy = layout, policy = inspection.layout, inspection.policy
        self._is_complete, self._earlier_calls = is_complete, earlier_calls
        self._scope = "" if policy.default.wanted else " in a gene that has a rule"
        self._lacks_consequences = layout.dialect.assumed and not assume_missense
        chosen = [tool for tool in policy.chosen_tools() if not layout.tools[tool].sum_of]
        self._missing = [tool for tool in chosen if tool not in layout.fields]
        self._empty = [tool for tool in policy.chosen_tools() if self._is_empty(tool)]
        self._taken_keys = self._names_of_others()
        self._faults = list(self._faults_of_the_file())
        names = genes.genes if genes else policy.named_genes()
        self._needs = GeneNeeds(layout, policy, names, self._is_empty)

    def remedy(self) -> Remedy | None:
        """The change of options, which may be nothing. None if no option would help."""
        if self._faults:
            return None
        wanting = self._missing
        if not wanting and set(self._policy.consensus.tools) <= set(self._empty):
            wanting = self._empty
        substitutes = [self._substitute(tool) for tool in wanting]
        other_tool = substitutes[0] if substitutes and all(substitutes) else ""
        to_look_up = [] if other_tool else self._missing
        return Remedy(other_tool, to_look_up, self._lacks_consequences, bool(self._taken_keys))

    def lines(self, next_step: Sequence[str], in_full: bool) -> list[str]:
        """The report. Unless it is in full, advice is left out until it fits a screen."""
        head = [*self._outcome(), "", *next_step, "", aligned(list(self._overview()), left=2)]
        advice = [_bullet(text) for text in dict.fromkeys(self._advice())]
        remarks = [_bullet(text) for text in self._limits_of_dbnsfp()]  # The first to be left out.
        if in_full:
            ignored = _table(("Ignored", "Resembles", "Why"), self._lookalikes())
            tools = self._tool_table(self._layout.fields)
            return _joined(head, advice + remarks, tools, ignored, list(self._unserved_in_full()))
        tools = self._tools_in_brief()
        unserved = list(self._unserved_in_full())
        is_too_long = _height(_joined(head, tools, unserved, advice)) >= _HEIGHT
        is_cut = is_too_long and bool(self._needs.unserved)
        if is_cut:
            unserved = self._unserved_in_brief()
        least, advice = min(len(advice), 1), advice + remarks
        for shown in range(len(advice), least - 1, -1):
            closing = [*advice[:shown], *self._left_out(len(advice) - shown, is_cut)]
            report = _joined(head, tools, unserved, closing)
            if _height(report) <= _HEIGHT:
                break
        return report

    def _names_of_others(self) -> list[str]:
        """The tags or columns of another program that annotate would write too."""
        inspection = self._inspection
        if inspection.is_table:
            return [f"column {name}" for name in inspection.taken_columns]
        others = {tag.key for tag in inspection.header.tags}
        keys = inspection.tag_keys
        return [f"INFO/{key}" for key in keys if key in others or self._counts["undeclared", key]]

    def _is_empty(self, tool: str) -> bool:
        counts = self._counts
        return tool in self._layout.fields and counts[MISSENSE] > 0 and not counts["filled", tool]

    def _substitute(self, tool: str) -> str:
        return requirements.substitute(self._layout, self._policy, tool, filled_in(self._counts))

    def _faults_of_the_file(self) -> Iterator[str]:
        """The reasons for a refusal that no option overcomes."""
        if conflict := conflicting_declarations(self._inspection.header):
            yield str(conflict)
        try:
            requirements.check_gene_fields(self._layout, self._policy)
        except VepAcmgError as error:
            yield str(error)
        if self._counts["undeclared", SPLICE_TOOL]:
            yield (
                f"records have INFO/{SPLICE_TOOL}, which the header does not declare; "
                "copy that ##INFO line from SpliceAI's output into the header"
            )
        if not self._is_complete:
            yield "the file is broken, and the counts stop short of the fault"

    def _outcome(self) -> Iterator[str]:
        """The verdict, with the reasons for a refusal and the limits of an acceptance."""
        header = self._inspection.header
        refusals = [*self._faults]
        if self._lacks_consequences and not conflicting_declarations(header):
            refusals.append(str(no_consequences(header)))
        refusals += [requirements.no_field(self._layout, tool) for tool in self._missing]
        if self._taken_keys:
            refusals.append(f"the input has another program's {self._taken_keys[0]}")
        outcome = "refuses" if refusals else "accepts"
        rule = general_rule(self._policy)
        if self._policy.default.wanted and self._policy.named_genes():
            rule += " and the genes' own rules"
        yield f"With the rule {rule}, annotate {outcome} this file."
        yield from map(_bullet, refusals)
        if self._earlier_calls:
            yield _bullet(self._earlier_calls)
        if self._counts[RECORDS] and not self._counts[MISSENSE]:
            yield _bullet(f"no record is missense{self._scope}")
        for tool in self._empty:
            yield _bullet(f"no missense record has a usable {tool}")
        checks_splicing = self._policy.default.splicing and SPLICE_TOOL not in self._empty
        if checks_splicing and self._is_empty(SPLICE_TOOL):
            yield _bullet(f"splicing goes unchecked: {SPLICE_TOOL} has scored no missense record")
        needs = self._needs
        if genes := {gene for tool in needs.unserved for gene in needs.genes_needing(tool)}:
            whose = (
                f"{len(genes):,} of the listed genes" if self._genes else f"{len(genes):,} genes"
            )
            if len(genes) <= _MOST_NAMED:
                whose = ", ".join(sorted(genes))
            yield _bullet(f"some codes in {whose} need a score that the file lacks")

    def _overview(self) -> Iterator[tuple[str, str]]:
        counts, is_table = self._counts, self._inspection.is_table
        missense = "taken for missense" if self._layout.dialect.assumed else "missense"
        yield (
            "Alleles" if is_table else "Records",
            f"{counts[RECORDS]:,} ({counts[MISSENSE]:,} {missense}{self._scope})",
        )
        for index, dialect in enumerate(self._layout.dialects):
            where = ""
            if is_table:
                where = ", as a table"
            elif not dialect.assumed:
                key = dialect.info_keys[0]
                where = f", INFO/{key} on {counts['carried', key]:,} records"
            yield "  failing that" if index else "Consequences", dialect.name + where
        if self._genes:
            listed, ruled = len(self._genes.genes), len(self._needs.ruled_genes)
            text = f"{listed:,}, of which {ruled:,} with a rule of their own"
            if listed > ruled and not self._policy.default.wanted:
                text += "; the others are not judged"
            yield "Listed genes", text

    def _tool_table(self, tools: Iterable[str]) -> list[str]:
        return _table(("Tool", "Field", "Filled on missense records", ""), map(self._row, tools))

    def _row(self, tool: str) -> tuple[str, ...]:
        field = self._layout.fields[tool]
        remarks = ["chosen"] if tool in self._policy.chosen_tools() else []
        remarks += [f"{n:,} {why}" for why in UNUSABLE.values() if (n := self._counts[why, tool])]
        remarks += [f"{code} at most {level}" for code, level in field.spec.max_strength.items()]
        more = f" and {len(field.places) - 1} more" if len(field.places) > 1 else ""
        is_looked_up = tool in self._layout.file_fields
        sources = self._layout.source_of(tool) if is_looked_up else f"{field.place}{more}"
        return tool, sources, self._share(tool), "; ".join(remarks)

    def _tools_in_brief(self) -> list[str]:
        """A row for each tool that the rule requires and for SpliceAI, and a line for the rest."""
        others = self._other_tools()
        lines = self._tool_table(tool for tool in self._layout.fields if tool not in others)
        if others:
            title = "Other tools with a field:"
            if self._counts[MISSENSE]:
                title = "Other tools, filled on missense records:"
                others = [f"{tool} {self._percentage(tool)}" for tool in others]
            lines.append(_listing(title, others))
        return lines

    def _other_tools(self) -> list[str]:
        main = {*self._policy.chosen_tools(), SPLICE_TOOL}
        return [tool for tool in self._layout.fields if tool not in main]

    def _share(self, name: str) -> str:
        filled, total = self._counts["filled", name], self._counts[MISSENSE]
        return f"{filled:,} of {total:,}, {self._percentage(name)}" if total else "-"

    def _percentage(self, name: str) -> str:
        filled = self._counts["filled", name]
        percent = filled * 100 // self._counts[MISSENSE]
        return "<1%" if filled and not percent else f"{percent}%"

    def _lookalikes(self) -> Iterator[tuple[str, ...]]:
        """A row for each ignored field. Those that are plainly no score share one per reason."""
        plain: dict[str, list[Place]] = {}
        for place, tool, reason in self._inspection.ignored:
            if reason in vocabulary().not_scores.values():
                plain.setdefault(reason, []).append(place)
            elif (place, tool) in self._inspection.stand_ins:
                yield str(place), tool, f"{reason} (filled: {self._share(str(place))})"
            else:
                yield str(place), tool, reason
        for reason, (first, *rest) in plain.items():
            yield f"{first} and {len(rest)} more" if rest else str(first), "", reason

    def _limits_of_dbnsfp(self) -> Iterator[str]:
        if beyond := self._needs.beyond_dbnsfp():
            needs = ", ".join(_with_genes(tool, genes) for tool, genes in beyond.items())
            yield f"dbNSFP has no in-frame or silent variants, for which some rules need {needs}"

    def _unserved_in_brief(self) -> list[str]:
        needs = self._needs
        items = [_with_genes(tool, needs.genes_needing(tool)) for tool in needs.unserved]
        return [_listing("Lacking for genes' own rules:", items)] if items else []

    def _unserved_in_full(self) -> Iterator[str]:
        if self._needs.unserved:
            yield "These genes' rules need a tool that the file lacks:"
        elif self._genes and self._needs.ruled_genes and not self._needs.beyond_dbnsfp():
            yield "The file has a field for every tool that the listed genes' own rules need."
        for tool, by_use in self._needs.unserved.items():
            yield f"{tool} (no missense record has one)" if tool in self._layout.fields else tool
            for use in sorted(by_use):
                yield _wrapped(f"for {use}: {', '.join(by_use[use])}", "  ", "    ")
            yield _wrapped(f"to get it, {self._way_to_get(tool)}", "  ", "    ")

    def _way_to_get(self, tool: str) -> str:
        section = self._layout.tools[tool]
        if section.vep and requirements.may_be_from_vep(self._layout):
            return f"add to the VEP command: {section.vep}"
        if parts := section.ratio_of or section.sum_of:
            return f"name a table of {' and '.join(parts)} with --scores"
        return "name its score file, or a table of your own, with --scores"

    def _advice(self) -> Iterator[str]:
        """What else the user could do, the weightiest first."""
        layout, policy, counts = self._layout, self._policy, self._counts
        yield from requirements.unread_fields(layout, policy)
        for tool in (*self._missing, *self._empty):
            yield from self._ways_round(tool)
        if SPLICE_TOOL not in layout.fields and policy.default.splicing:
            if requirements.may_be_from_vep(layout):
                yield f"to check splicing, add to the VEP command: {layout.tools[SPLICE_TOOL].vep}"
            else:
                yield f"to check splicing, name {SPLICE_TOOL}'s files with --scores"
        if layout.mentions(_DROPS_ENTRIES):
            yield (
                "run VEP without --pick, --per_gene, --coding_only and the like, whose dropped "
                "entries can show that a variant is null; --flag_pick is harmless"
            )
        for note, words in _TROUBLE.items():
            if number := counts["note", note.value]:
                yield f"on {number:,} of the missense records: {words}"
        ranked = layout.dialect.fields.keys() & {Field.MANE_SELECT, Field.CANONICAL}
        if layout.dialect.name == "VEP" and not ranked and not policy.files.mane:
            yield "to rank transcripts, add to the VEP command: --mane --canonical"
        if counts[RANKABLE] and not policy.files.mane:
            yield "to rank transcripts by NCBI's MANE summary, add: --mane FILE"

    def _ways_round(self, tool: str) -> Iterator[str]:
        """The ways to get a tool that the rule requires, or to do without it."""
        layout = self._layout
        for place, resembled in self._inspection.stand_ins:
            if resembled == tool and self._counts["filled", str(place)]:
                line = requirements.field_line(layout, tool, place)
                yield f"if {place} is the calibrated {tool}, configure: {line}"
        if layout.tools[tool].vep and requirements.may_be_from_vep(layout):
            yield f"to get {tool}, add to the VEP command: {layout.tools[tool].vep}"
        yield f"to look {tool} up in its file, or in a table of your own, add: --scores FILE"
        if best := self._substitute(tool):
            yield f"to use a tool that the file has, add: --tools {best}"
        elif requirements.may_judge_splicing_alone(
            layout, self._policy, tool, filled_in(self._counts)
        ):
            yield f"to judge splicing alone, add `--tools {SPLICE_TOOL}`"
        if setting := requirements.waiver(self._policy, tool):
            yield f"to judge only the genes that have a rule, configure: {setting}"

    def _left_out(self, advice: int, needs_are_cut: bool) -> list[str]:
        """The line that says what --all would add."""
        parts = [f"more advice ({advice})"] if advice else []
        if self._other_tools():
            parts.append("each tool's field")
        if ignored := len(self._inspection.ignored):
            parts.append(f"the ignored fields ({ignored:,})")
        if needs_are_cut:
            parts.append("each gene's needs, and how to get them")
        return [_wrapped(f"--all adds {'; '.join(parts)}.", "", "  ")] if parts else []


def _with_genes(tool: str, genes: Sequence[str]) -> str:
    whose = ", ".join(genes) if len(genes) <= _MOST_NAMED else f"{len(genes):,} genes"
    return f"{tool} ({whose})"


def _wrapped(text: str, first: str, later: str) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _bullet(text: str) -> str:
    return _wrapped(text, "- ", "  ")


def _listing(title: str, items: Sequence[str]) -> str:
    """A title and its items, with no line broken inside an item."""
    unbroken = ", ".join(item.replace(" ", "\N{NO-BREAK SPACE}") for item in items)
    return _wrapped(f"{title} {unbroken}", "", "  ").replace("\N{NO-BREAK SPACE}", " ")


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> list[str]:
    body = list(rows)
    return [aligned([headings, *body], left=len(headings))] if body else []


def _joined(*sections: Sequence[str]) -> list[str]:
    """The sections that have lines, with a blank line between them."""
    return [line for section in sections if section for line in ("", *section)][1:]


def _height(lines: Iterable[str]) -> int:
    return sum(line.count("\n") + 1 for line in lines)
