"""What the rules are applied to: a variant, its genes, their transcripts, and scores.

Every way in builds these. The file is compiled, with the C types of model.pxd.
"""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, IntEnum, auto
from functools import cache
from typing import Any, Final, Protocol

from msgspec import Struct

from vep_acmg._native.cells import Cell, Cells, Columns
from vep_acmg.genetics.alleles import Placement
from vep_acmg.genetics.hgvs import ProteinChange, plain_change, read_protein_change, substitution_at
from vep_acmg.shortcuts import cached

_RESIDUES = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


class Field(IntEnum):
    """What an annotator's entry may say. dialects.yaml has the annotators' names for each."""

    ALLELE = 0
    ALLELE_NUMBER = auto()
    CONSEQUENCE = auto()
    SYMBOL = auto()
    GENE = auto()
    HGNC = auto()
    FEATURE = auto()
    BIOTYPE = auto()
    MANE_SELECT = auto()
    MANE_PLUS_CLINICAL = auto()
    CANONICAL = auto()
    PICKED = auto()
    TAGS = auto()  # Words such as ManeSelect.
    VOUCHED = auto()  # A caller says that this is the transcript to judge.
    INTRON = auto()
    HGVSC = auto()
    HGVSP = auto()
    AMINO_ACIDS = auto()
    RESIDUE = auto()
    CDS = auto()
    GIVEN_REF = auto()  # The genome's bases.
    USED_REF = auto()  # The transcript's.


ASSUMED_TRANSCRIPT: Final = "assumed"  # In VOUCHED, where the caller named no transcript.

_ID_FIELDS = tuple(map(int, (Field.FEATURE, Field.MANE_SELECT, Field.MANE_PLUS_CLINICAL)))
_is_one_number = re.compile(r"[1-9][0-9]{0,8}").fullmatch
_NO_KEYS: frozenset[str] = frozenset()
_CDS = int(Field.CDS)  # An enum's members are slow to get.


class Transcript(Cells):
    """One allele on one transcript: an annotator's entry. What it does not say is empty.

    `transcript[field]` is the text of any `Field`. The input's own columns, such as its scores,
    are numbered on from those.
    """

    traits: Any  # What rules/traits.py makes of it.

    symbol = Cell(Field.SYMBOL)
    gene_id = Cell(Field.GENE)
    feature = Cell(Field.FEATURE)  # Its id as written.
    id = Cell(Field.FEATURE, stem=True)  # The same without a version.
    consequence = Cell(Field.CONSEQUENCE)
    hgvsc = Cell(Field.HGVSC)
    hgvsp = Cell(Field.HGVSP)
    amino_acids = Cell(Field.AMINO_ACIDS)
    protein_position = Cell(Field.RESIDUE)  # Like `50`, `50-51` or `50/1863`.

    @property
    def ids(self) -> frozenset[str]:
        """Its id, and its MANE partner's if the entry names one, without versions."""
        stems = [self.stem(field) for field in _ID_FIELDS]
        return frozenset([each for each in stems if len(each) > 1 and each[:5] != "MANE_"])

    @property
    def coding_length(self) -> int:
        """The length of its coding sequence, or 0."""
        return self.total(_CDS)

    @property
    def change(self) -> str:
        """The amino-acid change without its position, like `R/H`."""
        amino_acids = self.amino_acids
        return change_in(amino_acids, "" if amino_acids else self.hgvsp)

    @property
    def protein_change(self) -> ProteinChange | None:
        """The change with its position: by the amino acids if one is replaced, or else by name."""
        span = residues_in(self.protein_position)
        if not span or not (change := substitution_at(self.amino_acids, span[0])):
            return read_protein_change(self.hgvsp)
        if span[1] and span[1] - span[0] >= len(self.amino_acids.partition("/")[0]):
            # Under --minimal, VEP's table has one ALT's amino acids at the whole record's residues.
            named = read_protein_change(self.hgvsp)
            return named if named and named.amino_acids == change.amino_acids else None
        return change

    @property
    def protein_span(self) -> tuple[int | None, int | None]:
        """The first residue that the protein's position or name gives, and any last one."""
        if self.protein_position:
            return residues_in(self.protein_position) or (None, None)
        named = read_protein_change(self.hgvsp)
        return (named.first, named.last) if named else (None, None)

    @property
    def residue(self) -> int | None:
        """The first residue that changes, if need be from the position in the coding sequence."""
        first, _ = self.protein_span
        if first is None and (coding := residues_in(self[_CDS])):
            return (coding[0] + 2) // 3
        return first

    @property
    def residues(self) -> range:
        """The residues that a substitution changes; none if the entry does not number them."""
        is_one_acid = len(self.amino_acids.partition("/")[0]) == 1
        if is_one_acid and (sole := _sole_residue(self.protein_position)):
            return sole  # As below, but sooner.
        if (first := self.residue) is None:
            return range(0)
        if (last := self.protein_span[1]) and last > first:
            return range(first, last + 1)
        if self.amino_acids:
            return range(first, first + len(self.amino_acids.partition("/")[0]))
        named = read_protein_change(self.hgvsp)
        if named and named.last:
            return range(first, named.last + 1)
        return range(first, first + (len(named.before) if named else 1))

    @property
    def deletes_one_residue(self) -> bool:
        if named := read_protein_change(self.hgvsp):
            return named.edit == "del" and not named.end
        before, _, after = self.amino_acids.replace("-", "").partition("/")
        return after in [before[:at] + before[at + 1 :] for at in range(len(before))]


@cached(1024)
def change_in(amino_acids: str, hgvsp: str) -> str:
    """The change, like `R/H`, that VEP's Amino_acids gives, or else a protein change's name."""
    if amino_acids:
        return plain_change(amino_acids)
    named = read_protein_change(hgvsp)
    if named and len(named.before) > 1 and not named.end:
        return plain_change(named.amino_acids)
    return named.amino_acids if named else ""


