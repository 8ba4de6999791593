"""Which field each tool is read from, and why its look-alikes are not."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg.config.schema import FieldSection, ToolSection, parse_caps
from vep_acmg.model import FILE
from vep_acmg.readers.dialects import detect_dialects
from vep_acmg.readers.entries import Dialect
from vep_acmg.readers.header import Header
from vep_acmg.readers.places import UNKNOWN_MATCH, Place, Places, column_places, vcf_places
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.splicing import heeds_lookalikes, may_say_yes_or_no
from vep_acmg.rules.tools import SPLICE_TOOL, Caps
from vep_acmg.scores import splice_names

if TYPE_CHECKING:
    from vep_acmg.scores.lookup import Lookup


class ScoreField(Struct, frozen=True):
    """Where an input has one tool's score, and how it is to be read."""

    tool: str
    places: tuple[Place, ...]  # Several where the score is the largest of them, or their ratio.
    scope: str
    spec: FieldSection
    missing: frozenset[str]
    caps: Caps
    aligned: bool  # A list in it has one slot per transcript of dbNSFP's list.
    by_row: bool  # It is from a row of dbNSFP, which is for one amino-acid change.
    unmatched: bool  # A column that its annotator may have copied to every entry.
    may_say_yes_or_no: bool = False  # By a bare 1 or 0, as `SpliceAI_masked` may.
    symbol: Place | None = None
    parts: tuple[str, ...] = ()  # The tools that it is computed from; it then has no real place.

    @property
    def place(self) -> Place:
        return self.places[0]

    def __str__(self) -> str:
        return ",".join(map(str, self.places))


