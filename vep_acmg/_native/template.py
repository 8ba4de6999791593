"""Fills templates of text from a record's verdicts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import cython
from cython.cimports.cpython.tuple import PyTuple_New
from cython.cimports.vep_acmg._native.objects import cached, set_item
from cython.cimports.vep_acmg._native.rows import Fields, fields_of
from cython.cimports.vep_acmg._native.spans import count, span_of
from cython.cimports.vep_acmg._native.text import Text, new_text
from cython.cimports.vep_acmg._native.walk import Choice, Verdict


@cython.cclass
class Piece:
    """Some of an entry's cells."""

    @cython.cfunc
    def write(self, text: Text, alt: str, choice: Choice) -> cython.int:
        raise NotImplementedError


@cython.cclass
class Alt(Piece):
    @cython.cfunc
    def write(self, text: Text, alt: str, choice: Choice) -> cython.int:
        return text.add_str(alt, b"|")


@cython.cclass
class RowCells(Piece):
    fields: Fields

    def __init__(self, fields: Sequence[int]) -> None:
        self.fields = fields_of(fields)

    @cython.cfunc
    def write(self, text: Text, alt: str, choice: Choice) -> cython.int:
        return choice.row.gather(text, cython.address(self.fields), b"|")


@cython.cclass
class ByLabel(Piece):
    """The piece that the row's label calls for."""

    pieces: Mapping[Any, Piece]

    def __init__(self, pieces: Mapping[Any, Piece]) -> None:
        self.pieces = pieces

    @cython.cfunc
    def write(self, text: Text, alt: str, choice: Choice) -> cython.int:
        piece: Piece = cached(self.pieces, choice.row.label)
        return piece.write(text, alt, choice)


@cython.cclass
class OutcomeCells(Piece):
    texts: Mapping[Any, str]

    def __init__(self, texts: Mapping[Any, str]) -> None:
        self.texts = texts

    @cython.cfunc
    def write(self, text: Text, alt: str, choice: Choice) -> cython.int:
        return text.add_str(cached(self.texts, choice.outcome), b"|")


@cython.cclass
class ValueCells(Piece):
    """Each value's text, and its band's code."""

    @cython.cfunc
    def write(self, text: Text, alt: str, choice: Choice) -> cython.int:
        return choice.values.gather(text)


@cython.final
@cython.cclass
class Template:
    """A record's text: a heading, a name for each ALT, `middle`, and an entry for each choice.

    `headings` are by the tuple of the ALTs' outcomes, with None where an ALT has no verdict.
    Commas part the names and the entries, and bars the cells of an entry's pieces.
    """

    headings: Mapping[tuple[Any, ...], str]
    middle: str
    pieces: list[Piece]

    def __init__(
        self, headings: Mapping[tuple[Any, ...], str], middle: str, pieces: Sequence[Piece]
    ) -> None:
        self.headings, self.middle, self.pieces = headings, middle, list(pieces)

    def entry(self, alt: str, choice: Choice) -> str:
        text = new_text()
        self.write_entry(text, alt, choice)
        return text.joined()

    def text(self, record: Any, verdicts: list[Any]) -> str:
        """Empty if there is no verdict."""
        if not verdicts:
            return ""
        alts = span_of(record.alt)
        size = 1 + count(alts.start, alts.end, b",")
        by_alt: list[Any] = [None] * size
        verdict: Verdict
        for verdict in verdicts:
            if not 0 <= verdict.part.index < size:
                raise IndexError(verdict.part.index)
            by_alt[verdict.part.index] = verdict
        outcomes: tuple[Any, ...] = PyTuple_New(size)
        for at in range(size):
            verdict = by_alt[at]
            set_item(outcomes, at, None if verdict is None else verdict.outcome)
        text = new_text()
        text.add_str(cached(self.headings, outcomes), 0)
        for at in range(size):
            verdict = by_alt[at]
            name = "." if verdict is None else verdict.name or "."
            text.add_str(name, ord(",") if at + 1 < size else 0)
        text.add_str(self.middle, 0)
        for verdict in verdicts:
            for choice in verdict.choices:
                self.write_entry(text, verdict.part.alt, choice)
        return text.joined()

    @cython.cfunc
    def write_entry(self, text: Text, alt: str, choice: Choice) -> cython.int:
        """And a comma."""
        piece: Piece
        first = text.size
        for piece in self.pieces:
            piece.write(text, alt, choice)
        text.size -= text.size > first
        return text.add_str("", b",")
