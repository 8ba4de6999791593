"""Which of a table's columns hold which tool, by the rules that hold for a VCF's INFO tags."""

import re
from collections.abc import Sequence

from vep_acmg.config.policy import Policy
from vep_acmg.config.schema import ToolSection
from vep_acmg.errors import UsageError
from vep_acmg.given import layout_of_values
from vep_acmg.scores.layout import Layout
from vep_acmg.scores.requirements import ways_to_get


def layout_of(columns: Sequence[str], policy: Policy) -> tuple[Layout, dict[str, str]]:
    """The layout of these columns, and the column that each of its places stands for."""
    known, lookalikes = [], set[str]()
    for tool in policy.tools.values():
        known += [tool.field, *_usual_names(tool)]
        lookalikes.update(tool.lookalikes)
    any_case = {name.lower(): name for name in reversed(known)}

    def tag(column: str) -> str:
        exact = column in known or column in lookalikes
        return re.sub(r'[\s,<>"|=]', "_", column if exact else any_case.get(column.lower(), column))

    by_tag = {tag(column): column for column in columns if column}
    return layout_of_values(by_tag, policy), by_tag


def no_column(table: str, layout: Layout, policy: Policy, tool: str) -> UsageError:
    section = layout.tools[tool]
    names = section.field or " or ".join(_usual_names(section)[:2])
    cause = f"{table} has no column for {tool}{names and f' (named {names})'}"
    return UsageError(cause, ways_to_get(layout, policy, tool, by_vep=False))


def _usual_names(tool: ToolSection) -> list[str]:
    return [spec if isinstance(spec, str) else spec.name for spec in tool.fields]
