"""The statistics behind a rule, as a Python API. docs/statistics.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vep_acmg.stats.bayes import PRIOR, likelihood_ratio, posterior

if TYPE_CHECKING:
    from vep_acmg.stats.calibration import calibrate
    from vep_acmg.stats.codes import combine
    from vep_acmg.stats.evaluation import evaluate
    from vep_acmg.stats.independence import expected
    from vep_acmg.stats.plots import posterior_plot
    from vep_acmg.stats.rows import read_rows, read_scores
    from vep_acmg.stats.tool_config import as_config
    from vep_acmg.stats.variants import read_labelled
    from vep_acmg.stats.votes import rank_rules
    from vep_acmg.stats.weights import weigh
    from vep_acmg.stats.yields import held_to_yield

__all__ = [
    "PRIOR",
    "as_config",
    "calibrate",
    "combine",
    "evaluate",
    "expected",
    "held_to_yield",
    "likelihood_ratio",
    "posterior",
    "posterior_plot",
    "rank_rules",
    "read_labelled",
    "read_rows",
    "read_scores",
    "weigh",
]

# Imported on first use, since NumPy and Matplotlib are slow to load.
_MODULES = {
    "as_config": "tool_config",
    "calibrate": "calibration",
    "combine": "codes",
    "evaluate": "evaluation",
    "expected": "independence",
    "held_to_yield": "yields",
    "posterior_plot": "plots",
    "rank_rules": "votes",
    "read_labelled": "variants",
    "read_rows": "rows",
    "read_scores": "rows",
    "weigh": "weights",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
