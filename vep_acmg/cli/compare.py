"""The command `compare`."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import TYPE_CHECKING, BinaryIO

from vep_acmg.cli import options
from vep_acmg.compare.carriers import Scope
from vep_acmg.compare.causes import AnnotatedFile
from vep_acmg.compare.changes import Changes
from vep_acmg.compare.two_files import FILE_COLUMNS, FileComparison, open_pairing, refuse_two_builds
from vep_acmg.compare.two_rules import RULE_COLUMNS, RuleComparison
from vep_acmg.config.load import Files, files_of
from vep_acmg.config.policy import Policy, load_policy
from vep_acmg.errors import UsageError, VepAcmgError
from vep_acmg.explain.calls import Review, own_policy, provenance_line, rule_name
from vep_acmg.io.pipeline import map_chunks
from vep_acmg.io.sheets import as_tsv
from vep_acmg.io.source import Source, open_source
from vep_acmg.readers.header import Header
from vep_acmg.scores.files import files_not_recorded, open_lookup, recorded_lookup
from vep_acmg.scores.requirements import MissingTool
from vep_acmg.tags.stored import StoredTags

if TYPE_CHECKING:
    from vep_acmg.readers.gene_list import GeneList
    from vep_acmg.scores.lookup import Lookup


def add_compare_arguments(parser: argparse.ArgumentParser) -> None:
    first = parser.add_argument("input", default="-", metavar="[IN]", help=options.INPUT_HELP)
    second = parser.add_argument(
        "new_input", metavar="[NEW]", help="an annotated file, to compare with the tags of IN"
    )
    first.required = second.required = False  # Under nargs="?", no option could stand between them.
    options.add_region_options(parser)
    options.add_review_options(parser, "the file for the summary")
    configs = {
        "--old": "the old rule: a preset or a YAML file; may repeat (default: the input's tags, "
        "or else the default rule)",
        "--new": "the new rule, in the same way. Give either this or a second file",
    }
    for flag, about in configs.items():
        parser.add_argument(flag, action="append", default=[], metavar="CONFIG", help=about)
    options.add_file_options(parser)
    parser.add_argument(
        "--changes",
        metavar="FILE.tsv",
        help="write every change to this file, with its carriers; only the first 20 are printed",
    )
    parser.add_argument(
        "--fail-on-change",
        action="store_true",
        help=f"exit with {options.EXIT_CHANGED} if any code, points or status changes",
    )
    group = parser.add_argument_group("who is affected")
    group.add_argument(
        "--sample",
        action="append",
        default=[],
        metavar="NAME",
        help="count only the alleles that this sample carries; may repeat",
    )
    options.add_genes_option(group, "count only the changes in these genes")


def run_compare(args: argparse.Namespace) -> int:
    if args.new_input is not None:
        if args.score_files or args.mane:
            raise UsageError("two annotated files are compared by their tags, with no other file")
        total, warnings = _compare_files(args)
    elif args.new:
        total, warnings = _compare_rules(args)
    else:
        raise UsageError("give two annotated files, or one file and --new CONFIG")
    if args.output != "-":
        options.warn(warnings)
    return options.EXIT_CHANGED if args.fail_on_change and total.changed else 0


def _compare_rules(args: argparse.Namespace) -> tuple[Changes, list[str]]:
    total = Changes()
    with open_source(args.input, args.regions) as source, ExitStack() as stack:
        try:
            old, new = _reviews(source.header, args)
        except MissingTool as error:  # The usual advice is for options that this command lacks.
            error.advice = (
                "; name its file with --scores, or give --old and --new configs whose "
                "`consensus: {tools: [...]}` has tools that `vep-acmg inspect` finds filled"
            )
            raise
        scope = Scope(Header(source.header), args.sample, options.gene_list(args))
        if any(side.annotator and side.annotator.engine.layout.file_fields for side in (old, new)):
            source.expect_costly_records()
        comparison = RuleComparison(old, new, scope, every_row=args.changes is not None)
        output, changes_file = _open_outputs(args, RULE_COLUMNS, stack)
        for lines, changes in map_chunks(
            source, comparison.compare, comparison.info_keys, args.threads, new.reach, new.follow
        ):
            total.add(changes)
            if changes_file:
                changes_file.write(lines)
        total.genotypes.refuse_if_none()
        total.new_calls.refuse_percentages()
        warnings = comparison.warnings(total)
        heading = [_rule_heading("Old", args.old, old), _rule_heading("New", args.new, new)]
        heading += _scope_heading(scope)
        output.write(total.text(heading, warnings, len(scope.samples)).encode())
    return total, warnings


def _reviews(header: bytes, args: argparse.Namespace) -> tuple[Review, Review]:
    """The old calls and the new."""
    tags = StoredTags.find(Header(header), args.tag_prefix)
    assumed = args.assume_missense or bool(tags and tags.provenance.assumed_missense)
    named = {"scores": args.score_files, "mane": args.mane}
    policy = (
        options.warned(load_policy(args.old, **named).without_checklist())
        if args.old or not tags
        else None
    )
    warnings: list[str] = []

    def files(policy: Policy, header: Header) -> "Lookup | None":
        own = open_lookup(policy, header)
        recorded = recorded_lookup(tags.prefix, policy, header) if tags else None
        if not recorded:
            return own
        lookup = _completed(own, recorded)
        warnings.extend(_file_warnings(own, recorded, lookup))
        return lookup

    if (
        tags
        and policy
        and (
            not _is_own(policy, tags) or _has_other_files(policy, Header(header), tags.prefix, args)
        )
    ):
        old = Review(header, policy, assumed, None, files)
        old.warnings.append(
            "--old differs from the config that the input was annotated with "
            f"({rule_name(tags.provenance)}), so the old calls are not the file's tags; "
            "leave out --old to compare with those"
        )
    else:
        old = Review(header, policy, assumed, tags)
    new = Review(
        header,
        options.warned(load_policy(args.new, **named).without_checklist()),
        assumed,
        None,
        files,
    )
    old.warnings += warnings
    return old, new


def _completed(own: "Lookup | None", recorded: "Lookup") -> "Lookup":
    """A side's files. If it names no scores, or no MANE list, it has those that the tags record."""
    from vep_acmg.scores.lookup import JoinedLookup

    if not own:
        return recorded
    if recorded.tools and not own.tools:
        return JoinedLookup(scores=recorded, mane=own)
    if recorded.has_mane and not own.has_mane:
        return JoinedLookup(scores=own, mane=recorded)
    return own


