"""`judge --table`. REVEL earns PP3 from 0.644, 0.773 and 0.932, and BP4 up to 0.29 and 0.183."""

import csv
import random
import re
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from support import DATA, needs_data

from vep_acmg import DataError, UsageError, judge_scores, judge_table, load_config

ADDED = ["Call", "Call_points", "Call_status", "Call_rule", "Call_notes"]
WORDS = ["Reason", "Sentence", "Check", "Problem"]


@pytest.fixture
def judge(cli):
    def call(text, *options, expect=0):
        Path("in.csv").write_text(text)
        return cli("judge", "--table", "in.csv", *options, expect=expect)

    return call


def column(rows, name):
    return [row[name] for row in rows]


def one_row(policy=None, **cells):
    return judge_table([{"gene": "CFTR", "change": "G250S", **cells}], policy).rows[0]


def test_every_row_and_column_comes_back(judge):
    result = judge(
        "My list\nid;Gene Symbol;Protein change;revel score;Code;Reason\n"
        '007;cftr;G250S;0,951;PP3;"a;\nb"\n=1+1;PCSK9;p.(Arg46Leu);0,25;bp4;\n8;TTN;R5W;;;\n'
    )
    own = ["id", "Gene Symbol", "Protein change", "revel score", "Code", "Reason"]
    assert list(result.rows[0]) == [*own, *ADDED, "Agrees", "Call_Reason", *WORDS[1:]]
    assert column(result.rows, "id") == ["007", "'=1+1", "8"]
    assert column(result.rows, "Reason") == ["a; b", "", ""]
    assert column(result.rows, "Call") == ["PP3_Strong", "BP4_Supporting", ""]
    assert column(result.rows, "Call_points") == ["4", "-1", ""]
    assert column(result.rows, "Agrees") == ["direction", "yes", ""]
    assert "CFTR p.Gly250Ser" in result.rows[0]["Sentence"]
    assert "yes 1 50.0% direction 1 50.0% no 0 0.0%" in " ".join(result.err.split())


@pytest.mark.parametrize(
    ("revel", "cells", "agrees"),
    [
        *((0.7, {"code": code}, "yes") for code in ("PP3", "pp3_supp", "PP3 (Supporting)", "+1")),
        *((0.95, {"code": code}, "yes") for code in ("PP3 (strong)", "PP3-Str", "PM2, PP3_Strong")),
        *((0.1, {"code": code}, "yes") for code in ("BP4_moderate", "BP4: mod.", "-2")),
        *((0.5, {"code": code}, "yes") for code in ("none", "None", "not met", "PP3_NotMet", 0)),
        *((0.5, {"code": code}, "yes") for code in ("No evidence", "PM2_Supporting; PS3")),
        *((0.5, {"code": code}, None) for code in ("", None, float("nan"), "NA", "-")),
        (0.95, {"code": "PP3"}, "direction"),
        (0.95, {"code": "BP4"}, "no"),
        (0.95, {"code": "none"}, "no"),
        (0.5, {"code": "PP3"}, "no"),
        (0.95, {"code": "PP3", "strength": "strong"}, "yes"),
        (0.1, {"code": "BP4", "points": 2.0}, "yes"),
        (0.1, {"code": "BP4_Moderate", "points": -3}, "direction"),
        (0.5, {"code": "PP3", "strength": "Not met"}, "yes"),
        (0.5, {"code": "none", "points": 0.0}, "yes"),
    ],
)
def test_earlier_calls(revel, cells, agrees):
    row = one_row(REVEL=revel, **cells)
    assert (row["Agrees"], row["Problem"]) == (agrees, None)


def test_moderate_agrees_with_three_points():
    row = one_row(load_config("bergquist2025"), REVEL=0.9, code="PP3_Moderate")
    assert (row["Call_points"], row["Agrees"]) == (3, "yes")


@pytest.mark.parametrize(
    "cells",
    [
        *({"code": code} for code in ("PP3_S", "maybe", "PP3, BP4", "Strong", "PM2 PP3", "PP3?")),
        {"code": "PP3_Strong", "points": 1},
        {"code": "none", "strength": "Strong"},
    ],
)
def test_an_unreadable_earlier_call_is_not_guessed(cells):
    row = one_row(REVEL=0.95, **cells)
    assert (row["Call"], row["Agrees"]) == ("PP3_Strong", None)
    assert "earlier call is not read" in row["Problem"]


