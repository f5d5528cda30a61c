"""Hedge Lords: counties, castles and monsters on a map that is rolled as it is explored."""

from threadmod.engine import RuleSet, Rulings, Slot, Table
from threadmod.paths import shipped
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.phase import HedgePhase
from threadmod.rulesets.hedge.rules_post import rules_post
from threadmod.rulesets.hedge.rulings import REALM_RULINGS
from threadmod.rulesets.hedge.signup import SignUp
from threadmod.rulesets.hedge.start import SIGN_UP, new_realm, open_game
from threadmod.rulesets.hedge.state import Realm
from threadmod.rulesets.hedge.tables import load_tables
from threadmod.rulesets.hedge.turn import Turn


def _phase(state: Realm, table: Table[Options]) -> HedgePhase:
    return (SignUp if table.plan.kind == SIGN_UP else Turn)(state, table)


def _roles(state: Realm) -> dict[Slot, str]:
    return {slot: f"{lord.name}, {lord.background}" for slot, lord in state.lords.items()}


RULES = RuleSet(
    name="hedge",
    options=Options,
    state=Realm,
    start=open_game,
    phase=_phase,
    roles=_roles,
    rulings=Rulings(REALM_RULINGS, HedgePhase, Turn),
    rules_post=lambda table: rules_post(table.options, load_tables(*new_realm(table.options).additions)),
    open_seating=True,
    joins_under_way=True,
    example=shipped("examples") / "hedge.toml",
    script=f"{__name__}.script:SCRIPT",
    commands=f"{__name__}.commands:hedge",
    customs=lambda site: {"defences_first": True, "late_joining": "ask", "more_sites": True, "typed_effects": True},
)
