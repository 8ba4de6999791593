"""Builds tools, conditions and rules from a config's sections, as rules/precedence.py says."""

import math
import re
from collections.abc import Mapping
from functools import cache
from typing import cast

from msgspec.structs import asdict, replace

from vep_acmg.config import checks
from vep_acmg.config.load import read_layers
from vep_acmg.config.normalise import ToolNames, normalise_layer, transcript_ids
from vep_acmg.config.schema import (
    ConfigSection,
    ConsensusSection,
    Cutoffs,
    GeneSection,
    RuleSection,
    SpliceSection,
    ToolSection,
    Written,
    as_list,
    check_keys,
    convert,
    parse_caps,
    parse_test,
)
from vep_acmg.errors import BadSetting, did_you_mean, under
from vep_acmg.rules import precedence
from vep_acmg.rules.conditions import MAPPINGS, PHRASES, Compare, Condition, NeedsReview, Tools
from vep_acmg.rules.consequences import PROTEIN_CHANGES, Kind, Variety
from vep_acmg.rules.precedence import Ladders, VoteSettings
from vep_acmg.rules.rule import Author, Clause, Consensus, Ladder, Rule, Rung
from vep_acmg.rules.tools import SIGNS, SPLICE_TOOL, Categories, Direction, Test, Tool, parse_level

_SILENT = RuleSection()
_BY_OWN_CUTOFFS = [SpliceSection(PP3="consensus", BP4="consensus")]


class RuleBuilder:
    """Builds a rule from the general settings, a specification and a gene's own settings."""

    def __init__(self, config: ConfigSection, default: ConfigSection, names: ToolNames) -> None:
        self._config, self._names = config, names
        self._tools = ToolBuilder(config, default, names)
        self.general_consensus = self.consensus()
        self._tool_for = {Variety(key): tool for key, tool in config.tool_for.items() if tool}
        for variety, tool in self._tool_for.items():
            if not getattr(config.tools[tool], variety):
                problem = f"{tool} has no cut-offs under `{variety}`, and its others do not serve"
                raise BadSetting(problem, "tool_for", variety.value)

    def build(
        self,
        name: str,
        own: GeneSection,
        panel: RuleSection | None = None,
        shipped: RuleSection = _SILENT,
    ) -> Rule:
        """One rule. `panel` is the specification, and `shipped` the same before a lab's changes."""
        has_panel, specified = panel is not None, panel or _SILENT
        tools = self._tools.for_gene(own, panel)
        reader = ConditionReader(tools, self._names, self._tools.directions)
        consensus = self.consensus(own.consensus, specified.consensus)
        protein = _protein_clauses(own, panel, shipped, reader, consensus)

        splicing = precedence.splicing_in_force(
            general=self._config.splicing,
            specification=specified.splicing,
            gene=own.splicing,
            has_specification=has_panel,
        )
        as_shipped = own.splicing is None and splicing == shipped.splicing
        splice = _splice_clauses(splicing, reader, _author(as_shipped))

        caps = precedence.caps_in_force(
            self._config.max_strength, specified.max_strength or {}, own.max_strength or {}
        )
        by_variety = precedence.variety_clauses(self._tool_for, has_specification=has_panel)
        weighs_splicing = splicing is not False
        return Rule(
            name, tools, protein, splice, weighs_splicing, parse_caps(caps), by_variety=by_variety
        )

    def consensus(
        self, own: ConsensusSection | None = None, panel: ConsensusSection | None = None
    ) -> Consensus:
        """The general vote, as a specification and a gene change it."""
        vote = precedence.vote_in_force(*map(_vote_settings, (self._config.consensus, panel, own)))
        with under("consensus", "tools"):
            tools = tuple(map(self._names.resolve, vote.tools or ()))
            precedence.check_voters([self._tools.general[tool] for tool in tools])
        votes = precedence.majority(len(tools)) if vote.min_votes is None else vote.min_votes
        with under("consensus", "min_votes"):
            precedence.check_min_votes(votes, len(tools))
        return Consensus(tools, votes, bool(vote.veto))


