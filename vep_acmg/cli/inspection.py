"""The command `inspect`, and the next command that it suggests."""

import argparse
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from vep_acmg.annotate import earlier_rule, files_left_out, open_table
from vep_acmg.cli import options
from vep_acmg.errors import DataError
from vep_acmg.io.pipeline import default_threads, map_chunks
from vep_acmg.io.source import Source, open_source
from vep_acmg.model import Field
from vep_acmg.review.inspection import Counts, Inspection
from vep_acmg.review.verdict import WIDTH, Remedy, Verdict
from vep_acmg.tags.stored import ALT_TAGS

_SUFFIXES = re.compile(r"(\.(vcf|bcf|tsv|txt))?(\.b?gz)?$", re.IGNORECASE)


def add_inspect_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_options(parser, or_table=True)
    options.add_genes_option(parser, "say what the rules of only these genes lack")
    parser.add_argument(
        "--all",
        dest="in_full",
        action="store_true",
        help="also list every tool's field, the ignored fields, and what each gene's rule lacks",
    )
    options.add_tag_prefix_option(parser)
    options.add_rule_options(parser)


def run_inspect(args: argparse.Namespace) -> None:
    policy, genes = options.policy_from(args), options.gene_list(args)
    counts: Counts = Counter()
    with open_source(args.input, args.regions, or_table=True) as source:
        if policy.files.scores:
            source.expect_costly_records()
        if source.is_table:
            table, chunks = open_table(source)
            inspection = Inspection(table.declared, policy, table.columns, args.tag_prefix)
            counted = inspection.count_table(table, chunks)
        else:
            inspection = Inspection(source.header, policy, prefix=args.tag_prefix)
            counted = map_chunks(source, inspection.count, inspection.info_keys, args.threads)
        broken = None
        try:
            for more in counted:
                counts.update(more)
        except DataError as error:
            broken = error
    assumed = args.assume_missense and not source.is_table
    earlier = _earlier_calls(args, inspection)
    verdict = Verdict(
        inspection,
        counts,
        genes,
        assume_missense=assumed,
        is_complete=not broken,
        earlier_calls=earlier,
    )
    remedy = verdict.remedy()
    next_step = ["Next, mend that and run inspect again."]
    if earlier and not broken:
        next_step = list(_next_step_with_calls(args, source, inspection))
    elif remedy and not (remedy.assumes_missense and source.is_table):
        next_step = list(_next_step(args, source, inspection, remedy))
    print(*verdict.lines(next_step, args.in_full), sep="\n")
    if broken:
        raise broken


def _earlier_calls(args: argparse.Namespace, inspection: Inspection) -> str:
    """What the input's calls were made with, if the options leave that out."""
    header, prefix = inspection.header, args.tag_prefix
    if not options.names_a_rule(args) and (rule := earlier_rule(header, prefix)):
        return (
            f"it already has calls made under a config ({rule}), which annotate would replace; "
            "what follows is about the default rule"
        )
    if files := files_left_out(header, prefix, inspection.layout):
        return (
            f"it already has calls made with {files}, which annotate would replace; what follows "
            "is about a run with no such file"
        )
    return ""


def _next_step(
    args: argparse.Namespace, source: Source, inspection: Inspection, remedy: Remedy
) -> Iterator[str]:
    """The `annotate` command to run, under a line that says how it differs from the user's."""
    is_file = _is_file(args.input)
    conditions = []
    if remedy.assumes_missense:
        conditions.append("only if every substitution is known to be missense")
    if remedy.other_tool:
        conditions.append(f"to judge by {remedy.other_tool} in place of the rule's tools")
    if remedy.to_look_up:
        placeholders = " and ".join(map(_placeholder, remedy.to_look_up))
        conditions.append(f"with your own path in place of {placeholders}")
    if not is_file:
        conditions.append("pipe the same input to")
    yield ", ".join(["Next", *conditions]) + ":"

    stem = _stem(args.input) if is_file else "input"
    suffix = ".tsv" if source.is_table else ".bcf" if source.bcf_header else ".vcf.gz"
    output = _unused_name(f"{stem}.acmg", suffix)
    words = [_quoted_path(args.input)] if is_file else []
    yield from _command("annotate", [*words, *_options(args, remedy), f"-o {output}"])
    names_genes = {Field.SYMBOL, Field.GENE} & inspection.layout.dialect.fields.keys()
    if args.genes and names_genes and not source.is_table:
        genes, workbook = _quoted_path(args.genes[0]), _unused_name(stem, ".xlsx")
        words = [output, f"--genes {genes}", "--keep-unjudged", f"-o {workbook}"]
        if (prefix := _prefix(args, remedy)) != options.TAG_PREFIX:
            words.insert(1, f"--tag-prefix {prefix}")
        yield from _command("table", words)


