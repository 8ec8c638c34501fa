import re
from pathlib import Path

import pytest

from fightlog.core import Add, Damage, Heal, Next, Start, open_log
from fightlog.projections import report
from support.browser import CHROMIUM, Browser
from support.table import ROOT

HOSTILE = [
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    "{{7*7}}",
    "[bold]&amp;\"'",
    "W" * 100,
]
OVERFLOWS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("chromium is not on PATH, so the report cannot be driven in a browser")
    started = Browser(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def show(table, browser):
    """Opens the current fight's report, which must neither complain nor fetch anything."""

    def opened(options="", **view):
        table(f"report -o fight.html {options}")
        browser.open("fight.html", **view)
        return browser

    yield opened
    assert browser.complaints() == []
    assert [url for url in browser.requests() if not url.startswith("data:")] == [
        Path("fight.html").resolve().as_uri()
    ]


@pytest.fixture
def ambush(table):
    table(["run", "--quiet", str(ROOT / "examples" / "ambush.fight")])


@pytest.fixture
def hostile(table):
    table(["new", HOSTILE[0]])
    for place, name in enumerate(HOSTILE):
        table(["add", name, "--pc", "--hp", "9", "--at", f"{place},0"])
    table("start")
    for name in HOSTILE:
        table(["effect", name, name])
        table(["damage", name, "1d4", "--by", name, "--why", name])
        table(["amend", "last", "--d4", "4", "--why", name + " because"])
    table(["note", "\x1b[31mred\u202e </script>" + "x" * 5000])


def figures(page):
    return dict(zip(page.texts("#order .name"), page.texts("#order .figure"), strict=True))


def test_it_opens_at_the_first_round(ambush, show):
    assert show().text("#sentence") == "Round 1. Goblin1's turn."


@pytest.mark.parametrize(
    ("key", "shift", "action"),
    [
        ("ArrowRight", False, 21),
        ("ArrowLeft", False, 19),
        ("ArrowRight", True, 31),
        ("ArrowLeft", True, 8),
        ("Home", False, 1),
        ("End", False, 56),
    ],
)
def test_keys_step(ambush, show, key, shift, action):
    page = show(fragment="#20")
    page.press(key, shift)
    assert page.text("#place") == f"Action {action}"


def test_buttons_and_links_step(ambush, show):
    page = show()
    for control, action in [
        ("#forward", 9),
        ("#round-forward", 31),
        ("#back", 30),
        ("#round-back", 8),
        ("#log li", 5),
        ("#amendments a", 17),
    ]:
        page.click(control)
        assert page.text("#place") == f"Action {action}"


def test_a_step_stops_the_playing(ambush, show):
    page, playing = show(), "document.getElementById('play').ariaPressed"
    page.press("p")
    assert page.value(playing) == "true"
    page.press("ArrowLeft")
    assert page.value(playing) == "false"


@pytest.mark.parametrize("control", ["#slider", ".plot"])
def test_scrubbing_shows_what_status_shows(table, ambush, show, control):
    page, seen = show(), set()
    for across in (0.9, 0.2, 0.6, 0.45):
        page.click(control, across)
        action = page.text("#place").split()[1]
        status = table.json(f"status --at {action}")
        seen.add(action)
        assert figures(page) == {
            c["name"]: f"{c['hp']}/{c['max_hp']}" for c in status["combatants"]
        }
        assert page.texts("#order .name")[: len(status["order"])] == status["order"]
        assert page.texts("#order [aria-current] .name") == [status["turn"]]
    assert len(seen) == 4


def test_conditions_count_down(ambush, show):
    assert "frightened (10 rounds, Osk concentrates)" in show(fragment="#44").texts("#order .tag")
    assert "frightened (9 rounds, Osk concentrates)" in show(fragment="#45").texts("#order .tag")


def test_the_map_has_those_who_are_there(ambush, show):
    assert "Goblin2" in show(fragment="#49").texts("#map title")
    assert "Goblin2" not in show(fragment="#50").texts("#map title")


def test_hexes_shift_each_row_by_half_a_cell(table, show):
    table.run("""
        new f --rules adnd1e --option hex
        add A --hp 5 --at 0,0
        add B --hp 5 --at 0,2
        add C --hp 5 --at 1,0
    """)
    lefts = "[...document.querySelectorAll('.token .body')].map((t) => t.getBoundingClientRect().x)"
    a, b, c = show().value(lefts)
    assert a < b == pytest.approx(c)


def test_an_amendment_has_its_before_its_after_and_its_reason(ambush, show):
    page = show()
    assert "Goblin2 hits Wren" in page.text("#amendments .before")
    assert "Goblin2 misses Wren" in page.text("#amendments .after")
    assert page.text("#amendments em") == "Wren was behind the cart"
    assert page.text("#amendments .effect") == "Wren HP 8 → 15"


def test_an_undone_amendment_is_only_a_ruling(table, ambush, show):
    table.run("drop 14 --why mistaken\nundo")
    page = show()
    assert len(page.texts("#amendments article")) == 1
    assert "mistaken" in page.text("#audit")


def test_open_conflicts_are_listed(table, ambush, show):
    table("amend 19 --add -d 100")
    assert "Ogre is dead" in show().text("#conflicts")


def test_it_gives_the_audit(table, ambush, show):
    page, audit = show(), table.json("audit")
    assert (page.text("#verdict"), page.text("#seal")) == (audit["verdict"], audit["seal"])
    assert page.texts("#dice > .dice b") == ["d4", "d6", "d8", "d10", "d20"]
    assert page.texts("#deeds tbody tr:first-child > *")[:3] == ["Osk", "44", "6"]


def test_the_players_page_has_bands(ambush, show):
    page = show("--players", fragment="#25")
    assert figures(page) == {
        "Mira": "19/28", "Wren": "21/21", "Osk": "11/17",
        "Goblin1": "dead", "Goblin2": "bloodied", "Ogre": "hurt",
    }  # fmt: skip


def test_a_fight_with_nobody_in_it_opens(table, show):
    table("new empty")
    page = show()
    page.press("ArrowRight")
    assert "The fight empty opens" in page.text("#sentence")
    assert page.value("document.getElementById('map-card').hidden")


def test_hostile_text_stays_text(hostile, show):
    page = show()
    page.press("End")
    assert page.text("h1") == HOSTILE[0]
    assert sorted(page.texts("#order .name")) == sorted(HOSTILE)
    assert page.texts("#deeds tbody th") == HOSTILE
    assert page.texts("#amendments em") == [name + " because" for name in HOSTILE]
    assert page.text("#sentence").startswith(r"Note: \x1b[31mred\u202e </script>")
    assert len(page.texts("script, img")) == 2


@pytest.mark.parametrize("fight", ["ambush", "hostile"])
def test_a_phone_does_not_scroll_sideways(request, show, fight):
    request.getfixturevalue(fight)
    page = show(width=375)
    page.value("document.querySelectorAll('details').forEach((more) => more.open = true)")
    assert not page.value(OVERFLOWS)
    page.press("End")
    assert not page.value(OVERFLOWS)


def test_a_phone_has_room_for_the_slider(ambush, show):
    assert show(width=375).value("document.getElementById('slider').offsetWidth") > 200


def test_it_follows_the_colour_scheme(ambush, show):
    paper = "getComputedStyle(document.body).backgroundColor"
    assert show(scheme="dark").value(paper) != show(scheme="light").value(paper)


def test_the_policy_allows_only_its_own_script_and_style(table, ambush):
    table("report -o fight.html")
    page = Path("fight.html").read_text(encoding="utf-8")
    policy = re.search('Content-Security-Policy" content="(.*?)"', page)[1]
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "unsafe" not in policy
    assert "innerHTML" not in page


def _size(creatures, turns):
    with open_log(":memory:") as log:
        fight = log.new("long", seed=1)
        fight.apply_all([Add("Orc", creatures, hp=50), Start()])
        fight.apply_all([Damage(("Orc1",), "3"), Heal(("Orc1",), "3"), Next()] * turns)
        return len(report(fight))


def test_an_action_costs_the_same_however_long_or_crowded_the_fight():
    early = _size(2, 100) - _size(2, 50)
    assert _size(2, 400) - _size(2, 350) < early * 1.2
    assert _size(50, 100) - _size(50, 50) < early * 1.2