def _vote_settings(section: ConsensusSection | None) -> VoteSettings:
    return VoteSettings(**asdict(section)) if section else VoteSettings()


def _author(as_shipped: bool) -> Author:
    return Author.SPECIFICATION if as_shipped else Author.LAB


def _protein_clauses(
    own: RuleSection,
    panel: RuleSection | None,
    shipped: RuleSection,
    reader: "ConditionReader",
    consensus: Consensus,
) -> dict[Kind, Clause]:
    vote = precedence.vote_ladders(consensus)
    specified = reader.protein_ladders(panel, shipped, vote) if panel else None
    names_a_vote = bool(panel and panel.consensus)
    inherited = precedence.inherited_ladders(consensus, specified, names_a_vote=names_a_vote)
    if panel:
        missense = inherited.get(Kind.MISSENSE, {})
        checks.check_not_ignored(own, panel, missense, vote)
        own_vote = consensus if own.consensus and own.consensus.tools is not None else None
        written = own.missense or {}
        own_levels = {
            tool: {code: _levels(code, ladders[code]) for code in ladders if code not in written}
            for tool, ladders in own.tools.items()
        }
        if replaced := precedence.over_specification(missense, own_vote, own_levels):
            inherited = precedence.outranked(inherited, by={Kind.MISSENSE: replaced})
    return precedence.protein_clauses(
        inherited, reader.protein_ladders(own, _SILENT, vote), consensus
    )


def _levels(code: Direction, cutoffs: Cutoffs) -> list[int]:
    """The points of a ladder's levels, strongest first."""
    return [SIGNS[code] * parse_level(level) for level in reversed(cutoffs)]


def _splice_clauses(
    splicing: bool | list[SpliceSection], reader: "ConditionReader", author: Author
) -> dict[Kind, Clause]:
    if splicing is False:
        return {}
    items = _BY_OWN_CUTOFFS if splicing is True else splicing
    by_cutoffs = precedence.splice_ladders(reader.tools[SPLICE_TOOL])
    by_kind: dict[Kind, Ladders] = {}
    with under("splicing"):
        for item in items:
            for code in SIGNS:
                if (written := getattr(item, code)) is None:
                    continue
                ladder = reader.ladder(code, written, by_cutoffs, author)
                named = None if item.consequences is None else _named_kinds(item.consequences)
                for kind in precedence.splice_kinds(code, ladder, named):
                    by_kind.setdefault(kind, {})[code] = ladder
    return {kind: precedence.clause_of(ladders) for kind, ladders in by_kind.items()}


def _named_kinds(words: list[str]) -> list[Kind]:
    allowed = sorted(precedence.NAMEABLE_SPLICE_KINDS)
    for word in words:
        if word not in allowed:
            raise BadSetting(f"unknown consequence '{word}'{did_you_mean(word, allowed)}", "for")
    return list(map(Kind, words))


