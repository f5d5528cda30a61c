import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from threadmod.engine import Dice
from threadmod.engine.calendar import Calendar

CHICAGO = ZoneInfo("America/Chicago")


def test_48_hours_across_a_clock_change_last_48_hours():
    start = datetime(2027, 3, 13, 12, tzinfo=CHICAGO)
    assert Calendar(CHICAGO).add(start, timedelta(hours=48)).astimezone(CHICAGO).hour == 13


def test_a_phase_opened_at_the_weekend_starts_counting_on_monday():
    saturday = datetime(2027, 1, 9, 15, tzinfo=CHICAGO)
    due = Calendar(CHICAGO, weekends_count=False).add(saturday, timedelta(hours=6))
    assert due == datetime(2027, 1, 11, 6, tzinfo=CHICAGO)


def test_the_time_between_undoes_adding():
    rng = random.Random(1)
    for _ in range(300):
        calendar = Calendar(CHICAGO, weekends_count=rng.random() < 0.5)
        start = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=rng.randrange(500_000))
        length = timedelta(minutes=rng.randrange(20_000))
        assert calendar.between(start, calendar.add(start, length)) == length


def test_a_draw_depends_only_on_the_seed_and_its_name():
    busy, idle = Dice("seed", "Night 1"), Dice("seed", "Night 1")
    busy.of("something new").roll(6)
    assert busy.of("steal", 3).roll(10**9) == idle.of("steal", 3).roll(10**9)
    assert Dice("other", "Night 1").of("steal", 3).roll(10**9) != idle.draws[0].result


def test_shuffles_are_even():
    orders = Counter("".join(Dice(str(seed)).shuffled("abc")) for seed in range(3000))
    assert len(orders) == 6
    assert all(420 < count < 580 for count in orders.values())
