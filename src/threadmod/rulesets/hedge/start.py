"""Opening a game, or taking one over."""

from threadmod.engine import PUBLIC, Closing, Event, Image, Plan, Table, UnderWay
from threadmod.engine.events import note
from threadmod.errors import Problem
from threadmod.paths import packaged
from threadmod.rulesets.hedge import picture
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.chartfile import read_chart, shipped_map
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.position import set_up
from threadmod.rulesets.hedge.report import report
from threadmod.rulesets.hedge.state import Realm
from threadmod.rulesets.hedge.tables import load_tables

SIGN_UP = "Sign-up"


def new_realm(options: Options) -> Realm:
    """The map and tables are copied into the state, so that only a ruling changes them in a game under way."""
    realm = Realm(options.map.text if options.map else shipped_map())
    chart = read_chart(realm.map_text, f"rules.map: {options.map.name}" if options.map else "map")
    if not any(map(chart.allows_castle, chart.land)):
        raise Problem("rules.map: there is no land where a castle may stand.")
    if options.more_sites:
        realm.additions.append(packaged(__package__, "more_sites.toml"))
    if options.tables:
        load_tables(*realm.additions, options.tables.text, source=f"rules.tables: {options.tables.name}")
        realm.additions.append(options.tables.text)
    return realm


def open_game(table: Table[Options]) -> Closing[Realm]:
    realm, options = new_realm(table.options), table.options
    if table.under_way:
        return _take_over(realm, table, table.under_way)
    tables, shown = load_tables(*realm.additions), picture.MapView(read_chart(realm.map_text, "map"), SIGN_UP)
    view = {
        "backgrounds": list(tables.backgrounds),
        "features": list(tables.features),
        "picks": tables.start.features,
        "columns": shown.chart.castle_columns,
        "turn_hours": f"{options.turn_hours:g}",
        "last_turn": options.last_turn,
        "most_lords": options.most_lords,
        "text_map": picture.draw_text(shown),
    }
    image = Image("sign-up.png", picture.draw_png(shown))
    events = [Event("phase", PUBLIC, "Sign-up is open", "hedge/sign_up", view, image=image)]
    if options.position:
        events.append(note("rules.position is not used", "With no [under_way], the game starts from sign-up."))
    return Closing(realm, Plan(SIGN_UP, None, options.signup_hours), events)


def _take_over(realm: Realm, table: Table[Options], begun: UnderWay) -> Closing[Realm]:
    """The map and sheets are drafted, so that each player can check what was typed."""
    turn = begun.number_of("Turn")
    game = Campaign(realm, table.options, table.roster, table.dice, turn - 1)
    set_up(game, begun.dead)
    shown = report(game, "Where the game stands", [], {})
    return Closing(realm, Plan("Turn", turn, table.options.turn_hours), [shown])
