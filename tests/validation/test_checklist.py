"""The checklist: its checksums, the marks as people save them, and where the marks are shown."""

import csv
import io
import json
import re
import shutil
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, run

from vep_acmg.config.checksum import checksum
from vep_acmg.config.policy import load_policy
from vep_acmg.config.verified import Mark, Marks, origin
from vep_acmg.errors import UsageError
from vep_acmg.io.cells import plain_dates
from vep_acmg.validation.checklist import Checklist

EXAMPLE = ROOT / "test_data/example.vcf"
LAB = """
name: Ours
version: "1"
specifications:
  LAB1:
    version: "1.0"
    genes: {MYH7: {transcript: NM_000257}, TNNT2: {}}
    missense:
      PP3: {Supporting: {all: [REVEL >= 0.7, CADD reaches PP3, unchecked: it is rare]}}
genes:
  PALB2: {missense: not_applicable}
"""
GENES = ("CFTR", "MYH7", "TNNT2", "PALB2")
ADA = Mark("Ada Byron", "2026-12-30")


def policy_of(folder, *texts):
    for at, text in enumerate(texts):
        (folder / f"{at}.yaml").write_text(text)
    return load_policy([folder / f"{at}.yaml" for at in range(len(texts))])


def checksums(policy):
    return {gene: checksum(policy.rule_for(gene), policy) for gene in GENES}


def rows_of(tsv):
    return list(csv.DictReader(io.StringIO(tsv.decode()), delimiter="\t", quoting=csv.QUOTE_NONE))


def signed_rows(folder, genes=("(any other)", "MYH7")):
    rows = rows_of(Checklist(policy_of(folder, LAB)).as_tsv())
    mark = {"Verified by": ADA.by, "Verified on": ADA.on}
    return [row | mark if row["Gene"] in genes else row for row in rows]


def save(folder, rows, delimiter="\t", encoding="utf-8"):
    with (folder / "filled.txt").open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def filled(folder, *edits):
    return policy_of(folder, LAB + "verified: filled.txt", *edits)


@pytest.mark.parametrize(
    ("edit", "lapsing"),
    [
        ("name: Theirs\nversion: '2'\ndescription: New", ""),
        ("genes: {BRCA1: {missense: not_applicable}}", ""),
        ("genes: {PALB2: {note: Why not}}", ""),
        ("tools: {REVEL: {source: Elsewhere, vep: Advice}}", ""),
        ("tools: {VEST4: {PP3: {Supporting: '>= 0.9'}, field: other}}", ""),
        ("tools: {CADD: {PP3: {Supporting: '>= 25.30', Moderate: '>= 30'}}}", ""),
        ("specifications: {LAB1: {version: '2.0', genes: {ACTC1: {}}}}", ""),
        (
            "specifications: {LAB1: {missense: {PP3: {Supporting: "
            "{all: [unchecked: other words, CADD reaches PP3, REVEL >= 0.70]}}}}}",
            "",
        ),
        ("tools: {REVEL: {PP3: {Supporting: '>= 0.65'}}}", "CFTR"),
        ("consensus: {tools: [VEST4]}", "CFTR"),
        ("tools: {CADD: {PP3: {Supporting: '> 25.3'}}}", "MYH7 TNNT2"),
        ("tools: {REVEL: {field: other}}", "CFTR MYH7 TNNT2"),
        ("tools: {REVEL: {fields: [other]}}", "CFTR MYH7 TNNT2"),
        ("tools: {REVEL: {missing: ['0']}}", "CFTR MYH7 TNNT2"),
        ("tools: {REVEL: {scope: allele}}", "CFTR MYH7 TNNT2"),
        ("genes: {MYH7: {transcript: NM_1}}", "MYH7"),
        ("genes: {TNNT2: {max_strength: {PP3: Moderate}}}", "TNNT2"),
        ("genes: {CFTR: {calibrations: {REVEL: {source: X, PP3: {1: '>= 0.7'}}}}}", "CFTR"),
        ("extends: [villani-regulatory]", "CFTR PALB2"),
        ("max_strength: {BP4: Moderate}", " ".join(GENES)),
        ("splicing: false", " ".join(GENES)),
        # It sends a variant to review even under a specification that is silent on splicing.
        ("tools: {SpliceAI: {PP3: {Supporting: '>= 0.5'}}}", " ".join(GENES)),
    ],
)
def test_a_checksum_changes_just_where_a_call_could(tmp_path, edit, lapsing):
    before, after = checksums(policy_of(tmp_path, LAB)), checksums(policy_of(tmp_path, LAB, edit))
    assert [gene for gene in GENES if before[gene] != after[gene]] == lapsing.split()


