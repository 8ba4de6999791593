"""One transcript's scores: its own, or else the candidates for them."""

from collections.abc import Collection
from functools import lru_cache

from vep_acmg._native.values import Reader, Source, Values
from vep_acmg.model import (
    BAD,
    DOUBTFUL,
    NO_SCORE,
    NOTHING,
    Annotation,
    Field,
    Gene,
    Score,
    Variant,
)
from vep_acmg.readers.annotations import change_of, transcript_ids
from vep_acmg.readers.vocabulary import SEPARATORS
from vep_acmg.rules import ownership
from vep_acmg.rules.notes import Note
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.rules.transcripts import Rank
from vep_acmg.scores.layout import Layout, ScoreField
from vep_acmg.scores.offers import Offers, place_of, text_at
from vep_acmg.scores.splicing import SpliceReader
from vep_acmg.scores.values import ValueReader

Notes = tuple[str, ...]

_offers_in = lru_cache(maxsize=4)(Offers)  # Readers share its answers.
_splicing_by = lru_cache(maxsize=4)(SpliceReader)


class ScoreReader:
    """Gives a score for each tool of the layout, in its order; NOTHING for one without a reader.

    `first_pass` reads a transcript's own usable scores. `settle` looks into the rest. It changes
    nothing if those scores are plain, the variant shares no value, none of the `doubts` holds, and
    the reader is not one that `always_settles`.
    """

    def __init__(
        self,
        layout: Layout,
        deciding: Collection[str],
        *each: ValueReader,
        unread: Collection[str] = (),  # Tools whose places the caller fills.
    ) -> None:
        readers = {reader.field.tool: reader for reader in each}
        self.places = {tool: at for at, tool in enumerate(layout.fields) if tool in readers}
        self.deciding = tuple(tool for tool in self.places if tool in deciding)
        readers = {tool: reader for tool, reader in readers.items() if tool not in unread}
        self._splicing = (
            _splicing_by(readers[SPLICE_TOOL], layout) if SPLICE_TOOL in readers else None
        )
        self._readers = {at: readers[tool] for tool, at in self.places.items() if tool in readers}
        self._splice_place = self.places.get(SPLICE_TOOL, -1)
        self._readers.pop(self._splice_place, None)
        self._ratios = [
            (at, reader, self.places[parts[0]], self.places[parts[1]])
            for at, reader in self._readers.items()
            if (parts := reader.scale.tool.ratio_of)
        ]
        fields = {at: r.field for at, r in self._readers.items() if _is_read(r.field)}

        self._offers = _offers_in(layout)
        lists = {key: Source(place_of(place), None) for key, place in layout.transcripts.items()}
        sources: list[Source | None] = [None] * len(layout.fields)
        for at, field in fields.items():
            index = lists.get(field.place.field >= 0) if field.aligned else None
            sources[at] = Source(place_of(field.place), self._readers[at].bins, index)
        if self._splicing:
            sources[self._splice_place] = self._splicing.source
        self._deciding = [self.places[tool] for tool in self.deciding]

        self._in_annotations = any(field.place.field >= 0 for field in fields.values())
        self._for_principal = [at for at, field in fields.items() if field.spec.principal_only]
        self._of_one_alt = {  # The keys of the INFO values that hold for one ALT only.
            at: field.place.name
            for at, field in fields.items()
            if field.place.field < 0 and field.scope != "position"
        }
        self._of_proteins = {at for at, field in fields.items() if field.scope == "protein"}
        lendable = self._of_proteins.intersection(self._deciding)
        self.first_pass = Reader(sources, NOTHING, self._deciding, lendable, Field.FEATURE)
        splicing = self._splicing
        self._splicing_apart = splicing.read if splicing and splicing.is_apart else None
        # Where even a plain number in the transcript's own entry may not be its own.
        self._wary = any(
            field.unmatched
            or field.place.per_record
            or field.spec.principal_only
            or (field.by_row and bool(layout.stated_changes))
            or (field.by_row and bool(lists) and not field.aligned)
            for field in fields.values()
        )
        self.doubts = self._offers.doubts if self._of_proteins else []
        self.always_settles = bool(
            self._ratios or self._for_principal or (splicing and not splicing.source)
        )

    def settle(
        self, scores: Values, annotation: Annotation, gene: Gene, variant: Variant
    ) -> tuple[Values, Notes]:
        notes: Notes = ()
        if self._wary or scores.listed or not scores.is_plain:
            if scores.unlisted:
                ids = transcript_ids(annotation, gene)
                scores = self.first_pass.read(annotation, gene, variant, ids)
            notes = self._look_into(scores, annotation, gene, variant)
        if self._splicing_apart:
            scores[self._splice_place] = self._splicing_apart(annotation, gene, variant)
        if self._ratios:
            self._fill_ratios(scores)
        return scores, notes

    def _fill_ratios(self, scores: Values, given: Collection[str] = ()) -> None:
        for at, reader, above, below in self._ratios:
            if reader.field.tool not in given and scores[above] is not NOTHING:
                scores[at] = _ratio(reader, scores[above], scores[below])

    def _look_into(
        self, scores: Values, annotation: Annotation, gene: Gene, variant: Variant
    ) -> Notes:
        notes: Notes = ()
        borrowed = self._of_proteins.intersection(scores.listed)
        borrowed.update(scores.unlisted)
        for at in (unread := scores.unread):
            if self._splicing and at == self._splice_place:
                scores[at] = self._splicing.read(annotation, gene, variant)
            else:
                scores[at], is_own = _unsettled(
                    self._readers[at], scores.text(at), annotation, gene, variant
                )
                borrowed.update(() if is_own else (at,))

        may_be_anothers = self._of_proteins and (self._wary or borrowed)
        if subject := may_be_anothers and self._offers.subject(annotation, gene, variant):
            for at in self._of_proteins:
                if offered := [*self._offers.of(self._readers[at], annotation, variant, subject)]:
                    counted = ownership.protein_scores(
                        self._readers[at].field.tool, offered, subject
                    )
                    scores[at] = self._readers[at].combine(counted) if counted else DOUBTFUL
        for at in self._of_one_alt if variant.shared else unread:
            key = self._of_one_alt.get(at)
            if key and not variant.owns(key) and scores[at].band is not NO_SCORE:
                scores[at] = DOUBTFUL
        for at in self._for_principal:
            if annotation.label.rank < Rank.CANONICAL:
                scores[at] = NOTHING

        if (unread or subject) and BAD in scores.bands():
            notes = (Note.BAD_VALUE,)
        if unread and self._in_annotations and not annotation.fits:
            notes += (Note.MALFORMED_ENTRY,)
        # The first pass saw only whole lists, and some of those may have been set aside since.
        weighed = borrowed.intersection(self._deciding)
        scores.is_borrowed = bool(weighed) and any(scores[at].band.scores for at in weighed)
        return notes


