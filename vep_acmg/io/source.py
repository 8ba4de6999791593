"""Opens an input, finds its type from its bytes, and cuts it into a header and chunks.

A chunk of text ends with the line that passes CHUNK_SIZE. The cuts depend on the text alone, and
not on its reader, so compressed output is the same on every run.
"""

import marshal
import os
import re
import stat
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from io import BufferedReader
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from msgspec import Struct

from vep_acmg._native.bcf import record_bounds
from vep_acmg.errors import DataError, RecordError, UsageError
from vep_acmg.io import formats
from vep_acmg.io.compression import GZIP_MAGIC, Block, Inflater, Piece, opened, text_of
from vep_acmg.io.formats import BcfHeader, too_long

if TYPE_CHECKING:
    from vep_acmg.io.regions import Regions

CHUNK_SIZE = 1 << 20
_COSTLY_CHUNK_SIZE = 1 << 16  # Where each record takes a hundred times as long.
MAX_LINE = 64 << 20

_PLACE = re.compile(rb"([^\t]*)\t([0-9]{1,18})\t")
_SPAN = struct.Struct("QQ")  # A chunk's start and size in a file.
_TAIL = 1 << 15  # How much of a span is read first, when it is read backwards.

Placed = tuple[bytes, bytes | None, int]  # A line or BCF record, its contig if any, and position.


class Source(Struct):
    """An open input whose header has been read."""

    path: str
    descriptor: int
    header: bytes  # Through the #CHROM line: LF line ends, no blank lines.
    reader: "ChunkReader"
    first_line: int | None = None  # None where records are known by position, not line number.
    bcf_header: BcfHeader | None = None  # What gives meaning to BCF chunks.
    regions: "Regions | None" = None  # If set, the chunks come from these.
    is_table: bool = False  # An annotator's. Its header is then as it was written.

    @property
    def chunks(self) -> Iterator[bytes]:
        """The rest of the input, which can be read once."""
        return self.reader.cut()

    @property
    def is_large(self) -> bool:
        """Whether it is known to be worth workers from the start. A pipe has no size."""
        if self.reader.is_costly:
            return True
        return not self.regions and os.fstat(self.descriptor).st_size > 3 * CHUNK_SIZE

    def expect_costly_records(self) -> None:
        """Makes the chunks small, so that even a small input is shared among the workers."""
        self.reader.is_costly = True
        if self.regions:
            self.regions.chunk_size = self.reader.chunk_size

    def refuse_appending(self, output: BinaryIO) -> None:
        status = os.fstat(output.fileno())
        if stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.fstat(self.descriptor)):
            raise UsageError("the output is appended to the input; use -o to annotate in place")


@contextmanager
def open_source(
    path: str, regions: str | None = None, as_hint: bool = False, or_table: bool = False
) -> Iterator[Source]:
    """Open VCF, gzipped VCF or BCF; "-" is stdin. `regions` is as for `bcftools view -r`.

    As a hint, they may name unknown contigs, and an input that has no index is read whole.
    """
    with (
        os.fdopen(os.dup(0), "rb", 0) if path == "-" else Path(path).open("rb", 0) as file,
        ExitStack() as stack,
    ):
        if file.isatty():
            raise UsageError("no input: name a VCF or BCF file, or pipe one in")
        widen_pipe(file.fileno())
        source = _read_header(path, file.fileno(), regions is not None, or_table)
        if regions is not None:
            from vep_acmg.genetics.genome import declared_in
            from vep_acmg.io.regions import Regions, indexed

            with suppress(UsageError) if as_hint else nullcontext():
                paths = stack.enter_context(indexed(path, source.descriptor))
                declared = None if as_hint else declared_in(source.header)
                source.regions = Regions(
                    paths, regions, declared, source.bcf_header, CHUNK_SIZE, MAX_LINE
                )
                source.first_line = None
        yield source


