"""`threadmod spheres`: questions about the graph of spheres."""

from pathlib import Path

import click

from threadmod.engine import TextFile
from threadmod.errors import Problem
from threadmod.files import read_text
from threadmod.rulesets.spheres.graph import Graph, load_graph
from threadmod.rulesets.spheres.names import spheres_in
from threadmod.rulesets.spheres.routes import in_words

_graph = click.option("--graph", "path", type=Path, metavar="FILE", help="Your own graph, in place of the partial one.")
_blue = click.option("--blue", type=click.IntRange(2, 6), default=3, metavar="N", help="Blue spheres in a route.")


def _load(path: Path | None) -> Graph:
    return load_graph(TextFile(str(path), read_text(path)) if path else None)


@click.group()
def spheres() -> None:
    """Tools for Choose Your Own Spheres."""


@spheres.command()
@click.argument("wanted", nargs=-1, required=True, metavar="SPHERE...")
@_graph
@_blue
def cheapest(wanted: tuple[str, ...], path: Path | None, blue: int) -> None:
    """The route with the fewest flaws that takes in these spheres."""
    graph = _load(path)
    route = graph.cheapest(spheres_in(" ".join(wanted)), blue)
    if route is None:
        raise Problem(f"No route takes them all in{' on the known edges, which are only a part' * graph.partial}.")
    click.echo(in_words(route))


@spheres.command()
@_graph
def draw(path: Path | None) -> None:
    """Print the graph for Graphviz.

    Pipe it to `neato -Goverlap=false -Tpng`.
    """
    click.echo(_load(path).as_dot())
