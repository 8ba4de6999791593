"""The preset as a lab uses it. Expected codes are read from the registry's wording."""

import runpy

import pytest
from panel_checks import check, outcomes, variant
from support import ROOT, needs_data, read_tsv, run
from vcf_builder import make_vcf

from vep_acmg.config.policy import load_policy

# The transcripts that the registry lists and the reference table lacks.
UNTABLED = {
    "ACADVL": "NM_000018",
    "AKT3": "NM_005465",
    "ATM": "NM_000051",
    "CDH1": "NM_004360",
    "DDX41": "NM_016222",
    "DICER1": "NM_177438",
    "ETHE1": "NM_014297",
    "FBN1": "NM_000138",
    "GAA": "NM_000152",
    "GATM": "NM_001482",
    "HNF1A": "NM_000545",
    "ITGA2B": "NM_000419",
    "ITGB3": "NM_000212",
    "LDLR": "NM_000527",
    "MTOR": "NM_004958",
    "MYO15A": "NM_016239",
    "MYOC": "NM_000261",
    "OTOF": "NM_194248",
    "PAH": "NM_000277",
    "PDHA1": "NM_000284",
    "PIK3CA": "NM_006218",
    "PIK3R2": "NM_005027",
    "POLG": "NM_002693",
    "RUNX1": "NM_001754",
    "RYR1": "NM_000540",
    "SLC19A3": "NM_025243",
    "TP53": "NM_000546",
}
# The specifications that were released after that table was made, as their texts name them.
LATER = {
    "GN134": ("DNAH5", "HGNC:2950", "NM_001369"),
    "GN162": ("PAX6", "HGNC:8620", "NM_001368894"),
    "GN163": ("DDC", "HGNC:2719", "NM_001082971"),
}


@pytest.mark.parametrize("identifier", LATER)
def test_a_later_specification_has_its_gene_and_transcript(identifier):
    gene, hgnc, transcript = LATER[identifier]
    rule = load_policy(["clingen-vcep"]).rule_for(hgnc)
    assert (rule.name, rule.gene, rule.transcripts[0]) == (f"{identifier}:1.0", gene, transcript)


def test_what_ddc_dnah5_and_pax6_withhold_or_leave_to_a_person(judge):
    cases = [
        (variant("DDC", REVEL=0, SpliceAI=0), "indeterminate"),
        (variant("DDC", REVEL=1, SpliceAI=0), "PP3_Supporting"),
        (variant("DDC", REVEL=0.6, SpliceAI=0.3), "PP3_Supporting"),
        (variant("DDC", REVEL=0.1, SpliceAI=0.3), "manual_review"),
        (variant("DDC", REVEL=0.1, SpliceAI=0.5), "PP3_Supporting"),
        (variant("DDC", "intronic", SpliceAI=0.201), "manual_review"),
        (variant("DDC", "intronic", SpliceAI=0.499), "manual_review"),
        (variant("DNAH5", REVEL=0, SpliceAI=0), "BP4_Strong"),
        (variant("DNAH5", REVEL=0.1), "no_score"),
        (variant("DNAH5", "utr", SpliceAI=0), "not_applicable"),
        (variant("DNAH5", "utr", SpliceAI=0.2), "manual_review"),
        (variant("DNAH5", "canonical_splice", SpliceAI=0.9), "not_applicable"),
        (variant("PAX6", REVEL=1, SpliceAI=0), "PP3_Moderate"),
        (variant("PAX6", REVEL=0.1), "no_score"),
        (variant("PAX6", "inframe", SpliceAI=0.1), "manual_review"),
        (variant("PAX6", "inframe", SpliceAI=0.2), "PP3_Supporting"),
    ]
    check(judge, cases)


@needs_data
def test_every_specification_has_its_version_panel_link_genes_and_transcripts():
    loaded = load_policy(["clingen-vcep"]).specifications
    rows = read_tsv("vcep_specs.tsv")
    assert len(rows) == 123
    assert loaded.keys() == {row["spec"] for row in rows} | LATER.keys()
    for row in rows:
        specification = loaded[row["spec"]]
        assert (specification.version, specification.panel) == (row["version"], row["panel"])
        assert specification.url.endswith(f"/{row['spec']}")
        if row["genes"] == "mtDNA":
            assert [gene[:3] for gene in specification.genes] == ["MT-"] * 37
            continue
        named = {g: (each.transcript or [""])[0] for g, each in specification.genes.items()}
        listed = zip(row["genes"].split(","), row["spec_transcript"].split(","), strict=True)
        assert named == {g: each.partition(".")[0] or UNTABLED.get(g, "") for g, each in listed}


