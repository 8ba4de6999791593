"""An evaluation, and a ranking of votes, as the text that `evaluate` prints."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from typing import Final

from vep_acmg.io.sheets import aligned, figure
from vep_acmg.rules.rule import Consensus
from vep_acmg.rules.tools import code_name
from vep_acmg.stats.evaluation import Evaluation, GeneResult, Result
from vep_acmg.stats.labelled_tables import describe_left_out
from vep_acmg.stats.performance import Estimate
from vep_acmg.stats.rivals import COST_OF_WRONG, RankedRule, Rates

RULES_SHOWN: Final = 10


def text_sections(evaluation: Evaluation, by_gene: bool) -> Iterator[str]:
    results = {"The rule": evaluation.rule, **evaluation.tools}
    yield _overview(evaluation)
    yield _performance(results)
    yield _by_class(results)
    if evaluation.same_yields:
        yield _same_yields(evaluation)
    yield _strengths(results)
    if evaluation.votes:
        yield _votes(evaluation)
    if len(evaluation.correlations) > 1:
        yield _correlation_table(evaluation.correlations)
    if by_gene:
        yield _genes(evaluation.genes)
    elif misleading := sum(bool(gene.misleading) for gene in evaluation.genes):
        yield f"Genes in which the rule misleads: {misleading}. --by-gene lists them."


def ranking_text(rules: Sequence[RankedRule], chosen: Consensus) -> str:
    """The best rules, and the chosen vote wherever it ranks."""
    rows = [["Rank", "Rule", "Ranking: right", "wrong", "Held out: right", "wrong"]]
    for rule in rules:
        is_chosen = (set(rule.tools), rule.min_votes) == (set(chosen.tools), chosen.min_votes)
        if rule.rank <= RULES_SHOWN or is_chosen:
            name = f"{Consensus(rule.tools, rule.min_votes)}{' (chosen)' if is_chosen else ''}"
            ranked_on = (f"{each.value:.1%}" for each in (rule.ranking.right, rule.ranking.wrong))
            rows.append([str(rule.rank), name, *ranked_on, *rates_text(rule.held_out)])
    title = f"{len(rules):,} rules, by right - {COST_OF_WRONG:.1f} x wrong on half of the genes"
    return f"{title}\n{aligned(rows, left=2)}"


def _overview(evaluation: Evaluation) -> str:
    own = ", except in genes with a rule of their own" if evaluation.gene_rules else ""
    lines = [
        f"{evaluation.pathogenic:,} pathogenic and {evaluation.benign:,} benign variants. "
        f"Left out: {describe_left_out(Counter(evaluation.left_out))}.",
        f"The rule: {evaluation.consensus}{own}.",
        *(f"Not read: {field} ({reason})." for field, reason in evaluation.ignored.items()),
        "In brackets are one-sided 95% bounds.",
    ]
    return "\n".join(lines)


def _performance(results: dict[str, Result]) -> str:
    rows = [["", "Missing", "Evidence", "Right", "Wrong", "SENS", "SPEC", "ACC", "MCC"]]
    for name, result in results.items():
        coded = result.evidence.right.value + result.evidence.wrong.value
        calls = astuple(result.performance) if result.performance else [None] * 4
        shares = f"{result.missing:.1%}", f"{coded:.1%}", *rates_text(result.evidence)
        rows.append([name, *shares, *(figure(value, ".3f") for value in calls)])
    return f"Shares of all variants; then PP3 as a yes-or-no call on those scored\n{aligned(rows)}"


def _by_class(results: dict[str, Result]) -> str:
    rows = [["", "Pathogenic: right", "wrong", "Benign: right", "wrong"]]
    for name, result in results.items():
        rows.append([name])
        for of_class in result.on_pathogenic, result.on_benign:
            rows[-1] += rates_text(of_class) if of_class else ["-", "-"]
    return f"Shares of each class\n{aligned(rows)}"


def _same_yields(evaluation: Evaluation) -> str:
    rule = evaluation.rule
    assert rule.on_pathogenic and rule.on_benign
    classes = rule.on_pathogenic, rule.on_benign
    rows = [
        ["", "Wrong", "of pathogenic", "of benign", "Less the rule's"],
        ["The rule", *(f"{each.wrong.value:.2%}" for each in (rule.evidence, *classes)), ""],
    ]
    for rival in evaluation.same_yields:
        shares = rival.wrong, rival.wrong_on_pathogenic, rival.wrong_on_benign
        excess = astuple(rival.excess) if rival.excess else ()
        rows.append(
            [
                f"{rival.tool} (best single tool)" if rival.is_best_single else rival.tool,
                *(f"{each:.2%}" for each in shares),
                "{:+.2%} ({:+.2%} to {:+.2%})".format(*excess) if excess else "",
            ]
        )
    title = (
        "With each tool's cut-offs moved to the rule's yields, {:.1%} of pathogenic and {:.1%} of "
        "benign;\nthe bounds are from a bootstrap over genes"
    ).format(*(each.right.value for each in classes))
    return f"{title}\n{aligned(rows)}"


def _strengths(results: dict[str, Result]) -> str:
    rows = [["", "Code", "Points", "Pathogenic", "Benign", "Likelihood ratio", "Needs", "Finding"]]
    for name, result in results.items():
        for at, each in enumerate(result.strengths):
            needs = f"{'>=' if each.points > 0 else '<='} {figure(each.required, '.4g')}"
            rows.append(
                [
                    "" if at else name,
                    code_name(each.points) or "none",
                    f"{each.points:+d}" if each.points else "0",
                    f"{each.pathogenic:,}",
                    f"{each.benign:,}",
                    ratio_text(each.ratio) if each.ratio else "-",
                    needs if each.required else "",
                    each.finding or "",
                ]
            )
    return f"Each strength against the likelihood ratio that it needs\n{aligned(rows, left=2)}"


def _votes(evaluation: Evaluation) -> str:
    rows = [["", "Right", "if independent", "Wrong", "if independent"]]
    for vote in evaluation.votes:
        shares = vote.right, vote.right_if_independent, vote.wrong, vote.wrong_if_independent
        rows.append([vote.code, *(f"{100 * each:.3g}%" for each in shares)])
    first = evaluation.votes[0]
    title = (
        f"Each side's vote, on the {first.pathogenic:,} pathogenic and {first.benign:,} benign "
        "variants with every voter's score"
    )
    return f"{title}\n{aligned(rows)}"


def _correlation_table(correlations: dict[str, dict[str, float | None]]) -> str:
    rows = [["", *(f"({at})" for at in range(1, len(correlations) + 1))]]
    for at, (tool, row) in enumerate(correlations.items(), 1):
        rows.append([f"({at}) {tool}", *(figure(value, ".2f") for value in row.values())])
    return f"Pearson correlations, with inverted tools flipped\n{aligned(rows)}"


def _genes(genes: Sequence[GeneResult]) -> str:
    if not genes:
        return "No variant names its gene: give the genes' column with --gene-column."
    rows = [["Gene", "Misleading", "Pathogenic", "Benign", "Right", "Wrong"]]
    for gene in genes:
        sizes = f"{gene.pathogenic:,}", f"{gene.benign:,}"
        rows.append([gene.gene, " ".join(gene.misleading), *sizes, *rates_text(gene.evidence)])
    return f"The rule by gene\n{aligned(rows, left=2)}"


def rates_text(rates: Rates) -> list[str]:
    return [
        f"{rate.value:.{digits}%} ({100 * rate.low:.{digits}f}-{100 * rate.high:.{digits}f})"
        for rate, digits in ((rates.right, 1), (rates.wrong, 2))
    ]


def ratio_text(estimate: Estimate) -> str:
    value, low, high = (f"{x:.0f}" if x >= 100 else f"{x:.3g}" for x in astuple(estimate))
    return f"{value} ({low}-{high})"
