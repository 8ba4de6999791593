"""Finds an input's index, and reads regions through it.

A record belongs to the region that holds its POS. A BCF index cannot find a record at POS 0, which
VCF uses for telomeres.
"""

import gzip
import os
import re
import stat
import struct
import zlib
from bisect import bisect
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from vep_acmg._native.lines import Record
from vep_acmg.errors import DataError, UsageError
from vep_acmg.genetics.genome import spellings
from vep_acmg.io.compression import BGZF_END, NO_END_MARKER, inflate, is_bgzf, joined, last_text
from vep_acmg.io.formats import BcfHeader, too_long
from vep_acmg.io.target import INDEX_KINDS, write_index

Region = tuple[str, int, int]  # A contig, and its first and last positions.

_LAST_POSITION = 2**31 - 1

BAD_INDEX = "cannot read the regions: the input is damaged or unsorted, or its index is out of date"
SMALL_FILE = 1 << 18  # Two such files may well have one size, and are indexed in a moment.


class Regions:
    """The regions to read. Without `declared`, the header's contigs, any contig may be named."""

    def __init__(
        self,
        paths: tuple[str, str],
        text: str,
        declared: Collection[str] | None,
        bcf_header: BcfHeader | None,
        chunk_size: int,
        longest_line: int,
    ) -> None:
        import pysam

        self._header, self.chunk_size, self._limit = bcf_header, chunk_size, longest_line
        self._paths = paths
        data, index = paths
        pysam.set_verbosity(0)
        with _blaming_the_index():
            if bcf_header:
                with pysam.VariantFile(data, index_filename=index) as file:
                    if file.index is None:
                        raise DataError(BAD_INDEX)
                    contigs = list(map(str, file.index))
            else:
                with pysam.TabixFile(data, index=index) as tabix:
                    contigs = tabix.contigs
        self._asked = parse(text, contigs, declared)
        self._sorted = sorted(self._asked)

    def chunks(self, padding: int) -> Iterator[bytes]:
        """The records up to `padding` bases from any region, in the file's order."""
        padded = _merged(
            (name, first - padding, min(last + padding, _LAST_POSITION))
            for name, first, last in self._asked
        )
        with _blaming_the_index():
            if self._header:
                yield from _bcf_chunks(*self._paths, padded, self._header, self.chunk_size)
            else:
                yield from _text_chunks(*self._paths, padded, self.chunk_size, self._limit)

    def hold(self, record: Record) -> bool:
        after = bisect(self._sorted, (record.contig, record.position + 1))
        contig, _, last = self._sorted[after - 1]
        return after > 0 and contig == record.contig and record.position <= last


def parse(text: str, contigs: Sequence[str], declared: Collection[str] | None) -> list[Region]:
    """Comma-separated CHROM, CHROM:POS, CHROM:FROM-TO or CHROM:FROM-, sorted and merged."""
    order = {contig: place for place, contig in enumerate(contigs)}
    known = {*contigs, *(declared or ())}
    asked = [_parse_region(item.strip(), known) for item in text.split(",")]
    names = {name for name, _, _ in asked}
    for name in sorted(names - order.keys()):
        others = [other for other in spellings(name)[1:] if other in known]
        if declared is None or names.intersection(others):
            continue
        # A header may declare one spelling while the records use another.
        if others and not all(each in declared for each in (name, *others)):
            raise UsageError(f"-r names contig '{name}', which the input calls '{others[0]}'")
        if name not in known:
            is_file = name.endswith((".bed", ".gz", ".txt", ".tsv", ".list")) or "/" in name
            advice = "; it takes regions, not a file: use bcftools view -R, and pipe that in"
            raise UsageError(
                f"-r names contig '{name}', which is in neither the input's header nor its index",
                advice if is_file else "",
            )
    return _merged(sorted((r for r in asked if r[0] in order), key=lambda r: (order[r[0]], r)))


def _merged(regions: Iterable[Region]) -> list[Region]:
    merged: list[Region] = []
    for name, first, last in regions:
        if merged and merged[-1][0] == name and first <= merged[-1][2] + 1:
            _, first, reached = merged.pop()
            last = max(last, reached)
        merged.append((name, first, last))
    return merged


def _parse_region(text: str, contigs: Container[str]) -> Region:
    is_piece_of_number = re.fullmatch(r"[0-9]{3}(-[0-9]*)?", text)  # As in chr1:1,000-2,000.
    if text in contigs or (text and ":" not in text and not is_piece_of_number):
        return text, 0, _LAST_POSITION
    if match := re.fullmatch(r"(.+):([0-9]{1,18})(-([0-9]{0,18}))?", text):
        first = int(match[2])
        last = int(match[4] or _LAST_POSITION) if match[3] else first
        last = min(last, _LAST_POSITION)
        if first <= last:
            # A telomere, at POS 0, goes with position 1.
            return match[1], first if first > 1 else 0, max(last, 1)
    raise UsageError(
        f"-r cannot read '{text}': give CHROM, CHROM:POS or CHROM:FROM-TO, with plain numbers"
    )


@contextmanager
def _blaming_the_index() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError):
        raise DataError(BAD_INDEX) from None


