"""A table of variants with typed scores, judged row by row and held against any earlier calls."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from tempfile import TemporaryDirectory, TemporaryFile
from typing import BinaryIO, Final

from msgspec import Struct

from vep_acmg.compare.earlier_calls import (
    Agreement,
    agreement,
    earlier_points,
    qualifier,
    qualifies_code,
)
from vep_acmg.config.policy import Policy
from vep_acmg.config.spreadsheet import is_negative
from vep_acmg.engine import GeneCall
from vep_acmg.errors import BadSetting, DataError, UsageError, some_of
from vep_acmg.explain.reasoning import Reasoning
from vep_acmg.genetics.gene_names import identify
from vep_acmg.genetics.hgvs import TypedName, is_unknown_protein, read_name, read_protein_change
from vep_acmg.io.cells import Columns, column_key, filled_text, plain_number, plain_text
from vep_acmg.io.sheets import Look, Row, Workbook, aligned, as_tsv
from vep_acmg.io.tables import GENE_COLUMNS, GENE_ID_COLUMNS
from vep_acmg.rules.consequences import (
    Kind,
    kind_of,
    speaks_against_missense,
    terms_of,
    typed_terms,
)
from vep_acmg.rules.splicing import high_scores_in
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores.files.base import layouts
from vep_acmg.scores.files.lab_rows import (
    is_aside,
    is_largest_delta,
    is_transcript,
    may_be_spliceais,
    splice_site_of,
    unheaded_after,
    why_unheaded,
)
from vep_acmg.scores.splice_names import DELTAS
from vep_acmg.shortcuts import cached
from vep_acmg.typed import Stated, check_gene, check_scores, judge_stated, layout_of_values

_GENES: Final = (*GENE_COLUMNS, "hgnc_symbol", *GENE_ID_COLUMNS)
_CHANGES: Final = (
    *("change", "hgvs", "hgvsp", "protein_change", "aa_change", "amino_acid_change", "p."),
    *("hgvsc", "coding_change", "cdna_change", "cdna", "nucleotide_change", "c."),
)
_VAGUE_CHANGES: Final = ("variant", "protein", "mutation")  # Read only where there is no other.
# Without a column `consequence`, one with such a heading is read if it has consequences.
_LIKE_CONSEQUENCE: Final = re.compile("conseq|effect|annotation|type|class|func|impact|ontology")
_CODES: Final = ("code", "earlier_code", "pp3/bp4", "acmg_code", "evidence_code", "criterion")
_STRENGTHS: Final = ("strength", "evidence_strength", "acmg_strength", "level", "evidence_level")
_POINTS: Final = ("points", "evidence_points", "acmg_points")
HEADINGS: Final = (*_GENES, *_CHANGES, *_VAGUE_CHANGES)  # Any of these marks a table's header.

CALL_COLUMNS: Final = ("Call", "Call_points", "Call_status", "Call_rule", "Call_notes")
WORD_COLUMNS: Final = ("Reason", "Sentence", "Check", "Problem")
AGREES: Final = "Agrees"
_RENAMED: Final = "Call_"  # Goes before a column of ours whose name the table uses for its own.
_ENOUGH_OF_OURS: Final = 4  # A table may well have a `Call` and a `Call_status` of its own.

Cell = str | int | None


class Concordance(Struct):
    """The counts of a table's rows."""

    agreement: Counter[str]
    unweighed: Counter[str]  # Of those rows, the ones for which no score was weighed, by status.
    rows: int = 0
    judged: int = 0

    def text(self, has_earlier_calls: bool) -> str:
        lines = [f"{self.judged:,} of {self.rows:,} rows are judged."]
        if has_earlier_calls:
            total = self.agreement.total()
            lines.append(f"{total:,} are compared with an earlier call.")
            if total:
                counts = [(each.value, self.agreement[each]) for each in Agreement]
                rows = [(word, f"{n:,}", f"{n / total:.1%}") for word, n in counts]
                lines.append(aligned([(AGREES, "Rows", "Share"), *rows]))
        if self.unweighed:
            statuses = ", ".join(f"{status} {n:,}" for status, n in self.unweighed.most_common())
            lines.append(f"Counted as calls of no code, though nothing was weighed: {statuses}.")
        return "\n".join(lines)


