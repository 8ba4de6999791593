"""A .tbi or .csi index, as far as it tells where to start looking for a position.

Its offsets are virtual: a block's offset in the file, times 2**16, plus an offset in its text.
A damaged index raises ValueError, IndexError or struct.error.
"""

import struct
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from vep_acmg.errors import DataError, UsageError
from vep_acmg.io.compression import inflate

_ZERO_BASED = 0x10000
_TBI_SHIFT, _TBI_DEPTH = 14, 5


class Span(NamedTuple):
    """Where the rows between two positions are likely to be.

    No row from `first_position` on lies before `start`. But `end` is no limit: it leads to the
    first row that reaches `end_position`, and with a long REF that row starts much earlier.
    """

    first_position: int
    start: int
    end_position: int
    end: int


class _Binning(NamedTuple):
    """The tree of bins, each with eight children. A leaf is a window of 2**shift bases."""

    shift: int
    depth: int
    is_csi: bool

    @property
    def summary_bin(self) -> int:
        """The number of a bin outside the tree, whose one chunk is the whole contig."""
        return ((1 << 3 * (self.depth + 1)) - 1) // 7 + 1

    @property
    def head_words(self) -> int:
        """The 32-bit words before a bin's chunks: its number, CSI's offset, and their count."""
        return 4 if self.is_csi else 2

    def positions(self, number: int) -> range:
        """The positions that a bin covers."""
        level = ((7 * number + 1).bit_length() - 1) // 3
        width = 1 << (self.shift + 3 * (self.depth - level))
        first = (number - (8**level - 1) // 7) * width + 1
        return range(first, first + width)


class ContigIndex:
    """One contig's part of an index. Its rows lie from `start` to `end`."""

    def __init__(self, words: memoryview, binning: _Binning) -> None:
        """`words` starts with that part, which is `word_count` long."""
        self._binning = binning
        places, bins_end = _bin_places(words, binning.head_words)
        summary_bin = binning.summary_bin
        summary = next((at for at in places if words[at] == summary_bin), None)
        if summary is None:  # Only htslib writes one.
            offsets = [offset for at in places for offset in self._chunks(words, at)]
            self.start, self.end = min(offsets), max(offsets)
        else:
            self.start, self.end = self._chunks(words, summary)[:2]

        if binning.is_csi:
            self.word_count = bins_end
            self._unparsed = words[:bins_end].tobytes()
        else:
            self.word_count = bins_end + 1 + 2 * words[bins_end]
            self._unparsed = words[bins_end + 1 : self.word_count].tobytes()
        if self.word_count > len(words):
            raise ValueError("the index ends early")

    def span(self, position: int) -> Span:
        positions, offsets = self._marks
        at = bisect_right(positions, position, hi=len(positions) - 1) - 1
        following = bisect_right(offsets, offsets[at], at + 1, len(offsets) - 1)
        return Span(positions[at], offsets[at], positions[following], offsets[following])

    @property
    def end_position(self) -> int:
        """A position that is past all of the contig's rows."""
        return self._marks[0][-1]

    @cached_property
    def _marks(self) -> tuple[Sequence[int], Sequence[int]]:
        """Rising positions, and for each the offset of the first row that reaches it."""
        marks, end_position = self._csi_marks() if self._binning.is_csi else self._tbi_marks()
        positions, offsets = array("Q", [0]), array("Q", [self.start])
        for position, offset in marks:
            if offset > self.end:
                raise ValueError("an offset is past its contig")
            if offset >= offsets[-1]:  # An unknown offset is written as 0.
                positions.append(position)
                offsets.append(offset)
        positions.append(end_position)
        offsets.append(self.end)
        return positions, offsets

    def _tbi_marks(self) -> tuple[Iterable[tuple[int, int]], int]:
        """The linear index, which has an offset for each window."""
        offsets = array("Q", self._unparsed)
        end_position = (len(offsets) << _TBI_SHIFT) + 1
        return zip(range(1, end_position, 1 << _TBI_SHIFT), offsets, strict=True), end_position

    def _csi_marks(self) -> tuple[Iterable[tuple[int, int]], int]:
        """The offset that each bin has for its first window, as CSI has no linear index."""
        words, binning = memoryview(self._unparsed).cast("I"), self._binning
        tree_end = binning.summary_bin - 1
        marks, end_position = [], 1
        for at in _bin_places(words, binning.head_words)[0]:
            if words[at] < tree_end:
                covered = binning.positions(words[at])
                marks.append((covered.start, words[at + 1] | words[at + 2] << 32))
                end_position = max(end_position, covered.stop)
        return sorted(marks), end_position

    def _chunks(self, words: memoryview, place: int) -> Sequence[int]:
        """The start and the end of each of a bin's chunks, in one list."""
        first = place + self._binning.head_words
        return array("Q", words[first : first + 4 * words[first - 1]].tobytes())


class TabixIndex:
    """A whole index. Columns count from 0, and `contigs` is in the order of the file."""

    def __init__(self, path: Path) -> None:
        data = _inflated(path)
        if data[:4] == b"TBI\1":
            binning, settings_at = _Binning(_TBI_SHIFT, _TBI_DEPTH, is_csi=False), 8
        elif data[:4] == b"CSI\1":
            shift, depth, settings_size = struct.unpack_from("<3I", data, 4)
            binning, settings_at = _Binning(shift, depth, is_csi=True), 16
            if shift + 3 * depth > 62:
                raise ValueError("the bins are too wide")
        else:
            raise ValueError("not an index")

        settings = struct.unpack_from("<7I", data, settings_at)
        preset, contig, position, _, comment, self.header_lines, names_size = settings
        if preset & _ZERO_BASED:
            raise UsageError(f"{path} counts positions from 0; make it again without -0 or -p bed")
        if contig == position or min(contig, position) < 1 or max(contig, position) > 0xFFFF:
            raise ValueError("impossible columns")
        self.contig_column: int = contig - 1
        self.position_column: int = position - 1
        self.comment = bytes([comment])

        names_at = settings_at + 28
        names = bytes(data[names_at : names_at + names_size]).split(b"\0")[:-1]
        if binning.is_csi:
            count_at = settings_at + settings_size
            contigs_at = count_at + 4
        else:
            count_at, contigs_at = 4, names_at + names_size
        (count,) = struct.unpack_from("<I", data, count_at)
        if count != len(names) or count != len(set(names)):
            raise ValueError("the names do not fit the contigs")

        words = memoryview(data)[contigs_at:]
        if len(words) % 4:
            raise ValueError("the index ends early")
        words = words.cast("I")
        self.contigs: dict[bytes, ContigIndex] = {}
        for name in names:
            self.contigs[name] = part = ContigIndex(words, binning)
            words = words[part.word_count :]


def _inflated(path: Path) -> bytearray:
    data = bytearray()
    try:
        with path.open("rb") as file:
            for piece in inflate(file):
                data += piece
    except DataError as error:
        raise ValueError(error.cause) from None
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}") from None
    return data


def _bin_places(words: memoryview, head_words: int) -> tuple[list[int], int]:
    """The word at which each of a contig's bins starts, and the word after them all."""
    places, at, to_count = [], 1, head_words - 1
    for _ in range(words[0]):
        places.append(at)
        at += head_words + 4 * words[at + to_count]
    return places, at
