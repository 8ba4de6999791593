"""The plugin under plain Perl, with harness.pl in VEP's place. Codes are Pejaver 2022's."""

import gzip
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from made_up_files import SPLICEAI as SPLICEAI_HEADER
from made_up_files import indexed, revel, splice_row
from support import DATA, ROOT, needs_data, read_tags, run

pytestmark = pytest.mark.skipif(not shutil.which("perl"), reason="Perl is absent")

DELTAS = ["DS_AG", "DS_AL", "DS_DG", "DS_DL"]
REVEL = {"name": "REVEL", "keys": ["REVEL"]}
SPLICEAI = {"name": "SpliceAI", "keys": [f"SpliceAI_pred_{key}" for key in ["SYMBOL", *DELTAS]]}
PLUGIN = "ACMG_PP3_BP4"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vep") / "the lab's Plugins"
    run("plugin", "install", folder)
    return folder


@pytest.fixture
def vep(installed):
    """Runs the harness, and checks that no process or socket is left, however it ends."""

    def run_vep(variants, plugins=(REVEL, PLUGIN), folder=installed, config=(), **scenario):
        scenario |= {"variants": variants, "plugins": plugins}
        scenario["config"] = {"format": "vcf", "output_format": "vcf", **dict(config)}
        with tempfile.TemporaryDirectory() as temporary:
            result = subprocess.run(
                [shutil.which("perl"), "-I", folder, Path(__file__).with_name("harness.pl")],
                input=json.dumps(scenario),
                env=os.environ | {"TMPDIR": temporary, "PATH": ""},
                capture_output=True,
                text=True,
                timeout=60,
            )
            printed = [json.loads(line) for line in result.stdout.splitlines()]
            with suppress(psutil.NoSuchProcess):
                if printed and (engine := psutil.Process(printed[0]["engine"])):
                    assert engine.status() == psutil.STATUS_ZOMBIE or not engine.cmdline()
            assert not list(Path(temporary).iterdir())
        assert "Traceback" not in result.stderr
        result.header, result.variants = printed[1:2], printed[2:]
        return result

    return run_vep


def entry(feature="T1", term="missense_variant", gene="GENE", canonical=False, alt=1, **more):
    transcript = {
        "stable_id": feature,
        "_gene_symbol": gene,
        "_gene_stable_id": more.pop("gene_id", f"ENSG_{gene}"),
        "_gene_hgnc_id": more.pop("hgnc", None),
        "biotype": more.pop("biotype", "protein_coding"),
        "is_canonical": int(canonical),
    }
    flags = {key: more.pop(key, None) for key in ("hidden", "mane", "mane_kind")}
    terms = term.split("&")
    return {"transcript": transcript, "terms": terms, "allele_number": alt, "line": more, **flags}


def variant(*entries, alts=("G",), **more):
    return {"alts": alts, "entries": entries, **more}


def outcomes(result):
    """For each variant and entry, the code or else the status."""
    assert (result.returncode, result.stderr) == (0, "")
    return [
        [line.get("ACMG_TX_CODE") or line.get("ACMG_TX_STATUS") for line in lines]
        for lines in result.variants
    ]


def splice(score, symbol="GENE"):
    return dict(zip(SPLICEAI["keys"], [symbol, "0.00", score, "0.00", "0.00"], strict=True))


def test_score_files(vep, tmp_path):
    scores = revel(tmp_path, "1 9 1 A G R H 0.8 T1", "1 9 1 A G V I 0.1 T2")
    splice = indexed(
        tmp_path / "s.hg38.vcf.gz", SPLICEAI_HEADER, splice_row(1, "A", "C", "GENE", "0.50")
    )
    plugins = [f"{PLUGIN},scores={scores},scores={splice}"]
    variants = [
        variant(entry(canonical=True, Amino_acids="R/H"), entry("T2", Amino_acids="V/I")),
        variant(entry(term="intron_variant", alt=2), alts=("T", "C")),
    ]
    result = vep(variants, plugins, config={"assembly": "GRCh38"})
    assert outcomes(result) == [["PP3_Moderate", "BP4_Moderate"], ["PP3_Supporting"]]
    refused = vep(variants, plugins, config={"assembly": "GRCh37"})
    assert refused.returncode and "is for GRCh38, but the input is on GRCh37" in refused.stderr


