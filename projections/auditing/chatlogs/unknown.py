"""Saying what a file that holds no rolls seems to be, and what to give instead."""

import re

from ....core.errors import Refusal
from .counter import FORMATS

_ROSTER = "It goes to `add --roster`; an audit needs a log of rolls."
# What to look for near the start, what such a file is, and the hint.
_LIKENESSES = (
    (
        r'^\{(?=.*"(?:coreVersion|compatibility)")(?=.*"system":\s*")',
        "a Foundry world's manifest",
        "Give the folder that it is in.",
    ),
    (
        r'^[\[{].*"(?:baseHitPoints|hit_points|armor_class|abilities|HP|hp|prototypeToken|stats)"',
        "a character or a list of creatures",
        _ROSTER,
    ),
    (
        r"^<.*(?:chatlog__|DiscordChatExporter)",
        "a Discord chat saved as a web page",
        "Export it again as JSON, or paste Avrae's messages into a text file.",
    ),
    (
        r"^<\?xml.*<root\b",
        "a Fantasy Grounds campaign or character",
        "Give the chatlog.html in the campaign's folder.",
    ),
    (
        r"^<(?:[!?]|(?:html|head|body|meta|div|table)[\s>])",
        "a web page without Roll20 chat messages",
        "In Roll20, open the chat archive, choose Show on One Page and save that page.",
    ),
    (r"^[\[{]\s*[\[{\"\]}]", "JSON with no Foundry VTT or Discord chat messages", FORMATS),
    (r"(?m:^(?:new \S|add [^\n]{1,200} --hp ))", "a fightlog script", "It goes to `run`."),
    (
        r"(?i:\b(?:armou?r class|ac)\b.{0,200}\b(?:hit points|hp)\b)",
        "a stat block or a roster",
        _ROSTER,
    ),
    (r"(?i:\bname\b[^\n]{0,200}\b(?:hit points|hp)\b)", "a roster", _ROSTER),
)
_START = 20_000


def likeness(text: str, name: str) -> Refusal | None:
    head = text[:_START].lstrip()
    for pattern, what, hint in _LIKENESSES:
        if re.search(pattern, head, re.DOTALL):
            return Refusal(f"{name} seems to be {what}.", hint)
    return None


def unknown(text: str, name: str) -> Refusal:
    plain = Refusal(f"{name} is text, but not a log of rolls in any known format.", FORMATS)
    return likeness(text, name) or plain
