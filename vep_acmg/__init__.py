"""ACMG PP3/BP4 evidence from the in-silico scores in an annotated VCF."""

from typing import TYPE_CHECKING

from vep_acmg.shortcuts import choose_compiled_or_plain

choose_compiled_or_plain()

__version__ = "0.3.0"
__all__ = [
    "AlleleResult",
    "DataError",
    "GeneResult",
    "JudgedTable",
    "Policy",
    "RecordJudge",
    "RunSummary",
    "ToolResult",
    "UsageError",
    "VepAcmgError",
    "annotate_file",
    "judge_scores",
    "judge_table",
    "load_config",
]

if TYPE_CHECKING:
    from vep_acmg.api import (
        AlleleResult,
        GeneResult,
        JudgedTable,
        RecordJudge,
        RunSummary,
        ToolResult,
        annotate_file,
        judge_scores,
        judge_table,
        load_config,
    )
    from vep_acmg.config.policy import Policy
    from vep_acmg.errors import DataError, UsageError, VepAcmgError
else:

    def __getattr__(name: str) -> object:
        """The API is loaded when one of its names is first used."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from vep_acmg import api, errors

        return getattr(errors if name.endswith("Error") else api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
