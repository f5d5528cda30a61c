"""Questions, drafts and notes as the terminal shows them."""

from collections.abc import Sequence
from itertools import groupby
from string import ascii_uppercase

from rich.console import Console

from threadmod.cli import screen
from threadmod.desk import review
from threadmod.desk.desk import Desk
from threadmod.desk.offers import Offer
from threadmod.desk.queue import DraftItem, Item, Outgoing, QuestionItem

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


def draft_heading(item: DraftItem) -> str:
    return f"Draft {item.serial} · {item.game} · {item.draft.kind} · {item.addressee}"


def _show_draft(out: Console, desk: Desk, item: DraftItem) -> None:
    draft = item.draft
    out.print(screen.plain(draft_heading(item), "bold blue"))
    has_grid = "[code]" in item.text  # A text map needs all of 80 columns.
    out.print(screen.boxed(screen.from_bbcode(item.text), draft.subject, margin=0 if has_grid else 1))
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


def show_outgoing(out: Console, approved: Sequence[Outgoing]) -> None:
    if approved:
        out.print(screen.plain("\nApproved, and not yet sent", "bold"))
    for (game, waits_for), group in groupby(approved, key=lambda each: (each.game, each.waits_for)):
        for each in group:
            out.print(screen.plain(f"  {each.draft.serial} · {game} · “{each.draft.subject}” {each.addressee}"))
        out.print(screen.plain(f"    waiting for {waits_for}", "yellow"))
