"""Reading other tools' logs in tests, and writing Foundry's rolls."""

import json

import pytest

from fightlog.core.errors import Refusal
from fightlog.projections.auditing.chatlogs import read_rolls

RIGHT, WRONG, UNCHECKED = (1, 0, 0), (1, 1, 0), (0, 0, 1)


def read(text, **options):
    return read_rolls(text, "log", **options)


def faces(text, **options):
    return sorted((sides, face) for _, _, sides, face in read(text, **options).tally.elements())


def rollers(text):
    return [roller for roller, *_ in read(text).tally.elements()]


def outcome(text):
    log = read(text)
    return log.checked, len(log.wrong), log.unchecked


def refusal(text, **options):
    with pytest.raises(Refusal) as caught:
        read(text, **options)
    assert caught.value.hint
    return caught.value.reason


def die(sides, *kept, dropped=(), **more):
    results = [{"result": face, "active": True} for face in kept]
    results += [{"result": face, "active": False} for face in dropped]
    return {"class": "Die", "number": len(results), "faces": sides, "results": results, **more}


def roll(total, *terms, formula="1d20 + 3", **more):
    def term(value):
        if isinstance(value, str):
            return {"class": "OperatorTerm", "operator": value}
        return {"class": "NumericTerm", "number": value} if isinstance(value, int) else value

    terms = [term(value) for value in terms]
    return {"class": "Roll", "formula": formula, "terms": terms, "total": total, **more}


def message(*rolls, key="a", **more):
    return json.dumps({"_id": key, "speaker": {"alias": "Mira"}, "rolls": rolls, **more}) + "\n"


def left_out(text):
    return " ".join(read(text).notes)
