"""Play a rule set with no forum and no database, through the real markup reader, engine and templates."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from threadmod.drafting.preview import to_html
from threadmod.drafting.render import Press
from threadmod.engine import (
    Act,
    Closing,
    Dice,
    Entry,
    Event,
    Message,
    Phase,
    Plan,
    Post,
    Question,
    Roster,
    Rules,
    RuleSet,
    Ruling,
    Says,
    Scene,
    Script,
    Table,
    Team,
    To,
    UnderWay,
)
from threadmod.engine.calendar import Calendar
from threadmod.engine.events import Moderator, Public
from threadmod.engine.play import Play, Timing
from threadmod.files import convert
from threadmod.gamefile import SETUP
from threadmod.orders.conformance import check_grammar as check_grammar
from threadmod.sites import load_site

MODERATOR_NAME = "Moderator"


@dataclass(frozen=True)
class Drafted:
    phase: str
    event: Event
    text: str


class Game:
    """A game at the table. Set `state` and call `reopen()` to start from any position.

    `dice` scripts every draw of a phase, from the start of the list each time the phase is recomputed.
    """

    def __init__(
        self,
        rules: RuleSet[Any, Any],
        players: Iterable[str | Sequence[str]] = (),
        options: object = None,
        *,
        site: str = "bay12",
        seed: str = "seed",
        dice: Sequence[int] | None = None,
        under_way: UnderWay | None = None,
        templates: Path | None = None,
        rules_post: bool = False,
    ) -> None:
        self.rules = rules
        self.roster = Roster.of(players)
        self.options = (
            options if isinstance(options, rules.options) else convert(options or {}, rules.options, "options")
        )
        self.seed = seed
        self.dice = dice
        self.now = datetime(2027, 1, 4, 12, tzinfo=UTC)
        self.plan = SETUP
        self.result: str | None = None
        self.trace: list[str] = []
        self._press = Press(
            site=load_site(site),
            zone=UTC,
            game="Test game",
            folders=(templates,) if templates else (),
            game_templates=rules.templates,
        )
        self._ids = count(1)
        self._closed: list[Drafted] = []
        self._answers: dict[str, str] = {}
        self._entries: list[Entry | Ruling] = []
        self._advance((rules.posting_its_rules() if rules_post else rules).start(self._table(under_way)))

    @property
    def phase(self) -> Phase[Any, Any]:
        return self.play.phase

    @property
    def questions(self) -> list[Question]:
        return self.play.questions()

    @property
    def drafts(self) -> list[Drafted]:
        """Everything drafted so far, the open phase's included."""
        said = [] if self.result is not None else self.phase.said.values()
        return self._closed + [self._draft(event, self.plan) for event in said]

    @property
    def public(self) -> list[str]:
        return [draft.text for draft in self.drafts if isinstance(draft.event.audience, Public)]

    @property
    def notes(self) -> list[str]:
        return [f"{d.event.title}\n{d.text}" for d in self.drafts if isinstance(d.event.audience, Moderator)]

    def pms_to(self, name: str) -> list[str]:
        slot = self.roster.find(name)
        return [
            draft.text
            for draft in self.drafts
            if (audience := draft.event.audience) == To(slot)
            or (isinstance(audience, Team) and slot in audience.members)
        ]

    def standing(self) -> str | None:
        event = self.phase.standing()
        return self._draft(event, self.plan).text if event else None

    def rules_post(self) -> str:
        """What `threadmod rule rules-post` would draft now."""
        return self._draft(self.phase.amended_rules() or self.rules.rules_for(self.phase.table), None).text

    def post(self, author: str, bbcode: str) -> Post:
        number = next(self._ids)
        self.wait(minutes=1)
        slot = self.roster.slot_of(None, author, self.now)
        post = Post(
            id=number,
            number=number,
            slot=slot,
            author=author,
            time=self.now,
            html=to_html(bbcode),
            by_moderator=author == MODERATOR_NAME,
        )
        self._feed(post)
        return post

    def pm(self, author: str, bbcode: str, *, subject: str = "", chat: str | None = None) -> Message:
        self.wait(minutes=1)
        message = Message(
            kind="post" if chat else "PM",
            id=next(self._ids),
            slot=self.roster.find(author),
            author=author,
            time=self.now,
            html=to_html(bbcode),
            subject=subject,
            chat=chat,
        )
        self._feed(message)
        return message

    def rule(self, verb: str, *words: str, body: str = "") -> None:
        ruling = Ruling(verb=verb, words=words, body=body, id=next(self._ids), time=self.now)
        self.play.rule(ruling)
        self._entries.append(ruling)

    def answer(self, question: Question, answer: str) -> None:
        self._answers[question.key] = answer
        self.reopen()

    def wait(self, **length: float) -> None:
        self.now += timedelta(**length)

    def reopen(self) -> None:
        """Rebuild the open phase from `state` and feed it again, as the daemon does after an edit or a restart."""
        state = self.rules.load_state(self.rules.dump_state(self.state))
        deadline = None if self.plan.hours is None else self._opened + timedelta(hours=self.plan.hours)
        phase = self.rules.phase(state, self._table())
        self.play = Play(phase, Timing(self._opened, deadline), Calendar(), strict=True)
        for entry in self._entries:
            self.play.feed(entry)
        self.roster = replace(self.roster, words=phase.roster.words)

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Whatever is posted, sent or ruled inside is forgotten afterwards."""
        before = list(self._entries), self.now, self.roster
        yield
        self._entries, self.now, self.roster = before
        self.reopen()

    def close(self) -> bool:
        """End the phase. False if a question holds it."""
        self.reopen()
        closing = self.play.close()
        if closing is None:
            return False
        self._closed = self.drafts
        self._advance(closing)
        return True

    def play_out(self, script: Script | None = None, most_phases: int = 200) -> str:
        """Let scripted players finish the game, and return its result."""
        script, rng = script or self.rules.scripted_players(), random.Random(self.seed)
        for _ in range(most_phases):
            self.play_phase(script, rng)
            if self.result is not None:
                return self.result
        raise AssertionError(f"not over after {most_phases} phases")

    def play_phase(self, script: Script, rng: random.Random) -> None:
        for act in list(script.acts(Scene(self.phase, rng))):
            if self.phase.over or act == Rules("end"):
                break
            self._perform(act)
        while not self.close():
            question = next(question for question in self.questions if question.holds)
            if question.key in self._answers:
                raise AssertionError(f"asked again after its answer: {question.text}")
            self.answer(question, script.answer(question))

    def _perform(self, act: Act) -> None:
        if isinstance(act, Rules):
            self.rule(act.verb, *act.words, body=act.body)
        else:
            (self.post if isinstance(act, Says) else self.pm)(act.author, act.bbcode)

    def _feed(self, entry: Entry) -> None:
        self._entries.append(entry)
        self.play.feed(entry)
        self.roster = self.phase.roster

    def _advance(self, closing: Closing[Any]) -> None:
        self._closed += [self._draft(event, closing.next) for event in closing.events]
        self.trace += closing.trace
        self.state = closing.state
        if closing.next is None:
            self.result = closing.result
            return
        self.plan, self._opened, self._entries, self._answers = closing.next, self.now, [], {}
        self.reopen()

    def _table(self, under_way: UnderWay | None = None) -> Table[Any]:
        return Table(
            options=self.options,
            roster=self.roster,
            plan=self.plan,
            dice=Dice(self.seed, self.plan.name, script=self.dice),
            answers=self._answers,
            site_votes=self._press.site.votes,
            moderators=(MODERATOR_NAME,),
            under_way=under_way,
        )

    def _draft(self, event: Event, plan: Plan | None) -> Drafted:
        text = self._press.render(event, has_deadline=plan is not None and plan.hours is not None)
        return Drafted(self.plan.name, event, text)
