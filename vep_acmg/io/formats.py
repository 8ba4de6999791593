"""The formats of input: how each is told by its first bytes, and how its header is read."""

import re
from collections.abc import Iterable
from io import BufferedReader
from typing import BinaryIO

from vep_acmg._native.bcf import float_text
from vep_acmg.errors import DataError
from vep_acmg.io.compression import GZIP_MAGIC

MAX_HEADER = 64 << 20
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_TABLES = {
    # The web site's download has no ## lines, so once it is annotated, it starts with ours.
    rb'"?## (ENSEMBL VARIANT EFFECT|\w+ : vep-acmg)|#Uploaded_variation\t': "VEP's table",
    rb"Chr\tStart\tEnd\tRef\tAlt\t": "ANNOVAR's table",
}
_NOT_VCF = {
    **{
        start: f"{kind}, which only annotate reads and inspect describes; give a VCF"
        for start, kind in _TABLES.items()
    },
    rb"Chr,Start,End,Ref,Alt,": "ANNOVAR's CSV; run table_annovar.pl without --csvout",
    rb"(#.*\n)*Hugo_Symbol\t": "a MAF, which has lost the other transcripts; annotate the VCF "
    "that it was made from, or make one with maf2vcf and run VEP on it",
    rb"#CRAVAT Report|SQLite format 3": "OpenCRAVAT's report or an SQLite database; run VEP on "
    "the VCF that it was made from, and add scores with --scores",
    rb'\{\s*"header"\s*:': "Nirvana's JSON; run VEP on the VCF that it was made from, and add "
    "scores with --scores",
    rb'(?s)[\[{].*"(most_severe_consequence|transcript_consequences|allele_string)"': "VEP's JSON; "
    "run VEP with --vcf or --tab",
    rb"BAM\x01": "a BAM file, not a VCF",
    rb"CRAM[\x01-\x04]": "a CRAM file, not a VCF",
    rb"@(HD|SQ|RG|PG|CO)\t": "a SAM file, not a VCF",
    rb"TBI\x01|CSI\x01": "an index; give the file that it indexes",
    rb'\{"': "JSON, not a VCF; run VEP with --vcf",
    rb"\xff\xfe|\xfe\xff|#\x00|\x00#": "UTF-16 text; save it as UTF-8",
    rb"BZh": "compressed with bzip2; pipe it through bzcat",
    rb"\xfd7zXZ": "compressed with xz; pipe it through xzcat",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd; pipe it through zstdcat",
    rb"\x04\x22\x4d\x18": "compressed with lz4; pipe it through lz4cat",
    rb"PK\x03\x04": "a zip archive or a spreadsheet, not a VCF",
    GZIP_MAGIC: "compressed twice; pipe it through zcat",
    rb"BCF": "in a BCF version other than 2.2, which htslib cannot read",
    rb"[^\n]*\r#": "text whose lines end in a bare CR; convert them to LF",
}

BCF_MAGIC = b"BCF\x02\x02"
TEXT_OFFSET = 9  # The magic and the text's length come first.

_DECLARATION = re.compile(rb"##(contig|INFO|FORMAT|FILTER)=<(.*)>\s*")
_FIELD = re.compile(rb'(?:^|,) *+(\w++) *+= *+("(?:[^"\\]++|\\.)*+"|[^,]*+)')
_MOST_NUMBERS = 1 << 24


def is_table(start: bytes) -> bool:
    """Whether it is an annotator's table that `annotate` reads."""
    return bool(re.match(b"|".join(_TABLES), start.removeprefix(BYTE_ORDER_MARK)))


def _refuse_other_formats(start: bytes) -> None:
    start = start.removeprefix(BYTE_ORDER_MARK)
    if re.match(rb"##fileformat=.*\n", start):
        return
    for pattern, kind in _NOT_VCF.items():
        if re.match(pattern, start):
            raise DataError(f"the input is {kind}")


def read_vcf_header(stream: BufferedReader) -> tuple[bytes, int]:
    """The header, and how many lines of the input it took."""
    _refuse_other_formats(stream.peek())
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


def read_table_header(stream: BufferedReader) -> bytes:
    """The lines through the first one that is no `##` comment."""
    header = bytearray()
    while line := stream.readline(MAX_HEADER - len(header)):
        header += line
        if line.strip() and not line.lstrip(BYTE_ORDER_MARK + b'"').startswith(b"##"):
            if line.endswith(b"\n") and b"\r" not in line.rstrip():
                return bytes(header)
            break
    raise DataError("the table has no whole line that names its columns")


