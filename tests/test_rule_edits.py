"""A small edit to a rule takes effect on every record, or test_shortcuts.py says that it does not.

Each is made in a copy of the package, which is not compiled again.
"""

import ast
import shutil

import pytest
from both_ways import first_difference, run_python
from pinned_runs import random_runs
from support import ROOT, read_tags
from vcf_builder import make_vcf

COLUMNS = ["REVEL", "Amino_acids", "Protein_position"]
MET1VAL = {"REVEL": "0.95", "Amino_acids": "M/V", "Protein_position": "1"}
ARG50TRP = {"REVEL": "0.95", "Amino_acids": "R/W", "Protein_position": "50"}
IN_PANEL_GENE = {"SYMBOL": "BRCA1", "Gene": "ENSG00000012048"}


class Copy:
    def __init__(self, root):
        self.root = root
        for name in ("vep_acmg", "config"):
            shutil.copytree(ROOT / name, root / name)
        shutil.copy(ROOT / "setup.py", root)

    def replace(self, file, old, new):
        path = self.root / "vep_acmg" / file
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1, f"{file} has changed, so make this edit in another way"
        path.write_text(text.replace(old, new), encoding="utf-8")

    def start_with(self, file, function, statement):
        """Puts a statement at the start of a function."""
        path = self.root / "vep_acmg" / file
        tree = ast.parse(path.read_bytes())
        [found] = [each for each in tree.body if getattr(each, "name", "") == function]
        found.body[:0] = ast.parse(statement).body
        path.write_text(ast.unparse(tree), encoding="utf-8")

    def outcomes(self, *entries):
        """One for each entry, as a record of its own. They must not depend on the order."""
        vcf, output = self.root / "input.vcf", self.root / "output.vcf"
        records = [([entry], {}) for entry in entries]
        found = []
        for ordered in (records, records[::-1]):
            vcf.write_bytes(make_vcf(ordered, COLUMNS))
            run_python("-m", "vep_acmg", "annotate", vcf, "-o", output, plain=False, root=self.root)
            details = [tags["DETAIL"][0] for tags in read_tags(output.read_bytes())]
            found.append([d["Code"] if d["Status"] == "met" else d["Status"] for d in details])
        assert found[0] == found[1][::-1]
        return found[0]

    def difference(self):
        """What the comparison with and without short cuts says, on some of its random files."""
        names = [run.name for run in random_runs(range(24)) if run.name.endswith("annotate")]
        return first_difference(names, self.root / "runs", self.root)


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


def test_a_new_term_for_missense(copy):
    copy.replace("rules/consequences.py", ': "missense",', ': "missense non_synonymous_coding",')
    assert copy.outcomes(ARG50TRP | {"Consequence": "non_synonymous_coding"}) == ["PP3_Strong"]


def test_a_tool_that_never_counts(copy):
    copy.start_with("rules/ownership.py", "protein_scores", "if tool == 'REVEL': return []")
    assert copy.outcomes(ARG50TRP, ARG50TRP | {"REVEL": "0.01"}) == ["ambiguous"] * 2


def test_high_scores_that_never_count_are_caught_at_the_gate(copy):
    edit = "found = [s for s in found if tool != 'REVEL' or max([0, *s.band.scores]) <= 0.9]"
    copy.start_with("rules/ownership.py", "protein_scores", edit)
    assert "a gate or a cache skips a rule" in copy.difference()


def test_a_trait_from_a_further_cell(copy):
    copy.replace("rules/traits.py", "    *,\n    oddities", "    residue,\n    *,\n    oddities")
    edit = "if residue == '1': oddities = Oddities(gains_stop=True)"
    copy.start_with("rules/traits.py", "traits_of", edit)
    assert copy.outcomes(MET1VAL, ARG50TRP) == ["not_applicable", "PP3_Strong"]


def test_an_oddity_with_no_sign_is_caught_at_the_gate(copy):
    edit = "if transcript.residue == 1: return Oddities(gains_stop=True)"
    copy.start_with("rules/traits.py", "oddities_of", edit)
    assert "a gate or a cache skips a rule" in copy.difference()


def check_that_residue_1_goes_to_a_person(copy):
    entries = MET1VAL, MET1VAL | IN_PANEL_GENE, ARG50TRP, ARG50TRP | IN_PANEL_GENE
    assert copy.outcomes(*entries) == ["manual_review"] * 2 + ["PP3_Strong"] * 2


def test_a_new_finding(copy):
    edit = "if transcript.residue == 1: return (Note.OTHER_REFERENCE,)"
    copy.start_with("rules/findings.py", "notes_on", edit)
    check_that_residue_1_goes_to_a_person(copy)


def test_an_edit_to_the_compiled_loop(copy):
    edit = "if transcript.residue == 1: notes += (findings.Note.OTHER_REFERENCE,)"
    line = "decision = _decide(plan.question"
    copy.replace("engine.py", line, f"{edit}\n        {line}")
    check_that_residue_1_goes_to_a_person(copy)
