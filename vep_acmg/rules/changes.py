"""The consequence of a change, where no annotator states it or the annotator's word is too broad.

The terms are the Sequence Ontology's, as VEP writes them.
"""

import re
from typing import Final

from vep_acmg.errors import UsageError
from vep_acmg.genetics.hgvs import (
    CodingChange,
    ProteinChange,
    TypedName,
    base_changes,
    read_coding_change,
    read_protein_change,
)
from vep_acmg.rules.consequences import PROTEIN_CHANGES, Kind, kind_of, terms_of

NO_CHANGE = ("", ".", "-")
_SILENT_KINDS = (Kind.SYNONYMOUS, Kind.UTR, Kind.NONCODING, Kind.INTRONIC)
_INDEL = re.compile("del|dup|ins")  # Never to be taken for missense.
START_RESIDUE: Final = "1"  # A change to this residue loses the start codon.
SPLICE_SITE_BASES: Final = 2  # At either end of an intron.
SPLICE_REGION_BASES: Final = 8
_STOPS: Final = ("X", "*")
_CODON: Final = 3
# The kinds of consequence that a c. name's position and length can rule out.
_PLACED_KINDS: Final = (Kind.MISSENSE, Kind.SYNONYMOUS, Kind.INFRAME, Kind.INTRONIC, Kind.UTR)

_UTR_TERMS: Final = {"-": "5_prime_UTR_variant", "*": "3_prime_UTR_variant"}


def substitution_term(reference: str, residue: str, alternate: str) -> str:
    """The consequence of putting one amino acid for another, both in one-letter codes."""
    if reference == alternate:
        return "synonymous_variant"
    if alternate in _STOPS:
        return "stop_gained"
    if reference in _STOPS:
        return "stop_lost"
    if residue == START_RESIDUE:
        return "start_lost"
    return "missense_variant"


def loses_start(hgvsp: str) -> bool:
    """Whether ANNOVAR's p. name removes the first residue, as p.M1? and p.M1_E2del do."""
    change = read_protein_change(hgvsp) if hgvsp[3:4] == START_RESIDUE else None
    if not change or str(change.first) != START_RESIDUE:
        return False
    is_removed = change.edit == "?" or change.edit.startswith("del")
    return is_removed and not change.edit.startswith(f"delins{change.before}")


def leaves_effect_unknown(hgvsp: str, is_mnv: bool) -> bool:
    """Whether ANNOVAR's name for a change that keeps the frame fails to show what it does.

    An MNV with no p. name may be silent, missense or null. Old releases write p.1_2del whether or
    not the start codon is left whole.
    """
    return (is_mnv and not hgvsp) or hgvsp.startswith("p.1_")


def depth_in_intron(change: CodingChange) -> int:
    """How near to an exon a change comes: 5 for c.100+5 or c.101-5, and 0 if it touches one."""
    first, last = change.first, change.last
    if first.base == last.base:
        is_in_one_intron = first.offset * last.offset > 0
    else:
        is_in_one_intron = first.offset > 0 > last.offset and _are_adjacent(first.base, last.base)
    return min(abs(first.offset), abs(last.offset)) if is_in_one_intron else 0


def _are_adjacent(base: str, following: str) -> bool:
    if base.startswith("*") != following.startswith("*"):
        return following == "*1"
    number = int(base.lstrip("*"))
    return int(following.lstrip("*")) == (1 if number == -1 else number + 1)  # There is no c.0.


def is_beyond_splice_site(change: CodingChange) -> bool:
    """Whether a change lies wholly in one intron, and deeper than the splice site."""
    return depth_in_intron(change) > SPLICE_SITE_BASES


def splice_site_term(change: CodingChange) -> str:
    """The site that an intronic change touches or is nearest to; the first, if it takes both."""
    first, last = change.first.offset, change.last.offset
    if depth_in_intron(change):
        is_donor = min(first, last, key=abs) > 0
    else:
        is_donor = first > 0 if first else last > 0
    return "splice_donor_variant" if is_donor else "splice_acceptor_variant"


def consequence_of(name: TypedName) -> str:
    """The consequence that a typed name shows; empty if none, as for an exonic c. change alone."""
    if protein := read_protein_change(name.protein):
        return _protein_term(protein)
    coding = read_coding_change(name.coding)
    term = _coding_term(coding) if coding else ""
    # People also write p.= for a change in an intron or a UTR.
    return "synonymous_variant" if name.protein == "p.=" and not term else term


