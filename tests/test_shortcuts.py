"""No cache, gate or compiler changes a byte of the output, and with them off no rule is skipped.

For more random files, and the large real ones whole: THOROUGH=1 pytest tests/test_shortcuts.py
"""

import ast
import json

import pytest
from both_ways import THOROUGH, first_difference, run_python
from pinned_runs import SEEDS, case_runs, random_runs, real_runs
from support import ROOT
from vcf_builder import make_vcf

PARTS = 2  # So that several processes can share the work.
PACKAGE = ROOT / "vep_acmg"

# These may use `functools.cache` though they have arguments, since none comes from a record.
CONSTANT_LOADERS = {
    "api.py:_default_policy",
    "config/build.py:_preset_tools",
    "genetics/gene_names.py:_symbols_by_id",
    "model.py:columns_by_field",
    "scores/files/lab_rows.py:_transcript_of_protein",
}
# Here an object may be a record's, so even a `cached_property` could hide a change.
ROUTE = ("model.py", "rules", "readers", "scores", "plans.py", "engine.py", "tags", "annotate.py")

TRACED_RUN = """
import collections, json, pathlib, sys
from vep_acmg.cli.main import main

def hook(frame, event, argument):
    path = pathlib.PurePath(frame.f_code.co_filename)
    place = f"{path.parent.name}/{path.name}:{frame.f_code.co_name}"
    calls[place] += 1
    if place == "vep_acmg/engine.py:calls":
        positions.append(frame.f_locals["locus"].position)

calls, positions = collections.Counter(), []
sys.settrace(hook)
assert main(["annotate", sys.argv[1], "--threads", "1", "-o", sys.argv[2]]) == 0
sys.settrace(None)
print(json.dumps([calls, positions]))
"""


def seeded_runs():
    return random_runs(SEEDS if THOROUGH else SEEDS[:56])


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("runs", [case_runs, seeded_runs, real_runs])
def test_the_output_is_the_same_without_short_cuts(runs, part, tmp_path):
    names = [run.name for run in runs()]
    if runs is real_runs and not names:
        pytest.skip("the reference data is absent")
    assert names
    if difference := first_difference(names[part::PARTS], tmp_path):
        pytest.fail(difference, pytrace=False)


def test_without_short_cuts_a_debugger_sees_each_record_reach_each_rule(tmp_path):
    """The records are alike, so any cache that stayed on would show."""
    missense = ([{"REVEL": "0.95", "Amino_acids": "R/W"}], {})
    intergenic = ([{"Consequence": "intergenic_variant", "SYMBOL": "", "Gene": ""}], {})
    vcf = tmp_path / "input.vcf"
    vcf.write_bytes(make_vcf([missense, intergenic, intergenic] * 20, ["REVEL", "Amino_acids"]))

    output = run_python("-c", TRACED_RUN, vcf, tmp_path / "output.vcf", plain=True)

    calls, positions = json.loads(output)
    assert positions == list(range(1, 61))
    for rule, records in {
        "traits.py:traits_of": 60,
        "traits.py:oddities_of": 60,
        "transcripts.py:shortlist": 20,
        "ownership.py:subject_of": 20,
        "ownership.py:protein_scores": 20,
        "findings.py:notes_on": 20,
        "findings.py:site_of": 20,
        "evidence.py:decide": 20,
        "genes.py:across_genes": 20,
    }.items():
        assert calls.get(f"rules/{rule}", 0) >= records, f"a short cut round {rule} stays on"


def other_caches(path):
    """The caches of a file that VEP_ACMG_PLAIN=1 would leave on, less the harmless ones."""
    name = path.relative_to(PACKAGE).as_posix()
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    harmless = set()
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            is_constant = not ast.unparse(node.args) or f"{name}:{node.name}" in CONSTANT_LOADERS
            if is_constant:
                harmless.update(node.decorator_list)
            if node.name == "__missing__":
                yield f"{name}:{node.lineno}"
        elif isinstance(node, ast.Assign):
            variable = ast.unparse(node.targets[0])
            if f"{name}:{variable}" in CONSTANT_LOADERS:
                harmless.update(ast.walk(node))
    caches = {"cache", "lru_cache"}
    if name.split("/")[0] in ROUTE:
        caches.add("cached_property")
    for node in nodes:
        is_named = isinstance(node, ast.Name | ast.Attribute) and node not in harmless
        if is_named and ast.unparse(node).removeprefix("functools.") in caches:
            yield f"{name}:{node.lineno}"


def test_every_cache_can_be_turned_off():
    files = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "shortcuts.py"})
    found = [place for path in files for place in other_caches(path)]
    assert not found, f"use `shortcuts.cached` in {', '.join(found)}"
