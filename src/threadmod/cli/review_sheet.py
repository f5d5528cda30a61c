"""A phase's sheet in the terminal, and the keys that act on all of it."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs
from rich.console import Console
from rich.table import Table
from rich.text import Text

from threadmod.cli import keys, screen
from threadmod.cli.review_items import CHOICE_KEYS, draft_heading, show
from threadmod.desk import correcting, sheet
from threadmod.desk.acts import Done
from threadmod.desk.correcting import Corrected
from threadmod.desk.desk import Desk
from threadmod.desk.queue import DraftItem
from threadmod.desk.sheet import Line, Sent, Sheet
from threadmod.drafting.escaping import printable
from threadmod.engine.rulings import by_verb
from threadmod.errors import Problem

WIDEST = 100

_LOOKS = {"used": "bold green underline", "unread": "black on yellow", "": ""}
_WITHOUT_COLOUR = {"used": "«{}»", "unread": "‹{}›", "": "{}"}
_TO_TYPE = {"deal": "role", "votes": "vote (a name, nobody or unvote)", "orders": "whole order"}


def show_sheet(out: Console, desk: Desk, shown: Sheet) -> None:
    show_lines(out, shown)
    told = {*shown.rest, *(step for line in shown.lines for step in (*line.outcome, f"{line.player}: {line.order}."))}
    for note in shown.notes:
        show(out, desk, note)
    for at, item in enumerate(shown.drafts):
        if shown.kind == "deal" and (like := _like(item, shown.drafts[:at])):
            out.print(screen.plain(f"\n{draft_heading(item)} · {like}", "bold blue"))
            continue
        remarks = tuple(remark for remark in item.draft.remarks if remark not in told)
        show(out, desk, replace(item, draft=structs.replace(item.draft, remarks=remarks), offer=None))
    if left := [str(item.serial) for item in shown.drafts if not item.is_sound and not item.by_hand]:
        out.print(screen.plain(f"\nA warning or a fault needs its own look: draft {', '.join(left)}.", "bold red"))


def _like(item: DraftItem, earlier: Sequence[DraftItem]) -> str | None:
    """Most role PMs of a deal differ only in whom they greet. One with anything else of its own is shown whole."""

    def is_plain_pm(each: DraftItem) -> bool:
        draft = each.draft
        return each.is_sound and draft.slot is not None and not (draft.remarks or draft.error or draft.image_name)

    def around_text(each: DraftItem) -> tuple[object, ...]:
        return each.draft.subject, each.draft.reason, each.consequences

    for other in filter(is_plain_pm, earlier if is_plain_pm(item) else ()):
        old, new = (each.addressee.removeprefix("to ") for each in (other, item))
        if around_text(other) == around_text(item) and other.text.replace(old, new) == item.text:
            return f"as draft {other.serial}" + f", with {new} for {old}" * (old in other.text)
    return None


def show_lines(out: Console, shown: Sheet) -> None:
    out.print()
    heading = screen.plain(f"Sheet · {shown.game} · {shown.title}", "bold magenta")
    if any(sent.words.used or sent.words.unread for line in shown.lines for sent in line.sent):
        heading = Text.assemble(heading, "   ", _marked(out, "taken", "used"), " ", _marked(out, "not taken", "unread"))
    out.print(heading)
    table = Table.grid(padding=(0, 1))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(style="bold", max_width=18, overflow="fold")
    table.add_column(overflow="fold")
    for number, line in enumerate(shown.lines):
        key = CHOICE_KEYS[number : number + 1]
        table.add_row(key, screen.plain(line.player), Text("\n").join(_details(out, shown, line)))
    out.print(table, width=min(out.width, WIDEST))
    for step in shown.rest:
        out.print(screen.plain(step, "cyan"))
    if shown.silent:
        out.print(
            screen.plain(
                f"{'Not voting' if shown.kind == 'votes' else 'Sent nothing'}: {', '.join(shown.silent)}.", "yellow"
            )
        )
    if shown.rulings:
        out.print(screen.plain(f"Your rulings: {'; '.join(shown.rulings)}."))


def _details(out: Console, shown: Sheet, line: Line) -> Iterator[Text]:
    if shown.kind != "orders" and line.order:
        yield screen.plain(f"votes for {line.order}" if shown.kind == "votes" else line.order)
    for sent in line.sent:
        yield _words(out, sent)
        if not (shown.kind == "votes" and sent.public and not any("guess" in each for each in sent.readings)):
            yield screen.plain("Read as: " * (not sent.is_set_aside) + sent.read_as, "italic")
    if shown.kind == "orders" and len(line.sent) > 1 and line.order:
        yield screen.plain(f"Stands: {line.order}.", "bold")
    if not (line.sent or line.order):
        yield screen.plain(
            "no vote" if shown.kind == "votes" else "sent nothing" * (line.player in shown.silent) or "-", "dim"
        )
    for step in line.outcome:
        yield screen.plain(f"→ {step}", "cyan")


def _words(out: Console, sent: Sent) -> Text:
    return Text.assemble(screen.plain(f"{sent.where}: ", "dim"), *(_marked(out, *piece) for piece in sent.pieces()))


def _marked(out: Console, words: str, mark: str) -> Text:
    has_colour = out.color_system is not None and not out.no_color
    return screen.plain(words, _LOOKS[mark]) if has_colour else screen.plain(_WITHOUT_COLOUR[mark].format(words))


def show_corrected(out: Console, corrected: Corrected) -> None:
    out.print()
    out.print(screen.plain(corrected.text, "green"))
    for difference in corrected.differences:
        out.print(screen.plain(difference.about, "bold"))
        table = Table.grid(padding=(0, 1))
        for sign, look, lines in (("-", "red", difference.removed), ("+", "green", difference.added)):
            for line in lines:
                table.add_row(f" {sign}", screen.plain(line), style=look)
        out.print(table)


def actions(desk: Desk, shown: Sheet) -> tuple[str, dict[str, Callable[[], Done | Corrected | None]]]:
    prompts: list[str] = []
    offered: dict[str, Callable[[], Done | Corrected | None]] = {}
    if sound := len(shown.sound):
        prompts.append(
            f"[y] approve {'all ' if sound == len(shown.drafts) else 'the other '}{sound}"
            if sound > 1
            else f"[y] approve draft {shown.sound[0].serial}"
        )
        offered["y"] = partial(sheet.approve_all, desk, shown.game, shown.stamp)
    if shown.can_fix:
        prompts.append("fi[x] a line")
        offered["x"] = partial(_fix, desk, shown)
    return "  ".join(prompts), offered


def _fix(desk: Desk, shown: Sheet) -> Corrected | None:
    lines = dict(zip(CHOICE_KEYS, shown.lines, strict=False))
    others = {} if shown.kind == "deal" else {"r": "[r] anything else, by a ruling"}
    listed = [*(f"[{key}] {line.player}" for key, line in lines.items()), *others.values(), "[b]ack"]
    out = screen.console()
    out.print(screen.keys_line("  ".join(listed), out.width, "bold"))
    key = keys.read_key([*lines, *others, "b"])
    if key == "r":
        return _rule(desk, shown)
    if key not in lines:
        return None
    line = lines[key]
    if line.order:
        out.print(screen.plain(f"Now: {line.order}  (↑ edits that)", "dim"))
    words = line.order
    while words := keys.read_line(printable(f"{line.player}'s {_TO_TYPE[shown.kind]}"), printable(words)):
        try:
            return correcting.correct(desk, shown.game, line.slot, words, shown.stamp)
        except Problem as refusal:
            sheet.as_shown(desk, shown.game, shown.stamp)  # Other words are no help if the sheet has changed.
            out.print(screen.plain(str(refusal), "bold red"))
            out.print(screen.plain("↑ edits what you typed, and Enter alone goes back.", "dim"))
    return None


def _rule(desk: Desk, shown: Sheet) -> Corrected | None:
    verbs = by_verb(desk.game(shown.game).file.rules.rulings)
    screen.console().print(
        screen.plain(f"As after `threadmod rule`: {', '.join(verbs)}, alias, word, deadline.", "dim")
    )
    typed = keys.read_line(f"A ruling for {shown.title}")
    if not typed:
        return None
    words = shlex.shlex(typed, posix=True)
    words.whitespace_split, words.quotes, words.commenters, words.escape = True, '"', "", ""  # Prose has apostrophes.
    try:
        verb, *rest = words
    except ValueError:
        raise Problem("A quotation mark is not closed, so nothing was changed.") from None
    return correcting.rule_on_sheet(desk, shown.game, verb, rest, stamp=shown.stamp)
