"""A lab's own tables, and the MANE summary."""

import pysam
import pytest
from made_up_files import DBNSFP, details, entry, indexed, large, refusal, revel, scoring, vcf
from support import DATA, needs_data, read_tsv, run

from vep_acmg import DataError, RecordJudge, judge_scores, load_config

TP53 = entry("ENST00000269305", SYMBOL="TP53")
ONE = vcf(("17 7675088 C T", TP53))
MANE = (
    "#NCBI_GeneID\tRefSeq_nuc\tEnsembl_nuc\tMANE_status\n"
    "GeneID:1\tNM_2.1\tENST2.4\tMANE Select\n"
    "GeneID:1\tNM_3.1\tENST3.4\tMANE Plus Clinical\n"
)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="lab.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "chrom,pos,ref,alt,REVEL\nchr17,7675088,C,T,0.8\n",
        "Our scores\r\n\r\nCHR;Position;Ref;Alt;revel;Note\r\n17;7.675.088;c;t;0,8;x\r\n;;;;;\r\n",
        "gene\tprotein change\tREVEL_score\nTP53\tp.Arg175His\t0.8\nTP53\tR175C\t0.1\n",
        "gene,HGVSp,REVEL\nHGNC:11998,R175H,0.8\n",
        "transcript,protein_change,REVEL\nENST00000269305.9,R175H,0.8\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_key_as_spreadsheets_save_it(saved, text, encoding):
    (call,) = details(ONE, *scoring(saved(text, encoding=encoding)))
    assert (call["REVEL_value"], call["Code"]) == ("0.8", "PP3_Moderate")
    assert "other_transcript" not in call["Notes"]


@pytest.mark.parametrize(
    "key", ["TP53,C175H", "TP53,R174H", "TP53,R175C", "BRCA1,R175H", "TP53,R43H"]
)
def test_a_gene_keyed_row_needs_the_judged_residue_and_both_amino_acids(saved, key):
    isoform = TP53 | {"Feature": "ENST2", "CANONICAL": "", "Protein_position": "43"}
    table = saved(f"gene,protein_change,REVEL\n{key},0.8\n")
    text = vcf(("17 7675088 C T", TP53, isoform))
    assert details(text, *scoring(table))[0]["Status"] == "no_score"
    assert (
        "lab.csv has a row for only 0 of 1" in run("annotate", *scoring(table), stdin=text).stderr
    )


def test_another_transcripts_row_is_a_candidate_for_the_same_change(saved):
    table = saved("transcript,protein_change,REVEL\nENST2,R43H,0.8\nENST3,V9I,0.1\n")
    same = TP53 | {"Feature": "ENST2", "CANONICAL": "", "Protein_position": "43"}
    other = same | {"Feature": "ENST3", "Protein_position": "9", "Amino_acids": "V/I"}
    text = vcf(("17 1 C T", TP53, same, other), ("17 9 C T", TP53, other))
    first, second = details(text, *scoring(table))
    assert first["REVEL_value"] == "0.8" and "other_transcript" in first["Notes"]
    assert second["Status"] == "no_score"


def test_base_changes_that_make_one_protein_change(saved):
    table = saved("gene,hgvsc,hgvsp,REVEL,CADD\nGBA,c.1G>A,R175H,0.95,30\nGBA,c.1G>C,R175H,0.7,9\n")
    gene = entry(SYMBOL="GBA1")
    text = vcf(("1 1 G A", gene | {"HGVSc": "ENST1.2:c.1G>A"}), ("1 9 G A", gene))
    calls = details(text, *scoring(table))
    assert [(c["Code"], c["CADD_value"]) for c in calls] == [
        ("PP3_Strong", "30"),
        ("PP3_Supporting", ""),
    ]


def test_a_labs_own_tool_on_the_mitochondrion(saved):
    saved("chrom,pos,ref,alt,APOGEE\nM,8993,T,G,0.95\n")
    rule = "genes: {MT-ATP6: {missense: {PP3: {Supporting: APOGEE > 0.5}}}}"
    config = saved(f"scores: lab.csv\ntools: {{APOGEE: {{range: [0, 1]}}}}\n{rule}\n", "lab.yaml")
    text = vcf(("chrMT 8993 T G", entry(change="L/R", SYMBOL="MT-ATP6")), more=["REVEL"])
    assert details(text, "-c", config)[0]["Code"] == "PP3_Supporting"