class TableJudge:
    """Judges the rows of one table, whose cells are texts.

    A row that is given back has its cells at the places `kept`, and then the columns `added`.
    `broken` says, by index, why a row's text could not be split into cells.
    """

    def __init__(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        policy: Policy,
        broken: Mapping[int, str] | None = None,
    ) -> None:
        self._broken = broken or {}
        self._header, self._rows, self._policy = header, rows, policy
        self.warnings: list[str] = []  # Of the whole table.
        self._problems: dict[str, list[int]] = {}  # The indexes of the rows that have each.
        self.has_bad_rows = False
        self.counts = Concordance(Counter(), Counter())

        earlier_run = _earlier_run(header)
        self.kept = [at for at in range(len(header)) if at not in earlier_run]
        if earlier_run:
            self.warnings.append("the table was judged before, and those results are replaced")
        names = ["" if at in earlier_run else name for at, name in enumerate(header)]
        self._columns = columns = Columns(names)
        self._genes = columns.every(_GENES)
        whole = [row for index, row in enumerate(rows) if index not in self._broken]
        self._changes = self._change_columns(whole)
        self._transcript = self._first(layouts().table["transcript"])
        self._consequence = self._first(["consequence"])
        self._residue = self._first(["residue", "protein_position"])
        self._earlier = self._first(_CODES)
        if self._earlier:
            self._earlier += [*self._first(_STRENGTHS), *self._first(_POINTS)]
            self._earlier += [
                at
                for at, name in enumerate(names)
                if at not in self._earlier and qualifies_code(name, (row[at] for row in whole))
            ]
        self._signed = {
            header[at] for at in self._earlier if any(is_negative(_text(row[at])) for row in whole)
        }
        self._deltas: dict[int, int] = {}  # Which of SpliceAI's four scores each column has.
        self._tools = self._tool_columns()
        read = self._places_read()
        unread = [at for at, name in enumerate(names) if name and at not in read]
        self._like_spliceai = [at for at in unread if _is_like_spliceai(names[at], policy)]
        self._like_consequence = [at for at in unread if _is_like_consequence(names[at])]
        self._transcript = self._transcript or self._of_transcripts(unread, whole)
        self._effects = [] if self._consequence else self._of_consequences(whole)
        self._consequence = self._consequence or self._effects
        self._unheaded = unheaded_after(self._tools.values(), [plain_text(each) for each in header])
        self._check_columns()
        own = [*CALL_COLUMNS, *([AGREES] if self._earlier else []), *WORD_COLUMNS]
        self.added = [self._free_name(name) for name in own]
        self.results = [self._result(index, row) for index, row in enumerate(rows)]

    @property
    def has_earlier_calls(self) -> bool:
        return bool(self._earlier)

    def agreement(self) -> dict[str, int]:
        """The rows by `Agrees`; empty if the table has no column of earlier calls."""
        if not self._earlier:
            return {}
        return {each.value: self.counts.agreement[each] for each in Agreement}

    def row_warnings(self, word: str, numbers: Sequence[int]) -> Iterator[str]:
        """Each problem once, after the rows that have it. `word` is what their numbers count."""
        for problem, indexes in self._problems.items():
            plural = "s" if len(indexes) > 1 else ""
            yield f"{word}{plural} {some_of([numbers[at] for at in indexes], 20)}: {problem}"

    def columns_read(self) -> list[str]:
        return [self._header[at] for at in self._places_read()]

    def columns_not_read(self) -> list[str]:
        read = self._places_read()
        return [name for at, name in enumerate(self._columns.names) if name and at not in read]

    def as_tsv(self) -> bytes:
        rows = [self._headings(), *self._whole_rows()]
        return as_tsv([[re.sub("[\t\n]", " ", str(cell)) for cell in row] for row in rows])

    def write_workbook(self, file: BinaryIO, facts: Iterable[tuple[str, str]]) -> list[str]:
        """Write the rows, in which the table's own cells stay text, and return any warnings."""
        with TemporaryDirectory() as folder, TemporaryFile() as spool:
            headings = self._headings()
            look = Look(len(headings), dict.fromkeys(headings, 60), ("Reason", "Check"), {})
            workbook = Workbook(headings, look, spool, folder)
            workbook.add([*self._whole_rows()])
            return workbook.write(file, facts)

    def _headings(self) -> list[str]:
        return [*(self._header[at] for at in self.kept), *self.added]

    def _whole_rows(self) -> Iterator[Row]:
        for row, result in zip(self._rows, self.results, strict=True):
            yield [*(row[at] for at in self.kept), *("" if c is None else c for c in result)]

    def _places_read(self) -> list[int]:
        variant = [*self._genes, *self._changes, *self._transcript, *self._consequence]
        scores = [*self._tools.values(), *self._deltas]
        return sorted([*variant, *self._residue, *self._earlier, *scores])

    def _change_columns(self, rows: Sequence[Sequence[str]]) -> list[int]:
        if not (places := self._columns.every(_CHANGES)):
            return self._first(_VAGUE_CHANGES)
        # Beside a c. name, `Protein` may hold the p. name, or only the protein's own.
        for at in self._columns.named("protein"):
            cells = (_text(row[at]) for row in rows)
            if any(read_protein_change(cell) and not identify(cell) for cell in cells):
                places.append(at)
        return places

    def _first(self, names: Iterable[str]) -> list[int]:
        """The place of the first of these columns that the table has, if it has any."""
        for name in names:
            places = self._columns.named(name)
            if len(places) > 1:
                raise DataError(f"the table has {len(places)} columns named '{name}'")
            if places:
                return places
        return []

    def _of_transcripts(self, places: list[int], rows: Sequence[Sequence[str]]) -> list[int]:
        """The place of the first of these columns that has only transcripts' ids."""
        for at in places:
            cells = {filled_text(_text(row[at])) for row in rows} - {""}
            if cells and all(map(is_transcript, cells)) and not is_aside(self._header[at]):
                return [at]
        return []

    def _of_consequences(self, rows: Sequence[Sequence[str]]) -> list[int]:
        """The place of the first column that has consequences under a likely heading."""
        for at in self._like_consequence:
            if any(map(_is_consequence, {_text(row[at]) for row in rows})):
                return [at]
        return []

    def _check_may_be_missense(self, row: Sequence[str]) -> None:
        for at in self._like_consequence:
            if speaks_against_missense(_text(row[at])):
                raise UsageError(
                    f"'{self._header[at]}' has {_text(row[at])!r}, so the row is not taken to be "
                    "missense; give its change, or VEP's term in a column 'consequence'"
                )

    def _check_no_high_score_is_unread(self, row: Sequence[str]) -> None:
        for at in self._like_spliceai:
            text = _text(row[at])
            if high_scores_in(text, self._policy.default.tools[SPLICE_TOOL]):
                raise UsageError(
                    f"'{self._header[at]}' may hold a high score of {SPLICE_TOOL}, which bars BP4; "
                    f"head it {SPLICE_TOOL} if it is that, or else rename it"
                )

    def _free_name(self, name: str) -> str:
        while self._columns.named(name):
            name = _RENAMED + name
        return name

    def _tool_columns(self) -> dict[str, int]:
        """Each tool's column: by any name of the tool, or of a field that holds its score."""
        policy, names = self._policy, self._columns.names
        layout = layout_of_values(filter(None, names), policy)
        by_field = {
            field.places[0].name: tool
            for tool, field in layout.fields.items()
            if len(field.places) == 1 and not field.parts and not policy.tools[tool].ratio_of
        }
        resembling = {place.name: (tool, reason) for place, tool, reason in layout.ignored()}
        places: dict[str, int] = {}
        for at, name in enumerate(names):
            bare = column_key(name).removesuffix("score").removesuffix("value")
            tool = policy.names.find(name) or by_field.get(name) or policy.names.find(bare)
            if not tool and is_largest_delta(name) and SPLICE_TOOL not in places:
                tool = SPLICE_TOOL
            if (site := splice_site_of(name)) is not None:
                self._deltas[at] = site
            elif tool and (parts := policy.tools[tool].sum_of):
                self._note_unread(name, tool, f"it is computed from {' and '.join(parts)}")
            elif tool in places:
                raise DataError(f"the columns '{names[places[tool]]}' and '{name}' are both {tool}")
            elif tool:
                places[tool] = at
            elif name in resembling:
                self._note_unread(name, *resembling[name])
            elif similar := _similar_tool(name, policy):
                self._note_unread(name, similar, f"if it has that score, head it {similar}")
        return places

    def _note_unread(self, column: str, tool: str, reason: str) -> None:
        self.warnings.append(f"the column '{column}' looks like {tool}, but is not read: {reason}")

    def _check_columns(self) -> None:
        policy = self._policy
        if not (self._tools or self._deltas) and not policy.files.scores:
            causes = "".join(f"; {warning}" for warning in self.warnings)
            raise DataError(f"the table has no column of a tool's scores, such as REVEL{causes}")
        if not (self._genes or self._changes) and policy.gene_names:
            raise DataError("the config has rules for particular genes, so add a column 'gene'")
        if not (self._changes or self._consequence):
            self.warnings.append(
                "the table has no column 'change' or 'consequence', so every row is taken to be "
                "missense"
            )
        tools = (tool for tool in policy.chosen_tools() if not policy.default.tools[tool].rests_on)
        present = {*self._tools, SPLICE_TOOL} if self._deltas else self._tools.keys()
        if not policy.files.scores and (lacking := [t for t in tools if t not in present]):
            self.warnings.append(f"the rule uses {', '.join(lacking)}, which has no column")

    def _result(self, index: int, row: Sequence[str]) -> list[Cell]:
        """The cells of the added columns. What is wrong with a row is kept to that row."""
        self.counts.rows += 1
        call_cells: list[Cell] = [None] * len(CALL_COLUMNS)
        words, agrees = ["", "", ""], ""
        try:
            if index in self._broken:
                raise UsageError(f"{self._broken[index]}; its text is kept in the first column")
            call, problems = self._call(row)
        except UsageError as error:
            problems, self.has_bad_rows = [f"not judged: {error}"], True
        else:
            self.counts.judged += 1
            decision, reasoning = call.decision, Reasoning(call, self._policy)
            notes = "&".join(sorted(map(str, decision.notes)))
            status = decision.status.value
            call_cells = [decision.code, decision.points, status, decision.rule, notes]
            words = [reasoning.reason, reasoning.sentence, reasoning.check]
            try:
                agrees = self._agreement(call, row)
            except BadSetting as error:
                problems.append(f"the earlier call is not read: {error}")
                self.has_bad_rows = True
        for problem in problems:
            self._problems.setdefault(problem, []).append(index)
        cells = [*call_cells, *([agrees] if self._earlier else []), *words, "; ".join(problems)]
        return [None if cell == "" else cell for cell in cells]

    def _call(self, row: Sequence[str]) -> tuple[GeneCall, list[str]]:
        def filled(places: list[int]) -> list[str]:
            return [text for at in places if (text := filled_text(_text(row[at])))]

        if problem := why_unheaded(self._unheaded, row):
            raise UsageError(problem)
        change, consequence = _one_name(filled(self._changes)), "".join(filled(self._consequence))
        if self._effects and change and not _is_consequence(consequence):
            consequence = ""  # Such as `SNV`. The change shows more.
        if not (change or consequence):
            self._check_may_be_missense(row)
        stated = Stated(
            self._gene(row),
            "".join(filled(self._transcript)),
            change,
            consequence,
            "".join(filled(self._residue)),
        )
        scores = {tool: _score(row[at]) for tool, at in self._tools.items()}
        if self._deltas:
            scores[SPLICE_TOOL] = self._largest_delta(row, scores.get(SPLICE_TOOL, ""))
        call, warnings = judge_stated(stated, scores.items(), self._policy)
        check_gene(call.gene, self._policy, "give the gene")
        check_scores(call, scores.items(), self._policy)
        if call.decision.gives_bp4 and call.decision.case.rule.splicing:
            self._check_no_high_score_is_unread(row)
        if self._changes and not (stated.change or stated.consequence):
            warnings.append("taken to be missense, since no change or consequence is given")
        return call, warnings

    def _largest_delta(self, row: Sequence[str], largest: str) -> str:
        """SpliceAI's score, from its four columns and any that has the `largest` of them."""
        try:
            deltas = {at: text for at in self._deltas if (text := plain_number(_text(row[at])))}
            largest = plain_number(largest)
        except ValueError as error:
            raise UsageError(f"a score of SpliceAI is {error}") from None
        if deltas and not largest and len({self._deltas[at] for at in deltas}) < len(DELTAS):
            raise UsageError(f"give all of {', '.join(DELTAS)}, or their largest as {SPLICE_TOOL}")
        numbers = list(filter(None, [*deltas.values(), largest]))
        if negative := [number for number in numbers if float(number) < 0]:
            return negative[0]  # It is refused as out of range.
        return max(numbers, key=float, default="")

    def _gene(self, row: Sequence[str]) -> str:
        """The gene that a row's symbols and ids agree on."""
        names = []
        for at in self._genes:
            text = filled_text(_text(row[at]))
            if text.removesuffix(".0").isdecimal():  # A bare number is an id only by its heading.
                heading = column_key(self._header[at])
                if not heading.startswith(("hgnc", "ncbi", "entrez")):
                    continue
                text = ("HGNC:" if heading.startswith("hgnc") else "") + text.removesuffix(".0")
            names.append(text)
        known = list(dict.fromkeys(gene.symbol for gene in map(identify, names) if gene))
        if len(known) > 1:
            raise UsageError(f"two genes are given, {known[0]} and {known[1]}")
        return known[0] if known else next(filter(None, names), "")

    def _agreement(self, call: GeneCall, row: Sequence[str]) -> str:
        if not self._earlier:
            return ""
        code_at, *others = self._earlier
        code = _text(row[code_at])
        cells = {self._header[code_at]: code}
        for at in others:
            cells[self._header[at]] = qualifier(self._header[at], _text(row[at]), code)
        if not (earlier := earlier_points(cells, self._signed)):
            return ""
        agrees = agreement(call.decision.points or 0, earlier).value
        self.counts.agreement[agrees] += 1
        if call.decision.points is None:
            self.counts.unweighed[call.decision.status.value] += 1
        return agrees


