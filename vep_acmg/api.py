"""The Python API. Import its names from `vep_acmg`; all other modules may change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike, fspath
from threading import Lock
from typing import Any
from warnings import warn

from vep_acmg.annotate import UNWRITTEN, Annotator, annotator_for
from vep_acmg.config.policy import Policy, load_policy
from vep_acmg.errors import UsageError
from vep_acmg.explain.explanation import AlleleResult as AlleleResult
from vep_acmg.explain.explanation import GeneResult as GeneResult
from vep_acmg.explain.explanation import ToolResult as ToolResult
from vep_acmg.explain.explanation import allele_result, gene_result
from vep_acmg.explain.reasoning import Reasoning
from vep_acmg.genetics.genome import build_of
from vep_acmg.io.formats import value_text
from vep_acmg.io.source import open_source
from vep_acmg.io.target import Target
from vep_acmg.model import GivenLocus
from vep_acmg.typed import Stated, judge_stated, text_of


@dataclass(frozen=True)
class RunSummary:
    records: int
    codes: Mapping[str, int]  # These two count alleles.
    statuses: Mapping[str, int]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class JudgedTable:
    rows: list[dict[Any, Any]]  # Each row's own items, and then those of its call.
    agreement: Mapping[str, int]  # Rows by `Agrees`; empty if there is no column of earlier calls.
    warnings: tuple[str, ...]


_one_at_a_time = Lock()  # A score file keeps its place from one look-up to the next.


def load_config(
    *configs: str | PathLike[str],
    tools: Sequence[str] | None = None,
    consensus: str | None = None,
    scores: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
    mane: str | PathLike[str] | None = None,
) -> Policy:
    """Presets and YAML files, later ones winning; then the options of the same names."""
    if isinstance(tools, str):
        tools = tools.replace(",", " ").split()
    files = [fspath(each) for each in ([scores] if isinstance(scores, str | PathLike) else scores)]
    return load_policy(configs, tools, consensus, files, None if mane is None else fspath(mane))


def judge_scores(
    scores: Mapping[str, object],
    gene: str | None = None,
    *,
    consequence: str | None = None,
    policy: Policy | None = None,
    transcript: str | None = None,
    residue: int | None = None,
    hgvsc: str | None = None,
    change: str | None = None,
) -> GeneResult:
    """Judge one variant on its gene's principal transcript.

    `scores` maps tools, in any usual spelling, to numbers or text. None and NaN are missing, in
    any argument. `change` is like `p.Lys200del`, or a whole HGVS name. The consequence is by
    default that which the change shows, or else missense. A score that is given outranks a score
    file's, with a warning if they differ.
    """
    policy = policy or _default_policy()
    stated = Stated(*map(text_of, (gene, transcript, change, consequence, residue, hgvsc)))
    with _one_at_a_time:
        call, warnings = judge_stated(stated, scores.items(), policy)
    for warning in warnings:
        warn(f"{call.gene} {stated.change}: {warning}".lstrip(), stacklevel=2)
    return gene_result(Reasoning(call, policy), stated.gene)


def judge_table(rows: Any, policy: Policy | None = None) -> JudgedTable:
    """As `vep-acmg judge --table`, for a pandas DataFrame or any iterable of mappings.

    A bad row raises nothing: it has no call, and its `Problem` says why.
    """
    from vep_acmg.compare.concordance import TableJudge

    policy = policy or _default_policy()
    header, values = _header_and_values(rows)
    if not values:
        return JudgedTable([], {}, ())
    texts = [["" if value is None else str(value) for value in row] for row in values]
    with _one_at_a_time:
        judge = TableJudge([*map(str, header)], texts, policy)
    judged = [
        {header[at]: row[at] for at in judge.kept} | dict(zip(judge.added, result, strict=True))
        for row, result in zip(values, judge.results, strict=True)
    ]
    of_rows = judge.row_warnings("row", range(len(values)))
    return JudgedTable(judged, judge.agreement(), (*judge.warnings, *of_rows))


def _header_and_values(rows: Any) -> tuple[list[Any], list[Sequence[Any]]]:
    if hasattr(rows, "itertuples"):
        if len(set(rows.columns)) < len(rows.columns):
            raise UsageError("two of the data frame's columns have one name")
        return [*rows.columns], [*rows.itertuples(index=False, name=None)]
    mappings = [*rows]
    if not all(isinstance(row, Mapping) for row in mappings):
        raise UsageError("expected a pandas DataFrame, or rows that map columns to values")
    header = [*dict.fromkeys(key for row in mappings for key in row)]
    return header, [[row.get(key) for key in header] for row in mappings]


class RecordJudge:
    """Judges the records of one file, as cyvcf2 or pysam reads them."""

    def __init__(
        self, reader: Any, policy: Policy | None = None, *, assume_missense: bool = False
    ) -> None:
        """`reader` is a `cyvcf2.VCF`, a `pysam.VariantFile` or its header, or a header's text."""
        header = getattr(reader, "raw_header", None) or str(getattr(reader, "header", reader))
        if not header.startswith("#"):
            raise UsageError("expected an open cyvcf2.VCF or pysam.VariantFile, or a VCF header")
        policy = policy or _default_policy()
        self._annotator = Annotator(header.encode(), policy, assume_missense, UNWRITTEN)
        self._build = build_of(header.encode())
        self._keys = frozenset(self._annotator.info_keys)

    def judge(self, record: Any, neighbours: Iterable[Any] = ()) -> list[AlleleResult]:
        """The judged ALTs of a `cyvcf2.Variant` or a `pysam.VariantRecord`, in their order.

        `neighbours` are the records that may share a codon with it: within two bases, or across
        an intron.
        """
        others = [self._locus(each, genotyped=True) for each in neighbours]
        locus = self._locus(record, genotyped=bool(others))
        others = [other for other in others if other.contig == locus.contig]
        with _one_at_a_time:
            calls = self._annotator.calls_for(locus, others)
        return [allele_result(call, self._annotator.engine, self._build) for call in calls]

    def _locus(self, record: Any, genotyped: bool) -> GivenLocus:
        if hasattr(record, "INFO"):
            contig, ref, alts, items = record.CHROM, record.REF, record.ALT, record.INFO
        else:
            contig, ref, alts = record.contig, record.ref, record.alts
            items = _pysam_info(record.info, self._keys)
        info: dict[str, str] = {}
        for key, value in items:
            if key in self._keys:
                info[key] = (
                    f"{info[key]}\t{value_text(value)}" if key in info else value_text(value)
                )
        genotypes = _genotypes(record) if genotyped else []
        return GivenLocus(contig, ref, ",".join(alts or "."), info, record.start + 1, genotypes)


