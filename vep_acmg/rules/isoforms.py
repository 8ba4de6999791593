"""Which protein a table's row numbers its change on, where it gives a protein's id."""

import re
from collections.abc import Sequence

from vep_acmg.genetics.identity import PROTEIN_ID

UNIPROT_ENTRY = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"
FURTHER_LRG_PROTEIN = re.compile(r"LRG_\d+P(?!1$)\d+")
_UNIPROT = re.compile(rf"(?:{UNIPROT_ENTRY})(?:\.\d+)?(?:-(\d+))?")
_OF_A_TRANSCRIPT = re.compile(rf"{PROTEIN_ID}(?:\.\d+)?")


def is_protein(text: str) -> bool:
    """Whether it is a protein's id, in RefSeq, Ensembl or UniProt."""
    return bool(_OF_A_TRANSCRIPT.fullmatch(text) or _UNIPROT.fullmatch(text))


def is_further_isoform(text: str) -> bool:
    """Whether it is the id of an isoform other than the first, such as P04637-2 or LRG_321P8.

    Its residues may be numbered otherwise, and nothing ties it to a transcript.
    """
    found = _UNIPROT.fullmatch(text)
    return bool((found and found[1] not in (None, "1")) or FURTHER_LRG_PROTEIN.fullmatch(text))


def is_usual_isoform(text: str) -> bool:
    """A UniProt entry or its first isoform stands for the gene's usual protein."""
    return bool(_UNIPROT.fullmatch(text)) and not is_further_isoform(text)


def isoforms_named(ids: Sequence[str], may_be_people: bool) -> list[str]:
    """Those of a cell's ids that say how the change is numbered. The usual isoform says nothing.

    A further one does not count beside the first, or in a column of people, such as P12345-2.
    """
    named = list(filter(_OF_A_TRANSCRIPT.fullmatch, ids))
    if not may_be_people and not any(each.endswith("-1") for each in ids):
        named += filter(is_further_isoform, ids)
    return named
