"""Reads SpliceAI's fields. rules/splicing.py says which of their scores is a gene's.

The file is compiled, with the C types of splicing.pxd.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec.structs import replace

from vep_acmg.model import BAD, DOUBTFUL, HIGH_PERCENTAGE, NOTHING, Gene, Score, Transcript, Variant
from vep_acmg.readers.vocabulary import SEPARATORS
from vep_acmg.rules import splicing
from vep_acmg.rules.splicing import ANY_ALT, Attribution, Named
from vep_acmg.rules.tools import Tool, share_of_percentages
from vep_acmg.scores.bands import ValueReader
from vep_acmg.scores.splice_names import Lookalike
from vep_acmg.shortcuts import cached

_IN_ORDER = tuple(range(6))
_is_numbers = re.compile(r"[-+.0-9eE&,]+").fullmatch
_DECIMAL_COMMA = re.compile(r"^0,(?=[2-9]$)")


class SpliceField:
    """One of SpliceAI's fields: four columns, four INFO tags, or a value that packs them all."""

    def __init__(self, values: ValueReader, has_table: bool) -> None:
        self._has_table = has_table  # The consequences are in one that names their alleles.
        self._values, self._field, spec = values, values.field, values.field.spec
        self.columns = tuple(place.field for place in self._field.places)
        self.symbol_column = self._field.symbol.field if self._field.symbol else -1
        # The delta scores that the input lacks. Without them, only a high score is certain.
        self._absent = [] if spec.packed else [""] * (len(spec.largest_of) - len(self.columns))
        self.is_per_entry = not (self._field.place.per_record or spec.packed or self._absent)
        self._is_table = "Consequence" in spec.packed  # A second one, with VEP's own alleles.
        parts = [spec.allele, spec.symbol, *spec.largest_of]
        self._parts = tuple(spec.packed.index(p) if p in spec.packed else -1 for p in parts)
        self._width = len(spec.packed)
        self._tag = self._field.place.name if spec.packed and self._field.place.field < 0 else ""
        self._may_say_yes_or_no = self._field.may_say_yes_or_no
        # Each is asked again for every gene of a variant, or for every ALT of a record.
        self._attribution = cached(1)(self._attribute)
        self._plain_by_gene = cached(1)(self._read_plain_by_gene)
        self._plain_by_alt = cached(1)(self._read_plain_by_alt)
        self._by_alt = cached(1)(self._unpack)
        self._listed = cached(1024)(self._read_lists)  # Scores have only two decimals.

    def read(self, transcript: Transcript, gene: Gene, variant: Variant) -> Score:
        """The gene's score in this field."""
        if self._tag and not self._is_table and (plain := self._plain_by_gene(variant)) is not None:
            return plain.get(gene.name, NOTHING)
        if self.is_per_entry and (own := self._in_own_entry(transcript, gene)) is not NOTHING:
            return own
        found = self._attribution(variant)
        return splicing.score_in_gene(found, transcript, gene, variant, self._values.combine)

    def _in_own_entry(self, transcript: Transcript, gene: Gene) -> Score:
        if transcript.is_whole() and splicing.is_entrys_own(transcript[self.symbol_column], gene):
            deltas = [transcript[column] for column in self.columns]
            if "&" not in "".join(deltas):
                return largest_of(self._values, deltas)
        return NOTHING

    def _read_plain_by_gene(self, variant: Variant) -> dict[str, Score] | None:
        """The tag's scores, where they pass the gate of `are_all_for_its_genes`."""
        text = variant.locus.info.get(self._tag)
        if text is None:
            return {}
        by_alt: dict[str, dict[str, Score]] = self._plain_by_alt(text, variant.locus.alt)
        if by_gene := by_alt.get(variant.alt):
            return by_gene if splicing.are_all_for_its_genes(by_gene, variant) else None
        return {} if by_alt and self._has_table and not variant.is_merged else None

    def _read_plain_by_alt(self, text: str, alts: str) -> dict[str, dict[str, Score]]:
        """The tag's scores if they are all plain numbers for the record's own ALTs."""
        by_alt: dict[str, dict[str, Score]]
        by_alt = self._values.bins.largest_by_keys(text, self._width, self._parts)
        own = alts.split(",")
        for alt in by_alt:
            if alt not in own:
                return {}
        return by_alt

    def _attribute(self, variant: Variant) -> Attribution:
        return splicing.attribute(self._all(variant), variant, self._values.combine)

    def _all(self, variant: Variant) -> Iterator[Named]:
        """Every score that the field has for a variant, under its name."""
        field, locus = self._field, variant.locus
        if self._tag:
            is_this_alts = "," not in locus.alt and not variant.is_split_off
            yield from self._packed(locus.info.get(self._tag, ""), variant, is_this_alts)
        elif field.place.field < 0:
            texts = [variant.values.get(place.name, "") for place in field.places]
            symbols = variant.values.get(field.symbol.name, "") if field.symbol else ""
            is_this_alts = all(variant.owns(place.name) for place in field.places)
            for name, score in self._listed(symbols, *texts):
                yield name if is_this_alts else ANY_ALT, score
        else:
            for gene in variant.genes.values():
                owner = "" if field.place.per_record else gene.name
                for transcript in gene.transcripts:
                    for name, score in self._in_entry(transcript, variant):
                        yield ANY_ALT if field.place.any_allele else name or owner, score

    def _in_entry(self, transcript: Transcript, variant: Variant) -> Sequence[Named]:
        texts = [transcript[column] for column in self.columns]
        if not (any(texts) and transcript.is_whole()):
            return ()
        if self._width:
            return self._packed(texts[0], variant, is_this_alts=True)
        return self._listed(transcript[self.symbol_column], *texts)

    def _read_lists(self, symbols: str, *deltas: str) -> list[Named]:
        """Each delta score, and the symbols, may be a list with an item per gene."""
        if self._may_say_yes_or_no and deltas[0] in splicing.IF_YES_OR_NO:
            return [("", splicing.IF_YES_OR_NO[deltas[0]])]
        # 0,8 is no list of scores. Its comma is marked as a typed decimal comma is.
        texts = [_DECIMAL_COMMA.sub("0?", text) for text in deltas]
        items = list(zip_longest(*map(SEPARATORS.split, texts + self._absent), fillvalue=""))
        names = SEPARATORS.split(symbols)
        if len(names) != len(items):
            names = (names if len(names) == 1 else [""]) * len(items)
        return list(zip(names, [largest_of(self._values, each) for each in items], strict=True))

    def _packed(self, text: str, variant: Variant, is_this_alts: bool) -> list[Named]:
        """The items of a packed value. `is_this_alts` says whose a bare number is."""
        if _is_numbers(text):
            return [("" if is_this_alts else ANY_ALT, s) for _, s in self._listed("", text)]
        return splicing.scores_of_alt(
            self._by_alt(text),
            variant,
            is_trimmed=self._is_table,
            entries_name_alts=self._has_table,
        )

    def _unpack(self, text: str) -> dict[str, list[Named]]:
        """The items by ALT. One of the wrong length is under no ALT, as it may be any's."""
        by_alt: dict[str, list[Named]] = {}
        for packed in (each for each in text.split(",") if each not in self._field.missing):
            items = packed if self._is_table else packed.replace("&", "|")
            cells = items.replace("\t", "|").split("|")
            broken = self._broken(cells) if len(cells) % self._width else None
            for start in range(0, len(cells), self._width):
                item = cells[start : start + self._width] + [""] * self._width
                alt, name, *deltas = [item[part] for part in self._parts]
                named = name, broken or largest_of(self._values, deltas)
                by_alt.setdefault("" if broken else alt.upper(), []).append(named)
        return by_alt

    def _broken(self, cells: list[str]) -> Score:
        """The score of an item of the wrong length."""
        read, text = self._values.read_one, " ".join(cells).replace("?", ",")
        score = splicing.if_misshapen([*map(read, cells)], text, self._values.scale.tool)
        return score or replace(read("_".join(cells) + "_"), band=BAD)