def test_an_allele_on_the_minus_strand_is_turned(vep, tmp_path):
    scores = revel(tmp_path, "1 9 1 C A M I 0.01 T1", "1 9 1 C T M I 0.95 T1")
    given = variant(entry(Amino_acids="M/I"), ref="G", alts=("A",), strand=-1)
    result = vep(
        [given], [f"{PLUGIN},scores={scores}"], config={"format": "hgvs", "assembly": "GRCh38"}
    )
    assert outcomes(result) == [["PP3_Strong"]]


def test_veps_first_pass_under_minimal_is_left_out(vep):
    """VEP runs each ALT of TT>T,AT alone, under its number in the record, and then them all."""
    second = entry(alt=2, REVEL="0.95")
    record = {"ref": "TT", "alts": ("T", "AT"), "alt_allele": "A"}
    variants = [variant(second, allele_string="T/A", **record), variant(second, **record)]
    assert outcomes(vep(variants)) == [[None], ["PP3_Strong"]]


def test_fields(vep):
    dbnsfp = {"name": "dbNSFP", "keys": ["Ensembl_transcriptid", "VEST4_score", "CADD_phred"]}
    lists = {"Ensembl_transcriptid": "T0,T1", "VEST4_score": "0.1,0.861", "CADD_phred": "23"}
    plugins = [REVEL, dbnsfp, f"{PLUGIN},tools=REVEL&VEST4&CADD,consensus=2-of-3"]
    result = vep([variant(entry(canonical=True, REVEL="0.932", **lists))], plugins)
    added = {key: value for key, value in result.variants[0][0].items() if "ACMG" in key}
    assert added == {
        "ACMG_TX_CODE": "PP3_Moderate",
        "ACMG_TX_POINTS": "2",
        "ACMG_TX_STATUS": "met",
        "ACMG_TX_RULE": "default",
        "ACMG_TX_BASIS": "protein",
        "ACMG_TX_VOTES": "2/0/1/0",
        "ACMG_TX_PICK": "1",
        "ACMG_TX_REVEL_CODE": "PP3_Strong",
        "ACMG_TX_VEST4_CODE": "PP3_Moderate",
        "ACMG_TX_CADD_CODE": "none",
    }
    assert result.variants[0][0].keys() - added.keys() == {"Feature", "REVEL", *lists}
    assert added.keys() < result.header[0].keys()
    assert "2-of-3 of REVEL, VEST4, CADD" in result.header[0]["ACMG_TX_RULE"]


