"""What keeps an approved draft from going out."""

from datetime import datetime, timedelta

from threadmod.clerk import locks
from threadmod.clerk.game import Game
from threadmod.store import accounts, intray, outbox
from threadmod.store.intray import EDIT_KEY
from threadmod.store.outbox import Draft


def waits_for(game: Game, draft: Draft, now: datetime) -> str | None:
    """Words to follow "It waits for". They name no other draft's reader, which could give away a role."""
    record, account = game.record, accounts.get(game.db, game.site.name, game.visitor)
    if draft.status == "sending":
        return "the forum to show that it arrived"
    if record.paused:
        return "you to resume the game"
    if ahead := outbox.ahead_of(draft, outbox.pending(game.db, game.name)):
        return f"draft {ahead.serial}, which {'goes first' if ahead.status in ('approved', 'sending') else 'needs you'}"
    if draft.in_order and (asked := late_edit(game)):
        return f"your answer to question {asked.serial}"
    if locks.holds_back(game, draft):
        return "you to unlock the thread"
    if account.halted or account.failure:
        return f"{game.site.name} to work again"
    if record.trouble:
        return "the game's fault to be mended"
    if draft.action == "pm" and (limit := pm_limit(game, draft, now)):
        return limit
    return "a search of the forum, as the game was restored" if record.restored else None


def late_edit(game: Game) -> intray.Asked | None:
    """An open question that could change what the story's drafts should say."""
    questions = intray.open_questions(game.db, game.name)
    return next((each for each in questions if each.question.holds and each.question.key.startswith(EDIT_KEY)), None)


def pm_limit(game: Game, draft: Draft, now: datetime) -> str | None:
    """Receipts may use only half of an hourly limit, and none of it while a role PM or a result is waiting."""
    site, account = game.site, game.settings.account
    next_pm_at = accounts.get(game.db, site.name, account).next_pm_at
    if next_pm_at and now < next_pm_at:
        return f"the forum to take PMs again, {game.when(next_pm_at)}"
    if site.pms_per_hour is None:
        return None
    sent = outbox.pms_sent_since(game.db, site.name, account, now - timedelta(hours=1))
    if sent >= site.pms_per_hour / (1 if draft.in_order else 2):
        return f"the forum's limit of {site.pms_per_hour} PMs an hour"
    if not draft.in_order and outbox.story_pm_waits(game.db, site.name, account):
        return "role PMs and results, which go first"
    return None