def test_a_bad_row_loses_no_other(judge):
    bad = ["BRAC1,R5W,0.7", "CFTR,what,0.7", "CFTR,R5W,7", "CFTR,c.5A>G,0.7", ",R5W,0.7"]
    text = "\n".join(["gene,change,REVEL", "CFTR,R5W,0.7", *bad, "MYH7,R5W,0.95"])
    result = judge(text, "-c", "clingen-vcep", expect=1)
    assert column(result.rows, "Call") == ["PP3_Supporting", *[""] * 5, "PP3_Supporting"]
    assert "Agrees" not in result.rows[0] and "2 of 7 rows are judged" in result.err
    for line, row in enumerate(result.rows[1:-1], 3):
        assert f"line {line}: {row['Problem'][:20]}" in result.err
        assert row["Problem"].startswith("not judged") and not row["Sentence"]


def test_columns_that_look_like_a_tool_are_named(judge):
    result = judge(
        "gene,change,REVEL,REVEL_rankscore,BayesDel_addAF,SplicAI,age\nTTN,R5W,.7,1,1,1,1"
    )
    for name in "REVEL_rankscore", "BayesDel_addAF", "SplicAI":
        assert f"'{name}' looks like" in result.err
    assert "'age'" not in result.err and result.rows[0]["Call"] == "PP3_Supporting"
    assert "'CADD_raw' looks like CADD" in judge("gene,CADD_raw\nTTN,1", expect=1).err
    assert "are both REVEL" in judge("gene,REVEL,REVEL_score\nTTN,1,0", expect=1).err
    assert "uses REVEL, which has no column" in judge("gene,CADD\nTTN,1").err


def test_a_change_in_two_columns():
    def row(**cells):
        return judge_table([{"gene": "MYH7", "REVEL": 0.95, **cells}]).rows[0]

    names = {"HGVSc": "NM_000257.4:c.148C>T", "HGVSp": "NP_000248.2:p.Arg50Trp"}
    assert "NM_000257.4(MYH7):c.148C>T (p.Arg50Trp)" in row(**names)["Sentence"]
    assert row(change="R50W", HGVSp="p.Arg50Trp")["Call"] == "PP3_Strong"
    assert row(change="c.148C>T", HGVSp="p.Arg50Ter")["Call"] is None
    assert "two changes" in row(change="R50W", HGVSp="p.Arg51Trp")["Problem"]
    assert "two genes" in row(change="R50W", hgnc_id=1100)["Problem"]
    assert row(change="R50W", hgnc_id=7577.0)["Call"] == "PP3_Strong"


@pytest.mark.parametrize("suffix", ["tsv", "xlsx"])
def test_a_table_is_judged_again(judge, cli, suffix):
    text = "gene;change;REVEL;BayesDel;code;points;Reason;Call\nSEPT9;R5W;0.9;-0,5;PP3;+2;=A1;het\n"
    first = judge(text)
    judge(text, "-c", "bergquist2025", "-o", f"once.{suffix}")
    again = cli("judge", "--table", f"once.{suffix}")
    assert again.out == first.out and "judged before" in again.err
    assert (again.rows[0]["Call"], again.rows[0]["Call_Call"]) == ("het", "PP3_Moderate")
    assert again.rows[0]["Agrees"] == "yes"


def test_a_workbook_keeps_text_as_text(judge):
    judge("gene,change,REVEL,id,note\nCFTR,R5W,0.70,007,=1+1\n", "-o", "out.xlsx")
    _, row = openpyxl.load_workbook("out.xlsx").worksheets[0].iter_rows(max_col=7)
    assert [cell.value for cell in row[2:]] == ["0.70", "007", "=1+1", "PP3_Supporting", 1]
    assert row[4].data_type == "s"


def test_slips_in_the_options(judge, cli):
    text = "gene,change,REVEL\nCFTR,R5W,0.7\n"
    Path("in.tsv").write_text(text)
    assert "would be lost" in cli("judge", "--table", "in.tsv", "-o", "in.tsv", expect=2).err
    for options in ["REVEL=0.5"], ["--gene", "TTN"], ["--json"], ["-o", "out.csv"]:
        judge(text, *options, expect=2)
    cli("judge", "REVEL=0.5", "-o", "out.tsv", expect=2)


