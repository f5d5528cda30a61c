"""`threadmod heroes`: try a file of hero tables outside any game."""

from pathlib import Path

import click

from threadmod.drafting.escaping import printable
from threadmod.files import read_text
from threadmod.rulesets.heroes.city import City
from threadmod.rulesets.heroes.tables import read_tables
from threadmod.rulesets.heroes.views import hero_line


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def heroes(file: Path) -> None:
    """Check hero tables, and show how they read."""
    tables, city = read_tables(read_text(file), str(file)), City()
    tables.add_to(city)
    dead = [f"{hero_line(each.hero)} {each.group} | {each.place} | {each.cause}" for each in city.memorial]
    parts = {"Pool": [*map(hero_line, city.pool)], "Rogues": [*map(hero_line, city.rogues)], "Memorial": dead}
    for title, lines in parts.items():
        click.echo(printable("\n  ".join([f"{title}: {len(lines)}", *lines])))
    for warning in tables.warnings:
        click.echo(printable(warning), err=True)
