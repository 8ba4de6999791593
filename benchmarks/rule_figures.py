"""Prints the tables of docs/choosing-a-rule.md and docs/statistics.md, and redraws their plots.

python benchmarks/rule_figures.py CLINVAR_2019 CLINVAR_2020 TABLE_S1 ALPHAMISSENSE

The first two are the data sets of Pejaver 2022. TABLE_S1 is that paper's table, with the
tab-separated columns tool, level (such as PP3_Strong) and bound. ALPHAMISSENSE has that score
for their variants, under the columns of VARIANT below.
"""

import argparse
from collections import Counter
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from calibration import stand_in
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from vep_acmg import stats
from vep_acmg.config.policy import load_policy
from vep_acmg.io.tables import read_table
from vep_acmg.rules.tools import code_name
from vep_acmg.stats.calibration_output import render
from vep_acmg.stats.evaluation_output import rates_text, ratio_text

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
RULES = {"REVEL alone": "default", "2-of-3": "consensus-2-of-3", "3-of-3": "consensus-3-of-3"}
CHOICES = {
    "REVEL": ([],),
    "AlphaMissense": ([], ["AlphaMissense"]),
    **{
        preset: ([preset],)
        for preset in (
            *list(RULES.values())[1:],
            "revel-alphamissense",
            "revel-alphamissense-strict",
        )
    },
}
COLOURS = "black", "#009e73", "#e69f00", "#d55e00", "#0072b2", "#0072b2"
CURVES = ("REVEL", "REVEL", "grey"), ("REVEL_AlphaMissense", "The mean", "#56b4e9")
VARIANT = "hg19_chr", "hg19_pos(1-based)", "ref", "alt", "aavar"
POINTS = (4, 2, 1, -1, -2, -4, -8)


def print_table(header, rows):
    for row in header, ["---"] * len(header), *rows:
        print(f"| {' | '.join(map(str, row))} |")
    print()


def evaluated(path, *policy):
    return stats.evaluate(stats.read_labelled(path, load_policy(*policy)))


def compare_rules(tables):
    results = {
        (rule, year): evaluated(path, [preset]).rule
        for year, path in tables.items()
        for rule, preset in RULES.items()
    }
    print_table(
        ["Rule", "Set", "Right", "Wrong", "Too few scores"],
        [[*key, *rates_text(r.evidence), f"{r.missing:.1%}"] for key, r in results.items()],
    )
    strengths = {key: {s.points: s for s in r.strengths} for key, r in results.items()}
    shown = POINTS[:5]
    print_table(
        ["Rule", "Set", *map(code_name, shown)],
        [
            [*key, *(ratio_text(s[points].ratio) for points in shown)]
            for key, s in strengths.items()
        ],
    )
    findings = Counter(s[points].finding for s in strengths.values() for points in shown)
    print(f"Findings: {dict(findings)}\n")


def with_alphamissense(path, alphamissense, folder):
    """A copy of the table, cut down to the variants that have both REVEL and AlphaMissense."""

    def keyed(table, values):
        return zip(zip(*map(table.cells, VARIANT), strict=True), values, strict=True)

    extra, table = read_table(alphamissense, ["AlphaMissense"]), read_table(path, ["label"])
    scores = dict(keyed(extra, extra.cells("AlphaMissense")))
    revel = table.header.index("REVEL_score")
    rows = [
        [*row, scores[key]]
        for key, row in keyed(table, table.rows.values())
        if key in scores and row[revel] != "."
    ]
    joined = Path(folder) / "both.tsv"
    joined.write_text("\n".join(map("\t".join, [[*table.header, "AlphaMissense"], *rows])))
    return joined


def choose(table):
    results = {name: evaluated(table, *policy) for name, policy in CHOICES.items()}
    rows = []
    for name, result in results.items():
        classes = result.rule.on_pathogenic, result.rule.on_benign
        revel = next(rival for rival in result.same_yields if rival.tool == "REVEL")
        best = next(rival for rival in result.same_yields if rival.is_best_single)
        rows.append(
            [
                name,
                " / ".join(f"{100 * each.right.value:.1f}" for each in classes),
                " / ".join(f"{100 * each.wrong.value:.1f}" for each in classes),
                f"{100 * result.rule.evidence.wrong.value:.1f}",
                f"{100 * revel.wrong:.1f}",
                "{} {:+.1%} ({:+.1%} to {:+.1%})".format(best.tool, *astuple(best.excess)),
            ]
        )
    print(f"{result.pathogenic:,} pathogenic and {result.benign:,} benign variants")
    print_table(["Rule", "Right", "Wrong", "Wrong, of all", "REVEL's", "Best single tool's"], rows)
    shown = (4, 2, 1, -1, -2, -4)
    rows = []
    for name in list(CHOICES)[-2:]:
        found = {
            s.points: f"{ratio_text(s.ratio)} {s.finding}" for s in results[name].rule.strengths
        }
        rows.append([name, *(found.get(points, "") for points in shown)])
    print_table(["Rule", *map(code_name, shown)], rows)
    variants = stats.read_labelled(table, load_policy(["revel-alphamissense"])).variants
    (IMAGES / "rules.png").write_bytes(render(plot_choices(results, variants), "png"))


