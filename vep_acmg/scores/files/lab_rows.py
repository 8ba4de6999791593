"""The rows of a lab's table: what each says of its variant, and its scores.

A whole table and the few lines that an index leads to are both read here, and so give the same.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from msgspec import Struct

from vep_acmg.config.policy import Policy
from vep_acmg.errors import DataError, UsageError, some_of
from vep_acmg.genetics.alleles import Allele, allele_of
from vep_acmg.genetics.gene_names import current_name, identify
from vep_acmg.genetics.hgvs import (
    CodingChange,
    ProteinChange,
    plain_change,
    read_coding_change,
    read_name,
    read_protein_change,
)
from vep_acmg.genetics.identity import read_transcript, unversioned
from vep_acmg.io.cells import Columns, filled_text, plain_cell, plain_number
from vep_acmg.io.tables import Table
from vep_acmg.readers.mane import read_mane_proteins
from vep_acmg.rules.isoforms import is_further_isoform, is_protein, is_usual_isoform
from vep_acmg.rules.ownership import RowKey
from vep_acmg.rules.splicing import ANY_ALT, IF_YES_OR_NO, high_scores_in_lookalike, settings_among
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores.bands import Scale
from vep_acmg.scores.files.base import PLACE, layouts
from vep_acmg.scores.files.headings import (
    ColumnScale,
    is_aside,
    is_largest_delta,
    is_transcript,
    isoforms_in,
    splice_site_of,
    tool_of,
    unheaded_after,
    why_unheaded,
)
from vep_acmg.scores.splice_names import looks_like_spliceai, squeezed

_CHANGES = ("protein_change", "coding_change", "any_name")
_POSITION = re.compile(r"\d{1,10}(?:\.0)?|\d{1,3}(?:([,. '\xa0\u202f])\d{3})(?:\1\d{3})*", re.ASCII)
_NO_CHANGE = re.compile(r"(?:.*:)?(?:p\.)?\(?(?:0?\?|=|%3D)?\)?")
_LIKE_A_CHANGE = re.compile(r"(?i)\b[cp]\.|\b[a-z]{1,3}\d+[a-z*=]|(?<![\w.:-])\d+[ACGT]>")
_BUILD = re.compile(r"(?i)(?:GRCh3[78](?:\.p\d+)?|hg19|hg38)(?: ?/ ?\w+| \(\w+\))?")
_CODING_CHANGE = re.compile(r"(?:\S+:)?c\.[-*\d]\S+")
_PROTEIN_NAME = re.compile(r"(?<![\w.])p\.\(?([A-Za-z]{1,3}\d+[^\s(),;]+)")
_SITES = 4  # Acceptor gain and loss, and donor gain and loss.

Deltas = tuple[str, Sequence[str]]  # SpliceAI's scores, under any name for their gene.


class LabRow(Struct, eq=False, gc=False):
    key: RowKey
    scores: list[str]  # Of each tool but SpliceAI.
    splicing: list[Deltas]


class LabColumns:
    """What each column of a lab's table holds."""

    def __init__(self, name: str, names: Columns, policy: Policy) -> None:
        self.name, self._names, self._policy = name, names.names, policy
        self.keys = {role: names.every(choices) for role, choices in layouts().table.items()}
        self.is_by_position = all(self.keys[role] for role in PLACE)
        self.tools: dict[str, int] = {}  # But SpliceAI, which may have several columns.
        self._deltas: list[list[int]] = [[] for _ in range(_SITES)]
        self._largest: list[int] = []  # Each has the largest delta, or the tool's whole text.
        unread = []
        for at, column in enumerate(names.names):
            tool = tool_of(column, policy)
            if tool and tool != SPLICE_TOOL:
                if self.tools.setdefault(tool, at) != at:
                    both = f"'{names.names[self.tools[tool]]}' and '{column}'"
                    raise UsageError(f"{name} has two columns for {tool}: {both}")
            elif SPLICE_TOOL in policy.tools and not self._is_spliceais(at, column, tool):
                unread.append(at)
        self.has_splicing = any([*self._deltas, self._largest])
        self._check()
        headings = {at: squeezed(self._names[at]) for at in self._largest}
        self._settings = settings_among(headings, has_deltas=any(self._deltas))
        self._alike = [at for at in unread if looks_like_spliceai(self._names[at])]
        self.has_splicing |= bool(self._alike)
        self.warnings = [*self._unread_tool_warnings(), *self._splice_warnings()]
        known = {*self.tools.values(), *self._largest, *chain(*self._deltas, *self.keys.values())}
        self._unheaded = unheaded_after([*self.tools.values(), *self._largest], self._names)
        # Under any other heading, a cell counts if it is plainly a build, transcript or change.
        self._unnamed = [
            at for at, name in enumerate(self._names) if at not in known and not is_aside(name)
        ]
        self._may_name_isoforms = [*self._unnamed, *self.keys["any_name"]]
        self._scales: dict[str, ColumnScale] = {}  # By tool.

    def builds(self, table: Table) -> set[str]:
        """The builds that the rows state."""
        rows = table.rows.values()
        if places := self.keys["build"]:
            return {filled_text(row[at]) for row in rows for at in places}
        cells = {row[at] for row in rows for at in self._unnamed}
        return set(filter(_BUILD.fullmatch, map(filled_text, cells)))

    def _said(self, cells: Sequence[str]) -> dict[str, list[str]]:
        """A row's filled cells, by what they say of its variant."""
        said = {
            role: [text for at in places if (text := filled_text(cells[at]))]
            for role, places in self.keys.items()
        }
        said["gene"] += [each for each in said["any_gene"] if identify(each)]
        others = [filled_text(cells[at]) for at in self._unnamed]
        if not self.keys["transcript"]:
            said["transcript"] = list(filter(is_transcript, others))
        said["transcript"] = [each for each in said["transcript"] if not is_usual_isoform(each)]
        said["any_name"] = [each for each in said["any_name"] if not is_protein(each)]
        said["isoform"] = [
            isoform
            for at in self._may_name_isoforms
            for isoform in isoforms_in(filled_text(cells[at]), self._names[at])
        ]
        if not (self.keys["coding_change"] or self.is_by_position):
            said["coding_change"] = list(filter(_CODING_CHANGE.fullmatch, others))
        if self.is_by_position and not (self.keys["protein_change"] or said["old_amino_acid"]):
            said["old_amino_acid"], said["new_amino_acid"] = _amino_acids_in(others), []
        return said

    @cached_property
    def _transcript_of_protein(self) -> dict[str, str]:
        mane = self._policy.files.mane
        return read_mane_proteins(Path(mane)) if mane else {}

    def _is_spliceais(self, at: int, column: str, tool: str) -> bool:
        """Takes note of a column that has SpliceAI's scores."""
        if (site := splice_site_of(column)) is not None:
            self._deltas[site].append(at)
            return True
        if tool or is_largest_delta(column):
            self._largest.append(at)
            return True
        return False

    def _unread_tool_warnings(self) -> Iterator[str]:
        """The headings that mention a tool which has no column, as `REVEL (%)` does."""
        unread = [name for name in self._names if not tool_of(name, self._policy)]
        for tool in self._policy.tools:
            if tool in self.tools or tool == SPLICE_TOOL or len(tool) <= 2:
                continue
            mention = re.compile(rf"(?i)(?<![a-z]){re.escape(tool)}(?![a-z])")
            if alike := [f"'{name}'" for name in unread if mention.search(name)]:
                yield (
                    f"{self.name}: {some_of(alike)} is not read; if a column has {tool}'s "
                    f"calibrated score on its usual scale, head it {tool}"
                )

    def _splice_warnings(self) -> Iterator[str]:
        if alike := [f"'{self._names[at]}'" for at in self._alike]:
            yield (
                f"{self.name}: {some_of(alike)} may be SpliceAI's, and is not read; its columns "
                "are SpliceAI, or DS_AG, DS_AL, DS_DG and DS_DL. A high score there only bars BP4"
            )
        if any(self._deltas) and not all(self._deltas) and not self._largest:
            yield (
                f"{self.name} lacks some of SpliceAI's DS_AG, DS_AL, DS_DG and DS_DL, so only a "
                "high score counts"
            )

    def _check(self) -> None:
        if not self.tools and not self.has_splicing:
            raise UsageError(
                f"{self.name} is no score file that is known, and none of its columns is named "
                f"after a tool of the config (it has {', '.join(self._names[:12])[:200]})",
                "; define the tool under `tools:`, or load the preset that does",
            )
        if not self.is_by_position and not any(self.keys[role] for role in _CHANGES):
            raise self.no_variants()

    def no_variants(self) -> UsageError:
        return UsageError(
            f"{self.name} does not say which variants its rows are for",
            "; it needs the columns chrom, pos, ref and alt, or else protein_change or hgvsc with "
            "gene or transcript",
        )

    def rows(self, table: Table) -> Iterator[LabRow]:
        """The rows that have a score."""
        scores = [self._scores(table, tool) for tool in self.tools]
        deltas = [[table.numbers(self._names[at]) for at in site] for site in self._deltas]
        ids = table.gene_ids()
        self._refuse_percentages(table)
        for number, (line, cells) in enumerate(table.rows.items()):
            said = self._said(cells)
            own = [column[number] for column in scores]
            try:
                if problem := why_unheaded(self._unheaded, cells):
                    raise ValueError(problem)
                by_site = [[column[number] for column in site] for site in deltas]
                splicing = self._splicing(cells, by_site, said) if self.has_splicing else []
                if any(own) or splicing:
                    yield LabRow(self._key(said, ids[number]), own, splicing)
            except ValueError as error:
                raise DataError(f"{table.name}, line {line}: {error}") from None

    def _refuse_percentages(self, table: Table) -> None:
        """Refuses a score that may be a percentage. The rows that are read first show the scale."""
        places = {tool: [at] for tool, at in self.tools.items()}
        places[SPLICE_TOOL] = [*self._largest, *chain(*self._deltas)]
        for tool, columns in places.items():
            if not columns or not self._policy.default.tools[tool].is_fraction:
                continue
            by_line = {
                line: [plain_cell(row[at]) for at in columns] for line, row in table.rows.items()
            }
            if tool not in self._scales:
                headings = [self._names[at] for at in columns]
                self._scales[tool] = ColumnScale(headings, chain(*by_line.values()))
            for line, numbers in by_line.items():
                if problem := self._scales[tool].why_unusable(numbers):
                    raise DataError(f"{table.name}, line {line}: {problem}")

    def _scores(self, table: Table, tool: str) -> list[str]:
        column = self._names[self.tools[tool]]
        if Scale(self._policy.default.tools[tool]).categorical:
            missing = self._policy.tools[tool].missing_words()
            return [filled_text(cell, missing) for cell in table.cells(column)]
        return table.numbers(column)

    def _splicing(
        self, cells: Sequence[str], by_site: list[list[str]], said: Mapping[str, list[str]]
    ) -> list[Deltas]:
        found: list[Deltas] = []
        largest = []
        yes_or_no = [at for at in self._settings if filled_text(cells[at]) in IF_YES_OR_NO]
        for at in self._largest:
            if at in yes_or_no:
                continue
            if "|" in cells[at]:
                found += _unpacked(filled_text(cells[at]), "".join(said["alt"][:1]))
                continue
            try:
                largest.append(plain_number(cells[at]))
            except ValueError as error:
                raise ValueError(f"{self._names[at]} is {error}") from None
        numbers = [text for text in (*largest, *(t for site in by_site for t in site)) if text]
        if numbers:
            is_whole = any(largest) or all(map(any, by_site))
            name = "".join(said["splice_gene"][:1])
            found.append((name, numbers if is_whole else [*numbers, "."]))
        tool = self._policy.default.tools[SPLICE_TOOL]
        for at in (*self._alike, *yes_or_no):
            high = high_scores_in_lookalike(filled_text(cells[at]), tool)
            found += [(ANY_ALT, [score]) for score in high]
        return found

    def _key(self, said: Mapping[str, list[str]], gene_ids: list[str]) -> RowKey:
        allele = None
        if self.is_by_position:
            allele = _allele(*("".join(said[role][:1]) for role in PLACE))
        names = _Names(said)
        # An id settles a symbol that is old, mistyped, or was turned into a date.
        genes = [*filter(identify, gene_ids), *said["gene"], *names.genes, *gene_ids]
        gene = current_name(genes[0]) if genes else ""
        other = next((each for each in names.genes if _are_two_genes(gene, each)), "")
        if not allele:
            if other:
                raise ValueError(f"two genes are given, {gene} and {other}")
            if names.unreadable or not (names.protein or names.coding):
                raise ValueError(
                    f"{names.unreadable[:40]!r} is no protein change such as R175H or p.Arg175His, "
                    "nor a c. name such as c.524G>A"
                )
            if not gene and not names.transcripts:
                raise ValueError("the row names no gene or transcript")
        acids = said["old_amino_acid"][:1] + said["new_amino_acid"][:1]
        amino_acids = plain_change("/".join(acids))
        if names.protein and names.protein.is_substitution:
            amino_acids = names.protein.amino_acids
        proteins = [each for each in names.transcripts if "P" in each]
        encoding = filter(None, (self._transcript_of_protein.get(each) for each in proteins))
        return RowKey(
            allele=allele,
            gene=gene,
            transcripts=(*encoding, *names.transcripts),
            protein=names.protein,
            coding=names.coding,
            amino_acids=amino_acids,
            is_readable=not (names.unreadable or other),
        )


