"""Reads back what `annotate` wrote, in any format, as the present format would have it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg import __version__
from vep_acmg._native.lines import Record
from vep_acmg.errors import DataError, UsageError
from vep_acmg.readers.header import Header, info_tag
from vep_acmg.rules.notes import Note
from vep_acmg.rules.tools import LEVEL_NAMES, code_name
from vep_acmg.tags.writer import (
    DECISION_COLUMNS,
    ENTRY_COLUMNS,
    FORMAT_VERSION,
    NAME_COLUMNS,
    TagWriter,
)

ALT_TAGS = ("CODE", "POINTS", "STATUS", "GENE")
# Each tool's value and code follow these.
FIXED_COLUMNS = (*ENTRY_COLUMNS, *DECISION_COLUMNS, *NAME_COLUMNS)
CONSEQUENCE, SYMBOL, GENE_ID, FEATURE, HGVSP = map(FIXED_COLUMNS.index, ENTRY_COLUMNS[1:])
RULE, BASIS, CODE, POINTS, STATUS, VOTES, NOTES = map(FIXED_COLUMNS.index, DECISION_COLUMNS)
HGVSC, MANE = map(FIXED_COLUMNS.index, NAME_COLUMNS)
SCORES = len(FIXED_COLUMNS)
NOT_JUDGED = "not_judged"
EARNED = {str(sign * points): sign * points for points in LEVEL_NAMES for sign in (1, -1)}


class StoredCall(Struct, gc=False):
    """One ALT's call in the words of the tags, with empty text for their dots."""

    alt: str
    code: str
    points: str
    status: str
    gene: str
    entries: list[list[str]]  # The cells of DETAIL, per gene.
    recomputed: str = ""  # What judging the record again gives, where that is something else.

    @property
    def outcome(self) -> str:
        return outcome(self.code, self.points, self.status)

    def withholds(self, gene_code: str) -> bool:
        """Whether one gene's BP4 is kept out of the per-ALT tags, because of another gene."""
        return gene_code.startswith("BP4") and not self.code.startswith("BP4")


def outcome(code: str, points: str, status: str) -> str:
    """The code, or else the status. Three points share Moderate's name, so they are spelt out."""
    return f"{code}({points})" if points in ("3", "-3") else code or status or NOT_JUDGED


def points_outcome(points: int) -> str:
    """The outcome that a tool's own points stand for."""
    return outcome(code_name(points), str(points), "none")


def entry_outcome(entry: Sequence[str]) -> str:
    return outcome(entry[CODE], entry[POINTS], entry[STATUS])


def tools_of(columns: Sequence[str]) -> list[str]:
    """The tools that have cells in an entry."""
    return [column.removesuffix("_value") for column in columns[SCORES::2]]


def gene_of(entry: Sequence[str]) -> str:
    return entry[SYMBOL] or entry[GENE_ID]


class Provenance(Struct):
    """What made the calls. Anything that the header does not say is empty."""

    version: str
    command: str
    rule: str
    config_sha256: str
    fields: dict[str, str]  # By tool.
    assumed_missense: bool