def test_the_api_gives_the_calls_of_judge_scores():
    chance, policy = random.Random(1), load_config("clingen-vcep")
    rows = [
        {
            "gene": chance.choice(["MYH7", "BRCA1", "TP53", "PAH", "CFTR"]),
            "change": f"R{chance.randint(2, 1800)}{chance.choice('WQ*')}",
            **{tool: chance.choice([None, chance.random()]) for tool in ("REVEL", "SpliceAI")},
        }
        for _ in range(100)
    ]
    for row, judged in zip(rows, judge_table(iter(rows), policy).rows, strict=True):
        scores = {tool: row[tool] for tool in ("REVEL", "SpliceAI")}
        alone = judge_scores(scores, row["gene"], change=row["change"], policy=policy)
        assert row.items() <= judged.items()
        expected = alone.code, alone.status, alone.reason, alone.sentence
        assert tuple(map(judged.get, ("Call", "Call_status", "Reason", "Sentence"))) == expected
    assert judge_table([]).rows == []
    with pytest.raises(UsageError, match="DataFrame"):
        judge_table({"gene": ["TTN"]})
    with pytest.raises(DataError, match="no column of a tool"):
        judge_table([{"gene": "TTN"}])


def test_a_change_gives_one_result_in_any_spelling():
    chance = random.Random(2)
    acids = {"Arg": "R", "Trp": "W", "Met": "M", "Ter": "*", "Gly": "G", "Sec": "U"}
    for _ in range(200):
        before, after = chance.choices([*acids], k=2)
        at = chance.choice([1, 2, 50])
        names = [f"p.{before}{at}{after}", f"p.({before}{at}{after})"]
        names.append(f"p.{acids[before]}{at}{acids[after]}")
        rows = [one_row(change=name, REVEL=0.95) | {"change": ""} for name in names]
        assert rows[0] == rows[1] == rows[2]


def test_a_spreadsheets_error_is_quoted_as_it_is():
    assert "REVEL=#DIV/0! is no score" in one_row(REVEL="#DIV/0!")["Problem"]


def test_a_data_frame():
    pandas = pytest.importorskip("pandas")
    cells = {"gene": ["CFTR", "TTN"], "change": ["R5W", None], "code": ["PP3", pandas.NA]}
    frame = pandas.DataFrame({**cells, "REVEL": pandas.Series([0.644, None], dtype="float32")})
    table = judge_table(frame)
    assert column(table.rows, "Call_status") == ["met", "no_score"]
    assert table.agreement == {"yes": 1, "direction": 0, "no": 0}


@needs_data
def test_the_curations_of_expert_panels(cli):
    """An independent reading of the specifications agrees on 203, and the general rule on half."""
    path = DATA / "later_curations.tsv"
    with path.open() as file:
        curated = list(csv.DictReader(file, delimiter="\t"))
    rows = cli("judge", "--table", path, "-c", "clingen-vcep").rows
    assert column(rows, "change") == column(curated, "change") and len(rows) == 224
    assert Counter(column(rows, "Agrees"))["yes"] >= 203
    for row in rows:
        is_same = (row["Call"].removesuffix("_Supporting") or "none") == row["code"]
        assert is_same == (row["Agrees"] == "yes")
        assert {row["Call"][:3], row["code"][:3]} != {"PP3", "BP4"}
    assert 100 <= judge_table(curated).agreement["yes"] <= 124


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("CFTR,G250S,0,951,PP3", "5 cells for 4 columns"),  # Not a REVEL of 0.
        ("CFTR,G250S,0,951,", "5 cells for 4 columns"),
        ('CFTR,"G250S,0.951,PP3', "broken quotes"),
        ('CFTR,"G250S"x,0.951,PP3', "broken quotes"),
    ],
)
@pytest.mark.parametrize("last_code", ["BP4", '"BP4"'])
def test_a_line_that_cannot_be_split_loses_no_other(judge, line, cause, last_code):
    lines = ["gene,change,REVEL,code", "CFTR,G250S,0.7,PP3", line, f"TTN,R5W,0.25,{last_code}"]
    result = judge("\n".join([*lines, line]), expect=1)
    assert column(result.rows, "Call") == ["PP3_Supporting", "", "BP4_Supporting", ""]
    kept = line.replace(',"', ",'\"")  # As all text is guarded for a spreadsheet.
    assert column(result.rows, "gene") == ["CFTR", kept, "TTN", kept]
    assert [cause in each for each in column(result.rows, "Problem")] == [False, True] * 2
    assert "2 of 4 rows are judged" in result.err
    assert re.search(f"in.csv, lines? 3.*: not judged: {cause}", result.err)
    again = judge(result.out, expect=1)
    assert column(again.rows, "Call") == column(result.rows, "Call")
    assert column(again.rows, "gene") == column(result.rows, "gene")


def test_lines_are_counted_past_a_broken_one_and_a_cell_of_two_lines(judge):
    text = 'gene,REVEL,note\nCFTR,0.7,"a\nTTN,0.25,"b\nc"\nTTN,0.25,"d\ne",f\nCFTR,0.7,\n'
    result = judge(text, expect=1)
    assert column(result.rows, "Call") == ["", "BP4_Supporting", "", "PP3_Supporting"]
    assert result.rows[2]["gene"] == 'TTN,0.25,\'"d e",f'
    assert "line 2: not judged: broken quotes" in result.err
    assert "line 5: not judged: 4 cells for 3 columns" in result.err