def site_substituted(name: TypedName) -> str:
    """The splice site in which a name's c. part replaces a base, whatever else is said of it."""
    coding = read_coding_change(name.coding)
    if coding and ">" in coding.edit and 0 < depth_in_intron(coding) <= SPLICE_SITE_BASES:
        return splice_site_term(coding)
    return ""


def why_impossible(name: TypedName) -> str:
    """The reason why no variant can have a missense name, as when two rows' cells were mixed up."""
    protein, coding = read_protein_change(name.protein), read_coding_change(name.coding)
    if not protein or _protein_term(protein) != "missense_variant":
        return ""
    if protein.first == 0:
        return "residues are numbered from 1"
    if not coding or coding.prefix != "c":
        return ""
    ends = coding.first, coding.last
    if any(end.offset or not end.base.isdecimal() for end in ends):
        return f"{name.coding} is not within the coding sequence"
    if coding.edit in ("del", "dup") or coding.edit.startswith("ins"):
        return f"{name.coding} changes the length of the coding sequence"
    first, last = ((int(end.base) + 2) // 3 for end in ends)
    if not first <= protein.first <= last:
        return f"{name.coding} is in codon {first}"
    old, _, new = coding.edit.partition(">")
    change = protein.amino_acids
    possible = base_changes(change) | base_changes(change, mitochondrial=True)
    if {old, new} <= set("ACGT") and (old, new) not in possible:
        return f"{coding.edit} cannot make that change in any codon"
    return ""


def why_not_consequence(name: TypedName, consequence: str) -> str:
    """The reason why a name's c. part cannot have a consequence that could earn a code."""
    coding, terms = read_coding_change(name.coding), terms_of(consequence)
    if not coding or coding.prefix != "c" or any("retained" in term for term in terms):
        return ""
    ends = coding.first, coding.last
    kind = kind_of(terms)
    if kind not in _PLACED_KINDS or any(end.offset or end.base[0] == "*" for end in ends):
        return ""
    first, last = (int(end.base) for end in ends)
    if first <= _CODON and last >= 1 and (">" in coding.edit or coding.edit.startswith("del")):
        return "it changes the start codon"
    if first < 1:
        return ""
    if kind in (Kind.INTRONIC, Kind.UTR):
        # An annotator may place an indel at an exon's edge on either side of it.
        return "it is within the coding sequence" if ">" in coding.edit else ""
    bases_gained = _bases_gained(coding.edit, last - first + 1)
    if bases_gained % _CODON:
        return "it shifts the reading frame"
    if bases_gained and kind is not Kind.INFRAME:
        return "it changes the length of the protein"
    protein, codon = read_protein_change(name.protein), (first + 2) // _CODON
    is_silent_substitution = kind is Kind.SYNONYMOUS and ">" in coding.edit
    if protein and is_silent_substitution and protein.first != codon:
        return f"it is in codon {codon}, not {protein.first}"
    return ""


def consequence_to_judge(said: str, change: str, name: TypedName) -> str:
    """A typed variant's consequence, from the terms that were `said` and from its change's name.

    A name that is surely null outranks the terms. With neither, the variant is missense.
    """
    site = site_substituted(name)
    shown = site or consequence_of(name)
    if not said:
        if not shown and (change not in NO_CHANGE or _INDEL.search(name.coding)):
            raise UsageError(
                f"{change or name.coding!r} does not show the consequence; add the protein "
                "change, as in 'c.5509T>G (p.Trp1837Gly)', or give the consequence"
            )
        return shown or "missense_variant"
    said_kind, kind = kind_of(terms_of(said)), kind_of(terms_of(shown))
    is_sure = name.protein or (site and said_kind is not Kind.MISSENSE)
    if is_sure and kind is Kind.NULL and said_kind not in (Kind.NULL, Kind.OUTSIDE):
        return f"{shown}&{said}"
    # A change in an intron may be named with what it does to the protein through splicing.
    if kind in PROTEIN_CHANGES and not consequence_of(TypedName(coding=name.coding)):
        if said_kind is Kind.SPLICE_REGION:
            return f"{shown}&{said}"
        if said_kind in _SILENT_KINDS:
            raise UsageError(f"{name.protein} is not {said}, but {shown}")
    # VEP calls it missense when several residues are replaced by as many.
    is_other = shown and kind is not Kind.MISSENSE and "delins" not in name.protein
    if said_kind is Kind.MISSENSE and is_other and change not in NO_CHANGE:
        raise UsageError(f"{change} is not a missense change, but {shown}")
    said = _narrowed_consequence(said, shown)
    if reason := _why_not_of_kind(name, said):
        raise UsageError(f"{name.protein or name.coding} cannot be {said}: {reason}")
    return said


def _narrowed_consequence(consequence: str, shown: str) -> str:
    """The consequence, with `protein_altering` made missense or synonymous if a name shows so.

    ANNOVAR has one word, `nonframeshift substitution`, for any such change of several bases.
    """
    if kind_of(terms_of(shown)) in (Kind.MISSENSE, Kind.SYNONYMOUS):
        return re.sub("protein_altering(_variant)?", shown, consequence)
    return consequence


def _why_not_of_kind(name: TypedName, consequence: str) -> str:
    """The reason why a name rules out the kind of a typed consequence, whose rule is another."""
    shown, coding = consequence_of(name), read_coding_change(name.coding)
    if "retained" in shown + consequence:
        return ""
    kind, shown_kind = kind_of(terms_of(consequence)), kind_of(terms_of(shown))
    if kind is Kind.INFRAME and shown_kind in (Kind.MISSENSE, Kind.SYNONYMOUS):
        return f"it is {shown}"
    if not coding or read_protein_change(name.protein):
        return ""
    if ">" in coding.edit and shown and kind in _PLACED_KINDS and kind is not shown_kind:
        # An annotator may give both terms in an intron of a UTR.
        is_in_utr_intron = kind is Kind.UTR and not coding.first.base.isdecimal()
        return "" if is_in_utr_intron else f"it is {shown}"
    if kind is Kind.INFRAME and _keeps_length(coding):
        return "it keeps the protein's length, so give its p. name"
    return ""


def needs_protein_name(name: TypedName, consequence: str) -> bool:
    """Whether an in-frame change may delete just one residue, which only a p. name would show."""
    terms, coding = terms_of(consequence), read_coding_change(name.coding)
    if kind_of(terms) is not Kind.INFRAME or read_protein_change(name.protein):
        return False
    if coding and coding.first.base.isdecimal() and coding.last.base.isdecimal():
        span = int(coding.last.base) - int(coding.first.base) + 1
        return _bases_gained(coding.edit, span) == -_CODON
    return not any("insertion" in term for term in terms)


def _keeps_length(change: CodingChange) -> bool:
    ends = change.first, change.last
    if any(end.offset or not end.base.isdecimal() for end in ends):
        return False
    if found := re.fullmatch("delins([ACGTN]+)", change.edit):
        return len(found[1]) == int(change.last.base) - int(change.first.base) + 1
    return ">" in change.edit


def _bases_gained(edit: str, span: int) -> int:
    """By how much an edit lengthens the sequence; 0 also if it does not tell."""
    if edit == "del":
        return -span
    if edit == "dup":
        return span
    if found := re.fullmatch("(del)?ins([ACGTN]+)", edit):
        return len(found[2]) - span if found[1] else len(found[2])
    return 0


def _protein_term(change: ProteinChange) -> str:
    before, edit = change.before, change.edit
    if edit == "fs":
        return "frameshift_variant"
    if edit == before:
        return "stop_retained_variant" if before in _STOPS else "synonymous_variant"
    if change.is_substitution:
        return substitution_term(before, str(change.first), edit)
    if before in _STOPS:
        return "stop_lost"
    if str(change.first) == START_RESIDUE:
        return "start_lost"
    if "?" in edit:  # The name does not tell.
        return ""
    if "*" in edit:
        return "stop_gained"
    if edit.startswith("delins"):
        return "protein_altering_variant"
    if edit == "del":
        return "inframe_deletion"
    return "inframe_insertion" if edit.startswith(("dup", "ins")) else ""


def _coding_term(change: CodingChange) -> str:
    first, last, depth = change.first, change.last, depth_in_intron(change)
    if depth > SPLICE_REGION_BASES:
        return "intron_variant"
    if depth > SPLICE_SITE_BASES:
        return "splice_region_variant&intron_variant"
    if first.offset or last.offset:
        # A duplication or an insertion at an exon's edge may leave the site whole.
        return splice_site_term(change) if depth or change.edit.startswith("del") else ""
    if change.prefix == "c" and first.base[0] == last.base[0]:
        return _UTR_TERMS.get(first.base[0], "")
    return ""
