"""An entry's traits: all that the choice of a transcript, in transcripts.py, knows of it.

They are the kind of change, with any oddity that the annotator's terms miss, and the transcript's
claim to be its gene's principal one.
"""

from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg.genetics.hgvs import read_coding_change
from vep_acmg.model import Field, Transcript
from vep_acmg.rules.changes import is_beyond_splice_site
from vep_acmg.rules.consequences import (
    CODING_BIOTYPES,
    NMD_BIOTYPES,
    OTHER_GENE_MODEL,
    Kind,
    Variety,
    is_inert,
    is_pseudogene,
    kind_of,
    terms_of,
    variety_of,
)
from vep_acmg.rules.notes import Note
from vep_acmg.shortcuts import cached

_CODING_KINDS = (Kind.MISSENSE, Kind.SYNONYMOUS, Kind.INFRAME, Kind.STOP_LOST)
_NULL_IF_A_STOP_IS_GAINED = (Kind.MISSENSE, Kind.INFRAME, Kind.OTHER_CODING)
_TRANSCRIPT_IDS = ("NM_", "NR_", "ENST")
_LONGEST_COMPARED_REF = 5  # Bases.


class Rank(IntEnum):
    """A transcript's claim to be its gene's principal one."""

    NONE = 0
    PICKED = 1
    CANONICAL = 2  # Ensembl's canonical transcript, or RefSeq Select.
    MANE_PLUS_CLINICAL = 3
    MANE_SELECT = 4
    CONFIGURED = 5


AT_LEAST_MANE = frozenset(rank for rank in Rank if rank >= Rank.MANE_PLUS_CLINICAL)
# The field in which a MANE transcript names its partner.
PARTNER_FIELDS = {
    Rank.MANE_SELECT: Field.MANE_SELECT,
    Rank.MANE_PLUS_CLINICAL: Field.MANE_PLUS_CLINICAL,
}


class Oddities(Struct, frozen=True):
    """What an entry shows of a change, and its consequence terms may not."""

    gains_stop: bool = False
    in_selenocysteine: bool = False  # Annotators take its codon for an amino acid, or for a stop.
    other_reference: bool = False  # The transcript does not have the genome's base here.
    in_intron: bool = False  # It is called only `splice_region`, and lies beyond the splice site.


NO_ODDITIES = Oddities()


class Traits(Struct, frozen=True, cache_hash=True):
    """All that the choice of a transcript knows of an entry."""

    kind: Kind
    rank: Rank
    coding: bool
    nmd: bool
    splice_region: bool
    called_missense: bool  # By the annotator, rightly or not.
    for_a_person: Note | None  # Why no score or rule speaks for the change.
    upstream: bool
    in_or_upstream: bool  # Gate: a record with no such entry is not taken apart to be judged.
    variety: Variety | None = None  # Only on a protein-coding transcript.
    inert: bool = False  # The transcript makes no protein and no small RNA.
    null_in_pseudogene: bool = False  # By its terms. Its kind is then NONCODING.
    mane_notes: tuple[Note, ...] = ()  # How the gene's entries stand to the laboratory's MANE list.
    promoted: bool = False  # That list alone makes it principal; the annotator marks another.
    in_other_model: bool = False  # It is principal only if a MANE list or the config says so.

    @property
    def missense(self) -> bool:
        return self.kind is Kind.MISSENSE and not self.nmd


def traits_of(
    consequence: str,
    biotype: str,
    mane_select: str,
    mane_plus_clinical: str,
    canonical: str,
    picked: str,
    vouched: str,
    tags: str,
    *,
    oddities: Oddities = NO_ODDITIES,
) -> Traits:
    """An entry's traits, from its cells.

    Each parameter before `*` is given the text of the `Field` of that name, and together they are
    the key of the cache. So, to look at another cell, such as `residue`, add a parameter.
    """
    terms, biotype = terms_of(consequence), biotype.lower()
    called = kind = kind_of(terms)
    if oddities.gains_stop and called in _NULL_IF_A_STOP_IS_GAINED:
        kind = Kind.NULL
    elif oddities.in_intron and called is Kind.SPLICE_REGION:
        kind = Kind.INTRONIC
    null_in_pseudogene = called is Kind.NULL and is_pseudogene(biotype)
    if null_in_pseudogene:
        kind = Kind.NONCODING

    for_a_person = None
    if oddities.in_selenocysteine and called is not Kind.NULL:
        for_a_person = Note.SELENOCYSTEINE
    elif oddities.other_reference:
        for_a_person = Note.OTHER_REFERENCE
    elif "unknown" in terms:  # ANNOVAR's word, for a transcript with no complete reading frame.
        for_a_person = Note.CONSEQUENCE_UNKNOWN
    elif "possible_splice_site" in terms and called is not Kind.NULL:
        for_a_person = Note.POSSIBLE_SPLICE_SITE

    upstream = terms == ["upstream_gene"]
    nmd = "nmd_transcript" in terms or biotype in NMD_BIOTYPES
    noncoding = any(term.startswith(("non_coding", "nc_")) for term in terms)
    coding = not nmd and (kind in _CODING_KINDS or (biotype in CODING_BIOTYPES and not noncoding))
    return Traits(
        kind=kind,
        rank=_rank(mane_select, mane_plus_clinical, canonical, picked, vouched, tags),
        coding=coding,
        nmd=nmd,
        splice_region=any(term.startswith("splice_") for term in terms),
        called_missense=called is Kind.MISSENSE,
        for_a_person=for_a_person,
        upstream=upstream,
        in_or_upstream=kind is not Kind.OUTSIDE or upstream,
        variety=variety_of(terms, kind) if coding else None,
        inert=nmd or (is_inert(biotype) and called not in _CODING_KINDS),
        null_in_pseudogene=null_in_pseudogene,
        in_other_model=OTHER_GENE_MODEL in terms,
    )


