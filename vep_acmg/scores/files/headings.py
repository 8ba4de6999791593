"""What the headings and cells of a lab's table of scores, or of variants to judge, may mean."""

import re
from collections.abc import Iterable, Mapping, Sequence

from vep_acmg.config.policy import Policy
from vep_acmg.io.cells import NUMBER, column_key, filled_text
from vep_acmg.rules.isoforms import FURTHER_LRG_PROTEIN, UNIPROT_ENTRY, is_protein, isoforms_named
from vep_acmg.rules.tools import may_be_percentage, share_of_percentages
from vep_acmg.scores.bands import Scale
from vep_acmg.scores.files.base import layouts
from vep_acmg.scores.splice_names import looks_like_spliceai, squeezed

_NO_HEADING = re.compile(r"(?:Unnamed: \d+|\.\.\.\d+)?")  # As pandas and R fill it in, too.
# Headings of what is not the row's own variant as it now stands.
_ASIDE = re.compile(
    "note|comment|remark|source|origin|lift|legacy|old|previous|former|other|second|alias"
    "|nearby|pm5|ps1"
)
_OF_PROTEINS = re.compile("(?i)prot|swiss|trembl|isoform|accession|entry|peptide")
_OF_PEOPLE = re.compile("(?i)patient|sample|famil|proband|case|subject|individual|specimen|dna|lab")


def tool_of(column: str, policy: Policy) -> str:
    key = column_key(column)
    for name, tool in policy.tools.items():
        fields = [each for each in tool.fields if isinstance(each, str)]
        known = [tool.field, *fields, *layouts().table_tools.get(name, ())]
        if key and key in map(column_key, known):
            return name
    return policy.names.find(column) or ""


def highest_score(column: str, policy: Policy) -> float | None:
    """The upper limit under a heading of a tool's numbers, or one like SpliceAI's; else None."""
    if name := tool_of(column, policy):
        tool = policy.default.tools[name]
        return None if Scale(tool).categorical else tool.range[1]
    if splice_site_of(column) is not None or looks_like_spliceai(column):
        return 100  # A high percentage there bars BP4.
    return None


def splice_site_of(column: str) -> int | None:
    """The place among SpliceAI's four delta scores of the one that a heading names."""
    key, patterns = squeezed(column), layouts().table_splicing.deltas
    return next((site for site, each in enumerate(patterns) if re.fullmatch(each, key)), None)


def is_largest_delta(column: str) -> bool:
    return bool(re.fullmatch(layouts().table_splicing.largest, squeezed(column)))


def unheaded_after(places: Iterable[int], names: Sequence[str]) -> dict[int, str]:
    """The columns across which these columns' headings may have been merged, with the heading."""
    found = {}
    for place in places:
        for at in range(place + 1, len(names)):
            if not _NO_HEADING.fullmatch(names[at]):
                break
            found[at] = names[place]
    return found


def why_unheaded(unheaded: Mapping[int, str], cells: Sequence[str]) -> str:
    """The reason why a tool's first column may not hold its score; empty if there is none."""
    for at, heading in unheaded.items():
        if NUMBER.fullmatch(number := filled_text(cells[at])):
            return (
                f"{number} has no heading, and may be one of several scores under '{heading}'; "
                "give each column a heading of its own, such as DS_AG, DS_AL, DS_DG and DS_DL"
            )
    return ""


def is_aside(column: str) -> bool:
    return bool(_ASIDE.search(column.lower()))


def is_transcript(cell: str) -> bool:
    return bool(re.fullmatch(r"(?:[NX]M_|ENST)\d+(?:\.\d+)?", cell))


def isoforms_in(cell: str, heading: str) -> list[str]:
    """The isoforms that a cell names. Under a protein's heading, it may have other text too."""
    text = re.sub("[\u2010-\u2015\u2212]", "-", cell.upper())
    if FURTHER_LRG_PROTEIN.fullmatch(text):
        return [text]
    # As in P04637_2, or P04637 (isoform 2).
    text = re.sub(rf"\b({UNIPROT_ENTRY})(?:_|[ ,(]+ISOFORM ?)(\d+)\)?", r"\1-\2", text)
    words = re.findall(r"[^\s,;|&]+", text)
    if _OF_PROTEINS.search(heading):  # As in sp|P04637-2|P53_HUMAN, or NP_000537.3 (isoform a).
        words = list(filter(is_protein, re.findall(r"\w+(?:\.\d+)?(?:-\d+)?", text)))
        return isoforms_named(words, may_be_people=False)
    if not all(map(is_protein, words)):
        return []
    return isoforms_named(words, may_be_people=bool(_OF_PEOPLE.search(heading)))


class ColumnScale:
    """Whether the columns of a tool whose scores run from 0 to 1 seem to have percentages."""

    def __init__(self, headings: Sequence[str], numbers: Iterable[str]) -> None:
        self._heading = headings[0]
        is_said = any(re.search("(?i)%|per ?cent|pct", heading) for heading in headings)
        self._share = 1.0 if is_said else share_of_percentages(numbers)

    def why_unusable(self, numbers: Iterable[str]) -> str:
        """The reason why one of a row's numbers is no score; empty if there is none."""
        for number in numbers:
            if may_be_percentage(number, self._share):
                return (
                    f"'{self._heading}' seems to have percentages, so {number} may mean {number}%; "
                    "write every score as a fraction from 0 to 1, under the tool's name alone"
                )
        return ""