def test_a_large_table_is_read_through_its_index(tmp_path):
    file = large(tmp_path / "lab.gz", "chrom pos ref alt REVEL SpliceAI", "17 7675088 C T 0.1 0.5")
    (call,) = details(ONE, *scoring(file))
    assert (call["REVEL_value"], call["Code"], call["Basis"]) == ("0.1", "PP3_Supporting", "splice")


@pytest.fixture(params=["whole", "indexed"])
def table(request, saved, tmp_path):
    """Options for a table that is keyed by position, in each of the ways that one is read."""

    def table(header, *rows):
        if request.param == "indexed":
            return scoring(large(tmp_path / "lab.gz", header, *rows))
        return scoring(saved("\n".join([header, *rows]).replace(" ", "\t")))

    return table


@pytest.mark.parametrize("builds", [("GRCh38", "GRCh37"), ("38", "37")])
@pytest.mark.parametrize("before", [1, 2000])
def test_a_row_of_another_build_gives_no_score(table, builds, before):
    rows = [f"17 {position} C T {builds[0]} 0.1" for position in range(1, before + 1)]
    rows += [f"17 7675088 C T {builds[1]} 0.95", f"17 9000000 C T {builds[0]} 0.1"]
    options = table("chrom pos ref alt build REVEL", *rows)
    assert "mixes GRCh37 and GRCh38" in refusal(ONE, *options, expect=1)


def test_such_a_row_is_refused_again_if_a_program_carries_on(tmp_path):
    rows = [f"17 {position} C T 38 0.1" for position in range(1, 2001)]
    rows += ["17 7675088 C T 37 0.95", "17 9000000 C T 38 0.1"]
    file = large(tmp_path / "lab.gz", "chrom pos ref alt build REVEL", *rows)
    (tmp_path / "in.vcf").write_bytes(ONE)
    with pysam.VariantFile(str(tmp_path / "in.vcf")) as reader:
        judge, (record,) = RecordJudge(reader, load_config(scores=file)), reader
        for _ in range(2):
            with pytest.raises(DataError, match="mixes GRCh37 and GRCh38"):
                judge.judge(record)


def test_a_build_may_be_a_bare_number(table):
    assert "is for GRCh37" in refusal(ONE, *table("chrom pos ref alt build REVEL", "17 5 C T 37 1"))


@pytest.mark.parametrize("gap", ["NA", "#N/A", "NaN", "null"])
def test_a_word_for_no_value_leaves_the_inputs_score(table, gap):
    options = table("chrom pos ref alt transcript REVEL CADD", f"17 7675088 C T {gap} {gap} 30")
    (call,) = details(vcf(("17 7675088 C T", TP53 | {"REVEL": "0.8"}), more=["REVEL"]), *options)
    assert (call["Code"], call["CADD_value"]) == ("PP3_Moderate", "30")


@pytest.mark.parametrize(
    ("text", "words", "expect"),
    [
        ("gene,protein_change,REVEL\nTP53,175H,0.8\n", "line 2: '175H' is no protein change", 1),
        ("gene,protein_change,REVEL\n,R175H,0.8\n", "line 2: the row names no gene", 1),
        ("gene,protein_change,REVEL\nTP53,R175H,high\n", "line 2: REVEL is 'high'", 1),
        ("chrom,pos,ref,alt,REVEL\n17,7.68E+06,C,T,0.8\n", "not a contig and a position", 1),
        ("chrom,pos,ref,alt,REVEL\n17,5,C,-,0.8\n", "the base before it", 1),
        ("chrom,pos,ref,alt,build,REVEL\n17,5,C,T,hg19,0.8\n", "is for GRCh37", 2),
        ("protein_change,REVEL\nR175H,0.8\n", "does not say which variants", 2),
        ("gene,protein_change,REVEL,REVEL_score\nTP53,R175H,0.8,0.1\n", "two columns for REVEL", 2),
        ("gene,protein_change,AlignGVGD\nTP53,R175H,C65\n", "load the preset", 2),
        pytest.param(
            "gene,hgvsp,REVEL\n" + "TP53,R175H,0.8\n" * 1_200_000, "16 MiB", 2, id="large"
        ),
    ],
)
def test_a_fault_is_named(saved, text, words, expect):
    assert words in refusal(ONE, *scoring(saved(text)), expect=expect)


