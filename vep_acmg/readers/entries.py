"""A dialect, which is one annotator's way of stating consequences, and the entries it gives."""

import re
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

from vep_acmg.model import Field, Locus
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.liftover import Liftover
from vep_acmg.rules.ties import Tie

# An allele that matches no ALT, which leaves every ALT that has no other entry ambiguous.
UNKNOWN_ALLELE = "NNNNNNNN"
_ENTRY_FIELDS = (
    *(Field.ALLELE, Field.CONSEQUENCE, Field.SYMBOL, Field.GENE, Field.FEATURE, Field.BIOTYPE),
    *(Field.HGVSP, Field.AMINO_ACIDS, Field.HGVSC, Field.RESIDUE),
)
_UNSAFE = re.compile(r"[|,;\s]")

Entry = Sequence[str]  # The cells of one annotation.


class Dialect(Struct):
    name: str
    info_keys: Sequence[str]  # Those that it reads.
    columns: Sequence[str]
    # Gives a locus's annotations. Without it, they are a table like VEP's CSQ, under `key`.
    entries: Callable[[Locus], list[Entry]] | None = None
    key: str = ""  # What holds the columns, where they are the file's own.
    trims_alleles: bool = False  # As VEP does; otherwise Allele is the ALT as written.
    # Ties entries to ALTs, where `tie_alleles` would not.
    tie: Callable[..., tuple[Tie, ...]] | None = None
    assumed: bool = False
    coding_only: bool = False  # A gene's canonical transcript is marked, but may be left out.
    unusable: dict[str, str] = {}  # Columns whose values are spoilt, and how.
    integers: Collection[str] = ()  # Columns that are declared so.
    liftover: Liftover | None = None  # If the file has been through one.
    omits_silent: bool = False  # A change that keeps the amino acid has no entry.

    @property
    def fields(self) -> dict[Field, int]:
        fields = dict(vocabulary().fields(self.columns))
        if self.tie:
            fields.pop(Field.ALLELE_NUMBER, None)
        return fields


def entry_columns(genes: bool = True) -> list[str]:
    """The columns of what `entry` makes; a file without genes has no SYMBOL."""
    unknown = () if genes else (Field.SYMBOL, Field.GENE)
    return ["" if field in unknown else vocabulary().name_of(field) for field in _ENTRY_FIELDS]


def entry(
    allele: str,
    consequence: str,
    gene: str = "",
    feature: str = "",
    biotype: str = "",
    hgvsp: str = "",
    amino_acids: str = "",
    hgvsc: str = "",
    residue: str = "",
) -> Entry:
    """One annotation, for a dialect that has no table of its own. It is yet to be made `safe`."""
    symbol, name = ("", gene) if gene[:4] == "ENSG" else (gene, "")
    return allele, consequence, symbol, name, feature, biotype, hgvsp, amino_acids, hgvsc, residue


def safe(cells: Entry) -> Entry:
    """The entry without the characters that would break up our tags, which repeat its text."""
    text = "".join(cells)
    return [_UNSAFE.sub("_", cell) for cell in cells] if "," in text or is_odd(text) else cells


def is_odd(text: str) -> bool:
    """Whether it has a character, other than a comma, that no cell may hold."""
    return "|" in text or ";" in text or " " in text or "\t" in text
