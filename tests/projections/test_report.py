import re
from pathlib import Path

import pytest

from fightlog.core import Add, Damage, Heal, Next, Start, open_log
from fightlog.projections import report
from support.browser import OVERFLOWS, UNNAMED, Pages, chromium, figures, texts
from support.table import ROOT

HOSTILE = [
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    "{{7*7}}",
    "[bold]&amp;\"'",
    "W" * 100,
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        pages = Pages(started)
        yield pages, pages.open("about:blank")


@pytest.fixture
def show(table, browser):
    """Opens the current fight's report, which must neither complain nor fetch anything."""
    pages, page = browser
    written = []

    def opened(options="", fragment="", width=1280):
        path = Path(f"fight{len(written)}.html")
        table(f"report -o {path} {options}")
        written.append(path.resolve().as_uri())
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(written[-1] + fragment)
        return page

    pages.complaints.clear()
    pages.requests.clear()
    yield opened
    assert pages.complaints == []
    assert set(pages.requests) == set(written)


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


@pytest.fixture
def horde(table):
    """Twenty-four creatures, spread over forty cells, and a blast that kills four."""
    kinds = [("Goblin", 0), ("Gnoll", 9)]
    table.run("\n".join([
        "new horde", "add Mira --pc --hp 9 --at 0,4", "add Osk --pc --hp 9 --at 0,5",
        *(f"add {kind}{n} --hp 5 --at {4 * n},{y}" for kind, y in kinds for n in range(1, 12)),
        "start", 'damage Goblin1-4 "20 fire" --by Osk --save dex --dc 9 --half',
    ]))  # fmt: skip


def text(page, selector):
    return texts(page, selector)[0]


def test_keys_step_from_the_first_round(ambush, show):
    page = show()
    assert text(page, "#sentence") == "Round 1. Goblin1's turn."
    for key, action in [
        ("ArrowRight", 9), ("Shift+ArrowRight", 31), ("ArrowLeft", 30), ("Shift+ArrowLeft", 8),
        ("Home", 1), ("End", 56),
    ]:  # fmt: skip
        page.keyboard.press(key)
        assert text(page, "#place") == f"Action {action}"


def test_buttons_and_links_step_and_the_address_follows(ambush, show):
    page = show()
    for control, action in [
        ("#forward", 9), ("#round-forward", 31), ("#back", 30), ("#round-back", 8),
        ("#log [href='#5']", 5), ("#amendments a", 17),
    ]:  # fmt: skip
        page.click(control)
        assert text(page, "#place") == f"Action {action}"
    page.wait_for_url("**#17")
    assert page.evaluate(UNNAMED) == []


def test_a_step_stops_the_playing(ambush, show):
    page = show()
    page.keyboard.press("p")
    assert page.get_attribute("#play", "aria-pressed") == "true"
    page.keyboard.press("ArrowLeft")
    assert page.get_attribute("#play", "aria-pressed") == "false"


def test_scrubbing_shows_what_status_shows(table, ambush, show):
    page, seen = show(), set()
    for control, across in [("#slider", 0.9), (".plot", 0.2), ("#slider", 0.6), (".plot", 0.8)]:
        width = page.locator(control).bounding_box()["width"]
        page.click(control, position={"x": across * width, "y": 10})
        action = text(page, "#place").split()[1]
        status = table.json(f"status --at {action}")
        seen.add(action)
        assert figures(page) == {
            c["name"]: f"{c['hp']}/{c['max_hp']}" for c in status["combatants"]
        }
        assert texts(page, "#order .name")[: len(status["order"])] == status["order"]
        assert texts(page, "#order [aria-current] .name") == [status["turn"]]
    assert len(seen) == 4


def test_conditions_count_down_and_tokens_leave(ambush, show):
    enfeebled = "ray-of-enfeeblement ({} rounds, Con save DC 13 ends it, Osk concentrates)"
    page = show(fragment="#44")
    assert enfeebled.format(10) in texts(page, "#order .tag")
    page.keyboard.press("ArrowRight")
    assert enfeebled.format(9) in texts(page, "#order .tag")
    assert "Go2" in texts(page, "#map text")
    page.keyboard.press("End")
    assert "Go2" not in texts(page, "#map text")


def test_it_says_why_an_attack_missed(duel, show):
    duel.run("""
        effect Mira bless --attack-bonus 1d4
        effect Mira poisoned
        attack Mira Orc --cover half --d20 5,9 --d4 1
    """)
    workings = text(show(fragment="#7"), "#workings")
    for cause in ("+2cover", "+1bless", "disadvantage: attacker poisoned", "13armour class"):
        assert cause in workings


def test_labels_on_a_crowded_map_are_unique_and_readable(horde, show):
    page = show(width=390)
    page.click("[aria-label^='Show everyone']")
    assert len(set(texts(page, "#map text"))) == 24
    heights = "(all) => all.map((one) => one.getBoundingClientRect().height)"
    assert min(page.locator("#map text").evaluate_all(heights)) >= 11


def test_the_map_zooms_and_pans(ambush, show):
    page = show()
    page.click("[aria-label='Zoom out']")
    token = page.locator(".token .body").first
    before = token.bounding_box()
    page.click("[aria-label='Zoom in']")
    zoomed = token.bounding_box()
    page.press("#map > svg", "ArrowRight")
    assert zoomed["width"] > before["width"]
    assert token.bounding_box()["x"] < zoomed["x"]


def test_a_phone_shows_every_death_with_its_round_and_its_cause(horde, show):
    page = show(width=390, fragment="#27")
    cut_off = "[...document.querySelectorAll('#now, #now *')].some((e) => e.scrollHeight > e.clientHeight + 4 && e.clientHeight)"  # noqa: E501
    assert text(page, "#sentence").count("is dead") == 4
    assert not page.evaluate(cut_off)
    assert texts(page, "#order .fate") == ["died in round 1, by Osk (action 27)"] * 4
    assert texts(page, "#chart .figures span").count("died R1, by Osk") == 4
    assert len(texts(page, "#log .line")) == 27


def test_hexes_shift_each_row_by_half_a_cell_and_show_facing(table, show):
    table.run("""
        new f --rules adnd1e --option hex
        add A --hp 5 --at 0,0 --facing 1,0
        add B --hp 5 --at 0,2
        add C --hp 5 --at 1,0
    """)
    page = show()
    a, b, c = (token.bounding_box()["x"] for token in page.locator(".token .body").all())
    assert a < b == pytest.approx(c)
    assert a < page.locator(".facing").bounding_box()["x"] < c


def test_an_amendment_has_its_words_its_before_its_after_and_its_reason(table, ambush, show):
    table("amend 41 --adv")
    page = show(fragment="#17")
    assert text(page, "#amendments h3") == "Amended 17: half cover Wren was behind the cart"
    assert "Goblin2 hits Wren" in text(page, "#amendments .before")
    assert "Goblin2 misses Wren" in text(page, "#amendments .after")
    assert text(page, "#amendments .effect") == "Wren HP 8 → 15"
    show(fragment="#41").click("#amended a")
    assert text(page, "article:target h3") == "Amended 41: advantage"


def test_an_amendment_lists_all_that_it_changed(duel):
    duel.run("damage Orc '1 fire'\n" * 20 + "amend 3 --resist fire\nreport -o fight.html")
    assert Path("fight.html").read_text(encoding="utf-8").count('class="before"') == 20


def test_an_undone_amendment_is_only_a_ruling(table, ambush, show):
    table.run("drop 14 --why mistaken\nundo")
    page = show()
    assert len(texts(page, "#amendments article")) == 1
    assert "mistaken" in text(page, "#audit")


def test_conflicts_and_contests_are_listed(table, ambush, show):
    table.run("contest 19 'Too little' --user Wren\namend 19 --add -d 100\ncontest 10 Unfair")
    page = show()
    assert "Ogre is dead" in text(page, "#conflicts")
    answered, unanswered = texts(page, "#contests li")
    assert re.search("Too little by Wren.*Added to 19: 100 more damage", answered)
    assert "Nobody has answered" in unanswered
    assert "--" not in "".join(texts(page, "#audit li"))


def test_an_action_says_who_recorded_it_and_when(duel, show):
    duel("attack Mira Orc --user Ann")
    assert re.fullmatch(r"Recorded by Ann, .*20\d\d.*", text(show(fragment="#5"), "#byline"))


def test_it_gives_the_audit(table, ambush, show):
    page, audit = show(), table.json("audit")
    assert (text(page, "#verdict"), text(page, "#seal")) == (audit["verdict"], audit["seal"])
    assert texts(page, "#dice > .dice b") == ["d4", "d6", "d8", "d10", "d20"]
    assert texts(page, "#deeds tbody tr:first-child > *")[:3] == ["Osk", "44", "6"]


def test_the_players_page_has_bands_and_no_secret_before_its_time(ambush, show):
    page = show("--players", fragment="#25")
    assert figures(page) == {
        "Mira": "19/28", "Wren": "21/21", "Osk": "11/17",
        "Goblin1": "dead", "Goblin2": "bloodied", "Ogre": "hurt",
    }  # fmt: skip
    assert "Wolf" not in text(page, "#chart")
    page.keyboard.press("End")
    assert "Wolf" in text(page, "#chart")


def test_a_fight_with_nobody_in_it_opens(table, show):
    table("new empty")
    page = show()
    page.keyboard.press("ArrowRight")
    assert "The fight empty opens" in text(page, "#sentence")
    assert page.is_hidden("#map-card")


def test_hostile_text_stays_text(hostile, show):
    page = show()
    page.keyboard.press("End")
    assert text(page, "h1") == HOSTILE[0]
    assert sorted(texts(page, "#order .name")) == sorted(HOSTILE)
    assert texts(page, "#deeds tbody th") == HOSTILE
    assert texts(page, "#amendments em") == [name + " because" for name in HOSTILE]
    assert text(page, "#sentence").startswith(r"Note: \x1b[31mred\u202e </script>")
    assert len(texts(page, "script, img")) == 2


@pytest.mark.parametrize("fight", ["ambush", "hostile"])
def test_a_phone_does_not_scroll_sideways(request, show, fight):
    request.getfixturevalue(fight)
    page = show(width=375)
    page.evaluate("document.querySelectorAll('details').forEach((more) => more.open = true)")
    assert not page.evaluate(OVERFLOWS)
    page.keyboard.press("End")
    assert not page.evaluate(OVERFLOWS)
    assert page.locator("#slider").bounding_box()["width"] > 200


def test_it_follows_the_colour_scheme(ambush, show):
    page, paper = show(), "getComputedStyle(document.body).backgroundColor"
    page.emulate_media(color_scheme="dark")
    dark = page.evaluate(paper)
    page.emulate_media(color_scheme="light")
    assert page.evaluate(paper) != dark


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
    early = _size(2, 50) - _size(2, 10)
    assert _size(2, 200) - _size(2, 160) < early * 1.2
    assert _size(30, 50) - _size(30, 10) < early * 1.2
