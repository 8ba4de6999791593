"""The commands `table` and `report`."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from vep_acmg.cli import options
from vep_acmg.cli.explain import review_of
from vep_acmg.errors import UsageError
from vep_acmg.io.pipeline import map_chunks
from vep_acmg.io.sheets import Workbook
from vep_acmg.io.source import Source, open_source
from vep_acmg.review.selection import Problems, Selection
from vep_acmg.review.table import FORMATS, CallTable
from vep_acmg.tags.summary import Summary

_OTHER_FORMATS = ("csv", "xls", "xlsm", "ods", "gz", "bgz")


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_options(parser)
    options.add_review_options(parser, "a .tsv, .xlsx or .jsonl to write")
    parser.add_argument(
        "--columns",
        type=options.name_list,
        metavar="A,B,C",
        help="the columns to write, in any letter case, such as CHROM,POS,SYMBOL,REVEL,Code. A "
        "tool's name stands for its score (default: all, but Variant and Checked only in a "
        "workbook)",
    )
    parser.add_argument(
        "--format",
        choices=FORMATS,
        help="tab-separated text, JSON Lines or a workbook (default: by the ending of OUT, or else "
        "tsv). A workbook holds at most 1,048,575 rows",
    )
    _add_case_options(parser)
    options.add_rule_options(parser)


def run_table(args: argparse.Namespace) -> None:
    form = _format(args)
    problems = Problems()
    with open_source(args.input, args.regions) as source:
        selection = _selection_of(source, args)
        table = CallTable(selection, args.columns, form)
        review = selection.review
        reading = selection.info_keys, args.threads, review.reach, review.follow
        with options.open_output(args.output, args, is_workbook=form == "xlsx") as file:
            if form == "xlsx":
                chunks = map_chunks(source, table.cells, *reading)
                _write_workbook(file, table, chunks, problems, args)
            else:
                file.write(table.heading())
                for lines, found in map_chunks(source, table.lines, *reading):
                    file.write(lines)
                    problems.add(found)
            warnings = [*problems.warnings(selection.review)]
    options.warn(warnings)


def _format(args: argparse.Namespace) -> str:
    suffix = Path(args.output).suffix.lower().removeprefix(".")
    form: str = args.format or (suffix if suffix in FORMATS else "tsv")
    is_misnamed = suffix in FORMATS and suffix != form and "xlsx" in (suffix, form)
    if is_misnamed or suffix in _OTHER_FORMATS:
        raise UsageError(
            f"{args.output} would not be what its name says. Name it .tsv, .xlsx or .jsonl; "
            "to compress it, pipe it to gzip"
        )
    return form


def _write_workbook(
    file: BinaryIO,
    table: CallTable,
    chunks: Iterable[tuple[list[Sequence[Any]], Problems]],
    problems: Problems,
    args: argparse.Namespace,
) -> None:
    from tempfile import TemporaryDirectory, TemporaryFile

    if file.isatty():
        raise UsageError("name the workbook to write: -o FILE.xlsx")
    with TemporaryDirectory() as folder, TemporaryFile() as spool:
        workbook = Workbook(table.columns, table.look, spool, folder)
        for rows, found in chunks:
            workbook.add(rows)
            problems.add(found)
        warnings = [*table.selection.warnings, *problems.warnings(table.selection.review)]
        facts = table.selection.provenance_facts(options.input_name(args))
        options.warn(workbook.write(file, [*facts, *(("Warning", each) for each in warnings)]))


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_options(parser)
    options.add_review_options(parser, "the .html file to write")
    _add_case_options(parser)
    options.add_rule_options(parser)
    options.add_summary_options(parser)


def run_report(args: argparse.Namespace) -> None:
    from vep_acmg.review.page import PageCounter, PageCounts, report_page

    with (
        open_source(args.input, args.regions) as source,
        options.summaries(args) as summarise,
        options.open_output(args.output, args) as file,
    ):
        if file.isatty():
            raise UsageError("name the page to write: -o FILE.html")
        selection = _selection_of(source, args)
        review, counter = selection.review, PageCounter(selection)
        chunks = map_chunks(
            source, counter.count, selection.info_keys, args.threads, review.reach, review.follow
        )
        total = PageCounts()
        for counts in chunks:
            total.add(counts)
        warnings = [*selection.warnings, *total.problems.warnings(review)]
        summary = Summary.of(options.input_name(args), review.provenance, total.tally, warnings)

        file.write(report_page(summary, counter, total))
        if summarise:
            summarise(summary)
    options.warn(summary.warnings[len(selection.warnings) :])


def _add_case_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("one case")
    group.add_argument(
        "--sample",
        action="append",
        default=[],
        metavar="NAME",
        help="keep only the alleles that this sample carries, whatever their FILTER, and show the "
        "samples' genotypes. Repeat it to keep those that any of several carry",
    )
    options.add_genes_option(group, "keep only the rows of these genes")
    group.add_argument(
        "--with",
        dest="fields",
        action="extend",
        type=options.name_list,
        default=[],
        metavar="FIELD,...",
        help="also show these fields of the input, such as gnomADe_AF,FORMAT/DP. Write CSQ/AF or "
        "INFO/AF where both exist. FORMAT fields need --sample",
    )
    group.add_argument(
        "--keep-unjudged",
        action="store_true",
        help="also show the alleles that are not judged. Without it, a frameshift or a stop gain "
        "that has no score has no row",
    )


def _selection_of(source: Source, args: argparse.Namespace) -> Selection:
    genes = options.gene_list(args)
    review = review_of(source, args)
    return Selection(review, source.header, args.sample, genes, args.fields, args.keep_unjudged)