def test_the_other_transcripts_count(vep):
    high, low = {"REVEL": "0.95"}, {"REVEL": "0.1"}
    cases = [
        # Each transcript has its own code, and each ALT its own consequences.
        ([entry(canonical=True, **high), entry("T2", REVEL="0.7")], "PP3_Strong PP3_Supporting"),
        ([entry(**low), entry("T1", "stop_gained", alt=2)], "BP4_Moderate -"),
        ([entry(canonical=True)], "no_score"),
        ([entry(term="intron_variant")], "-"),
        # BP4 is withheld for a stop on another transcript, even one that --pick hides.
        ([entry(canonical=True, **low), entry("T2", "stop_gained", hidden=1)], "manual_review"),
        # No code on a minor isoform, nor beside a null on the principal transcript.
        (
            [entry(**high), entry("T2", **high), entry("T3", "intron_variant", mane="NM_1.1")],
            "manual_review manual_review -",
        ),
        (
            [entry(**high), entry("T2", "stop_gained", canonical=True)],
            "not_applicable not_applicable",
        ),
        (
            [entry(canonical=True, **high), entry("T2", biotype="nonsense_mediated_decay", **high)],
            "PP3_Strong -",
        ),
        # A splice BP4 in one transcript's intron says nothing of a missense in another.
        (
            [entry(canonical=True, **high), entry("T2", "intron_variant", **splice("0.01"))],
            "PP3_Strong -",
        ),
        (
            [
                entry(term="3_prime_UTR_variant", canonical=True, **splice("0.01")),
                entry("T2", "intron_variant", **splice("0.01")),
            ],
            "not_applicable -",
        ),
        # The principal transcript takes the score of another with the same change.
        (
            [entry(canonical=True, Amino_acids="A/T"), entry("T2", Amino_acids="A/T", **high)],
            "PP3_Strong PP3_Strong",
        ),
    ]
    variants = [variant(*entries, alts=("G", "T")) for entries, _ in cases]
    found = outcomes(vep(variants, [REVEL, SPLICEAI, PLUGIN]))
    assert [" ".join(each or "-" for each in row) for row in found] == [row for _, row in cases]


def test_splicing_counts_on_the_principal_transcript_beside_a_minor_missense(vep):
    def beside_missense(term, score, **minor):
        principal = entry(term=term, canonical=True, **splice(score))
        return variant(principal, entry("T2", REVEL="0.95", **splice(score), **minor))

    variants = [
        beside_missense("intron_variant", "0.91"),
        beside_missense("synonymous_variant", "0.91", hidden=1),
        beside_missense("intron_variant", "0.01"),
        beside_missense("intron_variant", "0.01", hidden=1),
        beside_missense("intron_variant", "0.15", hidden=1),
        beside_missense("splice_donor_variant", "0.91"),
        beside_missense("upstream_gene_variant", "0.91"),
    ]
    result = vep(variants, [REVEL, SPLICEAI, PLUGIN])
    assert outcomes(result) == [
        ["PP3_Supporting", "PP3_Supporting"],
        ["PP3_Supporting"],
        [None, "manual_review"],
        ["manual_review"],
        ["indeterminate"],
        ["not_applicable", "not_applicable"],
        [None, "PP3_Supporting"],
    ]
    assert "ACMG_TX_REVEL_CODE" not in result.variants[0][0]
    assert result.variants[1][0]["ACMG_TX_PICK"] == "1"
    assert result.variants[3][0]["ACMG_TX_NOTES"] == "minor_isoform"


def test_the_longest_cds_breaks_a_tie(vep):
    short, long = entry(CDS_position="10/300"), entry("T2", CDS_position="10/900")
    (lines,) = vep([variant(short, long)]).variants
    assert [line.get("ACMG_TX_PICK") for line in lines] == [None, "1"]


def test_bp4_needs_every_principal_transcript(vep):
    select = entry(mane="NM_1.1", REVEL="0.1")
    clinical = entry("T2", mane="NM_2.1", mane_kind="MANE_Plus_Clinical", REVEL="0.5")
    assert outcomes(vep([variant(select, clinical)])) == [["manual_review", "indeterminate"]]


def test_what_the_score_was_not_calibrated_or_computed_for(vep):
    dbnsfp = {"name": "dbNSFP", "keys": ["REVEL_score", "aaref", "aaalt"]}
    scored = {"REVEL_score": "0.95", "aaref": "K", "aaalt": "E", "Amino_acids": "K/E"}
    variants = [
        variant(entry(**scored, GIVEN_REF="A", USED_REF="A")),
        variant(entry(**scored), contig="MT"),
        variant(entry(**scored, GIVEN_REF="A", USED_REF="G")),
        variant(entry(**scored | {"Amino_acids": "Q/R"})),
    ]
    codes = [lines[0].get("ACMG_TX_CODE") for lines in vep(variants, [dbnsfp, PLUGIN]).variants]
    assert codes == ["PP3_Strong", None, None, None]


