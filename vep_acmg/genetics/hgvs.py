"""HGVS names: a protein change, a c. change, and a variant's whole name as people type it.

Every run imports this module and few read a name, so its patterns are compiled on first use.
"""

import re
from itertools import product
from urllib.parse import unquote

from msgspec import Struct

from vep_acmg.errors import UsageError
from vep_acmg.genetics.identity import PROTEIN_ID, TRANSCRIPT_ID, Match, match_if
from vep_acmg.shortcuts import cached

_NAMES = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Sec Ter"
_ONE_LETTER = dict(zip(_NAMES.split(), "ARNDCQEGHILKMFPSTWYVU*", strict=True))
_THREE_LETTERS = {one: three for three, one in _ONE_LETTER.items()}
_SIGNS = "".join(_THREE_LETTERS) + "?=0123456789"
_ACID = f"(?:{'|'.join(_ONE_LETTER)}|Xaa)"

_PROTEIN_CHANGE = r"""(?ix)
    (?P<before>[a-z*]+) (?P<first>\d{1,9}) (?: _ (?P<end>[a-z*]+) (?P<last>\d{1,9}) )?
    (?: (?:(?P<replaced>del)[a-z*]*?)? (?P<ins>ins) (?P<inserted>[a-z*?]+|\d+)
      | (?P<word>del|dup) (?:[a-z*]*|\d+)
      | (?P<new>[a-z*?]*?) (?P<shift>fs|ext) (?P<tail>[\w*?-]*)
      | (?P<after>[a-z*?]+|=) )"""
_POSITION = r"([-*]?\d{1,9})(?!\d)([-+]\d{1,9}(?!\d))?"
_CODING_CHANGE = rf"(?:([CN])\.)?([ACGT](?=\d+[ACGT]$))?{_POSITION}(?:_{_POSITION})?(.*)"
_KNOWN_EDIT = r"[ACGT]>[ACGT]|del|dup|inv|(?:del)?ins[ACGT]+|="

# The parts of a typed name.
_PROTEIN = r"(?i)(?<![\w.])p\. ?\(?([^\s(),;]+)"
_CODING = r"(?i)(?<![\w.])([cn])\. ?([-*]?\d[^\s(),;:]*)"
_VERSION = r"(?:\.\d+)?"
_LONGEST_NAME = 1000

# The amino acid of each codon, from TTT, TTC, TTA, TTG and TCT to GGG.
_STANDARD_CODE = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"
_MITOCHONDRIAL_CODE = "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSS**VVVVAAAADDEEGGGG"


@cached(1024)
def base_changes(change: str, *, mitochondrial: bool = False) -> frozenset[tuple[str, str]]:
    """The SNVs, as the coding strand's old and new base, that can make a change such as `R/H`."""
    before, _, after = plain_change(change).replace("U", "*").partition("/")
    code = _MITOCHONDRIAL_CODE if mitochondrial else _STANDARD_CODE
    acids = dict(zip(map("".join, product("TCAG", repeat=3)), code, strict=True))
    return frozenset(
        (codon[at], base)
        for codon, at, base in product(acids, range(3), "ACGT")
        if acids[codon] == before and base != codon[at]
        if acids[codon[:at] + base + codon[at + 1 :]] == after
    )


class ProteinChange(Struct, frozen=True):
    """A change to a protein, in one-letter codes, with `*` for a stop and `?` for the unknown."""

    before: str  # The amino acid at `first`. SnpEff writes all that a substitution replaces.
    first: int
    edit: str  # The new amino acid, or else del, dup, fs or ext, or ins or delins and its acids.
    end: str = ""  # The amino acid at `last`, where the change names a range.
    last: int | None = None
    in_full: str = ""  # An fs or ext with what it makes, such as Nfs*5. Few names agree on that.

    @property
    def is_substitution(self) -> bool:
        return len(self.before) == len(self.edit) == 1 and self.edit != "?" and not self.end

    @property
    def amino_acids(self) -> str:
        """The change without its first position, as VEP writes a substitution: R/H."""
        return f"{self.before}/{self._range()}{self.edit}"

    def __str__(self) -> str:
        """Its HGVS name, in three-letter codes."""
        edit = "=" if self.edit == self.before and not self.end else self.in_full or self.edit
        text = f"{self.before}{self.first}{self._range()}{edit}"
        return "p." + "".join([_THREE_LETTERS.get(each, each) for each in text])

    def _range(self) -> str:
        return f"_{self.end}{self.last}" if self.end else ""


