"""The commands `validation-kit` and `plugin`."""

import argparse
import os
import re
import sys
from datetime import datetime
from pathlib import Path

from vep_acmg.cli import options
from vep_acmg.config.load import typed_path
from vep_acmg.config.yaml_files import PLUGINS
from vep_acmg.errors import UsageError
from vep_acmg.io.compression import to_bgzf
from vep_acmg.io.source import open_source
from vep_acmg.io.target import Target, whole_file
from vep_acmg.validation.check import check_kit
from vep_acmg.validation.kit import kit_lines

SHIM = PLUGINS / "ACMG_PP3_BP4.pm"


def add_validation_kit_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_rule_options(parser, files=False)
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="a .vcf or .vcf.gz (default: stdout)"
    )
    action.add_argument(
        "--check", metavar="FILE", help="check an annotated kit, and exit 1 if it differs"
    )
    options.add_tag_prefix_option(parser)


def run_validation_kit(args: argparse.Namespace) -> int:
    return _write_kit(args) if args.check is None else _check_kit(args)


def _write_kit(args: argparse.Namespace) -> int:
    target = Target.from_options(args.output, None, None)
    if target.is_bcf:
        raise UsageError("the kit is written as VCF; `bcftools view -Ob` converts it")
    text = "\n".join([*kit_lines(options.policy_from(args)), ""]).encode()
    options.spare_configs(args.output, args)
    with target.open() as file:
        file.write(text if target.level is None else to_bgzf(text, target.level))
    return 0


def _check_kit(args: argparse.Namespace) -> int:
    if args.config or args.tools or args.consensus:
        raise UsageError("--check takes no rule: the kit holds the expected outcomes")
    with open_source(args.check) as source:
        record = check_kit(source, args.tag_prefix)
    name = "stdin" if args.check == "-" else options.printable(Path(args.check).name)
    print(*record.lines(name, datetime.now().astimezone()), sep="\n")
    return 1 if record.faults else 0


def add_plugin_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action", metavar="ACTION")
    install = actions.add_parser("install", help="put the plugin into VEP's plugin folder")
    install.add_argument("folder", type=Path, metavar="DIR", help="usually ~/.vep/Plugins")
    serve = actions.add_parser("serve", help="answer the plugin, which starts this by itself")
    serve.add_argument("socket", type=Path)
    options.add_rule_options(serve)


def run_plugin(args: argparse.Namespace) -> None:
    if args.action == "install":
        print(f"vep-acmg: wrote {install(typed_path(args.folder))}", file=sys.stderr)
    else:
        from vep_acmg.vep_plugin.server import serve

        serve(args.socket, options.policy_from(args))


def install(folder: Path) -> Path:
    """Copy the shim. The copy starts this very Python, as VEP's PATH seldom has vep-acmg."""
    python = re.sub(rb"['\\]", rb"\\\g<0>", os.fsencode(sys.executable))
    command = b"('%b', '-P', '-m', 'vep_acmg');" % python
    if folder.is_file():
        raise UsageError(f"{folder} is a file; name VEP's plugin folder, usually ~/.vep/Plugins")
    folder.mkdir(parents=True, exist_ok=True)
    with whole_file(str(folder / SHIM.name)) as file:
        file.write(SHIM.read_bytes().replace(b"('vep-acmg');", command, 1))
    return folder / SHIM.name
