"""Step 2 of docs/calls.md: which of a gene's transcripts is judged.

The choice is made on the entries' traits, from traits.py, so that neither the scores nor the order
of the entries play a part in it.
"""

from collections.abc import Collection
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg.model import Field, Gene, Transcript, columns_by_field
from vep_acmg.rules.consequences import (
    DISRUPTIVE,
    EXONIC,
    PROTEIN_CHANGES,
    Kind,
    Variety,
)
from vep_acmg.rules.notes import Note
from vep_acmg.rules.traits import AT_LEAST_MANE, Rank, Traits

_feature = attrgetter("feature")


def ids_of(transcript: Transcript, gene: Gene) -> frozenset[str]:
    """A transcript's id and its MANE partner's, whichever of the two entries states the pair."""
    ids = own = transcript.ids
    if len(own) < 2:
        for other in gene.transcripts:
            if other.traits.rank in AT_LEAST_MANE and own & other.ids:
                ids |= other.ids
    return ids


def named_in_config(gene: Gene, ids: Collection[str]) -> list[Transcript]:
    """The gene's transcripts that have these ids, or else their MANE partners."""
    if named := [each for each in gene.transcripts if each.id in ids]:
        return named
    return [each for each in gene.transcripts if not each.ids.isdisjoint(ids)]


class Situation(Struct, frozen=True, cache_hash=True):
    """What the rules know of an allele in a gene, apart from its scores."""

    kind: Kind  # This and the next three are the judged transcript's.
    splice_region: bool
    nmd: bool
    for_a_person: Note | None
    rank: Rank  # The principal transcript's.
    principal_kind: Kind | None  # Set when the judged transcript is a minor isoform.
    missense_somewhere: bool
    exonic_somewhere: bool
    null_somewhere: bool  # On a principal or a protein-coding transcript.
    disrupted_elsewhere: bool
    principal_splice_region: bool  # On any that is marked as a principal one.
    peers: frozenset[Traits]  # Any other entry with these is a principal missense one too.
    notes: tuple[str, ...]
    variety: Variety | None = None  # The judged transcript's.
    only_inert_exons: bool = False  # It is exonic, but in no transcript that has a product.

    @property
    def missense(self) -> bool:
        return self.kind is Kind.MISSENSE and not self.nmd


def is_inside(entries: Collection[Traits]) -> bool:
    """Whether the allele lies within any of a gene's transcripts."""
    return any(entry.kind is not Kind.OUTSIDE for entry in entries)


def may_be_judged(entries: Collection[Traits], upstream: bool = True) -> bool:
    """Whether the allele is in the gene, or upstream of it if its rule may speak of that."""
    return any(entry.in_or_upstream for entry in entries) if upstream else is_inside(entries)


def shortlist(entries: Collection[Traits], upstream: bool = False) -> dict[Traits, Situation]:
    """The traits of the entries that may be judged, each with the situation if it is.

    `upstream` says that the gene's rule speaks of upstream variants. `break_tie` has the last word.
    """
    principal = _principal(entries)
    null = [entry for entry in principal if entry.kind is Kind.NULL]
    missense = [entry for entry in principal if entry.missense]
    inside = [entry for entry in principal if entry.kind is not Kind.OUTSIDE]
    chosen = _highest(null or missense or inside or principal)
    rank = chosen[0].rank

    notes = sorted({note for entry in entries for note in entry.mane_notes})
    if rank is Rank.CONFIGURED:  # The list has no say in the choice.
        notes = []
    if rank is Rank.NONE and Note.MANE_NOT_FOUND not in notes:
        notes.append(Note.UNRANKED_TRANSCRIPT)
    if not null and any(e.kind is Kind.NULL and e.rank in AT_LEAST_MANE for e in entries):
        notes.append(Note.NULL_ON_MANE)

    principal_kind = None
    if not null and not missense and (minor := [entry for entry in entries if entry.missense]):
        principal_kind = min((entry.kind for entry in chosen), key=list(Kind).index)
        chosen = _highest(minor)
        notes.append(Note.MINOR_ISOFORM)
    elif Note.MANE_NOT_FOUND in notes and any(map(_changes_protein, chosen)):
        principal_kind = Kind.OUTSIDE  # The list's transcript has no entry, so all are minor.
        chosen = list(filter(_changes_protein, chosen))
        notes.append(Note.MINOR_ISOFORM)

    # MANE Select's only peer of its own rank is its partner, which is the same transcript.
    peers = [entry for entry in missense if not null and entry.rank is not Rank.MANE_SELECT]
    disruptive = {entry.kind for entry in entries if entry.coding} & DISRUPTIVE
    exonic = [entry for entry in entries if entry.kind in EXONIC]
    return {
        entry: Situation(
            kind=Kind.UPSTREAM if upstream and entry.upstream else entry.kind,
            splice_region=entry.splice_region,
            nmd=entry.nmd,
            for_a_person=entry.for_a_person,
            rank=rank,
            principal_kind=principal_kind,
            missense_somewhere=any(each.called_missense for each in entries),
            exonic_somewhere=bool(exonic),
            null_somewhere=bool(null) or Kind.NULL in disruptive,
            disrupted_elsewhere=bool(disruptive - {entry.kind}),
            principal_splice_region=any(each.splice_region and each.rank for each in principal),
            peers=frozenset(peers),
            notes=(*notes, Note.PSEUDOGENE) if entry.null_in_pseudogene else tuple(notes),
            variety=entry.variety,
            only_inert_exons=bool(exonic) and all(map(_has_no_product, exonic)),
        )
        for entry in chosen
    }


