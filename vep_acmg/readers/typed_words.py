"""Typed changes and consequences, in ANNOVAR's, a MAF's or everyday words, put into VEP's."""

import re

from vep_acmg.genetics.hgvs import TypedName, read_name
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.consequences import typed_terms

# Its `splicing` is left out, since people also use that word for the splice region.
_ANNOVAR_WORD = (
    r"(?i)(?<![\w-])(?:(?:non[ _-]?)?(?:synonymous[ _]SNV"
    r"|frameshift[ _](?:insertion|deletion|(?:block[ _])?substitution))"
    r"|stopgain|stoploss|startloss|intronic|upstream|UTR[35]|ncRNA_(?:exonic|intronic))(?![\w-])"
)
_ANNOVAR_EXON = re.compile(r":exon\d+:")
_ANNOVAR_SNV = re.compile(r"\bc\.([ACGT])(\d+)([ACGT])\b")
_EVERYDAY_TERMS = {
    r"(?i)\bnonsense\b(?![ -]mediated)": "stop_gained",
    r"(?i)\bin[ -]frame(?=[ _-](?:deletion|insertion))": "inframe",
    # The words of a MAF file.
    r"(?i)\bmissense_mutation\b": "missense_variant",
    r"(?i)\bnonsense_mutation\b": "stop_gained",
    r"(?i)\bnonstop_mutation\b": "stop_lost",
    r"(?i)\bframe_shift_(?:del|ins)\b": "frameshift_variant",
    r"(?i)\bin_frame_del\b": "inframe_deletion",
    r"(?i)\bin_frame_ins\b": "inframe_insertion",
    r"(?i)\btranslation_start_site\b": "start_lost",
}


def read_change(text: str) -> TypedName:
    """The parts of a typed change, which may be ANNOVAR's, as in `NM_000492:exon7:c.G748A`."""
    in_hgvs = _ANNOVAR_SNV.sub(r"c.\2\1>\3", _ANNOVAR_EXON.sub(":", text))
    return read_name(in_hgvs, is_change=True)


def consequence_terms(text: str) -> list[str]:
    """The terms of a consequence in VEP's words, or in ANNOVAR's, such as `nonsynonymous SNV`."""
    terms = {_letters(word): term for word, term in vocabulary().annovar.terms.items()}

    def in_veps_words(found: re.Match[str]) -> str:
        return terms.get(_letters(found[0]), found[0])

    for words, term in _EVERYDAY_TERMS.items():
        text = re.sub(words, term, text)
    return typed_terms(re.sub(_ANNOVAR_WORD, in_veps_words, text))


def _letters(word: str) -> str:
    return re.sub("[ _-]", "", word).lower()
