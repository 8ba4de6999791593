"""A lab's own table of scores: held in memory, or read through its index if it is large."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from vep_acmg.config.policy import Policy
from vep_acmg.errors import UsageError, some_of
from vep_acmg.genetics.alleles import Allele, compare_alleles
from vep_acmg.genetics.gene_names import compare_genes, current_name, identify
from vep_acmg.genetics.genome import build_named, build_of_accession, is_chromosome, plain_name
from vep_acmg.genetics.hgvs import CodingChange, ProteinChange, read_coding_change
from vep_acmg.genetics.identity import Match
from vep_acmg.io.cells import Columns, filled_text
from vep_acmg.io.tabix import Tabix
from vep_acmg.io.tables import Table, read_table, table_of_text
from vep_acmg.model import Gene, Transcript, Variant
from vep_acmg.rules import ownership
from vep_acmg.rules.ownership import Fit
from vep_acmg.rules.splicing import ANY_ALT
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores.files.base import (
    MOST_SPARE_BASES,
    PLACE,
    SAMPLE_LINES,
    Column,
    Row,
    ScoreFile,
    layouts,
    splice_text,
)
from vep_acmg.scores.files.headings import highest_score
from vep_acmg.scores.files.lab_rows import LabColumns, LabRow, plain_contig
from vep_acmg.shortcuts import cached

KIND = "lab table"
_ANOTHER_TRANSCRIPT = ("another",)
_REFUSED, _FOUND = "refused", "found "


class _LabFile(ScoreFile):
    """What the two ways of reading a table share."""

    kind = KIND

    def __init__(self, path: Path, names: Columns, policy: Policy) -> None:
        super().__init__(path)
        self._layout = layout = LabColumns(self.name, names, policy)
        tools = [*layout.tools, SPLICE_TOOL] if layout.has_splicing else layout.tools
        self.columns = {tool: Column(at) for at, tool in enumerate(tools)}
        self.is_by_position = layout.is_by_position
        self._doubts = list(layout.warnings)
        self._has_mane = bool(policy.files.mane)
        self._unknown_names: dict[str, None] = {}  # Of genes and contigs.

    def _read(self, table: Table) -> list[LabRow]:
        if self.is_by_position:
            builds = self._layout.builds(table)
            contigs = {row[self._layout.keys["contig"][0]] for row in table.rows.values()}
            self.see_builds(builds | {build_of_accession(filled_text(each)) for each in contigs})
        return list(self._layout.rows(table))

    def _see_names(self, rows: Iterable[LabRow], contigs: Iterable[str]) -> None:
        genes = dict.fromkeys(row.key.gene for row in rows)
        unknown = [f"gene {gene!r}" for gene in genes if gene and not identify(gene)]
        unknown += [f"contig '{contig}'" for contig in contigs if not is_chromosome(contig)]
        self._unknown_names = dict.fromkeys(unknown)

    def _at_allele(
        self, allele: Allele, here: Sequence[LabRow], transcript: Transcript, gene: Gene
    ) -> list[Row]:
        """The rows of an allele, among those that start where it does."""
        alleles = [row.key.allele for row in here]
        self.compare_bases(allele, [each.ref for each in alleles if each and each.ref])
        same = [row for row in here if compare_alleles(row.key.allele, allele) is Match.SAME]
        return self._fitted(same, transcript, gene)

    def _fitted(self, rows: Iterable[LabRow], transcript: Transcript, gene: Gene) -> list[Row]:
        """The rows, each with those of its scores that may count on this transcript."""
        fits = [(row, ownership.fit_of(row.key, transcript, gene)) for row in rows]
        if fits and not any(fit for _, fit in fits):
            self.counts[_REFUSED] += 1
        found = []
        for row, fit in fits:
            key = row.key
            if fit and self._unknown_names:
                self.counts[f"{_FOUND}gene {key.gene!r}"] = 1
                self.counts[f"{_FOUND}contig '{key.allele.contig if key.allele else ''}'"] = 1
            splicing = self._splicing(row, fit, transcript, gene) if row.splicing else ""
            if not fit and splicing:
                found.append(Row([*[""] * len(row.scores), splicing]))
            elif fit:
                ids: Sequence[str] = key.transcripts
                if not fit.is_own:
                    ids = ids or _ANOTHER_TRANSCRIPT
                elif transcript.id and (ids or fit.is_named):
                    ids = (transcript.id,)
                cells = [*row.scores, splicing]
                found.append(
                    Row(
                        cells,
                        key.amino_acids,
                        ids,
                        by_position=self.is_by_position,
                        same_bases=fit.has_same_bases,
                    )
                )
        return found

    def _splicing(self, row: LabRow, fit: Fit | None, transcript: Transcript, gene: Gene) -> str:
        """SpliceAI's scores, under the names by which rules/splicing.py tells whose they are."""
        key = row.key
        if not (fit or key.allele):
            return ""
        is_this_gene = compare_genes(key.gene, ownership.names_of(transcript)) is Match.SAME
        name = gene.name if is_this_gene else key.gene
        if key.transcripts:
            name = f"{name}:{key.transcripts[0]}".lstrip(":")
        is_in_doubt = ownership.may_be_another_alleles(key, fit, transcript)
        return "&".join(
            splice_text(ANY_ALT if is_in_doubt else own or name, deltas)
            for own, deltas in row.splicing
        )

    def warnings(self, counts: Counter[str]) -> Iterator[str]:
        yield from self._doubts
        if unknown := [name for name in self._unknown_names if not counts[_FOUND + name]]:
            yield (
                f"{self.name} has rows that matched nothing, under the unknown {some_of(unknown)}; "
                "a spreadsheet turns some symbols into dates"
            )
        if counts[_REFUSED]:
            warning = (
                f"{self.name} has rows that were not used in {counts[_REFUSED]:,} look-ups, since "
                "they state another gene, transcript, isoform or change, or one that cannot be read"
            )
            if not self._has_mane:
                warning += "; to pair RefSeq's and Ensembl's transcripts, give --mane"
            yield warning
        yield from super().warnings(counts)


