"""The layouts of score files, from score-files.yaml."""

from collections.abc import Iterable, Sequence
from functools import cache

import msgspec
from msgspec import Struct

from vep_acmg.config.preparsed import read_config
from vep_acmg.shipped import SCORE_FILES


class Packed(Struct):
    """An INFO tag that has several scores for each allele and gene."""

    key: str
    parts: list[str]
    allele: str
    gene: str
    scores: list[str]


class FileKind(Struct, forbid_unknown_fields=True):
    name: str
    places: dict[str, tuple[str, str]]
    alleles: tuple[str, str]
    scores: dict[str, str]
    change: list[str] = []
    transcripts: str = ""
    build_column: str = ""
    usual_build: str = ""
    also: list[str] = []
    optional: list[str] = []
    declares: str = ""
    for_any_transcript: list[str] = []
    packed: Packed | None = None
    is_a_labs: bool = False  # Its cells are read as a spreadsheet may have saved them.

    def fits(self, header: str, columns: "Columns") -> bool:
        named = {*self.alleles, *self.change, *self.also, self.transcripts, self.build_column}
        return (
            self.declares in header
            and columns.has_all(named - {"", *self.optional})
            and any(map(columns.has_all, self.places.values()))
            and columns.first(self.scores.values()) >= 0
        )


class Layouts(Struct, forbid_unknown_fields=True):
    kinds: list[FileKind]
    refused: dict[str, str]
    table: dict[str, list[str]]
    table_tools: dict[str, list[str]]
    builds: dict[str, str]
    build_lines: list[str]


class Columns:
    """A header's names, found in any letter case."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = [name.strip().lstrip("#").strip() for name in names]
        self._places = {_key(name): at for at, name in reversed(list(enumerate(self.names)))}

    def first(self, names: Iterable[str]) -> int:
        """Where the first of these is that there is, or -1."""
        return next((self._places[key] for key in map(_key, names) if key in self._places), -1)

    def has_all(self, names: Iterable[str]) -> bool:
        return all(_key(name) in self._places for name in names)


def _key(name: str) -> str:
    return "_".join(name.casefold().split())


@cache
def layouts() -> Layouts:
    return msgspec.convert(read_config(SCORE_FILES), Layouts, strict=False)