@pytest.mark.parametrize(
    "edit",
    [
        "tools: {REVEL: {BP4: {Supporting: '<= 0.1'}}}",
        "tools: {REVEL_AlphaMissense: {sum_of: {REVEL: 0.4, AlphaMissense: 0.6}}}",
        "tools: {AlphaMissense: {field: other}}",
    ],
)
def test_a_sums_checksum_covers_its_parts_and_fallback(tmp_path, edit):
    base = "extends: [revel-alphamissense]\ntools: {REVEL_AlphaMissense: {fallback: REVEL}}"
    assert checksums(policy_of(tmp_path, base)) != checksums(policy_of(tmp_path, base, edit))


def test_the_panels_checksums_are_distinct_and_the_same_in_a_flat_copy(tmp_path):
    policy = load_policy(["clingen-vcep"])
    rows = rows_of(Checklist(policy).as_tsv())
    assert len({row["Checksum"] for row in rows}) == len(rows)
    assert [row["Rule"][:5] for row in rows if row["Gene"] == "RYR1"] == ["GN012", "GN150", "GN179"]
    assert {row["Origin"] for row in rows} == {"model-transcribed"}
    assert all(row["Link"].startswith("https://") for row in rows)
    assert rows_of(Checklist(policy_of(tmp_path, policy.as_yaml())).as_tsv()) == rows


def test_the_form_of_the_checksum_stays_as_it_was_first_released(tmp_path):
    """A pin, not an expected value: if it fails, every laboratory's marks would lapse."""
    every_condition = """
genes:
  TNNT2:
    intronic:
      PP3:
        Moderate: {all: [within +6/-20, in splice_region, unless: REVEL is missing]}
        Supporting:
          any:
            - {residue: [1-5], transcript: NM_1}
            - {coding_position: [1-5], transcript: NM_1}
            - {manual_review: Why, show: [CADD]}
"""
    assert list(checksums(policy_of(tmp_path, LAB, every_condition)).values()) == [
        "sha256-709dff31ac7d2fc6",
        "sha256-97c7219e0da07ff4",
        "sha256-7d0017b407f5cf3a",
        "sha256-e043db428611dd03",
    ]


def test_genes_choose_the_rows_but_not_the_checksums(tmp_path):
    policy = policy_of(tmp_path, LAB)
    chosen = Checklist(policy, ["MYH7", "CFTR", "TP53"])
    assert rows_of(chosen.as_tsv()) == rows_of(Checklist(policy).as_tsv())[:2]
    assert "PP3_Strong if REVEL >= 0.932" in chosen.rows[0]["Reading"]
    assert "Transcript: NM_000257" in chosen.rows[1]["Reading"]
    assert [text.rpartition(": ")[2] for text in chosen.warnings] == ["TP53"]


