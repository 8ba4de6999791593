"""VEP's CSQ under any key, SnpEff's ANN, and any table with columns named like theirs."""

from collections.abc import Iterator, Sequence

from vep_acmg.errors import DataError
from vep_acmg.model import Field
from vep_acmg.readers.alleles import tie_sample_alleles
from vep_acmg.readers.dialects.base import Dialect
from vep_acmg.readers.header import Header, InfoTag
from vep_acmg.readers.vocabulary import vocabulary


def detect(header: Header) -> Iterator[Dialect]:
    tags = [tags[0] for tags in _declarations(header).values() if len(tags) == 1]
    tags.sort(key=lambda tag: (_is_snpeff(tag), tag.key != "CSQ", -len(tag.columns)))
    return (_dialect(tag, header) for tag in tags)


def conflict(header: Header) -> DataError | None:
    """Why a table cannot be read, if its declarations disagree."""
    for key, tags in _declarations(header).items():
        if len(tags) > 1:
            return DataError(
                f"the header declares INFO/{key} twice with different fields (VEP's --keep_csq?), "
                "so a record's layout is unknown",
                "; annotate again without the old tag",
            )
    return None


def _declarations(header: Header) -> dict[str, list[InfoTag]]:
    """By key, one declaration for each layout of a table of consequences."""
    layouts: dict[str, dict[tuple[str, ...], InfoTag]] = {}
    for tag in header.tags:
        if "|" in tag.line and not vocabulary().written_by("bcftools_csq", tag):
            columns = tuple(tag.columns)
            if Field.CONSEQUENCE in vocabulary().fields(columns):
                layouts.setdefault(tag.key, {})[columns] = tag
    return {key: list(tags.values()) for key, tags in layouts.items()}


def _dialect(tag: InfoTag, header: Header) -> Dialect:
    name = "SnpEff" if _is_snpeff(tag) else "VEP" if "VEP" in tag.line else "VEP-like"
    dialect = table_dialect(name, tag.key, tag.columns, trims_alleles=not _is_snpeff(tag))
    if "IND" in tag.columns and "MINIMISED" not in tag.columns and Field.ALLELE in dialect.fields:
        dialect.tie = tie_sample_alleles
    if Field.CANONICAL in dialect.fields:
        dialect.coding_only = header.mentions(r"^##VEP-command-line=.* --coding_only\b")
    return dialect


def table_dialect(name: str, key: str, columns: Sequence[str], trims_alleles: bool) -> Dialect:
    words = [(key, "issense"), (key, "ISSENSE")]
    return Dialect(name, [key], columns, None, key, trims_alleles, missense_words=words)


def _is_snpeff(tag: InfoTag) -> bool:
    return "consequence" not in map(str.lower, tag.columns)
