"""What each command does: its Python twin, then the text to print and whether the check held."""

import os
from dataclasses import replace
from typing import Any, NamedTuple

import exactski
from exactski.exact.errors import InputError
from exactski.front import text
from exactski.front.files import write_file
from exactski.front.plain import dumps, plain, to_json

MAX_CHECKED_DIGITS = 300_000_000
MAX_RATIO_DIGITS = 2_000_000


class Output(NamedTuple):
    text: str
    held: bool = True


def solve(json: bool, **options: Any) -> Output:
    result = exactski.solve(**options)
    checked = len(result.algorithm) * result.ratio.denominator.bit_length() // 3 <= MAX_CHECKED_DIGITS
    if checked and result.check() != (result.ratio, result.ratio):
        raise ArithmeticError("the referee rejects the equilibrium")
    return Output(dumps(plain(result) | {"checked": checked}) if json else text.solution(result, checked))


def _described(name: str, json: bool, options: dict[str, Any]) -> Output:
    result = getattr(exactski, name)(**options)
    return Output(to_json(result) if json else getattr(text, name)(result))


def cost(json: bool, **options: Any) -> Output:
    return _described("cost", json, options)


def worst(json: bool, **options: Any) -> Output:
    return _described("worst", json, options)


def subgame(json: bool, **options: Any) -> Output:
    return _described("subgame", json, options)


def prior(json: bool, **options: Any) -> Output:
    return _described("prior", json, options)


def _delivered(content: str, output: str | None) -> Output:
    if output is None:
        return Output(content)
    write_file(output, content)
    return Output("")


def tree(json: bool, format: str = "text", output: str | None = None, **options: Any) -> Output:
    return _delivered(exactski.tree(**options).render("json" if json else format), output)


def formula(json: bool, format: str = "latex", output: str | None = None, **options: Any) -> Output:
    from exactski.front.formulas import FORMATS

    result = exactski.formula(**options)
    every = {"name": result.name} | {name: result.render(name).rstrip() for name in FORMATS if json}
    return _delivered(to_json(every) if json else result.render(format), output)


def table(
    json: bool, format: str = "markdown", digits: Any = None, output: str | None = None, **options: Any
) -> Output:
    result = exactski.table(**options)
    return _delivered(to_json(result) if json else result.render(format, digits), output)


def prove(json: bool, list: bool = False, claims: Any = (), **options: Any) -> Output:
    from exactski.front.columns import columns
    from exactski.front.proofs import LEGEND, details
    from exactski.proving.runner import chosen, statement

    if list:
        listed = [(claim, statement(claim)) for claim in chosen(claims)]
        return Output(
            to_json({"claims": [{"id": id, "statement": said} for id, said in listed]}) if json else columns(listed)
        )
    options.setdefault("jobs", 1 if claims else min(os.cpu_count() or 1, 8))
    result = exactski.prove(claims, **options)
    explained = map(details, result.claims) if claims else [LEGEND]
    return Output(to_json(result) if json else "\n\n".join([str(result), *explained]), bool(result))


def audit(json: bool, **options: Any) -> Output:
    report = exactski.audit(**options)
    if not json:
        return Output(str(report), report.optimal)
    ratios, room = {}, MAX_RATIO_DIGITS
    for length, ratio in report.ratios.items():
        ratios[length] = plain(ratio)
        if (room := room - len(ratios[length])) < 0:
            break
    return Output(dumps(plain(replace(report, ratios={})) | {"ratios": ratios}), report.optimal)


def verify(json: bool, file: str) -> Output:
    result = exactski.verify(file)
    said = f"Verified. {result.statement}" if result else f"Rejected: {result.statement}"
    return Output(to_json(result) if json else said, result.valid)


def export(json: bool, **options: Any) -> Output:
    if json and (options["kind"] not in ("policy", "vectors") or options.get("format") == "csv"):
        raise InputError("only policy and vectors come as JSON; leave out --json")
    if options["kind"] != "vectors":
        for name in {"T", "B"} & set(options):
            options[name], *more = options[name]
            if more:
                raise InputError(f"only vectors take several values of {name}; give one")
    content = exactski.export(**options)
    return Output(content if "output" not in options else to_json({"files": [options["output"]]}) * json)


def plot(json: bool, **options: Any) -> Output:
    exactski.plot(**options)
    return Output(to_json({"files": options["output"]}) * json)
