"""A build holds today's files, whatever an earlier build left."""

import shutil
import subprocess
import sys

from support import ROOT


def test_a_withdrawn_preset_is_not_shipped_again(tmp_path):
    for name in ("config", "plugins", "test_data", "vep_acmg"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "setup.py", tmp_path)
    build = [sys.executable, "setup.py", "--quiet", "build_py", "--build-lib", "built"]
    presets = tmp_path / "built" / "vep_acmg" / "presets"
    subprocess.run(build, cwd=tmp_path, check=True)
    assert list(presets.rglob("acadvl.*"))
    (tmp_path / "config" / "clingen-vcep" / "acadvl.yaml").unlink()
    subprocess.run(build, cwd=tmp_path, check=True)
    assert not list(presets.rglob("acadvl.*"))
