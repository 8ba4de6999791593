"""The loop that every record takes: for each part and group, pick a row, read it, and look it up.

It knows nothing of what the rows mean. A subclass gives it the steps and the outcomes, and is
called wherever one plain row does not settle the matter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import cython
from cython.cimports.vep_acmg._native.checks import Check, Derived
from cython.cimports.vep_acmg._native.objects import bare, cached
from cython.cimports.vep_acmg._native.sieve import Sieve
from cython.cimports.vep_acmg._native.table import Group, leading

from vep_acmg._native.parts import Part
from vep_acmg._native.rows import Row
from vep_acmg._native.values import Reader, Values


@cython.cclass
class Step:
    """What to do with a row that has been picked."""

    def __init__(
        self,
        reader: Reader,
        checks: Sequence[Check],  # If one holds, the walk looks further.
        always_looks: bool,
        is_provisional: bool,  # The pick is to be reconsidered.
        peers: frozenset[Any],  # The labels of the rows that have a say too.
        summary: object,  # What stands for the group if the row has no outcome.
    ) -> None:
        self.reader, self.checks, self.always_looks = reader, tuple(checks), always_looks
        self.is_provisional, self.peers, self.summary = is_provisional, peers, summary


@cython.cclass
class Choice:
    """The row that speaks for a group, and its outcome."""

    name: str
    row: Row
    outcome: Any
    values: Values
    step: Any

    def __init__(self, name: str, row: Row, outcome: Any, values: Values) -> None:
        self.name, self.row, self.outcome, self.values = name, row, outcome, values


@cython.cclass
class Verdict:
    """A part's choices, and its own outcome with the name of the group that this speaks of."""

    part: Any
    choices: list[Any]
    name: str
    outcome: Any

    def __init__(self, part: Part, choices: list[Any], name: str, outcome: Any) -> None:
        self.part, self.choices, self.name, self.outcome = part, choices, name, outcome


