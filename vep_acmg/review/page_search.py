"""The names by which the page's search finds a row: those that `explain` knows it by.

They are read here, by the one HGVS parser, so that search.js has only to even out their spelling.
"""

import re

from msgspec import Struct

from vep_acmg._native.lines import Record
from vep_acmg.config.genes import gene_key
from vep_acmg.explain.names import Name, name_in_tags, name_of
from vep_acmg.genetics.gene_names import identify
from vep_acmg.genetics.genome import GRCH38
from vep_acmg.genetics.hgvs import ProteinChange, read_coding_change, read_protein_change
from vep_acmg.genetics.identity import PROTEIN_ID, TRANSCRIPT_ID, unversioned
from vep_acmg.model import Transcript, Variant
from vep_acmg.rules.transcripts import is_inside
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored

# What search.js needs to read a typed name.
GRAMMAR = {
    "accession": f"{TRANSCRIPT_ID}|{PROTEIN_ID}",
    "acids": {
        str(ProteinChange(letter, 1, "del")).removeprefix("p.")[:3].upper(): letter
        for letter in "ACDEFGHIKLMNPQRSTUVWY*"
    },
}


class NameOnTranscript(Struct, array_like=True, gc=False):
    """An allele's name on one transcript."""

    transcript: str
    accessions: list[str]  # The transcript's, its MANE partner's and its protein's, unversioned.
    coding: str
    protein: str


class SearchKeys(Struct, gc=False):
    site: tuple[str, int, str, str]  # CHROM, POS, REF and ALT.
    ids: list[str]
    genes: list[str]
    notes: str  # The row's own, without the remark on another gene's call.
    names: list[NameOnTranscript]  # The first is on the row's own transcript.


def search_keys(
    record: Record, variant: Variant | None, entry: list[str], build: str
) -> SearchKeys:
    """The keys of an entry's row. There is no `variant` where the input has only its tags."""
    own = entry[stored.FEATURE]
    names = [_on_transcript(name_in_tags(entry, build), own, set(), entry[stored.HGVSP])]
    gene_names = [entry[stored.SYMBOL], entry[stored.GENE_ID]]
    for transcript in _transcripts(variant, stored.gene_of(entry)):
        # A MANE pair has the same c. positions only on GRCh38.
        ids = {*transcript.ids} if build == GRCH38 else set()
        name = _on_transcript(name_of(transcript, build), transcript.feature, ids, transcript.hgvsp)
        if name not in names:
            names.append(name)
        gene_names.append(transcript.gene_id)
    site = record.contig, record.position, record.ref, entry[0]
    genes = _gene_keys(frozenset(gene_names))
    return SearchKeys(site, _record_ids(record), genes, entry[stored.NOTES], names)


def _transcripts(variant: Variant | None, gene_name: str) -> list[Transcript]:
    """The transcripts of a gene that an allele lies in."""
    if not variant:
        return []
    genes = [reading.genes.get(gene_name) for reading in variant.readings or (variant,)]
    return [each for gene in genes if gene for each in gene.transcripts if is_inside([each.traits])]


def _on_transcript(name: Name, feature: str, ids: set[str], hgvsp: str) -> NameOnTranscript:
    isoform = hgvsp.partition(":")[0] if ":" in hgvsp else ""
    accessions = {unversioned(each).upper() for each in (*ids, feature, name.transcript, isoform)}
    protein = _protein(name.protein)
    return NameOnTranscript(feature, sorted(accessions - {""}), _coding(name.coding), protein)


@cached(64)  # A gene's transcripts often share a name.
def _protein(text: str) -> str:
    return str(read_protein_change(text) or text)


@cached(64)
def _coding(text: str) -> str:
    """A c. name as HGVS writes it. ANNOVAR's c.G524A is c.524G>A."""
    change = read_coding_change(text)
    if not change:
        return text
    ends = dict.fromkeys((change.first, change.last))
    places = [f"{end.base}{end.offset:+}" if end.offset else end.base for end in ends]
    return f"{change.prefix}.{'_'.join(places)}{change.edit}"


def _record_ids(record: Record) -> list[str]:
    """A record's IDs, and the rs numbers among its annotations."""
    ids = record.site()[2].split(";")
    for text in record.info.values():
        ids += re.findall(r"rs(?<!\wrs)\d+\b", text)
    return sorted({each.upper() for each in ids} - {".", ""})


@cached(256)
def _gene_keys(names: frozenset[str]) -> list[str]:
    """A gene's symbols and ids, past and present. A bare number would be a record's ID."""
    keys = set(names) - {""}
    for known in filter(None, [identify(name) for name in keys]):
        keys.update((known.symbol, *known.ids, *known.former))
    return sorted({gene_key(key) for key in keys if not key.isdecimal()})
