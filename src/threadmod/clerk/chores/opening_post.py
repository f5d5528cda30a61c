"""Keeping a marked section of the opening post, and the end of the thread's title, current."""

import re
from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from threadmod.clerk import drafts
from threadmod.clerk.game import Game
from threadmod.drafting.escaping import visible
from threadmod.drafting.preview import as_marked_text, to_html
from threadmod.engine import PUBLIC, Closing, Event, Phase
from threadmod.engine.roster import Account
from threadmod.errors import Problem
from threadmod.reading.emoji import spelt_out
from threadmod.reading.markup import read_html
from threadmod.store import evidence, outbox
from threadmod.store.games import PhaseRecord

OPENING_POST_KEY = "opening post"
START, END = "Where the game stands", "End of the current standings"
LONGEST_TITLE = 80  # SMF's form takes no more.

_TAG = re.compile(r"\[[^\[\]]*\]")


def keep_up(game: Game, record: PhaseRecord, phase: Phase[Any, Any]) -> None:
    if game.settings.opening_post.keep_current:
        _draft(game, record, record.plan.name, _overview(phase))


def finish(game: Game, record: PhaseRecord, phase: Phase[Any, Any], closing: Closing[Any]) -> None:
    """A phase can only give the final standings if it closed by changing its own state."""
    if game.settings.opening_post.keep_current:
        result = Event("upkeep", PUBLIC, "Result", "text", {"text": closing.result or "The game is over."})
        _draft(game, record, "Game over", (phase.overview() if closing.state is phase.state else None) or result)


def _overview(phase: Phase[Any, Any]) -> Event:
    if overview := phase.overview():
        return overview
    roster, living = phase.roster, phase.living()
    view = {
        "playing": [roster.name(slot) for slot in roster.slots if slot in living],
        "out": [roster.name(slot) for slot in sorted(phase.out_of_play())],
    }
    return Event("upkeep", PUBLIC, "Players", "chores/players", view)


def _draft(game: Game, record: PhaseRecord, stage: str, overview: Event) -> None:
    """The draft's body is the section, and its subject is what the title ends with."""
    facts = drafts.facts_of(overview, stage)
    last = outbox.last_of_action(game.db, game.name, "edit")
    first_post = evidence.first_post(game.db, game.name, game.topic)
    if (last and last.facts == facts) or first_post is None:
        return
    me = Account(game.settings.account, game.member_id)
    if "posting" not in game.by_hand and not me.is_member(first_post.author_id, first_post.author):
        text = f"It is {first_post.author}'s. Set `opening_post.keep_current = false` in the game file."
        game.note(OPENING_POST_KEY, "The opening post cannot be kept current", text)
        return
    event, reason = replace(overview, kind="upkeep", title=stage), "The opening post is out of date."
    created = drafts.propose(
        game, record.seq, OPENING_POST_KEY, event, reason, facts=facts, repeats=True, address={"action": "edit"}
    )
    if last and last.seq != record.seq:
        drafts.withdraw(game, [last], successor=created[0])
    if last and last.status == "sent" and last.body != last.rendered:
        drafts.inherit_edits(game, last, created[0])


def section_of(post: str) -> tuple[str, str, str] | None:
    """What comes before the section, the section, and what comes after. The markers may be formatted in any way."""
    lines = post.replace("\r\n", "\n").split("\n")
    bare = [_TAG.sub("", line).strip(" .:*-=").casefold() for line in lines]
    starts, ends = ([n for n, line in enumerate(bare) if line == marker.casefold()] for marker in (START, END))
    if not starts and not ends:
        return None
    if len(starts) != 1 or len(ends) != 1 or ends < starts:
        raise Problem(f"the opening post needs one line “{START}” and, below it, one line “{END}”")
    first, last = starts[0] + 1, ends[0]
    return "\n".join(lines[:first]), "\n".join(lines[first:last]), "\n".join(lines[last:])


def marked(section: str) -> str:
    return with_section("", section, ()).strip()


def with_section(post: str, section: str, ours: Collection[str], *, restored: bool = False) -> str:
    """`ours` is what threadmod has written there. Anything else is the moderator's, unless a restore forgot it."""
    parts = section_of(post) or (f"{post.rstrip()}\n\n[b][u]{START}[/u][/b]", "", f"[i]{END}.[/i]")
    before, old, after = parts
    if old not in ours and _reading(old) not in map(_reading, ("", section, *ours)):
        where = f"the opening post between “{START}” and “{END}”"
        fault = f"you have changed {where}"
        if restored:
            fault = f"{where} is not as this copy left it. threadmod may have edited it after the backup, or you may"
        raise Problem(
            f"{fault}. Move what you want to keep outside those lines, delete the rest between them, and approve "
            "this again"
        )
    return f"{before}\n{section}\n{after}"


def with_stage(title: str, stage: str, ours: Collection[str]) -> str:
    """Only an ending that threadmod wrote is replaced."""
    stem = next((title.removesuffix(f" [{each}]") for each in (stage, *ours) if title.endswith(f" [{each}]")), title)
    return f"{stem} [{stage}]" if len(f"{stem} [{stage}]") <= LONGEST_TITLE else stem


def reads_alike(one: str, other: str) -> bool:
    return _reading(one) == _reading(other)


def _reading(bbcode: str) -> str:
    """Forums tidy the BBCode that they store, so the words and their emphasis are compared."""
    return "".join(visible(spelt_out(as_marked_text(read_html(to_html(bbcode))))).split())
