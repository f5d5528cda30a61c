"""Going through the queue in the terminal, one key at a time."""

import base64
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import click
from rich.console import Console

from threadmod.clerk.switching import WAS_OFFERED
from threadmod.cli import keys, review_giving, review_sheet, screen
from threadmod.cli.review_items import CHOICE_KEYS, show
from threadmod.desk import answers, review, sheet, undo
from threadmod.desk.acts import Done, foresee
from threadmod.desk.automatic import KINDS
from threadmod.desk.correcting import Corrected
from threadmod.desk.desk import Desk
from threadmod.desk.offers import Offer
from threadmod.desk.queue import DraftItem, Item, QuestionItem
from threadmod.desk.sheet import Sheet
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.store.intray import Note

Action = Callable[[], Done | Corrected | None]
Actions = Mapping[str, Action]

COUNT_SECONDS = 20


def go_through(desk: Desk, game: str | None = None, *, with_daemon: bool = False) -> bool:
    """Until each item has been dealt with or skipped. False if the moderator quit first.

    `with_daemon` waits a little for it to close a phase or check a count, so that what follows is seen in this sitting.
    """
    return _Sitting(desk, game, with_daemon).run()


class _Sitting:
    def __init__(self, desk: Desk, game: str | None, with_daemon: bool) -> None:
        self.desk = desk
        self.game = game
        self.with_daemon = with_daemon
        self.out = screen.console()
        self._skipped: set[tuple[type, int]] = set()
        self._left_sheets: set[tuple[str, int]] = set()  # Their drafts are being taken one at a time.
        self._refused: dict[int, str] = {}  # By question, the words that could not be used.
        self._has_acted = False
        self._outcome: Done | Corrected | Problem | None = None  # Of the last key, until it has been shown.

    def run(self) -> bool:
        while waiting := self._waiting() or self._waiting_after_counts():
            item = waiting[0]
            its_sheet = self._sheet_of(item)
            whole = its_sheet if its_sheet and (its_sheet.game, its_sheet.seq) not in self._left_sheets else None
            if whole:
                review_sheet.show_sheet(self.out, self.desk, whole)
            self._show_outcome()  # Below a sheet, which may be longer than the screen.
            if not whole or (isinstance(item, DraftItem) and item.offer):
                show(self.out, self.desk, item)
            key, actions = self._choose(item, len(waiting), its_sheet, is_shown=bool(whole))
            if key == "q":
                return False
            if whole and key not in ("y", "x", "u", "d" * isinstance(item, Note)):
                self._left_sheets.add((whole.game, whole.seq))
            self._carry_out(actions[key])
        self._show_outcome()
        return True

    def _waiting(self) -> list[Item]:
        return [item for item in review.queue(self.desk, self.game) if (type(item), item.serial) not in self._skipped]

    def _waiting_after_counts(self) -> list[Item]:
        """The daemon reads the thread before it sends a count, and a vote that it finds there brings a new one."""
        for second in range(COUNT_SECONDS if self.with_daemon and self._has_acted else 0):
            approved = review.outgoing(self.desk, self.game)
            if not any(each.draft.kind == "count" and each.waits_for == review.NEXT_ROUND for each in approved):
                return self._waiting()
            if not second:
                self.out.print(screen.plain("Waiting for the daemon to check the count against the thread...", "dim"))
            time.sleep(1)
        return []

    def _sheet_of(self, item: Item) -> Sheet | None:
        if isinstance(item, QuestionItem):
            return None
        found = next(iter(sheet.sheets(self.desk, item.game)), None)
        if found is None or not any(
            each.draft.deadline_of > found.seq and each.draft.in_order for each in found.drafts
        ):
            return None
        return found if isinstance(item, DraftItem) or item in found.notes else None

    def _show_outcome(self) -> None:
        if isinstance(self._outcome, Corrected):
            review_sheet.show_corrected(self.out, self._outcome)
        elif self._outcome:
            self.out.print(screen.plain(str(self._outcome), "green" if isinstance(self._outcome, Done) else "bold red"))
        self._outcome = None

    def _carry_out(self, action: Action) -> None:
        try:
            self._outcome = action()
        except Problem as problem:
            self._outcome = problem
        else:
            self._has_acted |= self._outcome is not None

    def _choose(self, item: Item, waiting: int, its_sheet: Sheet | None, *, is_shown: bool) -> tuple[str, Actions]:
        """Copying leaves the draft on the screen, and what is then marked as sent is the text that was copied."""
        copies = ["c"] if isinstance(item, DraftItem) and item.offer and item.offer.text else []
        while True:
            prompt, own = self._actions(item, is_alone=not is_shown)
            prompt = f"{'[c]opy  ' * len(copies)}{prompt}  [s]kip"
            actions: dict[str, Action] = {
                **own,
                "s": partial(self._skipped.add, (type(item), item.serial)),
                "u": self._undo,
            }
            general = f"{'[u]ndo  ' * self._has_acted}[q]uit  ({waiting} waiting)"
            if its_sheet and is_shown:
                for_all, more = review_sheet.actions(self.desk, its_sheet)
                actions |= more
                self._prompt(f"{for_all}  {general}".strip())
                self._prompt(
                    f"Or {type(item).__name__.removesuffix('Item').lower()} {item.serial} alone:  {prompt}", "dim"
                )
            elif its_sheet:
                actions["v"] = partial(self._left_sheets.discard, (its_sheet.game, its_sheet.seq))
                self._prompt(f"{prompt}  [v]iew the sheet  {general}")
            else:
                self._prompt(f"{prompt}  {general}")
            if (key := keys.read_key([*copies, *actions, "q"])) != "c":
                return key, actions
            assert isinstance(item, DraftItem), "only a draft is copied"
            try:
                item = replace(item, offer=_copy(self.out, self.desk, item))
            except Problem as problem:
                self.out.print(screen.plain(str(problem), "bold red"))

    def _prompt(self, text: str, look: str = "bold") -> None:
        self.out.print(screen.keys_line(text, self.out.width, look))

    def _undo(self) -> Done:
        self._left_sheets.clear()
        return undo.undo(self.desk, self.game)

    def _actions(self, item: Item, *, is_alone: bool) -> tuple[str, Actions]:
        desk = self.desk
        if isinstance(item, Note):
            return "[d]ismiss", {"d": lambda: review.dismiss(desk, item.serial)}
        if isinstance(item, QuestionItem):
            return review_giving.actions(desk, item) if item.takes_evidence else self._question_actions(item)
        draft = item.draft
        actions: Actions = {
            "e": lambda: _edit(desk, item),
            "r": lambda: self._once_warned(partial(review.reject, desk, item.serial), "Reject it?"),
        }
        if item.by_hand:
            return "[d]one  [e]dit  [r]eject", {**actions, "d": lambda: _mark_sent(desk, item)}
        actions = {**actions, "a": lambda: review.approve(desk, item.serial, draft.version)}
        if draft.status != "draft" or WAS_OFFERED in draft.warnings:
            send = "[a]pprove" if draft.status == "draft" else "send [a]gain"
            return f"{send}  it is on the [f]orum  [e]dit  [r]eject", {**actions, "f": lambda: _mark_sent(desk, item)}
        if not (is_alone and item.may_go_unasked):
            return "[a]pprove  [e]dit  [r]eject", actions
        from_now_on = partial(review.approve_from_now_on, desk, item.serial, draft.version)
        return f"[a]pprove  [e]dit  [r]eject  [p]ost {KINDS[draft.kind]} unasked from now on", {
            **actions,
            "p": from_now_on,
        }

    def _question_actions(self, item: QuestionItem) -> tuple[str, Actions]:
        question = item.question
        choices = dict(zip(CHOICE_KEYS, question.choices, strict=False))
        actions = {key: partial(self._answer, item, choice.value) for key, choice in choices.items()}
        prompts = [f"[1-{list(choices)[-1]}] answer" if len(choices) > 1 else "[1] answer"] if choices else []
        if question.in_words:
            return "  ".join([*prompts, "[w]rite an answer"]), {**actions, "w": partial(self._write, item)}
        return "  ".join(prompts), actions

    def _write(self, item: QuestionItem) -> Done | None:
        shown = "".join(f"# {line}\n" for line in item.question.text.splitlines())
        start = self._refused.get(item.serial, item.question.start_from)
        lines = (_from_editor(f"{start}\n\n{shown}", ".txt") or "").splitlines()
        words = self._refused[item.serial] = "\n".join(line for line in lines if not line.startswith("#")).strip()
        return self._answer(item, words, typed=True)

    def _answer(self, item: QuestionItem, given: str, *, typed: bool = False) -> Done | None:
        """A piped run of keys was written for the questions that review has always asked, so it gets no new ones."""
        game, question = self.desk.game(item.game), item.question
        phase = game.phase
        may_keep = answers.player_meant(game, question, given) is not None and (not typed or sys.stdin.isatty())
        remember = may_keep and keys.agrees(f"Always read “{question.alias}” that way?")
        answer = partial(review.answer, self.desk, item.serial, given, remember=remember, numbered=typed)
        done = self._once_warned(answer, "Answer so?")
        if done and self.with_daemon:
            review_giving.wait_for_closing(game, phase)
        return done

    def _once_warned(self, carry_out: Callable[[], Done], question: str) -> Done | None:
        if sys.stdin.isatty() and (consequences := foresee(self.desk.db, carry_out).consequences):
            self.out.print(screen.plain(" ".join(consequences), "bold red"))
            if not keys.agrees(question):
                return None
        return carry_out()