@pytest.mark.parametrize(
    ("config", "maker", "borrowed"),
    [
        ("extends: [bergquist2025]", "model-transcribed", ""),
        ("extends: [revel-alphamissense-strict]", "vep-acmg's own calibration", "SpliceAI"),
        ("tools: {REVEL: {PP3: {Supporting: '>= 0.7'}}}", "the laboratory's own", "SpliceAI"),
        ("genes: {MYH7: {missense: not_applicable, splicing: false}}", "the laboratory's own", ""),
        (LAB, "the laboratory's own", "CADD"),
        (
            "extends: [clingen-vcep]\ngenes: {MYH7: {missense: not_applicable}}",
            "model-transcribed, changed by the laboratory,",
            "",
        ),
    ],
)
def test_it_says_who_made_each_rule(tmp_path, config, maker, borrowed):
    clause = borrowed and f"the cut-offs that it borrows for {borrowed} are model-transcribed"
    assert origin(policy_of(tmp_path, config).rule_for("MYH7")) == (maker, clause)


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16")])
def test_rows_may_be_sorted_repeated_deleted_and_added_to(tmp_path, delimiter, encoding):
    general, myh7, palb2, _ = ({"SOP": "7"} | row for row in signed_rows(tmp_path))
    unsigned = myh7 | {"Verified by": "", "Verified on": ""}
    second = myh7 | {"Verified by": "Zoë", "Verified on": "31 Dec 2026", "Gene": "myh7"}
    save(tmp_path, [second, palb2, myh7, unsigned, general, general], delimiter, encoding)
    policy = filled(tmp_path)
    assert policy.warnings == []
    expected = {"default": [ADA], "LAB1:1.0/MYH7": [ADA, Mark("Zoë", "2026-12-31")]}
    assert policy.checklist.marks.by_rule == expected


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        ({"Verified on": ""}, "line 3: it has a name but no date"),
        ({"Verified by": "N/A"}, "line 3: it has a date but no name"),
        ({"Verified by": "not yet"}, "'not yet' is nobody's name"),
        ({"Verified by": b"Zo\xeb".decode(errors="replace")}, "has lost a letter"),
        ({"Verified by": "A" * 101}, "over 100 characters"),
        ({"Verified on": "Dec 2026"}, "'Dec 2026' is not a date"),
        ({"Verified on": "2026-02-30"}, "is not a date"),
        ({"Verified on": "30.12.2099"}, "'30.12.2099' is in the future"),
        ({"Checksum": "1.2E+15"}, "its checksum is damaged"),
        ({"Gene": ""}, "its gene is damaged or missing"),
        ({"Gene": "TNNT2"}, "lapsed"),
    ],
)
def test_a_faulty_mark_does_not_count_and_loses_no_other(tmp_path, cells, problem):
    general, myh7, *_ = signed_rows(tmp_path)
    save(tmp_path, [general, myh7 | cells])
    policy = filled(tmp_path)
    assert policy.checklist.marks.by_rule == {"default": [ADA]}
    assert [problem in text for text in policy.warnings] == [True]


@pytest.mark.parametrize(
    "text",
    [
        *("2026-12-30", "2026/12/30", "20261230", "2026-12-30T09:15:00Z", "2026-12-30 00:00:00"),
        *("30/12/2026", "12/30/26", "30.12.2026", "30. 12. 26", "12/30/2026 9:15 AM", "46386"),
        *("30-Dec-26", "30DEC2026", "30th December 2026", "Wednesday, December 30, 2026"),
    ],
)
def test_dates_in_any_usual_form(text):
    assert plain_dates([text]) == {text: ["2026-12-30"]}


def test_the_order_of_day_and_month_is_never_guessed(tmp_path):
    assert plain_dates(["03/04/2026", "13/04/2026"])["03/04/2026"] == ["2026-04-03"]
    assert plain_dates(["03/04/2026", "04/13/2026"])["03/04/2026"] == ["2026-03-04"]
    assert len(plain_dates(["03/04/2026", "04/13/2026", "13/04/2026"])["03/04/2026"]) == 2
    save(tmp_path, [signed_rows(tmp_path)[0] | {"Verified on": "03/04/2026"}])
    policy = filled(tmp_path)
    assert policy.checklist.marks.by_rule == {"default": [Mark(ADA.by, "03/04/2026")]}
    assert "could be read in two ways" in policy.warnings[0]


