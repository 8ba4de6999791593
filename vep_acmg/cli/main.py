"""The `vep-acmg` command: picks a subcommand, and turns errors into exit codes."""

import argparse
import atexit
import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any

from vep_acmg import __version__
from vep_acmg.errors import VepAcmgError

# Each command's module, which has `add_<command>_arguments` and `run_<command>`, and its help.
_EVERYDAY = {
    "inspect": ("inspection", "say whether a file can be annotated, and what to run next"),
    "annotate": ("annotate", "add PP3/BP4 tags to a VCF, or to VEP's or ANNOVAR's table"),
    "table": ("review", "write one row per allele and gene, as text or a workbook"),
    "report": ("review", "write a web page that reviews a run or a case"),
    "explain": ("explain", "give the reasoning behind a variant's code"),
    "judge": ("explain", "judge a variant, or a table of them, from scores with no VCF"),
    "plugin": ("validation", "install the VEP plugin"),
    "examples": ("examples", "write the made-up files that the tutorial uses"),
}
_VALIDATION = {
    "config": ("config", "show, check, verify or compare configs, or list the presets"),
    "validation-kit": ("validation", "write a VCF with a variant on, below and above each cut-off"),
    "compare": ("compare", "show what changes between two annotated files, or two configs"),
}
_STATISTICS = {
    "evaluate": ("statistics", "measure tools and rules on labelled variants"),
    "calibrate": ("statistics", "derive a tool's cut-offs from labelled variants"),
    "expected": ("statistics", "predict how a vote would do if its tools were independent"),
    "combine": ("statistics", "add up ACMG codes to points, a class and a posterior"),
}
_GROUPS = {"everyday": _EVERYDAY, "validation": _VALIDATION, "statistics": _STATISTICS}
COMMANDS = _EVERYDAY | _VALIDATION | _STATISTICS

_FIRST_STEP = """\
Start with `vep-acmg inspect FILE`, on a VCF from VEP or another annotator.
`vep-acmg COMMAND --help` gives a command's options."""


class _StoreOnce(argparse.Action):
    """An option with one value. argparse would keep the last of several, and lose the others."""

    _is_set = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if self._is_set and values != getattr(namespace, self.dest):
            raise argparse.ArgumentError(
                self, "given twice; give it once and, if it takes a list, use commas"
            )
        self._is_set = True
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    """A parser whose options take one value, unless they name another action such as `store`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _StoreOnce)


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    # Unless it is given a width, argparse imports `shutil` and three compressors to find one.
    parser = _Parser(
        prog="vep-acmg",
        usage="%(prog)s [-h] [--version] COMMAND ...",
        description=_description(),
        epilog=_FIRST_STEP,
        formatter_class=(unfitted := partial(argparse.RawDescriptionHelpFormatter, width=80)),
    )
    parser.add_argument("--version", action="version", version=f"vep-acmg {__version__}")
    subparsers = parser.add_subparsers(
        prog=parser.prog, required=True, metavar="COMMAND", help=argparse.SUPPRESS
    )
    if not argv:
        parser.exit(2, parser.format_help())
    asked = [name for name in argv[:1] if name in COMMANDS]
    for name in asked or COMMANDS:
        module_name, about = COMMANDS[name]
        subparser = subparsers.add_parser(name, description=about, formatter_class=unfitted)
        if asked:  # Only that command is imported, to start quickly.
            module, stem = import_module(f"vep_acmg.cli.{module_name}"), name.replace("-", "_")
            getattr(module, f"add_{stem}_arguments")(subparser)
            subparser.set_defaults(run=getattr(module, f"run_{stem}"), argv=argv)
        subparser.formatter_class = argparse.HelpFormatter  # Printed help does fit the terminal.
    return parser.parse_args(argv)


def _description() -> str:
    """The program's purpose and its commands by group, which argparse can only list as one."""
    lines = ["ACMG PP3/BP4 evidence from the scores in an annotated VCF."]
    for group, commands in _GROUPS.items():
        lines.append(f"\n{group} commands:")
        lines += [f"  {name:<16}{about}" for name, (_, about) in commands.items()]
    return "\n".join(lines)


def _hold_closed_streams() -> list[str]:
    """Keep files off the descriptors of closed streams, where data must still fail; name them."""
    names = "stdin", "stdout", "stderr"
    closed = [name for name in names if getattr(sys, name) is None]
    for name in closed:
        descriptor, is_input = names.index(name), name == "stdin"
        os.dup2(os.open(os.devnull, os.O_WRONLY if is_input else os.O_RDONLY), descriptor)
        if name == "stderr":  # Messages are dropped.
            descriptor = os.open(os.devnull, os.O_WRONLY)
        mode = "r" if is_input else "w"
        setattr(sys, name, os.fdopen(descriptor, mode, errors="replace", closefd=False))
    return closed


def _flush_stdout() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes it again on exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def main(argv: Sequence[str] | None = None) -> int:
    closed = _hold_closed_streams()
    gc.set_threshold(100_000)  # Records make many objects, and no cycles to collect.
    # NumPy, which cyvcf2 imports, would start threads that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            args = parse_arguments(sys.argv[1:] if argv is None else argv)
            exit_code: int = args.run(args) or 0
        finally:
            _flush_stdout()
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except VepAcmgError as error:
        print(f"vep-acmg: error: {error}", file=sys.stderr)
        return error.exit_code
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        cause = error.strerror or error
        if error.errno == errno.EBADF and closed:
            cause = " and ".join(f"{name} is closed" for name in closed)
        print(f"vep-acmg: error: {subject}{cause}", file=sys.stderr)
        return 1
    return exit_code


def command() -> int:
    """The installed command. It ends without freeing each object, which takes milliseconds."""
    exit_code = None

    @atexit.register  # Before any of our libraries registers its own, so that those run first.
    def end() -> None:
        if exit_code is not None:
            os._exit(exit_code)

    exit_code = main()
    return exit_code