def test_a_comma_at_the_end_of_a_line_is_no_fault(judge):
    assert column(judge("gene,REVEL,SpliceAI\nCFTR,0.7,0,\n").rows, "Call") == ["PP3_Supporting"]


def test_a_header_with_broken_quotes_is_refused(judge):
    assert "line 1: broken quotes" in judge('gene,"REVEL\nCFTR,0.7\n', expect=1).err


@pytest.mark.parametrize(
    ("deltas", "call"),
    [("0 0 0 0.9", "PP3_Supporting"), ("0 0.01 0 0", "BP4_Moderate"), ("0 0 0 NA", None)],
)
def test_spliceais_four_columns_are_read(deltas, call):
    names = ["DS_AG", "SpliceAI_pred_DS_AL", "Donor gain", "DS_DL"]
    assert one_row(REVEL="0.05", **dict(zip(names, deltas.split(), strict=True)))["Call"] == call


def test_a_transcript_under_another_heading_is_not_taken_for_the_panels():
    row = {"gene": "BRCA1", "change": "W1837G", "BayesDel": "0.53", "SpliceAI": "0"}
    panels = load_config("clingen-vcep")
    for transcript, status in ("NM_007294.4", "met"), ("NM_007300.4", "manual_review"):
        assert (
            one_row(panels, **row, **{"Transcript (RefSeq)": transcript})["Call_status"] == status
        )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("c.748+1G>A (p.Gly250Ser)", "not within the coding sequence"),
        ("c.-5G>A (p.Gly250Ser)", "not within the coding sequence"),
        ("c.748del (p.Gly250Ser)", "changes the length"),
        ("c.748G>A (p.Gly25Ser)", "in codon 250"),
        ("c.748G>A (p.Trp250Cys)", "cannot make that change"),
        ("G0S", "numbered from 1"),
    ],
)
def test_a_name_that_no_variant_can_have_gets_no_call(change, reason):
    row = one_row(change=change, REVEL="0.05")
    assert row["Call"] is None
    assert reason in row["Problem"]


@pytest.mark.parametrize(
    ("change", "consequence"), [("c.748+1G>A (p.=)", ""), ("c.749-2A>G", "intron_variant")]
)
def test_a_splice_site_gets_no_bp4_whatever_else_is_typed(change, consequence):
    row = one_row(change=change, consequence=consequence, SpliceAI="0.05")
    assert row["Call"] is None
    assert "null variant" in row["Sentence"]


def test_a_column_of_proteins_is_read_beside_the_c_names(judge):
    result = judge(
        "Gene,cDNA,Protein,REVEL,SpliceAI\nCFTR,c.748G>A,p.Gly250Ser,0.95,0\n"
        "CFTR,c.748+10G>A,p.?,,0\nCFTR,c.748+10G>A,NP_000483.3:p.(?),,0.5\n"
    )
    assert column(result.rows, "Call") == ["PP3_Strong", "BP4_Supporting", "PP3_Supporting"]
    assert one_row(REVEL=0.95, Protein="NP_000483.3")["Call"] == "PP3_Strong"


@pytest.mark.parametrize(
    ("heading", "cell", "agrees"),
    [
        ("Strength applied", "Strong", "direction"),
        ("PP3/BP4 strength", "Moderate", "direction"),
        ("PP3 strength", "Strong", "direction"),
        ("Final points", "2", "direction"),
        ("Met?", "No", "no"),
        ("Applied", "FALSE", "no"),
        ("Status", "Not Met", "no"),
        ("Criterion met", "Yes", "yes"),
        ("BP4 met", "No", "yes"),
        ("PM2 strength", "Moderate", "yes"),
        ("Conservation level", "Moderate", "yes"),
        ("Status", "Reported", "yes"),
    ],
)
def test_a_column_that_qualifies_the_earlier_code_is_read(heading, cell, agrees):
    assert one_row(REVEL=0.7, code="PP3", **{heading: cell})["Agrees"] == agrees


@pytest.mark.parametrize("word", ["Splice_Site", "Silent", "splicing"])
@pytest.mark.parametrize("other", ["nonsynonymous SNV", "neutral"])
def test_a_row_that_says_otherwise_is_not_taken_to_be_missense(word, other):
    table = judge_table([{"gene": "CFTR", "REVEL": 0.25, "ExonicFunc": c} for c in (word, other)])
    assert column(table.rows, "Call") == [None, "BP4_Supporting"]
    assert word in table.rows[0]["Problem"]


