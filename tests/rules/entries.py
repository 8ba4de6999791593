"""Builds transcripts, genes, situations and decisions by hand, with no input file."""

from inspect import signature

from msgspec.structs import replace

from vep_acmg.model import Field, Gene, GivenLocus, Variant, columns_by_field
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.decision import Case, Decision, Status
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.traits import Rank, oddities_of, traits_of
from vep_acmg.rules.transcripts import Situation

SELECT = {"mane_select": "MANE_Select"}
PLUS = {"mane_select": "MANE_Plus_Clinical"}
CANONICAL = {"canonical": "YES"}
PICKED = {"picked": "1"}
CONFIGURED = {"vouched": "yes"}
GENERAL = Rule("default", {})

_TRAIT_FIELDS = [
    Field[name.upper()] for name in signature(traits_of).parameters if name != "oddities"
]


def entry(consequence="missense", feature="ENST1", scores=(), is_whole=True, **named):
    """A transcript. Other cells are named as their `Field` is, in lower case."""
    named |= {"consequence": consequence, "feature": feature}
    cells = [named.pop(field.name.lower(), "") for field in Field]
    assert not named
    return from_cells([*cells, *scores], is_whole)


def from_cells(cells, is_whole=True):
    transcript = columns_by_field(len(cells) if is_whole else len(cells) + 1).entry_of(cells)
    keys = (transcript[field] for field in _TRAIT_FIELDS)
    transcript.traits = traits_of(*keys, oddities=oddities_of(transcript))
    return transcript


def gene_of(*transcripts, name="CFTR"):
    return Gene(name, list(transcripts))


def variant_of(*genes, ref="A", alt="C", position=100, index=0, info=None, genotypes=()):
    """`alt` is the record's ALTs, of which this is the one at `index`."""
    locus = GivenLocus("1", ref, alt, info or {}, position, genotypes)
    return Variant(locus, index, alt.split(",")[index], {gene.name: gene for gene in genes}, {})


def situation_of(kind="missense", **changes):
    """An allele in a gene's only transcript, which is MANE Select."""
    plain = Situation(
        kind=Kind(kind),
        splice_region=False,
        nmd=False,
        for_a_person=None,
        rank=Rank.MANE_SELECT,
        principal_kind=None,
        missense_somewhere=kind == "missense",
        exonic_somewhere=kind not in ("intronic", "upstream", "outside"),
        null_somewhere=kind == "null",
        disrupted_elsewhere=False,
        principal_splice_region=False,
        peers=frozenset(),
        notes=(),
    )
    return replace(plain, **changes)


def decision_of(call, kind="missense", *notes, basis="protein", **changes):
    """A decision with these points, or else this status."""
    case = Case(GENERAL, situation_of(kind, **changes), ())
    status, points = (Status.MET, call) if isinstance(call, int) else (Status(call), 0)
    return Decision(case, status, points, basis, notes=frozenset(notes))


def told(decision):
    """Its points or status, and its notes, each with any points that it took away."""
    taken = {guard.note: f"({guard.points})" for guard in decision.guards}
    assert bool(decision.evidence) == (decision.status is Status.MET)
    notes = sorted(note + taken.get(note, "") for note in decision.notes)
    return " ".join([str(decision.evidence or decision.status), *notes])