@needs_data
def test_the_tp53_panels_table_gives_its_codes(saved):
    names, *lines = (DATA / "tp53_vcep_missense_codes.tsv").read_text().splitlines()
    table = saved("\n".join([f"gene\t{names}", *(f"TP53\t{line}" for line in lines)]))
    rows, low = read_tsv("tp53_vcep_missense_codes.tsv"), {"spliceai_ds_max": "0"}
    bare = TP53 | low | {"Amino_acids": "", "Protein_position": ""}
    records = (
        (f"17 {9 * n + 1} C T", bare | {"HGVSc": row["hgvs_c"], "HGVSp": row["hgvs_p"]})
        for n, row in enumerate(rows)
    )
    calls = details(
        vcf(*records, more=["HGVSp", "REVEL", *low]), "-c", "clingen-vcep", *scoring(table)
    )
    spelling = {"PP3": "PP3_Supporting", "BP4": "BP4_Supporting", "No evidence": ""}
    expected = [spelling.get(row["code"], row["code"].replace("_m", "_M")) for row in rows]
    assert len(expected) == 2569
    assert [call["Code"] for call in calls] == expected


@pytest.mark.parametrize("step", [1, -1])
def test_mane_keeps_a_stop_apart_from_its_neighbours_in_the_file(saved, step):
    statuses = {"p.Arg60Cys": "met", "p.Arg60Ter": "not_applicable", "p.Sec60Cys": "manual_review"}
    changes = list(statuses)[::step]
    entries = (entry("ENST2", Amino_acids="", HGVSp=each, REVEL="0.01") for each in changes)
    records = ((f"1 {at}00 G A", each) for at, each in enumerate(entries, 1))
    calls = details(vcf(*records, more=["HGVSp", "REVEL"]), "--mane", saved(MANE, "mane.txt"))
    assert {call["HGVSp"]: call["Status"] for call in calls} == statuses


def test_mane_ranks_and_pairs(saved, tmp_path):
    row = "1 100 G A R H 1 90 ENST1;ENST2 0.1;0.8 . ."
    options = [
        *scoring(indexed(tmp_path / "db.gz", DBNSFP, row)),
        "--mane",
        saved(MANE, "mane.txt"),
    ]
    text = vcf(("1 100 G A", entry("NM_1.3"), entry("NM_2.7", canonical="")))
    (call,) = details(text, *options)
    assert (call["Feature"], call["MANE"], call["Code"]) == ("NM_2.7", "ENST2.4", "PP3_Moderate")
    assert details(text, *options[:2])[0]["Code"] == ""


def test_a_config_may_name_the_mane_partner(saved):
    saved(MANE, "mane.txt")
    config = saved("mane: mane.txt\ngenes: {GENE1: {transcript: NM_3}}\n", "lab.yaml")
    text = vcf(
        ("1 1 G A", entry("ENST2", REVEL="0.1"), entry("ENST3", REVEL="0.8")), more=["REVEL"]
    )
    assert details(text, "-c", config)[0]["Feature"] == "ENST3"


def test_another_file_is_not_taken_for_mane(saved, tmp_path):
    options = *scoring(revel(tmp_path, "1 1 1 G A R H 0.8 ENST1")), "--mane"
    assert "not NCBI's MANE summary" in refusal(ONE, *options, saved("a,b\n1,2\n"), expect=1)
    assert "line 3" in refusal(ONE, *options, saved(MANE[:-12]), expect=1)


@needs_data
def test_ncbis_file():
    entries = (entry(name, canonical="", REVEL="0.8") for name in ("NM_000001.1", "NM_000546.5"))
    mane = DATA / "MANE.GRCh38.v1.5.summary.txt.gz"
    (call,) = details(vcf(("17 1 C T", *entries), more=["REVEL"]), "--mane", mane)
    assert (call["Feature"], call["MANE"]) == ("NM_000546.5", "ENST00000269305.9")


