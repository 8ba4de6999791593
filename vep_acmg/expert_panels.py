"""The genes of the shipped specifications, known without loading any of their rules.

scripts/expert_panels.py writes the table from the preset: a row for each gene of each
specification, with all the names that annotators give that gene.
"""

from pathlib import Path

from vep_acmg.model import Annotation, Field
from vep_acmg.rules.rule import Specification

PRESET = "clingen-vcep"
TABLE = Path(__file__).with_name("expert_panels.tsv")

_ROWS = [line.split("\t") for line in TABLE.read_text(encoding="utf-8").splitlines()[1:]]
NAMES = frozenset(name for row in _ROWS for name in row[0].split())
IDENTIFIERS = frozenset(row[1] for row in _ROWS)


def specifications_for(annotation: Annotation) -> list[Specification]:
    names = {annotation[Field.SYMBOL], annotation[Field.GENE]}
    return [
        Specification(identifier, version, panel)
        for spellings, identifier, version, panel in _ROWS
        if names.intersection(spellings.split())
    ]
