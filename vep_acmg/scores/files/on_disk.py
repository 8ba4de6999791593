"""Answers from the score files themselves: opening each as what it is, and reading its rows."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from vep_acmg.config.policy import Policy
from vep_acmg.errors import UsageError, some_of
from vep_acmg.genetics.alleles import Allele, allele_of
from vep_acmg.io.bgzf_blocks import BgzfBlocks
from vep_acmg.io.cells import Columns
from vep_acmg.io.regions import with_index
from vep_acmg.io.tabix import Tabix
from vep_acmg.model import NO_SCORE, Gene, GivenLocus, Locus, Score, Transcript, Variant
from vep_acmg.readers.mane import ManeList, read_mane
from vep_acmg.rules import ownership
from vep_acmg.rules.mane import Marks
from vep_acmg.rules.ownership import Standing, subject_of
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores.files.base import (
    ASKED,
    EXPECTED,
    MATCHED,
    PLACE,
    Column,
    Row,
    ScoreFile,
    check_builds,
    layouts,
    safe_text,
)
from vep_acmg.scores.files.indexed import IndexedFile, index_advice, published_tools
from vep_acmg.scores.lookup import MANE, FileNote, Found, Lookup
from vep_acmg.shortcuts import cached

MAX_UNINDEXED = 16 << 20  # Bytes of text.
_USUAL_HEAD, _HEAD = 1 << 15, 1 << 20  # Bytes of text in which the header is sought.
_LACKS = "lacks "  # Before a contig, in a file's counts.
_SAMPLED = 1 << 20  # Bytes at either end, for the fingerprint of a larger file.
_PIECE = 1 << 16  # Bytes. Fresh memory for more would cost as much as hashing it.
_ANY_TRANSCRIPT = "any"  # Of a score that is as much this transcript's as any other's.

Rows = list[tuple[str, Column, Row]]  # Each with its file's number.
Key = tuple[str, str, str]  # An ALT, a gene and a transcript.


class DiskLookup(Lookup):
    """The files that a policy names. The input's `header` may show its genome build."""

    def __init__(self, policy: Policy, header: str) -> None:
        paths, mane = policy.files.score_paths(), policy.files.mane
        self.files = [open_score_file(path, policy) for path in paths]
        check_builds(self.files, header)
        self._mane = read_mane(mane) if mane else ManeList()
        notes = [
            _note(p, f.kind, f.columns, f.release) for p, f in zip(paths, self.files, strict=True)
        ]
        if mane:
            notes.append(_note(mane, MANE, ()))
        super().__init__(notes)
        self._of_proteins = {t for t in self.tools if policy.tools[t].scope == "protein"}
        self._missing = {t: policy.tools[t].missing_words() for t in self.tools}
        self._asked = cached(64)(self._files_to_ask)
        self._locus: Locus | None = None
        self._answers: dict[Key, dict[str, Found]] = {}  # For that locus.

    def marks(self, gene: Gene, variant: Variant) -> Marks:
        return self._mane.marks_of(gene)

    def mane_gene_names(self, transcript_id: str) -> list[str]:
        return self._mane.gene_names.get(transcript_id, [])

    def find(
        self, tools: Collection[str], transcript: Transcript, gene: Gene, variant: Variant
    ) -> Mapping[str, Found]:
        locus = variant.locus
        allele = allele_of(locus.contig, locus.position, locus.ref, variant.alt)
        placement = locus.placement if isinstance(locus, GivenLocus) else None
        if placement:
            allele = next(iter(placement.alleles), None)
        is_coding = ownership.may_have_protein_scores(transcript)
        by_tool: dict[str, Rows] = {}
        for number, file, columns in self._asked(tuple(tools), is_coding):
            counts = file.counts
            if placement and file.is_by_position:
                rows = file.placed_rows(placement, transcript, gene, variant)
                if not rows and not placement.is_settled:
                    continue
            else:
                rows = file.rows(allele, transcript, gene, variant)
            if rows:
                counts[MATCHED] += 1
                counts[EXPECTED] += 1
                for tool, column in columns:
                    by_tool.setdefault(tool, []).extend([(number, column, row) for row in rows])
            elif _is_expected(allele, transcript) and file.covers(allele):
                counts[EXPECTED] += 1
            else:
                counts[ASKED] += 1
                if allele and transcript.traits.missense and file.lacks_contig(allele.contig):
                    counts[_LACKS + allele.contig] += 1
        if not by_tool:
            return {}
        found, subject = {}, None
        for tool, its_rows in by_tool.items():
            if tool == SPLICE_TOOL:
                answer = _for_splicing(its_rows)
            elif tool in self._of_proteins:
                subject = subject or subject_of(transcript, gene, variant)
                in_gene = _in_gene(its_rows, subject, transcript, variant)
                answer = _for_protein(tool, in_gene, subject, self._missing[tool])
            else:
                answer = _for_allele(its_rows, self._missing[tool])
            if answer:
                found[tool] = answer
        if locus is not self._locus:
            self._locus, self._answers = locus, {}
        self._answers.setdefault((variant.alt, gene.name, transcript.feature), {}).update(found)
        return found

    def _files_to_ask(
        self, tools: tuple[str, ...], is_coding: bool
    ) -> list[tuple[str, ScoreFile, list[tuple[str, Column]]]]:
        """Each file that has any of these tools, with its number and their columns."""
        wanted = [tool for tool in tools if is_coding or tool not in self._of_proteins]
        return [
            (str(number), file, columns)
            for number, file in enumerate(self.files, 1)
            if (columns := [(tool, file.columns[tool]) for tool in wanted if tool in file.columns])
        ]

    def cannot_place(self, tools: Collection[str], locus: Locus) -> bool:
        if not isinstance(locus, GivenLocus) or not locus.placement or locus.placement.is_settled:
            return False
        return any(file.is_by_position and file.columns.keys() & tools for file in self.files)

    def recorded(self, locus: Locus, variants: Iterable[Variant]) -> str:
        answers = self._answers if locus is self._locus else {}
        marks: dict[Key, str] = {}
        if self.has_mane:
            for variant in variants:
                for reading in (variant, *variant.readings):
                    marks |= self.marks_to_record(reading)
        entries = []
        for key in marks | answers:
            found = answers.get(key, {})
            cells = [
                f"{f.files}{f.standing}{f.text}" if (f := found.get(t)) else "" for t in self.tools
            ]
            if found or key in marks:
                entries.append("|".join([*key, marks.get(key, ""), *cells]))
        return ",".join(entries)

    def take_counts(self) -> Counter[tuple[int, str]]:
        counts: Counter[tuple[int, str]] = Counter()
        for at, file in enumerate(self.files):
            counts.update({(at, outcome): count for outcome, count in file.counts.items()})
            file.counts.clear()
        return counts

    def warnings(self, counts: Counter[tuple[int, str]]) -> Iterator[str]:
        """What is amiss with each file. One of a set may be for other contigs."""
        used = {file.kind for at, file in enumerate(self.files) if counts[at, EXPECTED]}
        for at, file in enumerate(self.files):
            yield from file.warnings(
                Counter({key: n for (of, key), n in counts.items() if of == at})
            )
            if counts[at, ASKED] and file.kind not in used:
                yield f"{file.name} has none of the input's contigs, or of its kinds of variant"
            elif lacking := self._lacking_contigs(at, counts):
                yield (
                    f"{file.name} has no rows at all on contig {some_of(lacking)}, where the "
                    "input has missense variants; check that the file is whole"
                )

    def _lacking_contigs(self, at: int, counts: Counter[tuple[int, str]]) -> list[str]:
        """The input's contigs that no file of a kind has. They are told of its first file."""
        alike = [file for file in self.files if file.kind == self.files[at].kind]
        if alike[0] is not self.files[at]:
            return []
        keys = sorted(key for of, key in counts if of == at and key.startswith(_LACKS))
        contigs = [key.removeprefix(_LACKS) for key in keys]
        return [contig for contig in contigs if all(file.lacks_contig(contig) for file in alike)]

    def doubts(self) -> Iterator[str]:
        for file in self.files:
            del file.counts[EXPECTED]  # That one variant has no row is plain from its call.
            yield from file.warnings(file.counts)
            file.counts.clear()


