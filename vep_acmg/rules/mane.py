"""Step 2 of docs/calls.md under `--mane`: the laboratory's list says which transcripts are MANE.

It outranks the annotator's marks, which may be of another release. A gene that the list does not
have keeps them.
"""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg.genetics.identity import unversioned
from vep_acmg.model import Gene, Transcript
from vep_acmg.rules.notes import Note
from vep_acmg.rules.traits import PARTNER_FIELDS, Rank, Traits, is_listable


class Mark(Struct, frozen=True, gc=False):
    """What the list says of a transcript."""

    partner: str  # The same transcript's id in the other of RefSeq and Ensembl.
    is_plus_clinical: bool

    @property
    def rank(self) -> Rank:
        return Rank.MANE_PLUS_CLINICAL if self.is_plus_clinical else Rank.MANE_SELECT


Marks = Mapping[str, Mark]  # One gene's, by a transcript's id without its version.


def as_listed(
    gene: Gene, marks: Marks, rebuild: Callable[[Sequence[str], bool], Transcript]
) -> Gene:
    """The gene, with its transcripts ranked and paired as the list has them.

    `rebuild` makes a transcript of some cells, and is told whether they fitted their header.
    """
    if not marks or not any(is_listable(each.id) for each in gene.transcripts):
        return gene
    notes = _notes(gene, marks)
    has_principal = any(each.traits.rank >= Rank.CANONICAL for each in gene.transcripts)
    transcripts = []
    for entry in gene.transcripts:
        mark, own = marks.get(entry.id), entry.traits
        if notes or mark:
            entry = rebuild(_paired(entry, marks), entry.is_whole())
            entry.traits = _ranked(own, mark, notes, has_principal)
        transcripts.append(entry)
    return Gene(gene.name, transcripts)


def _notes(gene: Gene, marks: Marks) -> tuple[Note, ...]:
    notes: tuple[Note, ...] = ()
    if any(_disagrees(each, marks.get(each.id)) for each in gene.transcripts):
        notes += (Note.MANE_DISAGREES,)
    is_vouched_for = any(each.traits.rank is Rank.CONFIGURED for each in gene.transcripts)
    if not is_vouched_for and not any(each.id in marks for each in gene.transcripts):
        notes += (Note.MANE_NOT_FOUND,)
    return notes


def _disagrees(entry: Transcript, mark: Mark | None) -> bool:
    """Whether the list denies the annotator's mark. A mark that is only left out is no dispute."""
    if entry.traits.rank not in PARTNER_FIELDS:
        return False
    if mark is None or mark.rank is not entry.traits.rank:
        return True
    return not entry.ids <= {entry.id, unversioned(mark.partner)}


def _paired(entry: Transcript, marks: Marks) -> list[str]:
    """An entry's cells, with the list's partner.

    A former MANE pair is still one transcript, which a config may name by either id, unless the
    list now pairs one of them with another.
    """
    cells, mark = entry.cells(), marks.get(entry.id)
    listed = {*marks, *(unversioned(each.partner) for each in marks.values())}
    if not listed.isdisjoint(entry.ids):
        for field in PARTNER_FIELDS.values():
            cells[field] = ""
    if mark:
        field = PARTNER_FIELDS[mark.rank]
        # The annotator's version of the same partner is that of the c. name.
        is_same = unversioned(entry[field]) == unversioned(mark.partner)
        cells[field] = entry[field] if is_same else mark.partner
    return cells


def _ranked(own: Traits, mark: Mark | None, notes: tuple[Note, ...], has_principal: bool) -> Traits:
    if own.rank is Rank.CONFIGURED:
        return own
    if not mark:
        return replace(own, rank=min(own.rank, Rank.CANONICAL), mane_notes=notes)
    is_promoted = has_principal and own.rank < Rank.CANONICAL
    return replace(own, rank=mark.rank, mane_notes=notes, promoted=is_promoted)
