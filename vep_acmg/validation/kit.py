"""The validation kit: a VCF of the variants of cases.py, each with the outcome that it must have.

They lie on a contig of their own, and each has one ALT and one transcript. A score is written in
the field that the config names for its tool, or else in the tool's usual one. A tool that has no
field is left out, so a rule that needs it is expected to give `no_score`.
"""

import re
from collections.abc import Iterator
from itertools import chain

from vep_acmg import __version__
from vep_acmg.config.genes import gene_role
from vep_acmg.config.policy import Policy
from vep_acmg.config.schema import FieldSection, ToolSection
from vep_acmg.engine import Engine, GeneCall
from vep_acmg.readers.header import Header
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.conditions import RESIDUE
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.scores.layout import Layout, ScoreField
from vep_acmg.scores.requirements import check_requirements
from vep_acmg.scores.splice_names import names_of_set
from vep_acmg.typed import layout_of_tools
from vep_acmg.validation.cases import CHANGES, Case, RuleCases
from vep_acmg.validation.record import GENERAL_GENE

CONTIG = "kit"  # No real contig, so that these variants are never taken for real ones.
_SPACING = 10
_COLUMNS = (
    *("Allele", "Consequence", "SYMBOL", "Gene", "HGNC_ID", "Feature", "BIOTYPE", "CANONICAL"),
    *("HGVSc", "Protein_position", "Amino_acids"),
)
TAGS = {
    "KIT_CASE": ("1", "String", "What the record tests"),
    "KIT_CODE": ("1", "String", "The expected code"),
    "KIT_POINTS": ("1", "Integer", "The expected points"),
    "KIT_STATUS": ("1", "String", "The expected status"),
    "KIT_TOOL": ("1", "String", "The tool whose cut-off is tested"),
    "KIT_TOOL_CODE": ("1", "String", "That tool's own expected code"),
    "KIT_SCORES": (".", "String", "The scores that the call is expected to quote, by tool"),
    "KIT_INPUT": ("1", "String", "A copy of what was written in each of the fields in KIT_fields"),
}
_ALLELES = {Kind.INFRAME: ("A", "ACTG", "CTG"), Kind.SINGLE_AA_DELETION: ("ACTG", "A", "-")}


def record_id(number: int) -> str:
    return f"kit{number}"


def position_of(number: int) -> int:
    return _SPACING * number


def alleles_of(kind: Kind) -> tuple[str, str, str]:
    """REF, ALT, and the ALT as VEP spells it. Earlier releases' kits are checked by these too."""
    return _ALLELES.get(kind, ("A", "G", "G"))


def kit_lines(policy: Policy) -> list[str]:
    declarations = _declarations(policy)
    header = Header("\n".join([*declarations, "#CHROM"]).encode())
    layout = Layout.of_vcf(header, policy.tools)
    check_requirements(layout, policy)
    engine = Engine(layout_of_tools(policy, layout.fields), policy)
    score_tags = [tag.key for tag in header.tags if tag.key != layout.dialect.key]
    fields = [f"{layout.dialect.key}/{column}" for column in layout.dialect.columns]
    fields += [f"INFO/{key}" for key in score_tags]
    records: list[str] = []
    for gene in (GENERAL_GENE, *sorted(policy.named_genes())):
        maker = RuleCases(gene, engine, layout.fields)
        for case in maker.cases(every_tool=gene == GENERAL_GENE):
            records.append(_record(len(records) + 1, gene, case, maker, layout, score_tags))
    return [
        "##fileformat=VCFv4.2",
        f"##source=vep-acmg {__version__} validation kit. The variants and scores are made up.",
        f"##KIT_records={len(records)}",
        f"##KIT_config_sha256={policy.digest}",
        f"##KIT_fields={'|'.join(fields)}",
        f"##contig=<ID={CONTIG},length={position_of(len(records) + 1)}>",
        *declarations,
        *(_declare(key, *declared) for key, declared in TAGS.items()),
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tKIT",
        *records,
    ]


def _declare(key: str, number: str, kind: str, description: str) -> str:
    return f'##INFO=<ID={key},Number={number},Type={kind},Description="{description}">'