class LabTable(_LabFile):
    """A table that is held in memory."""

    def __init__(self, path: Path, header: str, policy: Policy) -> None:
        roles = layouts().table
        marks = ("position", "protein_change", "coding_change", "any_name")
        headings = [name for role in marks for name in roles[role]]
        table = read_table(path, headings, highest_score=partial(highest_score, policy=policy))
        super().__init__(path, table.columns, policy)
        self._doubts += table.warnings
        has_owners = self._layout.keys["gene"] or self._layout.keys["transcript"]
        if not (self.is_by_position or has_owners or any(table.gene_ids()) or _has_ids(table)):
            raise self._layout.no_variants()
        self._by_place: dict[tuple[str, int], list[LabRow]] = {}
        self._by_change: dict[tuple[str, object], list[LabRow]] = {}
        rows = self._read(table)
        for row in rows:
            key = row.key
            if key.allele:
                self._by_place.setdefault(key.allele[:2], []).append(row)
                continue
            for owner in filter(None, (key.gene, *key.transcripts)):
                for place in _places(key.protein, key.coding):
                    self._by_change.setdefault((owner, place), []).append(row)
        self._has_transcripts = any(row.key.transcripts for row in rows)
        self._on_any_transcript = cached(1)(self._find_on_any_transcript)
        self._see_names(rows, dict.fromkeys(contig for contig, _ in self._by_place))
        if self.is_by_position:
            self.build = self.hinted_build(header) or build_named(table.title)

    def rows(
        self, allele: Allele | None, transcript: Transcript, gene: Gene, variant: Variant
    ) -> Sequence[Row]:
        if self.is_by_position:
            here = self._by_place.get(allele[:2]) if allele else None
            return self._at_allele(allele, here, transcript, gene) if allele and here else ()
        owners = [current_name(name) for name in ownership.names_of(transcript)]
        if self._has_transcripts:
            owners += sorted(ownership.accessions_of(transcript, gene))
        rows = self._on(transcript, owners)
        if self._has_transcripts and not any(
            ownership.fit_of(row.key, transcript, gene) for row in rows
        ):
            rows |= self._on_any_transcript(gene)
        return self._fitted(rows, transcript, gene)

    def alleles_at(self, contig: str, start: int) -> set[Allele]:
        return _alleles_of(self._by_place.get((contig, start), ()))

    def _on(self, transcript: Transcript, owners: Iterable[str]) -> dict[LabRow, None]:
        """The rows under these names whose change starts where the transcript's does."""
        places = _places(transcript.protein_change, read_coding_change(transcript.hgvsc))
        keys = ((owner, place) for owner in owners for place in places)
        return {row: None for key in keys for row in self._by_change.get(key, ())}

    def _find_on_any_transcript(self, gene: Gene) -> dict[LabRow, None]:
        return {row: None for each in gene.transcripts for row in self._on(each, sorted(each.ids))}