def _text_chunks(
    data: str, index: str, regions: list[Region], size: int, limit: int
) -> Iterator[bytes]:
    import pysam

    lines: list[str] = []
    filled = 0
    # Latin-1 gives every byte back as it was.
    with pysam.TabixFile(data, index=index, encoding="latin-1") as file:
        for contig, first, last in regions:
            for line in file.fetch(contig, max(first - 1, 0), last):
                start = line.index("\t") + 1
                if (position := int(line[start : line.index("\t", start)])) >= first:
                    if len(line) >= limit:
                        raise DataError(f"record at {contig}:{position}: {too_long(limit)}")
                    if filled >= size:
                        yield "\n".join([*lines, ""]).encode("latin-1")
                        lines, filled = [], 0
                    lines.append(line)
                    filled += len(line)
    if text := "\n".join(lines).encode("latin-1"):
        # A missing last newline is all that shows a record to have been cut.
        unended = last_text(data).rpartition(b"\n")[2]
        yield text if unended and text.endswith(unended) else text + b"\n"


def _bcf_chunks(
    data: str, index: str, regions: list[Region], header: BcfHeader, size: int
) -> Iterator[bytes]:
    import pysam
    from cyvcf2 import VCF

    from vep_acmg.io import htslib

    with VCF(data) as reader, pysam.VariantFile(data, index_filename=index) as witness:
        reader.set_index(index)
        # Only cyvcf2 writes a record unchanged, but only pysam tells damage from a region's end.
        records = (
            record
            for contig, first, last in regions
            for record, _ in zip(
                reader._bcf_region(f"{{{contig}}}:{max(first, 1)}-{last}"),
                witness.fetch(contig, max(first - 1, 0), last),
                strict=True,
            )
            if first <= record.POS
        )
        count = 1
        while chunk := htslib.encode(header, list(islice(records, count))):
            yield chunk
            count = max(1, min(2 * count, count * size // len(chunk)))


@contextmanager
def indexed(path: str, descriptor: int) -> Iterator[tuple[str, str]]:
    """The paths of the data and of an index that fits it.

    An index is not trusted if it is older than its file, if it does not end where the file ends, or
    if the file is small. A temporary one is then built, which reads the whole file once.
    """
    data, index = _locate(path, descriptor)
    status, end = os.fstat(descriptor), _end_of_records(index)
    is_older = index.stat().st_mtime < status.st_mtime
    if status.st_size > SMALL_FILE and not is_older and _ends_at(data, end):
        yield str(data), str(index)
        return
    from tempfile import TemporaryFile  # Here, as a look-up in a score file needs none of it.

    with data.open("rb") as file, TemporaryFile() as fresh:
        try:
            write_index(file, fresh, "csi")
        except DataError:
            raise DataError(BAD_INDEX) from None
        yield str(data), f"/dev/fd/{fresh.fileno()}"


def _locate(path: str, descriptor: int) -> tuple[Path, Path]:
    status = os.fstat(descriptor)
    if path == "-" or not stat.S_ISREG(status.st_mode):
        raise UsageError("-r needs an indexed file, not a pipe")
    if not is_bgzf(os.pread(descriptor, len(BGZF_END), 0)):
        raise UsageError(f"-r needs an indexed file: compress {path} with bgzip, and index it")
    if os.pread(descriptor, len(BGZF_END), max(status.st_size - len(BGZF_END), 0)) != BGZF_END:
        raise DataError(NO_END_MARKER)
    if found := with_index(Path(path)):
        return found
    raise UsageError(f"-r needs an index: run bcftools index {path}")


def with_index(path: Path) -> tuple[Path, Path] | None:
    """The file, or what it links to, and its newest index; absolute, so never taken for URLs."""
    for data in (path.absolute(), path.resolve()):
        if "##idx##" in str(data):
            raise UsageError(f"{path}: htslib would split a path with ##idx## in it")
        indexes = (Path(f"{data}.{kind}") for kind in INDEX_KINDS)
        if found := [index for index in indexes if index.is_file()]:
            return data, max(found, key=lambda index: index.stat().st_mtime)
    return None


def _end_of_records(index: Path) -> int:
    """The last virtual offset in a TBI or CSI index, which neither pysam nor cyvcf2 tells."""
    try:
        with gzip.open(index) as file:
            table = file.read()
        is_csi = {b"CSI\1": True, b"TBI\1": False}[table[:4]]
        count, offset = struct.Struct("<I").unpack_from, struct.Struct("<Q").unpack_from
        at = 20 + count(table, 12)[0] if is_csi else 36 + count(table, 32)[0]
        (contigs,), end = count(table, at - 4 if is_csi else 4), 0
        for _ in range(contigs):
            (bins,) = count(table, at)
            at += 4
            for _ in range(bins):  # Each ends in a count of spans, and then the spans.
                at += 16 if is_csi else 8
                at += 16 * count(table, at - 4)[0]
                end = max(end, offset(table, at - 8)[0])
            if not is_csi:
                at += 4 + 8 * count(table, at)[0]  # The linear index.
    except (gzip.BadGzipFile, EOFError, zlib.error, KeyError, struct.error):
        raise DataError(f"the index {index} is damaged; renew it with bcftools index -f") from None
    return end


def _ends_at(data: Path, end: int) -> bool:
    block, within = divmod(end, 1 << 16)
    if block > data.stat().st_size:
        return False
    with data.open("rb") as file:
        file.seek(block)
        try:
            text = joined(inflate(file))
            return len(text.read(within)) == within and not text.read(1 << 16).strip()
        except DataError:
            return False