def _earlier_run(header: Sequence[str]) -> set[int]:
    """The places of the columns that an earlier run added, of which a few may have been deleted."""

    def places(own: str) -> list[int]:
        spelling = re.compile(f"({_RENAMED})*{own}")
        return [at for at, name in enumerate(header) if spelling.fullmatch(name)]

    # Ours follow the table's own, so a namesake that stands before them is the table's.
    calls = [found[-1] for own in CALL_COLUMNS if (found := places(own))]
    if len(calls) < _ENOUGH_OF_OURS:
        return set()
    later = ([at for at in places(own) if at > min(calls)] for own in (AGREES, *WORD_COLUMNS))
    return {*calls, *(found[0] for found in later if found)}


def _text(cell: str) -> str:
    """A cell's plain text, less the apostrophe that keeps it text in a spreadsheet."""
    return plain_text(plain_text(cell).removeprefix("'"))


def _is_like_consequence(heading: str) -> bool:
    return bool(_LIKE_CONSEQUENCE.search(heading.lower())) and not is_aside(heading)


def _is_like_spliceai(heading: str, policy: Policy) -> bool:
    if column_key(heading).startswith(column_key(SPLICE_TOOL)):  # It may be of positions.
        return may_be_spliceais(heading)
    return may_be_spliceais(heading) or _similar_tool(heading, policy) == SPLICE_TOOL


