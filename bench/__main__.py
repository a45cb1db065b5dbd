"""Measures the figures of docs/reference/performance.md, each beside its target. Nothing else should run meanwhile."""

import os
import platform
import sys
from importlib import import_module

from lifeplus.compiler.llvm.machine import host
from lifeplus.lab.server.serving import load_engines

SECTIONS = (
    "core",
    "volumes",
    "small",
    "batches",
    "startup",
    "lab",
    "hashlife",
    "families",
    "formats",
    "search",
    "growing",
    "collisions",
    "find",
    "ships",
    "rules",
    "identify",
    "logic",
    "player",
    "cuda",
)


def main(names: list[str]) -> None:
    if unknown := set(names) - set(SECTIONS):
        sys.exit(f"there is no section {unknown.pop()}; the sections are {', '.join(SECTIONS)}")
    processor = f"{host().name}, {64 * host().vector_words}-bit vectors, {os.cpu_count()} cores"
    print(f"{processor}, Python {platform.python_version()}")
    load_engines()  # or `auto` would weigh loading them in the first rows only
    for name in names or SECTIONS:
        print(f"\n{name}\n\n| Work | Measured | Result | Target | Met |\n|---|---|---|---|---|", flush=True)
        for row in import_module(f"bench.{name}").rows():
            print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
