"""A calibration as a config that `annotate -c` takes as it is, as a plot and as text."""

import io
import re
from typing import TYPE_CHECKING, Any, Final

from vep_acmg import __version__
from vep_acmg.config.load import Layer, read_layers
from vep_acmg.config.policy import Policy
from vep_acmg.config.spreadsheet import both_ladders
from vep_acmg.config.yaml_files import yaml_text
from vep_acmg.errors import DataError, UsageError, did_you_mean, needing_extra
from vep_acmg.io.sheets import aligned, figure
from vep_acmg.rules.bayes import posterior
from vep_acmg.rules.tools import code_name
from vep_acmg.stats.calibration import Calibration, WeightedSum
from vep_acmg.stats.labelled_tables import tool_in_column, tool_named

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS: Final = {"PP3": "#c2452d", "BP4": "#2a6fb0"}
# The plot's axis is logarithmic, and a window of one class has a posterior of 0 or 1.
POSTERIOR_LIMITS: Final = (1e-5, 1 - 2e-3)


def as_config(
    calibration: Calibration,
    column: str | WeightedSum,
    *,
    name: str | None = None,
    field: str | None = None,
    gene: str | None = None,
    data: str = "",
    fallback: str | None = None,
) -> str:
    """YAML that defines the tool and chooses it, for one gene or for all.

    `field` is where a VCF has the score, if not under the column's name. `data` names the input.
    A sum may have a `fallback`: a built-in tool that decides where the sum has no score.
    """
    score = column if isinstance(column, str) else f"the sum of {', '.join(column.weights)}"
    if not calibration.cutoffs:
        raise DataError(f"{score} reaches no level on these variants, so no config is written")
    defaults = read_layers(["default"])
    policy = Policy(defaults)
    source = _provenance(calibration, score, data)
    parts: dict[str, Any] = {}
    if isinstance(column, str):
        name, tool = _tool_for(policy, column, name, field)
        if tool and {calibration.scores[0], calibration.scores[-1]} == {0, 1}:
            tool["range"] = [0, 1]
    else:
        defined = [_tool_for(policy, each) for each in column.weights]
        weights = {part: w for (part, _), w in zip(defined, column.weights.values(), strict=True)}
        name, tool = name or "_".join(weights)[:100], {"sum_of": weights}
        parts = {part: settings for part, settings in defined if settings}
        source += f"; {column.method}"
        if fallback:
            tool["fallback"] = check_fallback(policy, fallback)

    ladders = both_ladders({p: calibration.comparison(p) for p in calibration.cutoffs})
    consensus = {"tools": [name], "min_votes": 1}
    config: dict[str, Any]
    if gene:
        config = {"tools": parts | {name: tool}} if tool else {}
        config["genes"] = {gene: {"note": source, "consensus": consensus, "tools": {name: ladders}}}
    else:
        tool = {"source": source, **tool, **ladders}
        config = {"consensus": consensus, "tools": parts | {name: tool}}
    Policy([*defaults, Layer("the calibrated config", config)])  # Refuses what annotate would.
    return yaml_text(config)


def check_fallback(policy: Policy, spelling: str) -> str:
    if name := tool_named(policy, spelling):
        return name
    hint = did_you_mean(spelling, policy.tools)
    raise UsageError(f"the fallback needs cut-offs of its own, and '{spelling}' is no tool{hint}")


def _tool_for(
    policy: Policy, column: str, name: str | None = None, field: str | None = None
) -> tuple[str, dict[str, Any]]:
    """A column's tool name and settings. A built-in tool keeps the fields that it is known by."""
    built_in = tool_in_column(policy, column)
    if not name:
        name = built_in or re.sub(r"\W+", "_", column, flags=re.ASCII).strip("_") or "Score"
        if not built_in and tool_named(policy, name):
            name += "_local"
    is_known = built_in and not field and tool_named(policy, name) == built_in
    return name, {} if is_known else {"field": field or column}


