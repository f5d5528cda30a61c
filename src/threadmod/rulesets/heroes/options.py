"""The game file's `[rules]`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from threadmod.engine import Hours, TextFile


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    sign_up_hours: Hours = 168
    hours: Hours = 72
    missions_per_player: Annotated[int, Meta(ge=1, le=1000)] = 10
    contested: Literal["roll", "ask"] = "roll"
    tryout_fame_limit: bool = True
    suggest_tryouts: bool = False
    drop_out_after: Annotated[int, Meta(ge=0, le=1000)] = 0  # Rounds in the pool. 0: never.
    drop_out_on: Annotated[int, Meta(ge=1, le=6)] = 2  # Or less, on a d6.
    always_room_for_two: bool = False
    villainy_needs_infamy: bool = True
    starting_pool: bool = True
    tables: tuple[TextFile, ...] = ()
    first_round: TextFile | None = None
    position: TextFile | None = None
