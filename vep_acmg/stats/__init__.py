"""The statistics behind a rule, as a Python API. docs/statistics.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vep_acmg.rules.bayes import PRIOR, likelihood_ratio, posterior
from vep_acmg.stats.combination import combine

if TYPE_CHECKING:
    from vep_acmg.stats.calibration import calibrate, held_to_yield, weigh
    from vep_acmg.stats.calibration_output import as_config, posterior_plot
    from vep_acmg.stats.evaluation import evaluate
    from vep_acmg.stats.labelled_tables import read_rows, read_scores
    from vep_acmg.stats.performance import expected
    from vep_acmg.stats.rivals import rank_rules
    from vep_acmg.stats.variants import read_labelled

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

# Imported on first use, since NumPy is slow to load.
_MODULES = {
    "calibration": ("calibrate", "held_to_yield", "weigh"),
    "calibration_output": ("as_config", "posterior_plot"),
    "evaluation": ("evaluate",),
    "labelled_tables": ("read_rows", "read_scores"),
    "performance": ("expected",),
    "rivals": ("rank_rules",),
    "variants": ("read_labelled",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