@pytest.mark.parametrize("in_input", [(), ("MaxEntScan_ref", "MaxEntScan_alt")])
@pytest.mark.parametrize(("alt", "code"), [("4", "PP3_Supporting"), ("10", "BP4_Supporting")])
def test_a_ratio_is_made_of_a_tables_scores(saved, in_input, alt, code):
    """LDLR's panel gives PP3 under a ratio of 0.8, and BP4 only from 1."""
    header = "chrom,pos,ref,alt,REVEL,MaxEntScan_ref,MaxEntScan_alt"
    table = saved(f"{header}\n19,100,G,A,0.1,10,{alt}\n")
    ldlr = entry("ENST00000558518", SYMBOL="LDLR", **dict.fromkeys(in_input, "9"))
    text = vcf(("19 100 G A", ldlr), more=in_input)
    (call,) = details(text, "-c", "clingen-vcep", *scoring(table))
    assert (call["Code"], float(call["MaxEntScan_ratio_value"])) == (code, int(alt) / 10)


@pytest.mark.parametrize(("cell", "code"), [("22,9", ""), ("28,5", "PP3_Moderate")])
def test_a_decimal_comma_is_no_list_of_candidates(table, cell, code):
    options = table("chrom pos ref alt CADD", f"17 7675088 C T {cell}")
    (call,) = details(ONE, *options, "--tools", "CADD")
    assert (call["CADD_value"], call["Code"]) == (cell.replace(",", "."), code)


@pytest.mark.parametrize(
    "text",
    [
        "Scores on hg38\nchrom,pos,ref,alt,REVEL\n17,7675088,C,T,0.8\n",
        "# GRCh38\n#chrom\tpos\tref\talt\tREVEL\n17\t7675088\tC\tT\t0.8\n",
        "chrom,pos,ref,alt,REVEL\nNC_000017.11,7675088,C,T,0.8\n",
        "chrom,pos,ref,alt,Genome build (hg),REVEL\n17,7675088,C,T,hg38,0.8\n",
    ],
)
def test_a_build_in_a_title_or_an_accession_counts(saved, text):
    assert details(ONE, *scoring(saved(text)))[0]["Code"] == "PP3_Moderate"
    older = text.replace("hg38", "hg19").replace("GRCh38", "GRCh37").replace("17.11", "17.10")
    assert "is for GRCh37" in run("annotate", *scoring(saved(older)), stdin=ONE, expect=2).stderr


@pytest.mark.parametrize("heading", ["Transcript (RefSeq)", "Isoform", "NM"])
def test_a_transcript_counts_under_any_usual_heading(saved, heading):
    for transcript, status in ("ENST00000269305", "met"), ("NM_9.1", "no_score"):
        table = saved(f"gene,Protein change (HGVS),{heading},REVEL\nTP53,R175H,{transcript},0.8\n")
        assert details(ONE, *scoring(table))[0]["Status"] == status


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("BRCA1:p.Arg175His", "two genes are given, TP53 and BRCA1"),
        ("R174C;R175H", "is no protein change"),
        ("c.524G>A(;)525C>T", "is no protein change"),
    ],
)
def test_a_change_that_names_another_gene_or_a_second_change(saved, change, message):
    table = saved(f'gene,change,REVEL\nTP53,"{change}",0.8\n')
    assert message in run("annotate", *scoring(table), stdin=ONE, expect=1).stderr
    table = saved(f'chrom,pos,ref,alt,gene,change,REVEL\n17,7675088,C,T,TP53,"{change}",0.8\n')
    assert details(ONE, *scoring(table))[0]["Status"] == "no_score"


def test_a_bare_protein_change_after_a_c_name_is_read(saved):
    table = saved("gene,change,REVEL\nTP53,c.524G>A (R175H),0.8\n")
    assert details(ONE, *scoring(table))[0]["Code"] == "PP3_Moderate"


