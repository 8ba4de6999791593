"""The scores of a labelled table, as `calibrate` takes them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vep_acmg.errors import UsageError, did_you_mean
from vep_acmg.io.tables import Table, read_table
from vep_acmg.rules.tools import Tool
from vep_acmg.stats.built_in import built_in_tool, column_for, possible_scores
from vep_acmg.stats.labels import LABEL_COLUMNS, gene_cells, gene_symbol, label_cells, read_labels


@dataclass(frozen=True)
class LabelledRows:
    """The labelled variants that have a score in every column."""

    columns: dict[str, Tool | None]  # As the table spells each, with its built-in tool if any.
    scores: list[tuple[float, ...]]
    labels: list[bool]  # True for pathogenic.
    genes: list[str]
    left_out: Counter[str]
    table: Table
    gene: str | None  # The one that they were cut down to.

    def of_class(self, pathogenic: bool) -> list[float]:
        """The first column's scores."""
        rows = zip(self.scores, self.labels, strict=True)
        return [row[0] for row, label in rows if label == pathogenic]


@dataclass(frozen=True)
class LabelledScores:
    pathogenic: list[float]
    benign: list[float]
    left_out: Counter[str]
    table: Table
    tool: Tool | None = None  # The built-in one that the scores are from.


def read_scores(
    path: str | Path,
    column: str,
    *,
    label: str | None = None,
    gene: str | None = None,
    gene_column: str | None = None,
    name: str | None = None,
) -> LabelledScores:
    """One column of a table, by class, for one gene or for all. `name` is its tool's."""
    rows = read_rows(path, [column], label=label, gene=gene, gene_column=gene_column, name=name)
    (tool,) = rows.columns.values()
    return LabelledScores(
        rows.of_class(True), rows.of_class(False), rows.left_out, rows.table, tool
    )


def read_rows(
    path: str | Path,
    columns: Sequence[str],
    *,
    label: str | None = None,
    gene: str | None = None,
    gene_column: str | None = None,
    name: str | None = None,
) -> LabelledRows:
    """Some columns of a table, each by its name or its tool's. `name` is a lone column's tool."""
    table = read_table(path, [*columns, *([label] if label else LABEL_COLUMNS)])
    whole = table.find([",".join(columns)])  # A column's own name may have a comma.
    found = [whole] if whole else [column_for(table, column.strip()) for column in columns]
    tools = {column: built_in_tool(column, None if found[1:] else name) for column in found}
    if len({tool or column for column, tool in tools.items()}) < len(found):
        raise UsageError(f"a score is named twice among {', '.join(columns)}")
    numbers = zip(*(possible_scores(table, *each) for each in tools.items()), strict=True)
    spelt = gene_cells(table, gene_column)
    symbols = {each: gene_symbol(each) for each in set(spelt)}
    rows = list(
        zip(numbers, label_cells(table, label), map(symbols.__getitem__, spelt), strict=True)
    )
    read_labels([text for _, text, _ in rows])  # A five-class scale may show only in other genes.
    if gene:
        if not any(spelt):
            raise UsageError(f"{table.name} names no genes: give their column with --gene-column")
        wanted = gene_symbol(gene)
        if not (rows := [row for row in rows if row[2] == wanted]):
            hint = did_you_mean(gene, set(symbols.values()))
            raise UsageError(f"{table.name} has no variant in the gene '{gene}'{hint}")
    labels, left_out = read_labels([text for _, text, _ in rows])
    kept = LabelledRows(tools, [], [], [], left_out, table, gene)
    for (row, _, symbol), is_pathogenic in zip(rows, labels, strict=True):
        if is_pathogenic is not None and not all(row):
            left_out["without every score" if found[1:] else "without a score"] += 1
        elif is_pathogenic is not None:
            kept.scores.append(tuple(map(float, row)))
            kept.labels.append(is_pathogenic)
            kept.genes.append(symbol)
    return kept
