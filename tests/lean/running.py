"""Runs Lean on a file, as a sceptic would."""

import re
import subprocess

STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}


def lean(file):
    return subprocess.run(["lean", file], capture_output=True, encoding="utf-8", timeout=1800)


def last_theorem(text):
    """The name, and the statement, of a theorem that only `#print axioms` follows."""
    found = re.search(r"(?m)^theorem (\S+) :\n((?: .*\n)+)\nend Claim\nend\n\n#print axioms Claim\.\1\n\Z", text)
    assert found, text[-2000:]
    return found[1], found[2].rpartition(" :=")[0]


def assert_accepted(file):
    text = file.read_text(encoding="utf-8")
    name, _ = last_theorem(text)
    code = re.sub(r"(?s:/-.*?-/)|--.*", "", text)
    assert not re.findall(r"\b(?:sorry|admit|native_decide|native|axiom|import|unsafe|skipKernelTC)\b", code)
    done = lean(file)
    assert done.returncode == 0, (done.stdout + done.stderr)[:4000]
    printed = re.fullmatch(rf"'Claim\.{re.escape(name)}' depends on axioms: \[([^]]*)\]\s*", done.stdout)
    assert printed, done.stdout[:4000]
    assert set(re.split(r",\s*", printed[1])) <= STANDARD_AXIOMS