@pytest.mark.parametrize("word", ["Nonsense_Mutation", "Frame_Shift_Ins", "Translation_Start_Site"])
def test_a_null_variant_in_a_mafs_words_gets_no_code(word):
    (row,) = judge_table([{"gene": "CFTR", "REVEL": 0.25, "Variant_Classification": word}]).rows
    assert (row["Call"], row["Call_status"]) == (None, "not_applicable")


@pytest.mark.parametrize("heading", ["consequence", "ExonicFunc.refGene"])
@pytest.mark.parametrize(
    ("word", "call"),
    [
        ("nonsynonymous SNV", "PP3_Strong"),
        ("nonsynonymous_SNV", "PP3_Strong"),
        ("Non synonymous SNV", "PP3_Strong"),
        ("synonymous SNV", "BP4_Supporting"),
        ("synonymous_SNV", "BP4_Supporting"),
        ("intronic", "BP4_Supporting"),
        *((word, None) for word in ("stopgain", "stoploss", "startloss", "UTR5")),
        ("missense/stopgain", None),
        *((word, None) for word in ("frameshift deletion", "nonframeshift insertion")),
    ],
)
def test_annovars_consequences_are_understood(heading, word, call):
    (row,) = judge_table([{"gene": "CFTR", heading: word, "REVEL": 0.95, "SpliceAI": 0.01}]).rows
    assert (row["Call"], row["Problem"]) == (call, None)
    assert judge_scores({"REVEL": 0.95, "SpliceAI": 0.01}, consequence=word).code == call


@pytest.mark.parametrize(
    ("change", "consequence", "call"),
    [
        ("p.G250S", "nonframeshift substitution", "BP4_Moderate"),
        ("c.748_749delinsTC p.G250S", "protein_altering_variant", "BP4_Moderate"),
        ("p.G250del", "nonframeshift deletion", "PP3_Moderate"),
        ("c.748_753delinsTCA", "nonframeshift substitution", "PP3_Moderate"),
        ("c.748_749delinsTC", "nonframeshift substitution", None),
        ("p.G250S", "nonframeshift deletion", None),
        ("p.G250=", "inframe_insertion", None),
        ("c.748G>A", "inframe_deletion", None),
        ("c.743+50G>A", "inframe_deletion", None),
        ("c.743+50G>A", "synonymous SNV", None),
        ("c.*20G>A", "synonymous_variant", None),
        ("c.-20G>A", "intronic", None),
    ],
)
def test_a_consequence_does_not_take_a_change_to_another_rule(change, consequence, call):
    """ABCA4's panel judges missense changes by REVEL, and in-frame or silent ones by CADD."""
    cells = {"gene": "ABCA4", "change": change, "consequence": consequence}
    scores = {"REVEL": 0.01, "CADD": 30, "SpliceAI": 0.01}
    (row,) = judge_table([cells | scores], load_config("clingen-vcep")).rows
    assert row["Call"] == call
    assert call or "cannot be" in row["Problem"]


@pytest.mark.parametrize(
    ("protein", "call"),
    [(":p.G250S", "no_score"), ("", "manual_review"), (":p.G250_A251delinsSV", "met")],
)
def test_annovars_mnv_is_judged_by_its_protein_change(cli, protein, call):
    keys = (f"{key}.refGene" for key in ("Func", "Gene", "ExonicFunc", "AAChange"))
    header = ["Chr", "Start", "End", "Ref", "Alt", *keys, "REVEL_score", "CADD_phred"]
    change = f"ABCA4:NM_000350:exon7:c.750_751delinsTC{protein}"
    row = ["1", "100", "101", "GG", "TC", "exonic", "ABCA4", "nonframeshift substitution", change]
    Path("multianno.txt").write_text("\t".join(header) + "\n" + "\t".join([*row, ".", "30\n"]))
    (judged,) = cli("annotate", "multianno.txt", "-c", "clingen-vcep").rows
    assert judged["ACMG_STATUS"] == call


@pytest.mark.parametrize(
    ("gene", "protein", "call"),
    [("CFTR", "G250S", "PP3_Strong"), ("CFTR", "M1V", None), ("MT-ND1", "G250S", None)],
)
def test_annovars_gene_and_changes_are_heeded(gene, protein, call):
    row = {"Gene.refGene": gene, "ExonicFunc.refGene": "nonsynonymous SNV", "REVEL": 0.95}
    row["AAChange.refGene"] = f"{gene}:NM_1:exon1:c.A1G:p.{protein}"
    assert column(judge_table([row]).rows, "Call") == [call]


