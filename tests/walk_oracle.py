"""Checks the compiled walk, its template and its counts against the same steps in plain Python.

The toy table has seven columns: an ALT, a label, two names, a total, an id and a number. Rows that
are labelled `first` are picked before any others, and those labelled `idle` never are.
"""

import re
from collections import Counter, defaultdict
from types import SimpleNamespace

from table_oracle import (
    BANDS,
    BINS,
    BLANK,
    LABEL,
    LIST,
    MARK,
    NAME,
    OTHER_NAME,
    Value,
    band_of,
    list_value,
)

from vep_acmg._native.checks import Derived
from vep_acmg._native.counts import Counts
from vep_acmg._native.parts import Divider, Form, Part
from vep_acmg._native.sieve import Sieve
from vep_acmg._native.table import Table
from vep_acmg._native.template import Alt, ByLabel, OutcomeCells, RowCells, Template, ValueCells
from vep_acmg._native.values import Reader, Source
from vep_acmg._native.walk import Choice, Step, Verdict, Walk

WIDTH, NUMBER = 7, 6
ODD = Value("odd", BANDS[0])  # In place of whatever is no plain number or list.


class Answers(dict):
    def __init__(self, work):
        self.work = work

    def __missing__(self, key):
        return self.setdefault(key, self.work(key))


def wanted(labels):
    return {"first"} if "first" in labels else set(labels) - {"idle"}


class ToyWalk(Walk):
    """A number of 1 or more has no outcome, and any other's is the code of its band."""

    def __init__(self):
        table = Table(
            WIDTH, range(WIDTH), [0], [NAME, OTHER_NAME], [LABEL], [], {}, lambda row: row[LABEL]
        )
        divider = Divider([Form(table, "T", None, Answers(self.shares))], Part, None)
        reader = Reader([None, Source(NUMBER, BINS)], BLANK, [1], [], 0)
        step = Step(reader, [], True, False, frozenset(), "none")
        steps = Answers(lambda labels: dict.fromkeys(wanted(labels), step))
        outcomes = Answers(lambda key: None if key[3] == BANDS[4] else key[3].code)
        usual = Derived((), lambda: steps)
        order, asks_peers, classes = (MARK, LIST), Answers(bool), (Choice, Verdict)
        super().__init__(divider.parts, None, usual, (), order, outcomes, asks_peers, classes)

    def shares(self, key):
        _, alts, *found = key
        return [(at, a, a, frozenset()) for at, a in enumerate(alts.split(",")) if a in found], None

    def merged(self, rows):
        return rows[0]

    def look_further(self, part, group, row, step, values):
        if not band_of(values.text(1)) and not values.listed:
            values[1] = ODD
        return values, None

    def across(self, part, choices, summaries):
        return Verdict(part, choices, "+".join(summaries), choices[-1].outcome)


def _choices(rows):
    """By name: the picked row and its value, or None where that has no outcome."""
    groups, choices = defaultdict(list), {}
    for cells, fits in rows:
        groups[cells[NAME] or cells[OTHER_NAME]].append((cells, fits))
    for name, members in groups.items():
        labels = wanted([cells[LABEL] for cells, _ in members])
        if listed := [each for each in members if each[0][LABEL] in labels]:
            cells, fits = min(listed, key=lambda each: _order(each[0]))
            value = (fits and list_value(cells[NUMBER])) or ODD
            choices[name] = None if value.band.code == BANDS[4].code else (cells, value)
    return choices


def _order(cells):
    total = cells[MARK].partition("/")[2]
    return -int(total) if re.fullmatch("[0-9]{1,9}", total) else 0, cells[LIST]


def _expected(text, alts):
    """The record's text, and the counts."""
    newest = text.rpartition("\t")[2] if "|" in text else ""
    split = [each.split("|") for each in newest.removesuffix(",").split(",") if newest]
    rows = [([*cells, *[""] * WIDTH], len(cells) == WIDTH) for cells in split]
    outcomes, names, entries, counts = [], [], [], Counter()
    for alt in alts.split(","):
        choices = _choices([each for each in rows if each[0][0] == alt])
        chosen = {name: each for name, each in choices.items() if each}
        codes = [value.band.code for _, value in chosen.values()]
        lacking = "+".join(["none"] * (len(choices) - len(chosen)))
        outcomes.append(codes[-1] if codes else None)
        names.append(codes and (lacking if len(choices) > 1 else next(iter(chosen))))
        counts.update([*(f"verdict {code}" for code in codes[-1:]), *codes])
        for cells, (number, band) in chosen.values():
            own = cells[MARK if cells[LABEL] == "first" else LIST]
            shown = cells[NAME], cells[OTHER_NAME], band.code.upper(), own, "", ""
            entries.append("|".join([alt, *shown, number, band.code]))
    named = ",".join(name or "." for name in names)
    return f"{tuple(outcomes)}{named}={','.join(entries)}" if entries else "", counts


def check_walk(text, alts):
    record = SimpleNamespace(contig="1", ref="r", alt=alts, info={"T": text})
    by_label = ByLabel(Answers(lambda label: RowCells([MARK if label == "first" else LIST])))
    pieces = [Alt(), RowCells([NAME, OTHER_NAME]), OutcomeCells(Answers(str.upper)), by_label]
    template = Template(Answers(str), "=", [*pieces, ValueCells()])
    notable, totals = [], {}
    counts = Counts(ODD.band.code.__eq__, notable.append)

    verdicts = counts.see(ToyWalk().verdicts(record))
    counts.add_to(totals, lambda code: [f"verdict {code}"], lambda code: [code])
    assert (template.text(record, verdicts), totals) == _expected(text, alts)
    assert notable == [v for v in verdicts if any(c.values[1] is ODD for c in v.choices)]

    sieve = Sieve([("T", "first", lambda _: alts == "b")], "T", True)
    has_word = ("first" in text or "\0" in text) and alts != "b"
    assert sieve.passes(record) == (has_word or "," in alts or not text.startswith(f"{alts}|"))