@cached(4096)
def read_protein_change(text: str) -> ProteinChange | None:
    """The change in a text such as R175H, `p.(Arg175His)` or `NP_000537.3:p.Lys200del`."""
    text = re.sub(r"(?i)^\(?p\.|[\s()]", "", unquote(text).rpartition(":")[2].strip())
    if len(text) > _LONGEST_NAME or not (found := re.fullmatch(_PROTEIN_CHANGE, text, re.ASCII)):
        return None
    part = found.groupdict("")
    # In one-letter code, three capitals that spell a name are three amino acids.
    is_long = bool(re.fullmatch(f"(?i){_ACID}+", part["before"]))
    before, end, inserted, new, after = (
        _letters(part[name], is_long=is_long or (name == "after" and len(part["before"]) == 1))
        for name in ("before", "end", "inserted", "new", "after")
    )
    in_full = ""
    if part["ins"]:
        edit = f"{part['replaced'].lower()}ins{inserted}"
    elif part["shift"]:
        edit = part["shift"].lower()
        in_full = new + edit + _letters(part["tail"], is_long=True)
    else:
        edit = part["word"].lower() or (before if after == "=" else after)
    acids = before + end + new + after + inserted
    is_lopsided = len(before) == 1 and len(after) > 1 and "*" not in after
    if is_lopsided or len(end) > 1 or len(new) > 1 or acids.strip(_SIGNS):
        return None
    last = int(part["last"]) if end else None
    return ProteinChange(before, int(part["first"]), edit, end, last, in_full)


@cached(1024)
def _letters(acids: str, *, is_long: bool) -> str:
    """Amino acids in one-letter codes. Unless they are `is_long`, a name must be spelt as one."""
    names = f"(?i){_ACID}" if is_long else _ACID
    acids = re.sub(names, lambda found: _ONE_LETTER.get(found[0].title(), "?"), acids)
    return acids.upper().replace("X", "*")


def substitution_at(amino_acids: str, residue: int) -> ProteinChange | None:
    """The change of one amino acid that VEP writes as R/H, or with a spare codon as RT/RS."""
    before, slash, after = _in_one_letter(amino_acids).partition("/")
    if len(before) == 1 and not slash:
        after = before
    if len(before) != len(after) or not before.strip("-.") or not after.strip("-."):
        return None
    changed = [at for at in range(len(before)) if len(before) == 1 or before[at] != after[at]]
    if len(changed) != 1:
        return None
    return ProteinChange(before[changed[0]], residue + changed[0], after[changed[0]])


@cached(4096)
def plain_change(amino_acids: str) -> str:
    """An annotator's amino acids in one-letter codes, with `*` for a stop and no spare codon."""
    change = substitution_at(amino_acids, 0) if "/" in amino_acids else None
    return change.amino_acids if change else _in_one_letter(amino_acids)


def _in_one_letter(acids: str) -> str:
    return acids if acids.isupper() and "X" not in acids else _letters(acids, is_long=False)


def compare_protein_changes(one: ProteinChange | None, other: ProteinChange | None) -> Match:
    """Whether two changes, numbered on one protein, are the same."""
    if one is None or other is None:
        return Match.CANNOT_TELL
    if (one.before, one.first, one.last) != (other.before, other.first, other.last):
        return Match.DIFFERENT
    if one.edit != other.edit and "?" in one.edit + other.edit:
        return Match.CANNOT_TELL
    return match_if(one.edit == other.edit)


class CodingPosition(Struct, frozen=True):
    base: str  # In an exon. It starts with `-` in the 5' UTR, and with `*` in the 3' UTR.
    offset: int  # Into the intron after that base; if negative, into the one before it.


class CodingChange(Struct, frozen=True):
    """A c. or n. change."""

    prefix: str
    first: CodingPosition
    last: CodingPosition
    edit: str  # Such as G>A, del or insT, without the bases that a deletion removes.