def _alleles_of(rows: Iterable[LabRow]) -> set[Allele]:
    return {row.key.allele for row in rows if row.key.allele}


def _has_ids(table: Table) -> bool:
    """Whether a change's own name may say whose it is, as in NM_000546.6:c.524G>A."""
    return any(":" in cell for row in table.rows.values() for cell in row)


def _places(protein: ProteinChange | None, coding: CodingChange | None) -> list[object]:
    return [change.first for change in (protein, coding) if change]


class IndexedLabTable(_LabFile):
    """A large table by position, whose rows are found through its tabix index.

    A fault is found only among its first `SAMPLE_LINES` rows, and those that are looked up.
    """

    def __init__(
        self, path: Path, tabix: Tabix, header: str, names: Columns, policy: Policy
    ) -> None:
        super().__init__(path, names, policy)
        self._tabix, self._header = tabix, names.names
        contig, self._position, self._ref, _ = (self._layout.keys[role][0] for role in PLACE)
        if (contig, self._position) != (tabix.contig_column, tabix.position_column):
            at = self._position + 1
            raise UsageError(
                f"{self.name} is not indexed on its contig and position",
                f"; index it with tabix -s {contig + 1} -b {at} -e {at}",
            )
        self._contigs: dict[str, list[str]] = {}
        for name in tabix.contigs:
            self._contigs.setdefault(plain_name(plain_contig(name)), []).append(name)
        self._starting_at = cached(1)(self._find)
        sample = self._read(self._table("at its start", tabix.first_lines(SAMPLE_LINES)))
        self._see_names(sample, self._contigs)
        title = header.rstrip().rpartition("\n")[0]
        self.build = self.hinted_build(header) or build_named(title)

    def rows(
        self, allele: Allele | None, transcript: Transcript, gene: Gene, variant: Variant
    ) -> Sequence[Row]:
        here = self._starting_at(allele.contig, allele.start) if allele else None
        return self._at_allele(allele, here, transcript, gene) if allele and here else ()

    def alleles_at(self, contig: str, start: int) -> set[Allele]:
        return _alleles_of(self._starting_at(contig, start))

    def _find(self, contig: str, start: int) -> list[LabRow]:
        lines = [
            line
            for name in self._contigs.get(contig, ())
            for line in self._tabix.lines_between(name, start - MOST_SPARE_BASES, start)
            if self._reaches(line.split("\t"), start)
        ]
        rows = self._read(self._table(f"near {contig}:{start}", lines)) if lines else ()
        return [row for row in rows if row.key.allele and row.key.allele.start == start]

    def _reaches(self, cells: list[str], start: int) -> bool:
        ref = cells[self._ref] if self._ref < len(cells) else ""
        return int(float(cells[self._position])) + len(ref) >= start

    def _table(self, where: str, lines: list[str]) -> Table:
        """Some lines as a table, in which the header is line 1."""
        rows = "\n".join(lines).encode("latin-1").decode(errors="replace")
        text = "\t".join(self._header) + "\n" + rows
        return table_of_text(text, [self._header[self._position]], f"{self.name} {where}")