def _is_expected(allele: Allele | None, transcript: Transcript) -> bool:
    """Whether a file of the right kind should have a row."""
    return bool(transcript.traits.missense or (allele and len(allele.ref) != len(allele.alt)))


def _note(path: Path, kind: str, tools: Collection[str], release: str = "") -> FileNote:
    size = str(path.stat().st_size)
    return FileNote(path.name, kind, size, fingerprint(path), tuple(tools), release)


def open_score_file(path: Path, policy: Policy) -> ScoreFile:
    """The file, opened as what its header shows it to be."""
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} must be a file, not a folder or a pipe")
    index = with_index(path)
    for size in _USUAL_HEAD, _HEAD:
        start = BgzfBlocks(path).start(size) if index else _start_of(path, size)
        text = start.decode("utf-8-sig", errors="replace")
        header, names = _header(text)
        if len(start) < size or "\n" in text[len(header) :]:
            break
    file = _open_published(path, index, header, names, policy)
    file = file or _open_lab_table(path, index, header, names, policy)
    if found := re.match(r"## ?(\w+) ([\w-]*v\d[\d.]*)", header[:100], re.ASCII):
        file.release = "_".join(found.groups())
    return file


def _open_published(
    path: Path, index: tuple[Path, Path] | None, header: str, names: Columns, policy: Policy
) -> ScoreFile | None:
    for pattern, reason in layouts().refused.items():
        if re.search(pattern, header):
            raise UsageError(f"{path.name} is not read: {reason}")
    if kind := next((each for each in layouts().kinds if each.fits(header, names)), None):
        if not index:
            raise UsageError(
                f"{path} is a file of {kind.name}, and has no index",
                f"; {index_advice(kind, names)}",
            )
        tools = published_tools(kind, names, policy)
        return IndexedFile(path, Tabix(*index), kind, header, names, tools)
    if header.startswith("##fileformat=VCF"):
        raise UsageError(
            f"{path.name} is a VCF with no SpliceAI tag", "; give other scores as a table"
        )
    return None