def _read_header(path: str, descriptor: int, by_region: bool, or_table: bool) -> Source:
    """A source with its header read, and the reader that suits the rest of it."""
    stream, inflater = opened(descriptor), None
    is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
    if stream.peek().startswith(GZIP_MAGIC):
        # A file is read many blocks at a time. A pipe may be slow to fill so much.
        inflater = Inflater(BufferedReader(stream, 1 << 17) if is_file else stream)
        stream = inflater.stream

    if stream.peek().startswith(formats.BCF_MAGIC):
        bcf = formats.read_bcf_header(stream)
        return Source(path, descriptor, bcf.as_vcf(), _BcfReader(stream), bcf_header=bcf)

    if or_table and formats.is_table(stream.peek()):
        if by_region:
            raise UsageError("-r needs an indexed VCF or BCF, not a table")
        header = formats.read_table_header(stream)
        first_line = header.count(b"\n") + 1
        return Source(path, descriptor, header, ChunkReader(stream), first_line, is_table=True)

    header, line_count = formats.read_vcf_header(stream)
    reader: ChunkReader = _VcfReader(stream)  # An index, too, gives chunks that are plain text.
    if inflater and not by_region:
        reader = _CompressedVcfReader(inflater)
    elif is_file and not by_region:
        reader = _VcfFileReader(stream, descriptor)
    return Source(path, descriptor, header, reader, line_count + 1)


def widen_pipe(descriptor: int) -> None:
    """Let a pipe hold a whole chunk, so that its two ends need not take turns."""
    if sys.platform == "linux" and stat.S_ISFIFO(os.fstat(descriptor).st_mode):
        import fcntl

        with suppress(OSError):  # The user's quota of pipe memory may be spent.
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)


class ChunkReader:
    """A reader of text in chunks of whole lines.

    The main process cuts and a worker loads, so a subclass may leave the reading to `load`.
    """

    def __init__(self, stream: BufferedReader) -> None:
        self._stream = stream
        self.is_costly = False

    @property
    def chunk_size(self) -> int:
        return min(CHUNK_SIZE, _COSTLY_CHUNK_SIZE) if self.is_costly else CHUNK_SIZE

    def cut(self) -> Iterator[bytes]:
        """The chunks. A line that is too long is cut just past the limit."""
        while chunk := self._stream.read(self.chunk_size):
            yield chunk + self._stream.readline(MAX_LINE + 1)

    def load(self, carry: bytes, chunk: bytes | memoryview) -> bytes:
        """A chunk's records, after the carried ones that came just before them."""
        return carry + chunk

    def backwards(self, chunk: bytes) -> Iterator[Placed]:
        """A chunk's records, the last first. The last few are nearly always enough."""
        return _lines_backwards([chunk])


class _VcfReader(ChunkReader):
    """A reader that refuses a line that is too long."""

    def cut(self) -> Iterator[bytes]:
        for chunk in super().cut():
            _refuse_long_line(chunk)
            yield chunk


class _VcfFileReader(ChunkReader):
    """A reader whose chunks are spans of a file. Workers read those, which saves copies."""

    def __init__(self, stream: BufferedReader, descriptor: int) -> None:
        super().__init__(stream)
        self._descriptor = descriptor

    def cut(self) -> Iterator[bytes]:
        unread = len(self._stream.peek())
        start = os.lseek(self._descriptor, 0, os.SEEK_CUR) - unread
        file_size = os.fstat(self._descriptor).st_size
        with open(self._descriptor, "rb", closefd=False) as file:
            while start < file_size:
                end = file.seek(min(start + self.chunk_size, file_size))
                end += len(file.readline(MAX_LINE + 1))
                if end - start > MAX_LINE:
                    _refuse_long_line(os.pread(self._descriptor, end - start, start))
                yield _SPAN.pack(start, end - start)
                start = end

    def load(self, carry: bytes, chunk: bytes | memoryview) -> bytes:
        if not chunk:
            return carry
        start, size = _SPAN.unpack(chunk)
        start, size = start - len(carry), size + len(carry)
        if len(text := os.pread(self._descriptor, size, start)) < size:
            raise DataError("the input was truncated while it was being read")
        return text

    def backwards(self, chunk: bytes) -> Iterator[Placed]:
        start, size = _SPAN.unpack(chunk)
        rest = max(size - _TAIL, 0)
        parts = (size - rest, start + rest), (rest, start)
        return _lines_backwards(os.pread(self._descriptor, *part) for part in parts)


