"""What Spheres supplies to the common flow: soft days, designed roles, and a moderator who declares the end."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from threadmod.engine import Choice, Event, Plan, Player, Post, Ruling, Slot, Table, ruling
from threadmod.errors import Problem
from threadmod.mafia.announcing import View
from threadmod.mafia.rulings import InGame
from threadmod.mafia.state import Death, Ending
from threadmod.rulesets.spheres import factions, views
from threadmod.rulesets.spheres.belongings import Belongings
from threadmod.rulesets.spheres.options import SpheresOptions
from threadmod.rulesets.spheres.state import Spheres

_EDITED_OUT = re.compile(r"\W*(?:(?:snip\w*|edit\w*|removed?|deleted?|redacted|nvm|oops|sorry|out|post)\W*){0,4}")
_PLAY_ON, _DRAW = "play on", "A draw"


class SpheresPhase(Belongings):
    role_template = "spheres/role"
    opening_template = "spheres/opening"
    result_template = "spheres/result"

    def __init__(self, state: Spheres, table: Table[SpheresOptions]) -> None:
        self.alive_before = state.living()
        super().__init__(state, table)

    def plan_for(self, kind: str, number: int) -> Plan:
        return replace(super().plan_for(kind, number), soft=kind == "Day" and self.options.soft_days)

    def role_card(self, slot: Slot) -> View:
        return super().role_card(slot) | views.role_card(self.state, slot, self.workshop)

    def role_pm(self, slot: Slot, *, confirm: bool = False) -> Event:
        """It adds what no flip may show: allies, and the flavour, which is where Setup Knowledge is written."""
        pm, sheet = super().role_pm(slot), self.state.sheets[slot]
        allies = self.sides()[sheet.faction] if sheet.faction and sheet.alignment in ("neutral", "anti-town") else []
        secrets = {"allies": self.named(sorted({*allies} - {slot})), "flavour": self.state.roles()[slot].flavour}
        return replace(pm, view=pm.view | secrets, remarks=self.workshop.warnings(self.state, slot))

    def opening_view(self, plan: Plan, news: View) -> View:
        options = self.options
        more = {"soft": plan.soft, "bold_and_red": options.bold_and_red, "everyone": options.wait_for == "everyone"}
        return super().opening_view(plan, news) | more

    def flag(self, post: Post, when: str) -> None:
        """Talk stops at the hammer, but whoever does may edit the post out."""
        if post.slot is None:
            return
        self.read_as(post, f"Not counted: it came {when}.")
        if not _EDITED_OUT.fullmatch(post.text.plain.lower()[:100]):
            text = f"Post {post.number}. Nothing in it counts, and they may edit it out.\n\n{post.text.said[:500]}"
            self.tell_moderator(f"talk {post.slot}", f"{post.author} posted {when}", text)

    @ruling("Give a player their design as the game file now has it, with all its shots, and send its PM.", verb="role")
    def rule_redesign(self, made: Ruling, player: InGame) -> None:
        self.rule_role(made, player, "")

    def recast(self, slot: Slot, role: str) -> None:
        if slot not in self.workshop.designs:
            raise Problem("Change the player's role under rules.designs, then write: role PLAYER.")
        self.workshop.cast(self.state, slot)
        self.state.seats[slot].used, self.state.seats[slot].vests_lost = {}, 0

    # The end of the game.

    @ruling("Record that a player, dead or alive, has met a win condition of their own. The game goes on.")
    def rule_won(self, player: Player) -> None:
        self.state.sheets[player].has_won = True

    def sides(self) -> Mapping[str, list[Slot]]:
        return factions.factions(self.state, self.roster)

    def ending(self) -> None:
        return None

    def final_word(self) -> Ending | None:
        """The winners are the faction named, and whoever has met a condition of their own."""
        ended = self.ruled_ending or self._asked_ending()
        own = [slot for slot, sheet in enumerate(self.state.sheets) if sheet.has_won]
        return ended and Ending(ended.result, sorted({*ended.winners, *own}))

    def _asked_ending(self) -> Ending | None:
        claims, living = factions.claims(self.state, self.roster), self.state.living()
        if not claims or living == self.alive_before:
            return None
        choices = [*(Choice(name, f"{name} wins") for name in claims), Choice(_DRAW, _DRAW)]
        choices += [Choice(_PLAY_ON, "Play on")] * bool(living)
        text = f"{' '.join(claims.values())} Is the game over? You may type the result in your own words."
        conditions = [
            f"{self.roster.name(slot)}: {condition}"
            for slot, sheet in enumerate(self.state.sheets)
            for condition in (sheet.wincon, sheet.second_wincon)
            if condition and not sheet.has_won
        ]
        if conditions:
            text += f" First enter `won PLAYER` for any of these that is met. {' '.join(conditions)}"
        answer = self.ask(f"ending with {living}", text, choices, in_words=True)
        return None if answer in (None, _PLAY_ON) else self.declared(str(answer))

    def closing_remarks(self, deaths: Sequence[Death]) -> Sequence[str]:
        living = {*self.state.living()} - {death.slot for death in deaths}
        gone = {*self.alive_before} - living
        fallen = (name for name, members in self.sides().items() if gone & {*members} and not living & {*members})
        return [f"That is the end of a faction: {name}." for name in fallen]
