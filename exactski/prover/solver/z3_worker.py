"""A program that has Z3 answer one query for each line of JSON. It ends itself if Z3 overruns its time."""

import faulthandler
import json
import os
import sys

import z3


def answer(text: str, whole: bool, milliseconds: int, tracked: int) -> tuple[str, dict[str, str], list[int]]:
    """The verdict; the values, if it is sat; and which of the last `tracked` assertions it needs, if it is unsat."""
    solver = z3.Solver() if whole else z3.Tactic("qfnra-nlsat").solver()
    solver.set(timeout=milliseconds, unsat_core=bool(tracked))
    assertions = list(z3.parse_smt2_string(text))
    untracked = len(assertions) - tracked
    solver.add(assertions[:untracked])
    for index, assertion in enumerate(assertions[untracked:]):
        solver.assert_and_track(assertion, str(index))
    verdict = solver.check()
    if verdict == z3.sat and not tracked:
        model = solver.model()
        return "sat", {name.name(): _rational(model[name]) for name in model if _is_number(model[name])}, []
    if verdict == z3.unsat and tracked:
        return "unsat", {}, sorted(int(str(name)) for name in solver.unsat_core())
    return str(verdict), {}, []


def _is_number(value: z3.ExprRef) -> bool:
    return bool(z3.is_int_value(value) or z3.is_rational_value(value) or z3.is_algebraic_value(value))


def _rational(value: z3.ExprRef) -> str:
    """An irrational value gives way to a rational one near it."""
    return str((value.approx(6) if z3.is_algebraic_value(value) else value).as_string())


def main() -> None:
    with open(os.devnull, "w", encoding="utf-8") as nowhere:
        for line in sys.stdin:
            name, seconds, *query = json.loads(line)
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            reply = json.dumps(answer(*query))
            faulthandler.cancel_dump_traceback_later()
            print(f"\n{name}{reply}", flush=True)


if __name__ == "__main__":
    main()
