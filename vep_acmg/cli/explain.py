"""The commands `explain` and `judge`."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from vep_acmg import __version__
from vep_acmg.cli import options
from vep_acmg.config.policy import Policy
from vep_acmg.engine import GeneCall
from vep_acmg.errors import DataError, UsageError
from vep_acmg.explain.calls import Review
from vep_acmg.explain.explanation import (
    Explanation,
    as_json,
    explanation_of_typed,
    without_controls,
)
from vep_acmg.explain.search import Found, PositionQuery, Query, Search, read_queries
from vep_acmg.genetics.genome import spellings
from vep_acmg.io.pipeline import map_chunks
from vep_acmg.io.source import Source, open_source
from vep_acmg.io.target import INDEX_KINDS
from vep_acmg.readers.genotypes import Genotypes
from vep_acmg.readers.header import Header
from vep_acmg.scores.files import files_not_recorded
from vep_acmg.tags.stored import StoredTags
from vep_acmg.typed import Stated, check_gene, check_scores, judge_stated

_FILE_NAME = re.compile(r"^-$|^\.*/|\.(vcf|bcf|b?gz)$", re.IGNORECASE)
_OTHER_SUFFIXES = (".csv", ".xls", ".xlsm", ".ods", ".gz", ".bgz", ".json", ".jsonl")


def add_explain_arguments(parser: argparse.ArgumentParser) -> None:
    # With nargs="?", argparse would take IN for the variant whenever an option follows it.
    parser.usage = "%(prog)s [options] [IN] VARIANT [VARIANT ...]"
    parser.add_argument(
        "input", metavar="IN", help=f"{options.INPUT_HELP}; before several variants, stdin is -"
    ).required = False
    parser.add_argument(
        "variants",
        nargs="+",
        metavar="VARIANT",
        help="CHROM:POS[:REF:ALT], a gene, a transcript, an HGVS name such as MYH7:p.Arg50Trp, or "
        "an ID such as an rs number. The exit code is 1 if one finds nothing",
    ).required = False
    parser.add_argument(
        "--sample",
        action="append",
        default=[],
        metavar="NAME",
        help="judge two changes in one codon for this sample, and show its genotype; may repeat",
    )
    _add_json_option(parser)
    options.add_reading_options(parser)
    options.add_review_options(parser)
    options.add_rule_options(parser)


def _add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="write a JSON list, for a program")


def run_explain(args: argparse.Namespace) -> None:
    if not args.variants:
        args.input, args.variants = "-", [args.input or "-"]
    if any(map(_FILE_NAME.search, args.variants)):
        raise UsageError("after the input, expected a variant such as chr7:117540000, or a gene")
    queries = read_queries(args.variants)
    # Of each query not yet answered, the other alleles at its position.
    missing: dict[int, list[str]] = {at: [] for at in range(len(queries))}
    with open_source(args.input, _regions(args.input, queries), as_hint=True) as source:
        review = review_of(source, args)
        if args.sample:
            review.genotypes = Genotypes(Header(source.header), args.sample)
            review.genotypes.show_only(())
        work = partial(Search(queries, review).explain, _renderer(args))
        chunks = map_chunks(
            source, work, review.info_keys, args.threads, review.reach, review.follow
        )
        texts = _texts(chain.from_iterable(chunks), missing)
        if first := next(texts, None):
            with options.open_output(args.output, args) as file:
                _write(file, chain([first], texts), args.json)
    if missing:
        absences = (queries[at].not_found(others) for at, others in missing.items())
        raise DataError(without_controls("\n".join(absences)))


def _renderer(args: argparse.Namespace) -> Callable[[Explanation], str]:
    return as_json if args.json else str


def _write(file: BinaryIO, texts: Iterable[str], is_json: bool) -> None:
    before, between, after = ("[\n", ",\n", "\n]\n") if is_json else ("", "\n\n\n", "\n")
    for at, text in enumerate(texts):
        file.write(f"{between if at else before}{text}".encode(errors="replace"))
    file.write(after.encode())


def _regions(path: str, queries: list[Query]) -> str | None:
    """The regions to read by the input's index, or None if the whole input must be read."""
    places = [query for query in queries if isinstance(query, PositionQuery)]
    if places != queries or not any(Path(f"{path}.{kind}").is_file() for kind in INDEX_KINDS):
        return None
    return ",".join(f"{name}:{each.position}" for each in places for name in spellings(each.contig))


def _texts(found: Iterable[Found], missing: dict[int, list[str]]) -> Iterator[str]:
    """The explanations to write. What they answer is struck from `missing` on the way."""
    warned: set[str] = set()
    for each in found:
        for at in each.answers:
            missing.pop(at, None)
        for at in each.shares_position & missing.keys():
            missing[at].append(each.variant)
        options.warn(without_controls(text) for text in each.warnings if text not in warned)
        warned.update(each.warnings)
        if each.text:
            yield each.text


def review_of(source: Source, args: argparse.Namespace) -> Review:
    """The input's calls, under the rule that the options give, if they give one."""
    header = Header(source.header)
    tags = StoredTags.find(header, args.tag_prefix)
    has_rule = args.config or args.tools is not None or args.consensus is not None
    policy = options.policy_from(args) if has_rule or args.score_files or args.mane else None
    asked = policy if has_rule or not tags else None
    with options.advising(source, policy):
        review = Review(source.header, asked, args.assume_missense, tags)
    if tags and policy and (unread := files_not_recorded(policy.files, header, tags.prefix)):
        review.warnings.append(
            f"the input's tags are its calls, so these files are not read: {', '.join(unread)}. "
            "To use them, pipe the input through vep-acmg annotate with the same options first"
        )
    if not tags and policy and policy.files.scores:
        source.expect_costly_records()
    options.warn(review.warnings)
    return review