@needs_data
def test_a_mane_transcript_is_named_by_both_of_its_ids():
    pairs = [
        {row[column].partition(".")[0] for column in ("RefSeq_nuc", "Ensembl_nuc")}
        for row in read_tsv("MANE.GRCh38.v1.5.summary.txt.gz")
    ]
    pair_of = {identifier: pair for pair in pairs for identifier in pair}
    for specification in load_policy(["clingen-vcep"]).specifications.values():
        for listing in specification.genes.values():
            named = set(listing.transcript or ())
            assert all(pair_of.get(each, named) <= named for each in named), named


def test_no_two_genes_share_a_name():
    genes = {}
    for specification in load_policy(["clingen-vcep"]).specifications.values():
        genes |= specification.genes
    names = [name for gene, each in genes.items() for name in (gene, *each.aliases)]
    assert len(names) == len(set(names))


def test_the_gene_list_in_the_manual_is_current():
    script = runpy.run_path(ROOT / "scripts" / "expert_panels.py")
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()


LAB = [variant(gene, REVEL=0.95) for gene in ("MYH7", "TNNT2", "PTEN", "ATM", "NOT_A_PANELS")]
PANELS = ["GN002:2.0", "GN099:1.0", "GN003:3.2", "GN020:1.6", "default"]


@pytest.mark.parametrize(
    ("config", "general"),
    [
        ({}, []),
        ({"drop": ["GN003"]}, ["PTEN"]),
        ({"drop": ["Cardiomyopathy"]}, ["MYH7", "TNNT2"]),
    ],
)
def test_a_lab_takes_the_preset_and_drops_what_it_likes(judge, config, general):
    for each, panel, result in zip(LAB, PANELS, judge(LAB, **config), strict=True):
        rule = "default" if each["gene"] in general else panel
        code = "PP3_Strong" if rule == "default" else "PP3_Supporting"
        assert (result["Rule"], result["Code"]) == (rule, code)


def test_a_lab_overrides_one_ladder_of_one_gene(judge):
    results = check(
        judge,
        [
            (variant("MYH7", REVEL=0.95), "PP3_Moderate"),
            (variant("MYH7", REVEL=0.8), "indeterminate"),
            (variant("MYH7", REVEL=0.4), "BP4_Supporting"),
            (variant("TNNT2", REVEL=0.95), "PP3_Supporting"),
            (variant("ATM", REVEL=0.95), "PP3_Strong"),
        ],
        genes={
            "MYH7": {"missense": {"PP3": {"Moderate": "REVEL >= 0.9"}}},
            "ATM": {"specification": "none"},
        },
    )
    assert [result["Rule"] for result in results[2:]] == ["gene:MYH7", "GN099:1.0", "gene:ATM"]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (None, ["BP4_Supporting", "manual_review", "indeterminate", "manual_review"]),
        ("GN012", ["BP4_Supporting", "BP4_Supporting", "indeterminate", "PP3_Moderate"]),
        ("GN150", ["BP4_Supporting", "indeterminate", "indeterminate", "PP3_Supporting"]),
    ],
)
def test_ryr1_is_for_review_where_its_specifications_disagree(judge, choice, expected):
    variants = [variant("RYR1", REVEL=score, SpliceAI=0) for score in (0.1, 0.3, 0.6, 0.9)]
    genes = {"RYR1": {"specification": choice}} if choice else {}
    assert outcomes(judge(variants, genes=genes)) == expected


def test_a_gene_is_found_by_its_id_or_its_refseq_name(judge):
    brca1 = {"SYMBOL": "", "Gene": "ENSG00000012048"}
    variants = [variant("BRCA1", fields=brca1, REVEL=0.95), variant("COX1", REVEL=0.95)]
    assert [result["Rule"] for result in judge(variants)] == ["GN092:1.2", "GN015:1.0"]