class ConditionReader:
    """Reads a rule's ladders and conditions. They are data: nothing is evaluated as Python."""

    def __init__(self, tools: Tools, names: ToolNames, directions: checks.Directions) -> None:
        self.tools, self._directions, self._names = tools, directions, names

    def protein_ladders(
        self, section: RuleSection, shipped: RuleSection, vote: Ladders
    ) -> dict[Kind, Ladders]:
        ladders: dict[Kind, Ladders] = {}
        for kind, clause in section.protein().items():
            ladders[kind] = {}
            for code, written in clause.items():
                author = _author(written == (getattr(shipped, kind) or {}).get(code))
                with under(kind):
                    ladders[kind][code] = self.ladder(code, written, vote, author, kind)
        return ladders

    def ladder(
        self,
        code: Direction,
        written: Written,
        vote: Ladders,
        author: Author,
        kind: Kind | None = None,
    ) -> Ladder:
        """One code's ladder. `vote` is what the word `consensus` stands for."""
        sign = SIGNS[code]
        if isinstance(written, str):
            if written == "not_applicable":
                return ()
            if written == "manual_review":
                return (Rung(sign, NeedsReview(f"{code} cannot be automated"), author),)
            return vote[code]
        rungs = []
        for level, text in reversed(written.items()):
            with under(code, level):
                condition = self.read(text)
                self._directions.check(code, condition, self.tools, kind in PROTEIN_CHANGES)
                precedence.check_written_votes(condition, self.tools)
                rungs.append(Rung(sign * parse_level(level), condition, author))
        with under(code):
            checks.check_order(tuple(rungs), self.tools, self._directions)
        return tuple(rungs)

    def read(self, written: object) -> Condition:
        """One condition, of the kind whose syntax fits."""
        if isinstance(written, str):
            return self._phrase(written)
        if not isinstance(written, dict):
            raise BadSetting("expected one condition; join several with `all:` or `any:`")
        check_keys(written, [key for keys, _ in MAPPINGS for key in keys])
        for keys, parse in MAPPINGS:
            if keys.keys() == written.keys() and all(written.values()):
                return parse(*(self._value(key, written[key], keys[key]) for key in keys))
        for keys, _ in MAPPINGS:
            if written and written.keys() < keys.keys() and all(written.values()):
                raise BadSetting(f"`{min(written)}` needs `{min(keys.keys() - written)}` beside it")
        forms = ", ".join(" with ".join(f"`{key}`" for key in keys) for keys, _ in MAPPINGS)
        raise BadSetting(f"expected one of {forms}, and none of them empty")

    def _phrase(self, text: str) -> Condition:
        plain = " ".join(re.sub(r",(?!\d)", " ", text).split())  # A decimal comma gets its advice.
        if re.match(r"[<>=\u2264\u2265]", plain):
            raise BadSetting(f"a gene rule's condition names its tool, as in 'REVEL {plain}'")
        if re.search(r"(?i)\d (and|or) \w+ ?[<>]", plain):
            raise BadSetting(f"join conditions with `all:` or `any:`, got '{text}'")
        for pattern, parse in PHRASES.items():
            if found := re.fullmatch(pattern, plain):
                if "tool" in found.re.groupindex:
                    return parse(self.tools[self._names.resolve(found[1])], *found.groups()[1:])
                return parse(*found.groups())
        raise BadSetting(f"expected a condition such as 'REVEL >= 0.7', got '{text}'")

    def _value(self, key: str, value: object, kind: object) -> object:
        with under(key):
            if kind is Condition:
                return self.read(value)
            if kind == list[Tool]:
                return tuple(self.tools[self._names.resolve(name)] for name in as_list(value))
            if kind == list[Condition]:
                return tuple(map(self.read, convert(value, list)))
            if kind == list[str]:
                return transcript_ids(value) if key == "transcript" else as_list(value)
            return convert(value, cast(type[object], kind))


