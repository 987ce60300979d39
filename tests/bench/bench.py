"""Prints the tables of docs/results.md. `make bench TABLES="kernels host"` chooses among them."""

import argparse
from collections.abc import Callable
from pathlib import Path

from clock_table import print_fast_kernels
from corpus_tables import print_area, print_corpus
from heap_tables import print_heap, print_heap_search
from kernel_tables import print_floats, print_host, print_peers, print_pipelines, print_speedups
from measure import ROOT
from scaling_table import print_scaling
from simulator_table import print_simulator
from spm_tables import print_spm, print_spm_context, print_spm_host
from veal_tables import print_veal_corpus, print_veal_kernels


def main() -> None:
    programs: list[Path] = []
    tables: dict[str, Callable[[], None]] = {
        "kernels": lambda: print_speedups("Kernels, on data that fits the cache", ""),
        "large": lambda: print_speedups("Kernels, on data ten times the cache", ".large"),
        "pipelines": print_pipelines,
        "floats": print_floats,
        "peers": print_peers,
        "clock": print_fast_kernels,
        "corpus": lambda: print_corpus(programs),
        "area": lambda: print_area(programs),
        "veal": print_veal_kernels,
        "veal-corpus": lambda: print_veal_corpus(programs),
        "heap": lambda: print_heap(options.only),
        "heap-search": print_heap_search,
        "spm": lambda: print_spm(programs),
        "spm-context": lambda: print_spm_context(programs),
        "spm-host": print_spm_host,
        "host": print_host,
        "simulator": lambda: print_simulator(programs),
        "scaling": print_scaling,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", choices=[[], *tables], metavar="|".join(tables))
    parser.add_argument("--only", default="", metavar="NAME", help="corpus programs that start so")
    options = parser.parse_args()
    programs += sorted((ROOT / "build/corpus").glob(f"{options.only}*.elf"))
    if not programs:
        parser.error(f"build/corpus has no program {options.only}*.elf; `make corpus` builds them")
    for name in options.tables or tables:
        tables[name]()


if __name__ == "__main__":
    main()