def _declarations(policy: Policy) -> list[str]:
    """A field for each tool: the one that the config names, or else the preferred one."""
    key, columns, tags = "CSQ", list(_COLUMNS), []
    fields = (_field_names(name, tool) for name, tool in policy.tools.items())
    for field in dict.fromkeys(chain(*fields)):
        container, _, name = field.rpartition("/")
        if container == "INFO":
            tags.append(_declare(name, "A", "String", "A made-up score"))
        else:
            key = container or key
            columns.append(name)
    layout = "|".join(dict.fromkeys(columns))
    return [_declare(key, ".", "String", f"Made-up consequences. Format: {layout}"), *tags]


def _field_names(tool_name: str, tool: ToolSection) -> list[str]:
    if tool_name == SPLICE_TOOL and tool.field:
        container, slash, name = tool.field.rpartition("/")
        return [container + slash + each for each in names_of_set(name)]
    match tool.field or next(iter(tool.fields), None):
        case str(name):
            return [name]
        case FieldSection() as spec if spec.largest_of and not spec.packed:
            return spec.largest_of
        case FieldSection(name):
            return [name]
    return []


def _record(
    number: int, gene: str, case: Case, maker: RuleCases, layout: Layout, score_tags: list[str]
) -> str:
    ref, alt, allele = alleles_of(case.kind)
    named_by = vocabulary().columns[gene_role(gene)][0]
    cells = {
        "Allele": allele,
        "Consequence": case.consequence,
        "SYMBOL": GENERAL_GENE,
        named_by: gene,
        "Feature": case.transcript,
        "BIOTYPE": "lncRNA" if case.kind is Kind.NONCODING else "protein_coding",
        "CANONICAL": "YES",
        "HGVSc": case.hgvsc and f"{case.transcript}:{case.hgvsc}",
        "Protein_position": case.values.get(RESIDUE, ""),
        "Amino_acids": CHANGES[case.kind][1],
    }
    info: dict[str, str] = {}
    for tool, value in maker.scores(case).items():
        field = layout.fields[tool]
        texts = _texts(field, value, number, alt, cells["SYMBOL"])
        for place, text in zip(field.places, texts, strict=True):
            if place.field < 0:
                info[place.name] = text
            else:
                cells[place.name] = text.replace("|", "&")
    entry = "|".join(cells.get(name, "") for name in layout.dialect.columns)
    copy = "|".join([entry, *(info.get(key, "").replace("|", "&") for key in score_tags)])
    info[layout.dialect.key] = entry

    label = re.sub(r"[^\w.:+-]", "_", f"{gene}:{case.kind}:{case.label}")
    tags = {"KIT_CASE": label, "KIT_TOOL": case.tool, "KIT_INPUT": copy}
    if call := maker.expected(case):
        tags |= _expectations(call, case.tool)
    info |= {key: tags.get(key) or "." for key in TAGS}
    items = ";".join(f"{key}={each}" for key, each in info.items())
    site = f"{CONTIG}\t{position_of(number)}\t{record_id(number)}\t{ref}\t{alt}"
    return f"{site}\t100\tPASS\t{items}\tGT\t0/1"


def _expectations(call: GeneCall, tested_tool: str) -> dict[str, str]:
    decision, scores = call.decision, call.scores
    return {
        "KIT_CODE": decision.code,
        "KIT_POINTS": str(decision.evidence),
        "KIT_STATUS": decision.status.value,
        "KIT_TOOL_CODE": scores[tested_tool].band.code if tested_tool in scores else "",
        "KIT_SCORES": ",".join(f"{tool}:{s.text}" for tool, s in scores.items() if s.text),
    }


def _texts(field: ScoreField, value: str, number: int, alt: str, symbol: str) -> Iterator[str]:
    """The text for each of the field's places. SpliceAI's four scores take turns at the value."""
    spec = field.spec
    if spec.packed:
        parts = {spec.allele: alt, spec.symbol: symbol}
        parts[spec.largest_of[number % len(spec.largest_of)]] = value
        yield "|".join(parts.get(part, "0.00") for part in spec.packed)
    else:
        count = len(field.places)
        yield from (value if place == number % count else "0.00" for place in range(count))