def plot_choices(results, variants):
    """For each code, each rule's hits against its errors, and what any cut-off would give."""
    figure = Figure(figsize=(9, 4.6), layout="constrained")
    labels = np.array([variant.pathogenic for variant in variants])
    panels = ("PP3", 1, "pathogenic", "benign"), ("BP4", -1, "benign", "pathogenic")
    for axes, (code, sign, own, other) in zip(
        figure.subplots(1, 2, sharey=True), panels, strict=True
    ):
        for at, (name, result) in enumerate(results.items()):
            right, wrong = (getattr(result.rule, f"on_{each}") for each in (own, other))
            point = 100 * wrong.wrong.value, 100 * right.right.value
            axes.plot(*point, "os^vD*"[at], color=COLOURS[at], ms=12 if at == 5 else 7, label=name)
        for tool, name, colour in CURVES:
            scores = sign * np.array([variant.scores[tool] for variant in variants])
            wrong, right, _ = roc_curve(labels == (sign > 0), scores)
            label = f"{name}, at any cut-off"
            axes.plot(100 * wrong, 100 * right, color=colour, lw=1, zorder=1, label=label)
        axes.set(xlim=(0, 10), ylim=(45, 90), title=f"{code}: up and to the left is better")
        axes.set(xlabel=f"Wrong: % of {other} variants", ylabel=f"Right: % of {own} variants")
        axes.grid(alpha=0.25)
    entries = axes.get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=4, fontsize=9, frameon=False)
    return figure


def check_ranking(tables):
    ranked = stats.rank_rules(stats.read_labelled(tables["2019"]))
    rows = []
    for rule in ranked[0], next(rule for rule in ranked if rule.tools == ("REVEL",)):
        later = evaluated(tables["2020"], [], rule.tools, f"{rule.min_votes}-of-{len(rule.tools)}")
        sets = rule.ranking, rule.held_out, later.rule.evidence
        cells = (f"{each.right.value:.1%} / {each.wrong.value:.2%}" for each in sets)
        rows.append([later.consensus, f"{rule.rank:,} of {len(ranked):,}", *cells])
    print_table(["Rule", "Rank", "2019, ranking genes", "2019, held-out genes", "2020"], rows)


def recalibrate(tables, table_s1):
    table, names = read_table(table_s1, ["bound"]), load_policy().names
    keys = zip(map(names.resolve, table.cells("tool")), table.cells("level"), strict=True)
    bounds = (bound.replace("not_reached", "-") for bound in table.cells("bound"))
    published = dict(zip(keys, bounds, strict=True))
    rows = []
    for tool, column in stats.read_labelled(tables["2019"]).fields.items():
        labelled, later = (stats.read_scores(path, column) for path in tables.values())
        unlabelled = stand_in(sorted(later.pathogenic), later.benign)
        result = stats.calibrate(labelled.pathogenic, labelled.benign, unlabelled)
        assert 8 not in result.cutoffs, "the table has no column for PP3_VeryStrong"
        cells = []
        for points in POINTS:
            ours = f"{result.cutoffs[points]:g}" if points in result.cutoffs else "-"
            theirs = published[tool, code_name(points)]
            cells.append("" if ours == theirs == "-" else f"{ours} ({theirs})")
        rows.append([tool, *cells])
        if tool == "REVEL":
            plot = stats.posterior_plot(result, "REVEL on ClinVar 2019")
            (IMAGES / "revel-posterior.png").write_bytes(render(plot, "png"))
    print_table(["Tool", *(f"{points:+d}" for points in POINTS)], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in "clinvar_2019", "clinvar_2020", "table_s1", "alphamissense":
        parser.add_argument(argument)
    args = parser.parse_args()
    tables = {"2019": args.clinvar_2019, "2020": args.clinvar_2020}
    with TemporaryDirectory() as folder:
        choose(with_alphamissense(args.clinvar_2020, args.alphamissense, folder))
    compare_rules(tables)
    check_ranking(tables)
    recalibrate(tables, args.table_s1)
