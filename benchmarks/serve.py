"""From an action to its appearance on 20 open pages, in a fight of 3,000 actions.

python benchmarks/serve.py [streams] [pages] [--actions N]

`streams` opens the pages' event streams, and so times the server alone. `pages` opens real pages in
the Chromium on PATH, and times the frame that each draws for the action; one computer then does the
drawing of twenty. Each is timed for actions sent to the server, and for those of another process.
It reads /proc, so it needs Linux.
"""

import argparse
import itertools
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import httpx
from processes import FIGHTLOG, long_fight

from fightlog.core import Attack, Next, open_log

PAGES, IDLE_SECONDS = 20, 3
# Between actions: long enough for all the work that one sets off to end.
PAUSES = {"streams": 0.1, "pages": 0.5}
# A task that is queued from a frame's callback runs once that frame is laid out and painted.
_WATCH = """window.arrivals = {};
new MutationObserver((changes) => {
  const added = changes.flatMap(({ addedNodes }) => [...addedNodes]).filter(({ hash }) => hash);
  requestAnimationFrame(() => setTimeout(() => {
    for (const { hash } of added) arrivals[hash.slice(1)] ??= Date.now() / 1000;
  }));
}).observe(document.querySelector("#log"), { childList: true, subtree: true })"""


def seats(tokens):
    """The referee, each character, and watchers for the rest."""
    taken = [
        ("referee", tokens["referee"]),
        *(("player", t) for t in tokens["characters"].values()),
    ]
    return taken + [("watch", tokens["players"])] * (PAGES - len(taken))


def client(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=url, headers=headers, trust_env=False, verify=False, timeout=60)


@contextmanager
def streams(url, tokens):
    """Gives two functions: when each action reached each page, and a browser's CPU seconds."""
    arrivals = [{} for _ in range(PAGES)]

    def follow(token, seen):
        with client(url, token).stream("GET", "/api/events") as response:
            for line in response.iter_lines():
                now = time.time()
                if line.startswith("data: "):
                    for told in json.loads(line[6:]).get("lines", ()):
                        seen.setdefault(str(told["action"]), now)

    for (_, token), seen in zip(seats(tokens), arrivals, strict=True):
        Thread(target=follow, args=(token, seen), daemon=True).start()
    while not all(arrivals):
        time.sleep(0.1)
    yield lambda: arrivals, lambda: 0


@contextmanager
def pages(url, tokens):
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        opened = []
        for role, token in seats(tokens):
            size = {"width": 1366 if role == "referee" else 390, "height": 800}
            opened.append(page := browser.new_page(viewport=size))
            page.goto(f"{url}/{role}#{token}")
            page.wait_for_selector("#log .line", state="attached", timeout=120_000)
            page.evaluate(_WATCH)
        session = browser.new_browser_cdp_session()

        def spent():
            processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
            return sum(process["cpuTime"] for process in processes)

        yield lambda: [page.evaluate("arrivals") for page in opened], spent


def delays(give, count, arrivals, pause):
    """For each action, the milliseconds until the last page had it."""
    sent = {}
    for _ in range(count):
        began = time.time()
        sent[str(give())] = began
        time.sleep(pause + random.random() / 10)  # out of step with the server's polling
    time.sleep(1)
    seen = arrivals()
    return [1000 * (max(page[action] for page in seen) - began) for action, began in sent.items()]


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def idle_share(process):
    before = cpu_seconds(process)
    time.sleep(IDLE_SECONDS)
    return (cpu_seconds(process) - before) / IDLE_SECONDS


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def measure(watch, count, folder):
    path = long_fight(folder / f"{watch.__name__}.db", 3_000)
    command = [*FIGHTLOG, "--log", str(path), "--json", "serve", "--port", "0"]
    home = os.environ | {"XDG_CONFIG_HOME": str(folder)}
    turns = itertools.cycle([(f"{x}{n}", f"{y}{n}") for n in range(4) for x, y in ("FG", "GF")])
    plays = (play for pair in turns for play in (pair, None))
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, env=home) as server,
        open_log(path) as log,
    ):
        try:
            found = json.loads(server.stdout.readline())
            referee, fight = client(found["url"], found["tokens"]["referee"]), log.fight()
            referee.get("/")

            def posted():
                line = "attack {} {}".format(*pair) if (pair := next(plays)) else "next"
                return referee.post("/api/fights/long/commands", json={"line": line}).json()[
                    "action"
                ]

            def recorded():
                return fight.apply(Attack(*pair) if (pair := next(plays)) else Next()).action

            print(f"| idle, nothing open | {idle_share(server):.1%} of a core | next to none |")
            with watch(**found) as (arrivals, drawing):
                time.sleep(IDLE_SECONDS)
                for how, give in (("sent to the server", posted), ("of another process", recorded)):
                    assert fight.seal
                    before, drawn = cpu_seconds(server), drawing()
                    took = delays(give, count, arrivals, PAUSES[watch.__name__])
                    spent = 1000 * (cpu_seconds(server) - before) / count
                    drawn = 1000 * (drawing() - drawn) / count
                    middle, high = statistics.median(took), statistics.quantiles(took, n=20)[-1]
                    print(
                        f"| an action {how}, on the last of {PAGES} {watch.__name__} "
                        f"| {high:.0f} ms at the 95th percentile, median {middle:.0f}; "
                        f"CPU: server {spent:.0f} ms, browser {drawn:.0f} ms | 150 ms |"
                    )
                print(f"| idle, {PAGES} open | {idle_share(server):.1%} of a core | next to none |")
                print(f"| peak memory | {peak_megabytes(server):.0f} MB | 150 MB |", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["streams", "pages"])
    parser.add_argument("--actions", type=int, default=60, help="how many to time, each way")
    given = parser.parse_args()
    print("| measure | found | target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for part in given.parts:
            measure({"streams": streams, "pages": pages}[part], given.actions, Path(scratch))