def test_annovars_upstream_is_judged_where_a_rule_covers_it():
    policy = load_config("villani-regulatory")
    assert judge_scores({"CADD": 20}, consequence="upstream", policy=policy).code == "PP3_Moderate"


@pytest.mark.parametrize(
    ("region", "effect", "change", "call"),
    [
        ("exonic", "nonsynonymous SNV", "", "BP4_Supporting"),
        ("exonic", "nonsynonymous SNV", "G250S", "BP4_Supporting"),
        ("exonic;splicing", "nonsynonymous SNV", "", None),
        ("exonic;splicing", "nonsynonymous SNV", "G250S", None),
        ("exonic", "unknown", "", None),
        ("splicing", ".", "", None),
    ],
)
def test_annovars_region_and_effect_are_read_together(region, effect, change, call):
    cells = [(region, effect, change), ("intronic", ".", ""), ("exonic", "stopgain", "")]
    names = "Func.refGene", "ExonicFunc.refGene", "change"
    rows = [dict(zip(names, each, strict=True), gene="CFTR", REVEL=0.25) for each in cells]
    assert column(judge_table(rows).rows, "Call") == [call, None, None]


@pytest.mark.parametrize(
    ("heading", "scores", "calls"),
    [
        ("SpliceAI", [1, 80, 0], [None, None, "BP4_Supporting"]),
        ("SpliceAI", [0.5, 3, "80%"], [None, None, None]),
        ("SpliceAI (%)", [1, 0], [None, "BP4_Supporting"]),
        ("SpliceAI", [1, 0.5, 0.3, 80], [*["PP3_Supporting"] * 3, None]),
    ],
)
def test_one_percent_is_not_a_score_of_one(heading, scores, calls):
    rows = judge_table([{"gene": "CFTR", "REVEL": 0.25, heading: each} for each in scores]).rows
    assert column(rows, "Call") == calls
    assert calls[0] or f"may mean {scores[0]}%" in rows[0]["Problem"]


def test_a_bare_decimal_comma_in_a_short_row_is_not_a_score_of_zero(judge):
    text = "gene,change,REVEL score,Seen,Lab\nCFTR,G250S,0,95\nCFTR,G250S,0.95,3,A\n"
    rows = judge(text, expect=1).rows
    assert column(rows, "Call") == ["", "PP3_Strong"]
    assert "0,95 may be one number" in rows[0]["Problem"]


def test_a_proteins_id_in_a_column_of_its_own_is_heeded():
    policy = load_config("clingen-vcep")
    cells = {"gene": "BRCA1", "BayesDel": 0.53, "SpliceAI": 0}
    named = one_row(policy, change="NP_009228.2:p.Trp1837Gly", **cells)
    beside = one_row(policy, change="p.Trp1837Gly", Accession="NP_009228.2", **cells)
    assert [beside[name] for name in ADDED] == [named[name] for name in ADDED]
    assert one_row(policy, change="W1837G", UniProt="P38398", **cells)["Call"] == "PP3_Supporting"
    assert "P38398-3" in one_row(policy, change="W1837G", UniProt="P38398-3", **cells)["Problem"]


@pytest.mark.parametrize("heading", ["Splicing", "SplcieAI"])
def test_each_column_said_to_look_like_spliceai_bars_bp4(heading):
    assert one_row(REVEL=0.25, **{heading: 0.9})["Call"] is None
    assert one_row(REVEL=0.25, **{heading: 0.01})["Call"] == "BP4_Supporting"


def test_a_transcript_that_the_mane_list_gives_to_another_gene_is_refused(judge):
    Path("mane.txt").write_text(
        "#NCBI_GeneID\tEnsembl_Gene\tHGNC_ID\tsymbol\tRefSeq_nuc\tEnsembl_nuc\tMANE_status\n"
        "GeneID:1080\tENSG00000001626.18\tHGNC:1884\tCFTR\tNM_000492.4\tENST00000003084.11"
        "\tMANE Select\n"
    )
    rows = judge(
        "gene,transcript,change,REVEL\nPCSK9,NM_000492.3,G250S,0.7\n"
        "PCSK9,ENST00000003084,G250S,0.7\nCFTR,NM_000492.4,G250S,0.7\n"
        "HGNC:1884,NM_000492,G250S,0.7\n",
        *("--mane", "mane.txt"),
        expect=1,
    ).rows
    assert column(rows, "Call") == ["", "", "PP3_Supporting", "PP3_Supporting"]
    assert "is a transcript of CFTR, not of PCSK9" in rows[0]["Problem"]


