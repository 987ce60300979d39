#!/usr/bin/env python3
"""Opens reports in Chromium and checks what they show. tests/cli/report.bats writes them.

Usage: check_page.py CHECK NAME...

NAME.report.html is the report of NAME.binhls. Each page's screenshot goes to build/screenshots/.
"""

import json
import os
import re
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from browser import Browser

ROOT = Path(__file__).resolve().parents[2]
SCREENSHOTS = ROOT / "build" / "screenshots"
SELECTED_NODES = ".node.selected > title"


def read_json(path: str) -> Any:
    return json.loads(Path(path).read_text())


def region_file(browser: Browser, name: str, file: str) -> Path:
    """Of the region that is shown."""
    return Path(f"{name}.binhls", "regions", browser.each("#region h2")[0].split()[1], file)


def shown_block(browser: Browser) -> int:
    return int(browser.each("select", "it.selectedIndex")[0])


def address_of(browser: Browser, mnemonic: str) -> str:
    """Of the last instruction in the listing that matches."""
    rows = [row.split() for row in browser.each(".instruction")]
    return "0x" + str([row[0] for row in rows if re.match(mnemonic, row[1])][-1])


def check_selection(browser: Browser, name: str, mnemonic: str) -> None:
    """A click on an instruction marks just those nodes that dataflow.txt derives from it."""
    address = address_of(browser, mnemonic)
    fills = "getComputedStyle(it).fill"
    before = browser.each(".node rect", fills)
    assert not browser.each(".selected")
    browser.click(f'.instruction[data-address="{address}"]')

    blocks = region_file(browser, name, "dataflow.txt").read_text().split("hyperblock")[1:]
    expected = re.findall(rf"(%\d+) = .*; {address[2:]}$", blocks[shown_block(browser)], re.M)
    assert expected and [text.split()[0] for text in browser.each(SELECTED_NODES)] == expected
    after = browser.each(".node rect", fills)
    assert sum(old != new for old, new in zip(before, after, strict=True)) == len(expected)
    in_sight = """{
        const inner = it.getBoundingClientRect();
        const outer = it.closest(".pane").getBoundingClientRect();
        return inner.top >= outer.top && inner.bottom <= outer.bottom &&
            inner.left >= outer.left && inner.right <= outer.right;
    }"""
    assert any(browser.each(".node.selected", in_sight))


def check_layout(browser: Browser) -> None:
    """No node covers another."""
    edges = "(({top, left, right}) => [top, left, right])(it.getBoundingClientRect())"
    boxes = sorted((round(top), *sides) for top, *sides in browser.each(".node rect", edges))
    for (top, _, right), (next_top, next_left, _) in pairwise(boxes):
        assert top < next_top or right < next_left


def check_style(browser: Browser) -> None:
    """A browser passes over what it does not understand, so ask it about each rule."""
    style = re.sub(r"/\*.*?\*/", "", browser.each("style")[0], flags=re.S)
    script = browser.each("script[type=module]")[0]
    rules = re.findall(r"([^{}]+)\{([^{}]*)\}", style)
    assert len(rules) > 50
    for selector, body in rules:
        browser.each(selector)
        for name in re.findall(r"\.([a-z]+)", selector):
            assert re.search(rf'["` ]{name}[" ]', script), f"nothing has the class {name}"
        for declaration in body.split(";")[:-1]:
            assert browser.evaluate(f"CSS.supports({json.dumps(declaration)})"), declaration
    for variable in re.findall(r"var\((--\w[\w-]*)[,)]", style + script):
        assert f"{variable}:" in style or f'"{variable}":' in script, variable


def small(browser: Browser, name: str) -> None:
    stats = read_json("stats.json")
    speedup = stats["original_cycles"] / stats["cycles"]
    assert browser.each("#speedup strong") == [f"{speedup:.2f}\N{MULTIPLICATION SIGN}"]
    summary = browser.each("#speedup")[0]
    assert f"{stats['original_cycles']:,} cycles" in summary
    assert f"{stats['cycles']:,} cycles" in summary
    linked = browser.each('#profile tr:has(a[href="#0x8400"])')
    assert len(linked) == 1 and linked[0].startswith("mix+0x20")
    luts = read_json(f"{name}.binhls/manifest.json")["regions"][0]["luts"]
    assert f"an estimated {luts:,} of" in browser.each("#regions")[0]
    assert f"an estimated {luts:,} LUTs" in browser.each("#region")[0]
    assert "Yosys counts 1,234 LUTs" in browser.each("#regions")[0]
    assert "the clock" in browser.each("#region tbody")[0]
    assert "loop iterations" in browser.each(".advice")[0]
    assert "kernel.c:12  output[i] = ((gain" in browser.each(".source")[0]

    clusters = [label.split()[-1] for label in browser.each(".node.access text")]
    assert sorted(clusters) == ["c0", "c1", "c2"]
    assert len(browser.each(".graph .edge.token.switched")) == 2
    steps = browser.each(".schedule tbody tr")
    assert len(steps) == 4 and steps[0].count("load") == 2 and "store" in steps[3]
    check_style(browser)
    check_layout(browser)

    browser.click(".node.access")
    assert "ldr" in browser.each(".instruction.selected")[0]
    browser.click(".node.access")
    check_selection(browser, name, "smul")
    assert "mul" in browser.each(".chip.selected")
    if os.environ.get("UPDATE_DOCS"):
        browser.screenshot(ROOT / "docs" / "report.png", ".bench")