class _Names:
    """What a row's cells for transcripts and changes say. Two that disagree are `unreadable`."""

    def __init__(self, said: Mapping[str, list[str]]) -> None:
        self.protein: ProteinChange | None = None
        self.coding: CodingChange | None = None
        self.unreadable = ""
        self.genes: list[str] = []
        self._accessions: list[str] = []
        for role in _CHANGES:
            for text in said[role]:
                is_stated = role != "any_name" or _LIKE_A_CHANGE.search(text)
                if is_stated and not _NO_CHANGE.fullmatch(text) and not self._read(text):
                    self.unreadable = text
        words = re.findall(r"[^\s,;|&]+", re.sub(r"\(.*?\)", "", " ".join(said["transcript"])))
        listed = [read_transcript(word) or unversioned(word) for word in words]
        # The changes are numbered on the transcript that their own names have.
        named = list(filter(None, map(read_transcript, self._accessions)))
        isoforms = [*filter(is_further_isoform, self._accessions), *said["isoform"]]
        proteins = named or [read_transcript(each) or each for each in isoforms]
        self.transcripts = [each for each in named if "P" not in each] or listed or proteins

    def _read(self, text: str) -> bool:
        protein, coding = read_protein_change(text), None
        if ":" in text or not protein:
            try:
                name = read_name(text, is_change=True)
            except UsageError:
                return False
            protein = read_protein_change(name.protein)
            coding = read_coding_change(name.coding or text)
            # As in `c.524G>A (R175H)`, or in a list of changes.
            if name.gene != text and _is_a_change(name.gene):
                if not self._read(name.gene):
                    return False
            elif is_protein(name.gene):
                self._accessions.append(name.gene)
            elif name.coding or protein:
                self.genes += filter(None, [name.gene])
            self._accessions += [name.transcript, name.isoform]
        self.protein, self.coding = self.protein or protein, self.coding or coding
        agrees = protein in (None, self.protein) and coding in (None, self.coding)
        return agrees and bool(protein or coding)