@cached(4096)
def _sole_residue(position: str) -> range:
    """The residue of a position that is one plain number, or else none."""
    if not _is_one_number(position):
        return range(0)
    return range(int(position), int(position) + 1)


def residues_in(position: str) -> tuple[int, int | None] | None:
    """The first number and any last one of an annotator's position: `50`, `50-51` or `50/1863`."""
    span = _RESIDUES.match(position)
    return (int(span[1]), int(span[2]) if span[2] else None) if span else None


@cache
def columns_by_field(width: int) -> Columns:
    """The layout of entries whose cells are in the order of the fields."""
    return Columns(width, range(width), Transcript)


class Gene:
    """One allele in one gene. `name` is its symbol, or else its id."""

    def __init__(self, name: str, transcripts: list[Transcript]) -> None:
        self.name = name
        self.transcripts = transcripts

    def traits(self) -> frozenset[Any]:
        """The traits that its transcripts have."""
        traits: list[Any] = []
        transcript: Transcript
        for transcript in self.transcripts:
            if not traits or transcript.traits is not traits[-1]:
                traits.append(transcript.traits)
        return frozenset(traits)


class Locus(Protocol):
    """A position and its alleles, with what the input says of them: a VCF record is one."""

    @property
    def contig(self) -> str: ...
    @property
    def position(self) -> int: ...
    @property
    def ref(self) -> str: ...
    @property
    def alt(self) -> str:
        """The ALTs, joined by commas."""

    @property
    def info(self) -> dict[str, str]:
        """The values of a key that is repeated are joined by tabs."""

    def samples(
        self, keys: Sequence[str], places: Sequence[int] | None = None
    ) -> list[tuple[str, ...]]:
        """For each sample, or those at `places`, the text of these FORMAT keys, or a dot."""


class GivenLocus(Struct, gc=False):
    """A locus that does not come from a file."""

    contig: str
    ref: str
    alt: str
    info: dict[str, str]
    position: int = 0
    genotypes: Sequence[Mapping[str, str]] = ()
    placement: Placement | None = None  # For a look-up, where REF and ALT are not a VCF's.

    def samples(
        self, keys: Sequence[str], places: Sequence[int] | None = None
    ) -> list[tuple[str, ...]]:
        chosen = self.genotypes
        if places is not None:
            chosen = [self.genotypes[at] for at in places if at < len(self.genotypes)]
        return [tuple(sample.get(key, ".") for key in keys) for sample in chosen]


TaggedNotes = Sequence[tuple[str, str, str]]  # The ALT, gene and notes of each entry in the tags.


class Neighbours(Struct):
    """What may show a second change in a variant's codon."""

    variants: "Sequence[Variant]"
    samples: Sequence[int] | None  # The places of the chosen ones, if any are chosen.
    tagged: TaggedNotes | None  # None where the input has no tags.


class Variant:
    """One ALT of a locus."""

    def __init__(
        self, locus: Locus, index: int, alt: str, genes: dict[str, Gene], values: dict[str, str]
    ) -> None:
        self.locus = locus
        self.index = index  # Among the ALTs.
        self.alt = alt
        self.genes = genes  # By name.
        self.values = values  # The locus's INFO, cut down to this ALT's share of each value.
        self.shared: frozenset[str] = _NO_KEYS  # The keys of those that may be another ALT's.
        # Where the entries cannot be tied to this ALT, it has no genes, but may be any of these.
        self.readings: tuple[Variant, ...] = ()
        self.neighbours: Neighbours | None = None
        self.is_unannotated = False  # Its readings are plainly those of other ALTs.
        self.is_lifted = False  # They may be those of its alleles before a liftover.
        self.is_split_off = False  # The record has entries for ALTs that it no longer has.
        self.is_merged = False  # It is the first ALT of a record in which some have no entries.

    def owns(self, key: str) -> bool:
        """Whether a value is this ALT's alone. Tabs part the blocks of several."""
        return key not in self.shared and "\t" not in self.values.get(key, "")


class State(Enum):
    PRESENT = auto()
    MISSING = auto()
    UNREADABLE = auto()  # Or out of range.
    UNTIED = auto()  # There is a score, but it may be another allele's, protein's or gene's.


class Band(Struct, eq=False):
    """Scores that no test of a rule tells apart. Decisions are made on bands."""

    state: State
    scores: tuple[float | str, ...] = ()  # A stand-in for each candidate, if any is present.
    points: int = 0
    code: str = ""  # The tool's own strength, `none` in its indeterminate band.


NO_SCORE: Final = Band(State.MISSING)
BAD: Final = Band(State.UNREADABLE)
UNTIED: Final = Band(State.UNTIED)


class Score(Struct, frozen=True, gc=False):
    """One tool's score, or its several candidates, and what it is known to be for."""

    source: str  # The field that it was read from.
    text: str  # As the input has it, less any label; candidates are joined by `&`.
    band: Band
    # What the input gives it for, where it says.
    gene: str = ""
    transcript: str = ""
    changes: frozenset[str] = frozenset()  # It is for one of these amino-acid changes.
    matched: bool = False  # The annotator looked it up by the change of the entry that holds it.
    is_percentage: bool = False  # Only of a high SpliceAI score, which has no text to show it.


FILE: Final = "FILE"  # A source that starts with this and a slash is a score file.
NOTHING: Final = Score("", "", NO_SCORE)
DOUBTFUL: Final = Score("", "", UNTIED)
HIGH_PERCENTAGE: Final = Score("", "", UNTIED, is_percentage=True)