def _changes_protein(entry: Traits) -> bool:
    return entry.kind in PROTEIN_CHANGES and not entry.nmd


def _has_no_product(entry: Traits) -> bool:
    """MANE lists the non-coding transcripts that matter clinically, whatever their biotype."""
    return entry.inert and entry.rank not in AT_LEAST_MANE


def _principal(entries: Collection[Traits]) -> list[Traits]:
    """Those of the highest rank, with MANE Plus Clinical beside MANE Select; or all the coding."""
    top = max(entry.rank for entry in entries)
    if top is Rank.NONE:
        main = [entry for entry in entries if not entry.in_other_model] or list(entries)
        return [entry for entry in main if entry.coding] or main
    lowest = Rank.MANE_PLUS_CLINICAL if top is Rank.MANE_SELECT else top
    return [entry for entry in entries if entry.rank >= lowest]


def principal_transcripts(gene: Gene) -> list[Transcript]:
    """The gene's principal transcripts, where the config names none."""
    principal = _principal(gene.traits())
    return [each for each in gene.transcripts if each.traits in principal]


def _highest(entries: list[Traits]) -> list[Traits]:
    top = max(entry.rank for entry in entries)
    return [entry for entry in entries if entry.rank is top]


def break_tie(candidates: list[Transcript]) -> list[Transcript]:
    """The longest coding sequence comes first, and then the lowest id.

    Several may still tie. They are then sorted, so that the first can speak for them all.
    """
    best, leading = None, []
    for transcript in candidates:
        claim = -transcript.coding_length, transcript.feature
        if best is None or claim < best:
            best, leading = claim, [transcript]
        elif claim == best:
            leading.append(transcript)
    return sorted(leading, key=_by_gravity) if len(leading) > 1 else leading


def _by_gravity(entry: Transcript) -> tuple[bool, int, bool, bool, str, list[str]]:
    """A malformed entry, then the gravest change; the text decides the rest, and not the order."""
    traits, cells = entry.traits, entry.cells()
    return (
        entry.is_whole(),
        list(Kind).index(traits.kind),
        traits.for_a_person is None,
        not traits.splice_region,
        "|".join(cells[len(Field) :]),
        cells,
    )


def as_one(tied: list[Transcript]) -> Transcript:
    """What `break_tie` leaves, as the first of them with the scores of all as candidates."""
    named = len(Field)
    if not tied[0].is_whole():
        return tied[0]
    columns = list(zip(*(each.cells() for each in tied), strict=True))
    cells = [column[0] for column in columns[:named]]
    cells += ["&".join(filter(None, dict.fromkeys(column))) for column in columns[named:]]
    merged: Transcript = columns_by_field(len(cells)).entry_of(cells)
    merged.traits = tied[0].traits
    return merged


def other_principals(first: Transcript, peers: list[Transcript], gene: Gene) -> list[Transcript]:
    """The peers that have a say, by id. The first one's MANE partner is the same transcript."""
    own = ids_of(first, gene)
    others = [each for each in peers if own.isdisjoint(each.ids)]
    if len(set(map(_feature, others))) < len(others):  # Entries with one id go by their text.
        others.sort(key=Transcript.cells)
    return sorted(others, key=_feature)


def situation_on_peer(situation: Situation, peer: Traits) -> Situation:
    return replace(
        situation, splice_region=peer.splice_region, for_a_person=peer.for_a_person, rank=peer.rank
    )


def among_coding_entries(situation: Situation) -> Situation:
    """Where only coding consequences are listed, an absent principal transcript has none."""
    if not situation.missense or situation.rank >= Rank.CANONICAL or situation.principal_kind:
        return situation
    kept = (note for note in situation.notes if note != Note.UNRANKED_TRANSCRIPT)
    return replace(situation, principal_kind=Kind.OUTSIDE, notes=(*kept, Note.MINOR_ISOFORM))
