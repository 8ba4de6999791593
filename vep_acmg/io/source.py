"""Opens an input, finds its type from its bytes, and cuts it into a header and chunks."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from io import BufferedReader
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from msgspec import Struct

from vep_acmg.errors import DataError, UsageError
from vep_acmg.io import last_lines, packed_chunks, text_chunks
from vep_acmg.io.batches import Placed
from vep_acmg.io.bcf_header import MAGIC, BcfHeader
from vep_acmg.io.compression import GZIP_MAGIC, Inflater, opened
from vep_acmg.io.formats import BYTE_ORDER_MARK, is_table, refuse_other_formats
from vep_acmg.io.text_chunks import too_long, within_limit

if TYPE_CHECKING:
    from vep_acmg.io.regions import Regions

CHUNK_SIZE = 1 << 19
MAX_LINE = 64 << 20
MAX_HEADER = 64 << 20


class Source(Struct):
    path: str
    header: bytes  # Through the #CHROM line: LF line ends, no blank lines.
    chunks: Iterator[bytes]  # Whole lines or BCF records, or else what `load` makes them from.
    descriptor: int
    first_line: int | None = None  # None where records are known by position, not line number.
    bcf_header: BcfHeader | None = None  # What gives meaning to BCF chunks.
    regions: "Regions | None" = None  # If set, the chunks come from these.
    # The bytes of a chunk, following the given ones that came just before it.
    load: Callable[[bytes, bytes | memoryview], bytes] = add
    backwards: Callable[[bytes], Iterator[Placed]] = last_lines.of_text
    is_table: bool = False  # An annotator's. Its header is then as it was written.

    @property
    def is_large(self) -> bool:
        """Whether it is known to have many chunks. A pipe has no size."""
        return not self.regions and os.fstat(self.descriptor).st_size > 6 * CHUNK_SIZE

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
        descriptor, sizes = file.fileno(), (CHUNK_SIZE, MAX_LINE)
        widen_pipe(descriptor)
        stream = opened(descriptor)
        inflater, is_file = None, stat.S_ISREG(os.fstat(descriptor).st_mode)
        if stream.peek().startswith(GZIP_MAGIC):
            # A file is read many blocks at a time. A pipe may be slow to fill so much.
            inflater = Inflater(BufferedReader(stream, 1 << 17) if is_file else stream)
            stream = inflater.stream
        if stream.peek().startswith(MAGIC):
            from vep_acmg.io import bcf

            bcf_header = bcf.read_header(stream, MAX_HEADER)
            chunks = bcf.read_chunks(stream, *sizes)
            source = Source(path, bcf_header.as_vcf(), chunks, descriptor, bcf_header=bcf_header)
            source.backwards = bcf.backwards
        elif or_table and is_table(stream.peek()):
            if regions is not None:
                raise UsageError("-r needs an indexed VCF or BCF, not a table")
            header = _read_table_header(stream)
            chunks = text_chunks.read(stream, *sizes)
            source = Source(
                path, header, chunks, descriptor, header.count(b"\n") + 1, is_table=True
            )
        else:
            header, line_count = _read_header(stream)
            chunks = (within_limit(each, MAX_LINE) for each in text_chunks.read(stream, *sizes))
            source = Source(path, header, chunks, descriptor, line_count + 1)
            if regions is None and inflater:
                source.chunks = packed_chunks.cut(inflater.rest(), *sizes)
                source.load, source.backwards = packed_chunks.load, packed_chunks.backwards
            elif regions is None and is_file:
                unread = len(stream.peek())
                start = os.lseek(descriptor, 0, os.SEEK_CUR) - unread
                source.chunks = text_chunks.spans(descriptor, start, *sizes)
                source.load = partial(text_chunks.load_span, descriptor)
                source.backwards = partial(text_chunks.span_backwards, descriptor)
        if regions is not None:
            from vep_acmg.io.contigs import declared_in
            from vep_acmg.io.index import indexed
            from vep_acmg.io.regions import Regions

            with suppress(UsageError) if as_hint else nullcontext():
                paths = stack.enter_context(indexed(path, descriptor))
                declared = None if as_hint else declared_in(source.header)
                source.regions = Regions(paths, regions, declared, source.bcf_header, *sizes)
                source.first_line = None
        yield source


def widen_pipe(descriptor: int) -> None:
    """Let a pipe hold a whole chunk, so that its two ends need not take turns."""
    if sys.platform == "linux" and stat.S_ISFIFO(os.fstat(descriptor).st_mode):
        import fcntl

        with suppress(OSError):  # The user's quota of pipe memory may be spent.
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)


def _read_header(stream: BufferedReader) -> tuple[bytes, int]:
    """The header, and how many lines of the input it took."""
    refuse_other_formats(stream.peek())
    header = bytearray()
    room, number = MAX_HEADER, 0
    while line := stream.readline(room + 1):
        room -= len(line)
        number += 1
        if room < 0:
            raise DataError(f"the header is {too_long(MAX_HEADER)}")
        line = line.removeprefix(BYTE_ORDER_MARK).rstrip(b"\r\n")
        if not line.strip():
            continue
        if not line.startswith(b"#"):
            missing = "the header has no #CHROM line" if header else "the input has no VCF header"
            raise DataError(f"line {number}: {missing}")
        header += line + b"\n"
        if line.startswith(b"#CHROM"):
            if line.split(b"\t", 8)[7:8] != [b"INFO"]:
                raise DataError(f"line {number}: #CHROM to INFO must be 8 tab-separated columns")
            return bytes(header), number
    raise DataError("the input ends with no #CHROM line" if header else "the input is empty")


def _read_table_header(stream: BufferedReader) -> bytes:
    """Through the first line that is no `##` comment."""
    header = bytearray()
    while line := stream.readline(MAX_HEADER - len(header)):
        header += line
        if line.strip() and not line.lstrip(BYTE_ORDER_MARK + b'"').startswith(b"##"):
            if line.endswith(b"\n") and b"\r" not in line.rstrip():
                return bytes(header)
            break
    raise DataError("the table has no whole line that names its columns")
