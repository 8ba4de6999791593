"""Calls for programs: the API's results, and the same as JSON."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from msgspec import json

from vep_acmg.config.policy import Policy
from vep_acmg.engine import AlleleCall
from vep_acmg.model import Field
from vep_acmg.reports.account import Account, Step, labelled
from vep_acmg.reports.explanation import Explanation
from vep_acmg.rules.decision import WEIGHED
from vep_acmg.writers.stored import NOT_JUDGED, StoredCall


class _Words(NamedTuple):
    name: str = ""
    trace: tuple[Step, ...] = ()
    sentence: str = ""


@dataclass(frozen=True)
class ToolResult:
    value: str
    code: str | None  # The tool's own strength; "none" in its indeterminate band.


@dataclass(frozen=True)
class GeneResult:
    """One allele in one gene: an entry of ACMG_DETAIL. Its words are worked out when asked for."""

    gene: str | None
    transcript: str | None
    code: str | None
    points: int | None
    status: str
    rule: str
    basis: str | None
    votes: tuple[int, ...]  # PP3, BP4, indeterminate, missing; empty without a vote.
    notes: tuple[str, ...]
    tools: Mapping[str, ToolResult]  # Those that have a value.

    @property
    def name(self) -> str | None:
        """As for a report, such as `NM_000257.4(MYH7):c.148C>T (p.Arg50Trp)`."""
        return self._words.name or None

    @property
    def trace(self) -> tuple[Step, ...]:
        """The steps that `explain` prints, each a label and a text."""
        return self._words.trace

    @property
    def sentence(self) -> str | None:
        """For a report; None where a person must review the call first."""
        return self._words.sentence or None

    @property
    def _words(self) -> Account | _Words:
        words: Account | _Words = vars(self).get("_account", _Words())
        return words

    def __getstate__(self) -> dict[str, Any]:
        """An account holds compiled objects, which cannot be pickled."""
        words = self._words
        return vars(self) | {"_account": _Words(words.name, words.trace, words.sentence)}


@dataclass(frozen=True)
class AlleleResult:
    """One ALT: its ACMG_CODE, ACMG_POINTS, ACMG_STATUS and ACMG_GENE, and the details."""

    alt: str
    code: str | None
    points: int | None
    status: str
    gene: str | None
    genes: tuple[GeneResult, ...]


def allele_result(call: AlleleCall, policy: Policy, build: str) -> AlleleResult:
    decision = call.decision
    genes = tuple(gene_result(Account(gene, policy, call, build)) for gene in call.genes)
    outcome = decision.code or None, decision.points, decision.status.value
    return AlleleResult(call.variant.alt, *outcome, call.gene or None, genes)


def gene_result(account: Account, gene_as_given: str = "") -> GeneResult:
    call, decision = account.call, account.call.decision
    result = GeneResult(
        gene_as_given or call.gene or None,
        call.annotation[Field.FEATURE] or None,
        decision.code or None,
        decision.points,
        decision.status.value,
        decision.rule,
        decision.basis or None,
        decision.votes,
        tuple(sorted(map(str, decision.notes))),
        {t: ToolResult(s.text, s.band.code or None) for t, s in call.scores.items() if s.text},
    )
    vars(result)["_account"] = account  # Not a field, so that `asdict` gives plain data.
    return result


def as_json(explanation: Explanation) -> str:
    shown = explanation.shown or StoredCall("", "", "", NOT_JUDGED, "", [])
    allele = {
        "variant": explanation.variant,
        "build": explanation.build or None,
        "code": shown.code or None,
        "points": int(shown.points) if shown.status in WEIGHED else None,
        "status": shown.status or NOT_JUDGED,
        "gene": shown.gene or None,
        "trace": _steps(labelled(explanation.steps)),
        "genes": [*map(_gene, explanation.accounts)],
    }
    return json.encode(allele).decode()


def _gene(account: Account) -> dict[str, object]:
    result = gene_result(account)
    words = {"name": result.name, "trace": _steps(result.trace), "sentence": result.sentence}
    return asdict(result) | {"withheld": account.is_withheld} | words


def _steps(trace: Iterable[Step]) -> list[dict[str, str]]:
    return [{"step": label, "text": text} for label, text in trace]
