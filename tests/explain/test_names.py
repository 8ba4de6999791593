"""The name and the sentence that go into a report."""

import pytest
from support import DATA, needs_data, read_tags
from vcf_builder import make_vcf

from vep_acmg.explain.names import name_in_tags, protein_change
from vep_acmg.genetics.genome import build_at, build_of
from vep_acmg.io.source import open_source

ON_38, ON_37 = "##contig=<ID=1,length=248956422>", "##contig=<ID=1,length=249250621>"
VEP_37 = '##VEP="v110" cache="/x/homo_sapiens/110_GRCh37" assembly="GRCh37.p13"'
MYH7 = {
    "SYMBOL": "MYH7",
    "Feature": "ENST00000355349",
    "HGVSc": "ENST00000355349.4:c.148C>T",
    "HGVSp": "ENSP00000347507.3:p.Arg50Trp",
    "MANE_SELECT": "NM_000257.4",
    "REVEL": "0.8",
}
AS_REFSEQ = "NM_000257.4(MYH7):c.148C>T (p.Arg50Trp)"
AS_ENSEMBL = "ENST00000355349.4(MYH7):c.148C>T (p.Arg50Trp)"


@pytest.fixture
def sentence(cli, tmp_path):
    def of(entry, header=ON_38, config="{}", columns=()):
        vcf = make_vcf([([entry], {})], ["REVEL", *entry, *columns])
        (tmp_path / "a.vcf").write_bytes(vcf.replace(b"##contig=<ID=1>", header.encode()))
        (tmp_path / "lab.yaml").write_text(config)
        return cli("explain", "a.vcf", "1:1", "-c", "lab.yaml").out.splitlines()[-1]

    return of


@pytest.mark.parametrize(
    ("header", "changes", "expected"),
    [
        (ON_38, {}, f"{AS_REFSEQ}, at 1:1:C:T on GRCh38,"),
        (ON_37, {}, f"{AS_ENSEMBL}, at 1:1:C:T on GRCh37,"),
        ("##contig=<ID=1>", {}, f"{AS_ENSEMBL}, at 1:1:C:T,"),
        (f"{ON_38}\n{VEP_37}", {}, f"{AS_ENSEMBL}, at 1:1:C:T,"),  # Lifted over after VEP.
        (ON_38, {"MANE_SELECT": ""}, AS_ENSEMBL),
        (ON_38, {"MANE_SELECT": "MANE_Select"}, AS_ENSEMBL),
        (ON_38, {"MANE_SELECT": "", "MANE_PLUS_CLINICAL": "NM_000257.4"}, AS_REFSEQ),
        (ON_37, {"Feature": "NM_000257.4", "HGVSc": "c.148C>T", "MANE_SELECT": ""}, AS_REFSEQ),
        (ON_38, {"HGVSc": "NM_000257.4:c.148C>T", "MANE_SELECT": "ENST00000355349.4"}, AS_REFSEQ),
        (ON_38, {"HGVSc": ""}, "MYH7 p.Arg50Trp (NM_000257.4), at"),
        (ON_38, {"HGVSc": "ENST00000355349.4:c.148N>T"}, "MYH7 p.Arg50Trp (NM_000257.4), at"),
        (ON_37, {"HGVSc": ""}, "MYH7 p.Arg50Trp (ENST00000355349), at"),
        (ON_38, {"HGVSp": ""}, "NM_000257.4(MYH7):c.148C>T, at"),
        (ON_38, {"SYMBOL": ""}, "NM_000257.4:c.148C>T (p.Arg50Trp), at"),
    ],
)
def test_a_name_moves_only_within_a_mane_pair_on_grch38(sentence, header, changes, expected):
    assert sentence(MYH7 | changes, header).startswith(f"For {expected}")


def test_the_tags_give_the_same_name(cli, write_vcf):
    tagged = cli("annotate", write_vcf([MYH7])).out.encode()
    (entry,) = read_tags(tagged)[0]["DETAIL"]
    assert (entry["HGVSc"], entry["MANE"]) == (MYH7["HGVSc"], "NM_000257.4")
    assert str(name_in_tags([*entry.values()], "GRCh38")) == AS_REFSEQ


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("ENSP01.1:p.Leu5%3D", "p.Leu5="),
        ("ENST01.1:c.15C>T(p.%3D)", "p.="),
        ("p.K234M", "p.Lys234Met"),
        ("p.K234K", "p.Lys234="),
        ("p.Q550X", "p.Gln550Ter"),
        ("p.Lys200del", "p.Lys200del"),
        ("p.Arg97ProfsTer23", "p.Arg97ProfsTer23"),
    ],
)
def test_a_protein_change_is_written_for_people(written, shown):
    assert protein_change(written) == shown


