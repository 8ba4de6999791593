"""The manual's commands run, and what it lists is what exists."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, needs_bcftools

from vep_acmg.config.policy import load_policy
from vep_acmg.rules.notes import Note

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
VALIDATING = ROOT / "docs" / "validating.md"
# These install the project or run these tests, and .ci/run calls them itself.
SET_UP = re.compile(r"(?m)^(scripts/test|pip install).*$")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def run_blocks(page, folder):
    """What each block of commands prints, and the text that the page shows for it."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", page.read_text())
    for commands, shown in blocks:
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", SET_UP.sub("", commands)],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=240,
        )
        assert result.returncode == 0, f"{commands}\n{result.stdout}"
        yield result.stdout, shown


def squeezed(text):
    return " ".join(text.split())


@needs_bcftools
@pytest.mark.parametrize(
    "page", [page for page in PAGES if page != VALIDATING], ids=lambda page: page.name
)
def test_the_commands_run_and_print_what_is_shown(page, tmp_path):
    if page.name not in ("install.md", "tutorial.md"):  # Those need no file of the source.
        for name in ("examples", "scripts", "test_data"):
            shutil.copytree(ROOT / name, tmp_path / name)
    for printed, shown in run_blocks(page, tmp_path):
        for line in shown.splitlines():
            assert line.strip() == "..." or squeezed(line) in squeezed(printed)


def test_a_laboratory_validates_in_an_empty_folder(tmp_path):
    quoted = [each for each in run_blocks(VALIDATING, tmp_path) if each[1]]
    assert len(quoted) == VALIDATING.read_text().count("```text")
    for printed, shown in quoted:  # Whole lines in their order, and only `...` stands for others.
        lines = [squeezed(line) for line in shown.splitlines()]
        pattern = "".join("(.*\n)*?" if line == "..." else re.escape(f"{line}\n") for line in lines)
        text = "".join(f"{squeezed(line)}\n" for line in printed.splitlines())
        assert re.fullmatch(pattern, text), f"{shown}\n{printed}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("name", ["config.md", "gene-rules.md"])
def test_the_configs_load(name, tmp_path):
    for text in re.findall(r"(?ms)^```yaml\n(.*?)^```", (ROOT / "docs" / name).read_text()):
        (tmp_path / "lab.yaml").write_text(text)
        assert load_policy([tmp_path / "lab.yaml"]).digest != load_policy().digest


def test_every_note_is_listed_with_its_meaning():
    page = (ROOT / "docs" / "tags.md").read_text()
    assert [note for note in Note if f"| `{note}` | {note.meaning} |" not in page] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
