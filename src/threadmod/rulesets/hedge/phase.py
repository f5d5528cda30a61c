"""What sign-up and turns share: the campaign, the game master's rulings, and questions that the rules raise."""

from dataclasses import replace

from threadmod.engine import Dice, Event, Phase, Prose, Ruling, Slot, Table, ruling
from threadmod.errors import Problem
from threadmod.rulesets.hedge import rulings
from threadmod.rulesets.hedge.campaign import Campaign, Case, first_choice
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.rules_post import rules_post
from threadmod.rulesets.hedge.state import Realm


class HedgePhase(Phase[Realm, Options]):
    def __init__(self, state: Realm, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.game = Campaign(state, self.options, self.roster, self.dice, self.plan.number or 0, self._decide)
        self.prose: dict[Slot | None, list[str]] = {}
        self._afterwards: list[Ruling] = []

    def on_ruling(self, ruling: Ruling) -> None:
        if ruling.verb in rulings.REALM_RULINGS.declared:
            self._try_on_a_copy(ruling)
            if done := rulings.apply(self.game, ruling):
                self.read_as(ruling, done)
        else:
            super().on_ruling(ruling)

    @ruling("Make any of the rulings above once the turn has been played, before its report.", rest="RULING")
    def after(self, made: Ruling, later: Prose) -> None:
        verb, *words = (made.text.split() if len(made.words) == 1 else made.words) or [""]  # It may be all in quotes.
        deferred = replace(made, verb=verb.lower(), words=tuple(words))
        self._try_on_a_copy(*self._afterwards, deferred)
        self._afterwards.append(deferred)

    @ruling("Add your own BBCode, or a --file of it, to the top of the next report.")
    def rule_prose(self, text: Prose) -> None:
        self.prose.setdefault(None, []).append(text.strip())

    @ruling("The same, in that lord's part of the report.")
    def prose_for(self, player: rulings.LordInPlay, text: Prose) -> None:
        self.prose.setdefault(player, []).append(text.strip())

    def amended_rules(self) -> Event:
        return rules_post(self.options, self.game.tables)

    @property
    def realm(self) -> Realm:
        return self.state

    def rule_afterwards(self) -> None:
        self.game.chapter = None
        for made in self._afterwards:
            try:
                self._try_on_a_copy(made)
            except Problem as problem:
                self.game.remarks.append(f"Not applied: `after {made.verb} {made.text}`. {problem}")
            else:
                rulings.apply(self.game, made)

    def rehearsal(self) -> Campaign:
        """A copy to try things on. Its dice are not the game's, so it foretells nothing."""
        return Campaign(self.state.copy(), self.options, self.roster, Dice("rehearsal"), self.game.turn, rehearsal=True)

    def _try_on_a_copy(self, *tried: Ruling) -> None:
        copy = self.rehearsal()
        for made in tried:
            rulings.apply(copy, made)

    def _decide(self, case: Case) -> str:
        """Until there is an answer, play on with the first choice. The question holds, so none of that is kept."""
        return self.ask(case.key, case.text, case.choices, in_words=case.in_words) or first_choice(case)