class StoredTags:
    """The tags of one run of `annotate`."""

    def __init__(self, header: Header, prefix: str) -> None:
        self._header, self.prefix = header, prefix
        self.keys = [f"{prefix}_{name}" for name in (*ALT_TAGS, "DETAIL")]
        written = self.line("format") or "1"
        if written not in map(str, range(1, FORMAT_VERSION + 1)):
            raise DataError(f"the tags are in format {written}, which needs a newer vep-acmg")
        if lost := [key for key in self.keys if key not in header.own_keys]:
            raise DataError(f"the input has lost INFO/{lost[0]}; run vep-acmg annotate on it again")
        self.columns = detail_columns(header, prefix)
        # Format 1 has no such line, but a later file may have lost its own.
        self._is_format_1 = written == "1" and NAME_COLUMNS[0] not in self.columns
        if self._is_format_1:
            self.columns[HGVSC:HGVSC] = NAME_COLUMNS
        if tuple(self.columns[:SCORES]) != FIXED_COLUMNS or len(self.columns[SCORES:]) % 2:
            raise DataError(f"the header line of INFO/{self.keys[-1]} is damaged")
        self.provenance = Provenance(
            self.line("version"),
            self.line("command"),
            self.line("rule"),
            self.line("config_sha256"),
            dict(each.partition(":")[::2] for each in self.line("fields").split()),
            bool(self.line("assumed")),
        )

    @classmethod
    def find(cls, header: Header, prefix: str | None) -> "StoredTags | None":
        """The tags with this prefix, or else the only ones; None for a file that has none."""
        prefixes = sorted({key.rpartition("_")[0] for key in header.own_keys})
        if not prefixes:
            return None
        if prefix in prefixes or (prefix is None and len(prefixes) == 1):
            return cls(header, prefix or prefixes[0])
        choices = " or ".join(f"--tag-prefix {each}" for each in prefixes)
        problem = f"no {prefix}_ tags" if prefix else f"the tags of {len(prefixes)} runs"
        raise UsageError(f"the input has {problem}; give {choices}")

    def line(self, name: str) -> str:
        """What follows `##PREFIX_name=`."""
        return (self._header.value(f"{self.prefix}_{name}") or "").strip()

    def text(self, record: Record) -> str:
        """A record's tags as they stand in INFO."""
        return ";".join([f"{key}={record.info[key]}" for key in self.keys if key in record.info])

    def read(self, record: Record) -> list[StoredCall]:
        """The ALTs that have a status. Splitting a record leaves other ALTs' entries behind."""
        if record.info.keys().isdisjoint(self.keys):
            return []
        *per_alt, detail = [record.info.get(key, ".") for key in self.keys]
        entries = [entry.split("|") for entry in dict.fromkeys(detail.split(",")) if entry != "."]
        if "\t" in "".join([*per_alt, detail]):
            raise _damaged(record, f"an {self.prefix}_ tag is repeated")
        for entry in entries:
            if self._is_format_1 and len(entry) > NOTES:
                entry[HGVSC:HGVSC], entry[POINTS] = [""] * len(NAME_COLUMNS), entry[POINTS] or "0"
            if len(entry) != len(self.columns):
                raise _damaged(record, f"an entry of {self.keys[-1]} does not fit its header")
            if Note.NULL_VARIANT in entry[NOTES]:  # Releases up to 0.2.0 wrote a tool's BP4 here.
                codes = entry[SCORES + 1 :: 2]
                entry[SCORES + 1 :: 2] = ["none" if c.startswith("BP4") else c for c in codes]
        alts = record.alt.split(",")
        values = [text.split(",") if text != "." else ["."] * len(alts) for text in per_alt]
        if set(map(len, values)) != {len(alts)}:
            raise _damaged(record, f"the {self.prefix}_ tags do not have one value per ALT")
        alleles = [
            StoredCall(
                alt,
                "" if code == "." else code,
                "0" if points == "." else points,
                status,
                "" if gene == "." else gene,
                [entry for entry in entries if entry[0] == alt],
            )
            for alt, code, points, status, gene in zip(alts, *values, strict=True)
            if status != "."
        ]
        for allele in alleles:
            if allele.code and allele.code != code_name(EARNED.get(allele.points)):
                raise _damaged(record, f"{allele.code} does not go with its points")
        return alleles

    def bare_entry(self, allele: StoredCall) -> list[str]:
        """An entry that stands in for those of an ALT that has none."""
        entry = [allele.alt] + [""] * (len(self.columns) - 1)
        entry[SYMBOL], entry[CODE] = allele.gene, allele.code
        entry[POINTS], entry[STATUS] = allele.points, allele.status
        return entry


def detail_columns(header: Header, prefix: str) -> list[str]:
    """The columns that the header declares for the DETAIL tag; none if it lacks the tag."""
    return info_tag(header.value(f"INFO=<ID={prefix}_DETAIL,Number") or "").columns


def provenance_of(writer: TagWriter) -> Provenance:
    """What a run is about to record of itself."""
    tags = StoredTags(Header(writer.header(None)), writer.prefix)
    return replace(tags.provenance, version=__version__)


def _damaged(record: Record, cause: str) -> DataError:
    place = ":".join(record.site()[:2])
    return DataError(f"record at {place}: {cause}; run vep-acmg annotate on the file again")