def annotate_file(
    source: str | PathLike[str],
    output: str | PathLike[str],
    policy: Policy | None = None,
    *,
    regions: str | None = None,
    index: str | None = None,
    threads: int = 1,
    assume_missense: bool = False,
) -> RunSummary:
    """As `vep-acmg annotate`. The output's suffix sets its type; `index` is "csi" or "tbi"."""
    target = Target.from_options(fspath(output), None, index)
    with open_source(fspath(source), regions, or_table=True) as opened:
        annotator = annotator_for(opened, policy or _default_policy(), assume_missense)
        if policy is None:
            annotator.warn_of_earlier_rule("pass it as the policy")
        tally = annotator.run(opened, target, [], threads)
    codes, statuses = dict(tally.codes), dict(tally.statuses)
    warnings = (*annotator.engine.policy.warnings, *annotator.warnings, *tally.warnings())
    return RunSummary(tally.records, codes, statuses, warnings)


_default_policy = cache(load_policy)


def _genotypes(record: Any) -> list[dict[str, str]]:
    """Each sample's values by FORMAT key, from the record's text, which both libraries give."""
    columns = [column.split(":") for column in str(record).rstrip("\n").split("\t")[8:]]
    return [dict(zip(columns[0], values, strict=False)) for values in columns[1:]]


def _pysam_info(info: Any, wanted: frozenset[str]) -> list[tuple[str, object]]:
    """A look-up misses a key's repeats, but `items` fails on any tag that is badly declared."""
    keys = [key for key in info if key in wanted]
    return list(info.items()) if len(set(keys)) < len(keys) else [(key, info[key]) for key in keys]
