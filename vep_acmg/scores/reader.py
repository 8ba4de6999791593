"""Step 3 of docs/calls.md: one transcript's scores, from the input and from any score files.

rules/ownership.py and rules/splicing.py say which count, and state each gate that is used here.
The file is compiled, with the C types of reader.pxd.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING

from msgspec.structs import replace

from vep_acmg import shortcuts
from vep_acmg._native.cells import CellCache
from vep_acmg._native.scores import ScoreRow, count_items, is_blank, item_in, slot_of
from vep_acmg.genetics.hgvs import plain_change
from vep_acmg.genetics.identity import unversioned
from vep_acmg.model import (
    BAD,
    DOUBTFUL,
    NOTHING,
    Field,
    Gene,
    Score,
    Transcript,
    Variant,
    change_in,
)
from vep_acmg.readers.places import Place
from vep_acmg.readers.vocabulary import SEPARATORS
from vep_acmg.rules import computed, ownership, splicing
from vep_acmg.rules.notes import Note
from vep_acmg.rules.ownership import CHANGES_AN_AMINO_ACID, UNDISPUTED, Standing, Subject
from vep_acmg.rules.tools import SPLICE_TOOL, Tool
from vep_acmg.rules.transcripts import ids_of
from vep_acmg.scores.bands import ValueReader
from vep_acmg.scores.layout import Layout
from vep_acmg.scores.splicing import SpliceField, looked_up, shows_high_score
from vep_acmg.shortcuts import cached

if TYPE_CHECKING:
    from vep_acmg.scores.lookup import Found

Column = int  # Under this name, reader.pxd may give it a C type.
_FEATURE = int(Field.FEATURE)
_MOST_STATED_CHANGES = 20
_gates_are_on = shortcuts.ARE_ON


class ScoreReader:
    """Gives a score for each tool of the layout, in its order; NOTHING for those with no reader.

    The rule goes by the tools that are `deciding`. The others are only shown.
    """

    def __init__(
        self,
        layout: Layout,
        deciding: Collection[str],
        readers: Mapping[str, ValueReader],
        splice_tool: Tool | None,  # With the cut-offs that tell a high score in a look-alike.
        unread: Collection[str] = (),  # Tools whose scores the caller sets.
    ) -> None:
        self.places = {tool: at for at, tool in enumerate(layout.fields) if tool in readers}
        self.deciding = tuple([tool for tool in self.places if tool in deciding])
        self.deciding_places = tuple([self.places[tool] for tool in self.deciding])
        self._layout, self._splice_tool = layout, splice_tool
        self._lists, self._stated_in = layout.transcripts, layout.stated_changes
        self._lookalikes = layout.splice_lookalikes if layout.heeds_lookalikes else []
        self._stated_in_entry = _stated_by(*layout.stated_changes.get(True, ()))
        self._bins = tuple([readers[t].bins if t in readers else None for t in layout.fields])

        self._tools, self._ratios, self._sums, self._splice_fields = [], [], [], []
        self._deltas_in_entry: tuple[int, ...] = ()  # Their columns, if that is their only place.
        for name, at in self.places.items():
            if name in unread:
                continue
            values = readers[name]
            if name == SPLICE_TOOL:
                others = [ValueReader(field, values.scale) for field in layout.splice_fields[1:]]
                has_table = bool(layout.dialect.key)
                self._splice_fields = [SpliceField(each, has_table) for each in (values, *others)]
                self._splice_place = at
                if not others and self._splice_fields[0].is_per_entry:
                    self._deltas_in_entry = self._splice_fields[0].columns
                    self._splice_symbol = self._splice_fields[0].symbol_column
            elif values.scale.tool.ratio_of:
                self._ratios.append(values)
                if len(values.field.places) == 1:  # A person may type the ratio itself.
                    self._tools.append(_Tool(at, values, name in deciding))
            elif values.field.parts:
                self._sums.append(values)
            else:
                self._tools.append(_Tool(at, values, name in deciding))
        self._in_entries = any(tool.column >= 0 for tool in self._tools)
        self._has_lists = any(tool.is_aligned for tool in self._tools)
        self._protein_tools = [tool for tool in self._tools if tool.is_of_protein]

    def read(self, transcript: Transcript, gene: Gene, variant: Variant) -> ScoreRow:
        scores = ScoreRow(self._bins, NOTHING)
        if self._tools:
            self._read_tools(scores, transcript, gene, variant)
        if self._splice_fields:
            self._read_splicing(scores, transcript, gene, variant)
        if self._lookalikes and self._has_high_lookalike(transcript, gene, variant):
            scores.notes += (Note.SPLICE_UNTIED,)
        if self._ratios or self._sums:
            self._compute(scores, ())
        return scores

    def _has_high_lookalike(self, transcript: Transcript, gene: Gene, variant: Variant) -> bool:
        tool = self._splice_tool
        return tool is not None and any(
            shows_high_score(field, tool, transcript, gene, variant) for field in self._lookalikes
        )

    def _read_tools(
        self, scores: ScoreRow, transcript: Transcript, gene: Gene, variant: Variant
    ) -> None:
        """Every tool but SpliceAI: its own score or the candidates, and then whose they are."""
        in_entry = in_info = _NO_LIST
        if self._has_lists:
            in_entry = _slot_in(self._lists.get(True), transcript, gene, variant)
            in_info = _slot_in(self._lists.get(False), transcript, gene, variant)
        borrowed: list[_Tool] = []
        tool: _Tool
        for tool in self._tools:
            slot = _NO_LIST if not tool.is_aligned else in_entry if tool.column >= 0 else in_info
            if tool.read_or_borrow(scores, slot, transcript, gene, variant):
                borrowed.append(tool)

        subject = self._subject(transcript, gene, variant) if self._protein_tools else UNDISPUTED
        for tool in self._protein_tools:
            if subject is not UNDISPUTED or not tool.counts_if_undisputed:
                self._keep_own_change(scores, tool, subject, transcript, variant)

        for tool in self._tools:
            if tool.is_of_one_alt and not variant.owns(tool.key):
                scores[tool.at] = ownership.if_shared_with_other_alts(scores[tool.at])
            if tool.is_for_principal:
                scores[tool.at] = ownership.if_for_principal_transcript(scores[tool.at], transcript)

        if scores.was_set_to(BAD):
            scores.notes += (Note.BAD_VALUE,)
        if self._in_entries and not transcript.is_whole():
            scores.notes += (Note.MALFORMED_ENTRY,)
        for tool in borrowed:
            if tool.is_deciding and scores.band(tool.at).scores:
                scores.notes += (Note.OTHER_TRANSCRIPT,)
                break

    def _subject(self, transcript: Transcript, gene: Gene, variant: Variant) -> Subject:
        """The change that is judged, if the input knows of another by this allele."""
        change = _substitution(transcript)
        if not (_gates_are_on and change and change == _sole_change(variant)):
            subject = ownership.subject_of(transcript, gene, variant)
            if subject.has_rival or subject.has_null_rival:
                return subject
            change = subject.change
        for in_entry in self._stated_in:
            for stated in self._stated_changes(in_entry, transcript, variant):
                if stated != change:
                    return ownership.subject_of(transcript, gene, variant)
        return UNDISPUTED

    def _stated_changes(
        self, in_entry: bool, transcript: Transcript, variant: Variant
    ) -> list[str]:
        """The changes of dbNSFP's rows, from their `aaref` and `aaalt`."""
        if not (places := self._stated_in.get(in_entry)):
            return []
        if in_entry and transcript.is_whole():
            stated: list[str] = self._stated_in_entry.of(transcript)
            return stated
        before, after = places
        return _paired(text_at(before, transcript, variant), text_at(after, transcript, variant))

    def _keep_own_change(
        self,
        scores: ScoreRow,
        tool: _Tool,
        subject: Subject,
        transcript: Transcript,
        variant: Variant,
    ) -> None:
        if subject is UNDISPUTED:
            found = [] if scores[tool.at] is NOTHING else [scores[tool.at]]
        else:
            found = list(self._each_with_its_change(tool.values, subject, transcript, variant))
        if found:
            counted = ownership.protein_scores(tool.values.field.tool, found, subject)
            scores[tool.at] = tool.values.combine(counted) if counted else DOUBTFUL

    def _each_with_its_change(
        self, values: ValueReader, subject: Subject, transcript: Transcript, variant: Variant
    ) -> Iterator[Score]:
        """Each item of a field, with the transcript and the changes that it is known to be for."""
        field, place = values.field, values.field.place
        in_entry = place.field >= 0
        items = SEPARATORS.split(text_at(place, transcript, variant))
        names, stated = [], []
        if (field.aligned or field.by_row) and (listing := self._lists.get(in_entry)):
            names = list(map(unversioned, SEPARATORS.split(text_at(listing, transcript, variant))))
        if field.by_row:
            stated = self._stated_changes(in_entry, transcript, variant)
        changes = frozenset(filter(None, stated or map(subject.changes.get, names)))
        by_transcript = field.aligned and len(items) == len(names)
        by_change = not by_transcript and len(items) == len(stated) > 1
        matched = in_entry and not place.per_record
        if matched and field.unmatched:
            matched = not ownership.is_copied(field.tool, place.field, transcript, variant)
        for at, item in enumerate(items):
            if (score := values.read_one(item)) is not NOTHING:
                yield replace(
                    score,
                    transcript=names[at] if by_transcript else "",
                    changes=frozenset([stated[at]]) if by_change else changes,
                    matched=matched,
                )

    def _read_splicing(
        self, scores: ScoreRow, transcript: Transcript, gene: Gene, variant: Variant
    ) -> None:
        """The highest score that any of SpliceAI's fields has for the gene."""
        if _gates_are_on and self._deltas_in_entry:
            name = transcript.text(self._splice_symbol)
            is_own = transcript.is_whole() and name in (gene.name, "")
            if is_own and scores.read_largest(
                self._splice_place, transcript, self._deltas_in_entry
            ):
                return
            if _are_all_blank(variant, self._deltas_in_entry):
                return
        best = NOTHING
        field: SpliceField
        for field in self._splice_fields:
            score = field.read(transcript, gene, variant)
            best = score if best is NOTHING else splicing.higher(best, score)
        scores[self._splice_place] = best
        if self._deltas_in_entry and best.band is BAD:
            scores.notes += (Note.BAD_VALUE,)

    def _compute(self, scores: ScoreRow, in_files: Collection[str]) -> None:
        for values in self._ratios:
            above, below = [scores[self.places[part]] for part in values.scale.tool.ratio_of]
            at = self.places[values.field.tool]
            is_looked_up = values.field.tool in in_files
            if not computed.stated_ratio_stands(scores[at], above, below, is_looked_up):
                scores[at] = computed.ratio(above, below, values.read)
        for values in self._sums:
            parts = [(weight, scores[self.places[p]]) for p, weight in values.scale.tool.sum_of]
            scores[self.places[values.field.tool]] = computed.weighted_sum(parts, values.read)


