"""examples/scout.awk, which copies each call into Scout's tag."""

import subprocess

import pytest
from support import ROOT

HEADER = '##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: Allele|SYMBOL">\n#CHROM\n'
DECLARED = '##INFO=<ID=ACMG_CODE,Number=A,Type=String,Description="The code">\n'
CALL = "ACMG_CODE=PP3_Strong;ACMG_STATUS=met;ACMG_GENE=CFTR"
SHOWN = "ACMG_CODE|PP3_Strong,ACMG_STATUS|met,ACMG_GENE|CFTR"


def scout(*records, header=DECLARED + HEADER):
    """The exit code, and the SCOUT_CUSTOM of each record, which is given as its ALT and INFO."""
    lines = "".join(f"7\t100\t.\tG\t{alt}\t.\t.\t{info}\n" for alt, info in records)
    command = ["awk", "-f", ROOT / "examples" / "scout.awk"]
    result = subprocess.run(command, input=header + lines, capture_output=True, text=True)
    written = [line for line in result.stdout.splitlines() if not line.startswith("#")]
    return result.returncode, [line.partition("SCOUT_CUSTOM=")[2] for line in written]


def test_other_pairs_are_kept_and_an_earlier_call_is_replaced():
    info = f"SCOUT_CUSTOM=lab|seen,ACMG_CODE|BP4_Supporting;CSQ=A|CFTR,A|OTHER;{CALL}"
    assert scout(("A", info)) == (0, [f"lab|seen,{SHOWN}"])


@pytest.mark.parametrize(
    "record",
    [
        ("A,C", "ACMG_CODE=PP3_Strong,.;ACMG_STATUS=met,indeterminate"),
        ("A", f"CSQ=A|CFTR,C|CFTR;{CALL}"),
        ("A", f"{CALL};ACMG_DETAIL=A|missense_variant,C|missense_variant"),
    ],
)
def test_a_record_not_split_before_vep_shows_no_code_and_none_is_lost(record):
    assert scout(record, ("A", CALL)) == (1, ["ACMG_STATUS|not_split_before_VEP", SHOWN])


def test_a_breakend_is_one_alt_although_vep_names_its_two_ends():
    assert scout(("G[7:900[", "CSQ=G.|CFTR,G[7:900[|CFTR")) == (0, [""])


def test_a_file_that_was_never_annotated_fails():
    assert scout(("A", "DP=9"), header=HEADER) == (1, [""])
    assert scout(("A", "DP=9")) == (0, [""])


def test_veps_tag_is_known_under_any_key():
    header = DECLARED + HEADER.replace("CSQ", "vep")
    shown = "ACMG_STATUS|not_split_before_VEP"
    assert scout(("A", f"vep=A|CFTR,T|CFTR;{CALL}"), header=header) == (1, [shown])
