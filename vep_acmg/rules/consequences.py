"""Consequence terms and biotypes, reduced to the kinds that the rules tell apart."""

import re
from collections.abc import Collection
from enum import StrEnum
from typing import Final


class Kind(StrEnum):
    """An entry with several terms takes the first of these kinds that it has."""

    NULL = "null"
    STOP_LOST = "stop_lost"
    INFRAME = "inframe"
    SINGLE_AA_DELETION = "single_aa_deletion"  # An in-frame change; no term says this.
    MISSENSE = "missense"
    OTHER_CODING = "other_coding"
    SYNONYMOUS = "synonymous"
    UTR = "utr"
    NONCODING = "noncoding"
    INTRONIC = "intronic"
    SPLICE_REGION = "splice_region"  # With no word on exon or intron.
    UPSTREAM = "upstream"  # Outside too, but in a gene whose rule speaks of it.
    OUTSIDE = "outside"


class Variety(StrEnum):
    """The changes besides missense for which a tool may have cut-offs."""

    INFRAME_DELETION = "inframe_deletion"
    INFRAME_INSERTION = "inframe_insertion"
    FIVE_PRIME = "five_prime_regulatory"

    @property
    def kinds(self) -> tuple[Kind, ...]:
        if self is Variety.FIVE_PRIME:
            return Kind.UTR, Kind.UPSTREAM
        if self is Variety.INFRAME_DELETION:
            return Kind.INFRAME, Kind.SINGLE_AA_DELETION
        return (Kind.INFRAME,)


# Sequence Ontology terms, old and new, and the short forms of `bcftools csq`, less `_variant`.
_TERMS: Final[dict[Kind, str]] = {
    Kind.NULL: "stop_gained frameshift start_lost initiator_codon splice_donor splice_acceptor"
    " transcript_ablation exon_loss",
    Kind.STOP_LOST: "stop_lost",
    Kind.INFRAME: "inframe_insertion inframe_deletion inframe_altering protein_altering"
    " conservative_inframe_insertion conservative_inframe_deletion"
    " disruptive_inframe_insertion disruptive_inframe_deletion",
    Kind.MISSENSE: "missense",
    Kind.OTHER_CODING: "coding_sequence incomplete_terminal_codon start_retained rare_amino_acid"
    " exon",
    Kind.SYNONYMOUS: "synonymous stop_retained",
    Kind.UTR: "5_prime_utr 3_prime_utr 5_prime_utr_premature_start_codon_gain"
    " 5_prime_utr_truncation 3_prime_utr_truncation",
    Kind.NONCODING: "non_coding_transcript_exon non_coding_exon mature_mirna non_coding",
    Kind.INTRONIC: "intron conserved_intron splice_donor_5th_base splice_donor_region"
    " splice_polypyrimidine_tract",
    Kind.SPLICE_REGION: "splice_region",
}
_KIND_OF_TERM: Final = {term: kind for kind, terms in _TERMS.items() for term in terms.split()}
_TERMS_OF_NO_KIND: Final = ("feature_truncation", "possible_splice_site")
# Words that people put beside a term, and that say nothing more about the transcript.
_IDLE_WORDS: Final = (
    *("variant", "mutation", "change", "substitution", "snv", "snp", "point", "coding", "exonic"),
    *("nonsynonymous", "non-synonymous", "deep", "novel", "rare", "heterozygous", "homozygous"),
    *("hemizygous", "het", "hom", "germline", "a", "an", "and", "in", "the", "-"),
)
_VARIETY_OF_TERM: Final = {"5_prime_utr": Variety.FIVE_PRIME} | {
    f"{prefix}{variety}": variety
    for variety in (Variety.INFRAME_DELETION, Variety.INFRAME_INSERTION)
    for prefix in ("", "conservative_", "disruptive_")
}

INSIDE: Final = frozenset(Kind) - {Kind.UPSTREAM, Kind.OUTSIDE}
EXONIC: Final = INSIDE - {Kind.INTRONIC}
# These change the protein in a way that no missense or splice tool weighs.
DISRUPTIVE: Final = frozenset({Kind.NULL, Kind.STOP_LOST, Kind.INFRAME})
PROTEIN_CHANGES: Final = frozenset(
    {Kind.MISSENSE, Kind.INFRAME, Kind.SINGLE_AA_DELETION, Kind.STOP_LOST}
)
CODING: Final = DISRUPTIVE | {Kind.MISSENSE, Kind.OTHER_CODING, Kind.SYNONYMOUS}
# Marks an entry from a second gene model, such as ANNOVAR's knownGene beside its refGene.
OTHER_GENE_MODEL: Final = "other_gene_model"