class _CompressedVcfReader(ChunkReader):
    """A reader whose chunks are some text, whole BGZF blocks and more text.

    Only a block that has a cut in it is inflated here. Workers inflate the others.
    """

    def __init__(self, inflater: Inflater) -> None:
        super().__init__(inflater.stream)
        self._inflater = inflater

    def cut(self) -> Iterator[bytes]:
        head, text = b"", bytearray()
        blocks: list[bytes] = []
        room = self.chunk_size  # Less what the head and the blocks hold.

        def chunk(end: int) -> bytes:
            tail = memoryview(text)[:end]
            if self.chunk_size + end > MAX_LINE:
                _refuse_long_line(b"".join([head, *map(text_of, map(Block, blocks)), tail]))
            return marshal.dumps((head, blocks, tail))

        for piece in self._inflater.rest():
            has_tail = blocks and text
            if isinstance(piece, Block) and _fits(piece, room - len(text)) and not has_tail:
                if not blocks:
                    head, room, text = bytes(text), room - len(text), bytearray()
                blocks.append(piece.data)
                room -= piece.size
                continue
            searched = len(text)
            text += text_of(piece)
            while end := _line_end(text, max(room, searched), room + MAX_LINE + 1):
                yield chunk(end)
                del text[:end]
                head, blocks, room, searched = b"", [], self.chunk_size, 0
        if blocks or text:
            yield chunk(len(text))

    def load(self, carry: bytes, chunk: bytes | memoryview) -> bytes:
        return b"".join([carry, *map(text_of, self._pieces(chunk))]) if chunk else carry

    def backwards(self, chunk: bytes) -> Iterator[Placed]:
        return _lines_backwards(map(text_of, reversed(self._pieces(chunk))))

    def _pieces(self, chunk: bytes | memoryview) -> list[Piece]:
        head, blocks, tail = marshal.loads(chunk)
        return [head, *map(Block, blocks), tail]


class _BcfReader(ChunkReader):
    """A reader whose chunks are whole BCF records."""

    def cut(self) -> Iterator[bytes]:
        while chunk := self._stream.read(self.chunk_size):
            while (bounds := record_bounds(chunk))[-1] > len(chunk):
                if bounds[-1] - bounds[-2] > MAX_LINE:
                    raise DataError(
                        f"a BCF record is damaged, or over the limit of {MAX_LINE >> 20} MiB"
                    )
                chunk += formats.read_bcf_bytes(self._stream, bounds[-1] - len(chunk))
            yield chunk

    def backwards(self, chunk: bytes) -> Iterator[Placed]:
        for end, start in pairwise(reversed(record_bounds(chunk))):
            record = chunk[start:end]
            yield record, record[8:12], int.from_bytes(record[12:16], "little", signed=True)


def _refuse_long_line(chunk: bytes) -> None:
    start = chunk.rfind(b"\n", 0, -1) + 1  # Only the line that completes a chunk can be too long.
    if len(chunk) - start > MAX_LINE:
        raise RecordError(chunk.count(b"\n", 0, start), too_long(MAX_LINE))


def _fits(block: Block, room: int) -> bool:
    # One that claims to hold less than its own size may be damaged, and is inflated at once.
    return len(block.data) < block.size <= room


def _line_end(text: bytearray, start: int, limit: int) -> int:
    """Where the line at `start` ends, at `limit` at most; 0 if the text does not reach that yet."""
    if end := text.find(b"\n", start, limit) + 1:
        return end
    return limit if len(text) >= limit else 0


def _lines_backwards(pieces: Iterable[bytes | bytearray]) -> Iterator[Placed]:
    """A text's lines from its pieces, both the last first."""
    first_line = b""
    for piece in pieces:
        text = b"".join([piece, first_line]) if first_line else bytes(piece)
        end = len(text)
        while end and (start := text.rfind(b"\n", 0, end - 1) + 1):
            yield _placed(text[start:end])
            end = start
        first_line = text[:end]  # It may have begun in the piece before.
    if first_line:
        yield _placed(first_line)


def _placed(line: bytes) -> Placed:
    place = _PLACE.match(line)
    return (line, place[1], int(place[2])) if place else (line, None, 0)