def test_a_new_checklist_keeps_what_holds_and_shows_what_lapsed(tmp_path):
    rows = signed_rows(tmp_path, ["(any other)", "MYH7", "PALB2", "TNNT2"])
    save(tmp_path, [row | {"Comment": "=seen", "SOP": "7"} for row in rows])
    edits = "genes: {MYH7: {transcript: NM_1}, TNNT2: {specification: none}}"
    policy = filled(tmp_path, edits)
    assert policy.warnings[0].endswith("changed since: MYH7, TNNT2 (by Ada Byron on 2026-12-30)")
    (tmp_path / "filled.txt").write_bytes(tsv := Checklist(policy, ["MYH7"]).as_tsv())
    _, myh7, palb2, _ = rows_of(tsv)
    assert (myh7["Verified by"], myh7["Verified on"]) == ("", "")
    assert "by Ada Byron on 2026-12-30" in myh7["Lapsed mark"]
    assert (palb2["Comment"], palb2["SOP"]) == ("'=seen", "7")
    again = filled(tmp_path, edits)
    assert again.warnings == []
    assert again.checklist.marks.by_rule == {"default": [ADA], "gene:PALB2": [ADA]}
    assert rows_of(Checklist(again).as_tsv())[2] == palb2


def test_a_mark_for_a_rule_that_is_gone_is_not_the_general_rules(tmp_path):
    save(tmp_path, signed_rows(tmp_path))
    assert "lapsed" in filled(tmp_path, "drop: [LAB1]").warnings[0]


def test_the_general_rules_mark_is_not_one_genes(tmp_path):
    save(tmp_path, [signed_rows(tmp_path)[0] | {"Gene": "CFTR"}])
    policy = filled(tmp_path)
    assert policy.checklist.marks.by_rule == {}
    assert "line 2: it has the general rule's checksum" in policy.warnings[0]


def test_a_missing_or_foreign_file_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="there is no file"):
        _ = filled(tmp_path).checklist
    (tmp_path / "filled.txt").write_text("Gene\tPanel\nMYH7\tHeart\n")
    with pytest.raises(UsageError, match="no column 'Checksum'"):
        _ = filled(tmp_path).checklist


@given(st.text(min_size=1))
def test_any_name_stays_text_in_a_header(name):
    marks = Marks({"default": [Mark(name, ADA.on)]})
    line = marks.as_line("a" * 64)
    assert re.fullmatch(r"\{[ -~]*", line)
    assert not set(line) & set("<>=")
    assert json.loads(line) == {"a" * 12: [[name, ADA.on, "default"]]}
    assert Marks.from_line(line, "a" * 64).by_rule["default"][0].by.isprintable()
    assert Marks.from_line(line, "b" * 64).by_rule == {}


def checked(vcf, *options):
    output = run("explain", "-", "CFTR", "MYH7", "--json", *options, stdin=vcf).stdout
    return {
        allele["gene"]: step["text"]
        for allele in json.loads(output)
        for step in allele["trace"] + [step for gene in allele["genes"] for step in gene["trace"]]
        if step["step"] == "Checked"
    }


