"""A table of variants with typed scores, judged row by row and held against any earlier calls."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from tempfile import TemporaryDirectory, TemporaryFile
from typing import BinaryIO, Final

from msgspec import Struct

from vep_acmg.compare.earlier_calls import Agreement, agreement
from vep_acmg.compare.variant_columns import VariantColumns
from vep_acmg.config.policy import Policy
from vep_acmg.engine import GeneCall
from vep_acmg.errors import BadSetting, UsageError, some_of
from vep_acmg.explain.reasoning import Reasoning
from vep_acmg.io.sheets import Look, Row, Workbook, aligned, as_tsv
from vep_acmg.typed import check_gene, check_scores, judge_stated

CALL_COLUMNS: Final = ("Call", "Call_points", "Call_status", "Call_rule", "Call_notes")
WORD_COLUMNS: Final = ("Reason", "Sentence", "Check", "Problem")
AGREES: Final = "Agrees"
_RENAMED: Final = "Call_"  # Goes before a column of ours whose name the table uses for its own.
_ENOUGH_OF_OURS: Final = 4  # A table may well have a `Call` and a `Call_status` of its own.

Cell = str | int | None


class Concordance(Struct):
    """The counts of a table's rows."""

    agreement: Counter[str]
    unweighed: Counter[str]  # Of those rows, the ones for which no score was weighed, by status.
    rows: int = 0
    judged: int = 0

    def text(self, has_earlier_calls: bool) -> str:
        lines = [f"{self.judged:,} of {self.rows:,} rows are judged."]
        if has_earlier_calls:
            total = self.agreement.total()
            lines.append(f"{total:,} are compared with an earlier call.")
            if total:
                counts = [(each.value, self.agreement[each]) for each in Agreement]
                rows = [(word, f"{n:,}", f"{n / total:.1%}") for word, n in counts]
                lines.append(aligned([(AGREES, "Rows", "Share"), *rows]))
        if self.unweighed:
            statuses = ", ".join(f"{status} {n:,}" for status, n in self.unweighed.most_common())
            lines.append(f"Counted as calls of no code, though nothing was weighed: {statuses}.")
        return "\n".join(lines)


