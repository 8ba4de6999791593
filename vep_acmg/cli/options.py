"""The options that several commands share, and the files that they name for output."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from vep_acmg.config.load import files_of, read_layers, typed_path
from vep_acmg.config.policy import Policy, load_policy
from vep_acmg.errors import UsageError
from vep_acmg.io.target import whole_file

if TYPE_CHECKING:
    from vep_acmg.annotate import OpenTable
    from vep_acmg.io.source import Source
    from vep_acmg.readers.gene_list import GeneList
    from vep_acmg.tags.summary import Summary

MULTIQC_SUFFIX = "_mqc.json"

_OUTPUTS = ("output", "changes", "summary", "multiqc")
_CONFIGS = ("config", "old", "new")
# No program that opens files of these names could open text.
_NOT_TEXT = r"(?i)\.(xls[xm]?|ods|docx?|pdf|b?gz|bz2|xz|zst|zip)$"

INPUT_HELP = "a VCF, plain or compressed, or a BCF (default: stdin)"
TAG_PREFIX = "ACMG"
EXIT_CHANGED = 3  # Apart from 1 and 2, which are errors.


def add_input_options(parser: argparse.ArgumentParser, or_table: bool = False) -> None:
    about = f"{INPUT_HELP}; or VEP's or ANNOVAR's table" if or_table else INPUT_HELP
    parser.add_argument("input", nargs="?", default="-", metavar="IN", help=about)
    add_region_options(parser)


def add_region_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-r",
        "--regions",
        help="read only the records whose POS is in these regions, separated by commas. Each is "
        "CHROM, CHROM:POS, CHROM:FROM-TO or CHROM:FROM-. The input must be an indexed file",
    )
    add_reading_options(parser)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    from vep_acmg.io.pipeline import default_threads

    parser.add_argument(
        "--threads",
        action="store",  # A wrapper's number may be overridden, as it changes no result.
        type=_thread_count,
        default=default_threads(),
        metavar="N",
        help="worker processes, up to 256 (default: the CPUs available, at most 4). The results "
        "are the same for any N",
    )
    parser.add_argument(
        "--assume-missense",
        action="store_true",
        help="in a file with no consequences, take every substitution to be missense",
    )


def add_tag_prefix_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tag-prefix",
        type=_tag_prefix,
        default=TAG_PREFIX,
        metavar="PREFIX",
        help="what the names of the written tags start with: letters, digits and _ (default: ACMG)",
    )


def add_rule_options(parser: argparse.ArgumentParser, files: bool = True) -> None:
    group = parser.add_argument_group("the rule")
    add_config_option(
        group,
        "a preset, as listed by `vep-acmg config presets`, or a YAML file. It may repeat, and "
        "later ones win (default: REVEL for missense, SpliceAI for splicing)",
    )
    group.add_argument(
        "--tools",
        type=name_list,
        metavar="A,B,C",
        help="the tools that vote on a missense variant, in place of the config's (default: REVEL "
        "alone). A gene's own rule still outranks them",
    )
    group.add_argument(
        "--consensus",
        metavar="M-of-N",
        help="how many of the N tools must agree, such as 2-of-3. M must be at least half of N, "
        "and 1-of-2 is refused (default: the config's, or with --tools the smallest majority)",
    )
    if files:
        add_file_options(parser)
    else:
        parser.set_defaults(score_files=[], mane=None)


def add_config_option(parser: "argparse._ActionsContainer", about: str) -> None:
    parser.add_argument("-c", "--config", action="append", default=[], help=about)


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("files of data")
    group.add_argument(
        "--scores",
        dest="score_files",
        action="append",
        default=[],
        metavar="FILE",
        help="look scores up in an indexed file of dbNSFP, REVEL, AlphaMissense, CADD, BayesDel or "
        "SpliceAI, or in a table of your own; may repeat",
    )
    group.add_argument(
        "--mane",
        metavar="FILE",
        help="NCBI's MANE summary, to rank transcripts and to pair RefSeq's with Ensembl's",
    )


def add_label_options(parser: argparse.ArgumentParser) -> None:
    from vep_acmg.io.tables import GENE_COLUMNS
    from vep_acmg.stats.labelled_tables import LABEL_COLUMNS

    parser.add_argument(
        "--label",
        metavar="NAME",
        help=f"the column or VCF field of labels (default: one of {', '.join(LABEL_COLUMNS)}). "
        "A label is Pathogenic, Likely_benign, P/LP or the like, or 1 for pathogenic and 0 for "
        "benign; a variant with any other is left out",
    )
    parser.add_argument(
        "--gene-column",
        metavar="NAME",
        help=f"the genes' column (default: one of {', '.join(GENE_COLUMNS)}, if any)",
    )


def add_genes_option(parser: "argparse._ActionsContainer", purpose: str) -> None:
    parser.add_argument(
        "--genes",
        action="append",
        metavar="FILE",
        help=f"{purpose}. FILE is a list of symbols or ids, or a table or workbook with a column "
        "of genes, such as PanelApp's",
    )


def gene_list(args: argparse.Namespace) -> "GeneList | None":
    """The list that --genes names, if any. Its warnings are printed."""
    if not args.genes:
        return None
    from vep_acmg.readers.gene_list import GeneList

    if len(args.genes) > 1:
        raise UsageError("--genes takes one file; join the lists first")
    genes = GeneList(args.genes[0])
    warn(genes.warnings)
    return genes


def name_list(text: str) -> list[str]:
    return text.replace(",", " ").split()


def policy_from(args: argparse.Namespace) -> Policy:
    return warned(load_policy(args.config, args.tools, args.consensus, args.score_files, args.mane))


def names_a_rule(args: argparse.Namespace) -> bool:
    return bool(args.config) or args.tools is not None or args.consensus is not None


@contextmanager
def advising(
    source: "Source", policy: Policy | None, table: "OpenTable | None" = None
) -> Iterator[None]:
    """Where the input is refused for lack of a tool, bases the advice on its first records."""
    from vep_acmg.scores.requirements import MissingTool

    try:
        yield
    except MissingTool as error:
        from vep_acmg.io.pipeline import map_chunks
        from vep_acmg.review.inspection import Inspection

        policy = policy or load_policy()
        if table:
            inspection = Inspection(table[0].declared, policy, table[0].columns)
            counted = inspection.count_table(*table)
        else:
            inspection = Inspection(source.header, policy)
            counted = map_chunks(source, inspection.count, inspection.info_keys, threads=1)
        inspection.improve_advice(error, counted)
        raise


def warned(policy: Policy) -> Policy:
    warn(policy.warnings)
    return policy


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"vep-acmg: warning: {warning}", file=sys.stderr)


def _thread_count(text: str) -> int:
    if not text.isdecimal() or int(text) > 256:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 256, got '{text}'")
    return max(int(text), 1)  # bcftools users write 0 for no extra threads.


def _tag_prefix(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", text):
        raise argparse.ArgumentTypeError(f"expected letters, digits and _, got {text!r}")
    return text


def add_review_options(parser: argparse.ArgumentParser, output: str = "the file to write") -> None:
    parser.add_argument(
        "--tag-prefix", metavar="PREFIX", help="which tags to read, if the input has several sets"
    )
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="OUT",
        help=f"{output}; never an input (default: stdout)",
    )


def open_output(
    path: str, args: argparse.Namespace, is_workbook: bool = False
) -> AbstractContextManager[BinaryIO]:
    """One of a command's outputs, which may replace neither an input nor another output."""
    if not path:
        raise UsageError("an output needs a file name")
    outputs = [_real(name) for key in _OUTPUTS if (name := getattr(args, key, None))]
    if outputs.count(_real(path)) > 1 and _real(path) != os.devnull:
        raise UsageError(f"two outputs would both go to {'stdout' if path == '-' else path}")
    spare_configs(path, args)
    if not is_workbook and (found := re.search(_NOT_TEXT, path)):
        raise UsageError(f"{path} would not be what its name says: it is text, not {found[0]}")
    genes = getattr(args, "genes", None) or ()
    inputs = filter(None, (args.input, getattr(args, "new_input", None), *genes))
    return whole_file(path, ["/dev/stdin" if name == "-" else name for name in inputs])


