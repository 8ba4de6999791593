"""Calls as INFO tags, and the header lines that declare them."""

import json
import shlex
from collections.abc import Callable, Sequence

from vep_acmg import __version__
from vep_acmg._native.template import Alt, ByLabel, OutcomeCells, RowCells, Template, ValueCells
from vep_acmg.config.policy import Policy
from vep_acmg.engine import AlleleCall, Engine, GeneCall
from vep_acmg.memo import Memo, RuleMemo
from vep_acmg.model import Field, Locus
from vep_acmg.readers.header import OWN_MARK, Header
from vep_acmg.rules.decision import Decision, Status
from vep_acmg.rules.transcripts import PARTNER_FIELDS, Traits
from vep_acmg.writers.cells import cells_of

FORMAT_VERSION = 2
ENTRY_COLUMNS = ("Allele", "Consequence", "SYMBOL", "Gene", "Feature", "HGVSp")
DECISION_COLUMNS = ("Rule", "Basis", "Code", "Points", "Status", "Votes", "Notes")
NAME_COLUMNS = ("HGVSc", "MANE")
_DESCRIBED = Field.CONSEQUENCE, Field.SYMBOL, Field.GENE, Field.FEATURE, Field.HGVSP
_TAGS = {
    "CODE": ("A", "String", "PP3 or BP4, with its strength"),
    "POINTS": ("A", "Integer", "the code's points; 0 where there is no code"),
    "STATUS": ("A", "String", f"one of {', '.join(reversed(Status))}"),
    "GENE": ("A", "String", "the gene that the code, points and status speak of"),
    "DETAIL": (".", "String", "one entry per judged allele and gene. Format: "),
}
_LOOKUP = ".", "String", "what the files gave for each transcript, as FILE:VALUE. Format: "


class TagWriter:
    tags: Callable[[Locus, list[AlleleCall]], str]  # A record's INFO text; empty without a call.
    detail: Callable[[str, GeneCall], str]  # For an ALT in a gene, an entry of the DETAIL tag.

    def __init__(self, header: Header, engine: Engine, prefix: str = "ACMG") -> None:
        self._header, self._engine, self.prefix = header, engine, prefix
        self.keys = [f"{prefix}_{name}" for name in _TAGS]
        self.lookup_key = f"{prefix}_LOOKUP"
        self.written_keys = [*self.keys, *[self.lookup_key] * bool(engine.layout.lookup)]
        has_lookup = bool(engine.layout.lookup) or self.lookup_key in header.own_keys
        self.replaced_keys = [*self.keys, *[self.lookup_key] * has_lookup]
        scores = [f"{tool}_{part}" for tool in engine.layout.fields for part in ("value", "code")]
        self.detail_columns = [*ENTRY_COLUMNS, *DECISION_COLUMNS, *NAME_COLUMNS, *scores]
        entry = [
            Alt(),
            RowCells(_DESCRIBED),
            OutcomeCells(RuleMemo(lambda decision: "|".join(cells_of(decision)))),
            ByLabel(Memo(_name_cells)),
            ValueCells(),
        ]
        template = Template(RuleMemo(self._per_alt_tags), f";{self.keys[-1]}=", entry)
        self.tags, self.detail = template.text, template.entry

    def header(self, argv: Sequence[str] | None) -> bytes:
        """The input's header with our lines; without `argv`, less the version and the command."""
        policy, layout = self._engine.policy, self._engine.layout
        lines = []
        tables = {self.keys[-1]: self.detail_columns}
        tables[self.lookup_key] = layout.lookup.columns if layout.lookup else []
        declared = zip(self.written_keys, [*_TAGS.values(), _LOOKUP], strict=False)
        for key, (number, kind, description) in declared:
            columns = "|".join(tables.get(key, ()))
            lines.append(
                f"##INFO=<ID={key},Number={number},Type={kind},"
                f'Description="{OWN_MARK}, {description}{columns}">'
            )
        counts = {"specifications": len(policy.specifications), "gene rules": len(policy.genes)}
        rule = [general_rule(policy), *(f"{what}: {n}" for what, n in counts.items() if n)]
        fields = " ".join(f"{tool}:{layout.source_of(tool)}" for tool in layout.fields)
        provenance = {
            "format": FORMAT_VERSION,
            "version": argv is not None and __version__,
            "command": argv is not None and _one_line(shlex.join(["vep-acmg", *argv])),
            "rule": "; ".join(rule),
            "fields": _one_line(fields),
            "files": layout.lookup and " ".join(map(str, layout.lookup.notes)),
            "assumed": layout.dialect.assumed and "missense",
            "config_sha256": policy.digest,
            "config": policy.recipe(),
        }
        keys = {f"{self.prefix}_{key}": value for key, value in provenance.items()}
        lines += [f"##{key}={value}" for key, value in keys.items() if value]
        return self._header.replacing(self.replaced_keys, keys, lines)

    def _per_alt_tags(self, decisions: tuple[Decision | None, ...]) -> str:
        """CODE, POINTS and STATUS, and the key of GENE."""
        columns = zip(*(_per_alt_values(decision) for decision in decisions), strict=True)
        values = [*map(",".join, columns), ""]
        return ";".join(f"{key}={value}" for key, value in zip(self.keys, values, strict=False))


def general_rule(policy: Policy) -> str:
    """In a few words."""
    return str(policy.consensus) if policy.default.wanted else "panel_genes_only"


def _name_cells(traits: Traits) -> RowCells:
    """Those of NAME_COLUMNS. MANE is the id of the transcript's partner."""
    return RowCells((Field.HGVSC, PARTNER_FIELDS.get(traits.rank, -1)))


def _per_alt_values(decision: Decision | None) -> tuple[str, str, str]:
    if decision is None:
        return ".", "0", "."
    cells = cells_of(decision)
    return cells.code or ".", cells.points, cells.status


def _one_line(text: str) -> str:
    """Printable ASCII, with anything else escaped."""
    return "".join(char if " " <= char <= "~" else json.dumps(char)[1:-1] for char in text)
