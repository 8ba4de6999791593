"""The check of a kit that has been through a pipeline.

A record passes if it has the expected call, and still has the position, alleles, annotation and
scores that the kit gave it. Setting FILTER and removing a whole field are legitimate steps, and are
only noted.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from vep_acmg._native.lines import Record
from vep_acmg.config.genes import gene_role
from vep_acmg.errors import DataError, some_of
from vep_acmg.genetics.gene_names import identify
from vep_acmg.io.cells import NUMBER
from vep_acmg.io.pipeline import map_chunks
from vep_acmg.io.source import Source
from vep_acmg.readers.header import Header
from vep_acmg.rules.consequences import Kind
from vep_acmg.tags.stored import detail_columns
from vep_acmg.validation.kit import CONTIG, TAGS, alleles_of, position_of, record_id
from vep_acmg.validation.record import CASE_NAME, KitRecord

_OUTCOME = ("CODE", "POINTS", "STATUS")
_COPIED_TO_DETAIL = ("Consequence", "Feature")

Info = Mapping[str, str]
Pair = tuple[str, str, str]  # What is compared, what the kit expects, and what is found.


def check_kit(source: Source, prefix: str) -> KitRecord:
    header = Header(b"\n".join(line.rstrip() for line in source.header.splitlines()))
    count = header.value("KIT_records") or ""
    if not count.isdecimal() or len(count) > 7:
        raise DataError("the input is not a validation kit, or has lost its ##KIT_records line")
    checker = _RecordChecker(header, prefix)
    record = KitRecord(header, prefix, int(count))
    digests = {key: header.value(key) for key in (f"{prefix}_config_sha256", "KIT_config_sha256")}
    if lost := [key for key, digest in digests.items() if not digest]:
        record.faults.append(f"the header has lost ##{lost[0]}, so the config cannot be compared")
    elif len(set(digests.values())) > 1:
        record.faults.append(
            "the kit was made for another config than the one that annotated it, "
            "or a preset has changed since"
        )

    def read(records: list[Record]) -> list[tuple[list[str], dict[str, str]]]:
        return [(each.site(), each.info) for each in records]

    ids = dict.fromkeys(map(record_id, range(1, int(count) + 1)))
    seen: Counter[str] = Counter()
    filters: Counter[str] = Counter()
    for site, info in chain.from_iterable(map_chunks(source, read, checker.keys, 1)):
        contig, _, name, *_, status = site
        if contig.removeprefix("chr") != CONTIG:
            continue
        seen[name] += 1
        if status not in ("PASS", "."):
            filters[status] += 1
        place = f"{name} ({info.get('KIT_CASE', '.')})"
        faults = [f"{place}: {fault}" for fault in checker.faults(site, info)]
        if name not in ids:
            faults.append(f"{place}: its ID is not one of the kit's")
        record.faults += faults
        record.see(name, info, is_as_expected=not faults and seen[name] == 1)
    for name in ids:
        if seen[name] != 1:
            record.faults.append(f"{name}: {'repeated' if seen[name] else 'missing'}")
    record.notes += checker.notes()
    if filters:
        names = some_of([f"{name[:40]} ({n:,})" for name, n in filters.most_common()])
        record.notes.append(f"a step has set FILTER in {filters.total():,} of the records: {names}")
    return record


class _RecordChecker:
    """Holds each record of an annotated kit against its own KIT_ tags."""

    def __init__(self, header: Header, prefix: str) -> None:
        self._prefix, self._detail = prefix, f"{prefix}_DETAIL"
        self._detail_columns = detail_columns(header, prefix)
        if not self._detail_columns and f"{prefix}_STATUS" in header.own_keys:
            raise DataError(f"a step has removed INFO/{self._detail}, which the check needs")
        if not self._detail_columns:
            raise DataError(
                f"the kit has no {prefix}_ tags: annotate it first, or give --tag-prefix"
            )
        self._declared = {tag.key: tag.columns for tag in header.tags}
        # The kits of 0.2.0 and before have no such line, and no KIT_INPUT or KIT_SCORES.
        fields = header.value("KIT_fields")
        if not fields and "KIT_INPUT" in self._declared:
            raise DataError("the kit has lost its ##KIT_fields line")
        self._fields = fields.split("|") if fields else []
        self._removed = [field for field in self._fields if not self._is_declared(field)]
        own = (f"{prefix}_{name}" for name in (*_OUTCOME, "GENE", "DETAIL"))
        self.keys = list(dict.fromkeys([*TAGS, *own, *map(_key_of, self._fields)]))

    def notes(self) -> Iterator[str]:
        """What could not be compared."""
        if not self._fields:
            yield "a kit of that release keeps no copy of its scores, so they were not compared"
        if self._removed:
            keys = map(_key_of, self._removed)
            names = [
                field if key in self._declared else f"INFO/{key}"
                for field, key in zip(self._removed, keys, strict=True)
            ]
            yield f"a step has removed {some_of([*dict.fromkeys(names)])}"

    def faults(self, site: Sequence[str], info: Info) -> Iterator[str]:
        needed = ["KIT_CASE", "KIT_STATUS"]
        if self._fields:
            needed += ["KIT_INPUT", "KIT_SCORES"]
        case = CASE_NAME.match(info.get("KIT_CASE", ""))
        # A step may drop a dot, but a call that is expected to be met has a code and points.
        if info.get("KIT_STATUS") == "met":
            needed += ["KIT_CODE", "KIT_POINTS"]
        if not case or any(key not in info for key in needed):
            yield "its KIT_ tags are lost"
            return
        ref, alt, _ = alleles_of(Kind(case["kind"]))
        entry = _by_column(self._detail_columns, info.get(self._detail, ""))
        pairs = [("REF", ref, site[3]), ("ALT", alt, site[4]), *self._call(info, entry)]
        if number := re.fullmatch(r"kit([0-9]{1,7})", site[2]):
            pairs.append(("POS", str(position_of(int(number[1]))), site[1]))
        written = dict(zip(self._fields, info.get("KIT_INPUT", "").split("|"), strict=False))
        pairs += self._input(info, written)
        if entry.get("Status"):
            pairs.append((f"Allele in {self._detail}", alt, entry.get("Allele", "")))
            pairs += self._entry(info, entry, case["gene"])
            if self._fields:
                pairs += self._quoted(info, entry, written)
        elif info["KIT_STATUS"] != ".":
            yield f"{self._detail} is lost"
        for name, expected, found in pairs:
            if not _is_same(expected, found):
                yield f"{name} is {found or '.'}, not {expected or '.'}"

    def _call(self, info: Info, entry: Info) -> Iterator[Pair]:
        """The per-ALT tags, and the code of the tool whose cut-off is tested."""
        for name in _OUTCOME:
            key = f"{self._prefix}_{name}"
            expected, found = _outcome(name, info.get(f"KIT_{name}")), _outcome(name, info.get(key))
            yield key, expected, found if found == expected else info.get(key, "")
        column = f"{info.get('KIT_TOOL')}_code"
        yield column, info.get("KIT_TOOL_CODE", ""), entry.get(column, "")

    def _entry(self, info: Info, entry: Info, gene: str) -> Iterator[Pair]:
        """The call in the entry that tables, pages and explanations show, and its gene."""
        # A gene that is given by its id has no symbol of its own.
        has_symbol = gene_role(gene) == "symbol" and identify(gene)
        key = f"{self._prefix}_GENE"
        yield key, gene if has_symbol else entry.get("SYMBOL", ""), info.get(key, "")
        for name in _OUTCOME:
            own = _outcome(name, entry.get(name.title()))
            if own != _outcome(name, info.get(f"{self._prefix}_{name}")):
                expected = _outcome(name, info.get(f"KIT_{name}"))
                yield f"{name.title()} in {self._detail}", expected, own

    def _quoted(self, info: Info, entry: Info, written: Info) -> Iterator[Pair]:
        """What a report would quote from the entry: the transcript, consequence and scores."""
        by_name = {field.rpartition("/")[2]: text for field, text in written.items()}
        for name in _COPIED_TO_DETAIL:
            yield f"{name} in {self._detail}", by_name.get(name, ""), entry.get(name, "")
        scores = dict(each.rpartition(":")[::2] for each in info["KIT_SCORES"].split(","))
        for column in self._detail_columns:
            if (tool := column.removesuffix("_value")) != column:
                yield f"{column} in {self._detail}", scores.get(tool, ""), entry.get(column, "")

    def _input(self, info: Info, written: Info) -> Iterator[Pair]:
        """The annotation and the scores, from which `explain` and `compare` judge again."""
        found = {}
        for key, text in info.items():
            found[f"INFO/{key}"] = text.replace("|", "&")
            cells = _by_column(self._declared.get(key, []), text)
            found |= {f"{key}/{column}": cell for column, cell in cells.items()}
        for field in self._fields:
            if field not in self._removed:
                yield field, written.get(field, ""), found.get(field, "")

    def _is_declared(self, field: str) -> bool:
        container, _, name = field.rpartition("/")
        return name in (
            self._declared if container == "INFO" else self._declared.get(container, ())
        )


def _key_of(field: str) -> str:
    """The INFO key that holds a field such as `CSQ/REVEL_score` or `INFO/lab`."""
    container, _, name = field.rpartition("/")
    return name if container == "INFO" else container


def _by_column(columns: Sequence[str], entry: str) -> dict[str, str]:
    return dict(zip(columns, entry.split("|"), strict=False))


def _outcome(name: str, text: str | None) -> str:
    """A code, points or status. The kits and tags of 0.1.0 have a dot for 0 points."""
    if text and text != ".":
        return text
    return "0" if name == "POINTS" else "."


def _is_same(expected: str, found: str) -> bool:
    """Whether two texts say the same: a dot is nothing, and 0.7 is 0.700."""
    if (expected or ".") == (found or "."):
        return True
    are_numbers = all(NUMBER.fullmatch(text) and "," not in text for text in (expected, found))
    return are_numbers and float(expected) == float(found)
