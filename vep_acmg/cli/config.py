"""The command `config`, and its actions."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from vep_acmg.cli import options
from vep_acmg.config.load import description, presets
from vep_acmg.config.policy import load_policy
from vep_acmg.errors import UsageError
from vep_acmg.rules.words import rule_text
from vep_acmg.scores.files import open_lookup

_Action = Callable[[argparse.Namespace], int | None]


def add_config_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add_action(name: str, action: _Action, about: str) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=about, description=about)
        subparser.set_defaults(action=action)
        return subparser

    show = add_action("show", _show, "print all the settings as YAML, or one gene's rule in words")
    show.add_argument(
        "--gene",
        type=str.strip,
        help="print this gene's rule and its source: a symbol, or an HGNC, Ensembl or NCBI id",
    )
    options.add_rule_options(show)

    check = add_action(
        "check", _check, "find the faults of a config, and exit with 2 if it has any"
    )
    check.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="each is checked on its own, after any -c. To check files as a stack, give them "
        "with -c",
    )
    check.add_argument(
        "--registry",
        action="append",
        default=[],
        metavar="FILE",
        help="name the specifications that are new or changed in this list, which is JSON "
        "from ClinGen's registry, or a table with the columns id and version; may repeat",
    )
    check.add_argument(
        "--fail-on-change", action="store_true", help="exit with 3 if --registry names anything"
    )
    options.add_rule_options(check)

    checklist = add_action("checklist", _checklist, "list the rules for a person to verify")
    options.add_genes_option(checklist, "list only the rules of these genes; may repeat")
    checklist.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help="a .tsv or .xlsx (default: stdout). A checklist that has been written in is never "
        "replaced",
    )
    options.add_rule_options(checklist, files=False)

    diff = add_action("diff", _diff, "list the rules that differ between two configs")
    diff.add_argument("old", metavar="OLD", help="a preset or a YAML file; its lines are marked -")
    diff.add_argument("new", metavar="NEW", help="another, whose lines are marked +")
    options.add_config_option(diff, "a config to load before each of the two; may repeat")
    diff.add_argument("--brief", action="store_true", help="only name what differs")
    diff.add_argument(
        "--fail-on-change", action="store_true", help="exit with 3 if anything differs"
    )

    add_action("presets", _list_presets, "list the configs that come with vep-acmg")

    table = add_action("import", _import, "turn a table of cut-offs by gene into a config")
    table.add_argument(
        "table",
        metavar="TABLE",
        help="text or a workbook with the columns gene, tool, level (such as PP3_Moderate or -3) "
        "and cut-off (such as 0.7 or >= 0.7), and optionally operator and source",
    )
    table.add_argument(
        "--source",
        default="",
        metavar="TEXT",
        help="the source of the rows that cite none (default: the table's name and hash)",
    )
    table.add_argument(
        "--over-panels",
        action="store_true",
        help="use these cut-offs even in genes that have an expert panel's specification, which "
        "otherwise outranks them",
    )
    options.add_config_option(table, "a config that defines any tools of your own; may repeat")
    table.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="the config to write (default: stdout)"
    )


def run_config(args: argparse.Namespace) -> int:
    return args.action(args) or 0


def _show(args: argparse.Namespace) -> None:
    policy = options.policy_from(args)
    if args.gene is None:
        print(policy.as_yaml(), end="")
        return
    rule = policy.rule_for(args.gene)
    if not rule.wanted:
        print(f"{args.gene} has no rule of its own, and `panel_genes_only` leaves it unjudged.")
        return
    if rule is policy.default:
        print(f"{args.gene} has no rule of its own in this config, so the general one applies.")
    else:
        print(f"Gene: {args.gene}")
    print(rule_text(rule))


def _check(args: argparse.Namespace) -> int:
    from vep_acmg.config.registry import compare_with_registry, read_registry

    if args.fail_on_change and not args.registry:
        raise UsageError("--fail-on-change needs --registry")
    registry = read_registry(args.registry) if args.registry else None
    out_of_date = False
    for configs in [[*args.config, file] for file in args.files] or [args.config]:
        policy = load_policy(configs, args.tools, args.consensus, args.score_files, args.mane)
        policy.check()
        lookup = open_lookup(policy)
        options.warned(policy)
        general = policy.consensus if policy.default.wanted else "none"
        comparison = compare_with_registry(policy, registry) if registry else None
        dated = f"; registry of {policy.registry_date}" if policy.registry_date else ""
        print(
            f"{' + '.join(configs) or 'default'}: OK (general rule: {general}; "
            f"gene rules: {len(policy.genes)}; specifications: {len(policy.specifications)}{dated})"
        )
        if lookup:
            for note in lookup.notes:
                gives = f" gives {', '.join(note.tools)}" if note.tools else ""
                print(f"  {note.name} ({note.kind}){gives}")
        for name in policy.named_genes():
            if (gene := policy.gene_index.known(name)) and gene.symbol.upper() != name:
                print(f"  {name} is read as {gene.symbol} ({gene.hgnc})")
        if policy.checklist:
            verified = len(policy.checklist.marks.by_rule)
            print(f"  Rules verified: {verified}; marks lapsed: {len(policy.checklist.lapsed())}")
        if comparison:
            for line in (*comparison.findings, comparison.summary):
                print(f"  {options.printable(line)}")
            out_of_date |= bool(comparison.findings)
    return options.EXIT_CHANGED if out_of_date and args.fail_on_change else 0


def _checklist(args: argparse.Namespace) -> None:
    from vep_acmg.io.target import whole_file
    from vep_acmg.readers.gene_list import GeneList
    from vep_acmg.validation.checklist import Checklist, refuse_to_replace

    output = Path(args.output)
    if output.suffix.lower() not in ("", ".tsv", ".txt", ".xlsx"):
        raise UsageError(f"{output} would not be what its name says; name it .tsv or .xlsx")
    if args.output != "-":
        refuse_to_replace(output)
    policy = load_policy(args.config, args.tools, args.consensus)
    if (filled := policy.files.verified) and not filled.exists():
        if filled.resolve() != output.resolve():
            options.warn([f"verified: there is no file {filled}, so no marks are kept"])
        policy = policy.without_checklist()
    options.warned(policy)
    lists = [GeneList(path) for path in args.genes or ()]
    genes = [gene for each in lists for gene in each.genes] if lists else None
    checklist = Checklist(policy, genes)
    options.warn([*(text for each in lists for text in each.warnings), *checklist.warnings])
    data = checklist.as_workbook() if output.suffix.lower() == ".xlsx" else checklist.as_tsv()
    with whole_file(args.output) as file:
        file.write(data)


def _diff(args: argparse.Namespace) -> int:
    from vep_acmg.config.diff import differences, places_text, same_version_warnings

    old, new = (
        options.warned(load_policy([*args.config, each]).without_checklist())
        for each in (args.old, args.new)
    )
    found = list(differences(old, new))
    print(f"- {args.old}\n+ {args.new}\n")
    if not found:
        print("No rule or tool differs.")
    elif args.brief:
        print("\n".join(places_text(place for each in found for place in each.places)))
    else:
        print("\n\n".join("\n".join([each.title, *each.lines]) for each in found))
    options.warn(same_version_warnings(old, new))
    return options.EXIT_CHANGED if found and args.fail_on_change else 0


def _import(args: argparse.Namespace) -> None:
    from vep_acmg.config.spreadsheet import import_table
    from vep_acmg.io.target import whole_file

    options.spare_configs(args.output, args)
    imported = import_table(args.table, args.source, args.over_panels, args.config)
    with whole_file(args.output, [args.table]) as output:
        output.write(imported.config.encode())
    options.warn(imported.warnings)
    vote = options.warned(imported.policy).consensus
    for tool, genes in sorted(imported.genes_by_tool.items()):
        idle = "" if tool in vote.tools else f"; they count only where {tool} is chosen"
        noun = "genes" if genes > 1 else "gene"
        print(f"{tool}: cut-offs for {genes:,} {noun}{idle}", file=sys.stderr)


def _list_presets(args: argparse.Namespace) -> None:
    known = presets()
    width = max(map(len, known))
    for name, files in known.items():
        print(f"{name:<{width}}  {description(files)}".rstrip())