@pytest.mark.parametrize("end", ["Comment\nTP53,R175H,0,95", "Seen\nTP53,R175H,0,95,"])
def test_a_bare_decimal_comma_is_not_a_score_of_zero(saved, end):
    table = saved(f"gene,change,REVEL,{end}\n")
    assert "0,95 may be" in run("annotate", *scoring(table), stdin=ONE, expect=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        "REVEL,Seen\nTP53,R175H,0,95",
        "REVEL,SpliceAI,Seen\nTP53,R175H,0,95",
        "REVEL,Seen,Lab\nTP53,R175H,0,95\nTP53,R175C,0.8,3,A",
        "REVEL,Seen\nTP53,R175H,0,95\nTP53,R175C,0.8,3\nTP53,R175G,0.8",
        "REVEL,Splicing,Seen,Lab\nTP53,R175H,0.01,0,95",
        "SpliceAI,REVEL,Seen\nTP53,R175H,0.01,0,095",
        "BayesDel,Seen\nTP53,R175H,-0,3",
        "REVEL,SIFT,CADD\nTP53,R175H,0,95,0.01",
        "REVEL,CADD,Note\nTP53,R175H,0,95,25.1",
        "AF,REVEL,CADD\nTP53,R175H,0,001,0.9",
    ],
)
def test_a_bare_decimal_comma_in_a_short_row_is_refused(saved, text):
    assert "may be one number" in refusal(ONE, *scoring(saved(f"gene,change,{text}\n")), expect=1)


def test_other_rows_may_show_that_a_count_follows_a_score(saved):
    table = saved("gene,change,REVEL,Seen\nTP53,R175H,0,95\nTP53,R175C,0.8,3\n")
    assert details(ONE, *scoring(table))[0]["Code"] == "BP4_VeryStrong"


@pytest.mark.parametrize(
    ("headings", "own", "other"),
    [
        ("REVEL;SpliceAI", "0.1;1", "0.1;80"),
        ("REVEL;SpliceAI (%)", "0.1;1", "0.1;0"),
        ("REVEL;DS_AG;DS_AL;DS_DG;DS_DL", "0.1;1;0;0;0", "0.1;0;0;35;0"),
        ("REVEL", "1", "95"),
    ],
)
def test_one_percent_is_not_a_score_of_one(saved, headings, own, other):
    table = saved(f"gene;hgvsc;{headings}\nTP53;c.524G>A;{own}\nTP53;c.523C>T;{other}\n")
    assert "so 1 may mean 1%" in refusal(ONE, *scoring(table), expect=1)


def test_a_score_of_one_counts_among_fractions(saved):
    table = saved("gene;change;REVEL\nTP53;R175H;1\nTP53;R175C;0.8\nTP53;R175G;.7\nTP53;R175L;95\n")
    assert details(ONE, *scoring(table))[0]["Code"] == "PP3_Strong"


@pytest.mark.parametrize(
    ("heading", "cell", "code"),
    [
        *((heading, "ENSP00000269305.4", "PP3_Strong") for heading in ("Protein ID", "protein")),
        *((heading, "ENSP00000352610", "") for heading in ("Protein ID", "protein", "id")),
        ("RefSeq protein", "NP_001119584.1", ""),
        *(("UniProt", cell, "PP3_Strong") for cell in ("P04637", "P04637-1", "P04637-1 P04637-2")),
        *((heading, "P04637-2", "") for heading in ("UniProt", "uniprot_isoform", "protein")),
        ("protein", "Q9Y6K9", "PP3_Strong"),
        *(("UniProt", cell, "") for cell in ("sp|P04637-2|P53_HUMAN", "UniProtKB:P04637-2")),
        ("UniProt", "P04637\N{EN DASH}2", ""),
        ("UniProt", "sp|P04637|P53_HUMAN", "PP3_Strong"),
        ("RefSeq protein", "NP_001119590.1 (isoform g)", ""),
        ("Protein ID", "ENSP00000269305.4 (canonical)", "PP3_Strong"),
        *(("Isoform", cell, "PP3_Strong") for cell in ("P04637", "P04637-1")),
        ("Isoform", "P04637-2", ""),
        ("UniProt", "P04637_2", ""),
        ("UniProt", "P04637_1", "PP3_Strong"),
        ("Protein ID", "ENSP00000352610.4_1", ""),
        ("LRG", "LRG_321p8", ""),
        ("LRG", "LRG_321p1", "PP3_Strong"),
        ("Patient", "P04637-2", "PP3_Strong"),
        *((heading, "P04637-2", "") for heading in ("id", "Acc", "seq_id", "Target")),
        ("UniProt", "P04637 isoform 2", ""),
        ("UniProt", "P04637 (isoform 1)", "PP3_Strong"),
        ("Legacy protein", "ENSP00000352610", "PP3_Strong"),
        ("variant", "P04637-2:p.R175H", ""),
        ("variant", "P04637:p.R175H", "PP3_Strong"),
    ],
)
def test_a_proteins_id_is_heeded_in_a_column_of_its_own(saved, heading, cell, code):
    table = saved(f"gene,protein_change,{heading},REVEL\nTP53,R175H,{cell},0.95\n")
    text = vcf(
        ("17 7675088 C T", TP53 | {"HGVSp": "ENSP00000269305.4:p.Arg175His"}), more=["HGVSp"]
    )
    assert details(text, *scoring(table))[0]["Code"] == code


