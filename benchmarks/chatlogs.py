"""Seconds and peak memory of `fightlog audit` on a 50 MB log from another tool.

Every message is a roll, lines end as on Windows, and each log has an emoji, which makes Python
hold the text at four bytes a character. The world is 50 MB on disk, compressed, as LevelDB itself
writes it.
"""

import base64
import html
import json
import random
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from processes import FIGHTLOG, cost

from fightlog.projections import audit

SIZE = 50_000_000
ROLLERS = ("Mira", "Osk", "Wren", "Brann", "Dragon 🐉")

Roll = tuple[int, str, int, list[int], int]  # its number, roller, sides, faces and bonus


def _rolls() -> Iterator[Roll]:
    rng = random.Random(1)
    for index in count():
        sides = rng.choice((4, 6, 8, 20, 20))
        faces = [rng.randint(1, sides) for _ in range(rng.randint(1, 3))]
        yield index, rng.choice(ROLLERS), sides, faces, rng.randrange(12)


def _foundry(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    results = [{"result": face, "active": True} for face in faces]
    terms = [
        {"class": "Die", "number": len(faces), "faces": sides, "results": results},
        {"class": "OperatorTerm", "operator": "+"},
        {"class": "NumericTerm", "number": bonus},
    ]
    roll = {
        "formula": f"{len(faces)}d{sides} + {bonus}",
        "terms": terms,
        "total": sum(faces) + bonus,
    }
    message = {"_id": f"{index:016}", "speaker": {"alias": who}, "rolls": [json.dumps(roll)]}
    return json.dumps(message, ensure_ascii=False)


def _roll20(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    formula, total = f"{len(faces)}d{sides}+{bonus}", sum(faces) + bonus
    if index % 4:
        dice = "+".join(f'<span class="basicdiceroll">{face}</span>' for face in faces)
        title = html.escape(f"Rolling {formula} = ({dice})+{bonus}")
        roll = f'<span class="inlinerollresult showtip" title="{title}">{total}</span>'
    else:
        dice = "+".join(
            f'<div class="diceroll d{sides}"><div class="didroll">{face}</div></div>'
            for face in faces
        )
        roll = (
            f'<div class="formula">rolling {formula}</div><div class="formula formattedformula">'
            f'({dice})+{bonus}</div><strong>=</strong><div class="rolled">{total}</div>'
        )
    return f'<div class="message general"><span class="by">{who}:</span>{roll}</div>'


def _msgdata(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    dice = {"type": "R", "dice": len(faces), "sides": sides, "results": [{"v": f} for f in faces]}
    content = {"rolls": [dice, {"type": "M", "expr": f"+{bonus}"}], "total": sum(faces) + bonus}
    message = {"who": who, "type": "rollresult", "content": json.dumps(content)}
    return f'"{index:020}":{json.dumps(message)}'


def _csv(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    return f"{who},d{sides},{faces[0]}"


def _midi(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    dice = "".join(f'<li class="roll die d{sides}">{face}</li>' for face in faces)
    card = (
        f'<div class="dice-roll"><div class="dice-formula">{len(faces)}d{sides} + {bonus}</div>'
        f'<section class="tooltip-part"><span class="part-formula">{len(faces)}d{sides}</span>'
        f'<ol>{dice}</ol></section><h4 class="dice-total">{sum(faces) + bonus}</h4></div>'
    )
    message = {"_id": f"{index:016}", "speaker": {"alias": who}, "content": card}
    return json.dumps(message, ensure_ascii=False)


def _foundry_text(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    total = faces[0] + bonus
    roll = f"1d{sides} + {bonus} = {faces[0]} + {bonus} = {total}"
    return f"[3/13/2022, 5:27:42 PM] {who}\r\n{total}\r\n{roll}\r\n{'-' * 27}"


def _fantasy_grounds(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    roll = f"[d{sides}+{bonus} = {faces[0] + bonus}]"
    return f'<font color="#660066">{who}: [ATTACK (M)] Longsword</font> {roll}<br />'


def _avrae_text(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    roll = f"{len(faces)}d{sides} ({', '.join(map(str, faces))}) + {bonus} = {sum(faces) + bonus}"
    return f"{who} makes a Perception check!\r\n{roll}"


def _avrae(index: int, who: str, sides: int, faces: list[int], bonus: int) -> str:
    title, roll = _avrae_text(index, who, sides, faces, bonus).splitlines()
    embeds = [{"title": title, "description": roll}]
    author = {"id": "1", "name": "Avrae", "isBot": True}
    return json.dumps(
        {"id": f"{index:018}", "author": author, "embeds": embeds}, ensure_ascii=False
    )


def _write_world(folder: Path) -> None:
    """Ids are random and messages carry Foundry's own bookkeeping, which compresses badly."""
    import plyvel

    rng = random.Random(2)
    with plyvel.DB(str(folder), create_if_missing=True) as database:
        for roll in _rolls():
            message = json.loads(_foundry(*roll))
            message |= {key: rng.randbytes(8).hex() for key in ("_id", "author")}
            message["speaker"] |= {
                key: rng.randbytes(8).hex() for key in ("scene", "token", "actor")
            }
            message["timestamp"] = 1_750_000_000_000 + rng.randrange(10**9)
            database.put(f"!messages!{message['_id']}".encode(), json.dumps(message).encode())
            if roll[0] % 10_000 == 0:
                database.compact_range()
                if sum(path.stat().st_size for path in folder.iterdir()) >= SIZE:
                    return


def _filled(message: Callable[..., str], separator: str, size: int = SIZE) -> bytes:
    data = bytearray()
    for roll in _rolls():
        data += (message(*roll) + separator).encode()
        if len(data) >= size:
            break
    return bytes(data).removesuffix(separator.encode())


def _archive() -> bytes:
    data = base64.b64encode(b"[{" + _filled(_msgdata, ",", SIZE * 3 // 4) + b"}]")
    return "<title>🐉</title>\r\n".encode() + b'<script>var msgdata = "' + data + b'";</script>'


LOGS: dict[str, Callable[[], bytes]] = {
    "Foundry messages.db": lambda: _filled(_foundry, "\r\n"),
    "Foundry export": lambda: b"[" + _filled(_foundry, ",") + b"]",
    "Foundry with Midi-QOL": lambda: _filled(_midi, "\r\n"),
    "Foundry text export": lambda: _filled(_foundry_text, "\r\n"),
    "Fantasy Grounds": lambda: _filled(_fantasy_grounds, "\r\n"),
    "Avrae JSON lines": lambda: _filled(_avrae, "\r\n"),
    "DiscordChatExporter": lambda: b'{"guild":{},"messages":[' + _filled(_avrae, ",") + b"]}",
    "Avrae pasted": lambda: _filled(_avrae_text, "\r\n"),
    "Roll20 page": lambda: _filled(_roll20, "\r\n"),
    "Roll20 msgdata": _archive,
    "CSV": lambda: b"roller,die,face\r\n" + _filled(_csv, "\r\n"),
}


def measure() -> dict[str, str]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("Foundry world", *LOGS):
            path = Path(folder, kind)
            if kind in LOGS:
                path.write_bytes(LOGS[kind]())
            else:
                _write_world(path)
            took = cost([*FIGHTLOG, "audit", str(path)])
            found = audit(path)
            # Fantasy Grounds shows nothing that could be added up.
            if not found.dice or (found.unchecked and kind != "Fantasy Grounds"):
                raise RuntimeError(f"{kind}: the rolls of a sound log were not all read")
            figures[kind] = f"{took.seconds:.1f} s, {took.megabytes:.0f} MB"
    return figures