@cython.cclass
class Walk:
    parts: Callable[[Any], list[Any]]
    sieve: Sieve
    has_sampled: cython.bint
    usual_steps: Derived
    unusual_contigs: frozenset[str]
    largest: cython.Py_ssize_t
    lowest: cython.Py_ssize_t
    outcomes: Mapping[tuple[Any, ...], Any]
    asks_peers: Mapping[Any, bool]
    choice: type
    verdict: type

    def __init__(
        self,
        parts: Callable[[Any], list[Any]],
        sieve: Sieve | None,  # A record that does not pass it, and has no neighbours, is skipped.
        usual_steps: Derived,  # Of a group's first row: `steps_for` by the group's labels, or None.
        unusual_contigs: Iterable[str],  # On these, `steps_for` is always asked.
        order: tuple[int, int],  # The two fields by which `leading` picks among rows.
        outcomes: Mapping[tuple[Any, ...], Any],  # By `Values.key(step, findings)`; None for none.
        asks_peers: Mapping[Any, bool],  # By a first row's outcome.
        classes: tuple[type[Choice], type[Verdict]],
    ) -> None:
        self.parts, self.sieve, self.outcomes = parts, sieve, outcomes
        self.usual_steps, self.unusual_contigs = usual_steps, frozenset(unusual_contigs)
        (self.largest, self.lowest), (self.choice, self.verdict) = order, classes
        self.asks_peers = asks_peers

    def verdicts(self, record: Any, neighbours: Sequence[Any] = ()) -> list[Any]:
        """Of those of the record's parts that have one. `neighbours` are the records nearby."""
        verdicts: list[Any] = []
        has_neighbours: cython.bint = bool(neighbours)
        part: Part
        if has_neighbours or self.sieve is None or self.sieve.passes(record):
            parts: list[Part] = self.parts(record)
            nearby = self.parts_of(neighbours) if has_neighbours and parts else None
            for part in parts:
                if nearby:
                    part.neighbours = nearby
                if (verdict := self.walk_part(part)) is not None:
                    verdicts.append(verdict)
        elif not self.has_sampled:
            self.sample([record])
        return verdicts

    def sample(self, records: Iterable[Any]) -> None:
        """Reads them until one has parts. Labelling may refuse rows that the sieve would skip."""
        if self.sieve is not None and any(map(self.parts, records)):
            self.has_sampled = True

    # Python's ways into the three loops below, which only C can call.

    def verdict_on(self, part: Part) -> Any:
        return self.walk_part(part)

    def choice_among(
        self, part: Part, group: Group, rows: list[Row], step: Step, relabelled: Any
    ) -> Any:
        """A choice, or else the step's summary. `relabelled` is passed on to `with_peers`."""
        return self.walk_rows(part, group, rows, step, relabelled)

    def choice_of(self, part: Part, group: Group, row: Row, step: Step) -> Any:
        """None if the row has no outcome."""
        return self.walk_row(part, group, row, step)

    @cython.cfunc
    @cython.final
    def walk_part(self, part: Part) -> Any:
        if part.readings:
            return self.in_doubt(part)
        is_usual: cython.bint = part.record.contig not in self.unusual_contigs
        choices: list[Any] = []
        summaries: list[Any] = None
        group: Group
        for group in part.groups.values():
            usual = self.usual_steps.of(group.rows[0], part.values) if is_usual else None
            steps: dict[Any, Any] = (
                self.steps_for(part, group)
                if usual is None
                else cached(usual, group.label_set.members)
            )
            if not steps:
                continue
            rows = leading(group.rows, steps, self.largest, self.lowest)
            step: Step = steps[cython.cast(Row, rows[0]).label]
            if step.is_provisional:
                found = self.reconsider(part, group, rows, step)
            else:
                found = self.walk_rows(part, group, rows, step, None)
            if isinstance(found, Choice):
                choices.append(found)
            elif summaries is None:
                summaries = [found]
            else:
                summaries.append(found)
        if len(choices) != 1 or summaries:
            return self.across(part, choices, summaries or []) if choices else None
        only: Choice = choices[0]
        verdict: Verdict = bare(self.verdict)
        verdict.part, verdict.choices = part, choices
        verdict.name, verdict.outcome = only.name, only.outcome
        return verdict

    @cython.cfunc
    @cython.final
    def walk_rows(
        self, part: Part, group: Group, rows: list[Row], step: Step, relabelled: Any
    ) -> Any:
        choice = self.walk_row(part, group, rows[0] if len(rows) == 1 else self.merged(rows), step)
        if choice is None:
            return step.summary
        has_others: cython.bint = len(rows) < len(group.rows) and len(step.peers) > 0
        asks: cython.bint = has_others and cached(self.asks_peers, choice.outcome)
        if asks and (relabelled or group.having(step.peers) != rows):
            return self.with_peers(part, group, choice, rows, relabelled)
        return choice

    @cython.cfunc
    @cython.final
    def walk_row(self, part: Part, group: Group, row: Row, step: Step) -> Choice | None:
        values: Values = step.reader.read(row, group, part)
        is_plain = values.is_plain and not (step.always_looks or part.shared or part.neighbours)
        check: Check
        for check in step.checks:
            is_plain = is_plain and not check.holds(row, part)
        findings = None
        if not is_plain:
            values, findings = self.look_further(part, group, row, step, values)
        if (outcome := cached(self.outcomes, values.key(step, findings))) is None:
            return None
        choice: Choice = bare(self.choice)
        choice.name, choice.row, choice.outcome = group.name, row, outcome
        choice.values, choice.step = values, step
        return choice

    def parts_of(self, neighbours: Sequence[Any]) -> list[Any]:
        raise NotImplementedError

    def in_doubt(self, part: Any) -> Any:
        """The verdict, if any, on a part that has only readings."""
        raise NotImplementedError

    def steps_for(self, part: Any, group: Any) -> dict[Any, Any]:
        """By label, for the rows that may be picked."""
        raise NotImplementedError

    def reconsider(self, part: Any, group: Any, rows: list[Any], step: Any) -> Any:
        """Like `choice_among`, where the step is provisional."""
        raise NotImplementedError

    def merged(self, rows: list[Any]) -> Any:
        """One row for several that tie."""
        raise NotImplementedError

    def look_further(self, part: Any, group: Any, row: Any, step: Any, values: Any) -> Any:
        """The values once they are settled, and any findings that the outcome depends on."""
        raise NotImplementedError

    def with_peers(
        self, part: Any, group: Any, first: Any, rows: list[Any], relabelled: Any
    ) -> Any:
        """The choice, once other rows than these have had their say."""
        raise NotImplementedError

    def across(self, part: Any, choices: list[Any], summaries: list[Any]) -> Any:
        """The verdict on a part with several groups."""
        raise NotImplementedError