def spare_configs(path: str, args: argparse.Namespace) -> None:
    """Refuse an output that would replace a config, or a file that one extends or names."""
    if Path(path).is_file():
        names = (name for key in _CONFIGS for name in getattr(args, key, ()))
        # A pipe cannot be read a second time.
        layers = read_layers(name for name in names if typed_path(name).is_file())
        if any(Path(layer.name).samefile(path) for layer in layers):
            raise UsageError(f"{path} is also an input, and would be lost; choose another name")
        named = getattr(args, "score_files", ()), getattr(args, "mane", None)
        files_of(layers, *named).refuse_as_output(path)


def add_summary_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("summaries")
    group.add_argument("--summary", metavar="FILE.json", help="write the run's counts as JSON")
    group.add_argument(
        "--multiqc",
        type=_multiqc_name,
        metavar=f"SAMPLE{MULTIQC_SUFFIX}",
        help="write them for MultiQC, under the name SAMPLE; the ending must be _mqc.json",
    )


@contextmanager
def summaries(args: argparse.Namespace) -> Iterator[Callable[["Summary"], None] | None]:
    """What writes the summaries that are asked for, if any. A bad name fails before the run."""
    with ExitStack() as stack:
        plain, multiqc = (
            None if path is None else stack.enter_context(open_output(path, args))
            for path in (args.summary, args.multiqc)
        )

        def write(summary: "Summary") -> None:
            from vep_acmg.io.sheets import as_json

            if plain:
                plain.write(f"{as_json(summary)}\n".encode())
            if multiqc:
                sample = Path(args.multiqc).name.removesuffix(MULTIQC_SUFFIX)
                multiqc.write(f"{as_json(summary.for_multiqc(printable(sample)))}\n".encode())

        yield write if plain or multiqc else None


def input_name(args: argparse.Namespace) -> str:
    """The input's name without its folder, which a page that is passed around has no need of."""
    name = "stdin" if args.input == "-" else Path(args.input).name
    return printable(f"{name} ({args.regions})" if getattr(args, "regions", None) else name)


def printable(argument: str) -> str:
    """An argument as text that can be printed, though a file's name need not be UTF-8."""
    return os.fsencode(argument).decode(errors="replace")


def _real(path: str) -> str:
    return os.path.realpath("/dev/stdout" if path == "-" else path)


def _multiqc_name(path: str) -> str:
    if not path.endswith(MULTIQC_SUFFIX) or Path(path).name == MULTIQC_SUFFIX:
        raise argparse.ArgumentTypeError(f"MultiQC finds only a name like SAMPLE{MULTIQC_SUFFIX}")
    return path
