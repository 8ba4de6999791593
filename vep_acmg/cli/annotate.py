"""The command `annotate`."""

import argparse
import sys

from vep_acmg.annotate import annotator_for, open_table
from vep_acmg.cli import options
from vep_acmg.io.source import open_source
from vep_acmg.io.target import Target


def add_annotate_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_options(parser, or_table=True)
    options.add_rule_options(parser)
    output = parser.add_argument_group("the output")
    output.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="OUT",
        help="the file to write (default: stdout). It appears only when it is complete, and may be "
        "the input, except with -r",
    )
    output.add_argument(
        "-O",
        "--output-type",
        metavar="v|z|b|u[LEVEL]",
        help="v for VCF (default), z for BGZF VCF, b for BCF, u for uncompressed BCF. The suffix "
        ".vcf, .vcf.gz, .vcf.bgz or .bcf on OUT outranks it. z and b take a level of compression "
        "from 0 to 9, as in z6 (default: 4)",
    )
    # As in bcftools, the value is attached, so that `-W in.vcf` does not swallow the input.
    output.add_argument(
        "-W",
        "--write-index",
        action="store_const",
        const="csi",
        help="also write a CSI index, or with -W=tbi a tabix one. OUT must be a compressed file, "
        "and the records sorted",
    )
    for kind in ("csi", "tbi"):
        flags = f"-W={kind}", f"-W{kind}", f"--write-index={kind}"
        output.add_argument(
            *flags, action="store_const", const=kind, dest="write_index", help=argparse.SUPPRESS
        )
    output.add_argument(
        "--no-version", action="store_true", help="keep the version and command out of the header"
    )
    options.add_tag_prefix_option(parser)
    options.add_summary_options(parser)


def run_annotate(args: argparse.Namespace) -> None:
    policy = options.policy_from(args)
    options.spare_configs(args.output, args)
    target = Target.from_options(args.output, args.output_type, args.write_index)
    with (
        open_source(args.input, args.regions, or_table=True) as source,
        options.summaries(args) as summarise,
    ):
        table = open_table(source) if source.is_table else None
        with options.advising(source, policy, table):
            annotator = annotator_for(source, policy, args.assume_missense, args.tag_prefix, table)
        if not options.names_a_rule(args):
            annotator.warn_of_earlier_rule("give its options, such as -c, again")
        options.warn(annotator.warnings)
        tally = annotator.run(source, target, None if args.no_version else args.argv, args.threads)
        if summarise:
            from vep_acmg.tags.stored import provenance_of
            from vep_acmg.tags.summary import Summary

            made = provenance_of(annotator.writer)
            warnings = [*policy.warnings, *annotator.warnings]
            summarise(Summary.of(options.input_name(args), made, tally, warnings))
    for line in tally.summary():
        print(f"vep-acmg: {line}", file=sys.stderr)