def _amino_acids_in(cells: Sequence[str]) -> list[str]:
    """The substitution, such as R/H, on which all the p. names in some cells agree."""
    changes = [read_protein_change(name) for name in _PROTEIN_NAME.findall(" ".join(cells))]
    found = {each.amino_acids if each and each.is_substitution else "" for each in changes}
    return list(filter(None, found)) if len(found) == 1 else []


def _is_a_change(word: str) -> bool:
    return bool(read_protein_change(word) or read_coding_change(word)) and not identify(word)


def _are_two_genes(one: str, other: str) -> bool:
    first, second = identify(one), identify(other)
    return bool(first and second and first.symbol != second.symbol)


def _unpacked(text: str, alt: str) -> Iterator[Deltas]:
    """The items of SpliceAI's own text, or of VEP's, which lacks the allele in front."""
    for item in re.split("[,&;]", text.removeprefix(f"{SPLICE_TOOL}=")):
        parts = item.strip().split("|")
        if len(parts) not in (1 + 2 * _SITES, 2 + 2 * _SITES):
            raise ValueError(f"{item[:60]!r} is not SpliceAI's ALLELE|SYMBOL|DS_AG|...|DP_DL")
        *allele, gene = parts[: -2 * _SITES]
        is_this_alts = not allele or not alt or allele[0].upper() == alt.upper()
        yield gene if is_this_alts else ANY_ALT, parts[-2 * _SITES : -_SITES]


def plain_contig(cell: str) -> str:
    """A contig's name. A data frame may have made 17 into 17.0."""
    return filled_text(cell).removesuffix(".0")


def _allele(contig: str, position: str, ref: str, alt: str) -> Allele:
    if not contig or not _POSITION.fullmatch(position):
        raise ValueError(f"{f'{contig}:{position}'[:40]!r} is not a contig and a position")
    allele = allele_of(plain_contig(contig), int(re.sub(r"\.0$|\D", "", position)), ref, alt)
    if not (allele and ref and alt):
        change = f"{ref or '-'}>{alt or '-'}"
        raise ValueError(
            f"{change[:40]!r} is not one REF and one ALT; write them as a VCF does, an indel with "
            "the base before it"
        )
    return allele