def large(browser: Browser, name: str) -> None:
    assert len(browser.each(".node.operation")) >= 1000 and len(browser.each(".chip")) >= 1000
    check_layout(browser)
    check_selection(browser, name, "str")


def old(browser: Browser, name: str) -> None:
    assert "holds no schedule" in browser.each("#region")[0]
    check_selection(browser, name, "smul")


def check_reservations(browser: Browser, listed: str, loop: dict[str, Any]) -> None:
    """Every operation of the phase is in the table once, and after its operands."""
    operations = re.findall(r"%\d+ = (?!constant|invariant).*", listed)
    where = "[it.title, it.closest('tr').sectionRowIndex, it.closest('td').cellIndex, it.innerText]"
    chips = browser.each(".chip", where)
    assert sorted(chip[0] for chip in chips) == sorted(operations)
    interval = loop["initiation_interval"]
    assert len(browser.each(".schedule tbody tr")) == interval

    units = browser.each(".schedule th")
    steps = {text.split()[0]: row + interval * int(tag.split()[-1]) for text, row, _, tag in chips}
    cells = [(row, column) for _, row, column, _ in chips]
    assert min(steps.values()) == 0 and max(steps.values()) < loop["depth"]
    for text, row, column, _ in chips:
        is_grouped = units[column].startswith("CCA")
        assert is_grouped or cells.count((row, column)) == 1, text
        user, *operands = re.findall(r"(?<!previous )%\d+", text)
        assert all(steps.get(each, -1) < steps[user] + is_grouped for each in operands), text


def veal(browser: Browser, name: str) -> None:
    for region in read_json(f"{name}.binhls/manifest.json")["regions"]:
        browser.click(f'#regions a[href="#{int(region["entry"], 16) & ~1:#x}"]')
        phases = region_file(browser, name, "table.txt").read_text().split("phase")[1:]
        for index, (listed, loop) in enumerate(zip(phases, region["loops"], strict=True)):
            choose = f"(it.selectedIndex = {index}, it.dispatchEvent(new Event('change')))"
            browser.each("select", choose)
            check_reservations(browser, listed, loop)
    store = address_of(browser, "str[bh]")
    browser.click(f'.instruction[data-address="{store}"]')
    assert any("store" in text for text in browser.each(SELECTED_NODES))
    assert any("store" in text for text in browser.each(".chip.selected"))


def hostile(browser: Browser, name: str) -> None:
    symbol = Path("symbol.txt").read_text()
    assert browser.each("h1") == [name] and browser.evaluate("document.title").startswith(name)
    assert browser.each(".function") == [symbol + "\N{REPLACEMENT CHARACTER}"]
    assert symbol in browser.each("#region h2")[0] and symbol in browser.each("#profile")[0]
    line = '/* </script><!--<img src=x onerror="run()"> @DATA@ é */'
    assert any(line in source for source in browser.each(".source"))
    assert len(browser.each("script")) == 2 and not browser.each("img, [onerror]")


def steps(browser: Browser, name: str) -> None:
    heap = read_json(f"{name}.binhls/heap.json")
    assert len(browser.each("#heap circle")) == len(heap["search"]["front"]) + 1
    assert f"{heap['built']['cycles']:,}" in browser.each("#heap tbody tr")[0]
    placement = read_json(f"{name}.binhls/spm/placement.json")
    parts = browser.each("#scratchpad .bar > *", "Number(it.style.flexGrow)")
    assert round(sum(parts)) == 2048
    assert len(parts) >= sum(unit["place"] == "pinned" for unit in placement["units"]) > 0


CHECKS: list[Callable[[Browser, str], None]] = [small, large, old, veal, hostile, steps]


def main() -> None:
    check = {each.__name__: each for each in CHECKS}[sys.argv[1]]
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    browser = Browser()
    try:
        browser.call("Emulation.setLocaleOverride", locale="de-DE")
        for name in sys.argv[2:]:
            page = Path(f"{name}.report.html")
            browser.open(page)
            assert not browser.errors() and not browser.each(".damaged"), browser.errors()
            check(browser, name)
            assert not browser.errors(), browser.errors()
            assert browser.requests() == [browser.evaluate("location.href.split('#')[0]")]
        browser.screenshot(SCREENSHOTS / f"{sys.argv[1]}.png")
    finally:
        browser.close()


if __name__ == "__main__":
    main()
