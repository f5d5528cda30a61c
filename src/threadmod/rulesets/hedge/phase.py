"""What sign-up and turns share: the campaign, the game master's rulings, and questions that the rules raise."""

from threadmod.engine import Dice, Phase, Ruling, Slot, Table
from threadmod.errors import Problem
from threadmod.rulesets.hedge import rulings
from threadmod.rulesets.hedge.campaign import Campaign, Case, first_choice
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.state import Realm


class HedgePhase(Phase[Realm, Options]):
    def __init__(self, state: Realm, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.game = Campaign(state, self.options, self.roster, self.dice, self.plan.number or 0, self._decide)
        self.prose: dict[Slot | None, list[str]] = {}
        self._afterwards: list[Ruling] = []

    def on_ruling(self, ruling: Ruling) -> None:
        if ruling.verb in ("prose", "prose-for"):
            slot, words = (
                (None, ruling.words) if ruling.verb == "prose" else rulings.lord_and_rest(self.game, ruling.words)
            )
            if not (text := ruling.body.strip() or " ".join(words)):
                raise Problem("Give the text, or a --file of it.")
            self.prose.setdefault(slot, []).append(text)
        elif ruling.verb == "after" and ruling.words:
            verb, *rest = ruling.words
            deferred = Ruling(verb=verb.lower(), words=tuple(rest), body=ruling.body, id=ruling.id, time=ruling.time)
            self._try_on_a_copy(*self._afterwards, deferred)
            self._afterwards.append(deferred)
        else:
            self._try_on_a_copy(ruling)
            rulings.apply(self.game, ruling)

    def rule_afterwards(self) -> None:
        self.game.chapter = None
        for ruling in self._afterwards:
            try:
                self._try_on_a_copy(ruling)
            except Problem as problem:
                self.game.remarks.append(f"Not applied: `after {ruling.verb} {ruling.text}`. {problem}")
            else:
                rulings.apply(self.game, ruling)

    def rehearsal(self) -> Campaign:
        """A copy to try things on. Its dice are not the game's, so it foretells nothing."""
        return Campaign(self.state.copy(), self.options, self.roster, Dice("rehearsal"), self.game.turn, rehearsal=True)

    def _try_on_a_copy(self, *tried: Ruling) -> None:
        copy = self.rehearsal()
        for ruling in tried:
            rulings.apply(copy, ruling)

    def _decide(self, case: Case) -> str:
        """Until there is an answer, play on with the first choice. The question holds, so none of that is kept."""
        return self.ask(case.key, case.text, case.choices, in_words=case.in_words) or first_choice(case)