@cached(256)
def _is_consequence(text: str) -> bool:
    kind = kind_of(terms_of("&".join(typed_terms(text))))
    return kind not in (Kind.OUTSIDE, Kind.OTHER_CODING)


def _score(cell: str) -> str:
    text = _text(cell)
    with suppress(ValueError):  # It may be a category, or a score for each transcript.
        return plain_number(text) or text
    return text


def _one_name(cells: Sequence[str]) -> str:
    """One name of a change, from columns that may each hold its c. name, its p. name or both."""
    cells = [cell for cell in cells if not is_unknown_protein(cell)] or cells
    if len(cells) < 2:
        return "".join(cells)
    names = [read_name(cell, is_change=True) for cell in cells]
    for cell, name in zip(cells, names, strict=True):
        if not (name.coding or name.protein):
            raise UsageError(f"cannot read {cell!r} as a change, such as p.Trp1837Gly or c.5509T>G")
    return " ".join(_agreed_parts(names))


def _agreed_parts(names: Sequence[TypedName]) -> Iterator[str]:
    for part in ("transcript", "isoform", "gene", "coding", "protein"):
        texts = list(dict.fromkeys(filter(None, (getattr(name, part) for name in names))))
        if len(texts) > 1:
            raise UsageError(f"the columns name two changes, with {texts[0]} and {texts[1]}")
        yield from texts


def _similar_tool(column: str, policy: Policy) -> str:
    """The tool that a heading may be meant for, as with a slip of the hand."""
    key, tools = column_key(column), {column_key(tool): tool for tool in policy.tools}
    starting = [name for name in tools if len(name) > 3 and key.startswith(name)]
    close = starting or get_close_matches(key, tools, n=1, cutoff=0.75)
    return tools[close[0]] if close else ""
