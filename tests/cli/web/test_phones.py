import shutil

from support.browser import figures, is_usable, press, shows, texts
from support.served import CRYPT, served


def test_a_referee_and_two_phones_play_through_a_contest_and_its_amendment(table, api, pages):
    referee = pages.open(api.link("referee"))
    mira, osk = pages.phone(api.link("Mira")), pages.phone(api.link("Osk"))
    table.run("set Osk --class cleric:1\ncast Osk bless Mira --force")
    shows(mira, ".move", "+5+1d4 · 1d8+3")

    press(mira, "longsword")
    press(mira.locator("#panel"), "Orc")
    mira.get_by_label("d20").fill("15")
    mira.get_by_label("d4").fill("1")
    mira.get_by_label("d8").fill("4")
    assert is_usable(mira)
    press(mira, "Attack")
    shows(referee, "#order .figure", "166/173")
    shows(osk, "#sentence", "Mira hits Orc")
    assert osk.is_hidden("#next")
    press(mira, "End turn")
    press(osk, "End turn")

    press(referee, "greataxe")
    press(referee.locator("#panel"), "Mira")
    referee.get_by_label("d20").fill("15")
    referee.get_by_label("d12").fill("9")
    press(referee, "Attack")
    shows(mira, ".vitals", "15/24")

    press(mira, "Why? Or contest")
    mira.get_by_label("What is wrong").fill("I was behind the <b>pillar</b>")
    assert is_usable(mira)
    press(mira, "Contest it")
    for page in (referee, osk):
        shows(page, "#disputes", "Mira contests 12: I was behind the <b>pillar</b>")

    press(referee, "Amend…")
    referee.wait_for_selector(".ruling :focus")
    referee.get_by_label("Cover").select_option("half")
    press(referee, "Preview")
    shows(referee, ".preview .after", "Orc misses Mira")
    shows(referee, ".preview", "Odds after")
    assert table.creature("Mira")["hp"] == 15
    referee.get_by_label("Reason").fill("So she was")
    assert is_usable(referee)
    press(referee, "Apply")

    for page in (referee, mira, osk):
        shows(page, "#sentence", "Orc misses Mira")
        assert figures(page)["Mira"] == "24/24"
        assert texts(page, "#disputes > *") == []
    press(osk, "Why? Or contest")
    shows(osk, ".answered", "So she was")
    for phone in (mira, osk):
        assert "Zlurker" not in phone.content()
        assert figures(phone)["Orc"] == "hurt"
    authors = [line["by"] for line in table.json("log")["lines"][-4:]]
    assert authors == ["Mira", "Mira", "Osk", "referee"]
    assert table.json("audit")["ok"]


def test_a_phone_answers_its_own_response_and_reaction(table, api, pages):
    table.run("""
        set Osk --class wizard:3 --spells shield --at 1,2
        next --to Orc
        attack Orc Osk --d20 13 --d12 5
    """)
    osk = pages.phone(api.link("Osk"))
    press(osk.locator("#prompts"), "shield")
    shows(osk, ".vitals", "14/14")
    table("next --to Osk")
    table("next --to Orc")
    table("move Orc --to 5,1")
    shows(osk, "#prompts", "You may react to Orc")
    assert len(texts(osk, ".prompt")) == 1
    press(osk, "Strike")
    shows(osk, "#sentence", "dagger")
    assert table.json("status")["waiting"] == ["Mira"]
    press(osk, "Sheet")
    shows(osk, "dialog", "1st slots")
    press(osk, "Close")
    press(osk, "Table")
    assert is_usable(osk)


def test_a_phone_catches_up_after_a_restart_and_warns_of_another_history(table, pages):
    table.run(CRYPT)
    table("backup earlier.db")
    with served() as api:
        port, phone = int(api.url.rpartition(":")[2]), pages.phone(api.link("Mira"))
        table("damage Mira 3")
        shows(phone, ".vitals", "21/24")
    shows(phone, "#connection", "Trying again")
    table.run("undo\ndamage Mira 5")
    with served(port):
        with phone.expect_response("**/seals*"):
            shows(phone, ".vitals", "19/24")
        phone.reload()
        shows(phone, ".vitals", "19/24")
        assert phone.is_hidden("#rewritten")
    shutil.copy("earlier.db", "fightlog.db")
    with served(port) as api:
        shows(phone, "#rewritten", "not the history that you were shown")
        api.call("referee", "/api/revoke", "POST", json={"character": "Mira"})
        shows(phone, "#welcome", "This link is not good")


def test_the_shared_link_has_no_way_to_act_and_names_stay_text(table, api, pages):
    name = "<img src=x onerror=alert(1)>"
    table(["add", name, "--hp", "3", "--at", "4,4"])
    page = pages.phone(api.link("players"))
    shows(page, "#order .name", name)
    assert api.tokens["players"] not in page.url
    press(page, "Why?")
    shows(page, "dialog .sentence", name)
    assert texts(page, "img, form, .move") == []