def test_the_splice_guard(judge):
    results = check(
        judge,
        [
            (variant("ATM", REVEL=0.1, SpliceAI=0.2), "PP3_Supporting"),
            (variant("GAA", REVEL=0.1, SpliceAI=0.51), "PP3_Supporting"),
            (variant("NEB", REVEL=0.1, SpliceAI=0.49), "BP4_Supporting"),
            (variant("GAA", REVEL=0.6, SpliceAI=0), "indeterminate"),
            (variant("MYH7", REVEL=0.1, SpliceAI=0.19), "BP4_Supporting"),
            (variant("MYH7", REVEL=0.1, SpliceAI=0.2), "PP3_Supporting"),
            (variant("MYH7", REVEL=0.5, SpliceAI=0.9), "PP3_Supporting"),
            (variant("MYH7", "intronic", SpliceAI=0.2), "PP3_Supporting"),
            (variant("KRAS", REVEL=0.1, SpliceAI=0.2), "manual_review"),
            (variant("OTC", REVEL=0.1, SpliceAI=0.9), "manual_review"),
            (variant("OTC", REVEL=0.1, SpliceAI=0.9, edge=True), "PP3_Supporting"),
            (variant("SCN1A", REVEL=0.9, SpliceAI=0.9), "PP3_Moderate"),
            (variant("SLC6A8", "canonical_splice", SpliceAI=0.9), "not_applicable"),
        ],
    )
    assert (results[0]["Basis"], results[0]["Notes"]) == ("splice", "splice_cancels_bp4")


def test_a_forbidden_code_never_falls_back_to_the_general_cutoffs(judge):
    genes = ["PALB2", "CDH1", "APC", "GFAP", "ADA", "PIK3CA"]
    cases = [(variant(g, REVEL=r, SpliceAI=0), "not_applicable") for g in genes for r in (0, 1)]
    cases += [
        (variant("VHL", REVEL=0, SpliceAI=0), "indeterminate"),
        (variant("ADA", "intronic", SpliceAI=0), "not_applicable"),
        (variant("GFAP", "intronic", SpliceAI=0), "not_applicable"),
    ]
    check(judge, cases)


def test_a_missing_tool_is_named_unless_the_rest_decides(judge):
    cases = [
        (variant("MLH1", REVEL=0.99, SpliceAI=0), "no_score"),
        (variant("TP53", REVEL=0.99, BayesDel=0.5, SpliceAI=0), "no_score"),
        (variant("PAH", CADD=30, SpliceAI=0), "no_score"),
        (variant("RUNX1", REVEL=0.1), "no_score"),
        (variant("RUNX1", REVEL=0.9), "PP3_Supporting"),
        (variant("BMPR2", REVEL=0.9, CADD=30), "PP3_Supporting"),
        (variant("HBB", CADD=30), "PP3_Supporting"),
    ]
    notes = [result["Notes"].split("&")[0] for result in check(judge, cases)[:4]]
    assert notes == ["missing_HCI_prior", "missing_AlignGVGD", "missing_REVEL", "missing_SpliceAI"]


def test_inspect_lists_the_genes_that_a_file_cannot_serve(tmp_path):
    (tmp_path / "lab.yaml").write_text("extends: clingen-vcep\ntools: {varSEAK: {field: vs}}")
    example = ROOT / "test_data" / "example.vcf"
    text = run("inspect", "--all", example, "-c", tmp_path / "lab.yaml").stdout.decode()
    assert "AlignGVGD\n  for missense: TP53\n  to get it, add to the VEP command:" in text
    assert "HCI_prior\n  for missense: MLH1, MSH2, MSH6, PMS2\n" in text
    assert "MaxEntScan_ratio\n  for splicing: APC, CDH1, " in text
    assert "to get it, add to the VEP command: --plugin MaxEntScan" in text
    assert "- the header has no field 'vs', named for varSEAK" in text
    assert "\nREVEL\n" not in text


def test_explain_says_what_is_left_to_check():
    stdin = make_vcf([([{"SYMBOL": "OTOF", "REVEL": 0.1}], {})], ["REVEL"])
    text = run("explain", "-", "1:1", "-c", "clingen-vcep", stdin=stdin).stdout.decode()
    to_check = " ".join(text.partition("\nTo check ")[2].partition("\n\n")[0].split())
    assert to_check.endswith("takes on trust. That is: MaxEntScan must rule out a new splice site.")
    assert "a side condition of the rule was not assessed" in text


