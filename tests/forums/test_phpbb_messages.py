from datetime import UTC, datetime, timedelta

import pytest

from tests.forums.phpbb_board import START, Pm, connect, page
from threadmod.forums.model import Member
from threadmod.forums.phpbb import pages
from threadmod.forums.phpbb.dates import read_date, zone_of

ANN, BOB = Member(3, "Ann"), Member(4, "Bob")


def everyone(*sender):
    return True


def hourly(count):
    return [Pm(number, time=START + timedelta(hours=number)) for number in range(1, count + 1)]


@pytest.mark.parametrize("limit", [50, 0])
def test_every_page_of_the_inbox_is_read_and_an_idle_poll_is_one_request(board, forum, limit):
    board.limit = limit
    assert forum.read_inbox((), everyone).messages == ()
    board.folders["inbox"] = hourly(12)
    inbox = forum.read_inbox([2], everyone)
    assert [(pm.id, pm.time, pm.html) for pm in inbox.messages] == [
        (pm.id, pm.time, "Kill Cy") for pm in hourly(12) if pm.id != 2
    ]
    assert (inbox.used, inbox.full) == (12 / 50 if limit else None, False)
    for reader in (forum, connect()):
        board.requests.clear()
        assert reader.read_inbox(range(1, 13), everyone).messages == ()
        assert len(board.requests) == 1


def test_pms_of_one_second_do_not_fall_between_pages(board, forum):
    board.folders["inbox"] = [Pm(number, subject=f"Order {number}") for number in range(8)]
    inbox = forum.read_inbox((), everyone)
    assert ([pm.id for pm in inbox.messages], inbox.full) == (list(range(8)), False)


@pytest.mark.long
def test_an_old_pm_that_turns_up_behind_known_ones_is_found(board, forum):
    oldest, *board.folders["inbox"] = hourly(12)
    known = [100, *(pm.id for pm in forum.read_inbox((), everyone).messages)]
    board.folders["inbox"].append(oldest)
    assert [pm.id for pm in forum.read_inbox(known, everyone).messages] == [oldest.id]


def test_unwanted_and_withdrawn_pms_are_not_opened(board, forum):
    board.folders["inbox"] = [Pm(1, person=5, subject="9 private messages currently on hold"), Pm(2, withdrawn=True)]
    inbox = forum.read_inbox((), lambda member_id, name: (member_id, name) == (3, "Ann"))
    assert [(pm.sender, pm.html) for pm in inbox.messages] == [("Cy", ""), ("Ann", "")]
    assert (len(board.requests), inbox.full) == (1, False)


@pytest.mark.parametrize(
    ("style", "hours", "date_format", "minutes"),
    [("mafBlack", 0, "%d %b %Y %H:%M", 7), ("mafScum", -5.5, "%B %dth, %Y, %I:%M %p", 7), ("mafBlack", 0, "%x %R", 60)],
)
def test_an_edited_pm_carries_its_edit_time_or_else_the_time_it_was_collected(
    board, forum, style, hours, date_format, minutes
):
    board.style, board.shift, board.date_format = style, timedelta(hours=hours), date_format
    board.folders["inbox"] = [Pm(1, edited=START + timedelta(minutes=7))]
    board.clock.sleep(3600)
    [pm] = forum.read_inbox((), everyone).messages
    assert pm.time.replace(second=0, microsecond=0) == START.replace(second=0) + timedelta(minutes=minutes)


def test_held_pms_are_released_once_they_all_fit(board, forum):
    board.limit, board.folders["inbox"], board.held = 3, hourly(3), hourly(5)[3:]
    for _ in range(2):
        inbox = forum.read_inbox([1, 2, 3], everyone)
        assert (inbox.messages, inbox.full) == ((), True)
        board.folders["inbox"].pop()
    assert len(board.requests) == 2
    inbox = forum.read_inbox([1, 2, 3], everyone)
    assert ([pm.id for pm in inbox.messages], inbox.full, inbox.used) == ([4, 5], False, 1)
    assert {request.method for request in board.requests} == {"GET"}


@pytest.mark.parametrize("folder", ["outbox", "sentbox"])
def test_looking_for_a_pm_after_a_lost_reply(board, forum, folder):
    board.folders[folder] = [Pm(0, subject="Your role (deciduous tree)"), *hourly(7)]
    assert forum.pm_was_sent(ANN, " Your  role 🌳", START) is True
    assert forum.pm_was_sent(ANN, "Your role 🌳", START + timedelta(seconds=20)) is False
    assert forum.pm_was_sent(BOB, "Your role 🌳", START) is False


@pytest.mark.parametrize(("subject", "stored"), [("x" * 100, "x" * 60), ('"' * 50, '"' * 42)])
def test_a_pm_is_found_under_the_subject_as_the_forum_cuts_it(board, forum, subject, stored):
    board.folders["outbox"] = [Pm(1, subject=stored)]
    assert forum.pm_was_sent(ANN, subject, START) is True


def test_a_sent_folder_that_may_have_dropped_it_settles_nothing(board, forum):
    board.limit, board.folders["sentbox"] = 3, hourly(3)
    assert forum.pm_was_sent(ANN, "Your role", START) is None
    assert forum.pm_was_sent(ANN, "Your role", START + timedelta(hours=2)) is False


@pytest.mark.parametrize(
    "shown",
    [
        "Sat Jul 03, 2027 12:05 am",
        "03 Jul 2027, 00:05",
        "Jul 3rd, '27, 00:05",
        "July 3rd, 2027, 12:05 am, edited 12 times in total.",
        "03.07.2027 00:05",
        "2027-07-03 00:05:00",
    ],
)
@pytest.mark.parametrize("zone", ['<span title="America/New York">UTC-05:00</span>', '<span title="">UTC-04:00</span>'])
def test_printed_dates(shown, zone):
    assert read_date(shown, zone_of(pages.parse(page("", footer=zone)))) == datetime(2027, 7, 3, 4, 5, tzinfo=UTC)


@pytest.mark.parametrize("shown", ["Today, 00:05", "3 minutes ago", "03/07/2027 00:05", "31 Feb 2027 00:05"])
def test_doubtful_dates_are_not_guessed(shown):
    assert read_date(shown, UTC) is None
