"""Rewrites docs/api.md from the docstrings: python tests/api_page.py"""

import inspect
import re
from pathlib import Path

import exactski
from exactski import testing
from exactski.prover import Algorithm, Proof, Root, Tails, define, mix

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
HEAD = """\
# Python reference

<!-- Written by tests/api_page.py from the docstrings. -->

Every public call, and the results that they return. `help(exactski.solve)` shows the same text. A number may be an
`int`, a `Fraction` or text such as `"9/2"` ([more](formats.md#numbers)). Results are frozen, hold `Fraction`s, compare
and pickle. The prover's symbols are in [Prove a claim](prove.md).

```pycon
>>> import exactski

```
"""


def public(test):
    found = {}
    for module in (exactski, testing):
        for name in sorted(module.__all__):
            if test(getattr(module, name)):
                found[f"{module.__name__}.{name}"] = getattr(module, name)
    return found


def call_section(name, call):
    parameters = [each.replace(annotation=each.empty) for each in inspect.signature(call).parameters.values()]
    parameters = [each for each in parameters if each.name != "self"]
    summary, *parts = re.split(r"(?m)^(Args|Returns|Raises|Example):\n", inspect.getdoc(call) or "")
    lines = [f"### {name}", f"`{call.__name__}{inspect.Signature(parameters)}`", summary.strip()]
    for title, body in zip(parts[::2], map(inspect.cleandoc, ("\n" + part for part in parts[1::2])), strict=True):
        if title == "Example":
            lines.append(f"```pycon\n{body}\n\n```")
        elif title == "Returns":
            lines.append(f"**Returns.** {body}")
        else:
            lines.append(as_list(body) if title == "Args" else f"**Raises.**\n\n{as_list(body)}")
    return "\n\n".join(lines)


def type_section(name, kind):
    summary, _, fields = inspect.getdoc(kind).partition("Attributes:")
    return f"### {name}\n\n{summary}{as_list(inspect.cleandoc(fields))}"


def as_list(body):
    return re.sub(r"(?m)^([\w*][\w, *]*):", r"- `\1`:", body).replace("\n    ", "\n  ")


def current_page():
    calls = [call_section(*item) for item in public(inspect.isfunction).items()]
    methods = [(name, member) for name, member in vars(Proof).items() if name[0] != "_" and inspect.isfunction(member)]
    statements = [call_section(f"Proof.{name}", method) for name, method in methods]
    statements += [call_section(call.__name__, call) for call in (mix, define, Algorithm, Root, Tails)]
    types = [type_section(*item) for item in public(inspect.isclass).items()]
    return (
        "\n\n".join([HEAD + "\n## Calls", *calls, "## The prover", *statements, "## Results and errors", *types]) + "\n"
    )


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