class ScoreFileReader(ScoreReader):
    """A reader that takes the score files' scores, and the input's for the rest."""

    def __init__(
        self,
        layout: Layout,
        deciding: Collection[str],
        readers: Mapping[str, ValueReader],
        splice_tool: Tool | None,
    ) -> None:
        ScoreReader.__init__(self, layout, deciding, readers, splice_tool)
        assert layout.lookup
        self._lookup, self._readers = layout.lookup, readers
        self._in_files = {
            tool: ValueReader(layout.file_fields[tool], values.scale.without_caps())
            for tool, values in readers.items()
            if tool in layout.file_fields
        }
        self._of_the_input = cached(256)(self._reader_of_the_input)

    def _reader_of_the_input(self, *found: str) -> ScoreReader:
        layout = self._layout
        unread = [
            tool for tool, field in layout.file_fields.items() if layout.fields[tool] is field
        ]
        unread += filter(ownership.outranks_the_input, found)
        return ScoreReader(layout, self.deciding, self._readers, self._splice_tool, unread)

    def read(self, transcript: Transcript, gene: Gene, variant: Variant) -> ScoreRow:
        found: Mapping[str, Found] = {}
        if self._in_files:
            found = self._lookup.find(self._in_files, transcript, gene, variant)
        of_the_input: ScoreReader = self._of_the_input(*found)
        scores = of_the_input.read(transcript, gene, variant)
        for tool, answer in found.items():
            at, score = self.places[tool], self._score(tool, answer, transcript, gene, variant)
            if not ownership.outranks_the_input(tool):
                score = splicing.higher(score, scores[at])
            scores[at] = score
            if score.band is BAD:
                scores.notes += (Note.BAD_VALUE,)
            elif answer.standing is Standing.BORROWED and tool in self.deciding:
                scores.notes += (Note.OTHER_TRANSCRIPT,)
        if self._in_files and self._lookup.cannot_place(
            self._in_files.keys() - found, variant.locus
        ):
            scores.notes += (Note.UNPLACED_ALLELE,)
        if found:
            self._compute(scores, found)
        return scores

    def _score(
        self, tool: str, answer: Found, transcript: Transcript, gene: Gene, variant: Variant
    ) -> Score:
        if answer.standing is Standing.UNTIED:
            return DOUBTFUL
        if tool == SPLICE_TOOL:
            score = looked_up(answer.text, self._in_files[tool], transcript, gene, variant)
        else:
            score = self._in_files[tool].read(answer.text)
        if score is NOTHING:
            return score
        return Score(self._lookup.source_of(answer.files), score.text, score.band)