def test_only_the_variants_affected_are_left_for_review(judge):
    cases = [
        (variant("PAH", REVEL=0.733), "PP3_Supporting"),
        (variant("PAH", REVEL=0.734), "manual_review"),
        (variant("PAH", REVEL=0.773), "PP3_Moderate"),
        (variant("PAH", "intronic", SpliceAI=0.19), "indeterminate"),
        (variant("PAH", "intronic", SpliceAI=0.2), "manual_review"),
        (variant("PAH", REVEL=0.1, SpliceAI=0.5), "manual_review"),
        (variant("AIPL1", REVEL=0.093, SpliceAI=0), "BP4_Moderate"),
        (variant("AIPL1", REVEL=0.92), "PP3_Moderate"),
        (variant("AIPL1", REVEL=0.95), "manual_review"),
        (variant("RPGR", REVEL=0.932, SpliceAI=0), "manual_review"),
        (variant("RPGR", REVEL=0.933, SpliceAI=0), "PP3_Strong"),
        (variant("DICER1", REVEL=0.1, SpliceAI=0.2), "manual_review"),
        (variant("DICER1", REVEL=0.6, SpliceAI=0), "indeterminate"),
        (variant("ITGB3", REVEL=0.6), "manual_review"),
        (variant("CDH1", REVEL=0.6, SpliceAI=0.2), "manual_review"),
        (variant("GJB2", "intronic", SpliceAI=0.9), "manual_review"),
        (variant("PIK3CD", REVEL=0.9, CADD=30, SpliceAI=0.2), "manual_review"),
        (variant("F8", "synonymous", SpliceAI=0), "manual_review"),
        (variant("VWF", "intronic", SpliceAI=0.5), "manual_review"),
        (variant("NEB", "intronic", SpliceAI=0), "manual_review"),
        (variant("OTC", "synonymous", SpliceAI=0, edge=True), "manual_review"),
        (variant("MT-ND1", REVEL=0.99), "manual_review"),
    ]
    check(judge, cases)


def test_a_residue_counts_only_on_its_transcript_or_its_mane_partner(judge):
    def on(transcript, **fields):
        return variant("BRCA1", BayesDel=0.5, fields={"Feature": transcript, **fields})

    cases = [
        (on("ENST00000357654.9"), "PP3_Supporting"),
        (on("ENST00000999999", MANE_SELECT="NM_007294.4"), "PP3_Supporting"),
        (on("ENST00000471181"), "manual_review"),
    ]
    check(judge, cases)


def test_a_place_in_an_intron_is_read_from_hgvsc(judge):
    def at(gene, hgvsc, score):
        return variant(gene, "intronic", hgvsc=hgvsc, SpliceAI=score, edge=True)

    cases = [
        (at("RPE65", "c.11+6T>C", 0), "indeterminate"),
        (at("RPE65", "c.11+7T>C", 0), "BP4_Supporting"),
        (at("RPE65", "c.12-20T>C", 0), "indeterminate"),
        (at("RPE65", "c.12-21T>C", 0), "BP4_Supporting"),
        (at("RPE65", "c.-12-21T>C", 0), "BP4_Supporting"),
        (at("RPE65", "c.*12+5T>C", 0), "indeterminate"),
        (at("RPE65", "c.12-30_12-20del", 0), "indeterminate"),
        (at("RPE65", "c.12-30_12-21del", 0), "BP4_Supporting"),
        (at("RPE65", "c.12-30_12dup", 0), "indeterminate"),
        (at("RPE65", "", 0), "manual_review"),
        (at("RPGR", "c.28+6T>C", 0.2), "PP3_Supporting"),
        (at("RPGR", "c.29-7T>C", 0.2), "manual_review"),
        (at("ABCA4", "c.67-21T>C", 0), "BP4_Supporting"),
        (at("ABCA4", "c.67-22T>C", 0), "indeterminate"),
        (at("RUNX1", "c.98-3T>C", 0.38), "manual_review"),
        (at("RUNX1", "c.351+3T>C", 0.38), "PP3_Supporting"),
        (at("RUNX1", "c.968-3T>C", 0.38), "PP3_Supporting"),
        (at("RUNX1", "", 0.38), "manual_review"),
    ]
    check(judge, cases)
