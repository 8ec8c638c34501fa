"""Headless Chromium, driven over its DevTools pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
from pathlib import Path

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars "
    "--remote-debugging-pipe"
)
# Chromium reads commands from descriptor 3 and answers on 4.
_ON_THE_PIPE = ("sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh")
_PATIENCE = 60


class Browser:
    def __init__(self, profile):
        flags = [*_FLAGS.split(), f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        self._process = subprocess.Popen(
            [*_ON_THE_PIPE, CHROMIUM, *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0,
        )  # fmt: skip
        self._unread, self._count, self._session, self._events = b"", 0, {}, []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")

    def close(self):
        self._session = {}
        try:
            self._write("Browser.close", {})
            self._process.communicate(timeout=10)
        finally:
            self._process.kill()

    def send(self, method, **params):
        self._write(method, params)
        while (message := self._read()).get("id") != self._count:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, path, width=1200, height=900, scheme="light", fragment=""):
        self._load("about:blank")
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width, height=height, deviceScaleFactor=1, mobile=False,
        )  # fmt: skip
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.send("Emulation.setEmulatedMedia", features=features)
        self._load(Path(path).resolve().as_uri() + fragment)

    def value(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.value(f"[...{found}].map((node) => node.textContent)")

    def text(self, selector):
        return self.texts(selector)[0]

    def press(self, key, shift=False):
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key, modifiers=8 * shift)

    def click(self, selector, across=0.5):
        """With the mouse, that fraction of the way across it."""
        x, y = self.value(f"""{{
            const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: "center"}});
            const box = node.getBoundingClientRect();
            [box.left + box.width * {across}, box.top + box.height / 2]
        }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def requests(self):
        return [sent["request"]["url"] for sent in self._seen("Network.requestWillBeSent")]

    def complaints(self):
        """Exceptions, dialogs and whatever reached the console, since the page was opened."""
        return self._seen(
            "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded",
            "Page.javascriptDialogOpening",
        )  # fmt: skip

    def _seen(self, *methods):
        return [event["params"] for event in self._events if event["method"] in methods]

    def _load(self, url):
        self._events = []
        self.send("Page.navigate", url=url)
        while not self._seen("Page.loadEventFired"):
            self._read()

    def _write(self, method, params):
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")

    def _read(self):
        pipe = self._process.stdout
        while b"\0" not in self._unread:
            assert select.select([pipe], [], [], _PATIENCE)[0], "Chromium does not answer."
            chunk = pipe.read(1 << 20)
            assert chunk, "Chromium has stopped."
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(line)
        if "method" in message:
            self._events.append(message)
        return message