@cached(4096)
def read_coding_change(text: str) -> CodingChange | None:
    """The change in a text such as `NM_000546.6:c.524G>A`, `c.100+5del` or ANNOVAR's `c.G524A`."""
    text = re.sub(r"\s|\(P\..*", "", unquote(text).rpartition(":")[2].upper())
    if not (found := re.fullmatch(_CODING_CHANGE, _with_hyphens(text), re.ASCII)):
        return None
    prefix, old_base, base, offset, last_base, last_offset, edit = found.groups("")
    edit = f"{old_base}>{edit}" if old_base else _with_small_words(edit)
    edit = re.sub(r"(del|dup|inv)(?:[ACGTN]+|\d+)", r"\1", edit)
    if not prefix and not re.fullmatch(_KNOWN_EDIT, edit):
        return None
    first = CodingPosition(base, int(offset or 0))
    last = CodingPosition(last_base, int(last_offset or 0)) if last_base else first
    return CodingChange(prefix.lower() or "c", first, last, edit)


def compare_coding_changes(one: CodingChange | None, other: CodingChange | None) -> Match:
    """Whether two changes, numbered on one transcript, are the same."""
    if one is None or other is None:
        return Match.CANNOT_TELL
    if (one.prefix, one.first, one.last) != (other.prefix, other.first, other.last):
        return Match.DIFFERENT
    if not all(re.fullmatch(_KNOWN_EDIT, each.edit) for each in (one, other)):
        return Match.CANNOT_TELL  # As where VEP has no FASTA, and writes c.118N>T.
    return match_if(one.edit == other.edit)


def _with_hyphens(text: str) -> str:
    return text.replace("\N{EN DASH}", "-").replace("\N{MINUS SIGN}", "-")


def _with_small_words(edit: str) -> str:
    return re.sub("DEL|DUP|INS|INV", lambda word: word[0].lower(), edit.upper())


class TypedName(Struct, frozen=True):
    """A variant's name, in parts. Each part is empty unless it was typed."""

    gene: str = ""
    transcript: str = ""
    isoform: str = ""  # A protein's accession.
    coding: str = ""
    protein: str = ""  # In three-letter codes.


def read_name(text: str, is_change: bool = False) -> TypedName:
    """The parts of a name such as `NM_000257.4(MYH7):c.148C>T (p.Arg50Trp)` or `MYH7 R50W`.

    A lone word like C1R is a gene, unless the caller knows that it `is_change`.
    """
    if len(text) > _LONGEST_NAME:
        raise UsageError(f"a variant's name may have at most {_LONGEST_NAME:,} characters")
    rest = _with_hyphens(" ".join(unquote(text).split()).replace(" >", ">").replace("> ", ">"))
    proteins = re.findall(_PROTEIN, rest)
    if proteins == ["?"] and re.search(_CODING, rest):  # As in c.100+5G>A (p.?).
        proteins = []
    parts = [("protein", _typed_protein(change)) for change in proteins]
    for prefix, change in re.findall(_CODING, rest):
        parts.append(("coding", f"{prefix.lower()}.{_with_small_words(change)}"))
    rest = re.sub(_CODING, " ", re.sub(_PROTEIN, " ", rest))
    words = re.findall(r"(?i:HGNC:)?[^\s:(),;]+", rest)
    if words and not parts and (change := _typed_protein(words[-1])):
        is_long = re.match(rf"{_ACID}\d", words[-1])
        if is_change or is_long or len(words) > 1:
            parts.append(("protein", change))
            words.pop()
    for word in words:
        if re.fullmatch(TRANSCRIPT_ID + _VERSION, word.upper()):
            parts.append(("transcript", word.upper()))
        elif re.fullmatch(PROTEIN_ID + _VERSION, word.upper()):
            parts.append(("isoform", word.upper()))
        else:
            parts.append(("gene", word))
    named = dict(parts)
    if len(named) < len(parts) or not all(named.values()):
        raise UsageError(
            f"cannot read {text!r} as a variant's name, such as BRCA1:p.Trp1837Gly or "
            "NM_007294.4:c.5509T>G"
        )
    return TypedName(**named)


def is_unknown_protein(text: str) -> bool:
    """Whether it is only `p.?`, which says that the effect on the protein is not known."""
    return bool(re.fullmatch(r"(?:[\w.]+:)?\(?p\.\(?\?\)?", text))


def _typed_protein(text: str) -> str:
    """A protein change's HGVS name; empty if the text is none."""
    if text == "=":
        return "p.="
    change = read_protein_change(text)
    return str(change) if change and len(change.before) == 1 else ""
