"""The commands `evaluate`, `expected`, `calibrate` and `combine`.

What needs NumPy is imported where it is used, so that `expected` and `combine` start without it.
"""

import argparse
import re
import sys
from contextlib import ExitStack
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from vep_acmg import stats
from vep_acmg.cli import options
from vep_acmg.config.policy import parse_vote
from vep_acmg.errors import UsageError
from vep_acmg.io.sheets import aligned, as_json, figure
from vep_acmg.rules.bayes import PRIOR
from vep_acmg.rules.tools import sum_text
from vep_acmg.stats.combination import combine
from vep_acmg.stats.performance import expected

if TYPE_CHECKING:
    from vep_acmg.stats.calibration import Calibration, WeightedSum


def add_evaluate_arguments(parser: argparse.ArgumentParser) -> None:
    from vep_acmg.stats.rivals import RESAMPLES

    parser.add_argument(
        "labelled",
        metavar="LABELLED",
        help="a table or workbook with a row for each missense variant, or an annotator's VCF",
    )
    options.add_label_options(parser)
    parser.add_argument(
        "--assume-missense",
        action="store_true",
        help="in a VCF with no consequences, take every substitution to be missense",
    )
    options.add_rule_options(parser)
    group = parser.add_argument_group("the output")
    group.add_argument(
        "--by-gene",
        action="store_true",
        help="list the rule's results by gene, and mark those in which a code misleads",
    )
    group.add_argument(
        "--rank",
        nargs="?",
        const=[],
        type=options.name_list,
        metavar="A,B,C",
        help="rank every m-of-n vote of up to five of these tools (default: all in the file) on "
        "half of the genes, and report the best ten on the other half",
    )
    group.add_argument(
        "--bootstraps",
        type=int,
        default=RESAMPLES,
        metavar="N",
        help="resamples of whole genes, for the comparison at the same yields: 100 to 100,000 "
        "(default: %(default)s). They need at least ten genes",
    )
    group.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="the random seed of the bootstraps and of --rank's split: 0 or more (default: 0)",
    )
    group.add_argument("--json", action="store_true", help="write JSON")


def run_evaluate(args: argparse.Namespace) -> None:
    from vep_acmg.stats.evaluation_output import ranking_text, text_sections

    labelled = stats.read_labelled(
        args.labelled,
        options.policy_from(args),
        label=args.label,
        gene_column=args.gene_column,
        assume_missense=args.assume_missense,
    )
    options.warn(labelled.warnings)
    evaluation = stats.evaluate(labelled, args.bootstraps, args.seed)
    ranked = [] if args.rank is None else stats.rank_rules(labelled, args.rank, args.seed)
    if args.json:
        sections = [as_json(vars(evaluation) | {"ranking": ranked})]
    else:
        sections = list(text_sections(evaluation, args.by_gene))
        if ranked:
            sections.append(ranking_text(ranked, labelled.policy.consensus))
    sys.stdout.buffer.write("\n\n".join(sections).encode() + b"\n")  # UTF-8 in any locale.