def test_coding_only(vep):
    def on_minor(term, principal, **scores):
        return variant(entry(term=term, **scores), entry("T2", principal, canonical=True, hidden=1))

    variants = [
        on_minor("missense_variant", "intron_variant", REVEL="0.95"),
        on_minor("synonymous_variant", "intron_variant", **splice("0.91")),
        on_minor("synonymous_variant", "intron_variant", **splice("0.01")),
        on_minor("missense_variant", "splice_donor_variant", **splice("0.91")),
        variant(entry(canonical=True, REVEL="0.1"), entry("T2", "intron_variant", hidden=1)),
    ]
    result = vep(variants, [REVEL, SPLICEAI, PLUGIN], config={"coding_only": 1})
    expected = "manual_review PP3_Supporting BP4_Supporting not_applicable BP4_Moderate"
    assert outcomes(result) == [[each] for each in expected.split()]


def test_a_gene_rule_needs_no_flag_of_veps(vep, tmp_path):
    config = tmp_path / "lab.yaml"
    rule = "{missense: {PP3: {Supporting: REVEL >= 0.5}}}"
    config.write_text(f'genes:\n  MYH7: {rule}\n  "HGNC:5": {rule}\n  ENSG00000177628: {rule}\n')
    genes = [{"gene": "MYH7"}, {"hgnc": "HGNC:5"}, {"gene_id": "ENSG00000177628"}, {}]
    variants = [variant(entry(REVEL="0.95", **gene)) for gene in genes]
    result = vep(variants, [REVEL, f"{PLUGIN},config=bergquist2025,config={config}"])
    assert outcomes(result) == [["PP3_Supporting"]] * 3 + [["PP3_Strong"]]


@pytest.mark.parametrize(
    ("output_format", "values"),
    [
        ("tab", {"am_pathogenicity": "0.05", "SpliceAI_pred": "GENE|0.00|0.50|0.00|0.00|1|2|3|4"}),
        (
            "json",
            {
                "AlphaMissense": {"am_pathogenicity": "0.05"},
                "SpliceAI": {"SYMBOL": "GENE", **dict.fromkeys(DELTAS, "0.50")},
            },
        ),
    ],
)
def test_other_plugins_shapes(vep, output_format, values):
    plugins = [
        {"name": "AlphaMissense", "keys": ["am_pathogenicity"]},
        {"name": "SpliceAI", "keys": ["SpliceAI_pred"]},
        f"{PLUGIN},tools=AlphaMissense",
    ]
    result = vep([variant(entry(**values))], plugins, config={"output_format": output_format})
    assert outcomes(result) == [["PP3_Supporting"]]
    assert result.variants[0][0]["ACMG_TX_AlphaMissense_CODE"] == "BP4_Moderate"


def test_custom_columns_and_awkward_text(vep):
    packed = ["G|GENE|0.00|0.00|0.00|0.00|1|2|3|4", "T|GENE|0.90|0.00|0.00|0.00|1|2|3|4"]
    variants = [variant(entry(REVEL=["0.1"], SpliceAI=packed), alts=[alt]) for alt in "GT"] + [
        variant(entry(gene="A,B|C; D\n", REVEL=value)) for value in (0, "-", "0.9\t;")
    ]
    custom = [{"short_name": name, "type": "exact"} for name in ("REVEL", "SpliceAI")]
    found = outcomes(vep(variants, [PLUGIN], custom=custom))
    assert found == [
        [each]
        for each in ("BP4_Moderate", "PP3_Supporting", "BP4_VeryStrong", "no_score", "no_score")
    ]