@pytest.mark.parametrize(
    ("lines", "build"),
    [
        ("##contig=<ID=chr17,length=83257441>", "GRCh38"),
        ("##contig=<length=81195210,ID=17>", "GRCh37"),
        ("##contig=<ID=1,assembly=b37>", "GRCh37"),
        (VEP_37, "GRCh37"),
        ("##reference=GRCh38", "GRCh38"),
        ('##SnpEffCmd="SnpEff  GRCh38.105 in.vcf "', "GRCh38"),
        ('##SnpEffCmd="SnpEff  mm10 hg19.vcf "', ""),
        ("##reference=file:///data/hg38/genome.fa", ""),
        ("##bcftools_viewCommand=view -o GRCh38.vcf", ""),
        ("##contig=<ID=chr1,length=248387328>\n##reference=GRCh38", ""),  # T2T-CHM13.
        (f'{ON_38}\n##VEP="v110" assembly="T2T-CHM13v2.0"', ""),
        (f"{ON_38}\n{VEP_37}", ""),
        (f"{ON_37}\n##reference=GRCh38", ""),
    ],
)
def test_a_build_is_named_only_where_all_the_evidence_agrees(lines, build):
    assert build_of(f"##fileformat=VCFv4.2\n{lines}\n#CHROM\n".encode()) == build


def test_hg19s_mitochondrion_is_not_called_grch37():
    assert [build_at(contig, "GRCh37") for contig in ("chrM", "MT")] == ["", "GRCh37"]
    assert build_at("chrM", "GRCh38") == "GRCh38"


@needs_data
@pytest.mark.parametrize(
    ("name", "build"),
    [("cgap_vep101_dbnsfp4_ceph", "GRCh38"), ("centrifuge_snpsift_giab_trio", "GRCh37")],
)
def test_every_chromosomes_length_is_that_of_a_real_header(name, build):
    with open_source(str(DATA / "vcf" / f"{name}.vcf.gz"), None) as source:
        assert build_of(source.header) == build


@pytest.mark.parametrize(
    ("entry", "config", "expected"),
    [
        ({}, "{}", "no usable REVEL score is available, so neither"),
        ({"REVEL": "0.8"}, "{}", "2022; no usable SpliceAI score was available."),
        (
            {"REVEL": "0.8", "VEST4_score": "0.9"},
            "extends: consensus-2-of-3",
            "agree; no usable BayesDel or SpliceAI score was available.",
        ),
        (
            {"REVEL": "0.8", "VEST4_score": "0.9", "BayesDel_noAF_score": "-0.5"},
            "{extends: consensus-2-of-3, consensus: {veto: true}}",
            "conflicts, since a predictor opposes the vote",
        ),
        (
            {"REVEL": "0.8"},
            "genes: {GENE1: {missense: not_applicable}}",
            "since under the laboratory's rule they are not given for this change (missense",
        ),
        (
            {"REVEL": "0.1"},
            "genes: {GENE1: {missense: {PP3: {Supporting: REVEL > 0.7}, BP4: not_applicable}}}",
            "that rule never gives BP4",
        ),
    ],
)
def test_a_sentence_says_what_is_missing_and_why_there_is_no_code(
    sentence, entry, config, expected
):
    assert expected in sentence(entry, config=config, columns=["BayesDel_noAF_score"])


def test_the_labs_name_and_version_travel_with_the_tags(cli, example, tmp_path):
    (tmp_path / "lab.yaml").write_text("name: Cardiac SOP 12\nversion: 1.10")
    cli("annotate", example, "-c", "lab.yaml", "-o", "a.vcf")
    (tmp_path / "lab.yaml").unlink()
    words = cli("explain", "a.vcf", "chr7:117540000").words
    assert words.endswith("Pejaver et al. 2022 (laboratory policy: Cardiac SOP 12, version 1.10).")


@pytest.mark.parametrize(
    ("later", "title"),
    [
        ("max_strength: Moderate", "SOP, version 1, with later changes"),
        ("{max_strength: Moderate, version: 2}", "SOP, version 2"),
        ("{max_strength: Moderate, name: Other}", "Other"),
        ("description: The same", "SOP, version 1"),
    ],
)
def test_a_name_does_not_vouch_for_later_changes(cli, example, tmp_path, later, title):
    (tmp_path / "a.yaml").write_text("{name: SOP, version: 1}")
    (tmp_path / "b.yaml").write_text(later)
    words = cli("explain", example, "chr7:117540000", "-c", "a.yaml", "-c", "b.yaml").words
    assert f"(laboratory policy: {title})" in words
