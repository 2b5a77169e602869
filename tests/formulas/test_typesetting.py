"""Everything that is written for LaTeX goes through pdflatex, in a plain article."""

import re
import shutil
import subprocess

import pytest
import sympy
from emitted import formula

import exactski
from exactski.formulas.catalogue import FORMS

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")

PREAMBLE = r"\documentclass{article}\usepackage{amsmath, booktabs, graphicx, tikz}\begin{document}"


def formulas():
    for name, form in FORMS.items():
        indices = {index: {"k": 2, "l": 1, "p": "4/5"}[index] for index in form.indices}
        for fixed in (
            {},
            {"T": 7},
            {"B": 3},
            {"B": "3.14159"},
            {"T": 23, **indices},
            {"T": 90, "B": "121/3", **indices},
        ):
            if name not in ("classical-ratio", "ratio-short") or not fixed:
                yield formula(name, **fixed)
    for name in ("ratio", "algorithm", "adversary", "eta", "subgame-value"):
        for assume in ("1 < B < T", "short", "long, whole", "2 < B < 3, T < 2B + 40, T > floor(B) + ceil(B) - 3"):
            yield formula(name, assume=assume)
    for weather in ("011", "100111111", "1101101110110"):
        for policy in ("worst-case", "subgame", "resolving"):
            yield formula("cost", weather=weather, policy=policy)
    yield formula("cost", weather="01" * 20, assume="B < 9")
    yield formula("cost", B="41/2", weather="011" * 30)
    for T, B in ((4, "5/2"), (9, "9/2"), (14, "13/3"), (25, "21/2")):
        yield formula("iid-cost", T=T, B=B)
    yield formula("classical-limit")
    yield formula("classical-ratio", B=1371)
    yield formula("algorithm", B=400)


def displays():
    for each in formulas():
        for source in {each.render(), each.render(digits=4)}:
            yield f"\\[\n{source}\\]"


def tables():
    spread = [
        exactski.table("ratio", [2, 5, "inf"], "1..3:1/2"),
        exactski.table("ratio", "2..70", "1..12:1/2"),
        exactski.table("ratio", [100, "inf"], [3, 60, "121/3", "3.14159265358979"]),
        exactski.table("eta", "3..9", "1..9", k=2),
        exactski.table("prior-ratio", "3..4", "1..4:1/4"),
        exactski.table("ratio", 3, 2),
    ]
    return [table.render("booktabs", digits) for table in spread for digits in (None, 4, 80)]


def trees():
    spread = [
        exactski.tree(T, B, policy, depth, reading)
        for T, B, policy, depths in ((6, "5/2", "subgame", (0, 1, 3, 6)), (9, "3.14159", "resolving", (2, 4, 5)))
        for depth in depths
        for reading in (None, "conditional")
    ]
    spread.append(exactski.tree(44, "41/2").at("01" * 20))
    spread.append(exactski.tree(4, "1e30", sympy.Rational(1, 10**20 + 1)))
    return [tree.render("tikz") for tree in spread]


def pictures():
    for name in (4, "heatmap"):
        exactski.plot(name, f"{name}.pdf", B="2..7", policy="subgame")
        yield rf"\includegraphics{{{name}.pdf}}"


@pytest.mark.parametrize("parts", [displays, tables, trees, pictures])
def test_it_compiles_with_no_overfull_box(parts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "all.tex").write_text("\n\n".join([PREAMBLE, *parts(), r"\end{document}"]))
    done = subprocess.run(["pdflatex", "-halt-on-error", "all"], capture_output=True, input="", text=True)
    assert done.returncode == 0, done.stdout
    assert not re.findall("Overfull.*", done.stdout)
