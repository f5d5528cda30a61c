"""Going through the queue in the terminal, one key at a time."""

import base64
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from string import ascii_uppercase

import click
from rich.console import Console

from threadmod.clerk.switching import WAS_OFFERED
from threadmod.cli import review_giving, screen
from threadmod.desk import review
from threadmod.desk.desk import Desk
from threadmod.desk.offers import Offer
from threadmod.desk.review import DraftItem, Item, QuestionItem
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.store.intray import Note

CHOICE_KEYS = "123456789" + ascii_uppercase


def show(out: Console, desk: Desk, item: Item) -> None:
    out.print()
    if isinstance(item, QuestionItem):
        _show_question(out, item)
    elif isinstance(item, DraftItem):
        _show_draft(out, desk, item)
    else:
        out.print(screen.plain(f"Note {item.serial} · {item.game} · {item.title}", "bold cyan"))
        out.print(screen.plain(item.text))


def _show_question(out: Console, item: QuestionItem) -> None:
    holds = " · holds the phase" if item.question.holds else ""
    out.print(screen.plain(f"Question {item.serial} · {item.game}{holds}", "bold yellow"))
    if item.source:
        out.print(
            screen.boxed(
                screen.from_html(item.source.html or ""), f"{item.source.author}'s {item.source.kind}", "yellow"
            )
        )
    if item.link:
        out.print(screen.plain(item.link, "dim"), soft_wrap=True)
    out.print(screen.plain(item.question.text))
    for key, choice in zip(CHOICE_KEYS, item.question.choices, strict=False):
        out.print(screen.plain(f"  {key}  {choice.label}"))


def _show_draft(out: Console, desk: Desk, item: DraftItem) -> None:
    draft = item.draft
    out.print(screen.plain(f"Draft {draft.serial} · {item.game} · {draft.kind} · {item.addressee}", "bold blue"))
    out.print(screen.boxed(screen.from_bbcode(item.text), draft.subject))
    out.print(screen.plain(" ".join([draft.reason, *item.consequences]), "dim"))
    if picture := review.picture_file(desk, draft):
        out.print(screen.plain(f"Its picture: {picture}", "dim"), soft_wrap=True)
    for remark in draft.remarks:
        out.print(screen.plain(f"· {remark}", "yellow"))
    for warning in filter(None, (*draft.warnings, draft.error)):
        out.print(screen.plain(f"! {warning}", "bold red"))
    if item.offer:
        first, *rest = directions(item.offer)
        out.print(screen.plain(f"Or by hand: {first}" if draft.status == "failed" else first, "bold green"))
        for line in rest:
            out.print(screen.plain(line), soft_wrap=True)


def directions(offer: Offer) -> list[str]:
    return list(filter(None, [offer.todo, offer.link, offer.subject and f"Subject: {offer.subject}"]))


def go_through(desk: Desk, game: str | None = None) -> bool:
    """Until each item has been dealt with or skipped. False if the moderator quit first."""
    out = screen.console()
    skipped: set[tuple[type, int]] = set()
    while waiting := [item for item in review.queue(desk, game) if (type(item), item.serial) not in skipped]:
        item = waiting[0]
        show(out, desk, item)
        key, item = _choose(out, desk, item, len(waiting))
        if key == "q":
            return False
        if key == "s":
            skipped.add((type(item), item.serial))
            continue
        try:
            _actions(desk, item)[1][key]()
        except Problem as problem:
            out.print(screen.plain(str(problem), "bold red"))
    return True


def _choose(out: Console, desk: Desk, item: Item, waiting: int) -> tuple[str, Item]:
    """Copying leaves the draft on the screen, and the item that comes back holds the text that was copied."""
    prompt, actions = _actions(desk, item)
    copies = ["c"] if isinstance(item, DraftItem) and item.offer and item.offer.text else []
    while True:
        out.print(screen.plain(f"{'[c]opy  ' * len(copies)}{prompt}  [s]kip  [q]uit  ({waiting} waiting)", "bold"))
        if (key := _read_key([*copies, *actions, "s", "q"])) != "c":
            return key, item
        assert isinstance(item, DraftItem), "only a draft is copied"
        try:
            item = replace(item, offer=_copy(out, desk, item))
        except Problem as problem:
            out.print(screen.plain(str(problem), "bold red"))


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
    link = review_giving.ask("The new topic's link") if item.draft.action == "topic" and item.offer else ""
    review.mark_sent(desk, item.serial, link=link, copied=item.offer.at if item.offer else None)


def _actions(desk: Desk, item: Item) -> tuple[str, Mapping[str, Callable[[], object]]]:
    if isinstance(item, Note):
        return "[d]ismiss", {"d": lambda: review.dismiss(desk, item.serial)}
    if isinstance(item, QuestionItem):
        return _question_actions(desk, item)
    actions = {
        "a": lambda: review.approve(desk, item.serial, item.draft.version),
        "e": lambda: _edit(desk, item),
        "r": lambda: review.reject(desk, item.serial),
    }
    if item.by_hand:
        del actions["a"]
        return "[d]one  [e]dit  [r]eject", actions | {"d": lambda: _mark_sent(desk, item)}
    if item.draft.status == "draft" and WAS_OFFERED not in item.draft.warnings:
        return "[a]pprove  [e]dit  [r]eject", actions
    send = "[a]pprove" if item.draft.status == "draft" else "send [a]gain"
    return f"{send}  it is on the [f]orum  [e]dit  [r]eject", actions | {"f": lambda: _mark_sent(desk, item)}


def _question_actions(desk: Desk, item: QuestionItem) -> tuple[str, Mapping[str, Callable[[], object]]]:
    if item.takes_evidence:
        return review_giving.actions(desk, item)
    question = item.question
    choices = dict(zip(CHOICE_KEYS, question.choices, strict=False))

    def choose(key: str) -> Callable[[], None]:
        def answer() -> None:
            remember = bool(question.alias) and choices[key].slot is not None
            if remember:
                screen.console().print(screen.plain(f"Always read “{question.alias}” that way? [y]es  [n]o", "bold"))
            review.answer(desk, item.serial, choices[key].value, remember=remember and _read_key(["y", "n"]) == "y")

        return answer

    def write() -> None:
        shown = "".join(f"# {line}\n" for line in question.text.splitlines())
        lines = (click.edit(f"{question.start_from}\n\n{shown}") or "").splitlines()
        review.answer(desk, item.serial, "\n".join(line for line in lines if not line.startswith("#")))

    actions = {key: choose(key) for key in choices} | ({"w": write} if question.in_words else {})
    prompts = [f"[1-{list(choices)[-1]}] answer" if len(choices) > 1 else "[1] answer"] if choices else []
    return "  ".join(prompts + ["[w]rite an answer"] * question.in_words), actions


def _edit(desk: Desk, item: DraftItem) -> None:
    body = click.edit(item.draft.body + "\n", extension=".bbcode")
    if body is not None:
        review.edit(desk, item.serial, body, item.draft.version)


def _read_key(keys: list[str]) -> str:
    """The end of input quits, or says no."""
    while True:
        try:
            key = click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
        except EOFError:
            key = ""
        if not key:
            return keys[-1]
        if key in keys:
            return key
