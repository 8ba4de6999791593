"""Whether an input has the fields and the versions that the config needs, and what to do if not."""

import re
from collections.abc import Callable, Iterable, Iterator

from vep_acmg.config.genes import gene_role
from vep_acmg.config.policy import Policy
from vep_acmg.errors import UsageError, did_you_mean
from vep_acmg.model import Field
from vep_acmg.readers.places import Place
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores.layout import Layout

# On how many missense records a tool, or a field that is not read, has a value.
Filled = Callable[[str], int]


class MissingTool(UsageError):
    """The input has no field for a tool that the config needs."""

    def __init__(self, cause: str, advice: str, tool: str = "") -> None:
        super().__init__(cause, advice)
        self.tool = tool


def check_requirements(layout: Layout, policy: Policy) -> None:
    for tool in policy.chosen_tools():
        if tool not in layout.fields:
            raise MissingTool(no_field(layout, tool), ways_to_get(layout, policy, tool), tool)
    check_gene_fields(layout, policy)


def unread_fields(layout: Layout, policy: Policy) -> Iterator[str]:
    """A warning for each absent field that the config names for a tool that is not required."""
    for tool, section in layout.tools.items():
        if section.field and tool not in layout.fields and tool not in policy.chosen_tools():
            yield no_field(layout, tool)
    yield from unread_splice_fields(layout)


def unread_splice_fields(layout: Layout) -> Iterator[str]:
    """A warning of the fields that look like SpliceAI's, and so can earn no code."""
    if names := ", ".join(field.name for field in layout.splice_lookalikes):
        effect = "Check them before you rely on a BP4"
        if layout.heeds_lookalikes:
            effect = "A high score there only bars BP4"
        yield (
            f"these look like SpliceAI's scores, but are not read: {names}. {effect}; if one "
            "is SpliceAI's own score, list it under `tools: {SpliceAI: {fields}}`"
        )


def waiver(policy: Policy, tool: str) -> str:
    """The setting under which a file need not have this tool, if there is one."""
    is_general = policy.specifications and policy.default.wanted and tool in policy.consensus.tools
    return "panel_genes_only: true" if is_general else ""


def ways_to_get(
    layout: Layout, policy: Policy, tool: str, by_vep: bool = True, filled: Filled | None = None
) -> str:
    """Advice on a missing tool. Without `filled`, only the header is known."""
    section = layout.tools[tool]
    lines = [""]
    others = with_cutoffs(layout)
    if filled:
        others = [other for other in others if filled(other)]
    if not others:
        lines.append(f"It has no other tool's {'scores' if filled else 'field'} either")
    elif best := substitute(layout, policy, tool, filled):
        lines.append(f"It has {', '.join(others)}: to use one, add `--tools {best}`")
    elif may_judge_splicing_alone(layout, policy, tool, filled):
        lines.append(f"To judge splicing alone, add `--tools {SPLICE_TOOL}`")
    if section.vep and by_vep and may_be_from_vep(layout):
        lines.append(f"To get {tool}, add to the VEP command: {section.vep}")
    if setting := waiver(policy, tool):
        lines.append(f"To judge only the genes that have a rule, configure `{setting}`")
    lines.append("You can name its score file, or a table of your own, with --scores")
    for place, resembled, reason in layout.ignored():
        if resembled == tool and reason not in vocabulary().not_scores.values():
            lines.append(f"{place} is not read ({reason})")
            if vocabulary().may_be_score(reason) and (not filled or filled(str(place))):
                lines[-1] += f"; if it is {tool}, configure `{field_line(layout, tool, place)}`"
    return ". ".join(lines)


def substitute(layout: Layout, policy: Policy, tool: str, filled: Filled | None = None) -> str:
    """The tool to advise with --tools in place of a missing one, if that option would help."""
    if tool in policy.chosen_tools(beyond_general_vote=True):
        return ""
    others = [other for other in with_cutoffs(layout) if other not in (tool, SPLICE_TOOL)]
    if filled:
        most = max(map(filled, others), default=0)
        others = [other for other in others if filled(other) * 2 > most]
    voters = [other for other in others if other in policy.consensus.tools]
    return strongest(layout, voters or others) if others else ""


def may_judge_splicing_alone(
    layout: Layout, policy: Policy, tool: str, filled: Filled | None = None
) -> bool:
    """Whether `--tools SpliceAI` would do without this tool. It gives no evidence on a protein."""
    if tool in policy.chosen_tools(beyond_general_vote=True) or SPLICE_TOOL not in layout.fields:
        return False
    return not filled or filled(SPLICE_TOOL) > 0


