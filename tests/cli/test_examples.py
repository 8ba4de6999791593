"""`examples` writes the manual's files, and replaces nothing."""

from pathlib import Path

from support import ROOT


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_it_writes_every_example_and_can_be_repeated(cli, tmp_path):
    for _ in range(2):
        assert "warning" not in cli("examples").err
        assert contents(tmp_path / "test_data") == contents(ROOT / "test_data")


def test_a_file_of_the_users_is_kept_and_named(cli, tmp_path):
    (tmp_path / "test_data").mkdir()
    (tmp_path / "test_data" / "panel.txt").write_text("TTN\n")
    assert "test_data/panel.txt is not the example, and was kept" in cli("examples").err
    written = contents(tmp_path / "test_data")
    assert written[Path("panel.txt")] == b"TTN\n" and Path("trio.vcf") in written
