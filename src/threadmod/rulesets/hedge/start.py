"""Opening a game."""

from threadmod.engine import PUBLIC, Closing, Event, Image, Plan, Table
from threadmod.errors import Problem
from threadmod.rulesets.hedge import picture
from threadmod.rulesets.hedge.chartfile import read_chart, shipped_map
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.state import Realm
from threadmod.rulesets.hedge.tables import load_tables

SIGN_UP = "Sign-up"


def new_realm(options: Options) -> Realm:
    """The map and tables are copied into the state, so that only a ruling changes them in a game under way."""
    realm = Realm(options.map.text if options.map else shipped_map())
    chart = read_chart(realm.map_text, f"rules.map: {options.map.name}" if options.map else "map")
    if not any(map(chart.allows_castle, chart.land)):
        raise Problem("rules.map: there is no land where a castle may stand.")
    if options.tables:
        load_tables(options.tables.text, source=f"rules.tables: {options.tables.name}")
        realm.additions.append(options.tables.text)
    return realm


def open_game(table: Table[Options]) -> Closing[Realm]:
    realm = new_realm(table.options)
    tables, shown = load_tables(*realm.additions), picture.MapView(read_chart(realm.map_text, "map"), SIGN_UP)
    view = {
        "backgrounds": list(tables.backgrounds),
        "features": list(tables.features),
        "picks": tables.start.features,
        "columns": shown.chart.castle_columns,
        "turn_hours": f"{table.options.turn_hours:g}",
        "last_turn": table.options.last_turn,
        "text_map": picture.draw_text(shown),
    }
    image = Image("sign-up.png", picture.draw_png(shown))
    opening = Event("phase", PUBLIC, "Sign-up is open", "hedge/sign_up", view, image=image)
    return Closing(realm, Plan(SIGN_UP, None, table.options.signup_hours), [opening])
