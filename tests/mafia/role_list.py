"""The list of names in docs/roles.md. Run this module to bring it up to date."""

import textwrap
from pathlib import Path

from threadmod.mafia.roles import shipped_roles
from threadmod.rulesets.mafia import RULES

PAGE = Path(__file__).parents[2] / "docs" / "roles.md"
FIRST_WORDS = "**Roles:**"
OPTIONS = RULES.options(conventions="normal")
EXAMPLES = {"Inventor": "Inventor (Cop)", "Combined": "Combined Doctor Roleblocker"}


def example(name):
    """A name that deals, for an entry that cannot stand alone."""
    entry = shipped_roles()[name]
    if entry.modifier and entry.tags:
        return f"{name} Visitor"
    return f"Mafia {name}" if entry.tags or entry.like == "Strongman" else EXAMPLES.get(name, name)


def names():
    roles, modifiers = [], []
    for name, entry in sorted(shipped_roles().items()):
        others = entry.like or ", ".join(entry.also)
        (modifiers if entry.modifier else roles).append(f"{name} ({others})" if others else name)
    paragraphs = (f"{FIRST_WORDS} {', '.join(roles)}.", f"**Modifiers:** {', '.join(modifiers)}.")
    return "\n\n".join(textwrap.fill(each, 120, break_on_hyphens=False) for each in paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text("utf-8").partition(FIRST_WORDS)[0] + names(), "utf-8")
