"""`threadmod review`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import msgspec

from threadmod.cli import review_items, review_sheet, reviewing, screen
from threadmod.cli.options import game_option, json_option, state_option
from threadmod.desk import correcting, review, sheet
from threadmod.desk.desk import Desk
from threadmod.desk.queue import DraftItem, Item, QuestionItem
from threadmod.desk.status import daemon_is_running
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.files import read_text

WEB_PORT = 8612


@click.command("review")
@game_option
@click.option("--list", "only_list", is_flag=True, help="Show the queue and change nothing.")
@json_option
@click.option("--approve", type=int, multiple=True, metavar="DRAFT", help="Approve a draft. Can be repeated.")
@click.option("--approve-all", is_flag=True, help="Approve every draft that carries no warning.")
@click.option("--always", type=int, metavar="DRAFT", help="Approve a draft, and send its kind unasked from now on.")
@click.option("--fix", type=(str, str), metavar="PLAYER WORDS", help="Correct a line of the sheet that waits.")
@click.option("--reject", type=int, multiple=True, metavar="DRAFT")
@click.option("--sent", type=int, multiple=True, metavar="DRAFT", help="Say that a draft is on the forum already.")
@click.option("--link", default="", metavar="URL", help="With --sent: the link of a private topic that you started.")
@click.option("--copy", type=int, metavar="DRAFT", help="Print the text of a draft that you send by hand.")
@click.option("--edit", type=(int, Path), metavar="DRAFT FILE", help="Replace a draft's text with a file's.")
@click.option("--answer", type=(int, str), metavar="QUESTION ANSWER", help="A choice's label or number, or your words.")
@click.option("--remember", is_flag=True, help="With --answer: keep the name as an alias.")
@click.option("--dismiss", type=int, multiple=True, metavar="NOTE")
@click.option("--web", is_flag=True, help="Review on a page served to this machine only, for a browser or a phone.")
@click.option("--port", type=click.IntRange(0, 65535), help=f"With --web: {WEB_PORT} by default, 0 for any free one.")
@click.option("--proxy-host", metavar="HOST", help="With --web: the name under which your TLS proxy serves the page.")
@state_option
def review_command(
    state: Path,
    game: str | None,
    only_list: bool,
    as_json: bool,
    web: bool,
    port: int | None,
    proxy_host: str | None,
    **actions: Any,
) -> None:
    """Answer questions, and approve, edit or reject drafts. It works while the daemon runs."""
    if web:
        if game or only_list or as_json or any(actions.values()):
            raise Problem("--web takes only --port, --proxy-host and --state.")
        _serve(state, WEB_PORT if port is None else port, proxy_host)
        return
    if port is not None or proxy_host:
        raise Problem("--port and --proxy-host go with --web.")
    with Desk(state) as desk:
        if any(actions.values()):
            _act(desk, game, **actions)
            if not (as_json or only_list):
                return
        items = review.queue(desk, game)
        if as_json:
            click.echo(msgspec.json.encode([_as_json(item) for item in items]))
            return
        out = screen.console()
        if not items:
            click.echo("Nothing is waiting.")
        elif only_list:
            for each in sheet.sheets(desk, game):
                review_sheet.show_lines(out, each)
            for item in items:
                review_items.show(out, desk, item)
        elif reviewing.go_through(desk, game, with_daemon=sys.stdin.isatty() and daemon_is_running(state)):
            click.echo("\nThat is all." + " The daemon sends what you approved." * bool(review.outgoing(desk, game)))
        review_items.show_outgoing(out, review.outgoing(desk, game))


def _serve(state: Path, port: int, proxy_host: str | None) -> None:
    from threadmod.web import app, guard  # The terminal need not wait for Flask.

    app.serve(state, port, guard.read_proxy_host(proxy_host) if proxy_host else None, click.echo)


def _act(
    desk: Desk,
    game: str | None,
    *,
    approve: tuple[int, ...],
    approve_all: bool,
    always: int | None,
    fix: tuple[str, str] | None,
    reject: tuple[int, ...],
    sent: tuple[int, ...],
    link: str,
    copy: int | None,
    edit: tuple[int, Path] | None,
    answer: tuple[int, str] | None,
    remember: bool,
    dismiss: tuple[int, ...],
) -> None:
    def report(text: str) -> None:
        click.echo(printable(text), file=sys.stderr)

    if remember and not answer:
        raise Problem("--remember goes with --answer.")
    if link and len(sent) != 1:
        raise Problem("--link goes with one --sent.")
    if answer:
        report(str(review.answer(desk, *answer, remember=remember, numbered=True)))
    if fix:
        chosen = desk.game(game)
        corrected = correcting.correct(desk, chosen.name, chosen.roster.find(fix[0]), fix[1])
        review_sheet.show_corrected(screen.console(stderr=True), corrected)
    if edit:
        review.edit(desk, edit[0], read_text(edit[1]))
        report(f"Edited draft {edit[0]}.")
    if copy:
        offer = review.take_to_send(desk, copy)
        report("\n".join(review_items.directions(offer)))
        click.echo(printable(offer.text))
    steps: tuple[tuple[tuple[int, ...], Callable[[Desk, int], object], str], ...] = (
        (reject, review.reject, "Rejected draft"),
        (sent, partial(review.mark_sent, link=link), "Marked as sent: draft"),
        (approve, review.approve, "Approved draft"),
        ((always,) if always else (), review.approve_from_now_on, "Approved draft"),
        (dismiss, review.dismiss, "Dismissed note"),
    )
    for serials, carry_out, done in steps:
        for serial in serials:
            report(str(carry_out(desk, serial) or f"{done} {serial}."))
    if approve_all:
        approved, left = review.approve_all(desk, game)
        yours = sum(isinstance(item, DraftItem) and item.by_hand for item in review.queue(desk, game))
        rest = {"with a warning or a fault need a look": left - yours, "are yours to send by hand": yours}
        report(f"Drafts approved: {approved}." + "".join(f" {count} {why}." for why, count in rest.items() if count))


def _as_json(item: Item) -> dict[str, object]:
    common = {"id": item.serial, "game": item.game}
    if isinstance(item, QuestionItem):
        question = item.question
        return common | {
            "type": "question",
            "text": question.text,
            "choices": [choice.label for choice in question.choices],
            "holds": question.holds,
            "about": item.source.text if item.source else None,
        }
    if isinstance(item, DraftItem):
        draft = item.draft
        return common | {
            "type": "draft",
            "kind": draft.kind,
            "status": draft.status,
            "to": item.addressee,
            "subject": draft.subject,
            "text": draft.body,
            "reason": draft.reason,
            "remarks": draft.remarks,
            "warnings": [*draft.warnings, *filter(None, [draft.error])],
            "by_hand": item.offer and {key: getattr(item.offer, key) for key in ("todo", "link", "text", "waits")},
        }
    return common | {"type": "note", "subject": item.title, "text": item.text}