def add_expected_arguments(parser: argparse.ArgumentParser) -> None:
    for option, meaning in ("--sens", "sensitivity"), ("--spec", "specificity"):
        parser.add_argument(
            option,
            type=_shares,
            required=True,
            metavar="A,B,C",
            help=f"each tool's {meaning}, from 0 to 1, in the same order",
        )
    parser.add_argument(
        "--consensus",
        metavar="M-of-N",
        help="the vote, where N is the number of tools and M is from 1 to N (default: the smallest "
        "majority)",
    )
    parser.add_argument(
        "--prevalence",
        type=float,
        default=PRIOR,
        metavar="P",
        help="the share of variants that are pathogenic, from 0 to 1 (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="write JSON")


def run_expected(args: argparse.Namespace) -> None:
    tools = len(args.sens)
    # Unlike a rule to annotate with, any m is allowed here.
    votes, voters = tools // 2 + 1, tools
    if args.consensus is not None:
        votes, voters = parse_vote(args.consensus)
    rule = f"{votes}-of-{voters}"
    if voters != tools:
        raise UsageError(f"--sens has {tools} tools, so --consensus is M-of-{tools}, not '{rule}'")
    result = expected(args.sens, args.spec, votes, args.prevalence)
    if args.json:
        print(as_json(result))
        return
    print(f"{rule} at a prevalence of {args.prevalence:g}, if the tools erred independently")
    figures = zip(("SENS", "SPEC", "ACC", "MCC"), astuple(result), strict=True)
    print(aligned([[name, figure(value, ".4f")] for name, value in figures]))


def _add_prior_option(parser: argparse._ActionsContainer, effect: str) -> None:
    about = (
        "the prior probability of pathogenicity, above 0 and at most 0.5 (default: %(default)s, as "
        f"in Pejaver et al. 2022). {effect}"
    )
    parser.add_argument("--prior", type=float, default=PRIOR, metavar="P", help=about)


def _shares(text: str) -> list[float]:
    try:
        return [float(share) for share in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected shares such as 0.9,0.8, got '{text}'") from None


def add_calibrate_arguments(parser: argparse.ArgumentParser) -> None:
    from vep_acmg.stats.bootstrap import Method
    from vep_acmg.stats.calibration import BOOTSTRAP_LIMITS, BOOTSTRAPS, MAX_STEPS, Weighting

    parser.add_argument(
        "labelled",
        metavar="LABELLED",
        help="a table or workbook of missense variants, with at least 50 scored ones of each class",
    )
    parser.add_argument(
        "--score",
        required=True,
        metavar="A[,B,C]",
        help="the column or built-in tool to calibrate. Several are made into one weighted sum",
    )
    options.add_label_options(parser)
    parser.add_argument(
        "--gene", help="use only this gene's variants, and write a rule for it alone"
    )
    parser.add_argument(
        "--unlabelled",
        metavar="FILE",
        help="a table of at least 1,000 population variants with the same score column, which sets "
        "the windows' widths (default: the labelled ones, weighted to the prior)",
    )
    group = parser.add_argument_group("the method")
    group.add_argument(
        "--method",
        choices=get_args(Method),
        default="local",
        help="local is the method of Pejaver et al. 2022 (default). global judges all the "
        "scores beyond a cut-off together, which overstates those near it. greedy judges each "
        "level's interval on its own",
    )
    _add_prior_option(group, "It sets the likelihood ratio that each level needs")
    group.add_argument(
        "--bootstraps",
        type=int,
        default=BOOTSTRAPS,
        metavar="N",
        help=f"resamples, from {BOOTSTRAP_LIMITS[0]:,} to {BOOTSTRAP_LIMITS[1]:,} "
        "(default: %(default)s)",
    )
    group.add_argument(
        "--seed", type=int, default=0, metavar="N", help="their random seed: 0 or more (default: 0)"
    )
    group.add_argument(
        "--step",
        type=float,
        metavar="D",
        help=f"round the scores to multiples of D, which must cut their range into 10 to "
        f"{MAX_STEPS:,} steps (default: the power of ten that gives 500 to 5,000)",
    )
    group.add_argument(
        "--yield",
        dest="percent",
        type=_percentage,
        metavar="PERCENT",
        help="tighten the weakest cut-offs until this percentage of each class gets its code: "
        "above 1, and at most 100. No cut-off is loosened",
    )
    group = parser.add_argument_group("a sum of several scores")
    group.add_argument(
        "--weights",
        choices=get_args(Weighting),
        help="logistic fits them, and needs the calibrate extra (default). equal takes the mean, "
        "and is refused if one score's spread is over three times another's",
    )
    group.add_argument(
        "--fallback",
        metavar="TOOL",
        help="the built-in tool that decides, on its own cut-offs, where a part has no score",
    )
    group = parser.add_argument_group("the output")
    group.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="the config to write (default: stdout)"
    )
    group.add_argument(
        "--plot",
        metavar="FILE",
        help="a .png or .svg of the local posterior, which needs the calibrate extra (default: "
        "NAME.posterior.png beside -o NAME.yaml)",
    )
    group.add_argument(
        "--name",
        help="the tool's name in the config (default: the built-in tool whose column it is, or "
        "else the column's name)",
    )
    group.add_argument("--field", help="the score's field in a VCF (default: the column's name)")


def run_calibrate(args: argparse.Namespace) -> None:
    from vep_acmg.io.target import whole_file
    from vep_acmg.stats.calibration_output import as_config, levels_text, posterior_plot, render

    plot = _plot_path(args.plot, args.output)
    if plot and not _can_plot(is_asked_for=bool(args.plot)):
        plot = None
    inputs = [path for path in (args.labelled, args.unlabelled) if path]
    with ExitStack() as stack:
        # Opened first, so that a bad path does not waste a long run.
        output = stack.enter_context(whole_file(args.output, inputs))
        image = stack.enter_context(whole_file(plot, inputs)) if plot else None
        result, column, data = _calibrate(args)
        score = column if isinstance(column, str) else sum_text(column.weights.items())
        print(levels_text(result), file=sys.stderr)
        config = as_config(
            result,
            column,
            name=args.name,
            field=args.field,
            gene=args.gene,
            data=data,
            fallback=args.fallback,
        )
        if plot and image:
            title = f"{score} in {args.gene}" if args.gene else score
            image.write(render(posterior_plot(result, title), plot[-3:].lower()))
        output.write(config.encode())


def _can_plot(is_asked_for: bool) -> bool:
    """Found out before a long run. The config is written without a plot that nobody asked for."""
    from vep_acmg.stats.calibration_output import new_figure

    try:
        new_figure()
    except UsageError as error:
        if is_asked_for:
            raise
        options.warn([f"no plot is drawn: {error}"])
        return False
    return True


def _plot_path(plot: str | None, output: str) -> str | None:
    if plot is None and output.lower().endswith((".yaml", ".yml")):
        return str(Path(output).with_suffix(".posterior.png"))
    if plot and not plot.lower().endswith((".png", ".svg")):
        raise UsageError(f"--plot takes a name that ends in .png or .svg, not '{plot}'")
    if plot and Path(plot).resolve() == Path(output).resolve():
        raise UsageError("--plot and -o name the same file")
    return plot


def _percentage(text: str) -> float:
    try:
        return float(text.removesuffix("%"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a number such as 70, got '{text}'") from None


def _calibrate(args: argparse.Namespace) -> "tuple[Calibration, str | WeightedSum, str]":
    """The calibration; the column as the table spells it, or the sum; and the data's identity."""
    from tqdm import tqdm

    from vep_acmg.stats.labelled_tables import describe_left_out, read_population

    rows = stats.read_rows(
        args.labelled,
        args.score.split(","),
        label=args.label,
        gene=args.gene,
        gene_column=args.gene_column,
        name=args.name,
    )
    _check_options(args, is_sum=len(rows.columns) > 1)
    options.warn(rows.table.warnings)
    data, population = rows.table.identity, None
    if args.unlabelled:
        table, population = read_population(args.unlabelled, rows)
        options.warn(table.warnings)
        data += f" and {table.identity}"
    print(
        f"{rows.labels.count(True):,} pathogenic and {rows.labels.count(False):,} benign variants. "
        f"Left out: {describe_left_out(rows.left_out)}.",
        file=sys.stderr,
    )
    (column, tool), *others = rows.columns.items()
    total = stats.weigh(rows, args.weights or "logistic", args.seed) if others else None
    if total:
        print(f"The sum is {sum_text(total.weights.items())}: {total.method}.", file=sys.stderr)
    pathogenic = total.pathogenic if total else rows.of_class(True)
    benign = total.benign if total else rows.of_class(False)
    with tqdm(total=args.bootstraps, unit=" bootstraps", delay=1, leave=False, disable=None) as bar:
        result = stats.calibrate(
            pathogenic,
            benign,
            total.of(population) if total and population is not None else population,
            prior=args.prior,
            method=args.method,
            bootstraps=args.bootstraps,
            seed=args.seed,
            step=args.step,
            progress=bar.update,
            tool=None if total else tool,
            rising=bool(total),
        )
    if args.percent:
        result = stats.held_to_yield(result, pathogenic, benign, args.percent)
    return result, total or column, data


def _check_options(args: argparse.Namespace, is_sum: bool) -> None:
    from vep_acmg.config.policy import load_policy
    from vep_acmg.stats.calibration import check_yield
    from vep_acmg.stats.calibration_output import check_fallback

    if args.percent is not None:
        check_yield(args.percent)
    if is_sum and args.field:
        raise UsageError("a sum is computed from its parts, so it takes no --field")
    if not is_sum and (args.weights or args.fallback):
        raise UsageError("--weights and --fallback are for a sum: give --score several scores")
    if args.fallback:
        check_fallback(load_policy(), args.fallback)


def add_combine_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "codes",
        nargs="+",
        metavar="CODE",
        help="such as PS1, PP3_Moderate, or PP3_3 for 3 points. BA1, a code given twice, and PP3 "
        "with BP4 or PVS1 are refused",
    )
    _add_prior_option(parser, "It changes the odds and the posterior, but never the class")
    parser.add_argument("--json", action="store_true", help="write JSON")


def run_combine(args: argparse.Namespace) -> None:
    codes = re.findall(r"[^\s,(]*\s*\([^)]*\)|[^\s,]+", " ".join(args.codes))
    result = combine(codes, args.prior)
    rows = [[criterion, f"{points:+d}"] for criterion, points in result.criteria.items()]
    if result.capped:
        rows.append(["Cap on PP3 plus PM1", f"{-result.capped:+d}"])
    rows += [
        ["Points", f"{result.points:+d}"],
        ["Class", result.classification],
        ["Odds of pathogenicity", f"{result.odds:.5g}"],
        ["Prior", f"{result.prior:g}"],
        ["Posterior", f"{result.posterior:.6g}"],
    ]
    print(as_json(result) if args.json else "\n".join([aligned(rows), "", *result.notes]))