class TableJudge:
    """Judges the rows of one table, whose cells are texts.

    A row that is given back has its cells at the places `kept`, and then the columns `added`.
    `broken` says, by index, why a row's text could not be split into cells.
    """

    def __init__(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        policy: Policy,
        broken: Mapping[int, str] | None = None,
    ) -> None:
        self._broken = broken or {}
        self._header, self._rows, self._policy = header, rows, policy
        self.warnings: list[str] = []  # Of the whole table.
        self._problems: dict[str, list[int]] = {}  # The indexes of the rows that have each.
        self.has_bad_rows = False
        self.counts = Concordance(Counter(), Counter())

        earlier_run = _earlier_run(header)
        self.kept = [at for at in range(len(header)) if at not in earlier_run]
        if earlier_run:
            self.warnings.append("the table was judged before, and those results are replaced")
        names = ["" if at in earlier_run else name for at, name in enumerate(header)]
        whole = [row for index, row in enumerate(rows) if index not in self._broken]
        self._layout = VariantColumns(header, names, whole, policy)
        self.warnings += self._layout.warnings
        self.has_earlier_calls = self._layout.has_earlier_calls
        own = [*CALL_COLUMNS, *([AGREES] if self.has_earlier_calls else []), *WORD_COLUMNS]
        self.added = [self._free_name(name) for name in own]
        self.results = [self._result(index, row) for index, row in enumerate(rows)]

    def agreement(self) -> dict[str, int]:
        """The rows by `Agrees`; empty if the table has no column of earlier calls."""
        if not self.has_earlier_calls:
            return {}
        return {each.value: self.counts.agreement[each] for each in Agreement}

    def row_warnings(self, word: str, numbers: Sequence[int]) -> Iterator[str]:
        """Each problem once, after the rows that have it. `word` is what their numbers count."""
        for problem, indexes in self._problems.items():
            plural = "s" if len(indexes) > 1 else ""
            yield f"{word}{plural} {some_of([numbers[at] for at in indexes], 20)}: {problem}"

    def columns_read(self) -> list[str]:
        return self._layout.columns_read()

    def columns_not_read(self) -> list[str]:
        return self._layout.columns_not_read()

    def as_tsv(self) -> bytes:
        rows = [self._headings(), *self._whole_rows()]
        return as_tsv([[re.sub("[\t\n]", " ", str(cell)) for cell in row] for row in rows])

    def write_workbook(self, file: BinaryIO, facts: Iterable[tuple[str, str]]) -> list[str]:
        """Write the rows, in which the table's own cells stay text, and return any warnings."""
        with TemporaryDirectory() as folder, TemporaryFile() as spool:
            headings = self._headings()
            look = Look(len(headings), dict.fromkeys(headings, 60), ("Reason", "Check"), {})
            workbook = Workbook(headings, look, spool, folder)
            workbook.add([*self._whole_rows()])
            return workbook.write(file, facts)

    def _headings(self) -> list[str]:
        return [*(self._header[at] for at in self.kept), *self.added]

    def _whole_rows(self) -> Iterator[Row]:
        for row, result in zip(self._rows, self.results, strict=True):
            yield [*(row[at] for at in self.kept), *("" if c is None else c for c in result)]

    def _free_name(self, name: str) -> str:
        while self._layout.columns.named(name):
            name = _RENAMED + name
        return name

    def _result(self, index: int, row: Sequence[str]) -> list[Cell]:
        """The cells of the added columns. What is wrong with a row is kept to that row."""
        self.counts.rows += 1
        call_cells: list[Cell] = [None] * len(CALL_COLUMNS)
        words, agrees = ["", "", ""], ""
        try:
            if index in self._broken:
                raise UsageError(f"{self._broken[index]}; its text is kept in the first column")
            call, problems = self._call(row)
        except UsageError as error:
            problems, self.has_bad_rows = [f"not judged: {error}"], True
        else:
            self.counts.judged += 1
            decision, reasoning = call.decision, Reasoning(call, self._policy)
            notes = "&".join(sorted(map(str, decision.notes)))
            status = decision.status.value
            call_cells = [decision.code, decision.points, status, decision.rule, notes]
            words = [reasoning.reason, reasoning.sentence, reasoning.check]
            try:
                agrees = self._agreement(call, row)
            except BadSetting as error:
                problems.append(f"the earlier call is not read: {error}")
                self.has_bad_rows = True
        for problem in problems:
            self._problems.setdefault(problem, []).append(index)
        cells = [
            *call_cells,
            *([agrees] if self.has_earlier_calls else []),
            *words,
            "; ".join(problems),
        ]
        return [None if cell == "" else cell for cell in cells]

    def _call(self, row: Sequence[str]) -> tuple[GeneCall, list[str]]:
        stated, scores = self._layout.variant_in(row), self._layout.scores_in(row)
        call, warnings = judge_stated(stated, scores.items(), self._policy)
        check_gene(call.gene, self._policy, "give the gene")
        check_scores(call, scores.items(), self._policy)
        if call.decision.gives_bp4 and call.decision.case.rule.splicing:
            self._layout.check_no_high_score_is_unread(row)
        if call.decision.gives_bp4:
            self._layout.consequences.check_nothing_bars_bp4(row, stated)
        elif call.decision.points:
            self._layout.consequences.check_nothing_bars_pp3(row, stated)
        if self._layout.has_changes and not (stated.change or stated.consequence):
            warnings.append("taken to be missense, since no change or consequence is given")
        return call, warnings

    def _agreement(self, call: GeneCall, row: Sequence[str]) -> str:
        if not self.has_earlier_calls or not (earlier := self._layout.earlier_call_in(row)):
            return ""
        agrees = agreement(call.decision.points or 0, earlier).value
        self.counts.agreement[agrees] += 1
        if call.decision.points is None:
            self.counts.unweighed[call.decision.status.value] += 1
        return agrees


def _earlier_run(header: Sequence[str]) -> set[int]:
    """The places of the columns that an earlier run added, of which a few may have been deleted."""

    def places(own: str) -> list[int]:
        spelling = re.compile(f"({_RENAMED})*{own}")
        return [at for at, name in enumerate(header) if spelling.fullmatch(name)]

    # Ours follow the table's own, so a namesake that stands before them is the table's.
    calls = [found[-1] for own in CALL_COLUMNS if (found := places(own))]
    if len(calls) < _ENOUGH_OF_OURS:
        return set()
    later = ([at for at in places(own) if at > min(calls)] for own in (AGREES, *WORD_COLUMNS))
    return {*calls, *(found[0] for found in later if found)}
