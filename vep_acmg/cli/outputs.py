"""The files that a command writes beside, or instead of, a VCF."""

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from vep_acmg.config.files import files_of
from vep_acmg.config.layers import read_layers, typed_path
from vep_acmg.errors import UsageError
from vep_acmg.io.target import whole_file

if TYPE_CHECKING:
    from vep_acmg.writers.summary import Summary

MULTIQC_SUFFIX = "_mqc.json"

_OUTPUTS = ("output", "changes", "summary", "multiqc")
_CONFIGS = ("config", "old", "new")


def open_output(path: str, args: argparse.Namespace) -> AbstractContextManager[BinaryIO]:
    """One of a command's outputs, which may replace neither an input nor another output."""
    if not path:
        raise UsageError("an output needs a file name")
    outputs = [_real(name) for key in _OUTPUTS if (name := getattr(args, key, None))]
    if outputs.count(_real(path)) > 1 and _real(path) != os.devnull:
        raise UsageError(f"two outputs would both go to {'stdout' if path == '-' else path}")
    spare_configs(path, args)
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
        help="write them for MultiQC, under the name SAMPLE",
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
            from vep_acmg.writers.plain import as_json

            if plain:
                plain.write(f"{as_json(summary)}\n".encode())
            if multiqc:
                sample = Path(args.multiqc).name.removesuffix(MULTIQC_SUFFIX)
                multiqc.write(f"{as_json(summary.for_multiqc(printable(sample)))}\n".encode())

        yield write if plain or multiqc else None


def input_name(args: argparse.Namespace) -> str:
    """Without its folder, which a page that is passed around has no need of."""
    name = "stdin" if args.input == "-" else Path(args.input).name
    return printable(f"{name} ({args.regions})" if getattr(args, "regions", None) else name)


def printable(argument: str) -> str:
    """A file's name need not be UTF-8."""
    return os.fsencode(argument).decode(errors="replace")


def _real(path: str) -> str:
    return os.path.realpath("/dev/stdout" if path == "-" else path)


def _multiqc_name(path: str) -> str:
    if not path.endswith(MULTIQC_SUFFIX) or Path(path).name == MULTIQC_SUFFIX:
        raise argparse.ArgumentTypeError(f"MultiQC finds only a name like SAMPLE{MULTIQC_SUFFIX}")
    return path