@pytest.mark.parametrize(
    ("isoform", "code"), [("P04637", "PP3_Strong"), ("P04637-1", "PP3_Strong"), ("P04637-2", None)]
)
def test_a_further_isoform_is_not_that_of_a_typed_change(saved, isoform, code):
    table = saved(f"gene,protein_change,UniProt,REVEL\nTP53,R175H,{isoform},0.95\n")
    policy = load_config(scores=table)
    assert judge_scores({}, "TP53", change="R175H", policy=policy).code == code


def test_an_unread_column_of_a_tool_is_named(saved):
    table = saved("gene,change,REVEL (%),BayesDel,BayesDel_addAF\nTP53,R175H,95,0.1,0.2\n")
    messages = run("annotate", *scoring(table), "--tools", "BayesDel", stdin=ONE).stderr
    assert "'REVEL (%)' is not read" in messages and "addAF" not in messages


def test_mane_is_advised_only_if_it_is_absent(saved):
    table = scoring(saved("gene,change,UniProt,REVEL\nTP53,R175H,P04637-2,0.9\n"))
    assert "give --mane" in run("annotate", *table, stdin=ONE).stderr
    messages = run("annotate", *table, "--mane", str(saved(MANE, "mane.txt")), stdin=ONE).stderr
    assert "isoform or change" in messages and "give --mane" not in messages


def test_a_zero_may_stand_before_a_count(saved):
    table = saved("gene,change,REVEL,SpliceAI,Seen\nTP53,R175H,0.8,0,95\n")
    assert details(ONE, *scoring(table))[0]["Code"] == "PP3_Moderate"


@pytest.mark.parametrize("heading", ["Transcript stable ID", "MANE Select", "Accession"])
@pytest.mark.parametrize(
    ("transcript", "code"), [("ENST00000269305.9", "PP3_Strong"), ("ENST5", "")]
)
def test_a_transcript_is_heeded_under_any_heading(saved, heading, transcript, code):
    table = saved(f"gene,protein_change,{heading},REVEL\nTP53,R175H,{transcript},0.95\n")
    assert details(ONE, *scoring(table))[0]["Code"] == code


@pytest.mark.parametrize(
    ("heading", "cell", "code"),
    [
        ("Nucleotide", "c.524G>A", "PP3_Strong"),
        ("Nucleotide", "c.524G>T", ""),
        ("Legacy name", "c.128G>A", "PP3_Strong"),
    ],
)
def test_a_coding_change_is_heeded_under_any_heading(saved, heading, cell, code):
    table = saved(f"gene,protein_change,{heading},REVEL\nTP53,R175H,{cell},0.95\n")
    text = vcf(("17 7675088 C T", TP53 | {"HGVSc": "ENST00000269305.9:c.524G>A"}))
    assert details(text, *scoring(table))[0]["Code"] == code


@pytest.mark.parametrize("heading", ["Gene(s)", "Gene.refGene"])
@pytest.mark.parametrize(("genes", "code"), [("WRAP53", ""), ("TP53;WRAP53", "PP3_Strong")])
def test_a_column_that_may_list_genes(saved, heading, genes, code):
    table = saved(f"chrom,pos,ref,alt,{heading},REVEL\n17,7675088,C,T,{genes},0.95\n")
    assert details(ONE, *scoring(table))[0]["Code"] == code


def test_a_build_is_heeded_under_any_heading(saved):
    table = saved("chrom,pos,ref,alt,Coordinates,REVEL\n17,7675088,C,T,GRCh37,0.95\n")
    other = saved("chrom,pos,ref,alt,build,REVEL\n17,9,C,T,GRCh38,0.95\n", "other.csv")
    assert "GRCh37" in refusal(ONE, *scoring(table), *scoring(other))


