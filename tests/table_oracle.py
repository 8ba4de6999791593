"""Checks the compiled tables and bins, on any text, against the same steps in plain Python."""

import re
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from vep_acmg._native.bins import Bins
from vep_acmg._native.table import Table, leading
from vep_acmg._native.values import Reader, Source

EDGES = [-1.0, 0.0, 0.644, 1.0, 1e9]
LABEL, NAME, OTHER_NAME, MARK, LIST = range(1, 6)
FIELDS = 70
SIGNS = {LIST: ("a", "0.")}


class Band(NamedTuple):
    code: str


class Value(NamedTuple):
    text: str
    band: Band


BANDS = [Band(f"band{number}") for number in range(len(EDGES) + 1)]
BLANK = Value("", Band(""))


def other(text):
    return Value(text.upper(), Band("word")) if text.isalpha() else None


def combine(bands):
    return Band("+".join(sorted(band.code for band in bands)))


BINS = Bins(EDGES, BANDS, Value, other, combine)


def band_of(text):
    plain = re.fullmatch(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)", text)
    if plain and sum(map(str.isdigit, text)) <= 15 and EDGES[0] <= float(text) < EDGES[-1]:
        return BANDS[bisect_right(EDGES, float(text))]
    return None


def _label(cells):
    flagged = any(sign.encode() in cells[LIST].encode()[-14:] for sign in SIGNS[LIST])
    return cells[LABEL], cells[LIST] if flagged else ""


def check_table(text, width, fields):
    """`fields` may lie outside the table."""
    table = Table(width, range(FIELDS), [0], [NAME, OTHER_NAME], [LABEL], [MARK], SIGNS, _label)
    check_keyed_rows(text)
    texts = text.split(",")
    rows = [each.split("|") for each in (texts if texts[-1] else texts[:-1])]
    for found in (table.group(text), table.group(rows)):
        expected = {}
        for cells in rows:
            row = dict(enumerate(cells[:width]))
            name = row.get(NAME) or row.get(OTHER_NAME, "")
            expected.setdefault(row.get(0, ""), {}).setdefault(name, []).append((row, len(cells)))
        assert {k: list(v) for k, v in found.items()} == {k: list(v) for k, v in expected.items()}
        for outer, by_name in found.items():
            for name, group in by_name.items():
                _check_group(group, name, expected[outer][name], width, fields)


def _check_group(group, name, expected, width, fields):
    assert group.name == name
    assert group.labels == {_label(defaultdict(str, cells)) for cells, _ in expected}
    some = {group.rows[0].label}
    assert group.having(some) == [row for row in group.rows if row.label in some]
    for row, (cells, size) in zip(group.rows, expected, strict=True):
        wanted = [cells.get(field, "") for field in fields]
        assert [row[field] for field in fields] == wanted
        assert row.joined(fields) == "|".join(wanted)
        assert row.fits == (size == width)
        assert row.cells() == [cells.get(field, "") for field in range(FIELDS)]
        _check_values(row, cells if row.fits else {}, cells.get(NAME, ""), fields)
        check_list("&".join(wanted))

    def order(cells):
        total = cells.get(MARK, "").partition("/")[2]
        return -int(total) if re.fullmatch("[0-9]{1,9}", total) else 0, cells.get(LIST, "")

    label = group.rows[-1].label
    pairs = zip(group.rows, expected, strict=True)
    orders = {row: order(cells) for row, (cells, _) in pairs if row.label == label}
    first = [row for row in orders if orders[row] == min(orders.values())]
    assert leading(group.rows, {label}, MARK, LIST) == first


def _check_values(row, cells, name, fields):
    texts = [cells.get(field, "") for field in fields]
    numbers = [float(text) for text in texts if band_of(text)]
    largest = texts[numbers.index(max(numbers))] if len(numbers) == len(texts) > 0 else None
    if len(fields) > 1:
        same = cells.get(OTHER_NAME, "") in ("", name)
        found = Reader([Source(fields, BINS, same=(OTHER_NAME, NAME))], BLANK, [], 0).read(row, {})
        assert found[0] == (Value(largest, band_of(largest)) if largest and same else BLANK)

    names = re.split("[&,|]", cells[LIST]) if cells.get(LIST) else []
    stems, stem = [each.partition(".")[0] for each in names], name.partition(".")[0]
    index = Source((LIST,), None)
    sources = [Source((field,), BINS, index) for field in fields]
    sources += [Source("key", BINS, index), None]
    texts.append(",".join(texts))
    reader = Reader(sources, BLANK, [0], NAME)
    for aliases in ((), {"a", "0"}):
        known = aliases or {stem} - {""}
        slot = next((at for at, each in enumerate(stems) if each in known), None)
        values = reader.read(row, {"key": "".join(list(texts[-1]))}, aliases)
        expected = []
        for at, text in enumerate(texts):
            items = re.split("[&,|]", text)
            if slot is not None and len(items) == len(names) and "\t" not in text:
                text = text if items[slot] == "." else items[slot]
            value = Value(text, band_of(text)) if band_of(text) else other(text)
            assert (at in values.listed) == bool(not value and list_value(text))
            value = value or list_value(text)
            assert values.text(at) == text
            assert (at in values.unread) == (value is None)
            assert (at in values.unlisted) == bool(texts[at] and names and slot is None)
            if value is None:
                value = values[at] = Value("set", BANDS[0])
            expected.append(value)
        expected.append(BLANK)
        assert [values[at] for at in range(len(sources))] == expected
        assert values.key(1, 2) == (1, 2, expected[0].band)
        assert values.joined() == "|".join(f"{text}|{band.code}" for text, band in expected)


def check_keyed_rows(text):
    """Rows of two keys and two numbers."""
    rows = [row.split("|") for row in text.split(",")]
    expected = {}
    for row in rows:
        if len(row) != 4 or "&" in text or not all(map(band_of, row[2:])):
            expected = None
            break
        largest = max(row[2:], key=float)
        expected.setdefault(row[0], {})[row[1]] = Value(largest, band_of(largest))
    if len({tuple(row[:2]) for row in rows}) < len(rows):
        expected = None
    assert BINS.largest_by_keys(text, 4, (0, 1, 2, 3)) == expected


def list_value(text):
    items = dict.fromkeys(item for item in re.split("[&,|]", text) if item != ".")
    bands = set(map(band_of, items))
    is_plain = bands and all(bands) and len(text.encode()) < 512
    return Value("&".join(items), combine(bands)) if is_plain else None


def check_list(text):
    assert BINS.of_list(text) == list_value(text)