class Layout:
    """Where an input keeps its consequences and its scores.

    `mentions` tells whether what the input says of itself, such as its header, matches a pattern.
    """

    def __init__(
        self,
        dialects: Sequence[Dialect],
        places: Iterable[Place],
        tools: Mapping[str, ToolSection],
        mentions: Callable[[str], bool] = lambda pattern: not pattern,
    ) -> None:
        self.dialects, self.dialect = dialects, dialects[0]
        self.places, self.tools, self.mentions = Places(places), tools, mentions
        self._refused: dict[Place, tuple[str, str]] = {}
        found = map(self._find, _splice_tool_last(tools))
        by_tool = {fields[0].tool: fields for fields in found if fields}
        if more := self._more_splice_fields(by_tool.get(SPLICE_TOOL, [])):
            by_tool.setdefault(SPLICE_TOOL, []).extend(more)
        self.fields = {tool: first for tool, (first, *_) in by_tool.items()}
        self.splice_fields = by_tool.get(SPLICE_TOOL, [])  # Unlike any other tool's, all are read.
        self.add_computed()

        # dbNSFP's list of transcripts, and its `aaref` and `aaalt`: True as columns, False in INFO.
        names = vocabulary().dbnsfp
        self.transcripts = self._dbnsfp(names.transcripts)
        before, after = (self._dbnsfp(names.change[side]) for side in ("reference", "alternate"))
        self.stated_changes = {key: (before[key], after[key]) for key in before if key in after}
        self.lookup: Lookup | None = None
        self.file_fields: dict[str, ScoreField] = {}  # Also among `fields`, if the input has none.
        self.splice_lookalikes = list(self._splice_lookalikes())
        self.heeds_lookalikes = SPLICE_TOOL in tools and heeds_lookalikes(
            bool(tools[SPLICE_TOOL].field), is_in_input=bool(self.splice_fields)
        )

    @classmethod
    def of_vcf(
        cls, header: Header, tools: Mapping[str, ToolSection], assume_missense: bool = False
    ) -> "Layout":
        dialects = detect_dialects(header, assume_missense, partial(_merit, tools))
        return cls(dialects, vcf_places(header, dialects), tools, header.mentions)

    def add_computed(self) -> None:
        """Adds the tools that are computed from others, where the input has those."""
        for name, tool in self.tools.items():
            if (parts := tuple(tool.sum_of)) and self.fields.keys() >= set(parts):
                field = self.field_at(name, Place("sum", "+".join(parts)))
                self.fields[name] = replace(field, parts=parts)

    def with_files(self, lookup: "Lookup | None") -> "Layout":
        """Adds the tools of score files, and those that are computed from them."""
        if not lookup:
            return self
        self.lookup = lookup
        for tool in lookup.tools:
            if tool in self.tools:
                places = tuple(Place(FILE, name) for name in lookup.names_for(tool))
                self.file_fields[tool] = self._field(tool, FieldSection(tool), places)
        fields = self.file_fields | self.fields
        for tool, section in self.tools.items():
            if section.ratio_of and fields.keys() >= set(section.ratio_of):
                places = tuple(fields[part].place for part in section.ratio_of)
                fields.setdefault(tool, self._field(tool, FieldSection(tool), places))
        self.fields = {t: fields[t] for t in _splice_tool_last(self.tools) if t in fields}
        self.add_computed()
        return self

    def places_read(self) -> list[Place]:
        places = [p for field in self._every_field() for p in (*field.places, field.symbol) if p]
        places = [place for place in places if place.container != FILE]
        if self.heeds_lookalikes:
            places += [field.place for field in self.splice_lookalikes]
        changes = (place for pair in self.stated_changes.values() for place in pair)
        return list(dict.fromkeys([*places, *self.transcripts.values(), *changes]))

    def places_by_alt(self) -> list[Place]:
        """The places read, less SpliceAI's packed ones, which scores/splicing.py takes apart."""
        packed = [field.place for field in self.splice_fields if field.spec.packed]
        packed += [field.place for field in self.splice_lookalikes if field.width]
        return [place for place in self.places_read() if place not in packed]

    def source_of(self, tool: str) -> str:
        fields = self.splice_fields if tool == SPLICE_TOOL else [self.fields[tool]]
        in_files = [self.file_fields[tool]] if tool in self.file_fields else []
        return ",".join(dict.fromkeys(map(str, [*in_files, *fields])))

    def info_keys(self) -> list[str]:
        tables = [key for dialect in self.dialects for key in dialect.info_keys]
        if self.lookup:
            tables += self.lookup.info_keys
        return list(dict.fromkeys([*tables, *(p.name for p in self.places_read() if p.field < 0)]))

    def ignored(self) -> Iterator[tuple[Place, str, str]]:
        """Each field that resembles a tool's but is not read, with the tool and the reason."""
        used = {
            p.name: (f.tool, p) for f in self._every_field() for p in (*f.places, f.symbol) if p
        }
        for place in self.places.all:
            tool, namesake = used.get(place.name, ("", None))
            if not namesake:
                if why := self._refused.get(place) or self._alike(place):
                    yield place, *why
            # A --custom column shares its declaration with a tag that is never filled.
            elif place.declaration != namesake.declaration:
                yield place, tool, place.unusable or f"{namesake} is preferred"

    def _splice_lookalikes(self) -> Iterator[splice_names.Lookalike]:
        """The fields that look like scores of SpliceAI's, and are not read."""
        read = {name for field in self.splice_fields for name in map(str, field.places)}
        for field in self.splice_fields:
            read |= {f"{field.place.name}/{part}" for part in field.spec.largest_of}
        read |= {str(place) for field in self._every_field() for place in field.places}

        def is_lookalike(place: Place) -> bool:
            is_alike = splice_names.looks_like_spliceai(place.name, place.declaration)
            return is_alike and str(place) not in read and not place.is_id_column

        yield from map(splice_names.lookalike_at, filter(is_lookalike, self.places.all))
        for dialect in self.dialects[1:]:
            for column in filter(is_lookalike, column_places(dialect, {}, {})):
                yield splice_names.lookalike_in_another_table(dialect, column)

    def _more_splice_fields(self, listed: list[ScoreField]) -> list[ScoreField]:
        """SpliceAI's fields under other names than the config's, unless it names just one."""
        if SPLICE_TOOL not in self.tools or self.tools[SPLICE_TOOL].field:
            return []
        taken = {place for field in listed for place in field.places}
        named = {tool.field for tool in self.tools.values()}
        free = [
            place
            for place in self.places.all
            if not (place in taken or place.unusable or {place.name, str(place)} & named)
        ]
        found = [*splice_names.fields_by_pattern(free, self.places.all)]
        for dialect in self.dialects[1:]:
            if dialect.key and not dialect.entries:
                found += splice_names.in_another_table(dialect, [*column_places(dialect, {}, {})])
        return [
            replace(self._field(SPLICE_TOOL, spec, places), symbol=symbol)
            for spec, places, symbol in found
        ]

    def _every_field(self) -> list[ScoreField]:
        fields = [*(f for f in self.fields.values() if not f.parts), *self.splice_fields[1:]]
        return [field for field in fields if field is not self.file_fields.get(field.tool)]

    def _dbnsfp(self, column: str) -> dict[bool, Place]:
        places = (p for p in self.places.all if vocabulary().bare_name(p.name) == column)
        return {place.field >= 0: place for place in places}

    def _find(self, name: str) -> list[ScoreField]:
        tool = self.tools[name]
        specs = _specs(tool)
        if tool.ratio_of:
            parts = tuple(field.place for part in tool.ratio_of for field in self._find(part)[:1])
            return [self._field(name, FieldSection(name), parts)] if len(parts) == 2 else []
        if tool.field:
            place = self.places.named(tool.field)
            if place and name == SPLICE_TOOL and (deltas := self._delta_set_of(place)):
                return [deltas]
            place = _vouched_for(place) if place else None
            if place and _is_loose(name, tool, place):
                self._refused[place] = name, place.any_allele
                return []
            return [self._field(name, self._spec_of(place, specs), (place,))] if place else []
        chosen: list[ScoreField] = []
        for spec in specs:
            wanted = spec.largest_of if spec.largest_of and not spec.packed else [spec.name]
            for places in zip(*map(self.places.all_known_as, wanted), strict=False):
                is_taken = any(field.places == places for field in chosen)
                if is_taken or (spec.entries_only and places[0].field < 0):
                    continue
                preferred = chosen[0] if chosen and name != SPLICE_TOOL else None
                if objection := self._objection(name, spec, places[0], preferred):
                    self._refused |= dict.fromkeys(places, (name, objection))
                else:
                    chosen.append(self._field(name, spec, places))
        return chosen

    def _delta_set_of(self, named: Place) -> ScoreField | None:
        """The set that a named delta score is in. Alone, a low one would hide a high one."""
        beside = [place for place in self.places.all if place.container == named.container]
        for spec, places, symbol in splice_names.delta_sets(beside, beside):
            if named in places:
                vouched = tuple(map(_vouched_for, places))
                return replace(self._field(SPLICE_TOOL, spec, vouched), symbol=symbol)
        return None

    def _spec_of(self, place: Place, specs: list[FieldSection]) -> FieldSection:
        """What is known of a field that the user names, such as the cap on VEP's SIFT."""
        fitting = [
            spec
            for spec in specs
            if (spec.packed and all(part in place.declaration for part in spec.largest_of))
            or str(self.places.known_as(spec.name)) == str(place)
        ]
        return min(fitting, key=self._ruled_out, default=FieldSection(place.name))

    def _ruled_out(self, spec: FieldSection) -> str:
        reasons = spec.unless_header.items()
        return next((why for text, why in reasons if self.mentions(re.escape(text))), "")

    def _objection(
        self, name: str, spec: FieldSection, place: Place, chosen: ScoreField | None
    ) -> str:
        if reason := self._ruled_out(spec):
            return reason
        if _is_loose(name, self.tools[name], place):
            return place.any_allele
        if place.merged and self.tools[name].scope == "protein":
            return "vcfanno merged, or chose among, the values of several transcripts"
        return place.unusable or (f"{chosen} is preferred" if chosen else "")

    def field_at(self, tool: str, place: Place) -> ScoreField:
        """The field at a place that is known to hold the tool's score as one plain value."""
        return self._field(tool, FieldSection(place.name), (place,))

    def _field(self, name: str, spec: FieldSection, places: tuple[Place, ...]) -> ScoreField:
        tool, names, place = self.tools[name], vocabulary(), places[0]
        column = names.bare_name(place.name)
        is_custom = place.field >= 0 and place.per_record
        of_protein = tool.scope == "protein" and not is_custom
        by_row = column in (*names.dbnsfp.per_transcript, *names.dbnsfp.per_change)
        aligned = column in names.dbnsfp.per_transcript or bool(tool.field)
        if (pattern := names.dbnsfp.unaligned.get(column)) is not None:
            aligned = not self.mentions(pattern)
        if spec.packed and "|" in place.declaration:  # The header knows the order best.
            declared = re.findall(r"\w+(?:\|\w+)+", place.declaration)[-1:]
            if declared and set(parts := declared[0].split("|")) >= set(spec.largest_of):
                spec = replace(spec, packed=parts)
        is_text = bool(spec.packed) and "Type=Float" not in place.declaration
        if spec.packed and "|" not in place.declaration and place.per_alt:
            spec = FieldSection(spec.name)  # One number for each ALT.
        symbols = self.places.all_known_as(spec.symbol) if spec.symbol and not spec.packed else []
        may_be_copied = bool(tool.field) or column in names.copied_to_entries
        return ScoreField(
            name,
            places,
            tool.scope,
            spec,
            missing=tool.missing_words().union(spec.missing),
            caps=parse_caps(spec.max_strength),
            aligned=of_protein and aligned,
            by_row=of_protein and by_row,
            unmatched=of_protein and may_be_copied and not by_row,
            may_say_yes_or_no=is_text and may_say_yes_or_no(splice_names.squeezed(place.name)),
            symbol=next((p for p in symbols if (p.field < 0) == (place.field < 0)), None),
        )

    def _alike(self, place: Place) -> tuple[str, str] | None:
        name = vocabulary().bare_name(place.name).lower()
        endings = vocabulary().not_scores.items()
        no_score = next((reason for ending, reason in endings if name.endswith(ending)), "")
        for tool, section in self.tools.items():
            for pattern, reason in section.lookalikes.items():
                if fnmatchcase(name, pattern.lower()):
                    return tool, no_score or reason
        for tool in self.tools:
            if len(tool) > 2 and re.search(rf"(?<![a-z]){re.escape(tool.lower())}(?![a-z])", name):
                unknown = "not a field known to hold the calibrated score"
                return tool, no_score or place.unusable or unknown
        return None


