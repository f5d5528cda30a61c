"""`threadmod cards`: the card list and the booster packs of collectable-card Mafia."""

import secrets
from collections.abc import Callable
from pathlib import Path

import click
import msgspec

from threadmod.cli.options import json_option
from threadmod.drafting.escaping import printable
from threadmod.engine import Dice
from threadmod.errors import Problem
from threadmod.files import convert, parse_toml, read_text
from threadmod.rulesets.cards.catalogue import Card, Catalogue, Pack, plain
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.pack_odds import PackOdds, pack_odds
from threadmod.rulesets.cards.packs import open_pack

_ROWS: dict[str, Callable[[PackOdds], str]] = {
    "": lambda odds: odds.name,
    "Price in xp": lambda odds: str(odds.price),
    "Cards": lambda odds: str(odds.size),
    "Common, uncommon, rare": lambda odds: ", ".join(f"{round(count, 2):g}" for count in odds.per_pack.values()),
    "Commons per xp": lambda odds: f"{odds.per_xp['common']:.4f}",
    "Uncommons per xp": lambda odds: f"{odds.per_xp['uncommon']:.4f}",
    "Rares per xp": lambda odds: f"{odds.per_xp['rare']:.4f}",
    "Cards per xp": lambda odds: f"{odds.cards_per_xp:.4f}",
    "At least one rare": lambda odds: f"{odds.any_rare:.4f}",
    "An action and a target card": lambda odds: f"{odds.action_and_target:.4f}",
    "No target card before any guarantee": lambda odds: f"{odds.no_target_drawn:.4f}",
    "Xp from its flaws, before any guarantee": lambda odds: f"{odds.flaw_xp:.4f}",
}
_file_option = click.option(
    "--file", type=click.Path(dir_okay=False, path_type=Path), help="Use this game file's cards, packs and bans."
)


@click.group()
def cards() -> None:
    """Tools for collectable-card Mafia."""


@cards.command("list")
@_file_option
@json_option
def list_cards(file: Path | None, as_json: bool) -> None:
    """Print every card that can be dealt."""
    dealt = _catalogue(file).dealt()
    shown = [{key: getattr(card, key) for key in ("name", "type", "rarity", "cost", "text")} for card in dealt]
    click.echo(msgspec.json.encode(shown) if as_json else printable("\n".join(map(_line, dealt))))


@cards.command()
@click.argument("kind", metavar="standard|lucky-dip|job-lot")
@click.option("--count", type=click.IntRange(0, 100_000), default=1, metavar="N", help="How many, up to 100,000.")
@click.option("--seed", metavar="S", help="The same seed opens the same packs.")
@_file_option
@json_option
def pack(kind: str, count: int, seed: str | None, file: Path | None, as_json: bool) -> None:
    """Open booster packs."""
    catalogue = _catalogue(file)
    key = _pack_key(catalogue, kind)
    seed = secrets.token_hex() if seed is None else seed
    opened = [open_pack(catalogue, catalogue.packs[key], Dice(seed, key, number)) for number in range(count)]
    if as_json:
        shown = [[{"name": card.name, "type": card.type, "rarity": card.rarity} for card in each] for each in opened]
        click.echo(msgspec.json.encode(shown))
        return
    for number, each in enumerate(opened, 1):
        lines = [f"  {_line(card)}" for card in each]
        click.echo(printable("\n".join([f"{catalogue.packs[key].name} {number}", *lines])))


@cards.command()
@click.option("--price", "prices", multiple=True, metavar="[PACK=]XP", help="Try another price, as in job-lot=4.")
@click.option("--size", "sizes", multiple=True, metavar="[PACK=]N", help="Try another size, up to 100.")
@_file_option
@json_option
def compare(prices: tuple[str, ...], sizes: tuple[str, ...], file: Path | None, as_json: bool) -> None:
    """Compare what the packs are worth. The figures are exact."""
    catalogue = _catalogue(file)
    packs = dict(catalogue.packs)
    for field, changes in {"price": prices, "size": sizes}.items():
        for change in changes:
            name, _, number = change.rpartition("=")
            for key in [_pack_key(catalogue, name)] if name else catalogue.packs:
                packs[key] = convert(msgspec.to_builtins(packs[key]) | {field: number}, Pack, f"--{field} {change}")
    found = {key: pack_odds(catalogue, each) for key, each in packs.items()}
    if as_json:
        click.echo(msgspec.json.encode(found))
        return
    width = max(map(len, _ROWS))
    for label, cell in _ROWS.items():
        click.echo(printable(label.ljust(width) + "".join(f"  {cell(odds):>17}" for odds in found.values())))


def _line(card: Card) -> str:
    return f"{card.name} ({card.rarity} {card.type}): {card.text}" + f" It costs {card.cost} xp." * bool(card.cost)


def _catalogue(file: Path | None) -> Catalogue:
    if file is None:
        return CardOptions().card_catalogue
    game = parse_toml(read_text(file), str(file))
    if str(game.get("ruleset", "")).strip().lower() != "cards" and ("ruleset" in game or "rules" not in game):
        raise Problem(
            f'{file} is not a game of cards: it lacks ruleset = "cards". Without --file the shipped cards are used.'
        )
    return convert(game.get("rules", {}), CardOptions, str(file), "rules").card_catalogue


def _pack_key(catalogue: Catalogue, written: str) -> str:
    for key, each in catalogue.packs.items():
        if plain(written) in (plain(key), plain(each.name)):
            return key
    raise Problem(f"No pack is called {written!r}. The packs are {', '.join(catalogue.packs)}.")
