"""`bcftools csq`, whose entries may name no allele, or speak of a whole haplotype."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vep_acmg.model import Locus
from vep_acmg.readers.dialects.base import (
    UNKNOWN_ALLELE,
    Dialect,
    Entry,
    entry,
    entry_columns,
    safe,
    substitution_term,
)
from vep_acmg.readers.header import Header
from vep_acmg.readers.vocabulary import vocabulary

_CHANGE = re.compile(r"(\d+)([A-Z*]+)(?:>\1([A-Z*]+))?")


class _Item(NamedTuple):
    consequence: str
    gene: str
    transcript: str
    biotype: str
    strand: str
    protein: str
    dna: str  # Only a change in coding sequence has it, and so names its allele.

    @property
    def compound(self) -> bool:
        """The joint effect of several variants, or a pointer to it. No score describes that."""
        return "+" in self.dna or self.consequence.startswith("@")

    @property
    def allele(self) -> str:
        return "" if self.compound else self.dna.rpartition(">")[2].upper()


def detect(header: Header) -> Iterator[Dialect]:
    keys = (tag.key for tag in header.tags if vocabulary().written_by("bcftools_csq", tag))
    if key := next(keys, None):
        yield Dialect("bcftools csq", [key], entry_columns(), lambda locus: _entries_of(locus, key))


def _entries_of(locus: Locus, key: str) -> list[Entry]:
    texts = locus.info.get(key, "").replace("\t", ",").split(",")
    items = [_Item(*(text.split("|") + [""] * 6)[:7]) for text in texts if text.strip(".")]
    if not items:
        return []
    alts = {alt for alt in locus.alt.upper().split(",") if alt.isalpha()}
    named = {item.allele for item in items} - {""}
    unnamed = [item for item in items if not item.dna and not item.compound]
    # An entry with no allele holds for every ALT only if they all change the same one base.
    alike = len(alts | named) == 1 or all(len(each) == 1 for each in (locus.ref, *alts, *named))
    coding = bool(named) or any(item.compound for item in items)
    # Where the change is coding, an ALT that no entry names was not looked at on its own.
    tied = (alts & named if coding else alts) if alike or not unnamed else set()

    rows: list[Entry] = []
    for alt in sorted(tied):
        rows += _entries(alt, [item for item in items if item.allele == alt] + unnamed)
    if tied != alts:
        # The variant alone may be missense, whatever the haplotype does.
        unsure = [
            i._replace(consequence="missense", protein="") if i.compound else i for i in items
        ]
        rows += _entries(UNKNOWN_ALLELE, unsure)
    return rows


def _entries(allele: str, items: list[_Item]) -> Iterator[Entry]:
    """One per transcript: `splice_region` comes apart from the `missense` that it goes with."""
    by_transcript: dict[tuple[str, str, str], list[_Item]] = {}
    for item in items:
        by_transcript.setdefault((item.gene, item.transcript, item.biotype), []).append(item)
    for (gene, transcript, biotype), parts in by_transcript.items():
        # A star marks what lies past another variant's stop; this variant's own effect is the same.
        terms = [term for part in parts for term in part.consequence.lstrip("*").split("&")]
        consequence = "&".join(dict.fromkeys(terms))
        found = _CHANGE.fullmatch(parts[0].protein)
        residue, before, after = found.groups("") if found else ("", "", "")
        hgvsp = f"p.{before}{residue}{after}" if len(before) == len(after) == 1 else ""
        if hgvsp and substitution_term(before, residue, after) == "start_lost":
            consequence = consequence.replace("missense", "start_lost")
        amino_acids = f"{before}/{after}" if after else before
        cells = allele, consequence, gene, transcript, biotype, hgvsp, amino_acids
        yield safe(entry(*cells, residue=residue))