class _Slot:
    """Where a transcript stands in dbNSFP's list of `count` transcripts; -1 if it is not there."""

    def __init__(self, at: int, count: int) -> None:
        self.at, self.count = at, count


_NO_LIST = _Slot(-1, 0)


def _slot_in(listing: Place | None, transcript: Transcript, gene: Gene, variant: Variant) -> _Slot:
    if listing is None:
        return _NO_LIST
    column = listing.field
    is_in_entry = column >= 0 and transcript.is_whole()
    if is_in_entry and (own := transcript.slot_among(_FEATURE, column)) >= 0:
        return _Slot(own, transcript.count_items(column))
    names = text_at(listing, transcript, variant)
    at = slot_of(transcript.id, names)
    if at < 0 and names:
        partners = [slot_of(each, names) for each in ids_of(transcript, gene)]
        at = min([each for each in partners if each >= 0], default=-1)
    return _Slot(at, count_items(names))


class _Tool:
    """A tool that is read from one field of the input."""

    def __init__(self, at: int, values: ValueReader, is_deciding: bool) -> None:
        field = values.field
        self.at, self.values, self.is_deciding = at, values, is_deciding
        self.column, self.key = field.place.field, field.place.name
        self.is_aligned = field.aligned
        self.is_of_protein = field.scope == "protein"
        self.is_of_one_alt = self.column < 0 and field.scope != "position"
        self.is_for_principal = field.spec.principal_only
        self.counts_if_undisputed = _gates_are_on and ownership.counts_if_undisputed(field.tool)

    def read_or_borrow(
        self, scores: ScoreRow, slot: _Slot, transcript: Transcript, gene: Gene, variant: Variant
    ) -> bool:
        """Sets the tool's score, and says whether it is borrowed from other transcripts."""
        is_unlisted = slot.at < 0 and slot.count > 0
        if _gates_are_on:
            if self._read_usable(scores, slot, transcript, variant):
                return self.is_of_protein and (is_unlisted or scores.is_list(self.at))
            if self._is_blank_in(gene, variant):
                return False

        field = self.values.field
        whole = text_at(field.place, transcript, variant)
        own = item_in(whole, slot.at, slot.count)
        is_borrowed = self.is_of_protein and (is_unlisted or SEPARATORS.search(own) is not None)
        for text in ownership.where_to_look(own, whole, field.scope, self.column, transcript, gene):
            if (score := self.values.read(text)) is not NOTHING:
                scores[self.at] = score
                return is_borrowed
            is_borrowed = True
        return False

    def _read_usable(
        self, scores: ScoreRow, slot: _Slot, transcript: Transcript, variant: Variant
    ) -> bool:
        if self.column < 0:
            return scores.read_text(self.at, variant.values.get(self.key, ""), slot.at, slot.count)
        return transcript.is_whole() and scores.read_cell(
            self.at, transcript, self.column, slot.at, slot.count
        )

    def _is_blank_in(self, gene: Gene, variant: Variant) -> bool:
        if self.column < 0:
            return is_blank(variant.values.get(self.key, ""))
        return _is_blank_column(gene, self.column)


