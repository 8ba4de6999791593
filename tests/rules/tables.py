"""Runs a table of calls straight through the rules, with no input file.

A row reads `variant -> call`. The variant is a consequence, then scores such as `REVEL=0.7`, and
any of the words in `FLAGS`. A score may be `.` (missing), `bad` or `untied`; a tool that is not
named is not in the input at all. The call is a code or a status, and then all of its notes. A note
that took points away is followed by them, as in `splice_region(-1)`. `basis=`, `votes=` and
`abstained=` are checked where they are given, and `unjudged` marks a variant that is not judged.
"""

import tempfile
from pathlib import Path

from vep_acmg.config.policy import load_policy
from vep_acmg.model import BAD, NO_SCORE, UNTIED
from vep_acmg.rules import scope
from vep_acmg.rules.conditions import Site
from vep_acmg.rules.consequences import Kind, Variety
from vep_acmg.rules.decision import Case
from vep_acmg.rules.evidence import decide, is_judged
from vep_acmg.rules.notes import Note
from vep_acmg.rules.traits import Rank
from vep_acmg.rules.transcripts import Situation
from vep_acmg.scores.bands import Scale

UNUSABLE = {".": NO_SCORE, "bad": BAD, "untied": UNTIED}
ON_THE_CHOICE = {"unranked": Note.UNRANKED_TRANSCRIPT, "pseudogene": Note.PSEUDOGENE}
FOR_A_PERSON = {"selenocysteine", "other_reference", "consequence_unknown", "possible_splice_site"}
FLAGS = {
    *("in_region", "principal_in_region", "nmd", "missense_elsewhere", "disrupted_elsewhere"),
    *("one_residue", "mitochondrial", "coding_elsewhere", "unranked", "other_numbering"),
    *("codon_changed_twice", "codon_may_change_twice"),
    *("unplaced_allele", "pseudogene", *FOR_A_PERSON),
    *Variety,
}


def rule_of(config="", gene="CFTR"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lab.yaml")
        path.write_text(config)
        return load_policy([path] if config else []).rule_for(gene)


def case_of(rule, variant):
    consequence, *words = variant.split()
    flags = {word for word in words if "=" not in word}
    assert flags <= FLAGS
    values = dict(word.split("=") for word in words if "=" in word)
    kind = Kind(consequence)
    variety = next((each for each in Variety if each in flags), None)
    odd = flags & FOR_A_PERSON
    situation = Situation(
        kind=kind,
        splice_region="in_region" in flags,
        nmd="nmd" in flags,
        for_a_person=Note(odd.pop()) if odd else None,
        rank=Rank.MANE_SELECT,
        principal_kind=Kind(values.pop("principal")) if "principal" in values else None,
        missense_somewhere=kind is Kind.MISSENSE or "missense_elsewhere" in flags,
        exonic_somewhere=True,
        null_somewhere=kind is Kind.NULL,
        disrupted_elsewhere="disrupted_elsewhere" in flags,
        principal_splice_region="principal_in_region" in flags,
        peers=frozenset(),
        notes=tuple(note for flag, note in ON_THE_CHOICE.items() if flag in flags),
        variety=variety,
    )
    first, _, last = values.pop("residue", "").partition("-")
    site = Site(
        transcripts=frozenset({"NM_999999" if "other_numbering" in flags else "NM_000492"}),
        residue=int(first) if first else None,
        last_residue=int(last) if last else None,
        hgvsc=values.pop("hgvsc", ""),
        single_aa_deletion="one_residue" in flags,
    )
    if "mitochondrial" in flags:
        rule = scope.without_nuclear_cutoffs(rule)
    if "coding_elsewhere" in flags:
        rule = scope.without_regulation(rule)
    rule = scope.for_change(rule, kind, variety)
    bands = tuple((tool, band_of(rule, tool, score)) for tool, score in values.items())
    notes = tuple(Note(flag) for flag in flags if flag.startswith(("codon_", "unplaced_")))
    return Case(rule, situation, bands, site, notes)


def band_of(rule, tool, score):
    if score in UNUSABLE:
        return UNUSABLE[score]
    scale = Scale(rule.tools[tool], rule.tests_of(tool))
    return scale.combine([scale.read(candidate) for candidate in score.split("&")])


def check(config, table):
    rule = rule_of(config)
    wrong = []
    for row in table.strip().splitlines():
        variant, call = row.split("->")
        case = case_of(rule, variant)
        decision = decide(case)
        assert decision.case is case and decision.rule == rule.name
        assert bool(decision.code) == (decision.status == "met")
        taken = {guard.note: f"({guard.points})" for guard in decision.guards}
        found = {decision.code or str(decision.status)}
        found |= {note + taken.get(note, "") for note in decision.notes}
        if not is_judged(case):
            found.add("unjudged")
        details = {
            "basis=": decision.basis,
            "votes=": "/".join(map(str, decision.votes)),
            "voters=": ",".join(decision.voters),
            "abstained=": ",".join(decision.abstained),
        }
        found |= {key + value for key, value in details.items() if key in call}
        if found != set(call.split()):
            wrong.append(f"{row.strip()}, but got {' '.join(sorted(found))}")
    assert not wrong, "\n".join(wrong)