@pytest.mark.parametrize("heading", ["Gene.refGene", "Name"])
def test_a_row_with_the_base_c_is_not_taken_for_the_header(judge, heading):
    rows = judge(f"Ref,Alt,{heading},REVEL_score\nT,C,CFTR,0.95\n").rows
    assert column(rows, "Call") == ["PP3_Strong"]


@pytest.mark.parametrize("region", ["exonic;splicing", r"exonic\x3bsplicing"])
@pytest.mark.parametrize("change", ["p.G250S", "p.G250="])
def test_a_possible_splice_site_is_heeded_with_no_effect_beside_it(region, change):
    row = one_row(change=change, REVEL=0.01, SpliceAI=0.01, **{"Func.refGene": region})
    assert row["Call_status"] == "manual_review"


@pytest.mark.parametrize(
    ("cells", "call"),
    [
        ({"AAChange.refGene": "CFTR:NM_000492:exon7:c.G748A:p.G250S"}, "PP3_Strong"),
        ({"AAChange.refGene": ".", "GeneDetail.refGene": "."}, "PP3_Strong"),
        ({"AAChange.refGene": "CFTR:NM_000492:exon7:c.G750A:p.G250G"}, None),
        ({"AAChange.refGene": "UNKNOWN"}, None),
        ({"GeneDetail.refGene": "NM_000492:c.-20G>A"}, None),
        ({"GeneDetail.refGene": "dist=100"}, None),
        ({"Func.refGene": "intronic", "GeneDetail.refGene": "NM_1:c.869+9G>A"}, "BP4_Supporting"),
        ({"Func.refGene": "intronic", "GeneDetail.ensGene": "ENST1:exon7:c.869+1G>A"}, None),
        ({"Func.refGene": "intronic", "ExonicFunc.ensGene": "stopgain"}, None),
        ({"ExonicFunc": "synonymous SNV", "AAChange.refGene": "CFTR:NM_1:c.G748A:p.G250S"}, None),
        ({"ExonicFunc": "missense", "AAChange.refGene": "CFTR:NM_1:c.G750A:p.G250G"}, None),
        ({"ExonicFunc.refGene": "synonymous SNV", "ExonicFunc.ensGene": "nonsynonymous SNV"}, None),
    ],
)
def test_a_row_with_no_change_is_held_to_annovars_other_cells(cells, call):
    (row,) = judge_table([{"gene": "CFTR", "REVEL": 0.95, "SpliceAI": 0.01} | cells]).rows
    assert row["Call"] == call
    assert call or "give the change" in row["Problem"]


def test_annovars_exon_is_not_taken_for_a_gene():
    row = one_row(change="NM_000492:exon7:c.869+5G>A", SpliceAI=0.5)
    assert row["Call"] == "PP3_Supporting"


@pytest.mark.parametrize(
    "words",
    [
        *("missense; truncating", "missense,LoF", "not synonymous", "missense, PTC"),
        *("intronic +1", "intronic (canonical)", "intronic acceptor", "missense (p.Gly250Ter)"),
        *("missense (last base of exon)", "missense,frame_shift", "intron,splice_doner_variant"),
        "missense, nonsense-mediated decay",
    ],
)
def test_a_word_that_gainsays_a_consequence_is_not_passed_over(words):
    with pytest.raises(UsageError, match="cannot read"):
        judge_scores({"REVEL": 0.01, "SpliceAI": 0.01}, consequence=words)


@pytest.mark.parametrize(
    ("words", "change", "call"),
    [
        ("Missense_Mutation", "G250S", "BP4_Strong"),
        ("novel missense mutation (heterozygous)", "", "BP4_Strong"),
        ("SO:0001583|missense_variant", "", "BP4_Strong"),
        ("missense_variant&sequence_feature", "", "BP4_Strong"),
        ("nonsynonymous SNV", "CFTR:NM_000492:exon7:c.G748A:p.G250S", "BP4_Strong"),
        ("deep intronic", "", "BP4_Supporting"),
        ("intron_variant&feature_truncation", "", "BP4_Supporting"),
        ("nonsense", "G250X", None),
        ("in-frame deletion", "F508del", None),
    ],
)
def test_everyday_words_are_read(words, change, call):
    row = one_row(consequence=words, change=change, REVEL=0.01, SpliceAI=0.01)
    assert row["Call"] == call and row["Call_status"] == ("met" if call else "not_applicable")


