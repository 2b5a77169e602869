import ast
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "exactski"
HEIGHT = {"exact": 0, "model": 1, "referee": 2, "solutions": 3, "prover": 4, "oracle": 4}
HEIGHT |= {"formulas": 5, "figures": 5, "files": 5, "api": 6, "cli": 7, "testing": 7}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", [layer for layer in HEIGHT if HEIGHT[layer] < 5])
def test_imports_point_down(layer):
    names = {name for file in (PACKAGE / layer).glob("*.py") for name in imports(file)}
    used = {name.partition(".")[2].partition(".")[0] for name in names if name.startswith("exactski")}
    assert used and used <= {layer, *(other for other in HEIGHT if HEIGHT[other] < HEIGHT[layer])}


def test_every_folder_is_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/*.py")} == set(HEIGHT)


def test_the_checker_imports_the_standard_library_alone():
    assert {name.partition(".")[0] for name in imports(PACKAGE / "checker.py")} <= sys.stdlib_module_names
