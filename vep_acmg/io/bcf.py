"""Cuts BCF into a header and chunks of whole records."""

from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO

from vep_acmg._native.bcf import record_bounds
from vep_acmg.errors import DataError
from vep_acmg.io.batches import Placed
from vep_acmg.io.bcf_header import TEXT_OFFSET, BcfHeader
from vep_acmg.io.text_chunks import too_long


def read_header(stream: BinaryIO, limit: int) -> BcfHeader:
    if (size := int.from_bytes(_read_exactly(stream, TEXT_OFFSET)[-4:], "little")) > limit:
        raise DataError(f"the header is {too_long(limit)}")
    return BcfHeader(_read_exactly(stream, size))


def read_chunks(stream: BinaryIO, size: int, limit: int) -> Iterator[bytes]:
    while chunk := stream.read(size):
        while (bounds := record_bounds(chunk))[-1] > len(chunk):
            if bounds[-1] - bounds[-2] > limit:
                raise DataError(f"a BCF record is damaged, or over the limit of {limit >> 20} MiB")
            chunk += _read_exactly(stream, bounds[-1] - len(chunk))
        yield chunk


def _read_exactly(stream: BinaryIO, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise DataError("the input is truncated: its BCF data ends early")
    return data


def backwards(chunk: bytes) -> Iterator[Placed]:
    for end, start in pairwise(reversed(record_bounds(chunk))):
        record = chunk[start:end]
        yield record, record[8:12], int.from_bytes(record[12:16], "little", signed=True)