def _is_read(field: ScoreField) -> bool:
    """Ratios and sums are computed instead."""
    return len(field.places) == 1 and not field.parts


def _ratio(reader: ValueReader, above: Score, below: Score) -> Score:
    """Over 0 or less, a ratio would not fall as the upper score does, so there is none."""
    if unusable := [each.band for each in (above, below) if not each.band.scores]:
        return Score("", "", unusable[0])
    if "&" in above.text + below.text:
        return DOUBTFUL
    if float(below.text) <= 0:
        return NOTHING
    return reader.read_one(f"{float(above.text) / float(below.text):.6g}")


def _unsettled(
    reader: ValueReader, text: str, annotation: Annotation, gene: Gene, variant: Variant
) -> tuple[Score, bool]:
    """The score for text that is not one usable value, and whether it is the transcript's own."""
    field, place = reader.field, reader.field.place
    if text not in field.missing and (score := reader.read(text)) is not NOTHING:
        return score, field.scope != "protein" or not SEPARATORS.search(text)
    if field.scope == "transcript" or (place.field >= 0 and not annotation.fits):
        return NOTHING, True
    # The candidates: the rest of the list, or else the gene's other entries with this change.
    whole = text_at(place, annotation, variant)
    if whole != text and (score := reader.read(whole)) is not NOTHING:
        return score, False
    others = [row for row in gene.rows if row[place.field] and row.label.missense and row.fits]
    change = change_of(annotation) if others else ""
    lent = {row[place.field] for row in others if ownership.lends_its_score(change, change_of(row))}
    score = reader.read("&".join(sorted(lent))) if lent else NOTHING
    return score, score is NOTHING
