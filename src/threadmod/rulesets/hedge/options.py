"""The game file's `[rules]`. The numbers are those of the rulings in docs/games/hedge.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from threadmod.engine import Hours, TextFile


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    map: TextFile | None = None  # 1, 2
    tables: TextFile | None = None  # 3
    position: TextFile | None = None  # For a game that is under way.
    signup_hours: Hours = 72
    turn_hours: Hours = 36
    last_turn: Annotated[int, Meta(ge=1)] | None = None
    most_lords: Annotated[int, Meta(ge=2)] | None = None
    late_joining: Literal["no", "ask", "yes"] = "no"
    more_sites: bool = False  # 3
    typed_effects: bool = False  # 3
    repeat_features: bool = False  # 4
    captured_features: bool = True  # 4
    borrowing: bool = False  # 6
    fort_defence: Literal[4, 5] = 4  # 8
    defences_first: bool = False  # 10
    chained_marches: bool = False  # 10
    wild_attackers_have_the_edge: bool = False  # 12
    siege_weapon_helps: Literal["every die", "one die"] = "every die"  # 14
    wall_hits_carry_over: bool = False  # 15
    grudge_decay: Annotated[int, Meta(ge=0, le=100)] = 0  # 20
    treasure_keeps_modifier: bool = True  # 21
    water_joins_land: bool = False  # 26
