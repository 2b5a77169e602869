"""No output option loses what a file held, and a failed write ends in one line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import exactski

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices")


def shell(line):
    command = line.replace("EXACTSKI", f"'{sys.executable}' -m exactski")
    return subprocess.run(command, shell=True, capture_output=True, text=True)


@pytest.mark.parametrize("target", ["/dev/stdout >> log", "/dev/fd/3 3>> log", "link >> log", "/dev/stderr 2>> log"])
def test_an_open_descriptor_is_appended_to(cli, target):
    Path("log").write_text("kept\n")
    Path("link").symlink_to("/dev/stdout")
    assert shell(f"EXACTSKI export nfg -T 2 -B 3/2 -o {target}").returncode == 0
    assert Path("log").read_text() == "kept\n" + cli("export nfg -T 2 -B 3/2").out


def test_a_certificate_and_the_result_can_share_a_file(cli):
    shell("EXACTSKI solve -T 5 -B 3 --certificate /dev/stdout > log")
    assert Path("log").read_text().startswith("{") and cli("solve -T 5 -B 3").out in Path("log").read_text()


def test_a_link_is_written_through(cli):
    Path("real").write_text("old")
    Path("real").chmod(0o600)
    Path("link").symlink_to("real")
    assert cli("export policy -B 2 --format csv -o link").status == 0
    assert Path("link").is_symlink() and Path("real").read_text().startswith("day,")
    assert Path("real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["loop", "loop/inside", "/dev/fd/99", "/dev/full", ".", "x" * 300])
def test_a_path_that_cannot_be_written_gets_one_line(cli, name):
    Path("loop").symlink_to("loop")
    ran = cli(f"export nfg -T 2 -B 3/2 -o {name}")
    assert (ran.status, ran.err.count("\n"), os.listdir()) == (2, 1, ["loop"])


def test_a_read_only_file_is_kept(cli, monkeypatch):
    Path("precious").write_text("old")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Tests may run as root, who can write anything.
    assert cli("export nfg -T 2 -B 3/2 -o precious").status == 2
    assert Path("precious").read_text() == "old"


def test_a_full_disk_behind_stdout_gets_one_line():
    done = shell("EXACTSKI solve -T 5 -B 3 > /dev/full")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "No space left" in done.stderr


@pytest.mark.parametrize("spelling", ["x", "./x", "x/", "folder/../x", "{here}/x", "link", "hard", "here/x"])
@pytest.mark.parametrize(
    ("line", "suffix", "content"),
    [
        ("design -B 3 --season x.csv --certificate", ".csv", "2\n9\n"),
        ("prove dominance x.py --latex", ".py", "def check(proof):\n    proof.at_most(1, 2)\n"),
    ],
)
def test_an_input_is_not_overwritten_by_any_name(cli, tmp_path, line, suffix, content, spelling):
    source = Path(f"x{suffix}")
    source.write_text(content)
    Path("folder").mkdir()
    Path("link").symlink_to(source)
    Path("hard").hardlink_to(source)
    Path("here").symlink_to(".")
    ran = cli(f"{line} {spelling.replace('x', source.name).format(here=tmp_path)}")
    assert (ran.status, source.read_text()) == (2, content) and "would overwrite the input" in ran.err


def test_the_python_call_keeps_its_input_too(tmp_path):
    (file := tmp_path / "x.csv").write_text("2\n9\n")
    with pytest.raises(exactski.InputError, match="would overwrite"):
        exactski.design(B=3, season=file, certificate=str(file))
    assert file.read_text() == "2\n9\n"


@pytest.mark.parametrize("bad", ["missing/b.csv", "folder.csv", "full.csv", "x" * 300 + ".csv", "same.svg"])
def test_several_outputs_are_written_all_or_none(cli, bad):
    Path("old.csv").write_text("old")
    Path("folder.csv").mkdir()
    Path("full.csv").symlink_to("/dev/full")
    Path("same.svg").symlink_to("old.csv")
    before = set(os.listdir())
    ran = cli(f"plot 4 -T 3 -B 2 -o old.csv new.csv {bad}")
    assert (ran.status, Path("old.csv").read_text(), set(os.listdir())) == (2, "old", before) and bad in ran.err
