"""Has Z3 and cvc5 answer SMT-LIB text. `python tests/recheck.py FOLDER` lists the files there that are not `unsat`."""

import sys
from pathlib import Path

import cvc5
import z3

MILLISECONDS = 20_000


def by_z3(text):
    solver = z3.Solver() if "QF_NRA" not in text else z3.Tactic("qfnra-nlsat").solver()
    solver.set(timeout=MILLISECONDS)
    solver.from_string(text)
    return str(solver.check())


def by_cvc5(text):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    solver.setOption("tlimit-per", str(MILLISECONDS))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "query")
    printed = ""
    while not (command := parser.nextCommand()).isNull():
        printed += command.invoke(solver, parser.getSymbolManager())
    return printed.strip()


if __name__ == "__main__":
    for file in sorted(Path(sys.argv[1]).rglob("*.smt2")):
        for solve in (by_z3, by_cvc5):
            if (answer := solve(file.read_text(encoding="utf-8"))) != "unsat":
                print(file, solve.__name__, answer, flush=True)
