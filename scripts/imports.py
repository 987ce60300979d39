#!/usr/bin/env python3
"""Checks every #include of the product against the folder table of docs/architecture.md.

Run it in the root of the source tree. A file belongs to the row with the longest folder that holds
it, and may use that folder, `common/`, the headers of `runtime/`, and what the row names.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TABLE = Path("docs/architecture.md")
SUFFIXES = (".c", ".h", ".def", ".cpp", ".S")
NOT_THE_PRODUCT = ("build", "examples", "tests")
SHARED = ("common/", "runtime/")


@dataclass(frozen=True)
class Row:
    folder: str
    may_use: str  # folders in backquotes, "everything", or "everything but" and such folders

    def allows(self, header: str) -> bool:
        is_named = header.startswith(tuple(re.findall(r"`(.+?)`", self.may_use)))
        if self.may_use.startswith("everything"):
            return not is_named
        # The runtime is compiled into the user's program, without anything of the host's.
        is_shared = header.startswith(SHARED) and self.folder != "runtime/"
        return is_named or is_shared or header.startswith(self.folder)


def row_of(path: str, rows: list[Row]) -> Row | None:
    longest_first = sorted(rows, key=lambda row: -len(row.folder))
    return next((row for row in longest_first if path.startswith(row.folder)), None)


def sources() -> Iterator[Path]:
    for folder in sorted(Path().glob("[a-z]*")):
        if folder.name not in NOT_THE_PRODUCT:
            yield from (path for path in sorted(folder.rglob("*")) if path.suffix in SUFFIXES)


def complaints(source: Path, rows: list[Row]) -> Iterator[str]:
    row = row_of(str(source), rows)
    if not row:
        yield f"{source}: its folder is not in the table of {TABLE}"
        return
    for number, line in enumerate(source.read_text().splitlines(), 1):
        # A name without a folder is a neighbour's, or a generated file's.
        header = re.match(r'\s*#\s*include\s*"(.*/.*?)"', line)
        if header and not (row_of(header[1], rows) and row.allows(header[1])):
            yield f"{source}:{number}: {row.folder} may not use {header[1]}; see {TABLE}"


def main() -> int:
    cells = re.findall(r"^\| `([\w/]+/)` \|.*\|(.*)\|$", TABLE.read_text(), re.MULTILINE)
    rows = [Row(folder, may_use.strip()) for folder, may_use in cells]
    found = [complaint for source in sources() for complaint in complaints(source, rows)]
    for complaint in found:
        print(complaint, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
