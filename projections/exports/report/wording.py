"""A ruling's options in plain words: `--cover half --no-adv` is `half cover, no advantage`."""

import re

_OPTION = re.compile(
    r""" (?P<no>no\ )?(?<!\S)-(?:-(?P<name>[a-z][\w-]*)|(?P<short>[bd])\b)
         (?:[ =](?P<value>"[^"]*"|'[^']*'|(?!no\ --|-[-bd]|\(|moved\ |\S*d\d+=)\S*[^\s,]))?
       | (?P<die>(?:[^\s:]+:)*d\d+)=(?P<faces>\d+(?:,\d+)*)""",
    re.VERBOSE,
)
_WORDS = {
    "adv": "advantage", "dis": "disadvantage", "adv-for": "advantage for {}",
    "dis-for": "disadvantage for {}", "cover": "{} cover", "bonus": "a bonus of {}",
    "extra": "{} more damage", "rule": "ruled a {}", "force": "forced", "ac": "AC {}",
    "hp": "{} HP", "dc": "DC {}", "slot": "a slot of level {}",
}  # fmt: skip
_SHORT = {"b": "bonus", "d": "extra"}
_GONE = {"bonus": "bonus", "extra": "more damage", "rule": "ruling", "force": "override"}


def plainly(ruling: str) -> str:
    return re.sub(
        r"(:?) \0", lambda found: f"{found[1] or ','} ", _OPTION.sub(_words, ruling)
    ).replace("\0", "")


def _words(found: re.Match[str]) -> str:
    """After a NUL, which marks where a comma may go."""
    if found["die"]:
        return f"\0{found['die'].replace(':', ' ')} showing {found['faces'].replace(',', ' and ')}"
    name, value = found["name"] or _SHORT[found["short"]], (found["value"] or "").strip("\"'")
    pattern = _WORDS.get(name, name.replace("-", " ") + " {}")
    if re.fullmatch(r"d\d+", name):
        pattern = name + " showing {}"
    if found["no"] or value == "none":
        return f"\0no {_GONE.get(name, pattern.format('').strip())}"
    return "\0" + pattern.format(value).strip()
