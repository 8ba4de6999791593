"""The rows at a position of a BGZF file with a tabix index, found by searching its blocks.

An index leads only to a window of 16 kb, which can hold 49,000 rows. Here the window's blocks are
searched by the first row of each, and as a rule only one is inflated whole. Where rows are evenly
spread, the last look-up's block tells how many blocks further on the next one's lies.

The index and those first rows only steer. An answer always comes from adjoining blocks that pass
their checksums, and that hold a row before the position and a row after it, or an end of the file.
"""

import re
import struct
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from msgspec import Struct

from vep_acmg import shortcuts
from vep_acmg._native.sorted_rows import AFTER_ALL, BEFORE_ALL, CONTIG_STEP, RowKeys
from vep_acmg.errors import DataError
from vep_acmg.genetics.genome import plain_name
from vep_acmg.io.bgzf_blocks import BgzfBlocks
from vep_acmg.io.compression import last_text
from vep_acmg.io.tabix_index import Span, TabixIndex
from vep_acmg.shortcuts import cached

_TEXT_LIMIT = 16 << 20  # Bytes, for the rows at one position and their neighbours.
_INTERPOLATIONS = 3  # Then bisection, since rows that come in clusters mislead interpolation.
_MOST_SKIPPED = 32  # Blocks. Further off, a search is quicker than counting them.
_MISFITS = ValueError, LookupError, OverflowError, struct.error


class _Stretch(Struct, gc=False):
    """Whole lines from `start` to `end`, which include every row with a key between the two."""

    text: bytes = b""
    start: int = 0
    end: int = 0
    first_key: int = 0
    last_key: int = 0
    last_block: int = 0
    block_size: int = 0  # Of that block's text.