def shows_high_score(
    field: Lookalike, tool: Tool, transcript: Transcript, gene: Gene, variant: Variant
) -> bool:
    """Whether a field that only looks like SpliceAI's has a high score for an allele in a gene."""
    place = field.place
    if place.field >= 0:
        texts = {transcript[place.field], *(each[place.field] for each in gene.transcripts)}
    elif field.width:
        texts = set(_cells_like_scores(field, variant))
    else:
        texts = {variant.values.get(place.name, "")}
    return any(_is_high_in_lookalike(text, tool) for text in texts if text)


_is_high_in_lookalike = cached(1024)(splicing.high_scores_in_lookalike)


def _cells_like_scores(field: Lookalike, variant: Variant) -> Iterator[str]:
    """Those cells of a tag's items that may be scores, unless the item is another SNV's."""
    other_alts = set(variant.locus.alt.upper().split(",")) - {variant.alt.upper()}
    are_snvs = all(len(each) == 1 for each in (variant.locus.ref, variant.alt, *other_alts))
    for item in re.split("[,\t]", variant.locus.info.get(field.place.name, "")):
        cells = item.split("|")
        if len(cells) != field.width:
            yield item
        elif not (are_snvs and field.allele >= 0 and cells[field.allele].upper() in other_alts):
            yield from (cells[at] for at in field.scores)


def largest_of(values: ValueReader, deltas: Sequence[str]) -> Score:
    """The one score that the texts of the delta scores amount to."""
    largest = splicing.largest_delta([*map(values.read_one, deltas)], values.scale.bands[-2])
    if largest.band is BAD:
        # A typed decimal comma has been made a question mark.
        texts = (text.replace("?", ",") for text in deltas)
        if any(splicing.high_scores_in(text, values.scale.tool) for text in texts):
            return HIGH_PERCENTAGE if share_of_percentages(deltas) else DOUBTFUL
    return largest


@cached(64)  # Most of a gene's rows have the same four zeros.
def _plain_in_file(text: str, values: ValueReader) -> dict[str, Score] | None:
    """A score file's scores by gene, if they are all plain numbers."""
    # As SpliceAI's tag has them, with an empty allele and no positions.
    packed = "|" + text.replace("/", "|").replace("&", ",|")
    by_gene: dict[str, Score] | None = values.bins.largest_by_keys(packed, 6, _IN_ORDER).get("")
    return by_gene


def looked_up(
    text: str, values: ValueReader, transcript: Transcript, gene: Gene, variant: Variant
) -> Score:
    """The gene's score among a score file's, which are like `GENE/0.1/0/0/0&OTHER/0/0/0/0`."""
    by_gene = _plain_in_file(text, values)
    if by_gene and splicing.are_all_for_its_genes(by_gene, variant):
        return by_gene.get(gene.name, NOTHING)
    items = (item.split("/") for item in text.split("&"))
    named = [(name, largest_of(values, deltas)) for name, *deltas in items]
    found = splicing.attribute(named, variant, values.combine)
    return splicing.score_in_gene(found, transcript, gene, variant, values.combine)
