"""Runs each page top to bottom in an empty folder: titled blocks are files, and sessions must print as shown."""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]}
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_console(session):
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session):
        if (program := command.split()[0]) in ("pdflatex", "lean") and not shutil.which(program):
            continue
        done = subprocess.run(command, shell=True, capture_output=True, input="", encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        shown, printed = (re.sub(r"\d+\.\d\d ?s\b", "TIME", text) for text in (shown, done.stdout))
        assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), f"{command}\n{done.stdout}"


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if b"```" in page.read_bytes()])
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    text = PAGES[name].read_text(encoding="utf-8")
    for kind, title, block in re.findall(r'(?ms)^```(\w+)(?: title="(.*?)")?\n(.*?)^```', text):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif kind == "console":
            run_console(block)
    assert not doctest.testfile(str(PAGES[name]), False, optionflags=LOOSELY, encoding="utf-8").failed


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", PAGES[name].read_text(encoding="utf-8")):
        file = PAGES[name].parent / target
        assert file.exists()
        assert not anchor or anchor in anchors(file)