def _file_warnings(own: "Lookup | None", recorded: "Lookup", used: "Lookup") -> Iterator[str]:
    """What became of each of the files that the input was annotated with."""
    opened = own.notes if own else ()
    if from_tags := [note.name for note in used.notes if note not in opened]:
        yield (
            f"what {', '.join(from_tags)} gave is taken from the tags, which lack the transcripts "
            "and tools that the old rule did not ask for; for those, give --scores and --mane"
        )
    fingerprints = {note.fingerprint for note in used.notes}
    if dropped := [note.name for note in recorded.notes if note.fingerprint not in fingerprints]:
        yield (
            f"the files that are named now take the place of the input's {', '.join(dropped)}; "
            "to keep a file's scores, name it too"
        )


def _has_other_files(policy: Policy, header: Header, prefix: str, args: argparse.Namespace) -> bool:
    """Whether --old's config names a file that the input lacked. The options' are for --new."""
    of_options = files_of((), args.score_files, args.mane)
    scores = tuple(path for path in policy.files.scores if path not in of_options.scores)
    own = Files(scores, None if args.mane else policy.files.mane)
    return bool(files_not_recorded(own, header, prefix))


def _is_own(policy: Policy, tags: StoredTags) -> bool:
    """Whether a policy is the file's own, even if a preset beneath it has changed since."""
    if policy.digest == tags.provenance.config_sha256:
        return True
    try:
        return policy.digest == own_policy(tags).digest
    except UsageError:
        return False