# Biotypes in lower case, as Ensembl, RefSeq, SnpEff and `bcftools csq` write them, old and new.
CODING_BIOTYPES: Final = ("", "protein_coding", "coding", "mrna")
NMD_BIOTYPES: Final = ("nonsense_mediated_decay", "nmd")
_LONG_NONCODING: Final = (
    *("lncrna", "lnc_rna", "lincrna", "macro_lncrna", "bidirectional_promoter_lncrna"),
    *("antisense", "antisense_rna", "sense_intronic", "sense_overlapping"),
    *("3prime_overlapping_ncrna", "processed_transcript", "retained_intron"),
    "protein_coding_cds_not_defined",
)
_UNCONFIRMED: Final = ("tec", "artifact")


def is_pseudogene(biotype: str) -> bool:
    """A polymorphic pseudogene does not count, since it makes a protein in some people."""
    return biotype.endswith("pseudogene") and biotype != "polymorphic_pseudogene"


def is_inert(biotype: str) -> bool:
    """Whether a transcript makes neither a protein nor a small RNA, for all that its type shows.

    Small RNAs' pseudogenes are left out, since some have proved to be genes. So is any type that
    covers small RNAs too, such as RefSeq's misc_RNA or SnpEff's Noncoding.
    """
    if is_pseudogene(biotype):
        return not biotype.endswith("rna_pseudogene")
    return biotype in (*_LONG_NONCODING, *_UNCONFIRMED, *NMD_BIOTYPES)


def terms_of(consequence: str) -> list[str]:
    # A blank beside a separator has become an underscore in a table's entry.
    return [term.strip("_ ").removesuffix("_variant") for term in consequence.lower().split("&")]


def typed_terms(text: str) -> list[str]:
    """The terms of a consequence as a person writes it, such as `missense (splice region)`."""
    for term in sorted(_KIND_OF_TERM, key=len, reverse=True):
        words = term.replace("_", "[ _-]")
        spelling = rf"(?i)(?<![\w-]){words}(?:[ _-]variant)?(?![\w-])"
        text = re.sub(spelling, lambda found: re.sub("[ -]", "_", found[0]), text)
    return re.findall(r"[^\s,;&/|+()]+", text)


def is_unread_harm(word: str) -> bool:
    """Whether a word is no term, but may bear on the call, as `splicing`, `+1` and `PTC` do."""
    (term,) = terms_of(word)
    if term in _KIND_OF_TERM or term in _TERMS_OF_NO_KIND:
        return False
    if "_" in word:  # One of the Sequence Ontology's many other terms, unless it is a slip.
        return bool(re.search("splic|stop|start|frame|truncat|nonsense", term))
    return term not in _IDLE_WORDS and not re.fullmatch(r"so:\d+", term)


def speaks_against_missense(text: str) -> bool:
    """Whether free text, in anyone's words, shows that a variant may not be missense."""
    words = (
        r"stop|start|frame|splic|nonsense|silent|truncat|intron|intergenic|stream|ncrna|utr[35]"
        r"|utr\b|deletion|insertion|duplication|indel|\blof\b"
    )
    return bool(re.search(words, text.lower()))


def disruption_of(consequence: str) -> Kind | None:
    """How a change disrupts a protein, if it does."""
    terms = terms_of(consequence)
    kind = kind_of(terms)
    return kind if kind in DISRUPTIVE and "non_coding_transcript" not in terms else None


def terms_for(kind: Kind) -> list[str]:
    return _TERMS.get(kind, "").split()


def variety_of(terms: Collection[str], kind: Kind) -> Variety | None:
    """Each term of its kind must agree: a gained start codon is no plain 5' change."""
    if [*terms] == ["upstream_gene"]:
        return Variety.FIVE_PRIME
    found = {_VARIETY_OF_TERM.get(term) for term in terms if _KIND_OF_TERM.get(term) is kind}
    return found.pop() if len(found) == 1 else None


def kind_of(terms: Collection[str]) -> Kind:
    kinds = {_KIND_OF_TERM.get(term) for term in terms}
    return next((kind for kind in Kind if kind in kinds), Kind.OUTSIDE)
