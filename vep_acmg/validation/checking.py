"""Compares the tags that a pipeline gave the validation kit with those that the kit expects."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from vep_acmg._native.lines import Record
from vep_acmg.errors import DataError
from vep_acmg.io.pipeline import map_chunks
from vep_acmg.io.source import Source
from vep_acmg.readers.header import Header
from vep_acmg.validation.writing import CONTIG, record_id
from vep_acmg.writers.stored import detail_columns

_OUTCOME = ("CODE", "POINTS", "STATUS")


def check_kit(source: Source, prefix: str) -> tuple[int, list[str]]:
    """How many records the kit has, and what is wrong."""
    header = Header(b"\n".join(line.rstrip() for line in source.header.splitlines()))
    count = header.value("KIT_records") or ""
    if not count.isdecimal() or len(count) > 7:
        raise DataError("the input is not a validation kit, or has lost its ##KIT_records line")
    if not (columns := detail_columns(header, prefix)):
        raise DataError(f"the kit has no {prefix}_ tags: annotate it first, or give --tag-prefix")

    keys = [f"{owner}_{name}" for owner in ("KIT", prefix) for name in _OUTCOME]
    keys += ["KIT_CASE", "KIT_TOOL", "KIT_TOOL_CODE", f"{prefix}_DETAIL"]

    def read(records: list[Record]) -> list[tuple[list[str], dict[str, str]]]:
        return [(record.site(), record.info) for record in records]

    faults = []
    if header.value(f"{prefix}_config_sha256") != header.value("KIT_config_sha256"):
        faults.append("the kit was made for another config than the one that annotated it")
    seen: Counter[str] = Counter()
    for (contig, _, name, *_), info in chain.from_iterable(map_chunks(source, read, keys, 1)):
        if contig.removeprefix("chr") == CONTIG:
            seen[name] += 1
            place = f"{name} ({info.get('KIT_CASE', '.')})"
            faults += [f"{place}: {fault}" for fault in _differences(info, prefix, columns)]
    for name in map(record_id, range(1, int(count) + 1)):
        if seen[name] != 1:
            faults.append(f"{name}: {'repeated' if seen[name] else 'missing'}")
    return int(count), faults


def _differences(info: dict[str, str], prefix: str, columns: list[str]) -> Iterator[str]:
    if "KIT_CASE" not in info or "KIT_STATUS" not in info:
        yield "its KIT_ tags are lost"
        return
    pairs = {
        f"{prefix}_{name}": (info.get(f"KIT_{name}", "."), info.get(f"{prefix}_{name}", "."))
        for name in _OUTCOME
    }
    cells = dict(zip(columns, info.get(f"{prefix}_DETAIL", "").split("|"), strict=False))
    column = f"{info.get('KIT_TOOL')}_code"
    pairs[column] = info.get("KIT_TOOL_CODE", "."), cells.get(column) or "."
    for name, (expected, found) in pairs.items():
        # The kits and the tags of 0.1.0 have a dot for the points where there is no code.
        if found != expected and {found, expected} != {".", "0"}:
            yield f"{name} is {found}, not {expected}"