def _rule_heading(title: str, configs: list[str], review: Review) -> str:
    name = " + ".join(configs) or ("the input's tags" if review.tags else "default")
    return _heading(
        title, options.printable(name), review.policy, provenance_line(review.provenance)
    )


def _heading(title: str, name: str, policy: Policy | None, provenance: str) -> str:
    """One side's line, with the name and version by which the laboratory knows its config."""
    if policy and policy.title:
        provenance = f"{policy.title}; {provenance}"
    return f"{title}: {name} ({provenance})"


def _compare_files(args: argparse.Namespace) -> tuple[Changes, list[str]]:
    if args.old or args.new or args.assume_missense:
        raise UsageError(
            "two files are compared by their tags, so leave out --old, --new and --assume-missense"
        )
    if args.input == args.new_input == "-":
        raise UsageError("only one of the two files can be stdin")
    with ExitStack() as stack:
        genes = options.gene_list(args)
        sides = [_open(path, genes, args, stack) for path in (args.input, args.new_input)]
        (old_source, old, old_scope), (new_source, new, new_scope) = sides
        refuse_two_builds(old_source, new_source)
        output, changes_file = _open_outputs(args, FILE_COLUMNS, stack)
        pairing = stack.enter_context(open_pairing())
        for source, file, scope in sides:
            with _naming(file.name):
                pairing.add(source, file.tags, scope, file is new, args.threads)
        pairing.genotypes.refuse_if_none()
        comparison = FileComparison(old, new, new_scope)
        rows = comparison.rows(pairing.pairs())
        while some := [*islice(rows, 1000)]:
            if changes_file:
                changes_file.write(as_tsv(some))
        warnings = [*comparison.warnings(), *(old_scope.warnings or new_scope.warnings)]
        heading = [_file_heading("Old", old), _file_heading("New", new)]
        heading += [*_scope_heading(new_scope), *comparison.field_changes()]
        samples = len({*old_scope.samples, *new_scope.samples})
        output.write(comparison.changes.text(heading, warnings, samples).encode())
    return comparison.changes, warnings


def _open(
    path: str, genes: "GeneList | None", args: argparse.Namespace, stack: ExitStack
) -> tuple[Source, AnnotatedFile, Scope]:
    name = "stdin" if path == "-" else options.printable(path)
    with _naming(name):
        source = stack.enter_context(open_source(path, args.regions))
        if not (tags := StoredTags.find(Header(source.header), args.tag_prefix)):
            raise UsageError("it has no tags to compare; run vep-acmg annotate on it first")
        scope = Scope(Header(source.header), args.sample, genes)
    return source, AnnotatedFile(name, tags), scope


def _scope_heading(scope: Scope) -> Iterator[str]:
    if scope.has_chosen:
        yield f"Only: the alleles carried by {' or '.join(scope.samples)}"
    if genes := scope.genes:
        name = options.printable(genes.path)
        yield f"Only: the genes in {name} ({len(genes.genes):,}; sha256 {genes.sha256[:12]})"


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Say which of the two files an error is about."""
    try:
        yield
    except VepAcmgError as error:
        error.cause = f"{name}: {error.cause}"
        raise


def _file_heading(title: str, file: AnnotatedFile) -> str:
    provenance = provenance_line(file.provenance, with_release=True)
    return _heading(title, file.name, file.policy, provenance)


def _open_outputs(
    args: argparse.Namespace, columns: Sequence[str], stack: ExitStack
) -> tuple[BinaryIO, BinaryIO | None]:
    """The output, and the file of --changes with its heading written, if it is asked for."""
    output = stack.enter_context(options.open_output(args.output, args))
    if args.changes is None:
        return output, None
    changes_file = stack.enter_context(options.open_output(args.changes, args))
    changes_file.write(as_tsv([columns]))
    return output, changes_file
