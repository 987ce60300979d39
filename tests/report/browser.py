"""Headless Chromium, driven through its DevTools protocol on a pair of pipes."""

import base64
import json
import os
import select
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120  # only against a hang

# Chromium reads commands from descriptor 3 and answers on 4. No name resolves, so that it cannot
# call home, and its sandbox is off because containers seldom allow one.
LAUNCH = """exec chromium --headless --remote-debugging-pipe --user-data-dir="$0" --no-sandbox \
    --no-zygote --disable-gpu --disable-dev-shm-usage --disable-background-networking \
    --disable-component-update --disable-extensions --no-first-run --hide-scrollbars \
    --host-resolver-rules='MAP * ~NOTFOUND' about:blank 3<&0 4>&1 </dev/null >"$0/log" 2>&1"""


class Browser:
    """One tab. It notes every request that the page makes, and every error that it causes."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process = subprocess.Popen(
            ["bash", "-c", LAUNCH, self.folder.name], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.unread = b""
        self.serial = 0
        self.session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.resize(1280, 900)

    def close(self) -> None:
        self.process.communicate(timeout=PATIENCE_SECONDS)  # It ends when its pipe closes.
        self.folder.cleanup()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self.unread:
            is_ready = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
            piece = os.read(self.process.stdout.fileno(), 1 << 20) if is_ready else b""
            if not piece:
                self.process.kill()
                log = Path(self.folder.name, "log").read_text()
                raise RuntimeError(f"Chromium does not answer; scripts/setup installs it\n{log}")
            self.unread += piece
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: object) -> Any:
        assert self.process.stdin
        self.serial += 1
        command = {"id": self.serial, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.serial:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def requests(self) -> list[str]:
        return [each["request"]["url"] for each in self.seen("Network.requestWillBeSent")]

    def errors(self) -> list[Any]:
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded")

    def evaluate(self, expression: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector: str, expression: str = "it.textContent") -> list[Any]:
        """The expression's value for every element, as `it`, that matches."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(f"{elements}.map((it) => {expression})"))

    def click(self, selector: str) -> None:
        """With the mouse, so that an element which is hidden or covered gets no click."""
        x, y = self.evaluate(f"""{{
            const it = document.querySelector({json.dumps(selector)});
            it.scrollIntoView({{block: "center", inline: "center"}});
            const box = it.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2];
        }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.evaluate("new Promise((done) => setTimeout(done))")

    def screenshot(self, path: Path, selector: str = "main") -> None:
        box = "(({x, y, width, height}) => ({x, y: y + scrollY, width, height, scale: 1}))"
        clip = self.each(selector, f"{box}(it.getBoundingClientRect())")[0]
        picture = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        path.write_bytes(base64.b64decode(picture["data"]))
