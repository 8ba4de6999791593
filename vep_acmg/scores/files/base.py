"""What all score files share: the kinds in score-files.yaml, their rows, and their genome build."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from vep_acmg.config.yaml_files import SCORE_FILES, read_config
from vep_acmg.errors import DataError, UsageError
from vep_acmg.genetics.alleles import Allele, Placement
from vep_acmg.genetics.genome import build_named, likely_build
from vep_acmg.io.cells import Columns
from vep_acmg.model import Gene, Transcript, Variant
from vep_acmg.rules.ownership import shows_the_strand
from vep_acmg.rules.splicing import ANY_ALT

SAMPLE_LINES = 1000
MOST_SPARE_BASES = 50  # In front of an allele, in a row that is found through an index.
PLACE = ("contig", "position", "ref", "alt")  # The columns of a lab's table by position.
_ENOUGH_BASES = 10  # That agree with the input's. In another build, so many do once in a million.
_UNSAFE = re.compile(r"[^\w.:+-]", re.ASCII)
ASKED, EXPECTED, MATCHED = "asked", "expected", "matched"
_SAME_BASE, _OTHER_BASE = "same base", "other base"


class Packed(Struct):
    """An INFO tag whose items start with an allele, a gene and SpliceAI's four scores."""

    key: str
    parts: int


class FileKind(Struct, forbid_unknown_fields=True):
    """The columns of one kind of score file."""

    name: str
    places: dict[str, tuple[str, str]]
    alleles: tuple[str, str]
    scores: dict[str, str]
    change: list[str] = []
    transcripts: str = ""
    genes: list[str] = []
    build_column: str = ""
    usual_build: str = ""
    also: list[str] = []
    optional: list[str] = []
    declares: str = ""
    for_any_transcript: list[str] = []
    packed: Packed | None = None
    has_only_snvs: bool = False

    def fits(self, header: str, columns: Columns) -> bool:
        named = {*self.alleles, *self.change, *self.also, self.transcripts, self.build_column}
        return (
            self.declares in header
            and columns.has_all(named - {"", *self.optional})
            and any(map(columns.has_all, self.places.values()))
            and columns.first(self.scores.values()) >= 0
        )


class SpliceNames(Struct, forbid_unknown_fields=True):
    """Patterns for the names of SpliceAI's columns in a lab's table."""

    deltas: list[str]
    largest: str


class Layouts(Struct, forbid_unknown_fields=True):
    kinds: list[FileKind]
    refused: dict[str, str]
    table: dict[str, list[str]]
    table_tools: dict[str, list[str]]
    table_splicing: SpliceNames


@cache
def layouts() -> Layouts:
    return msgspec.convert(read_config(SCORE_FILES), Layouts, strict=False)


class Row(Struct, gc=False):
    cells: Sequence[str]  # SpliceAI's is as `splice_text` writes it.
    change: str = ""  # Such as R/H; empty if the file does not say.
    transcripts: Sequence[str] = ()  # Without versions; empty if the file does not say.
    genes: Sequence[str] = ()  # Their symbols and ids.
    by_position: bool = True  # Else it was found by the protein change.
    same_bases: bool = True  # False where only the amino-acid change is known to be the same.


class Column(Struct):
    """Where a file has one tool's score."""

    at: int
    in_order: bool = True  # A list in it follows the row's transcripts.
    for_any_transcript: bool = False


