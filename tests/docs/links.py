#!/usr/bin/env python3
"""Lists what the pages link to, or name as a path of the repository, and is not there.

Usage: links.py PAGE...    from the repository's root
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LINK = re.compile(r"\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)")
# A bundle has folders named rtl/ and netlists/ too, so only files of sources count.
SOURCE = re.compile(r"`(?:\w+ )?(\w+)(/[a-z0-9_/.-]+\.(?:[chs]|sv|def|py|bats|ini|tsv|mk|md))\b")


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def missing(page: Path) -> Iterator[str]:
    text = page.read_text()
    for path, anchor in LINK.findall(text):
        target = page.parent / (path or page.name)
        if not target.exists():
            yield path
        elif anchor and anchor not in anchors(target):
            yield f"{path}#{anchor}"
    for folder, rest in SOURCE.findall(text):
        if Path(folder).is_dir() and not Path(folder + rest).exists():
            yield folder + rest


def main() -> None:
    faults = [f"{page}: no {each}" for page in sys.argv[1:] for each in missing(Path(page))]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