def text_at(place: Place, transcript: Transcript, variant: Variant) -> str:
    """A field's text. It is empty in an entry that does not fit its header."""
    if place.field < 0:
        return variant.values.get(place.name, "")
    return transcript.text(place.field) if transcript.is_whole() else ""


def _is_blank_column(gene: Gene, column: Column) -> bool:
    transcript: Transcript
    for transcript in gene.transcripts:  # noqa: SIM110 (a loop compiles, and a generator does not)
        if not transcript.is_blank(column):
            return False
    return True


@cached(1)
def _are_all_blank(variant: Variant, columns: tuple[int, ...]) -> bool:
    for gene in variant.genes.values():
        for column in columns:
            if not _is_blank_column(gene, column):
                return False
    return True


@cached(1)
def _sole_change(variant: Variant) -> str:
    """The one substitution that the allele makes on every transcript, or else nothing."""
    sole = traits = None
    is_changed = False
    gene: Gene
    transcript: Transcript
    for gene in variant.genes.values():
        for transcript in gene.transcripts:
            if transcript.traits is not traits:
                traits = transcript.traits
                is_changed = traits.kind in CHANGES_AN_AMINO_ACID
            if is_changed:
                change = _substitution(transcript)
                if sole is not None and change != sole:
                    return ""
                sole = change
    return sole or ""


def _substitution(transcript: Transcript) -> str:
    """A transcript's `change`, if that is the same at any residue, and so can be cached."""
    change: str = _by_amino_acids.of(transcript) or _by_name.of(transcript)
    return change


def _change_at_any_residue(amino_acids: str, masked_hgvsp: str = "") -> str:
    """A change, unless it names a position, as a longer one does."""
    change = change_in(amino_acids, masked_hgvsp)
    return "" if "0" in change else change


_by_amino_acids = CellCache(_change_at_any_residue, [Field.AMINO_ACIDS])
_by_name = CellCache(_change_at_any_residue, [Field.AMINO_ACIDS, Field.HGVSP], [Field.HGVSP])


@cached(4)
def _stated_by(*places: Place) -> CellCache:
    return CellCache(_paired, [place.field for place in places])


@cached(1024)
def _paired(references: str, alternates: str) -> list[str]:
    before = SEPARATORS.split(references)[:_MOST_STATED_CHANGES]
    after = SEPARATORS.split(alternates)[:_MOST_STATED_CHANGES]
    pairs = zip(before, after, strict=True) if len(before) == len(after) else product(before, after)
    return [plain_change(f"{a}/{b}") for a, b in pairs if a.strip(".") and b.strip(".")]
