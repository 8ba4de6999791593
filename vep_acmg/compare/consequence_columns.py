"""A row's consequence in a table of variants to judge, held to the row's other cells.

rules/other_annotations.py says which of those cells gainsay it or bar a code.
"""

import re
from collections.abc import Sequence
from typing import Final

from vep_acmg.errors import UsageError
from vep_acmg.genetics.hgvs import TypedName
from vep_acmg.io.cells import filled_cells, filled_text, typed_text
from vep_acmg.readers.typed_words import consequence_terms, read_change
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules import other_annotations
from vep_acmg.rules.changes import consequence_of
from vep_acmg.rules.consequences import Kind, kind_of, speaks_against_missense, terms_of
from vep_acmg.scores.files.headings import is_aside
from vep_acmg.shortcuts import cached
from vep_acmg.typed import Stated

_ANNOVAR_CHANGES: Final = ("AAChange.", "GeneDetail.")
# ANNOVAR's region for an exon's edge, or for another transcript's splice site. A VCF escapes `;`.
_EXON_EDGE_OR_SITE: Final = frozenset({"exonic;splicing", r"exonic\x3bsplicing"})
# Without a column `consequence`, one with such a heading is read if it has consequences.
_LIKE_CONSEQUENCE: Final = re.compile("conseq|effect|annotation|type|class|func|impact|ontology")


