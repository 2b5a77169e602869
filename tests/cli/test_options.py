"""An option takes effect or is refused."""

import random
from pathlib import Path

import numpy as np
import pytest

import exactski

FLAGS = {
    "deterministic": lambda value: exactski.design(B=3, deterministic=value).ratio,
    "no_limit": lambda value: (
        exactski.verify(Path(__file__).parent.parent / "fixtures/certificate-solve.json", value).valid
    ),
    "good": lambda value: exactski.policy(3, 1, "subgame").run(random.Random(0)).step(value),
    "full": lambda value: exactski.solve(3, 2).check(full=value),
}


@pytest.mark.parametrize("name", FLAGS)
def test_a_flag_is_true_or_false(name):
    call = FLAGS[name]
    for value in ("no", "False", "0", "", None, 2, [], np.array([True, False])):
        with pytest.raises(exactski.InputError, match=f"{name} must be True or False"):
            call(value)
    assert call(np.True_) == call(1) == call(True) and call(np.False_) == call(0) == call(False)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("solve -T 5 -B 3 -B 4", "-B takes one value"),
        ("solve -T 5 -B 3 --certificate a --certificate b", "given twice"),
        ("export nfg -T 3 -B 2 -B 3", "several values of B"),
        *((f"export {kind} -T 3 -B 2 --policy subgame", "no policy") for kind in ("nfg", "efg", "lp", "vectors")),
        ("formula ratio --json --format python", "--format does not apply"),
        ("table ratio -T 3 -B 2 --json --format csv", "--format does not apply"),
        ("table ratio -T 3 -B 2 --json --digits 3", "--digits does not apply"),
        ("tree -T 3 -B 2 --json --format dot", "--format does not apply"),
        ("formula classical-ratio -T 3", "leave T out"),
        ("formula classical-limit -T 3", "leave T out"),
        ("formula classical-limit -B 3", "leave B out"),
        ("worst -T 3 -B 2 --policy resolving --against subgame --method quick", "unknown method"),
        ("plot 4 --jobs 2 -o f.csv", "leave jobs out"),
        ("plot 4 --label day t -o f.csv", "only pictures"),
        (
            "plot 4 -T 3 -B 2 --label days t -o f.svg",
            "no text 'days'; choose from 'T = 3, B = 2, all days good', 'day'",
        ),
        ("plot 4 --label day t --label day d -o f.svg", "twice"),
        ("plot frontier --rule mine 1 2 --rule mine 2 3 -o f.csv", "twice"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(cli, line, said):
    ran = cli(line)
    assert (ran.status, ran.out, list(Path().iterdir())) == (2, "", []) and said in ran.err


def test_jobs_are_refused_for_a_policy_that_cannot_be_sent_to_them():
    with pytest.raises(exactski.InputError, match="leave jobs out"):
        exactski.plot(1, T=3, policy=lambda T, B: exactski.policy(T, B, "subgame"), jobs=2)


def test_a_repeated_list_adds_to_the_earlier_one(cli):
    assert cli("table ratio -T 3 -T 4 -B 2") == cli("table ratio -T 3 4 -B 2")
    assert cli("plot 4 -T 3 -B 2 -o a.csv -o b.csv --json").json == {"files": ["a.csv", "b.csv"]}


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("design -B 16001", "16,000"),
        ("design -B 16000.5 --season 20000 --robustness 2", "16,000"),
        ("design -B 10001 --tail 2 1/10", "10,000"),
        ("design -B 2201 --season 3000 --tail 2 1/10", "2,200"),
        ("design -B 1801 --season 3000 --tail 2 1/10 --tail 3 0", "1,800"),
        ("frontier -B 1000.5", "1,000"),
    ],
)
def test_design_keeps_to_its_documented_limits(cli, line, limit):
    ran = cli(line)
    assert ran.status == 2 and f"past the limit of {limit};" in ran.err


@pytest.mark.parametrize(
    ("line", "opening"),
    [
        ("table ratio -T 4 8 -B 2..6 --digits 4 -o out.tex", r"\begin{tabular}{rccccc}"),
        ("table ratio -T 4 -B 2 -o out.CSV", "T,B=2"),
        ("table ratio -T 4 -B 2 --format markdown -o out.tex", "| T |"),
        ("tree -T 2 -B 2 -o out.dot", "digraph"),
    ],
)
def test_a_suffix_chooses_the_format(cli, line, opening):
    assert cli(line).status == 0
    assert Path(line.split()[-1]).read_text().startswith(opening)


def test_code_is_not_a_policy_file(cli):
    Path("half.py").write_text("def rule(day): ...")
    assert "code is never run" in cli("worst -T 4 -B 2 --policy half.py").err