class ScoreFile:
    kind: str
    build: str = ""
    release: str = ""  # As its first line states it.
    columns: Mapping[str, Column]  # By tool.
    # Whether it should have nearly every missense SNV on its contigs; a lab's table need not.
    is_complete: bool = False
    is_by_position: bool = True
    is_confirmed: bool = False  # Its build and the input's are both known, and the same.

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.counts: Counter[str] = Counter()  # The look-ups since they were last taken.
        self._build_cells: set[str] = set()  # The cells of a column of builds, which all agree.
        self._lead_of_other_bases = self._last_compared = 0

    def see_builds(self, cells: set[str]) -> None:
        """Refuses a column of builds unless it names one. There, 37 alone is enough."""
        if cells <= self._build_cells:
            return
        builds = {cell: _build_in(cell) for cell in cells | self._build_cells if cell}
        if unknown := [cell for cell, build in builds.items() if not build]:
            raise DataError(f"{self.name}: {min(unknown)[:40]!r} is not a genome build")
        if len(set(builds.values())) > 1:
            raise DataError(f"{self.name} mixes {' and '.join(sorted(set(builds.values())))}")
        self._build_cells |= cells

    def hinted_build(self, header: str = "") -> str:
        """The build by its rows, its header or its name. A hint is enough to refuse a file."""
        by_rows = _build_in(max(self._build_cells, default=""))
        return by_rows or likely_build(header) or build_named(self.name)

    def compare_bases(self, allele: Allele, references: Collection[str]) -> None:
        """Refuses a file whose REFs show another build, where a quarter still match by chance."""
        if not references or len(allele.ref) != 1 or allele.start == self._last_compared:
            return
        self._last_compared = allele.start
        is_same = allele.ref in references or allele.ref in [r[:1].upper() for r in references]
        self.counts[_SAME_BASE if is_same else _OTHER_BASE] += 1
        self._lead_of_other_bases += -1 if is_same else 1
        if self._lead_of_other_bases > 3 and not self.is_confirmed:
            raise UsageError(
                f"{self.name} has another reference base than the input at most positions, such "
                f"as {allele.contig}:{allele.start}, so it is of another genome build"
            )

    def rows(
        self, allele: Allele | None, transcript: Transcript, gene: Gene, variant: Variant
    ) -> Sequence[Row]:
        """The rows that may be an allele's. One that is not known has none by position."""
        raise NotImplementedError

    def alleles_at(self, contig: str, start: int) -> set[Allele]:
        """The alleles with rows whose change starts at this base."""
        raise NotImplementedError

    def placed_rows(
        self, placement: Placement, transcript: Transcript, gene: Gene, variant: Variant
    ) -> Sequence[Row]:
        """The rows of a table's allele. What the table leaves open, the file's bases may show."""
        first = next(iter(placement.alleles), None)
        if not first or (len(placement.alleles) == 1 and "N" not in first.ref):
            return self.rows(first, transcript, gene, variant)
        self._last_compared = first.start  # The file's own bases are no check of its build.
        alleles = sorted(filter(placement.allows, self.alleles_at(first.contig, first.start)))
        rows = [row for allele in alleles for row in self.rows(allele, transcript, gene, variant)]
        if placement.is_settled:
            return rows if len(alleles) == 1 else ()
        return [row for row in rows if shows_the_strand(row.change, transcript)]

    def covers(self, allele: Allele | None) -> bool:
        """Whether the allele is of the contigs and the sort that the file is for."""
        return True

    def lacks_contig(self, contig: str) -> bool:
        """Whether it has no row on a chromosome that a file of its kind should have."""
        return False

    def warnings(self, counts: Counter[str]) -> Iterator[str]:
        """What a run's counts show to be amiss."""
        matched, expected = counts[MATCHED], counts[EXPECTED]
        if expected and (not matched or (self.is_complete and matched * 5 < expected)):
            yield (
                f"{self.name} has a row for only {matched:,} of {expected:,} variants looked "
                "up; check its genome build, and how it names genes and transcripts"
            )
        if counts[_OTHER_BASE]:
            yield (
                f"{self.name} has another reference base than the input at "
                f"{counts[_OTHER_BASE]:,} of the positions looked up, and those rows are not used"
            )
        is_shown = counts[_SAME_BASE] >= _ENOUGH_BASES + 10 * counts[_OTHER_BASE]
        if self.is_by_position and matched and not (self.is_confirmed or is_shown):
            silent = "the input's header does not state one"
            if not self.build:
                silent = "it states none; put GRCh38 or GRCh37 in its name"
            yield f"the genome build of {self.name} could not be checked, since {silent}"


def _build_in(cell: str) -> str:
    return build_named(f"b{cell}" if cell[:1].isdecimal() else cell)


def safe_text(text: str) -> str:
    """The text in characters that a tag may hold, which suffice for any number."""
    return _UNSAFE.sub("_", text.strip()[:100])


def splice_text(name: str, deltas: Iterable[str]) -> str:
    """SpliceAI's scores for one gene, as the tag keeps them: GENE/0.1/0/0/0."""
    return "/".join([name if name == ANY_ALT else safe_text(name), *map(safe_text, deltas)])


def check_builds(files: Sequence[ScoreFile], input_header: str) -> None:
    """Refuses a file of another build than the input's or, if that is unknown, the others'."""
    build, other = likely_build(input_header), "the input"
    for file in files:
        file.is_confirmed = bool(file.build and build) and other == "the input"
        if file.build and build and file.build != build:
            raise UsageError(
                f"{file.name} is for {file.build}, but {other} is on {build}",
                "; docs/score-files.md says how each file is prepared for a build",
            )
        if not build:
            build, other = file.build, file.name