def test_from_a_workbook_to_the_reviews_of_the_annotated_file_alone(tmp_path):
    (folder := tmp_path / "secret").mkdir()
    config, book = folder / "lab.yaml", folder / "signed.xlsx"
    config.write_text(LAB)
    unmarked = run("annotate", EXAMPLE, "-c", config, "--no-version").stdout
    config.write_text(LAB + "verified: signed.xlsx")
    for _ in range(2):  # A blank one may be replaced.
        assert run("config", "checklist", "-c", config, "-o", book).stderr == ""
    workbook, name = openpyxl.load_workbook(book), 'Zoë <b>"O\'Neil", ##INFO=<ID=X>'
    headings, _, myh7, *_ = workbook.active.rows
    cells = dict(zip((cell.value for cell in headings), myh7, strict=True))
    cells["Verified by"].value, cells["Verified on"].value = name, date(2026, 12, 30)
    workbook.save(book)
    stored = book.read_bytes()
    assert "would be lost" in run("config", "checklist", "-o", book, expect=2).stderr
    assert "would be lost" in run("annotate", EXAMPLE, "-c", config, "-o", book, expect=2).stderr
    assert book.read_bytes() == stored

    vcf = run("annotate", EXAMPLE, "-c", config, "--no-version").stdout
    assert re.sub(rb"##ACMG_verified=.*\n", b"", vcf) == unmarked
    expected = {
        "CFTR": "The rule is model-transcribed and unverified.",
        "MYH7": f"The rule was verified by {name} on 2026-12-30.",
    }
    assert checked(unmarked, "-c", config) == expected
    book.unlink()
    run("compare", "--new", config, "--fail-on-change", stdin=vcf)
    shutil.rmtree(folder)

    assert checked(run("annotate", stdin=vcf).stdout)["MYH7"] == expected["CFTR"]
    assert checked(vcf) == expected
    assert name in checked(re.sub(rb"##ACMG_config=.*\n", b"", vcf))["MYH7"]
    page = run("report", stdin=vcf).stdout.decode()
    assert "2026-12-30: LAB1:1.0/MYH7" in page
    assert page.count("The rule was verified by") == 1
    assert '<b>"O' not in page
    calls = openpyxl.load_workbook(io.BytesIO(run("table", "--format", "xlsx", stdin=vcf).stdout))
    headings, *rows = calls.worksheets[0].values
    by_gene = {row[headings.index("SYMBOL")]: row[headings.index("Checked")] for row in rows}
    assert expected.items() <= by_gene.items()


@pytest.mark.parametrize("corrected", ["REVEL >= 0.75", "REVEL>=0,75", "REVEL > 0.7"])
def test_a_mark_beside_a_corrected_cut_off_does_not_count(tmp_path, corrected):
    rows = signed_rows(tmp_path, ["MYH7", "TNNT2"])
    (row,) = (row for row in rows if row["Gene"] == "MYH7")
    row |= {"Reading": row["Reading"].replace("REVEL >= 0.7", corrected), "Comment": "Typo"}
    save(tmp_path, rows)
    policy = filled(tmp_path)
    assert [*policy.checklist.marks.by_rule.values()] == [[ADA]]
    assert "the mark for MYH7 does not count" in policy.warnings[0]
    again = {row["Gene"]: row for row in rows_of(Checklist(policy).as_tsv())}
    assert (again["MYH7"]["Verified by"], again["MYH7"]["Comment"]) == ("", "Typo")
    assert again["TNNT2"]["Verified by"] == ADA.by


def test_every_panels_reading_holds_as_it_was_written(tmp_path):
    rows = rows_of(Checklist(load_policy(["clingen-vcep"])).as_tsv())
    save(tmp_path, [row | {"Verified by": ADA.by, "Verified on": ADA.on} for row in rows])
    policy = policy_of(tmp_path, "extends: clingen-vcep\nverified: filled.txt")
    assert (len(policy.checklist.marks.by_rule), policy.warnings) == (len(rows), [])


def test_later_marks_are_shown_on_a_file_from_before_a_preset_changed(tmp_path):
    save(tmp_path, signed_rows(tmp_path))
    (config := tmp_path / "lab.yaml").write_text(LAB)
    vcf = run("annotate", EXAMPLE, "-c", config).stdout
    earlier = vcf.replace(load_policy([config]).digest.encode(), b"0" * 64)
    config.write_text(LAB + "verified: filled.txt")
    assert checked(earlier, "-c", config)["MYH7"] == (
        "The rule was verified by Ada Byron on 2026-12-30, as it stands now; a preset has changed "
        "since the file was annotated."
    )
