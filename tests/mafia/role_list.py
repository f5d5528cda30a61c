"""The table in docs/roles.md, in the words of the role PMs. Run this module to bring it up to date."""

import re
from datetime import UTC
from pathlib import Path

from threadmod.drafting.render import Press
from threadmod.mafia.normal.views import explained
from threadmod.mafia.roles import shipped_roles
from threadmod.reading.markup import read_bbcode
from threadmod.rulesets.mafia import RULES
from threadmod.sites import load_site

PAGE = Path(__file__).parents[2] / "docs" / "roles.md"
HEADER = "| Role | Its PM says |\n| --- | --- |\n"
OPTIONS = RULES.options(conventions="normal")
EXAMPLES = {"Inventor": "Inventor (Cop)", "Combined": "Combined Doctor Roleblocker"}


def example(name):
    """A name that deals, for an entry that cannot stand alone."""
    entry = shipped_roles()[name]
    if entry.modifier and entry.tags:
        return f"{name} Visitor"
    return f"Mafia {name}" if entry.tags or entry.like == "Strongman" else EXAMPLES.get(name, name)


def table():
    catalogue, press = OPTIONS.catalogue(), Press(site=load_site("bay12"), zone=UTC)

    def sentences(written):
        text = read_bbcode(press.render(explained(catalogue.role(written), OPTIONS))).plain
        return re.split(r"(?<=\.)\s+", text.strip())

    usual = {each for written in ("Goon", "Vanilla Townie", "Visitor") for each in sentences(written)}
    rows = []
    for name, entry in sorted(shipped_roles().items()):
        whole = sentences(example(name))
        own = [each for each in whole if each not in usual] or whole[:1]
        text = f"As {entry.like}." if entry.like else " ".join(own).replace("Each night, you may ", "")
        rows.append(f"| {', '.join((name, *entry.also))} | {text} |\n")
    return HEADER + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text("utf-8").partition(HEADER)[0] + table(), "utf-8")
