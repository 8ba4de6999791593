"""What a row's other annotations mean for its call, in a table of variants to judge.

Such a table may have a consequence from each of several transcripts, gene models or annotators,
and does not say which is the principal transcript's. Only the row's own change settles that.
"""

from collections.abc import Collection, Sequence

from vep_acmg.rules.consequences import CODING, DISRUPTIVE, Kind, kind_of, terms_of


def is_graver(other: Kind, own: Collection[Kind]) -> bool:
    """Whether another annotation shows a null, stop-lost or in-frame change that the row does not.

    That bars BP4, and also PP3 if the row has no change.
    """
    return other in DISRUPTIVE and other not in own


def is_graver_consequence(other: str, own: Collection[Kind]) -> bool:
    """The same for terms. A `protein_altering_variant` may be the row's own missense change."""
    return is_graver(kind_of(terms_of(other)), own) and "protein_altering" not in other


def may_be_at_splice_site(shown: Kind) -> bool:
    """Whether ANNOVAR's `splicing` may be a canonical site, given the kind that the change shows.

    Its reach can be widened, so it is harmless if the change lies deeper in the intron.
    """
    return shown is not Kind.INTRONIC


def adds_splice_region(others: Collection[str], own: str) -> bool:
    """Whether another annotation shows a splice region, which counts though the row omits it."""
    if "splice_region" in terms_of(own):
        return False
    return any("splice_region" in terms_of(other) for other in others)


def may_be_taken_for_missense(named: Collection[Kind]) -> bool:
    """Whether a row with no consequence may be missense, given one gene model's changes."""
    return Kind.MISSENSE in named


def gainsays_any_consequence(named: Kind) -> bool:
    """Whether a change on one transcript puts in doubt every consequence that is not null.

    ANNOVAR has called a lost start codon a `nonsynonymous SNV`.
    """
    return named is Kind.NULL


def gainsaying_change(own: Kind, named: Sequence[Kind]) -> Kind | None:
    """The kind that gainsays a stated consequence, among the changes named on its transcripts.

    A missense consequence needs a missense change, if any coding change is named. One that leaves
    the protein as it is must have none.
    """
    if Kind.MISSENSE in named:
        return Kind.MISSENSE if _leaves_protein(own) else None
    if own is Kind.MISSENSE:
        return next((kind for kind in named if kind in CODING), None)
    return None


def gainsays_silence(other: Kind, own: Kind) -> bool:
    """Whether another consequence changes the protein, where the row's own leaves it as it is."""
    return _leaves_protein(own) and (other in DISRUPTIVE or other is Kind.MISSENSE)


def _leaves_protein(kind: Kind) -> bool:
    return kind is Kind.SYNONYMOUS or kind not in CODING
