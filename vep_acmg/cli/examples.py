"""The command `examples`, which gives an installed package the files that the manual uses."""

import argparse
import sys

from vep_acmg.cli import options
from vep_acmg.config.load import typed_path
from vep_acmg.config.yaml_files import EXAMPLES
from vep_acmg.io.target import whole_file


def add_examples_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=typed_path,
        default="test_data",
        metavar="DIR",
        help="where they go (default: test_data); a file that is already there is never replaced",
    )


def run_examples(args: argparse.Namespace) -> None:
    for example in sorted(path for path in EXAMPLES.rglob("*") if path.is_file()):
        copy = args.folder / example.relative_to(EXAMPLES)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(str(copy)) as file:
                file.write(example.read_bytes())
        elif copy.read_bytes() != example.read_bytes():
            options.warn([f"{copy} is not the example, and was kept"])
    print(f"vep-acmg: the made-up example files are in {args.folder}", file=sys.stderr)
