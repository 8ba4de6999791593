"""Reads regions through an index. A record belongs to the region that holds its POS."""

import re
from bisect import bisect
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import pysam

from vep_acmg._native.lines import Record
from vep_acmg.errors import DataError, UsageError
from vep_acmg.io.bcf_header import BcfHeader
from vep_acmg.io.compression import last_text
from vep_acmg.io.contigs import spellings
from vep_acmg.io.index import BAD_INDEX
from vep_acmg.io.text_chunks import too_long

Region = tuple[str, int, int]  # A contig, and its first and last positions.

_LAST_POSITION = 2**31 - 1


class Regions:
    """`declared` has the header's contigs. Without it, an unknown contig is no error."""

    def __init__(
        self,
        paths: tuple[str, str],
        text: str,
        declared: Collection[str] | None,
        bcf_header: BcfHeader | None,
        chunk_size: int,
        longest_line: int,
    ) -> None:
        self._header, self._size, self._limit = bcf_header, chunk_size, longest_line
        self._paths = data, index = paths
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
                yield from _bcf_chunks(*self._paths, padded, self._header, self._size)
            else:
                yield from _text_chunks(*self._paths, padded, self._size, self._limit)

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
        last = min(int(match[4] or _LAST_POSITION) if match[3] else first, _LAST_POSITION)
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
