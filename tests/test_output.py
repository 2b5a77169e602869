"""No output option loses what a file held, and a failed write ends in one line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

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