def _provenance(calibration: Calibration, column: str, data: str) -> str:
    scored = f"{column} of {data}" if data else column
    text = (
        f"vep-acmg {__version__} calibrate, {calibration.method} method of Pejaver et al. 2022, "
        f"on {scored}; {calibration.pathogenic} pathogenic, "
        f"{calibration.benign} benign and {calibration.unlabelled} unlabelled variants; "
        f"prior {calibration.prior:g}, step {calibration.step:g}, "
        f"{calibration.bootstraps} bootstraps, seed {calibration.seed}"
    )
    if calibration.yield_percent:
        text += f"; held to {calibration.yield_percent:g}% of each class"
    return text


def new_figure() -> "Figure":
    with needing_extra("matplotlib", "the plot"):
        from matplotlib.figure import Figure

    return Figure(figsize=(7.5, 4.5), layout="constrained")


def posterior_plot(calibration: Calibration, title: str) -> "Figure":
    """The local posterior against the score, with what each level needs and where it is granted."""
    plot = new_figure()
    axes = plot.subplots()
    low, high = POSTERIOR_LIMITS
    needs = {points: posterior(points, calibration.prior) for points in calibration.levels}
    high = max(high, 1 - (1 - max(needs.values())) / 3)
    low = min(low, min(needs.values()) / 3)
    scores = calibration.scores
    axes.plot(scores, calibration.posteriors.clip(low, high), color="black", linewidth=1.2)
    margin = axes.get_yaxis_transform()
    for points, needed in needs.items():
        colour = COLOURS["PP3" if points > 0 else "BP4"]
        axes.axhline(needed, color=colour, linewidth=0.6, linestyle=":")
        cutoff = calibration.cutoffs.get(points)
        outcome = "not granted" if cutoff is None else calibration.comparison(points)
        label = f"{code_name(points)} {outcome}"
        shade = "grey" if cutoff is None else colour
        axes.text(1.01, needed, label, transform=margin, color=shade, size=8, va="center")
        if cutoff is None:
            continue
        extreme = scores[-1 if points > 0 else 0]
        axes.axvspan(cutoff, extreme, color=colour, alpha=0.1, linewidth=0)
        axes.plot(
            [cutoff, extreme], [needed, needed], color=colour, linewidth=2, solid_capstyle="butt"
        )
    axes.set_yscale("logit")
    axes.minorticks_off()
    shown = [0.0001, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99]
    axes.set_yticks(shown, [f"{value:g}" for value in shown])
    axes.set(xlabel="Score", ylabel="Local posterior of pathogenicity")
    axes.set(xlim=(scores.min(), scores.max()), ylim=(low / 1.3, 1 - (1 - high) / 1.3))
    axes.set_title(title, parse_math=False)
    return plot


def render(plot: "Figure", file_format: str) -> bytes:
    """The image as `png` or `svg`, without the date and ids that would make two runs differ."""
    from matplotlib import rc_context

    image = io.BytesIO()
    with rc_context({"svg.hashsalt": "vep-acmg", "svg.fonttype": "none"}):
        plot.savefig(image, format=file_format, dpi=110, metadata={"Date": None})
    return image.getvalue()


def levels_text(result: Calibration) -> str:
    """A table of the levels: each one's cut-off, or why it is not granted."""
    rows = [["Level", "Granted", "Estimate", "95% bound"]]
    for points, level in result.levels.items():
        granted = f"no: {level.withheld or 'not reached'}"
        if level.cutoff is not None:
            granted = result.comparison(points)
        rows.append(
            [code_name(points), granted, figure(level.estimate, "g"), figure(level.bound, "g")]
        )
    caveat = ""
    if result.method == "global":
        caveat = "\nA global ratio is the whole tail's: scores near a cut-off are worth less."
    direction = "Higher" if result.higher_is_pathogenic else "Lower"
    return f"{direction} scores are more pathogenic.\n{aligned(rows, left=2)}{caveat}"
