import argparse
import re
import sys
from collections.abc import Iterator

from vep_acmg.cli import options
from vep_acmg.cli.explain import add_json_option, renderer, write
from vep_acmg.config.policy import Policy
from vep_acmg.engine import GeneCall
from vep_acmg.errors import UsageError
from vep_acmg.gene_names import former_owners, identify, near_symbols
from vep_acmg.model import BAD
from vep_acmg.reports.explanation import explanation_of_stated
from vep_acmg.stated import Stated, judge_stated


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "scores",
        nargs="+",
        type=_score,
        metavar="TOOL=SCORE",
        help="such as REVEL=0.8; SpliceAI's is the largest of its four delta scores",
    )
    parser.add_argument("--gene", default="", help="a symbol or an id")
    parser.add_argument(
        "--change", default="", help="such as p.Trp1837Gly, c.5074+6C>G, or a whole HGVS name"
    )
    parser.add_argument(
        "--transcript", default="", help="default: the one that the gene's rule names, if any"
    )
    parser.add_argument(
        "--consequence",
        default="",
        metavar="TERMS",
        help="VEP's terms (default: what the change shows; with no change, missense_variant)",
    )
    add_json_option(parser)
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> None:
    policy = options.policy_from(args)
    stated = Stated(*map(str.strip, (args.gene, args.transcript, args.change, args.consequence)))
    call, warnings = judge_stated(stated, args.scores, policy)
    _check_gene(call.gene, policy)
    _check_scores(call, policy)
    options.warn([*warnings, *_unused_scores(args.scores, call, policy)])
    write(sys.stdout.buffer, [renderer(args)(explanation_of_stated(call, policy))], args.json)


def _score(text: str) -> tuple[str, str]:
    tool, _, score = (part.strip() for part in text.partition("="))
    if not tool or not score:
        raise argparse.ArgumentTypeError(f"expected a word such as REVEL=0.8, got {text!r}")
    if "," in score:  # In a file, a comma parts candidates.
        raise argparse.ArgumentTypeError(f"write {tool}'s score with a decimal point, not a comma")
    return tool, re.sub("[\u2013\u2212]", "-", score)  # As a web page has a minus sign.


def _check_gene(gene: str, policy: Policy) -> None:
    """A slip in the name would silently take the variant to the general rule."""
    if not gene:
        if policy.gene_names:
            raise UsageError("the config has rules for particular genes, so give --gene")
    elif not identify(gene) and gene not in policy.gene_index:
        choices = " or ".join(former_owners(gene) or near_symbols(gene[:30]))
        advice = f"did you mean {choices}?" if choices else "give its HGNC id or Ensembl id"
        raise UsageError(f"neither HGNC's table nor the config has the gene {gene!r}; {advice}")


def _check_scores(call: GeneCall, policy: Policy) -> None:
    for tool, score in call.scores.items():
        if score.band is BAD:
            section = policy.tools[tool]
            limits = section.range and "a number from {:g} to {:g}".format(*section.range)
            expected = limits or " or ".join(section.categories) or "a number"
            raise UsageError(f"{tool}={score.text} is no score; expected {expected}")


def _unused_scores(typed: list[tuple[str, str]], call: GeneCall, policy: Policy) -> Iterator[str]:
    """The explanation would not show them, and whoever typed them would think that they count."""
    for spelling, score in typed:
        tool = policy.names.resolve(spelling)
        if tool not in call.scores:
            yield f"{tool}={score} is not used: the rule does not weigh it for this variant"
