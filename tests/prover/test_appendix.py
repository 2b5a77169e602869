"""The proof in prose: what it prints is true, only what is proved is a theorem, and it goes into a paper."""

import random
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
import user_script
from gmpy2 import mpq
from sympy import Eq, Min, Piecewise, floor

import exactski
from exactski.model.evaluation import Undefined, holds, value_of
from exactski.model.expressions import is_whole
from exactski.prover import B, Proof, T, define, k, real, scripts
from exactski.prover.catalogue import script
from exactski.prover.export.passages import Rewrite, Text

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def typeset(packages="amsmath,amssymb,amsthm", preamble="", body=r"\input{proof}"):
    """The log of a second run, in which the references are known."""
    page = rf"\documentclass{{article}}\usepackage{{{packages}}}{preamble}\begin{{document}}"
    Path("paper.tex").write_text(page + body + r"\typeout{REACHED}\end{document}")
    for _ in range(2):
        done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], capture_output=True, stdin=subprocess.DEVNULL)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0 and "\nREACHED" in log, log[-1500:]
    assert not re.search("Overfull|undefined|multiply", log), log[-1500:]
    return log


def text_of(check):
    proof = Proof(2)
    (check if callable(check) else runpy.run_path(str(script(check)))["check"])(proof)
    return Text(proof.entries)


def points_that_agree(rewrite, rng):
    nodes = rewrite.original, rewrite.shown, *rewrite.given
    symbols, agreed = sorted({symbol for node in nodes for symbol in node.free_symbols}, key=str), 0
    for _ in range(3000):
        point = {
            each.name: mpq(rng.randint(0, 8), 1 if is_whole(each) else rng.choice((1, 1, 2, 9))) for each in symbols
        }
        try:
            if not all(holds(condition, point) for condition in rewrite.given):
                continue
            value = value_of(rewrite.original, point)
        except Undefined:
            continue
        assert value_of(rewrite.shown, point) == value, (rewrite, point)
        if (agreed := agreed + 1) == 60:
            break
    return agreed


@pytest.mark.parametrize(
    "check",
    ["karlin", "wei-zhang-randomised", "theorem-22", "lemma-25-extremes", user_script.mixes, user_script.predictions],
)
def test_each_simplified_definition_has_the_value_of_the_original(check):
    changed = [each for each in dict.fromkeys(text_of(check).rewrites) if each.shown != each.original]
    rng = random.Random(21)
    assert changed and all(points_that_agree(each, rng) for each in changed)


def test_a_wrong_simplification_would_be_seen():
    with pytest.raises(AssertionError):
        points_that_agree(Rewrite(Min(k, B), k, (B > 1,)), random.Random(21))


def test_a_body_assumes_only_what_holds_in_every_call():
    f = define("f", [T], Piecewise((1, T >= 5), (floor(T), True)))

    def definition(*statements):
        def check(proof):
            for left, given in statements:
                proof.at_most("a", left, 5, given)

        return text_of(check).passages[0].definitions[0].text()

    assert definition((f(T), T >= 5)) == "f(T) = 1"
    assert definition((f(T), T >= 5), (f(T), T >= 2)) == "f(T) = {1 if T ≥ 5; T otherwise}"
    assert definition((f(T - 3), T >= 5)) == "f(T) = {1 if T ≥ 5; T otherwise}"
    assert definition((f(T / 2), T >= 5)) == "f(T) = {1 if T ≥ 5; ⌊T⌋ otherwise}"


def test_the_terminal_gives_the_argument_and_json_the_obligations(cli):
    out = cli("prove karlin").out
    assert "C(goods) = min(goods, B)/(1 - (1 - 1/B)^B)" in out and "By induction on goods" in out
    assert "w(k) = {k·(1 - 1/B)^(k + 1 - B)/B if k ≤ B - 1; B - 1 if k = T; 0 otherwise}" in out
    assert "- a good day:" not in out
    assert "a good day:" in str(cli("prove karlin --json").json["claims"][0]["statements"][0]["obligations"])


def test_the_terminal_defines_no_name_that_it_does_not_use():
    (claim,) = exactski.prove(user_script.break_even, explain=True).claims
    assert claim.statements[0].argument and not any("pi(" in line for line in claim.statements[0].argument)


def test_prose_is_written_only_when_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(scripts.Text, "_passage", None)
    assert exactski.prove("karlin")


@needs_latex
def test_karlin_fits_on_one_page():
    exactski.prove("karlin", latex="proof.tex")
    assert "(1 page" in typeset()
    written = Path("proof.tex").read_text()
    assert "Karlin, Manasse" in written and written.count(r"\begin{proof}") == 3


@needs_latex
def test_it_fits_any_preamble_and_shares_the_numbers_of_the_papers_theorems():
    def check(proof):
        square = proof.at_most("a square", k, k**2)
        proof.on_average("its mean", square, over=k)

    exactski.prove(check, latex="proof.tex")
    typeset("amsmath,amssymb", body=r"\input{proof}\newenvironment{proof}{}{}")
    typeset(preamble=r"\newtheorem{theorem}{Theorem}", body=r"\begin{theorem}Ours.\end{theorem}\input{proof}")
    (cited,) = re.findall(r"\\ref\{(.*?)\}", Path("proof.tex").read_text())
    assert rf"\newlabel{{{cited}}}{{{{2}}" in Path("paper.aux").read_text()


@needs_latex
def test_the_appendix_compiles_and_text_stays_text():
    def hostile(proof):
        r"""Erdős \end{document} 100% $_{"""
        odd = real(r"\input{x}_%$ λ☃")
        proof.at_most(r"] \end{document} {}", odd * T, odd**2 + T**2)
        proof.verify(r"\end{document} & 100% {} ≤ η^~#", lambda T, B: True, 1)

    checks = [hostile, user_script.predictions, user_script.bounds_on_the_value, "lemma-25", "theorem-10", "lemma-21"]
    checks += [user_script.mixes, user_script.break_even, "corollary-23", "theorem-26", "wei-zhang-deterministic"]
    exactski.prove(checks, max_T=2, latex="proof.tex")
    typeset("amsmath,amssymb")
    assert r"Erd\H{o}s \textbackslash{}end" in Path("proof.tex").read_text()


@pytest.mark.parametrize(
    ("check", "words"),
    [
        (lambda proof: proof.at_most("a", B, B**2), "Refuted"),
        (lambda proof: proof.at_most("a", B, 1, Eq(B, 2) & (B > 3)), "Not proved"),
        (lambda proof: proof.verify("a", lambda T, B: True, 2), "Verified in finitely many games"),
    ],
)
def test_only_a_proved_statement_is_a_theorem(check, words):
    exactski.prove(check, latex="proof.tex")
    written = Path("proof.tex").read_text()
    assert rf"\textbf{{{words}}}" in written and r"\begin{exactskitheorem}" not in written


def test_a_claim_that_rests_on_a_false_one_says_that_it_is_not_proved():
    exactski.prove(lambda proof: (proof.uses("lemma-25"), proof.equal("a", 1, 1)), latex="proof.tex")
    assert "This claim is not proved." in Path("proof.tex").read_text()
