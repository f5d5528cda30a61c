"""What every phase has in common: the moderator's rulings, and going on to the next."""

import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Chat, Closing, Event, Phase, Plan, Ruling, Slot
from threadmod.errors import Problem
from threadmod.mafia import rulings
from threadmod.rulesets.karma.announcing import Herald, News
from threadmod.rulesets.karma.colours import red_order
from threadmod.rulesets.karma.options import Options
from threadmod.rulesets.karma.perks import ITEMS, ROLES, one_of
from threadmod.rulesets.karma.state import DEAD_CHAT, MAFIA_CHAT, Ending, Seat, Town

KARMA_RULINGS = {
    "kill PLAYER": "By day the player dies at once; at night, at dawn.",
    "modkill PLAYER": "Remove a player at once, by day or night.",
    "revive PLAYER": "Bring a dead player back at once.",
    "role PLAYER ROLE": "Give a player another role, and send its PM.",
    "points PLAYER NUMBER": "Set a player's points.",
    "give PLAYER ITEM": "Give a player a Derringer, a Document Forgery or a Background Check.",
    "take PLAYER ITEM": "Take one away.",
    "karma PLAYER good|neutral|blue|purple|red": "Set a player's karma, from the next list on.",
    "confirmations PLAYER [NIGHT...]": "Set the nights on which a Mafioso confirmed the kill.",
    "defuse PLAYER": "Remove the bombs that earlier nights left at a player's house.",
    "win RESULT": "End the game now, with `town`, `mafia` or a result in your own words.",
}


class KarmaPhase(Phase[Town, Options]):
    ruled_ending: Ending | None = None

    @property
    def herald(self) -> Herald:
        return Herald(self.state, self.roster, self.options)

    def ending(self) -> Ending | None:
        return self.ruled_ending or self.state.ending()

    def living(self) -> Collection[Slot]:
        return self.state.living()

    def chats(self) -> Sequence[Chat]:
        town = self.state
        mafia = Chat(MAFIA_CHAT, tuple(town.living("Mafioso")), self.options.day_talk or town.stage == "night")
        return [mafia, Chat(DEAD_CHAT, tuple(slot for slot, seat in enumerate(town.seats) if seat.fate))]

    def overview(self) -> Event:
        return Event("upkeep", PUBLIC, "Players", "karma/players", self.herald.players())

    def summary(self) -> Sequence[str]:
        town, name = self.state, self.roster.name
        purses = [
            f"{name(slot)}: {', '.join([seat.role, f'{seat.points} points', *seat.items])}."
            for slot, seat in enumerate(town.seats)
            if not seat.fate and seat.role != "Mafioso"
        ]
        bombs = [f"{name(bomb.planter)} has a live bomb at {name(bomb.target)}'s house." for bomb in town.bombs]
        order = f"Mafiosi turn red in this order: {', '.join(map(name, red_order(town)))}."
        return [*super().summary(), *purses, *bombs, order]

    def seats_changed(self) -> None:
        """Someone has died, come back, or gained or lost something in mid-phase."""

    def die_now(self, slot: Slot, how: str, key: str, shooter: Slot | None = None) -> None:
        self.state.seats[slot].fate = f"{how} {self.plan.name}"
        self.say(key, self.herald.sudden_death(slot, shooter))
        self.say(f"{key} farewell", self.herald.farewell(slot))
        self.seats_changed()
        self.over = self.over or self.ending() is not None

    def go_on(
        self, news: News, first: Sequence[Event] = (), trace: Sequence[str] = (), remarks: Sequence[str] = ()
    ) -> Closing[Town]:
        """End the game or open the next phase. `first` is sent before anything else."""
        if ending := self.ending():
            post = replace(self.herald.game_over(ending, news), remarks=tuple(remarks))
            return Closing(self.state, None, [*first, post], [*trace, f"{ending.result}."], ending.result)
        plan, balances = begin_next(self.state, self.plan, self.herald, self.options)
        post = replace(self.herald.opening(plan, news), remarks=tuple(remarks))
        return Closing(self.state, plan, [*first, post, *balances, *map(self.herald.farewell, news.deaths)], trace)

    def on_ruling(self, ruling: Ruling) -> None:
        if not rulings.is_among(ruling, KARMA_RULINGS):
            super().on_ruling(ruling)
        elif ruling.verb == "win":
            side = ruling.text.lower()
            is_side = side in ("town", "mafia")
            winners = self.state.side(mafia=side == "mafia") if is_side else []
            self.ruled_ending = Ending(f"{side.capitalize()} wins" if is_side else ruling.text.rstrip("."), winners)
        else:
            slot = rulings.player(self, ruling.words[0], alive=ruling.verb != "revive")
            self._rule_on_player(ruling, slot, " ".join(ruling.words[1:]))
            self.seats_changed()
        self.over = self.over or self.ending() is not None

    def _rule_on_player(self, ruling: Ruling, slot: Slot, rest: str) -> None:
        seat, name = self.state.seats[slot], self.roster.name(slot)
        match ruling.verb:
            case "kill" | "modkill":
                self.die_now(slot, "killed" if ruling.verb == "kill" else "removed", ruling.key)
            case "revive":
                seat.fate = ""
                self.say(ruling.key, rulings.announcement(f"{name} is back", revived=name))
            case "role":
                seat.become(one_of(ROLES, rest))
                self.say(ruling.key, self.herald.role_pm(slot))
            case "defuse":
                self.state.bombs = [bomb for bomb in self.state.bombs if bomb.target != slot]
            case _:
                _amend(seat, ruling.verb, rest)


def begin_next(town: Town, ended: Plan, herald: Herald, options: Options) -> tuple[Plan, list[Event]]:
    """Move on a stage. Every night but the first earns the Town a point each, and they are told their balance."""
    if town.stage == "night" or (town.stage == "confirmation" and options.start == "day"):
        town.stage = "day"
        return Plan("Day", (ended.number or 0) + 1, options.day_hours), []
    town.stage, town.nights = "night", town.nights + 1
    if options.bombs_last != "next night":
        town.bombs = []
    plan = Plan("Night", ended.number or 0, options.night_hours)
    innocents = [slot for slot in town.living() if town.seats[slot].role != "Mafioso"]
    for slot in innocents if options.points_for == "town" else town.living("Townie", "Suspect"):
        town.seats[slot].points += town.nights > 1
    return plan, [herald.balance(slot, plan) for slot in innocents] if town.nights > 1 else []


def _amend(seat: Seat, verb: str, rest: str) -> None:
    if verb == "points":
        seat.points = _number(rest)
    elif verb == "confirmations":
        seat.confirmations = sorted(map(_number, rest.replace(",", " ").split()))
    elif verb == "give":
        seat.items.append(one_of(ITEMS, rest))
    elif verb == "take":
        if (item := one_of(ITEMS, rest)) not in seat.items:
            raise Problem(f"That player has no {item}.")
        seat.items.remove(item)
    else:
        match one_of(("good", "neutral", "blue", "purple", "red"), rest):
            case "blue" | "purple" | "red" as colour:
                seat.revealed = colour
            case karma:
                seat.good_karma, seat.revealed = karma == "good", None


def _number(written: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", written):
        raise Problem(f"{written!r} is not a whole number from 0 to 9999.")
    return int(written)