def _splice_tool_last(tools: Iterable[str]) -> list[str]:
    return sorted(tools, key=lambda name: name == SPLICE_TOOL)


def _is_loose(name: str, tool: ToolSection, place: Place) -> bool:
    """Whether it may be another allele's. SpliceAI is read even so, as a high score bars BP4."""
    return bool(place.any_allele) and tool.scope != "position" and name != SPLICE_TOOL


def _merit(tools: Mapping[str, ToolSection], dialect: Dialect) -> tuple[int, ...]:
    """A dialect's rank: first by the fields that the user names, and then by its plugins."""
    columns = {name for column in dialect.columns for name in (column, f"{dialect.key}/{column}")}
    specs = [spec for tool in tools.values() for spec in _specs(tool)]
    present = [spec for spec in specs if not columns.isdisjoint([spec.name, *spec.largest_of])]
    named = sum(tool.field in columns for tool in tools.values() if tool.field)
    return named, sum(not spec.entries_only for spec in present), len(present)


def _specs(tool: ToolSection) -> list[FieldSection]:
    return [FieldSection(spec) if isinstance(spec, str) else spec for spec in tool.fields]


def _vouched_for(place: Place) -> Place:
    """A field that the user names, and so vouches for, unless its match is known to be loose."""
    return replace(place, any_allele="") if place.any_allele == UNKNOWN_MATCH else place
