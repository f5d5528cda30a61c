"""How a phase came out, in terms that outlast a change of wording or of the code's shape.

The recorders run this under the release, so it uses only what the release had.
"""

import gzip
import json
import re

import msgspec

from threadmod.engine import To

VERDICTS = ("town", "mafia", "guilty", "innocent", "no result")
PROSE = {"flip", "dealt", "text", "wincon"}  # Fields of a state that hold wording, and decide nothing.


def read(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def write_once(path, record):
    with path.open("xb") as file:
        file.write(gzip.compress(json.dumps(record).encode(), mtime=0))


def roles_in(rules, state):
    return {str(slot): role for slot, role in rules.roles(state).items()}


def told(roster, drafted):
    """For each slot, the players and the verdicts that its results name. `drafted` is of events with their texts."""
    facts = [*map(roster.name, roster.slots), *VERDICTS]
    found = {}
    for event, text in drafted:
        if event.kind == "result" and event.in_postgame and isinstance(event.audience, To):
            named = {fact for fact in facts if re.search(rf"\b{re.escape(fact)}\b", text, re.IGNORECASE)}
            found[str(event.audience.slot)] = sorted({*found.get(str(event.audience.slot), ()), *named})
    return found


def outcome(rules, roster, state, living, plan, result, drafted):
    return {
        "next": plan and [plan.name, plan.hours],
        "living": plan and sorted(living),
        "roles": roles_in(rules, state),
        "result": result or None,
        "told": told(roster, drafted),
        "state": msgspec.json.encode(state).decode(),
    }


def fields_of(rules):
    """The name of every field in a rule set's state, at any depth."""
    schema = msgspec.json.schema_components([rules.state], schema_hook=lambda _: {})[1]
    return sorted({name for struct in schema.values() for name in struct.get("properties", ())})


def assert_same_outcome(rules, then, now, fields):
    for key in ("next", "living", "roles", "result"):
        assert now[key] == then[key], f"{key}: {then[key]} is now {now[key]}"
    for slot, facts in then["told"].items():
        assert set(facts) <= set(now["told"].get(slot, ["nothing"])), f"slot {slot} is no longer told of {facts}"
        assert slot in now["told"], f"slot {slot} no longer gets a result"
    today = msgspec.json.decode(now["state"], type=rules.state)
    changes = list(differences(rules.load_state(then["state"]), today, set(fields) - PROSE))
    assert not changes, "; ".join(changes[:5])


def differences(then, now, fields, path="state"):
    """Between a released state, once upgraded, and today's. A field that the release lacked is not compared."""
    if isinstance(then, msgspec.Struct) and type(then) is type(now):
        parts = [(name, getattr(then, name), getattr(now, name)) for name in then.__struct_fields__ if name in fields]
    elif isinstance(then, dict) and isinstance(now, dict) and then.keys() == now.keys():
        parts = [(key, then[key], now[key]) for key in then]
    elif isinstance(then, list | tuple) and isinstance(now, list | tuple) and len(then) == len(now):
        parts = list(zip(range(len(then)), then, now, strict=True))
    else:
        parts = []
        if then != now:
            yield f"{path}: {then!r:.200} is now {now!r:.200}"
    for name, one, other in parts:
        yield from differences(one, other, fields, f"{path}.{name}")


def answer_as_before(question, answers):
    """`answers` are the recorded keys and answers. A question that the release did not ask gets its first choice."""
    if question.key in answers:
        return answers[question.key]
    assert question.choices, f"the release did not ask: {question.text}"
    return question.choices[0].value