def test_a_custom_vcf_tells_how_its_value_is_packed(vep, tmp_path):
    (source := tmp_path / "scorés.vcf").write_text(
        "##fileformat=VCFv4.2\n##INFO=<ID=S,Number=.,Type=String,"
        f'Description="Format: SYMBOL|{"|".join(DELTAS)}">\n'
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    )
    (config := tmp_path / "lab.yaml").write_text("tools: {SpliceAI: {field: lab_S}}")
    path = os.fsencode(source).decode("latin-1")  # VEP holds paths as bytes.
    result = vep(
        [variant(entry(REVEL="0.1", lab_S=["GENE|0.00|0.30|0.00|0.00"]))],
        [REVEL, f"{PLUGIN},config={config}"],
        custom=[{"short_name": "lab", "type": "exact", "file": path, "fields": ["S"]}],
    )
    assert outcomes(result) == [["PP3_Supporting"]]


def test_spliceai_run_before_vep(vep):
    layout = "ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL"
    header = [f'##INFO=<ID=SpliceAI,Number=.,Type=String,Description="Format: {layout}">']
    info = "DP=1;SpliceAI=G|GENE|0.00|0.00|0.00|0.00,T|GENE|0.00|0.00|0.70|0.00"
    missense = [entry(REVEL="0.1", alt=alt) for alt in (1, 2)]
    intronic = [entry(feature, "intron_variant") for feature in ("T1", "T2")]
    variants = [variant(*each, alts=("G", "T"), info=info) for each in (missense, intronic)]
    found = outcomes(vep(variants, header=header))
    assert found == [["BP4_Moderate", "PP3_Supporting"], ["BP4_Supporting"] * 2]


@pytest.mark.parametrize(
    ("ref", "alts", "carried"),
    [("A", ("G", "T"), "A/T/G"), ("A", ("G", "T"), "A/T"), ("AC", ("A", "ACC"), "C/CC/-")],
)
def test_an_individuals_alleles_are_numbered_in_their_own_order(vep, ref, alts, carried):
    layout = "ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL"
    header = [f'##INFO=<ID=SpliceAI,Number=.,Type=String,Description="Format: {layout}">']
    info = "SpliceAI={}|GENE|0.00|0.00|0.00|0.00,{}|GENE|0.00|0.00|0.70|0.00".format(*alts)
    first = entry(term="intron_variant")
    one = variant(first, ref=ref, alts=alts, allele_string=carried, info=info)
    assert outcomes(vep([one], header=header)) == [["PP3_Supporting"]]


@pytest.mark.parametrize("match", ["exact", "overlap", "within", "surrounding"])
def test_a_custom_score_must_be_matched_exactly(vep, match):
    custom = [{"short_name": "lab", "file": "lab.vcf.gz", "type": match, "fields": ["REVEL"]}]
    result = vep([variant(entry(lab_REVEL=["0.95"]))], [PLUGIN], custom=custom)
    if match == "exact":
        assert outcomes(result) == [["PP3_Strong"]]
    else:
        assert result.returncode == 1
        assert "matched it by overlap" in result.stderr


def test_forked_workers_get_their_own_answers(vep):
    ladder = {"0.95": "PP3_Strong", "0.01": "BP4_Strong", "0.5": "indeterminate"}
    scores = [list(ladder)[number * number % 7 % 3] for number in range(600)]
    result = vep([variant(entry(REVEL=score)) for score in scores], fork=4)
    assert outcomes(result) == [[ladder[score]] for score in scores]


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ({"plugins": [PLUGIN, REVEL]}, "list it once, and last"),
        ({"plugins": [PLUGIN]}, "no field for REVEL"),
        ({"plugins": [PLUGIN], "config": {"polyphen": "b"}}, "this plugin `tools=PolyPhen2`"),
        ({"plugins": [REVEL, f"{PLUGIN},config=absent.yaml"]}, "no preset or file 'absent.yaml'"),
        ({"plugins": [REVEL, f"{PLUGIN},tools=REVEL,CADD"]}, "cannot read 'CADD'"),
        ({"config": {"most_severe": 1}}, "no plugin under --most_severe"),
        ({"folder": ROOT / "plugins"}, "cannot start vep-acmg"),
        (
            {
                "plugins": [f"{PLUGIN},tools=PolyPhen2"],
                "config": {"polyphen": "b", "polyphen_analysis": "humdiv"},
            },
            "the calibration is for HumVar",
        ),
        (
            {"custom": [{"short_name": "SpliceAI"}], "config": {"output_format": "json"}},
            "hides the --custom field SpliceAI",
        ),
    ],
)
def test_a_wrong_setup_stops_vep_before_any_output(vep, scenario, cause):
    result = vep([variant(entry(REVEL="0.9"))], **scenario)
    assert result.returncode == 1
    assert cause in result.stderr
    assert not result.header


