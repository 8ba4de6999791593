"""A laboratory's earlier PP3/BP4 calls as people write them, and how ours agree with them."""

import re
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from typing import Final

from vep_acmg.config.spreadsheet import allowed_points
from vep_acmg.errors import BadSetting
from vep_acmg.io.cells import MISSING

_NO_CODE: Final = re.compile(
    r"none|no|neither|nil|indeterminate|unmet|0([.,]0*)?|no (code|evidence)"
    r"|((pp3|bp4)[ /]*){0,2}(not ?(met|applied|applicable|used)|unmet)"
)
_OTHER_CODE: Final = re.compile(r"(PVS1|PS[1-4]|PM[1-6]|PP[1245]|BA1|BS[1-4]|BP[1-35-7])\b")
# A heading such as `Strength applied` or `Criterion met?` has a key word, and only these words.
_KEY_WORDS: Final = {"strength", "level", "weight", "points", "met", "applied", "used"}
_OTHER_WORDS: Final = {
    *("acmg", "evidence", "code", "criterion", "criteria", "pp3", "bp4", "of", "status"),
    *("final", "earlier", "previous", "assigned", "adjusted", "modified"),
}
_MET: Final = ("yes", "y", "true", "met", "applied")
_NOT_MET: Final = ("n", "false")


class Agreement(StrEnum):
    YES = "yes"
    DIRECTION = "direction"  # Both are PP3, or both are BP4, at different strengths.
    NO = "no"


def qualifies_code(heading: str, cells: Iterable[str]) -> bool:
    """Whether a column gives the strength of the earlier code, or says whether it was met."""
    words = set(re.findall("[a-z0-9]+", heading.lower()))
    if words & _KEY_WORDS:
        return words <= _KEY_WORDS | _OTHER_WORDS
    return "status" in words and any(_words(cell).lower() == "not met" for cell in cells)


def qualifier(heading: str, cell: str, code: str) -> str:
    """What such a column adds to a row's code. `PP3 strength` says nothing of a BP4."""
    criteria = re.findall("PP3|BP4", heading.upper())
    if cell.lower() in _MET or (len(criteria) == 1 and criteria[0] not in code.upper()):
        return ""
    return "no" if cell.lower() in _NOT_MET else cell


def earlier_points(cells: Mapping[str, str], signed_columns: Collection[str]) -> set[int]:
    """The points that a row's code, strength and points, by column, may mean.

    They are 0 for a call of no code, and there are none if the row states no call.
    """
    filled = {
        column: _less_other_codes(cell)
        for column, cell in cells.items()
        if cell not in MISSING or cell.lower() == "none"
    }
    levels = {column: cell for column, cell in filled.items() if not _says_no_code(cell)}
    if len(levels) == len(filled):
        return allowed_points(levels, signed_columns) if levels else set()
    # A form may name the criterion in one column, and say in another that it is not met.
    if any(cell.upper() not in ("PP3", "BP4") for cell in levels.values()):
        written = " and ".join(f"{column} '{cells[column][:40]}'" for column in filled)
        raise BadSetting(f"{written} contradict each other")
    return {0}


def agreement(points: int, earlier: Collection[int]) -> Agreement:
    """`earlier` has each number that the call may stand for: a bare Moderate is 2 or 3 points."""
    if points in earlier:
        return Agreement.YES
    return Agreement.DIRECTION if points * min(earlier) > 0 else Agreement.NO


def _says_no_code(cell: str) -> bool:
    return bool(_NO_CODE.fullmatch(_words(cell).lower()))


def _less_other_codes(cell: str) -> str:
    """What a list of all a variant's codes, such as `PM2, PP3_Strong`, says of PP3 and BP4."""
    parts = [part.strip() for part in re.split("[,;]", cell)]
    own = [part for part in parts if not _is_other_code(part)]
    if len(own) == len(parts):
        return cell
    return ", ".join(filter(None, own)) or "none"


def _is_other_code(text: str) -> bool:
    words = _words(text).upper()
    return bool(_OTHER_CODE.match(words)) and not re.search("PP3|BP4", words)


def _words(cell: str) -> str:
    return " ".join(re.sub(r"[_():-]", " ", cell).split())