# `traits_of` is given these with each number as 0, as in NM_0.0, so that genes share its answers.
MASKED_FIELDS = (Field.MANE_SELECT, Field.MANE_PLUS_CLINICAL)


def _rank(mane: str, mane_plus: str, canonical: str, picked: str, vouched: str, tags: str) -> Rank:
    """VEP marks a MANE transcript by its partner's id, or by a word. Others list it among tags."""
    mane, mane_plus, tags = mane.upper(), mane_plus.upper(), tags.upper().replace("_", "")
    if vouched:
        return Rank.CONFIGURED
    if mane.startswith((*_TRANSCRIPT_IDS, "MANE_S")) or "MANESELECT" in tags:
        return Rank.MANE_SELECT
    if mane.startswith("MANE_P") or mane_plus.startswith(_TRANSCRIPT_IDS):
        return Rank.MANE_PLUS_CLINICAL
    if "MANEPLUSCLINICAL" in tags:
        return Rank.MANE_PLUS_CLINICAL
    if canonical.upper() in ("YES", "1", "TRUE") or "ENSEMBLCANONICAL" in tags:
        return Rank.CANONICAL
    if "REFSEQSELECT" in tags:
        return Rank.CANONICAL
    return Rank.PICKED if picked == "1" else Rank.NONE


def oddities_of(transcript: Transcript) -> Oddities:
    """What an entry shows beyond its terms. Only one that passes the gate below is asked."""
    before, _, after = transcript.change.partition("/")
    after = after.removeprefix("_*")  # In p.Ala9_Ter10insGly, the stop only ends the range.
    bases = transcript[Field.ALLELE], transcript[Field.GIVEN_REF], transcript[Field.USED_REF]
    return Oddities(
        gains_stop="*" in after and "*" not in before,
        in_selenocysteine="U" in before or (before == "*" and _is_inner_codon(transcript)),
        other_reference=differs_from_genome(*bases) or transcript.hgvsc.endswith(("=", "%3D")),
        in_intron=_is_in_intron(transcript),
    )


def _is_in_intron(transcript: Transcript) -> bool:
    """Whether a change in the splice region, with no term for exon or intron, is shown intronic."""
    if _called_kind(transcript.consequence) is not Kind.SPLICE_REGION:
        return False
    if change := read_coding_change(transcript.hgvsc):
        return is_beyond_splice_site(change)
    return transcript[Field.INTRON][:1].isdecimal()


@cached(1024)
def _called_kind(consequence: str) -> Kind:
    return kind_of(terms_of(consequence))


# Gate: an entry has no oddity unless it has one of these words, or `differs_from_genome` holds,
# which takes a USED_REF, or it is of this kind.
KIND_THAT_MAY_BE_ODD = Kind.SPLICE_REGION
_STOP_OR_SELENOCYSTEINE = ("*", "X", "Ter", "U", "Sec")
SIGNS_OF_ODDITY = {
    Field.AMINO_ACIDS: _STOP_OR_SELENOCYSTEINE,
    Field.HGVSP: _STOP_OR_SELENOCYSTEINE,
    Field.HGVSC: ("=", "%3D"),
}


def differs_from_genome(allele: str, given_ref: str, used_ref: str) -> bool:
    """Whether a RefSeq transcript has another base than the genome, which may be the ALT's."""
    allele, genomes, own = allele.upper(), given_ref.upper(), used_ref.upper()
    if not 0 < len(own) <= _LONGEST_COMPARED_REF:
        return False
    return own == allele or (len(genomes) == len(own) == 1 and genomes != own)


def _is_inner_codon(transcript: Transcript) -> bool:
    residue, _, length = transcript.protein_position.partition("/")
    are_numbers = residue.isdecimal() and length.isdecimal()
    return are_numbers and (len(residue), residue) < (len(length), length)


def is_listable(transcript_id: str) -> bool:
    """Whether a MANE list can speak of it: not if it has another kind of id, such as UCSC's."""
    return transcript_id.startswith((*_TRANSCRIPT_IDS, "XM_", "XR_"))


def as_configured(traits: Traits) -> Traits:
    """The traits of a transcript that the config names, which outranks the annotator's marks."""
    return replace(traits, rank=Rank.CONFIGURED)
