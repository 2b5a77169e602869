"""Imports point down the table of docs/architecture.md, those inside functions too, and form no cycle."""

import ast
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import exactski

PACKAGE = Path(exactski.__file__).parent
ROWS = ["support", "exact", "model", "referee", "solutions", "symbolic", "prover oracle", "formulas figures files"]
ROWS += ["api", "cli testing"]
HEIGHT = {layer: height for height, row in enumerate(ROWS) for layer in row.split()}
MODULES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}


def imports(file):
    """`from a import b` counts as a.b if that is a module, and else as a."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in MODULES else node.module


def ours(file):
    return {name for name in imports(file) if name in MODULES}


@pytest.mark.parametrize("layer", HEIGHT)
def test_imports_point_down(layer):
    allowed = {layer, *(other for other in HEIGHT if HEIGHT[other] < HEIGHT[layer])}
    if HEIGHT[layer] >= HEIGHT["files"]:
        allowed.add("checker")
    if HEIGHT[layer] >= HEIGHT["api"]:
        allowed.add("")  # The package itself: its version, and above api its names.
    for file in (PACKAGE / layer).rglob("*.py"):
        assert {name.partition(".")[2].partition(".")[0] for name in ours(file)} <= allowed, file


def test_there_is_no_cycle():
    """The two lists of public names are left out: they load nothing until a name is used."""
    modules = MODULES.keys() - {"exactski", "exactski.prover"}
    TopologicalSorter({name: ours(MODULES[name]) for name in modules}).prepare()


def test_every_folder_is_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/*.py")} == set(HEIGHT)


def test_the_checker_imports_the_standard_library_alone():
    assert {name.partition(".")[0] for name in imports(PACKAGE / "checker.py")} <= sys.stdlib_module_names


def test_what_must_be_right_for_proved_imports_nothing_that_searches_or_prints():
    deciding = {
        f"exactski.symbolic.{name}" for name in ("cases", "decide", "quotients", "regions", "signs", "unknowns")
    }
    deciding |= {name for name in MODULES if name.startswith(("exactski.prover.rules", "exactski.prover.solver"))}
    below = tuple(f"exactski.{layer}" for layer in ("support", "exact", "model"))
    for name in deciding:
        assert {each for each in ours(MODULES[name]) if not each.startswith(below)} <= deciding, name
