"""What every way in builds, and the rules are applied to: variants, annotations and scores."""

from collections.abc import Mapping, Sequence
from enum import Enum, IntEnum, auto
from typing import Final, Protocol

from msgspec import Struct

from vep_acmg._native.parts import Part
from vep_acmg._native.rows import Row
from vep_acmg._native.table import Group


class Field(IntEnum):
    """What an annotation may say. dialects.yaml has the annotators' names for each."""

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
    HGVSC = auto()
    HGVSP = auto()
    AMINO_ACIDS = auto()
    RESIDUE = auto()
    CDS = auto()
    GIVEN_REF = auto()  # The genome's bases.
    USED_REF = auto()  # The transcript's.


ASSUMED_TRANSCRIPT: Final = "assumed"  # In VOUCHED, where the caller named no transcript.

# One allele on one transcript. `annotation[Field.SYMBOL]` is a field's text, empty if unknown; an
# input's own columns follow the named fields. `label` has the transcript's `Traits`.
Annotation = Row

# One allele in one gene. `name` is the symbol, or else the id; `rows` are its annotations, and
# `labels` is the set of their traits.
Gene = Group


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

    def samples(self, keys: Sequence[str]) -> list[tuple[str, ...]]:
        """For each sample, the text of these FORMAT keys, or a dot."""


class GivenLocus(Struct, gc=False):
    """A locus that does not come from a file."""

    contig: str
    ref: str
    alt: str
    info: dict[str, str]
    position: int = 0
    genotypes: Sequence[Mapping[str, str]] = ()

    def samples(self, keys: Sequence[str]) -> list[tuple[str, ...]]:
        return [tuple(sample.get(key, ".") for key in keys) for sample in self.genotypes]


class Variant(Part):
    """One ALT of a locus. It has the fields of a part, whose rows are its annotations."""

    __slots__ = ()
    locus: Locus = Part.record
    genes: dict[str, Gene] = Part.groups  # By name.
    # Where the annotations cannot be tied to this ALT, it has no genes, but may be any of these.
    readings: "tuple[Variant, ...]"
    neighbours: "list[Variant]"  # Those that are near enough to share a codon.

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


FILE: Final = "FILE"  # A source that starts with this and a slash is a score file.
NOTHING: Final = Score("", "", NO_SCORE)
DOUBTFUL: Final = Score("", "", UNTIED)