def _copy(out: Console, desk: Desk, item: DraftItem) -> Offer:
    """A terminal does not say whether it has set the clipboard, so the text is printed too, unwrapped."""
    offer = review.take_to_send(desk, item.serial)
    text = printable(offer.text)
    out.rule(style="dim")
    click.echo(text)
    out.rule(style="dim")
    if sys.stdout.isatty():
        sys.stdout.write(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\x07")
        out.print(screen.plain("It is on your clipboard if your terminal allows that. If not, select it.", "dim"))
    return offer


def _mark_sent(desk: Desk, item: DraftItem) -> None:
    link = keys.read_line("The new topic's link") if item.draft.action == "topic" and item.offer else ""
    review.mark_sent(desk, item.serial, link=link, copied=item.offer.at if item.offer else None)


def _edit(desk: Desk, item: DraftItem) -> Done | None:
    body = _from_editor(item.draft.body + "\n", ".bbcode")
    if body is None:
        return None
    try:
        review.edit(desk, item.serial, body, item.draft.version)
    except Problem as refusal:
        raise Problem(f"{refusal} What you wrote, to copy:\n{body}" if body.strip() else str(refusal)) from None
    return Done(f"Saved your edit of draft {item.serial}.")


def _from_editor(text: str, extension: str) -> str | None:
    try:
        return click.edit(text, extension=extension)
    except click.ClickException as error:
        raise Problem(f"{error.message.rstrip('.')}. Nothing was changed. $EDITOR names the editor to use.") from None
