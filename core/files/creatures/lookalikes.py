"""What a file seems to be, when it is neither a roster nor a sheet that we read."""

import re

from ...errors import Refusal

_AS_TEXT = "Copy the stat block as that program shows it, and give that text."
_EXPORT = "In Foundry, right-click a dnd5e character or NPC, and choose Export Data."
_BEYOND = "Give the character's JSON, saved from D&D Beyond's character service while it is public."
_AUDIT = "A log of rolls goes to `audit`."
_KINDS = (
    (r'"success": ?false', "D&D Beyond's refusal to show a character", _BEYOND),
    (
        r"\A\s*https?://\S+\s*\Z",
        "a link, and nothing is fetched",
        "Save what it shows, and give that.",
    ),
    (r'"speaker": ?\{|"rolls": ?\[|"author_id"|"embeds"|msgdata', "a chat log", _AUDIT),
    (r"(?m)^-{27}$|</font> ?\[\w*d\d|\[ATTACK\b", "a chat log", _AUDIT),
    (
        r'"systemId": ?"(?!dnd5e)|"system": ?"(?!dnd5e)|"saves": ?\{\s*"fortitude"',
        "a Foundry document of another game than dnd5e",
        "List its creatures in a CSV file: Name,HP,AC.",
    ),
    (r'"type": ?"(?:vehicle|group|encounter)"', "a Foundry vehicle or group", _EXPORT),
    (r'"_stats": ?\{|"exportSource"', "a Foundry item, scene or journal, not an actor", _EXPORT),
    (r'"hp": ?\{\s*"(?:average|special)"|"_copy"', "a 5etools bestiary", _AS_TEXT),
    (r'"strPoints"', "a Tetra-cube monster", "Choose View Markdown there, and give that text."),
    (r'"attribs": ?\[', "a Roll20 character", _AS_TEXT),
    (
        r'"index": ?"[^"]*",\s*"name": ?"[^"]*",\s*"url"',
        "an index of 5e-bits, with no figures",
        "Give a monster's own JSON, or `spawn` it by name.",
    ),
    (
        r'"ImprovedInitiative\.',
        "an Improved Initiative export with no creature of your own",
        "Save the creatures to its library, and export again.",
    ),
    (r'"higher_level"|"casting_time"', "a file of spells", "Give monsters or characters."),
    (r'"seal": ?"|"commit": ?', "an export of a fight", "`import` reads it."),
    (
        r"(?is)\A\s*<(?:!doctype html|html).*dndbeyond",
        "a page of D&D Beyond with no stat block",
        _BEYOND,
    ),
    (r"(?i)\A\s*<(?:!doctype html|html)", "a web page with no stat block", _AS_TEXT),
    (r"\A\s*<(?:\?xml|compendium|root|pc)\b", "XML, as of Fight Club or Fantasy Grounds", _AS_TEXT),
    (r"(?m)^\[(?:monster|spell|feature)\.", "a file of definitions", "`define` reads it."),
    (
        r"(?m)^(?:new|add|attack) .*\n(?:.*\n){0,20}(?:add|start|next)\b",
        "a script",
        "`run` reads it.",
    ),
    (
        r"(?i)\b(?:clase de armadura|classe d'armure|rüstungsklasse|classe (?:de )?armadura"
        r"|classe armatura)\b",
        "a stat block in another language than English",
        "Put its labels into English: Armor Class, Hit Points, STR to CHA, Actions.",
    ),
    (
        r"(?i)\A[^{]*(?:weapon attack|attack roll):",
        "part of a stat block, without its figures",
        "Copy all of it, from its name down.",
    ),
)


def lookalike(name: str, text: str) -> Refusal | None:
    sample = text[:20_000] + text[max(len(text) - 5_000, 20_000) :]
    for mark, kind, hint in _KINDS:
        if re.search(mark, sample):
            return Refusal(f"{name} seems to be {kind}.", hint)
    return None
