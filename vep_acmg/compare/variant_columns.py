"""The columns of a table of variants to judge, and what each row says in them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Final

from msgspec.structs import replace

from vep_acmg.compare.consequence_columns import ConsequenceColumns
from vep_acmg.compare.earlier_calls import earlier_points, qualifier, qualifies_code
from vep_acmg.config.policy import Policy
from vep_acmg.config.spreadsheet import is_negative
from vep_acmg.errors import DataError, UsageError
from vep_acmg.genetics.gene_names import identify
from vep_acmg.genetics.hgvs import TypedName, is_unknown_protein, read_protein_change
from vep_acmg.io.cells import (
    NUMBER,
    Columns,
    column_key,
    filled_cells,
    filled_text,
    plain_number,
    plain_text,
    typed_text,
)
from vep_acmg.io.tables import GENE_COLUMNS, GENE_ID_COLUMNS, Table, read_table
from vep_acmg.readers.typed_words import read_change
from vep_acmg.rules.isoforms import is_further_isoform
from vep_acmg.rules.splicing import high_scores_in_lookalike, is_column_of_yes_or_no
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores.files.base import layouts
from vep_acmg.scores.files.headings import (
    ColumnScale,
    highest_score,
    is_aside,
    is_largest_delta,
    is_transcript,
    isoforms_in,
    splice_site_of,
    unheaded_after,
    why_unheaded,
)
from vep_acmg.scores.splice_names import DELTAS, looks_like_spliceai, squeezed
from vep_acmg.typed import Stated, layout_of_values

_GENES: Final = (*GENE_COLUMNS, "hgnc_symbol", *GENE_ID_COLUMNS)
_ANNOVAR_GENES: Final = ("Gene.refGene", "Gene.refGeneWithVer", "Gene.ensGene", "Gene.knownGene")
_CHANGES: Final = (
    *("change", "hgvs", "hgvsp", "protein_change", "aa_change", "amino_acid_change", "p."),
    *("hgvsc", "coding_change", "cdna_change", "cdna", "nucleotide_change", "c."),
)
_VAGUE_CHANGES: Final = ("variant", "protein", "mutation")  # Read only where there is no other.
_CODES: Final = ("code", "earlier_code", "pp3/bp4", "acmg_code", "evidence_code", "criterion")
_STRENGTHS: Final = ("strength", "evidence_strength", "acmg_strength", "level", "evidence_level")
_POINTS: Final = ("points", "evidence_points", "acmg_points")


def read_variant_table(path: str, policy: Policy) -> Table:
    """A file of variants, with any rows that cannot be split into its columns."""

    def highest(heading: str) -> float | None:
        limit = highest_score(heading, policy)
        return highest_score(_bare(heading), policy) if limit is None else limit

    # The heading `c.` cannot be told from a row's base C, nor `p.` from its class P.
    changes = [heading for heading in _CHANGES if heading not in ("c.", "p.")]
    headings = [*_GENES, *_ANNOVAR_GENES, *changes, *_VAGUE_CHANGES, *policy.tools]
    return read_table(path, headings, keep_broken=True, highest_score=highest)


class VariantColumns:
    """What each column holds, by its heading and its `rows`. One with no name is not read."""

    def __init__(
        self,
        header: Sequence[str],
        names: Sequence[str],
        rows: Sequence[Sequence[str]],
        policy: Policy,
    ) -> None:
        self._header, self._policy = header, policy
        self.warnings: list[str] = []
        self.columns = Columns(names)
        self._genes = self.columns.every(_GENES) or self._first(_ANNOVAR_GENES)
        self._changes = self._change_columns(rows)
        self._transcript = self._first(layouts().table["transcript"])
        self._consequence = self._first(["consequence"])
        self._residue = self._first(["residue", "protein_position"])
        self._earlier = self._earlier_columns(names, rows)
        self._signed = {
            header[at]
            for at in self._earlier
            if any(is_negative(typed_text(row[at])) for row in rows)
        }
        self._deltas: dict[int, int] = {}  # Which of SpliceAI's four scores each column has.
        self._tools = self._tool_columns(rows)
        self._scales = self._scales_of_fractions(rows)

        # Under other headings, a column is read if its cells show what it is.
        self._effects: list[int] = []
        self._isoforms: list[int] = []
        read = self._places_read()
        unread = [at for at, name in enumerate(names) if name and at not in read]
        self._like_spliceai = [at for at in unread if looks_like_spliceai(names[at])]
        self._transcript = self._transcript or self._of_transcripts(unread, rows)
        self._isoforms = self._of_isoforms(unread, rows)
        unread_names = {at: names[at] for at in unread}
        self.consequences = ConsequenceColumns(header, self._consequence, unread_names, rows)
        self._effects = self.consequences.stand_ins
        self._unheaded = unheaded_after(self._tools.values(), [plain_text(each) for each in header])
        self._check_columns()

    @property
    def has_earlier_calls(self) -> bool:
        return bool(self._earlier)

    @property
    def has_changes(self) -> bool:
        return bool(self._changes)

    def columns_read(self) -> list[str]:
        return [self._header[at] for at in self._places_read()]

    def columns_not_read(self) -> list[str]:
        read = self._places_read()
        return [name for at, name in enumerate(self.columns.names) if name and at not in read]

    def variant_in(self, row: Sequence[str]) -> Stated:
        if problem := why_unheaded(self._unheaded, row):
            raise UsageError(problem)
        change = _one_name(filled_cells(row, self._changes))
        stated = Stated(
            gene=self._gene(row),
            transcript="".join(filled_cells(row, self._transcript)),
            change=change,
            consequence=self.consequences.consequence_in(row, change),
            residue="".join(filled_cells(row, self._residue)),
        )
        return self._on_isoform(stated, row) if self._isoforms else stated

    def scores_in(self, row: Sequence[str]) -> dict[str, str]:
        """A row's scores, by tool."""
        for places, scale in self._scales:
            if problem := scale.why_unusable(_score(row[at]) for at in places):
                raise UsageError(problem)
        scores = {tool: _score(row[at]) for tool, at in self._tools.items()}
        if self._deltas:
            scores[SPLICE_TOOL] = self._largest_delta(row, scores.get(SPLICE_TOOL, ""))
        return scores

    def earlier_call_in(self, row: Sequence[str]) -> set[int]:
        """The points that a row's earlier call may stand for; none if it states no call."""
        code_at, *others = self._earlier
        code = typed_text(row[code_at])
        cells = {self._header[code_at]: code}
        for at in others:
            cells[self._header[at]] = qualifier(self._header[at], typed_text(row[at]), code)
        return earlier_points(cells, self._signed)

    def check_no_high_score_is_unread(self, row: Sequence[str]) -> None:
        for at in self._like_spliceai:
            text = typed_text(row[at])
            if high_scores_in_lookalike(text, self._policy.default.tools[SPLICE_TOOL]):
                raise UsageError(
                    f"'{self._header[at]}' may hold a high score of {SPLICE_TOOL}, which bars BP4; "
                    f"head it {SPLICE_TOOL} if it is that, or else rename it"
                )

    def _places_read(self) -> list[int]:
        names = [*self._genes, *self._changes, *self._transcript, *self._isoforms, *self._residue]
        scores = [*self._tools.values(), *self._deltas]
        return sorted([*names, *self._consequence, *self._effects, *self._earlier, *scores])

    def _earlier_columns(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
        """The place of the earlier code, and then of the columns that qualify it."""
        if not (code := self._first(_CODES)):
            return []
        places = [*code, *self._first(_STRENGTHS), *self._first(_POINTS)]
        return places + [
            at
            for at, name in enumerate(names)
            if at not in places and qualifies_code(name, (row[at] for row in rows))
        ]

    def _change_columns(self, rows: Sequence[Sequence[str]]) -> list[int]:
        if not (places := self.columns.every(_CHANGES)):
            return self._first(_VAGUE_CHANGES)
        # Beside a c. name, `Protein` may hold the p. name, or only the protein's own.
        for at in self.columns.named("protein"):
            cells = (typed_text(row[at]) for row in rows)
            if any(read_protein_change(cell) and not identify(cell) for cell in cells):
                places.append(at)
        return places

    def _first(self, names: Iterable[str]) -> list[int]:
        """The place of the first of these columns that the table has, if it has any."""
        for name in names:
            places = self.columns.named(name)
            if len(places) > 1:
                raise DataError(f"the table has {len(places)} columns named '{name}'")
            if places:
                return places
        return []

    def _of_transcripts(self, places: list[int], rows: Sequence[Sequence[str]]) -> list[int]:
        """The place of the first of these columns that has only transcripts' ids."""
        for at in places:
            cells = {filled_text(typed_text(row[at])) for row in rows} - {""}
            if cells and all(map(is_transcript, cells)) and not is_aside(self._header[at]):
                return [at]
        return []

    def _of_isoforms(self, places: list[int], rows: Sequence[Sequence[str]]) -> list[int]:
        """The places of those of these columns that name a protein's isoform in some row."""
        return [
            at
            for at in places
            if not is_aside(self._header[at])
            and any(
                isoforms_in(cell, self._header[at])
                for cell in {typed_text(row[at]) for row in rows}
            )
        ]

    def _tool_columns(self, rows: Sequence[Sequence[str]]) -> dict[str, int]:
        """Each tool's column: by any name of the tool, or of a field that holds its score."""
        policy, names = self._policy, self.columns.names
        layout = layout_of_values(filter(None, names), policy)
        by_field = {
            field.places[0].name: tool
            for tool, field in layout.fields.items()
            if len(field.places) == 1 and not field.parts and not policy.tools[tool].ratio_of
        }
        resembling = {place.name: (tool, reason) for place, tool, reason in layout.ignored()}
        places: dict[str, int] = {}
        for at, name in enumerate(names):
            tool = policy.names.find(name) or by_field.get(name) or policy.names.find(_bare(name))
            if not tool and is_largest_delta(name) and SPLICE_TOOL not in places:
                tool = SPLICE_TOOL
            if (site := splice_site_of(name)) is not None:
                self._deltas[at] = site
            elif tool == SPLICE_TOOL and _is_yes_or_no(name, (row[at] for row in rows)):
                reason = f"0 and 1 may mean no and yes; if they are scores, head it {tool}"
                self._note_unread(name, tool, reason)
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
        if not (self._changes or self._consequence or self._effects):
            self.warnings.append(
                "the table has no column 'change' or 'consequence', so each row that is judged is "
                "taken to be missense"
            )
        tools = (tool for tool in policy.chosen_tools() if not policy.default.tools[tool].rests_on)
        present = {*self._tools, SPLICE_TOOL} if self._deltas else self._tools.keys()
        if not policy.files.scores and (lacking := [t for t in tools if t not in present]):
            self.warnings.append(f"the rule uses {', '.join(lacking)}, which has no column")

    def _scales_of_fractions(
        self, rows: Sequence[Sequence[str]]
    ) -> list[tuple[list[int], ColumnScale]]:
        """The columns of each tool whose scores run from 0 to 1, with their scale."""
        by_tool = {tool: [at] for tool, at in self._tools.items()}
        if self._deltas:
            by_tool.setdefault(SPLICE_TOOL, []).extend(self._deltas)
        scales = []
        for tool, places in by_tool.items():
            if self._policy.default.tools[tool].is_fraction:
                numbers = (_score(row[at]) for row in rows for at in places)
                scales.append((places, ColumnScale([self._header[at] for at in places], numbers)))
        return scales

    def _on_isoform(self, stated: Stated, row: Sequence[str]) -> Stated:
        """The variant, with its change numbered on any protein that a column of its own names."""
        ids = [
            each
            for at in self._isoforms
            for each in isoforms_in(typed_text(row[at]), self._header[at])
        ]
        if not (ids and stated.change) or stated.transcript:
            return stated
        name = read_change(stated.change)
        if name.transcript or name.isoform:
            return stated
        if protein := next((each for each in ids if not is_further_isoform(each)), ""):
            return replace(stated, change=f"{protein} {stated.change}")
        raise UsageError(
            f"{ids[0]} is a further isoform, which cannot be tied to a transcript; give the row's "
            "transcript or, if that is a person's id, head its column Sample"
        )

    def _largest_delta(self, row: Sequence[str], largest: str) -> str:
        """SpliceAI's score, from its four columns and any that has the `largest` of them."""
        try:
            deltas = {
                at: text for at in self._deltas if (text := plain_number(typed_text(row[at])))
            }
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
            text = filled_text(typed_text(row[at]))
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


def _bare(heading: str) -> str:
    """A heading as a tool's name, without a word such as `score` after it."""
    return column_key(heading).removesuffix("score").removesuffix("value")


def _is_yes_or_no(heading: str, cells: Iterable[str]) -> bool:
    texts = (filled_text(typed_text(cell)) for cell in cells)
    return is_column_of_yes_or_no(squeezed(heading), filter(NUMBER.fullmatch, texts))


def _score(cell: str) -> str:
    text = typed_text(cell)
    with suppress(ValueError):  # It may be a category, or a score for each transcript.
        return plain_number(text) or text
    return text


def _one_name(cells: Sequence[str]) -> str:
    """One name of a change, from columns that may each hold its c. name, its p. name or both."""
    cells = [cell for cell in cells if not is_unknown_protein(cell)] or cells
    if len(cells) < 2:
        return "".join(cells)
    names = [read_change(cell) for cell in cells]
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
