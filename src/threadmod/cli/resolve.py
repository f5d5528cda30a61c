"""`threadmod resolve`: one night, outside any game."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import click
from msgspec import Meta, Struct

from threadmod.cli.options import json_option
from threadmod.drafting.escaping import printable
from threadmod.drafting.preview import decode_entities, to_html
from threadmod.drafting.render import Press
from threadmod.engine import Dice, Message, Plan, Roster, Table, To
from threadmod.engine.position import slots_named
from threadmod.errors import Problem, about
from threadmod.files import convert, parse_toml, read_text
from threadmod.gamefile import MAX_PLAYERS, Name, read_options, reader_beside
from threadmod.mafia.dealing import by_slot
from threadmod.mafia.night import NightOutcome
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.mafia.state import Death
from threadmod.reading.markup import read_bbcode
from threadmod.rulesets import load_ruleset
from threadmod.sites import load_site


class NightFile(Struct, frozen=True, forbid_unknown_fields=True):
    ruleset: str
    players: Annotated[dict[Name, str], Meta(min_length=1, max_length=MAX_PLAYERS)]
    messages: dict[Name, str | list[str]] = {}
    night: Annotated[int, Meta(ge=0)] = 1
    rules: dict[str, Any] = {}
    dead: tuple[Name, ...] = ()


@click.command()
@click.argument("night_file", metavar="NIGHT.toml", type=click.Path(path_type=Path))
@json_option
def resolve(night_file: Path, as_json: bool) -> None:
    """Try one night outside any game, and see why each thing happened."""
    night = convert(parse_toml(read_text(night_file), str(night_file)), NightFile, str(night_file))
    report = try_night(night, night_file)
    if as_json:
        click.echo(json.dumps(report, indent=2))
        return
    lines = [*report["trace"], "", f"Deaths: {', '.join(report['deaths']) or 'none'}"]
    lines += [f"{name} is told: {text}" for name, text in report["results"].items()]
    lines += [f"Needs your ruling, so not carried out: {', '.join(report['asked'])}"] * bool(report["asked"])
    click.echo("\n".join(map(printable, lines)))


def try_night(night: NightFile, path: Path = Path("night.toml")) -> dict[str, Any]:
    with about(path):
        rules = load_ruleset(night.ruleset.strip())
        if not isinstance(rules, NightRuleSet):
            raise Problem(f"ruleset: a night of {rules.name} cannot be tried outside a game.")
        if len({name.casefold() for name in night.players}) < len(night.players):
            raise Problem("players: a name is listed twice.")
    roster, options = Roster.of(night.players), read_options(rules, night.rules, str(path), reader_beside(path))
    table = Table(options=options, roster=roster, plan=Plan("Night", night.night), dice=Dice("resolve"))
    with about(path):
        phase = rules.lone_night(list(night.players.values()), table)
        phase.bury([Death(slot, "out", "earlier") for slot in slots_named(night.dead, roster, "dead")])
        sent = by_slot(night.messages, roster, "messages")
    if night.night == 1:  # A file with no number is tried as Night 1, whichever night its PMs came from.
        phase.book.night = None
    pms = [(slot, text) for slot, texts in sent.items() for text in ([texts] if isinstance(texts, str) else texts)]
    messages = [
        Message(id=number, slot=slot, author=roster.name(slot), time=datetime.now(UTC), html=to_html(text))
        for number, (slot, text) in enumerate(pms, 1)
    ]
    for message in messages:
        phase.on_message(message)
    outcome = phase.outcome()
    readings = [
        f"{message.author}'s PM is read as: {' '.join(phase.readings.get(message.key, ['No order.']))}"
        for message in sorted(messages, key=lambda message: message.slot)
    ]
    questions = [f"You would be asked: {question.text}" for question in phase.questions() if not question.about]
    held = {question.about for question in phase.questions() if question.holds}
    asked = {*outcome.asked, *(message.slot for message in messages if message.key in held)}
    return {
        "deaths": [roster.name(slot) for slot in outcome.deaths],
        "results": _results(outcome, roster, rules.templates),
        "asked": [roster.name(slot) for slot in sorted(asked)],
        "trace": [*readings, *questions, *phase.trace],
    }


def _results(outcome: NightOutcome, roster: Roster, templates: Path) -> dict[str, str]:
    """Each result PM as its reader would see it."""
    press = Press(site=load_site("bay12"), zone=UTC, game_templates=templates)
    return {
        roster.name(event.audience.slot): decode_entities(read_bbcode(press.render(event)).plain)
        for event in outcome.results
        if isinstance(event.audience, To)
    }
