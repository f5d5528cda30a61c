"""What players may know of the rules in force."""

from msgspec import structs

from threadmod.engine import PUBLIC, Event
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.tables import GOODS, Tables, load_tables
from threadmod.rulesets.hedge.words import plural, singular

_SECRET_OPTIONS = ("map", "tables", "position")
_ROLL_TABLES = ("terrain", "terrain_features", "hoard", "monsters")
_PUBLIC_TABLES = ("start", "dice", "wood_prices", "vessels", "yields", "features", "backgrounds", *_ROLL_TABLES)


def rules_post(options: Options, tables: Tables) -> Event:
    """A game's own sites and artefacts stay secret, and so does a monster that only they bring."""
    shipped = load_tables()
    rows = [row for table in _ROLL_TABLES for row in getattr(tables, table).values()]
    met = {*shipped.units, *(name for row in rows for name in row.units | row.each_with)}
    units = {name: unit for name, unit in tables.units.items() if name in met}
    things = [*GOODS, "armies", "artefact", *units]
    view = {
        **{name: getattr(tables, name) for name in _PUBLIC_TABLES},
        "options": {name: value for name, value in structs.asdict(options).items() if name not in _SECRET_OPTIONS},
        "units": units,
        "artefacts": {name: tables.artefacts[name].text for name in shipped.artefacts},
        "singular": {name: singular(name) for name in things},
        "plural": {name: plural(name, tables) for name in things},
    }
    return Event("notice", PUBLIC, "The rules of Hedge Lords", "hedge/rules", view)