class ToolBuilder:
    """Builds a config's tools, and finds whose cut-offs they have."""

    def __init__(self, config: ConfigSection, default: ConfigSection, names: ToolNames) -> None:
        self._sections, self._built_in = config.tools, default.tools
        self._voters = set(map(names.find, config.consensus.tools or ()))
        self.directions = checks.Directions({n: _tool(n, s) for n, s in default.tools.items()})
        # Before any sum has been given the range of its parts.
        self._plain = {
            n: self._plain_tool(n, s, set_for_gene=False) for n, s in config.tools.items()
        }
        self.general = {name: self._summed(tool) for name, tool in self._plain.items()}

    def for_gene(self, own: GeneSection, panel: RuleSection | None) -> dict[str, Tool]:
        """Every tool, with the cut-offs that a gene or its specification gives it."""
        general = self._sections
        calibrations = precedence.calibrations_in_force(
            own.calibrations, has_specification=panel is not None
        )
        sections = {name: replace(general[name], **asdict(c)) for name, c in calibrations.items()}
        for name, ladders in precedence.outranked((panel or _SILENT).tools, by=own.tools).items():
            if ladders:
                sections[name] = replace(sections.get(name, general[name]), source="", **ladders)
        if not sections:
            return self.general
        return self.general | {
            name: self._summed(self._plain_tool(name, section, set_for_gene=True))
            for name, section in sections.items()
        }

    def _plain_tool(self, name: str, section: ToolSection, *, set_for_gene: bool) -> Tool:
        citation = ""
        with under("tools", name):
            if name in self._built_in:
                citation = _citation(name, section, self._built_in)
                citation = citation or _citation(name, section, _preset_tools("bergquist2025"))
                if not citation:
                    self._check_direction(name, section)
            checks.check_ratio(section, self._sections)
            varieties = tuple(
                (variety, self._for_variety(name, section, variety))
                for variety in Variety
                if getattr(section, variety)
            )
            checks.check_cutoffs(tool := _tool(name, section))
        tool = replace(
            tool, citation=citation, ratio_of=tuple(section.ratio_of), varieties=varieties
        )
        return precedence.with_scope(tool, self._built_in, self._voters, set_for_gene=set_for_gene)

    def _for_variety(self, name: str, section: ToolSection, variety: Variety) -> Tool:
        calibration = getattr(section, variety)
        calibrated = replace(section, **asdict(calibration))
        citation = ""
        with under(variety):
            if name == SPLICE_TOOL or not calibration.source:
                raise BadSetting(f"cite the cut-offs under `source`; {SPLICE_TOOL} takes none")
            if name in self._built_in:
                self._check_direction(name, calibrated)
                papers = _preset_tools("villani-regulatory")
                if name in papers and getattr(papers[name], variety) == calibration:
                    citation = calibration.source
            checks.check_cutoffs(tool := _tool(name, calibrated))
        return replace(tool, citation=citation)

    def _summed(self, tool: Tool) -> Tool:
        """The tool, with the range that its parts give it if it is a sum."""
        if not (tool.sum_of or tool.fallback):
            return tool
        with under("tools", tool.name):
            if tool.name in self._built_in:
                raise BadSetting("a built-in tool is no sum, and has no fallback")
            checks.check_sum_parts(tool, self._sections[tool.name], self._plain)
            ends = [sorted(w * end for end in self._plain[part].range) for part, w in tool.sum_of]
            low, high = (round(sum(each), 12) for each in zip(*ends, strict=True))
            tool = replace(tool, range=(low, high))
            checks.check_sum_cutoffs(tool, self._plain)
        return tool

    def _check_direction(self, name: str, section: ToolSection) -> None:
        for code in SIGNS:
            if (ladder := getattr(section, code)) != getattr(self._built_in[name], code):
                for level, test in ladder.items():
                    with under(code, level):
                        self.directions.check(code, Compare(name, parse_test(test)), {})


def levels_of(section: ToolSection) -> tuple[tuple[int, Test], ...]:
    return tuple(
        (sign * parse_level(level), parse_test(test))
        for code, sign in SIGNS.items()
        for level, test in reversed(getattr(section, code).items())
    )


def _tool(name: str, section: ToolSection) -> Tool:
    return Tool(
        name,
        levels_of(section),
        section.range or (-math.inf, math.inf),
        Categories.parse(section.categories).members,
        section.source,
        sum_of=tuple(section.sum_of.items()),
        fallback=section.fallback,
    )


def _citation(name: str, section: ToolSection, papers: Mapping[str, ToolSection]) -> str:
    """The paper that published exactly these cut-offs. A lab may write any `source` of its own."""
    paper = papers.get(name)
    return paper.source if paper and (paper.PP3, paper.BP4) == (section.PP3, section.BP4) else ""


@cache
def _preset_tools(name: str) -> dict[str, ToolSection]:
    return convert(normalise_layer(read_layers([name])[0].data, ToolNames()), ConfigSection).tools
