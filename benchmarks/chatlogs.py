"""Seconds and peak memory of `fightlog audit` on a 50 MB log from another tool.

Every message is a roll, lines end as on Windows, and each log has an emoji, which makes Python
hold the text at four bytes a character.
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
    "Roll20 page": lambda: _filled(_roll20, "\r\n"),
    "Roll20 msgdata": _archive,
    "CSV": lambda: b"roller,die,face\r\n" + _filled(_csv, "\r\n"),
}


def measure() -> dict[str, str]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log")
        for kind, make in LOGS.items():
            path.write_bytes(make())
            took = cost([*FIGHTLOG, "audit", str(path)])
            if unchecked := audit(path).unchecked:
                raise RuntimeError(f"{kind}: {unchecked} rolls of a sound log were not checked")
            figures[kind] = f"{took.seconds:.1f} s, {took.megabytes:.0f} MB"
    return figures
