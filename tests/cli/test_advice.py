"""Advice names only what would work."""

import pytest
from made_up_files import entry, vcf
from support import ROOT

from vep_acmg.cli.main import COMMANDS

SCORED = vcf(("1 100 G A", entry(PolyPhen="benign(0.002)")), more=["CADD_PHRED", "PolyPhen"])


@pytest.mark.parametrize("command", ["annotate", "table", "report", "explain GENE1"])
def test_an_empty_tool_is_not_advised(cli, tmp_path, command):
    (tmp_path / "in.vcf").write_bytes(SCORED)
    name, *rest = command.split()
    advice = cli(name, "in.vcf", *rest, expect=2).err
    assert "--tools PolyPhen2" in advice and "CADD" not in advice


def test_compare_is_not_advised_an_option_that_it_lacks(cli, tmp_path):
    (tmp_path / "in.vcf").write_bytes(SCORED)
    advice = cli("compare", "in.vcf", "--new", "default", expect=2).err
    assert "--scores" in advice and "--tools" not in advice


@pytest.mark.parametrize("command", ["annotate", "inspect"])
def test_no_tool_is_advised_in_place_of_one_that_a_gene_needs(cli, tmp_path, command):
    (tmp_path / "in.vcf").write_bytes(SCORED)
    (tmp_path / "lab.yaml").write_text("genes: {MYH7: {consensus: {tools: [REVEL], min_votes: 1}}}")
    result = cli(command, "in.vcf", "-c", "lab.yaml", expect=2 if command == "annotate" else 0)
    assert "--scores" in result.out + result.err and "--tools" not in result.out + result.err


@pytest.mark.parametrize("command", ["annotate", "inspect"])
def test_veps_options_are_not_advised_for_another_annotator(cli, command):
    path = ROOT / "tests/cases/annovar/one-block-per-alt/input.vcf"
    result = cli(command, path, "--tools", "ESM1b", expect=2 if command == "annotate" else 0)
    assert "--scores" in result.out + result.err and "VEP" not in result.out + result.err


@pytest.mark.parametrize(
    ("kind", "value", "is_blamed"), [("Float", 250, False), ("Integer", 0, True)]
)
def test_type_integer_is_blamed_only_where_it_is_the_cause(cli, tmp_path, kind, value, is_blamed):
    declared = f'##INFO=<ID=REVEL,Number=A,Type={kind},Description="REVEL">\n#CHROM'
    text = vcf(("1 100 G A", entry())).decode().replace("#CHROM", declared)
    (tmp_path / "in.vcf").write_text(f"{text.rstrip()};REVEL={value}\n")
    warnings = cli("annotate", "in.vcf").err
    assert f"the first is '{value}' at 1:100" in warnings
    assert ("Type=Integer" in warnings) is is_blamed


@pytest.mark.parametrize("word", ["--gene=\udce9", "--change=\udce9", "CADD=\udce9"])
def test_a_word_in_another_encoding_is_an_error(cli, word):
    assert "error" in cli("judge", "REVEL=0.5", word, expect=2).err


@pytest.mark.parametrize(
    "table",
    [
        "Chr Start End Ref Alt Func.refGene Gene.refGene ExonicFunc.refGene AAChange.refGene "
        "CADD_phred VEST4_score\n"
        "1 100 100 G A exonic GENE1 nonsynonymous_SNV GENE1:NM_1:exon2:c.G100A:p.A34T . 0.9\n",
        "#Uploaded_variation Location Allele Feature Consequence SYMBOL CADD_PHRED VEST4_score\n"
        "v1 1:100 A ENST01 missense_variant GENE1 - 0.9\n",
    ],
)
def test_a_tables_empty_tool_is_not_advised(cli, tmp_path, table):
    (tmp_path / "in.txt").write_text(table.replace(" ", "\t"))
    advice = cli("annotate", "in.txt", expect=2).err
    assert "--tools VEST4" in advice and "CADD" not in advice


def test_help_groups_the_commands_and_a_bare_call_says_where_to_start(cli):
    text = cli("--help").out
    order = "everyday", "  annotate", "validation commands", "  compare", "statistics", "  combine"
    assert sorted(order, key=text.index) == list(order)
    assert "Start with `vep-acmg inspect FILE`" in cli(expect=2).err


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(cli, command):
    assert cli(command, "--help").out.startswith(f"usage: vep-acmg {command} ")