@pytest.mark.parametrize("fork", [0, 2])
def test_a_dead_engine_stops_vep(vep, fork):
    scored = entry(REVEL="0.9")
    result = vep([variant(scored), variant(scored), variant(scored, kill="engine")], fork=fork)
    assert result.returncode > 0
    assert "the engine is gone" in result.stderr
    assert len(result.variants) < 3


@pytest.mark.parametrize("fork", [0, 1])
def test_the_engine_cleans_up_after_a_killed_vep(vep, fork):
    scored = entry(REVEL="0.9")
    result = vep([variant(scored), variant(scored), variant(scored, kill="vep")], fork=fork)
    assert result.returncode == -9


def test_a_plugin_of_another_version_is_refused(tmp_path):
    (tmp_path / "folder").mkdir()
    result = run("plugin", "serve", tmp_path / "folder/s", stdin=b'{"protocol": 0}\n', expect=2)
    assert "plugin install" in result.stderr


def replay(path):
    """A VCF's CSQ as the harness's variants, and its other columns as an earlier plugin."""
    lines = (gzip.open if path.suffix == ".gz" else open)(path, "rt").read().splitlines()
    declaration = next(line for line in lines if line.startswith("##INFO=<ID=CSQ"))
    columns = declaration.split("Format: ")[1].removesuffix('">').split("|")
    variants = []
    for fields in (line.split("\t") for line in lines if line[0] != "#"):
        alts, table = fields[4].split(","), fields[7].split("CSQ=")[1].split(";")[0]
        rows = [dict(zip(columns, row.split("|"), strict=True)) for row in table.split(",")]
        entries = [
            entry(
                row["Feature"],
                row["Consequence"],
                row["SYMBOL"],
                row["CANONICAL"] == "YES",
                alts.index(row["Allele"]) + 1 if len(alts) > 1 else 1,
                gene_id=row["Gene"],
                biotype=row["BIOTYPE"],
                mane=row.get("MANE_SELECT"),
                **{key: value for key, value in row.items() if value},
            )
            for row in rows
            if row["Feature"].startswith("ENST")
        ]
        variants.append(variant(*entries, alts=alts, contig=fields[0], ref=fields[3]))
    return SimpleNamespace(variants=variants, plugin={"name": "Recorded", "keys": columns})


@pytest.mark.parametrize(
    "path",
    [
        ROOT / "test_data/example.vcf",
        pytest.param(DATA / "vcf/vep115_dbnsfp5_synthetic_scores.vcf.gz", marks=needs_data),
    ],
)
def test_it_agrees_with_annotate(vep, path):
    recorded = replay(path)
    result = vep(recorded.variants, [recorded.plugin, f"{PLUGIN},config=clingen-vcep"], fork=2)
    names = ["Code", "Points", "Status", "Rule", "Basis", "Votes", "Notes"]
    found = [
        {
            (line["Feature"], *(line.get(f"ACMG_TX_{name.upper()}", "") for name in names))
            for line in lines
            if "ACMG_TX_PICK" in line
        }
        for lines in result.variants
    ]
    expected = [
        {tuple(each[name] for name in ["Feature", *names]) for each in tags.get("DETAIL", ())}
        for tags in read_tags(run("annotate", path, "-c", "clingen-vcep").stdout)
    ]
    assert any(expected)
    assert found == expected