def may_be_from_vep(layout: Layout) -> bool:
    """Whether advice on VEP's options can be followed: a file with no consequences needs VEP."""
    if layout.dialect.assumed:
        return not layout.mentions("(?i)snpeff|annovar|ID=(EFF|FUNCOTATION|CSQT),")
    return layout.dialect.name in ("VEP", "VEP, split")


def is_from_dbnsfp(layout: Layout, tool: str) -> bool:
    """Whether all of a tool's scores are dbNSFP's, by the kind of file or the column's name."""
    if tool not in layout.fields:
        return False
    notes = layout.lookup.notes if layout.lookup else ()
    if any(tool in note.tools and note.kind != "dbNSFP" for note in notes):
        return False
    field, names = layout.fields[tool], vocabulary()
    if field is layout.file_fields.get(tool):
        return True
    place = field.place
    if place.field >= 0 and place.declaration:  # VEP's --custom can give a column any name.
        return False
    columns = [*names.dbnsfp.per_transcript, *names.dbnsfp.per_change, *names.dbnsfp.unaligned]
    columns += [version.dbnsfp_column for version in names.versions.values()]
    return place.only_snvs or place.name in columns


def no_field(layout: Layout, tool: str) -> str:
    if named := layout.tools[tool].field:
        hint = did_you_mean(named, (place.name for place in layout.places.all))
        return f"the header has no field '{named}', named for {tool}{hint}"
    return f"the header has no field for {tool}"


def with_cutoffs(layout: Layout) -> list[str]:
    """The file's tools that could be chosen for the general rule."""
    return [tool for tool in layout.fields if layout.tools[tool].PP3 or layout.tools[tool].BP4]


def strongest(layout: Layout, tools: Iterable[str]) -> str:
    """The tool to suggest: the one whose calibration has the most levels."""

    def levels(name: str) -> tuple[bool, int, int]:
        tool = layout.tools[name]
        return name != SPLICE_TOOL, len(tool.PP3 or ()), len(tool.BP4 or ())

    return max(tools, key=levels)


def field_line(layout: Layout, tool: str, place: Place) -> str:
    name = place.name if layout.places.named(place.name) == place else place
    return f"tools: {{{tool}: {{field: {name}}}}}"


def check_gene_fields(layout: Layout, policy: Policy) -> None:
    """Refuses a gene's rule that could never match, and so would go unused, unnoticed."""
    fields = layout.dialect.fields
    if {Field.SYMBOL, Field.HGNC, Field.GENE}.issubset(fields):
        return
    for gene in policy.named_genes():
        field = Field[gene_role(gene).upper()]
        usable = {field}
        if known := policy.gene_index.known(gene):
            usable |= {Field.SYMBOL, Field.HGNC}
            if known.ensembl:
                usable.add(Field.GENE)
        if usable.isdisjoint(fields):
            name = vocabulary().name_of(field)
            how = "VEP's --symbol" if may_be_from_vep(layout) else "the genes' names"
            raise UsageError(
                f"the config has a rule for the gene {gene}, but the file has no {name} field "
                "to find it by",
                f"; annotate with {how}, or name the gene another way",
            )


def other_version(layout: Layout, tool: str) -> str:
    """The version that the input shows, if it is not that of the published cut-offs."""
    known = vocabulary().versions.get(tool)
    shown = versions_shown(layout, tool)
    return next((version for version in shown if known and version != known.calibrated), "")


def versions_shown(layout: Layout, tool: str) -> list[str]:
    """The versions that the input and the score files show of a tool whose versions differ."""
    known = vocabulary().versions.get(tool)
    if not known or tool not in layout.fields:
        return []
    patterns = {
        each: known.named.replace("VERSION", each.replace(".", r"\.?")) for each in known.all
    }
    shown = []
    notes = layout.lookup.notes if layout.lookup else ()
    for note in notes:
        if tool in note.tools:
            signs = [*patterns.items(), *known.in_dbnsfp.items()]
            shown += [v for v, sign in signs if re.search(sign, note.release or note.name)]
    if layout.fields[tool] is not layout.file_fields.get(tool):
        place = layout.fields[tool].place
        description = f"{place.name} {place.declaration}"
        is_dbnsfp = vocabulary().bare_name(place.name) == known.dbnsfp_column
        shown += (
            [v for v, pattern in patterns.items() if re.search(pattern, description)]
            or [v for v, sign in known.in_dbnsfp.items() if is_dbnsfp and layout.mentions(sign)]
            or [v for v, pattern in patterns.items() if layout.mentions(pattern)]
        )
    return shown