class ConsequenceColumns:
    """The columns that bear on a row's consequence.

    `own` has the place of any column `consequence`. The rest are sought among the `unread` names,
    which are by place.
    """

    def __init__(
        self,
        header: Sequence[str],
        own: list[int],
        unread: dict[int, str],
        rows: Sequence[Sequence[str]],
    ) -> None:
        self._header, self._own = header, own
        self._alike = [at for at, name in unread.items() if _is_like_consequence(name)]
        self._annovar_changes = [
            at for at, name in unread.items() if name.startswith(_ANNOVAR_CHANGES)
        ]
        # The columns that are read in place of a column `consequence`.
        self.stand_ins = [] if own else [at for at in self._alike if _has_consequences(at, rows)]

    def consequence_in(self, row: Sequence[str], change: str) -> str:
        """A row's consequence; empty if it is left to its change, or is taken to be missense."""
        consequence = self._stated_in(row, has_change=bool(change))
        if not change:
            self._check_other_transcripts(row, consequence)
        if edge := self._unsaid_splice_region(row, consequence):
            consequence = consequence or consequence_of(read_change(change))
            if consequence:
                consequence += "&" + edge
        return consequence

    def check_nothing_bars_bp4(self, row: Sequence[str], stated: Stated) -> None:
        """Refuse BP4 beside a cell that shows a graver change, as another gene model's may."""
        for at in (*self._alike, *self._annovar_changes):
            if self._shows_graver_change(at, text := typed_text(row[at]), stated):
                raise UsageError(
                    f"'{self._header[at]}' has {text!r}, which bars BP4; empty that cell if the "
                    "change that it shows is harmless"
                )

    def check_nothing_bars_pp3(self, row: Sequence[str], stated: Stated) -> None:
        """Refuse PP3 beside a graver consequence, unless the row's change shows which is meant."""
        if stated.change:
            return
        for at in self._alike:
            if self._shows_graver_change(at, text := typed_text(row[at]), stated):
                raise self._needs_its_change(at, f"{text!r}, beside {stated.consequence!r}")

    def _shows_graver_change(self, at: int, text: str, stated: Stated) -> bool:
        shown = _kind(consequence_of(read_change(stated.change)))
        own = _kind(stated.consequence), shown
        if at in self._annovar_changes:
            named = _kinds_in_annovars_names(text).values()
            return any(other_annotations.is_graver(kind, own) for kind in named)
        if text == "splicing" and self._header[at].startswith("Func."):
            return other_annotations.may_be_at_splice_site(shown)
        return other_annotations.is_graver_consequence(_in_terms(text), own)

    def _stated_in(self, row: Sequence[str], has_change: bool) -> str:
        if stated := "".join(filled_cells(row, self._own)):
            return stated
        effects = filled_cells(row, self.stand_ins)
        consequence = next(filter(_is_consequence, effects), "")
        if has_change:  # It shows more than a word such as `SNV`.
            return consequence
        if not consequence or _kind(consequence) is Kind.MISSENSE:
            self._check_may_be_missense(row, consequence)
        return consequence or "".join(effects[:1])

    def _check_may_be_missense(self, row: Sequence[str], consequence: str) -> None:
        for at in self._alike:
            text = typed_text(row[at])
            is_unknown = text == "unknown" and self._header[at].startswith("ExonicFunc")
            if (is_unknown and not consequence) or (
                text != consequence and speaks_against_missense(text)
            ):
                raise UsageError(
                    f"'{self._header[at]}' has {text!r}, so the row is not taken to be "
                    "missense; give its change, or VEP's term in a column 'consequence'"
                )

    def _check_other_transcripts(self, row: Sequence[str], consequence: str) -> None:
        """Refuse a row with no change whose other cells gainsay its consequence, or its default."""
        own = _kind(consequence)
        if own is Kind.NULL:
            return
        named: dict[Kind, tuple[int, str]] = {}  # A column and a name that show each kind.
        for at in self._annovar_changes:
            text = filled_text(typed_text(row[at]))
            kinds = _kinds_in_annovars_names(text)
            for name, kind in kinds.items():
                if other_annotations.gainsays_any_consequence(kind):
                    raise self._needs_its_change(at, f"{name}, which is {kind}")
                named[kind] = at, name
            may_be_missense = other_annotations.may_be_taken_for_missense(kinds.values())
            if text and not consequence and not may_be_missense:
                raise self._needs_its_change(at, f"{text!r}, which shows no missense change")
        if consequence and (gainsaying := other_annotations.gainsaying_change(own, [*named])):
            at, name = named[gainsaying]
            raise self._needs_its_change(at, f"{name}, beside {consequence!r}")
        for at in self.stand_ins:
            if other_annotations.gainsays_silence(_kind(text := typed_text(row[at])), own):
                raise self._needs_its_change(at, f"{text!r}, beside {consequence!r}")

    def _needs_its_change(self, at: int, finding: str) -> UsageError:
        return UsageError(
            f"'{self._header[at]}' has {finding}; give the change on the principal transcript in "
            "a column 'change'"
        )

    def _unsaid_splice_region(self, row: Sequence[str], consequence: str) -> str:
        """The terms for an exon's edge that only another cell of the row shows."""
        cells = filled_cells(row, self._alike)
        if not _EXON_EDGE_OR_SITE.isdisjoint(cells):
            return vocabulary().annovar.terms["exon_edge_or_site"]
        if other_annotations.adds_splice_region([*map(_in_terms, cells)], _in_terms(consequence)):
            return "splice_region_variant"
        return ""


def _is_like_consequence(heading: str) -> bool:
    return bool(_LIKE_CONSEQUENCE.search(heading.lower())) and not is_aside(heading)


def _has_consequences(at: int, rows: Sequence[Sequence[str]]) -> bool:
    return any(map(_is_consequence, {typed_text(row[at]) for row in rows}))


@cached(256)
def _in_terms(text: str) -> str:
    return "&".join(consequence_terms(text))


def _kind(consequence: str) -> Kind:
    return kind_of(terms_of(_in_terms(consequence)))


def _is_consequence(text: str) -> bool:
    return _kind(text) not in (Kind.OUTSIDE, Kind.OTHER_CODING)


def _kinds_in_annovars_names(cell: str) -> dict[str, Kind]:
    """The kind of change that each c. and p. name shows, in a cell of AAChange or GeneDetail."""
    kinds = {}
    for name in re.findall(r":([cp]\.[^:,;\\]+)", cell):
        typed = TypedName(protein=name) if name.startswith("p.") else TypedName(coding=name)
        kinds[name] = kind_of(terms_of(consequence_of(typed)))
    return kinds
