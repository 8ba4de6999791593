"""Reads labels such as `Likely_benign`, `P/LP` or 1 as pathogenic, benign or neither."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Final

from vep_acmg.errors import DataError, UsageError
from vep_acmg.gene_names import identify
from vep_acmg.io.tables import GENE_COLUMNS, NUMBER, Table

LABEL_COLUMNS: Final = ("label", "clnsig", "clinical_significance", "classification", "class")

PATHOGENIC: Final = {"pathogenic", "likelypathogenic", "p", "lp", "plp", "true"}
BENIGN: Final = {"benign", "likelybenign", "b", "lb", "blb", "false"}
# ClinVar adds these to a classification without changing it.
ASIDES: Final = {
    *("", "affects", "association", "conferssensitivity", "drugresponse", "lowpenetrance"),
    *("other", "protective", "riskfactor"),
}


def read_label(text: str) -> bool | None:
    """True for pathogenic, False for benign, and None for anything less certain."""
    if NUMBER.fullmatch(text.strip()):
        number = float(text.replace(",", "."))
        if number not in (0, 1):
            advice = "name the labels' column with --label"
            if number in (2, 3, 4, 5):
                advice = "on the five-class scale 1 is benign, so write the labels as words"
            raise DataError(f"the label {text.strip()} is neither 0 nor 1; {advice}")
        return number == 1
    terms = {re.sub(r"[\s_.-]", "", term) for term in re.split(r"[/|,;&]", text.lower())} - ASIDES
    if terms and terms <= PATHOGENIC:
        return True
    return False if terms and terms <= BENIGN else None


def read_labels(texts: Sequence[str]) -> tuple[list[bool | None], Counter[str]]:
    """Each text's label, and how often each text that is left out occurs."""
    meanings = {text: read_label(text) for text in dict.fromkeys(texts)}
    left_out = Counter(f"labelled {text[:60]!r}" for text in texts if meanings[text] is None)
    return [meanings[text] for text in texts], left_out


def label_cells(table: Table, column: str | None) -> list[str]:
    column = column or table.find(LABEL_COLUMNS)
    if not column:
        raise UsageError(
            f"{table.name} has no column named {', '.join(LABEL_COLUMNS)}: "
            "name the labels' column with --label"
        )
    return table.cells(column)


def gene_cells(table: Table, column: str | None) -> list[str]:
    """Empty texts if the table names no genes."""
    column = column or table.find(GENE_COLUMNS)
    return table.cells(column) if column else [""] * len(table.rows)


def describe_left_out(left_out: Counter[str]) -> str:
    commonest = left_out.most_common(6)
    reasons = [f"{count:,} {reason}" for reason, count in commonest]
    if others := left_out.total() - sum(count for _, count in commonest):
        reasons.append(f"{others:,} others")
    return ", ".join(reasons) or "none"


def gene_symbol(gene: str) -> str:
    """The same for all of a gene's names."""
    known = identify(gene)
    return (known.symbol if known else gene).upper()
