"""Labelled missense variants from a table or a VCF, read and judged as `annotate` would."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from vep_acmg._native.lines import Record
from vep_acmg.annotate import check_end, vcf_engine
from vep_acmg.config.policy import Policy, load_policy
from vep_acmg.engine import Engine
from vep_acmg.errors import DataError, UsageError, did_you_mean
from vep_acmg.io.cells import NUMBER, filled_text
from vep_acmg.io.pipeline import map_chunks
from vep_acmg.io.source import open_source
from vep_acmg.io.tables import Table, is_vcf, read_table
from vep_acmg.model import BAD, NO_SCORE, Band, Field, Score
from vep_acmg.readers.header import Header
from vep_acmg.readers.places import Place
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores.bands import Scale
from vep_acmg.scores.layout import Layout, ScoreField
from vep_acmg.stats.labelled_tables import (
    LABEL_COLUMNS,
    describe_left_out,
    gene_cells,
    gene_symbol,
    label_cells,
    layout_of,
    no_column,
    read_labels,
    unknown_gene_warnings,
)
from vep_acmg.typed import judge_given


@dataclass(frozen=True, slots=True)
class LabelledVariant:
    pathogenic: bool
    gene: str
    points: int | None  # The rule's, as in ACMG_POINTS.
    bands: dict[str, Band]
    scores: dict[str, float]  # Of the tools that have one number.

    def tool_points(self, tool: str) -> int | None:
        band = self.bands.get(tool, NO_SCORE)
        return band.points if band.scores else None

    def lacks(self, tool: str) -> bool:
        return self.bands.get(tool, NO_SCORE) is NO_SCORE


@dataclass(frozen=True)
class Labelled:
    variants: list[LabelledVariant]
    left_out: Counter[str]  # By reason.
    fields: dict[str, str]  # Where each missense tool was read from.
    ignored: dict[str, str]  # Look-alikes of the tools that are absent, and why each is not read.
    policy: Policy
    warnings: Sequence[str] = ()


# A label's text, the gene, the rule's points, and each tool's score.
_Judged = tuple[str, str, int | None, dict[str, Score]]
_UNWANTED = "in a gene that `panel_genes_only` leaves out"


def read_labelled(
    path: str | Path,
    policy: Policy | None = None,
    *,
    label: str | None = None,
    gene_column: str | None = None,
    assume_missense: bool = False,
) -> Labelled:
    """Read a table or a VCF, which `-` takes from stdin. The default policy is REVEL alone.

    A cell may hold a score for each transcript, as in `0.7;.;0.9`. All must then meet a cut-off.
    """
    policy = policy or load_policy()
    name = "stdin" if path == "-" else str(path)
    with NamedTemporaryFile() as copy:
        if path == "-" or not Path(path).is_file():  # A pipe cannot be looked at, then read.
            with sys.stdin.buffer if path == "-" else Path(path).open("rb") as pipe:
                shutil.copyfileobj(pipe, copy)
            copy.flush()
            path = copy.name
        left_out: Counter[str] = Counter()
        warnings: list[str] = []
        if is_vcf(path):
            layout, judged = _from_vcf(str(path), policy, label, assume_missense, left_out)
            places = {place.name: str(place) for place in layout.places.all}
        else:
            table = read_table(path, [label] if label else LABEL_COLUMNS, name)
            layout, places = layout_of(table.header, policy)
            judged = list(_from_table(table, layout, places, policy, label, gene_column))
            left_out[_UNWANTED] = len(table.rows) - len(judged)
            warnings += table.warnings
            if policy.gene_names:
                genes = gene_cells(table, gene_column)
                ruleless = [gene for gene in genes if policy.rule_for(gene) is policy.default]
                warnings += unknown_gene_warnings(table, ruleless, "get no gene's rule")

    labels, uncertain = read_labels([text for text, *_ in judged])
    left_out += uncertain
    names = _one_name_each({gene for _, gene, *_ in judged})
    variants = []
    for pathogenic, (_, gene, points, scores) in zip(labels, judged, strict=True):
        if pathogenic is not None:
            bands = {tool: score.band for tool, score in scores.items()}
            texts = {tool: score.text for tool, score in scores.items() if score.band.scores}
            numbers = {tool: float(text) for tool, text in texts.items() if NUMBER.fullmatch(text)}
            variants.append(LabelledVariant(pathogenic, names[gene], points, bands, numbers))
    if not variants:
        reasons = describe_left_out(left_out)
        raise DataError(f"{name} has no pathogenic or benign missense variant; left out: {reasons}")
    fields = {}
    for tool, field in layout.fields.items():
        if tool == SPLICE_TOOL:
            continue
        if field.parts or tool in layout.file_fields or field.place.name not in places:
            fields[tool] = layout.source_of(tool)
        else:
            fields[tool] = places[field.place.name]
    ignored = {
        places[p.name]: why for p, tool, why in layout.ignored() if tool not in layout.fields
    }
    if not layout.lookup:
        for file in policy.files.scores:
            ignored[file.name] = "score files are looked up only for a VCF"
    return Labelled(variants, left_out, fields, ignored, policy, warnings)


def _one_name_each(genes: set[str]) -> dict[str, str]:
    """One spelling for each gene. Under two, it could be both ranked on and held out."""
    symbols = {gene: gene_symbol(gene) for gene in genes}
    by_symbol: dict[str, str] = {}
    for gene in sorted(genes, key=lambda gene: (gene != symbols[gene], gene)):
        by_symbol.setdefault(symbols[gene], gene)
    return {gene: by_symbol[symbols[gene]] for gene in genes}


def _from_table(
    table: Table,
    layout: Layout,
    columns: dict[str, str],
    policy: Policy,
    label: str | None,
    gene_column: str | None,
) -> Iterator[_Judged]:
    labels, genes = label_cells(table, label), gene_cells(table, gene_column)
    for tool in policy.chosen_tools(only_missense=True):
        if tool not in layout.fields:
            raise no_column(table.name, layout, policy, tool)
    if policy.gene_names and not any(genes):
        raise UsageError(
            f"the config has rules for genes, but {table.name} names none: use --gene-column"
        )
    cells = {
        place.name: _score_cells(table, columns[place.name], field, policy)
        for field in layout.fields.values()
        for place in field.places
        if not field.parts
    }
    engine = Engine(layout, policy, always=True)
    for at, line in enumerate(table.rows):
        values = {name: column[at] for name, column in cells.items()}
        fields = {Field.CONSEQUENCE: Kind.MISSENSE, Field.SYMBOL: genes[at]}
        call = judge_given(engine, values, fields)
        assert call  # A missense variant is always judged.
        if not call.decision.case.rule.wanted:
            continue
        # Each tool is also measured on its own cut-offs, which a mitochondrial gene's call lacks.
        nuclear = call
        if call.decision.case.rule.mitochondrial:
            nuclear = judge_given(engine, values, {Field.CONSEQUENCE: Kind.MISSENSE}) or call
        for tool, score in (scores := nuclear.scores).items():
            if score.band is BAD:
                problem = f"{score.text!r} is not a possible score of {tool}"
                raise DataError(f"{table.name}, line {line}: {problem}")
        yield labels[at], genes[at].upper(), call.decision.points, scores


def _score_cells(table: Table, column: str, field: ScoreField, policy: Policy) -> list[str]:
    if Scale(policy.default.tools[field.tool], policy.default.tests_of(field.tool)).categorical:
        return [filled_text(cell, field.missing) for cell in table.cells(column)]
    return table.numbers(column, lists=True)


def _from_vcf(
    path: str, policy: Policy, label: str | None, assume_missense: bool, left_out: Counter[str]
) -> tuple[Layout, list[_Judged]]:
    with open_source(path) as source:
        header = Header(source.header)
        layout = vcf_engine(header, policy, assume_missense).layout
        place = _label_place(layout, label)
        engine = Engine(layout, policy, also=[place])
        keys = list(dict.fromkeys([*layout.info_keys(), place.name]))
        unjudged = "not missense" if policy.default.wanted else f"not missense, or {_UNWANTED}"

        def judge_chunk(records: list[Record]) -> list[_Judged]:
            check_end(records, layout)
            judged = []
            for record in records:
                left_out[unjudged] += record.alt.count(",") + 1
                for call in engine.calls(record):
                    missense = [
                        g for g in call.genes if g.decision.case.situation.kind is Kind.MISSENSE
                    ]
                    if not missense:
                        continue
                    left_out[unjudged] -= 1
                    gene = next((g for g in missense if g.gene == call.gene), missense[0])
                    text, is_own = gene.transcript[place.field], not call.variant.readings
                    if place.field < 0:
                        text = call.variant.values.get(place.name, "")
                        is_own = call.variant.owns(place.name)
                    if is_own:
                        judged.append((text, gene.gene, call.decision.points, gene.scores))
                    else:
                        left_out["with a label that may be another allele's"] += 1
            return judged

        chunks = map_chunks(source, judge_chunk, keys, threads=1)
        return layout, [variant for chunk in chunks for variant in chunk]


def _label_place(layout: Layout, label: str | None) -> Place:
    tags = {place.name.lower(): place for place in layout.places.all if place.field < 0}
    if label:
        if place := layout.places.named(label):
            return place
        hint = did_you_mean(label, (place.name for place in layout.places.all))
        raise UsageError(f"the header has no field '{label}'{hint}")
    for name in LABEL_COLUMNS:
        if name in tags:
            return tags[name]
    raise UsageError("the header has no CLNSIG or LABEL tag: name the labels' field with --label")