def _next_step_with_calls(
    args: argparse.Namespace, source: Source, inspection: Inspection
) -> Iterator[str]:
    """What to do with a file whose calls a run with fewer options would replace."""
    again = "Next, run inspect with the options that made those calls, such as -c or --scores"
    keys = {f"{args.tag_prefix}_{name}" for name in (*ALT_TAGS, "DETAIL")}
    if source.is_table or not _is_file(args.input) or not keys <= inspection.header.own_keys:
        yield f"{again}."
        return
    yield f"{again}, or read the calls:"
    words = [_quoted_path(args.input)]
    if args.tag_prefix != options.TAG_PREFIX or inspection.header.own_keys - keys:
        words.append(f"--tag-prefix {args.tag_prefix}")
    if args.regions:
        words.append(f"-r {shlex.quote(args.regions)}")
    if args.genes:
        words.append(f"--genes {_quoted_path(args.genes[0])}")
    workbook = _unused_name(_stem(args.input), ".xlsx")
    yield from _command("table", [*words, "--keep-unjudged", f"-o {workbook}"])


def _stem(path: str) -> str:
    return _SUFFIXES.sub("", Path(path).name, count=1)


def _is_file(path: str) -> bool:
    """Whether a second command could read the same input by this name."""
    return Path(path).is_file() and not re.match(r"-$|/dev/(stdin|fd/)", path)


def _options(args: argparse.Namespace, remedy: Remedy) -> Iterator[str]:
    """The user's own options for `annotate`, as the remedy changes them."""
    yield from (f"-c {_quoted_path(config)}" for config in args.config)
    if remedy.other_tool:
        yield f"--tools {shlex.quote(remedy.other_tool)}"
    else:
        if args.tools is not None:
            yield f"--tools {shlex.quote(','.join(args.tools))}"
        if args.consensus is not None:
            yield f"--consensus {shlex.quote(args.consensus)}"
    for path in (*args.score_files, *map(_placeholder, remedy.to_look_up)):
        yield f"--scores {_quoted_path(path)}"
    if args.mane:
        yield f"--mane {_quoted_path(args.mane)}"
    if args.regions:
        yield f"-r {shlex.quote(args.regions)}"
    if args.assume_missense or remedy.assumes_missense:
        yield "--assume-missense"
    if args.threads != default_threads():
        yield f"--threads {args.threads}"
    if (prefix := _prefix(args, remedy)) != options.TAG_PREFIX:
        yield f"--tag-prefix {prefix}"


def _prefix(args: argparse.Namespace, remedy: Remedy) -> str:
    return f"{args.tag_prefix}2" if remedy.needs_other_prefix else str(args.tag_prefix)


def _placeholder(tool: str) -> str:
    return f"{tool.upper()}_FILE"


def _quoted_path(path: str) -> str:
    """A path for the shell, which cannot be taken for an option."""
    return shlex.quote(f"./{path}" if path.startswith("-") else path)


def _unused_name(stem: str, suffix: str) -> str:
    """A name in the current folder that no file has, quoted for the shell."""
    names = (f"{stem}.{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return _quoted_path(next(name for name in names if not Path(name).exists()))


def _command(name: str, words: Sequence[str]) -> list[str]:
    """A command's lines, which the shell joins if there are several."""
    lines = [f"  vep-acmg {name}"]
    for word in words:
        if len(f"{lines[-1]} {word} \\") > WIDTH:
            lines[-1] += " \\"
            lines.append("   ")
        lines[-1] += f" {word}"
    return lines