@pytest.mark.parametrize(("delta", "code"), [("0.8", ""), ("1", ""), ("0.02", "BP4_Strong")])
def test_a_high_score_in_a_column_like_spliceais_bars_bp4(saved, delta, code):
    table = saved(f"chrom,pos,ref,alt,REVEL,Max delta score\n17,7675088,C,T,0.01,{delta}\n")
    assert details(ONE, *scoring(table))[0]["Code"] == code


@pytest.mark.parametrize(("protein", "code"), [("NP_000537.3", "PP3_Strong"), ("NP_9.1", "")])
def test_mane_pairs_a_proteins_id(saved, protein, code):
    table = saved(f"gene,protein_change,REVEL\nTP53,{protein}:p.Arg175His,0.95\n")
    mane = saved(
        "RefSeq_nuc\tRefSeq_prot\tEnsembl_nuc\tMANE_status\n"
        "NM_000546.6\tNP_000537.3\tENST00000269305.9\tMANE Select\n",
        "mane.txt",
    )
    assert details(ONE, *scoring(table), "--mane", mane)[0]["Code"] == code


@pytest.mark.parametrize(
    ("headings", "cells", "code"),
    [
        ("SpliceAI", "80", ""),
        ("SpliceAI", "20.5", ""),
        ("SpliceAI", "5", "BP4_Strong"),
        ("DS_AG,DS_AL,DS_DG,DS_DL", "0,0,80,0", ""),
        ("Max delta score", "80%", ""),
        ("SpliceAl", "0.8", ""),
        ("Splicing", "0.9", ""),
        ("Splice score", "0.01", "BP4_Strong"),
        ("Splicing", "no effect", "BP4_Strong"),
        ("SpliceAI,SpliceAI distance", "0.01,50", "BP4_Strong"),
        ("SpliceAI,,", "0.01,,", "BP4_Strong"),
    ],
)
def test_a_percentage_or_a_misspelt_heading_hides_no_high_score(saved, headings, cells, code):
    table = saved(f"chrom,pos,ref,alt,REVEL,{headings}\n17,7675088,C,T,0.01,{cells}\n")
    assert details(ONE, *scoring(table))[0]["Code"] == code


@pytest.mark.parametrize(
    ("headings", "cells", "code"),
    [
        ("SpliceAI,SpliceAI_raw", "0.01,1", ""),
        ("DS_AG,DS_AL,DS_DG,DS_DL,SpliceAI_raw", "0,0,0.01,0.0,1", ""),
        ("SpliceAI,SpliceAI_raw", "0.01,0", "BP4_Strong"),
        ("SpliceAI,SpliceAI_raw", "0.9,1", "PP3_Supporting"),
        ("SpliceAI,SpliceAI_raw", "0.01,0.9", "PP3_Supporting"),
        ("SpliceAI_raw", "1", "PP3_Supporting"),
    ],
)
def test_a_yes_beside_spliceais_scores_earns_no_pp3(saved, headings, cells, code):
    table = saved(f"chrom,pos,ref,alt,REVEL,{headings}\n17,7675088,C,T,0.01,{cells}\n")
    assert details(ONE, *scoring(table))[0]["Code"] == code


def test_a_heading_merged_across_several_scores_is_refused(saved):
    table = saved("chrom,pos,ref,alt,REVEL,SpliceAI,,,\n17,7675088,C,T,0.01,0.01,0.02,0.8,0\n")
    assert "0.02 has no heading" in refusal(ONE, *scoring(table), expect=1)


@pytest.mark.parametrize(
    ("heading", "cell", "code"),
    [
        ("Effect", "p.Val4Ile", ""),
        ("Effect", "p.(Arg175His)", "PP3_Strong"),
        ("AAChange.refGene", "TP53:NM_1:exon2:c.G10A:p.V4I", ""),
        ("AAChange.refGene", "TP53:NM_1:exon2:c.G128A:p.R43H", "PP3_Strong"),
        ("PM5 variant", "p.Arg175Cys", "PP3_Strong"),
    ],
)
def test_a_positions_amino_acids_are_heeded_under_any_heading(saved, heading, cell, code):
    table = saved(f"chrom,pos,ref,alt,{heading},REVEL\n17,7675088,C,T,{cell},0.95\n")
    assert details(ONE, *scoring(table))[0]["Code"] == code
