"""The Chromium on PATH, driven by Playwright."""

import re
import shutil
from contextlib import contextmanager

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
    # This list replaces Playwright's. The address bar's popups would double the cost of a page.
    " --disable-features=MediaRouter,DialMediaRouteProvider,GlobalMediaControls,OptimizationHints,"
    "Translate,HttpsUpgrades,LensOverlay,PaintHolding,RenderDocument,BackForwardCache,"
    "HttpsFirstBalancedModeAutoEnable,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
)
OVERFLOWS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
# The controls on show that a screen reader would have no name for.
UNNAMED = """[...document.querySelectorAll("button, input, select, textarea, a, img, svg[role]")]
  .filter((one) => one.checkVisibility())
  .filter((one) => !(one.ariaLabel || one.alt || one.labels?.[0]?.innerText.trim()
    || (one.matches("button, a") && /[\\p{L}\\d]/u.test(one.textContent))))
  .map((one) => one.outerHTML)"""


@contextmanager
def chromium():
    if CHROMIUM is None:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE.split())


class Pages:
    """Each page has a browser profile of its own. All that they fetch or throw is kept."""

    def __init__(self, browser):
        self._browser, self._opened, self._spare = browser, [], []
        self.complaints, self.requests = [], []

    def open(self, url, width=1280, **settings):
        settings["viewport"] = {"width": width, "height": 800}
        spare = next((one for one in self._spare if one[1] == settings), None)
        if spare:
            self._spare.remove(spare)
        page = spare[0] if spare else self._new(settings)
        self._opened.append((page, settings))
        page.goto(url)
        return page

    def _new(self, settings):
        page = self._browser.new_page(reduced_motion="reduce", **settings)
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("console", self._heard)
        page.on("request", lambda request: self.requests.append(request.url))
        return page

    def phone(self, url):
        return self.open(url, 390, has_touch=True, is_mobile=True)

    def _heard(self, message):
        """A refusal, or a server that is away, is no fault of the page."""
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.complaints.append(message.text)

    def close(self):
        """They are emptied and kept for the next test, which is cheaper than a new profile."""
        for page, _ in self._opened:
            origin = page.evaluate("location.origin")
            page.goto("about:blank")
            forget = {"origin": origin, "storageTypes": "local_storage"}
            page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", forget)
        self._spare += self._opened
        self._opened = []


def press(scope, name):
    """The button with those words, found as a screen reader finds it."""
    scope.get_by_role("button", name=re.compile(f"^{re.escape(name)}", re.I)).first.click()


def shows(page, selector, text):
    """Waits until it does."""
    page.locator(selector, has_text=text).first.wait_for(state="attached")


def is_usable(page):
    return page.evaluate(UNNAMED) == [] and not page.evaluate(OVERFLOWS)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def figures(page):
    return dict(zip(texts(page, "#order .name"), texts(page, "#order .figure"), strict=True))
