"""`threadmod card-table`: try a catalogue outside any game."""

from pathlib import Path

import click

from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.files import read_text
from threadmod.rulesets.card_table.catalogue import Catalogue, key_of
from threadmod.rulesets.card_table.importing import read_catalogue


@click.command("card-table")
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("name", nargs=-1)
@click.option("--list", "list_all", is_flag=True, help="Show every card.")
def card_table(file: Path, name: tuple[str, ...], list_all: bool) -> None:
    """Check a card catalogue, or look a card up in it."""
    cards = read_catalogue(read_text(file), str(file))
    if name:
        cards = Catalogue(cards).look_up(" ".join(name)).cards
        if not cards:
            raise Problem(f"No card in {file} is called anything like {' '.join(name)!r}.")
    if name or list_all:
        for card in cards:
            click.echo(printable(" ".join(filter(None, (card.label, card.text, card.image)))))
        return
    tokens = sum(card.token for card in cards)
    sets, names = {card.set for card in cards}, {key_of(card.name) for card in cards}
    click.echo(f"Cards: {len(cards) - tokens}. Tokens: {tokens}. Sets: {len(sets)}. Distinct names: {len(names)}.")
