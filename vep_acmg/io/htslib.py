"""Converts chunks between text and BCF, handing each to htslib as a small file in memory.

It is cyvcf2 that writes, as pysam would edit INFO/END.

- To text, the decimals of QUAL and INFO keep every digit, and those of FORMAT get htslib's six.
- To BCF, decimals become 32-bit floats, and a value that does not fit its declared type is refused.
- VCF 4.4 allows a phase mark before a genotype's first allele, as in `|0/1`. It stops a conversion
  either way. `imply_marks` says how a BCF from an older htslib is read.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from math import isfinite
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from cyvcf2 import VCF, Variant, Writer
from cyvcf2.cyvcf2 import set_htslib_log_level

from vep_acmg._native.bcf import float_text, record_bounds
from vep_acmg._native.conversion import imply_marks, misfit
from vep_acmg.errors import DataError
from vep_acmg.io.compression import inflate
from vep_acmg.io.formats import TEXT_OFFSET, BcfHeader, framed
from vep_acmg.shortcuts import cached

set_htslib_log_level(0)


def header_from_text(text: bytes, read_keys: Sequence[str]) -> BcfHeader:
    """The header as htslib reads it. An Integer tag that we read becomes Float, for decimals.

    `InputType="Integer"` is added to it, so that a later reader still doubts its whole numbers.
    """
    for key in read_keys:
        integer = rb"(?m)^(##INFO=<ID=%b,[^\"\n]*Type=)Integer(.*)>" % re.escape(key.encode())
        text = re.sub(integer, rb'\1Float\2,InputType="Integer">', text)
    version = b"" if text.startswith(b"##fileformat=VCF") else b"##fileformat=VCFv4.2\n"
    return BcfHeader(_write(_open(version, text), [])[TEXT_OFFSET:])


def to_text(header: BcfHeader, records: bytes | memoryview) -> bytes:
    chunk, place = bytes(records), ""
    lines: list[bytes] = []
    marked = _with_implied_marks(header, chunk)[1]
    contigs = {int.from_bytes(chunk[n + 8 : n + 12], "little") for n in record_bounds(chunk)[:-1]}
    with closing(_open(framed(header.for_contigs(contigs)), chunk)) as reader:
        try:
            for record in reader:
                if len(lines) == marked:
                    raise DataError(
                        f"record at {record.CHROM}:{record.POS}: a genotype's leading phase mark "
                        "(VCF 4.4) would be lost in text; write BCF, with -Ob or -Ou"
                    )
                lines.append(b"\t".join(_columns(record)))
                place = f" after {record.CHROM}:{record.POS}"
        except DataError:
            raise
        except Exception:  # cyvcf2 raises nothing narrower.
            raise DataError(f"a BCF record{place} is damaged") from None
    return b"\n".join([*lines, b""])


def _with_implied_marks(header: BcfHeader, records: bytes) -> tuple[bytes, int]:
    """The records with the phase marks that htslib omits, and which needs one in text, or -1."""
    if not header.has_leading_marks or "GT" not in header.keys:
        return records, -1
    needy = imply_marks(marked := bytearray(records), header.keys["GT"])
    return bytes(marked), needy


def _columns(record: Variant) -> list[bytes]:
    """Eight columns and then the rest. htslib's 6 digits could move a score over a cut-off."""
    try:
        line = str(record).encode()
    except UnicodeDecodeError as error:
        line = error.object
    columns = line.rstrip(b"\n").split(b"\t", 8)
    columns[5] = _exact(columns[5], [record.QUAL])
    items = columns[7].split(b";")
    info = list(record.INFO)
    if len(items) != max(len(info), 1):  # An empty INFO is a dot.
        raise DataError(f"record at {record.CHROM}:{record.POS}: an INFO value holds a semicolon")
    for place, (_, value) in enumerate(info):
        if isinstance(value, float | tuple):
            key, _, text = items[place].partition(b"=")
            items[place] = key + b"=" + _exact(text, value if isinstance(value, tuple) else [value])
    columns[7] = b";".join(items)
    return columns


def _exact(text: bytes, values: Sequence[Any]) -> bytes:
    """htslib's text for `values`, with the digits that it dropped."""
    return b",".join(
        float_text(value).encode() if isinstance(value, float) and isfinite(value) else part
        for part, value in zip(text.split(b","), values, strict=False)
    )


def from_text(header: BcfHeader, chunk: bytes | memoryview) -> bytes:
    if not (lines := bytes(chunk).split(b"\n")[:-1]):
        return b""
    text = header.for_contigs({line[: line.find(b"\t")].decode(errors="replace") for line in lines})
    with closing(_open(text, b"\n".join(lines))) as reader:
        declared, records = reader.raw_header, []
        for line in lines:
            if found := misfit(line, header.numbers[b"INFO"], header.numbers[b"FORMAT"]):
                raise _refusal(line, _why_not(*found))
            try:
                records.append(next(reader))
            except Exception:
                raise _refusal(line, "its values cannot be put in BCF") from None
        # htslib declares what the header lacks as it reads, but ours has been written.
        if reader.raw_header != declared:
            added = reader.raw_header.split("\n")[declared.count("\n") - 1]
            kind, name = re.split("=<ID=|[,>]", added.removeprefix("##"))[:2]
            raise DataError(
                f"BCF needs {kind} '{name}' to be declared in the header; declare it, or write VCF"
            )
    return _with_implied_marks(header, encode(header, records))[0]


def _refusal(line: bytes, cause: str) -> DataError:
    place = b":".join(line.split(b"\t", 2)[:2]).decode(errors="replace")
    return DataError(f"record at {place}: {cause}")


def _why_not(field: str, value: str) -> str:
    if field == "FORMAT/GT":
        return f"the leading phase mark of {value[:40]!r} (VCF 4.4) cannot be put in BCF; write VCF"
    cure = "mend it" if field == "QUAL" else "declare a Type that fits it (Float or String)"
    return f"{field} is {value[:40]!r}, which its type in BCF cannot hold; {cure}, or write VCF"


def encode(header: BcfHeader, records: list[Variant]) -> bytes:
    """Records as BCF, with no header."""
    data = _write(_template(header), records)
    return data[TEXT_OFFSET + int.from_bytes(data[5:TEXT_OFFSET], "little") :]


@cached(2)
def _template(header: BcfHeader) -> VCF:
    with closing(_open(header.for_contigs([]))) as template:
        return template


def _write(template: VCF, records: list[Variant]) -> bytes:
    with _memory_file() as (file, path):
        # cyvcf2 does not report a failure of its last write; a missing BGZF end marker does.
        with closing(Writer(path, template, "wb0")) as writer:
            for record in records:
                try:
                    failed = writer.write_record(record) < 0
                except Exception:
                    failed = True
                if failed:
                    raise DataError(
                        f"record at {record.CHROM}:{record.POS}: htslib cannot write it as BCF; "
                        "does it have a column for each sample?"
                    )
        file.seek(0)
        return b"".join(inflate(file))


def _open(*parts: bytes) -> VCF:
    with _memory_file() as (file, path):
        file.writelines(parts)
        file.seek(0)
        try:
            return VCF(path)
        except Exception:
            raise DataError("htslib cannot read the header; is a sample named twice?") from None


@contextmanager
def _memory_file() -> Iterator[tuple[BinaryIO, str]]:
    """A nameless file, and a path to it for htslib."""
    in_memory = hasattr(os, "memfd_create")  # Not on macOS, nor in conda's Python.
    with os.fdopen(os.memfd_create("bcf"), "w+b") if in_memory else TemporaryFile() as file:
        yield file, f"/dev/fd/{file.fileno()}"
