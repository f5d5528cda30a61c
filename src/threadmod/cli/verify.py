"""`threadmod verify`: for players, so it needs no state and no account."""

import re
import sys
from pathlib import Path

import click
import tomlkit

from threadmod.cli import completion
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.fairness import proof
from threadmod.files import MAX_FILE_BYTES, larger_than, read_text


@click.command("verify")
@click.argument("file", type=Path, required=False, shell_complete=completion.files)
@click.option(
    "--hash", "hashes", multiple=True, required=True, metavar="HASH", help="Each hash that was posted at the start."
)
def verify(file: Path | None, hashes: tuple[str, ...]) -> None:
    """Check a finished game's deal and dice. Give the post-game's text in FILE, or paste it."""
    posted = {"".join(each.split()).lower() for each in hashes}
    if not all(re.fullmatch(r"[0-9a-f]{64}", each) for each in posted):
        raise Problem("--hash: a hash is 64 characters, 0 to 9 and a to f. Copy it from the start of the thread.")
    proven = proof.check(read_text(file) if file else _pasted(), posted)
    lines = ["The seed is the one whose hash was posted.", f"Dice that follow from it: all {proven.dice}."]
    if proven.setup:
        lines.append(f"The deal follows from it, and from this set-up of {proven.setup.ruleset}:")
        chosen = tomlkit.dumps(proven.setup.rules).splitlines() or ["The rule set's defaults."]
        lines += [f"  {line}" for line in chosen]
        lines += proof.deal_lines(proven.dealt)
    else:
        lines.append("No deal was checked, as the text has none.")
    click.echo(printable("\n".join([*lines, "Verified."])))


def _pasted() -> str:
    if sys.stdin.isatty():
        click.echo("Paste the post-game with its spoilers open, then press Ctrl-D on a new line.", err=True)
    pasted = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(pasted) > MAX_FILE_BYTES:
        raise Problem(f"The text is {larger_than(MAX_FILE_BYTES)}")
    return pasted.decode("utf-8-sig", errors="replace")
