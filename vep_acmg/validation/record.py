"""The record of a kit's check, for an assessor to file: when, what was checked, and the counts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime

from vep_acmg import __version__
from vep_acmg.config.load import MergedConfig
from vep_acmg.errors import VepAcmgError, some_of
from vep_acmg.io.sheets import aligned
from vep_acmg.readers.header import Header
from vep_acmg.rules.consequences import Kind
from vep_acmg.tags.stored import detail_columns

GENERAL_GENE = "KIT_GENE"  # It stands for every gene that has no rule of its own.
CASE_NAME = re.compile(rf"(?P<gene>.+?):(?P<kind>{'|'.join(Kind)}):")
_UNRECORDED = "not recorded"


class KitRecord:
    """What came of checking an annotated kit of `count` records."""

    def __init__(self, header: Header, prefix: str, count: int) -> None:
        self._header, self._prefix, self.count = header, prefix, count
        self.faults: list[str] = []
        self.notes: list[str] = []  # What an assessor should know, but is no fault.
        self._columns = detail_columns(header, prefix)
        self._results: dict[str, tuple[str, bool]] = {}  # By id: its gene, and whether it passed.
        self._rules: dict[str, str] = {}  # By gene, as the tags name it.

    def see(self, name: str, info: Mapping[str, str], *, is_as_expected: bool) -> None:
        case = CASE_NAME.match(info.get("KIT_CASE", ""))
        gene = case["gene"] if case else ""
        self._results[name] = gene, is_as_expected
        cells = info.get(f"{self._prefix}_DETAIL", "").split("|")
        if gene and (rule := dict(zip(self._columns, cells, strict=False)).get("Rule")):
            self._rules.setdefault(gene, rule)

    def lines(self, file_name: str, now: datetime) -> Iterator[str]:
        """The record. Its last line starts with PASS or FAIL."""
        verdict = f"PASS: all {self.count:,} records are as expected"
        if self.faults:
            verdict = f"FAIL: {self.count:,} records, differences: {len(self.faults):,}"
        facts = [("Date", now.isoformat(" ", "seconds")), ("File", file_name), *self._facts()]
        table = [("Rule", "Genes", "Records", "As expected", "Not as expected"), *self._counts()]
        findings = [*(f"Note: {note}." for note in self.notes), *self.faults, *self._advice()]
        texts = ["Validation kit record", "", *aligned(facts, left=2).split("\n"), ""]
        for text in (*texts, *aligned(table, left=2).split("\n"), "", *findings, verdict):
            yield "".join(char if char.isprintable() else "?" for char in text)

    def _advice(self) -> Iterator[str]:
        """What to do about a failed kit that may only be out of date."""
        step = "write a new kit with `vep-acmg validation-kit -c CONFIG`, and run that."
        annotated_by = self._line("version") or __version__
        digest, kits = self._line("config_sha256"), self._header.value("KIT_config_sha256")
        if self.faults and self._made_by not in ("", annotated_by):
            yield f"A kit from an earlier release has that release's presets and calls: {step}"
        elif digest and kits and digest != kits:
            yield f"If you meant to change the config, or have upgraded vep-acmg, {step}"

    @property
    def _made_by(self) -> str:
        """The release that wrote the kit, if it says."""
        made = re.search(r"(?m)^##source=vep-acmg (\S+) validation kit", self._header.text)
        return made[1] if made else ""

    def _facts(self) -> Iterator[tuple[str, str]]:
        version = self._line("version")
        yield "Annotated by", f"vep-acmg {version}" if version else _UNRECORDED
        yield "Kit made by", f"vep-acmg {self._made_by}" if self._made_by else _UNRECORDED
        yield "Checked by", f"vep-acmg {__version__}"
        yield "Config", self._title()
        yield "Rule", self._line("rule") or _UNRECORDED
        digest, kits = self._line("config_sha256"), self._header.value("KIT_config_sha256")
        yield "Config SHA-256", digest or _UNRECORDED
        if kits != digest:
            yield "Kit's config", kits or _UNRECORDED

    def _line(self, name: str) -> str:
        return self._header.value(f"{self._prefix}_{name}") or ""

    def _title(self) -> str:
        try:
            title = MergedConfig.from_recipe(self._line("config"), "the header").title
        except VepAcmgError:
            return "its name and version cannot be read from the header"
        return title or "it has no name or version"

    def _counts(self) -> Iterator[tuple[str, ...]]:
        """A row for each rule; one for the records that cannot be placed; and the total."""
        genes: dict[str, dict[str, None]] = {}
        records: Counter[str] = Counter()
        passed: Counter[str] = Counter()
        for gene, is_as_expected in self._results.values():
            if gene:
                rule = self._rules.get(gene, "(not judged)")
                genes.setdefault(rule, {})["any other" if gene == GENERAL_GENE else gene] = None
                records[rule] += 1
                passed[rule] += int(is_as_expected)
        if (lost := self.count - records.total()) > 0:
            records["(lost)"] = lost
        records["All"], passed["All"] = records.total(), passed.total()
        for rule, count in records.items():
            figures = count, passed[rule], count - passed[rule]
            yield rule, some_of([*genes.get(rule, ())], 2), *(f"{each:,}" for each in figures)
