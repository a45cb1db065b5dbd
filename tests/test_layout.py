"""The shape of the package. The order of its layers is import-linter's to check."""

from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import lifeplus as lp

PACKAGE = Path(lp.__file__).parent


def test_imports_have_no_cycle_but_through_patterns_conveniences():
    graph = grimp.build_graph("lifeplus", cache_dir=None)
    graph.remove_import(importer="lifeplus.pattern.pattern", imported="lifeplus.conveniences")
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) == len(imports)  # a cycle raises, naming its modules


def test_the_root_holds_layers_and_three_modules():
    assert {path.stem for path in PACKAGE.glob("*.py")} == {"__init__", "__main__", "conveniences"}