@pytest.mark.parametrize(
    ("cells", "call"),
    [
        ({"consequence": "missense", "ExonicFunc.refGene": "stopgain"}, None),
        ({"ExonicFunc.refGene": "nonsynonymous SNV", "ExonicFunc.ensGene": "stopgain"}, None),
        ({"AAChange.ensGene": "CFTR:ENST1:exon1:c.A1G:p.M1V"}, None),
        ({"Func.refGene": "splicing"}, None),
        ({"change": "", "Func.refGene": "intronic", "Func.ensGene": "splicing"}, None),
        ({"change": "", "ExonicFunc.refGene": "unknown"}, None),
        ({"change": "c.869+9G>A", "Func.refGene": "splicing"}, "BP4_Supporting"),
        ({"consequence": "missense", "ExonicFunc": "nonframeshift substitution"}, "BP4_Strong"),
        ({"ExonicFunc.refGene": "nonsynonymous SNV", "Func.ensGene": "intronic"}, "BP4_Strong"),
        ({"ExonicFunc": "missense", "ExonicFunc.ensGene": "stopgain", "REVEL": 0.95}, "PP3_Strong"),
    ],
)
def test_a_graver_change_in_another_cell_bars_bp4(cells, call):
    row = one_row(**{"REVEL": 0.01, "SpliceAI": 0.01} | cells)
    assert row["Call"] == call
    assert call or "Func" in row["Problem"] or "AAChange" in row["Problem"]


@pytest.mark.parametrize(
    ("cells", "call"),
    [
        ({"ExonicFunc.refGene": "stopgain"}, None),
        ({"Effect": "frameshift_variant"}, None),
        *(
            ({"Variant_Classification": word}, None)
            for word in ("Nonsense_Mutation", "Frame_Shift_Del", "In_Frame_Ins", "Nonstop_Mutation")
        ),
        ({"Variant_Classification": "Missense_Mutation"}, "PP3_Strong"),
        ({"ExonicFunc.refGene": "stoploss"}, None),
        ({"Func.refGene": "splicing"}, None),
        ({"consequence": "synonymous", "Effect": "stopgain", "SpliceAI": 0.9}, None),
        ({"change": "p.G250S", "ExonicFunc.refGene": "stopgain"}, "PP3_Strong"),
        ({"ExonicFunc.refGene": "nonsynonymous SNV", "Func.ensGene": "intronic"}, "PP3_Strong"),
        ({"ExonicFunc.refGene": "nonframeshift substitution"}, "PP3_Strong"),
    ],
)
def test_a_graver_consequence_bars_pp3_for_a_row_with_no_change(cells, call):
    own = {"gene": "CFTR", "consequence": "missense", "REVEL": 0.95, "SpliceAI": 0.01}
    (row,) = judge_table([own | cells]).rows
    assert row["Call"] == call
    assert call or "give the change" in row["Problem"]


def test_a_splice_region_in_another_cell_is_heeded():
    effect = "missense_variant&splice_region_variant"
    row = one_row(consequence="missense", Effect=effect, REVEL=0.01)
    assert row["Call_status"] == "manual_review"


def test_a_rule_for_one_deleted_residue_asks_for_the_protein_name():
    """TP53's panel gives such a deletion PP3 from a BayesDel of 0.16, and a longer one nothing."""
    changes = "c.524_526del", "", "c.523_525del p.Arg175del", "c.523_528del", "c.523_525dup"
    cells = {"gene": "TP53", "consequence": "protein_altering_variant", "BayesDel": 0.3}
    rows = judge_table([cells | {"change": c} for c in changes], load_config("clingen-vcep")).rows
    assert column(rows, "Call") == [None, None, "PP3_Supporting", None, None]
    assert ["give the p. name" in (row["Problem"] or "") for row in rows] == [1, 1, 0, 0, 0]


def test_a_word_does_not_make_scores_of_a_column_of_yes_and_no(cli, tmp_path):
    (tmp_path / "in.csv").write_text(
        "gene,change,REVEL,SpliceAI_masked\n"
        "CFTR,G250S,0.1,1\nCFTR,c.1000+50G>A,,0\nCFTR,G251S,0.95,n.d.\n"
    )
    rows = cli("judge", "--table", "in.csv", expect=1).rows
    assert [row["Call"] for row in rows] == ["", "", "PP3_Strong"]


def test_a_row_for_a_further_isoform_needs_its_transcript(cli, tmp_path):
    (tmp_path / "in.csv").write_text(
        "gene,uniprot,transcript,change,REVEL\nCFTR,P13569,,G250S,0.95\n"
        "CFTR,P13569-2,,G250S,0.95\nCFTR,P13569-2,ENST00000426809,G250S,0.95\n"
    )
    rows = cli("judge", "--table", "in.csv", expect=1).rows
    assert [row["Call"] for row in rows] == ["PP3_Strong", "", "PP3_Strong"]
    assert "further isoform" in rows[1]["Problem"]
