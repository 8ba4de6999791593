from hashlib import sha256
from pathlib import Path

import openpyxl
import pytest

from vep_acmg.io import sheets


def rows_of(name):
    heading, *rows = openpyxl.load_workbook(name)["Variants"].rows
    return [{top.value: cell for top, cell in zip(heading, row, strict=True)} for row in rows]


def test_a_case_has_its_rows_a_frozen_heading_filters_and_its_provenance(cli, case):
    cli("table", *case, "--with", "gnomADe_AF", "-o", "case.xlsx")
    book = openpyxl.load_workbook("case.xlsx")
    sheet, facts = book["Variants"], dict(book["Provenance"].values)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", sheet.dimensions)
    rows = rows_of("case.xlsx")
    assert set(rows[0]) == {
        *cli("table", *case, "--with", "gnomADe_AF").rows[0],
        "Checked",
        "Variant",
    }
    assert {name: cell.value for name, cell in rows[3].items()}.items() >= {
        "Name": "NM_000492.4(CFTR):c.748G>A (p.Gly250Ser)",
        "Build": "GRCh38",
        "MANE": "NM_000492.4",
        "POS": 117540000,
        "Code": "PP3_Strong",
        "Points": 4,
        "REVEL_value": 0.951,
        "gnomADe_AF": 1.2e-05,
        "proband_GT": "het (0/1)",
    }.items()
    assert "GBA1 (listed as GBA)" in facts["Gene list"] and "proband" in facts["Sample"]


def test_it_opens_on_the_call_and_its_words_with_the_rest_grouped(cli, case):
    cli("table", *case, "-o", "case.xlsx")
    sheet = openpyxl.load_workbook("case.xlsx")["Variants"]
    spans = [each for each in sheet.column_dimensions.values() if each.hidden]
    assert all(each.outlineLevel == 1 for each in spans)
    hidden = {place for each in spans for place in range(each.min, each.max + 1)}
    assert " ".join(cell.value for cell in sheet[1] if cell.column not in hidden) == (
        "Name SYMBOL Review Code Points Status FILTER proband_GT mother_GT father_GT "
        "Reason Check Variant Consequence Sentence"
    )
    assert sheet.row_dimensions[4].height > 45  # USH2A's long instruction.
    assert {str(each.sqref)[0] for each in sheet.conditional_formatting} == {"C", "G"}


def test_chosen_columns_are_all_shown(cli, case):
    cli("table", *case, "--columns", "POS,REVEL,Notes", "-o", "case.xlsx")
    columns = openpyxl.load_workbook("case.xlsx")["Variants"].column_dimensions
    assert not any(each.hidden for each in columns.values())


@pytest.mark.parametrize("is_annotated", [False, True])
def test_the_provenance_has_veps_version_and_each_file(cli, write_vcf, is_annotated):
    vcf = write_vcf([{"REVEL": "0.9", "Amino_acids": "R/W", "Protein_position": "50"}])
    line = '##VEP="v115.2" time="now" cache="/home/someone/homo_sapiens/115_GRCh38" dbSNP="156"'
    vcf.write_text(vcf.read_text().replace("##contig", f"{line}\n##contig"))
    scores = Path("lab.csv")
    scores.write_text("gene,change,REVEL\nGENE1,p.Arg50Trp,0.7\n")
    options = ["--scores", scores]
    if is_annotated:
        cli("annotate", vcf, *options, "-o", vcf := "tagged.vcf")
    cli("table", vcf, *([] if is_annotated else options), "-o", "out.xlsx")
    facts = dict(openpyxl.load_workbook("out.xlsx")["Provenance"].values)
    assert facts["Annotator"] == "VEP v115.2 (cache 115_GRCh38)"
    start = f"lab.csv (REVEL, {scores.stat().st_size} bytes, fingerprint "
    assert facts["Score file"].startswith(start + sha256(scores.read_bytes()).hexdigest()[:8])


def test_text_stays_text(cli, write_vcf):
    texts = ["=1+1", "{=A1}", "MARCH1", "3/4", "007", "12E3", "1e999", "1" * 18, "<r>a&b</r>"]
    vcf = write_vcf(*([{"REVEL": "0.9", "SYMBOL": text, "X": text}] for text in texts))
    cli("table", vcf, "--with", "X", "-o", "OUT.XLSX")
    for column in ("SYMBOL", "X"):
        cells = [row[column] for row in rows_of("OUT.XLSX")]
        assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]


def test_a_cell_over_the_limit_says_that_it_is_cut(cli, write_vcf):
    vcf = write_vcf([{"REVEL": "0.9", "X": "A" * 40_000}])
    assert "cells cut" in cli("table", vcf, "--with", "X", "-o", "out.xlsx").err
    text = rows_of("out.xlsx")[0]["X"].value
    assert len(text) == 32_767 and "[cut here" in text


@pytest.mark.parametrize(("limit", "value"), [("MOST_ROWS", 11), ("MOST_COLUMNS", 20)])
def test_a_table_too_big_for_a_sheet_is_refused(cli, example, monkeypatch, limit, value):
    monkeypatch.setattr(sheets, limit, value)
    Path("out.xlsx").write_text("earlier")
    assert "a sheet holds" in cli("table", example, "-o", "out.xlsx", expect=2).err
    assert Path("out.xlsx").read_text() == "earlier"


def test_no_rows_give_a_heading(cli, write_vcf):
    cli("table", write_vcf(), "-o", "out.xlsx")
    assert rows_of("out.xlsx") == []


@pytest.mark.parametrize("options", [["a.xlsx", "--format", "tsv"], ["a.tsv", "--format", "xlsx"]])
def test_a_name_that_promises_another_format_is_refused(cli, example, options):
    assert "what its name says" in cli("table", example, "-o", *options, expect=2).err


@pytest.mark.parametrize(
    "command",
    [
        "compare --new clingen-vcep --changes changes.xlsx",
        "compare --new clingen-vcep -o summary.txt.gz",
        "explain CFTR -o why.docx",
        "report -o case.PDF",
        "table -o case.tsv.zst",
        "annotate -o tagged.vcf.bz2",
    ],
)
def test_text_is_not_written_under_the_name_of_a_format_that_is_not_text(cli, example, command):
    name, *options = command.split()
    suffix = Path(options[-1]).suffix
    assert f"not {suffix}" in cli(name, example, *options, expect=2).err
    assert not Path(options[-1]).exists()