class Tabix:
    """An indexed file. `contigs` has its name for each plain name. Columns count from 0."""

    def __init__(self, path: Path, index: Path) -> None:
        self._name = path.name
        self._blocks = BgzfBlocks(path)
        try:
            ending = last_text(path)
        except DataError:
            raise DataError(f"{path} is damaged near its end") from None
        try:
            self._use(TabixIndex(index))
            self._check_starts()
            self._check_end(ending)
        except _MISFITS:
            raise self._stale() from None

    def _use(self, index: TabixIndex) -> None:
        self._index = index
        self.contig_column, self.position_column = index.contig_column, index.position_column
        self._bases = {name: rank * CONTIG_STEP for rank, name in enumerate(index.contigs)}
        self.contigs: dict[str, str] = {}
        self._spellings: dict[str, list[bytes]] = {}  # A joined file may have both 1 and chr1.
        for name in index.contigs:
            contig = plain_name(name.decode("latin-1"))
            self.contigs[contig] = name.decode("latin-1")
            self._spellings.setdefault(contig, []).append(name)
        self._start = min((part.start for part in index.contigs.values()), default=0)

        columns = self.contig_column, self.position_column
        self._keys = RowKeys(self._bases, *columns, index.comment)
        self._no_row = b"", index.comment  # The first byte of a line that is none.
        self._row_start = re.compile(
            rb"\n(?!%b)((?:[^\t\n]*+\t){%d}[^\t\n]*+)[\t\n]"
            % (re.escape(index.comment), max(columns))
        )
        self._first_key = cached(256)(self._glimpse_first_key)
        self._last_lines: list[str] = []
        self._stretch = _Stretch()  # That of the last look-up.

    def first_lines(self, count: int) -> list[str]:
        """The first rows, without the header and comments."""
        try:
            rows = self._rows_from(0, skip=self._index.header_lines)
            return [row.decode("latin-1") for row in islice(rows, count)]
        except _MISFITS:
            raise self._stale() from None

    def spread_lines(self) -> list[str]:
        """A sample from all over the file: each contig's first row, and the last of all."""
        try:
            rows = [next(self._rows_from(part.start)) for part in self._index.contigs.values()]
        except _MISFITS:
            raise self._stale() from None
        return [row.decode("latin-1") for row in rows] + self._last_lines

    def lines_at(self, contig: str, position: int) -> list[str]:
        return self.lines_between(contig, position, position)

    def lines_between(self, contig: str, first: int, last: int) -> list[str]:
        """The rows that start at these positions of a contig, which is given by its plain name."""
        lines: list[str] = []
        first = max(first, 1)
        if not first <= last < CONTIG_STEP // 2:
            return lines
        try:
            for name in self._spellings.get(contig, ()):
                base, stretch = self._bases[name], self._stretch
                key, end_key = base + first, base + last
                if key <= stretch.first_key or stretch.last_key <= end_key:
                    onward = self._read_onward(stretch, key, end_key) if shortcuts.ARE_ON else None
                    self._stretch = stretch = onward or self._search(name, first, last)
                lines += self._keys.rows(stretch.text, stretch.start, stretch.end, key, end_key)
        except _MISFITS:
            raise self._stale() from None
        return lines

    def _read_onward(self, last: _Stretch, key: int, end_key: int) -> _Stretch | None:
        """The block that the keys are in if the rows go on as evenly as the last ones, and do."""
        size, width = last.end - last.start, last.last_key - last.first_key
        if key <= last.last_key or width <= 0 or not last.block_size:
            return None
        skipped = (key - last.last_key) * size // (width * last.block_size)
        if skipped > _MOST_SKIPPED:
            return None
        middle = last.text.find(b"\n", last.start + size // 2) + 1
        halfway = self._keys.first(last.text, middle, last.end) - last.first_key
        if abs(2 * halfway - width) > width // 16 + 2:
            return None
        block = self._blocks.skip(last.last_block, skipped + 1)
        if block == self._blocks.size:
            return None
        text = self._blocks.text(block)
        start, end = text.find(b"\n") + 1, text.rfind(b"\n") + 1
        first_key, last_key = self._keys.first(text, start, end), self._keys.last(text, start, end)
        if first_key < key and end_key < last_key:
            return _Stretch(text, start, end, first_key, last_key, block, len(text))
        return None

    def _search(self, name: bytes, first: int, last: int) -> _Stretch:
        base, span = self._bases[name], self._index.contigs[name].span(first)
        block = self._search_blocks(span, base, base + first)
        return self._read_around(block, span.start, base + first, base + last)

    def _search_blocks(self, span: Span, base: int, key: int) -> int:
        """The last block whose first row is before the key, or else the span's first block."""
        blocks = self._blocks
        low, low_key = span.start >> 16, base + span.first_position
        high, high_key = min((span.end >> 16) + 1, blocks.size), base + span.end_position
        following, is_high_proven, steps = blocks.after(low), False, 0
        while following < high or not is_high_proven:
            if following >= high:
                if self._first_key(following) >= key:
                    break
                # A long row has put the span's end too early.
                high, high_key, is_high_proven = blocks.size, AFTER_ALL, True
            if steps < _INTERPOLATIONS and low_key < high_key:
                guess = low + (high - low) * (key - low_key) // (high_key - low_key)
            else:
                guess = (following + high) // 2
            if guess < following and steps == 1 and self._reaches(low, key):
                break
            guess = min(guess, high - 1)
            block = blocks.around(guess, following) if guess > following else following
            if (first_key := self._first_key(block)) < key:
                low, low_key, following = block, first_key, blocks.after(block)
            else:
                high, high_key, is_high_proven = block, first_key, True
            steps += 1
        return low

    def _reaches(self, block: int, key: int) -> bool:
        """Whether a block has a row from the key on. If so, its text is needed next anyway."""
        text = self._blocks.text(block)
        return self._keys.last(text, text.find(b"\n") + 1, text.rfind(b"\n") + 1) >= key

    def _glimpse_first_key(self, block: int) -> int:
        """The key of the first row after the first line break, from a block on."""
        text = b""
        for piece in chain(self._blocks.glimpses_from(block), [b"\n"]):
            text += piece
            if match := self._row_start.search(text):
                return self._keys.of(match[1])
            line_break = text.rfind(b"\n")
            text = text[line_break:] if line_break >= 0 else b""
            self._check_size(text)
        return AFTER_ALL

    def _read_around(self, block: int, indexed_start: int, key: int, end_key: int) -> _Stretch:
        """The lines from a row before the key to a row after `end_key`.

        The index says that a line starts at `indexed_start`, and that earlier rows are before the
        key. So where the search has stayed in that block, one earlier row must be enough.
        """
        text = self._blocks.text(block)
        block_size = len(text)
        first_key = None  # It is known only where the text is known to start with a line.
        if block == indexed_start >> 16:
            earlier, first_key = self._lines_before(indexed_start)
            text = earlier + text[indexed_start & 0xFFFF :]
        while True:
            start = text.find(b"\n") + 1 if first_key is None else 0
            end = text.rfind(b"\n") + 1
            if (last_key := self._keys.last(text, start, end)) > end_key:
                break
            if (following := self._blocks.after(block)) == self._blocks.size:
                text += b"\n"
                end, last_key = len(text), AFTER_ALL
                break
            piece = self._blocks.text(following)
            text, block, block_size = text + piece, following, len(piece)
            self._check_size(text)
        if first_key is None:
            first_key = self._keys.first(text, start, end)
        if first_key >= key:
            raise ValueError("the index leads past the position")
        return _Stretch(text, start, end, first_key, last_key, block, block_size)

    def _lines_before(self, offset: int) -> tuple[bytes, int]:
        """Whole lines up to a virtual offset at which one must start, and their first row's key."""
        block = offset >> 16
        text = self._blocks.text(block)[: offset & 0xFFFF]
        if len(text) != offset & 0xFFFF:
            raise ValueError("an offset is past its block")
        while True:
            if text and not text.endswith(b"\n"):
                raise ValueError("an offset is inside a line")
            if block <= self._start >> 16:
                return text[self._start & 0xFFFF :], BEFORE_ALL
            start = text.find(b"\n") + 1
            if (first_key := self._keys.first(text, start, len(text))) != AFTER_ALL:
                return text[start:], first_key
            block = self._blocks.before(block)
            text = self._blocks.text(block) + text
            self._check_size(text)

    def _rows_from(self, offset: int, skip: int = 0) -> Iterator[bytes]:
        """The rows from a virtual offset on, after `skip` lines."""
        texts = self._blocks.texts_from(offset >> 16)
        first, rest = next(texts, b"")[offset & 0xFFFF :], b""
        for piece in chain([first], texts, [b"\n"]):
            text, start = rest + piece, 0
            while end := text.find(b"\n", start) + 1:
                line, start = text[start : end - 1].removesuffix(b"\r"), end
                if skip:
                    skip -= 1
                elif line[:1] not in self._no_row:
                    yield line
            rest = text[start:]
            self._check_size(rest)

    def _check_starts(self) -> None:
        """The index must lead to each contig's first row.

        Copying or downloading changes the files' dates, so those prove nothing.
        """
        indexed = self._rows_from(self._start) if self._bases else iter(())
        if self.first_lines(1) != [row.decode("latin-1") for row in islice(indexed, 1)]:
            raise ValueError("the index misses the first row")
        for rank, (name, part) in enumerate(self._index.contigs.items()):
            row = next(self._rows_from(part.start), b"")
            if _rank(self._keys.of(row)) != rank:
                raise ValueError(name)
            earlier, _ = self._lines_before(part.start)
            if rank and _rank(self._keys.last(earlier, 0, len(earlier))) != rank - 1:
                raise ValueError(name)

    def _check_end(self, ending: bytes) -> None:
        """The index must end where the rows do, and cover the last. `ending` is the last text."""
        if not self._bases:
            return
        name, part = next(reversed(self._index.contigs.items()))
        if any(self._rows_from(part.end)):
            raise ValueError("there are rows past the index's end")
        lines = ending + b"\n"
        last_key = self._keys.last(lines, lines.find(b"\n") + 1, len(lines))
        if last_key != BEFORE_ALL:  # Or else that row is too long to be found whole.
            position = last_key - self._bases[name]
            if _rank(last_key) != len(self._bases) - 1 or position >= part.end_position:
                raise ValueError("the index misses the last row")
            self._last_lines = self.lines_at(plain_name(name.decode("latin-1")), position)

    def _check_size(self, text: bytes) -> None:
        if len(text) > _TEXT_LIMIT:
            raise DataError(f"{self._name} has over {_TEXT_LIMIT >> 20} MiB at one position")

    def _stale(self) -> DataError:
        return DataError(
            f"{self._name} does not fit its index, which is out of date, or one of them is damaged",
            "; make the index again with tabix -f",
        )


def _rank(key: int) -> int:
    """The number of a key's contig. Rounded, since tabix lets a position be negative."""
    return (key + CONTIG_STEP // 2) // CONTIG_STEP