def _open_lab_table(
    path: Path, index: tuple[Path, Path] | None, header: str, names: Columns, policy: Policy
) -> ScoreFile:
    """The table. A small one is given no index, so that all its rows are checked."""
    from vep_acmg.scores.files.lab_table import IndexedLabTable, LabTable

    if index and len(BgzfBlocks(path).start(_HEAD)) < _HEAD:
        index = None
    if index and all(names.first(layouts().table[role]) >= 0 for role in PLACE):
        return IndexedLabTable(path, Tabix(*index), header, names, policy)
    if len(_start_of(path, MAX_UNINDEXED + 1)) > MAX_UNINDEXED:
        raise UsageError(
            f"{path.name} is no score file that is known, and is over the limit of "
            f"{MAX_UNINDEXED >> 20} MiB for a table without an index",
            "; a larger table needs the columns chrom, pos, ref and alt, bgzip and tabix",
        )
    return LabTable(path, header, policy)


def _start_of(path: Path, size: int) -> bytes:
    """The first bytes of a file's text, decompressed. A workbook has none."""
    from vep_acmg.io.tables import decompressed, is_workbook

    with path.open("rb") as stored:
        start = decompressed(stored, str(path), size)
    return b"" if is_workbook(start) else start


def fingerprint(path: Path) -> str:
    """The start of a SHA-256: of a small file whole, and of either end of a large one."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_UNINDEXED:
            digest.update(file.read(_SAMPLED))
            file.seek(max(size - _SAMPLED, _SAMPLED))
        while piece := file.read(_PIECE):
            digest.update(piece)
    return digest.hexdigest()[:16]


def _header(text: str) -> tuple[str, Columns]:
    """The comments at the top, whose last names the columns; or else the first line."""
    found = re.match(r"(?:#.*\n)+|.*", text)
    header = found[0] if found else ""
    line = header.rstrip("\r\n").rpartition("\n")[2]
    return header, Columns(line.split("\t" if "\t" in line else ","))


def _for_protein(
    tool: str, rows: Rows, subject: ownership.Subject, missing: Collection[str]
) -> Found | None:
    """A protein tool's answer on one transcript, from the rows of the allele."""
    candidates = [score for each in rows for score in _scores_in(*each, subject, missing)]
    if not candidates:
        return None
    if counted := ownership.protein_scores(tool, candidates, subject):
        own = {*subject.transcripts, _ANY_TRANSCRIPT}
        is_own = all(score.transcript in own for score in counted)
        return _found(counted, Standing.OWN if is_own else Standing.BORROWED)
    is_unsure = not (subject.change and all(score.changes for score in candidates))
    return Found(_numbers(candidates), Standing.UNTIED if is_unsure else Standing.OWN, "")


def _in_gene(
    rows: Rows, subject: ownership.Subject, transcript: Transcript, variant: Variant
) -> Rows:
    """The rows that list the judged transcript, or that may lend it their scores."""
    return [
        (number, column, row)
        for number, column, row in rows
        if any(each in row.transcripts for each in subject.transcripts)
        or not ownership.is_another_genes(row.transcripts, row.genes, transcript, variant)
    ]


def _for_allele(rows: Rows, missing: Collection[str]) -> Found | None:
    scores = [
        Score(number, safe_text(item), NO_SCORE)
        for number, column, row in rows
        if row.same_bases
        for item in row.cells[column.at].split(";")
        if item not in missing
    ]
    return _found(scores, Standing.OWN) if scores else None


def _for_splicing(rows: Rows) -> Found | None:
    """Every gene's scores. rules/splicing.py tells whose they are, as it does for the input's."""
    numbers, texts = {}, {}
    for number, column, row in rows:
        if text := row.cells[column.at]:
            numbers[number] = texts[text] = True
    return Found("+".join(numbers), Standing.OWN, "&".join(texts)) if texts else None


def _scores_in(
    number: str, column: Column, row: Row, subject: ownership.Subject, missing: Collection[str]
) -> list[Score]:
    """A row's scores, each with the transcript and the change that it is for."""
    items = row.cells[column.at].split(";")
    changes = frozenset([row.change] if row.change else ())
    if len(items) == len(row.transcripts) and column.in_order:
        names = row.transcripts
    else:
        own = (name for name in row.transcripts if name in subject.transcripts)
        names = [next(own, "") if len(items) == 1 else ""] * len(items)
    if len(items) == 1 and (column.for_any_transcript or not row.transcripts):
        names = [_ANY_TRANSCRIPT]
    return [
        Score(number, safe_text(item), NO_SCORE, "", name, changes, matched=not row.by_position)
        for item, name in zip(items, names, strict=True)
        if item not in missing
    ]


def _found(scores: Sequence[Score], standing: Standing) -> Found:
    return Found(_numbers(scores), standing, "&".join({score.text: None for score in scores}))


def _numbers(scores: Sequence[Score]) -> str:
    return "+".join({score.source: None for score in scores})
