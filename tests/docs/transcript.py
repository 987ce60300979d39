#!/usr/bin/env python3
"""Runs the commands that a page shows, in the working directory, and compares what they print.

Usage: transcript.py PAGE

A command is an indented line that starts with "$ ". The indented lines below it are its output, in
which "..." stands for any text. With UPDATE_DOCS set, numbers that differ are put into the page.
"""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

RUN = re.compile(r"^    \$ (.*)\n((?:    (?!\$ ).*\n)*)", re.M)
NUMBER = r"(?:0x[0-9a-f]+|\d+(?:[,.]\d+)*)"
GAP = "..."


def with_any_numbers(text: str) -> str:
    """A pattern for the text, in which numbers and the widths of columns may differ."""
    words = (re.sub(r"(\\ )+", " +", re.escape(each)) for each in re.split(NUMBER, text))
    return f"(?<![\\d,]){NUMBER}".join(words)


def brought_up_to_date(run: re.Match[str]) -> str:
    command, shown = run[1], textwrap.dedent(run[2]).rstrip("\n")
    done = subprocess.run(
        ["bash", "-c", f"exec </dev/null 2>&1; {command}"], stdout=subprocess.PIPE, text=True
    )
    pattern = ".*?".join(f"({with_any_numbers(piece)})" for piece in shown.split(GAP))
    found = re.fullmatch(pattern, done.stdout.rstrip("\n"), re.S)
    if done.returncode or not found:
        sys.exit(f"{command} ends with status {done.returncode}, and prints:\n{done.stdout}")
    lines = [f"$ {command}", *GAP.join(found.groups()).splitlines()]
    return "".join(f"    {line}\n" for line in lines)


def main() -> None:
    page = Path(sys.argv[1])
    text = page.read_text()
    current, runs = RUN.subn(brought_up_to_date, text)
    if runs == 0:
        sys.exit(f"{page} shows no command")
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(current)
    elif current != text:
        changed = [line for line in current.splitlines() if line not in text.splitlines()]
        sys.exit("\n".join([f"{page} is out of date; UPDATE_DOCS=1 would write:", *changed]))


if __name__ == "__main__":
    main()