def read_bcf_header(stream: BinaryIO) -> "BcfHeader":
    size = int.from_bytes(read_bcf_bytes(stream, TEXT_OFFSET)[-4:], "little")
    if size > MAX_HEADER:
        raise DataError(f"the header is {too_long(MAX_HEADER)}")
    return BcfHeader(read_bcf_bytes(stream, size))


def read_bcf_bytes(stream: BinaryIO, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise DataError("the input is truncated: its BCF data ends early")
    return data


def too_long(limit: int) -> str:
    return f"longer than the limit of {limit >> 20} MiB"


class BcfHeader:
    """The text of a BCF header, where each key and contig has the number that records know it by.

    A declaration has its `IDX`, or else its name's number in `earlier`, or else a free one.
    """

    def __init__(self, text: bytes, earlier: "BcfHeader | None" = None) -> None:
        lines = [line for line in text.rstrip(b"\0").split(b"\n") if line.strip()]
        if not lines or not lines[-1].startswith(b"#CHROM"):
            raise DataError("the BCF header is damaged: it has no #CHROM line")
        if not lines[0].startswith(b"##fileformat=VCF"):
            lines.insert(0, b"##fileformat=VCFv4.2")
        self.sample_count = len(lines[-1].rstrip().split(b"\t")[9:])
        self.keys: dict[str, int] = dict(earlier.keys) if earlier else {"PASS": 0}
        self.contigs: dict[str, int] = dict(earlier.contigs) if earlier else {}
        # The INFO and FORMAT keys that hold numbers, and whether those are integers.
        self.numbers: dict[bytes, dict[bytes, bool]] = {b"INFO": {}, b"FORMAT": {}}
        self.has_leading_marks = lines[0].strip() >= b"##fileformat=VCFv4.4"
        self._plain, self._numbered = lines, lines.copy()
        self._key_lines: list[bytes] = []
        self._contig_lines: dict[str | int, bytes] = {}  # By name and by number.
        self._next_contig = max(self.contigs.values(), default=-1) + 1
        self._next_key = max(self.keys.values()) + 1
        for place, line in enumerate(lines):
            if declared := _DECLARATION.fullmatch(line):
                self._declare(place, *declared.groups())
        if any(len({*each.values()}) < len(each) for each in (self.keys, self.contigs)):
            raise DataError("the BCF header is damaged: two names have one IDX")

    def _declare(self, place: int, kind: bytes, body: bytes) -> None:
        fields = {field[1]: field for field in _FIELD.finditer(body)}
        is_contig = kind == b"contig"
        if b"ID" not in fields:
            return
        try:
            name = fields[b"ID"][2].strip().decode()
            number = self._next_contig if is_contig else self._next_key
            if stored := fields.get(b"IDX"):
                number = int(stored[2])
                if not 0 <= number < _MOST_NUMBERS:
                    raise ValueError
                body = (body[: stored.start()] + body[stored.end() :]).removeprefix(b",")
        except ValueError:
            raise DataError(f"the BCF header is damaged at {body[:40]!r}") from None
        number = (self.contigs if is_contig else self.keys).setdefault(name, number)
        self._plain[place] = b"##%b=<%b>" % (kind, body)
        line = self._numbered[place] = b"##%b=<%b,IDX=%d>" % (kind, body, number)
        if is_contig:
            self._next_contig = max(self._next_contig, number + 1)
            self._contig_lines[name] = self._contig_lines[number] = line
        else:
            self._next_key = max(self._next_key, number + 1)
            self._key_lines.append(line)
        value_type = fields[b"Type"][2] if b"Type" in fields else b""
        if kind in self.numbers and value_type in (b"Integer", b"Float"):
            self.numbers[kind][name.encode()] = value_type == b"Integer"

    def as_vcf(self) -> bytes:
        return b"\n".join([*self._plain, b""])

    def as_bcf(self) -> bytes:
        return framed(b"\n".join([*self._numbered, b""]))

    def for_contigs(self, contigs: Iterable[str | int]) -> bytes:
        """Just enough text for htslib to read one chunk: thousands of contigs are slow to parse."""
        lines = [self._contig_lines[each] for each in contigs if each in self._contig_lines]
        return b"\n".join([self._plain[0], *self._key_lines, *lines, self._plain[-1], b""])


def framed(text: bytes) -> bytes:
    """The start of a BCF file whose header has this text."""
    return BCF_MAGIC + (len(text) + 1).to_bytes(4, "little") + text + b"\0"


def value_text(value: object) -> str:
    """An INFO value, as htslib hands it to Python, back as VCF text."""
    if isinstance(value, tuple):
        return ",".join(map(value_text, value))
    if isinstance(value, float):
        return float_text(value)
    return "." if value is None or value is False else str(value)