def add_judge_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "scores",
        nargs="*",
        type=_score,
        metavar="TOOL=SCORE",
        help="such as REVEL=0.8; SpliceAI's is the largest of its four delta scores. A table named "
        "with --scores supplies those that you do not type",
    )
    parser.add_argument(
        "--gene",
        default="",
        help="a symbol or an id, which HGNC or the config must know. It is required if "
        "the config has rules for genes",
    )
    parser.add_argument(
        "--change",
        default="",
        help="such as p.Trp1837Gly, W1837G, 'c.5074+6C>G' or a whole HGVS name. A c. name in an "
        "exon needs its p. name too, or --consequence",
    )
    parser.add_argument(
        "--transcript",
        default="",
        help="the transcript that the change is numbered on (default: the one that the gene's "
        "rule names, if any)",
    )
    parser.add_argument(
        "--consequence",
        default="",
        metavar="TERMS",
        help="Sequence Ontology terms, separated by commas (default: what the change shows, or "
        "with no change missense_variant). No name shows that an exon's base is in a splice "
        "region, so add splice_region_variant yourself",
    )
    _add_json_option(parser)
    group = parser.add_argument_group("a table of variants")
    group.add_argument(
        "--table",
        dest="input",
        metavar="FILE",
        help="judge each row of a table or workbook with the columns gene, change and one for each "
        "tool, and optionally transcript, consequence and code, which holds earlier calls to "
        "compare with. The exit code is 1 if a row cannot be read",
    )
    group.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="OUT",
        help="the judged table, a .tsv or .xlsx (default: stdout)",
    )
    options.add_rule_options(parser)


def run_judge(args: argparse.Namespace) -> int:
    policy = options.policy_from(args)
    if args.input is not None:
        return _judge_table(args, policy)
    if args.output != "-":
        raise UsageError("-o is for --table; one variant's call goes to standard output")
    if not args.scores and not policy.files.scores:
        raise UsageError("give a score, such as REVEL=0.8, or a table of scores with --scores")
    words = args.gene, args.transcript, args.change, args.consequence
    stated = Stated(*(options.printable(word).strip() for word in words))
    call, warnings = judge_stated(stated, args.scores, policy)
    check_gene(call.gene, policy, "give --gene")
    check_scores(call, args.scores, policy)
    options.warn([*warnings, *_unused_scores(args.scores, call, policy)])
    _write(sys.stdout.buffer, [_renderer(args)(explanation_of_typed(call, policy))], args.json)
    return 0


def _score(text: str) -> tuple[str, str]:
    tool, _, score = (part.strip() for part in options.printable(text).partition("="))
    if not tool or not score:
        raise argparse.ArgumentTypeError(f"expected a word such as REVEL=0.8, got {text!r}")
    if "," in score:  # In a file, a comma parts candidates.
        raise argparse.ArgumentTypeError(f"write {tool}'s score with a decimal point, not a comma")
    return tool, re.sub("[\u2013\u2212]", "-", score)  # As a web page has a minus sign.


def _judge_table(args: argparse.Namespace, policy: Policy) -> int:
    from vep_acmg.compare.concordance import TableJudge
    from vep_acmg.compare.variant_columns import read_variant_table

    if any((args.scores, args.gene, args.change, args.transcript, args.consequence, args.json)):
        raise UsageError("--table takes all that it judges from its columns, and writes no JSON")
    suffix = Path(args.output).suffix.lower()
    if suffix in _OTHER_SUFFIXES:
        raise UsageError(f"{args.output} would not be what its name says. Name it .tsv or .xlsx")
    with options.open_output(args.output, args, is_workbook=suffix == ".xlsx") as file:
        table = read_variant_table(args.input, policy)
        broken = {at: why for at, line in enumerate(table.rows) if (why := table.broken.get(line))}
        judge = TableJudge(table.header, [*table.rows.values()], policy, broken)
        of_rows = (f"{table.name}, {text}" for text in judge.row_warnings("line", [*table.rows]))
        warnings = [*table.warnings, *judge.warnings, *of_rows]
        options.warn(map(without_controls, warnings))
        summary = [f"Columns read: {', '.join(judge.columns_read())}."]
        if unread := judge.columns_not_read():
            summary.append(f"Other columns: {', '.join(unread)}.")
        summary.append(judge.counts.text(judge.has_earlier_calls))
        if suffix == ".xlsx":
            facts = [("Input", table.identity), *_rule_facts(policy)]
            facts += [("Summary", text) for text in summary]
            facts += [("Warning", text) for text in (*policy.warnings, *warnings)]
            options.warn(judge.write_workbook(file, facts))
        else:
            file.write(judge.as_tsv())
    print(without_controls("\n".join(summary)), file=sys.stderr)
    return DataError.exit_code if judge.has_bad_rows else 0


def _rule_facts(policy: Policy) -> Iterator[tuple[str, str]]:
    if policy.title:
        yield "Laboratory policy", policy.title
    yield "Release", f"vep-acmg {__version__}"
    yield "Config SHA-256", policy.digest
    for path in policy.files.scores:
        yield "Score file", Path(path).name


def _unused_scores(typed: list[tuple[str, str]], call: GeneCall, policy: Policy) -> Iterator[str]:
    """A warning for each typed score that does not count, which the explanation leaves out."""
    for spelling, score in typed:
        tool = policy.names.resolve(spelling)
        if tool not in call.scores:
            yield f"{tool}={score} is not used: the rule does not weigh it for this variant"
