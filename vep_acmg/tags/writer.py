"""Calls as INFO tags, and the header lines that declare them.

The file is compiled, with the C types of writer.pxd.
"""

import json
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from vep_acmg import __version__
from vep_acmg.config.policy import Policy
from vep_acmg.engine import AlleleCall, Engine, GeneCall
from vep_acmg.model import Field, Locus
from vep_acmg.readers.header import OWN_MARK, Header
from vep_acmg.rules.decision import Decision, Status
from vep_acmg.rules.traits import PARTNER_FIELDS, Rank
from vep_acmg.shortcuts import cached

FORMAT_VERSION = 2
ENTRY_COLUMNS = ("Allele", "Consequence", "SYMBOL", "Gene", "Feature", "HGVSp")
DECISION_COLUMNS = ("Rule", "Basis", "Code", "Points", "Status", "Votes", "Notes")
NAME_COLUMNS = ("HGVSc", "MANE")
VOTE_KINDS = ("PP3", "BP4", "indeterminate", "missing")

# As plain numbers, which are quicker. MANE is the id of the transcript's partner.
_ENTRY_FIELDS = tuple(
    map(int, (Field.CONSEQUENCE, Field.SYMBOL, Field.GENE, Field.FEATURE, Field.HGVSP))
)
_NAME_FIELDS = {rank: (int(Field.HGVSC), int(PARTNER_FIELDS.get(rank, -1))) for rank in Rank}
_TAGS = {
    "CODE": ("A", "String", "PP3 or BP4, with its strength"),
    "POINTS": ("A", "Integer", "the code's points; 0 where there is no code"),
    "STATUS": ("A", "String", f"one of {', '.join(reversed(Status))}"),
    "GENE": ("A", "String", "the gene that the code, points and status speak of"),
    "DETAIL": (".", "String", "one entry per judged allele and gene. Format: "),
}
_LOOKUP = ".", "String", "what the files gave for each transcript, as FILE:VALUE. Format: "


class TagWriter:
    """Writes the tags of one run."""

    def __init__(self, header: Header, engine: Engine, prefix: str = "ACMG") -> None:
        self._header, self._engine, self.prefix = header, engine, prefix
        self.keys = [f"{prefix}_{name}" for name in _TAGS]
        self.lookup_key = f"{prefix}_LOOKUP"
        with_lookup = [*self.keys, self.lookup_key]
        self.written_keys = with_lookup if engine.layout.lookup else self.keys
        self.replaced_keys = (
            with_lookup if self.lookup_key in header.own_keys else self.written_keys
        )
        scores = [f"{tool}_{part}" for tool in engine.layout.fields for part in ("value", "code")]
        self.detail_columns = [*ENTRY_COLUMNS, *DECISION_COLUMNS, *NAME_COLUMNS, *scores]
        self._detail_key = f";{prefix}_DETAIL="
        self._per_alt_tags = cached(4096)(self._write_per_alt_tags)

    def tags(self, locus: Locus, calls: list[AlleleCall]) -> str:
        """A record's INFO text, which is empty without a call."""
        if not calls:
            return ""
        alts: str = locus.alt
        call: AlleleCall = calls[0]
        if "," not in alts and len(call.genes) == 1:  # As below, without the lists.
            per_alt, detail = self._per_alt_tags(call.decision), self.detail(alts, call.genes[0])
            return f"{per_alt}{call.gene or '.'}{self._detail_key}{detail}"
        decisions: list[Decision | None] = [None] * (alts.count(",") + 1)
        genes = ["."] * len(decisions)
        details = []
        for call in calls:
            decisions[call.variant.index] = call.decision
            genes[call.variant.index] = call.gene or "."
            for gene in call.genes:
                details.append(self.detail(call.variant.alt, gene))
        per_alt = self._per_alt_tags(*decisions)
        return f"{per_alt}{','.join(genes)}{self._detail_key}{','.join(details)}"

    def detail(self, alt: str, call: GeneCall) -> str:
        """The entry of the DETAIL tag for one ALT in one gene."""
        entry = call.transcript.joined(_ENTRY_FIELDS)
        decision: str = _decision_text(call.decision)
        names = call.transcript.joined(_NAME_FIELDS[call.transcript.traits.rank])
        return f"{alt}|{entry}|{decision}|{names}{call.score_row.joined()}"

    def header(self, argv: Sequence[str] | None) -> bytes:
        """The input's header with our lines. Without `argv`, it has no version or command."""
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
            "verified": policy.checklist and policy.checklist.marks.as_line(policy.digest),
        }
        keys = {f"{self.prefix}_{key}": value for key, value in provenance.items()}
        lines += [f"##{key}={value}" for key, value in keys.items() if value]
        return self._header.replacing(self.replaced_keys, keys, lines)

    def _write_per_alt_tags(self, *decisions: Decision | None) -> str:
        """The tags CODE, POINTS and STATUS, and the key of GENE."""
        columns = zip(*(_per_alt_values(decision) for decision in decisions), strict=True)
        values = [*map(",".join, columns), ""]
        return ";".join(f"{key}={value}" for key, value in zip(self.keys, values, strict=False))


def notes_in(detail: str) -> list[tuple[str, str, str]]:
    """The ALT, gene and notes of each entry in the text of a DETAIL tag, of any format."""
    at = len(ENTRY_COLUMNS) + DECISION_COLUMNS.index("Notes")
    entries = [entry.split("|") for entry in detail.replace("\t", ",").split(",")]
    return [(cells[0], cells[2] or cells[3], cells[at]) for cells in entries if len(cells) > at]


def general_rule(policy: Policy) -> str:
    """The general rule in a few words."""
    return str(policy.consensus) if policy.default.wanted else "panel_genes_only"


class DecisionCells(NamedTuple):
    """A decision in the words of the DETAIL tag, in that order."""

    rule: str
    basis: str
    code: str
    points: str
    status: str
    votes: str
    notes: str


@cached(4096)
def cells_of(decision: Decision) -> DecisionCells:
    return DecisionCells(
        decision.rule,
        decision.basis,
        decision.code,
        str(decision.evidence),  # Never missing, which bcftools would compare as a negative number.
        decision.status.value,
        "/".join(map(str, decision.votes)),
        "&".join(sorted(decision.notes)),
    )


@cached(1024)
def votes_in_words(votes: str) -> str:
    """`2 PP3 + 1 missing` for `2/0/0/1`, which a spreadsheet might take for a date."""
    counts = zip(votes.split("/"), VOTE_KINDS, strict=False)
    return " + ".join(f"{count} {kind}" for count, kind in counts if count not in ("", "0"))


@cached(4096)
def _decision_text(decision: Decision) -> str:
    return "|".join(cells_of(decision))


def _per_alt_values(decision: Decision | None) -> tuple[str, str, str]:
    if decision is None:
        return ".", "0", "."
    cells = cells_of(decision)
    return cells.code or ".", cells.points, cells.status


def _one_line(text: str) -> str:
    """Printable ASCII, with anything else escaped."""
    return "".join(char if " " <= char <= "~" else json.dumps(char)[1:-1] for char in text)
