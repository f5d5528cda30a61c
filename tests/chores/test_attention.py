import pytest

from tests.chores.village import first_day, hammer, notes
from threadmod.desk import review
from threadmod.desk.history import history
from threadmod.store import outbox


def titles(rig):
    return [note.splitlines()[0] for note in rig.notes if "has no link" not in note]


def log(rig):
    return [line.text for line in history(rig.game, secrets=True)]


def test_requests_reach_the_moderator_and_talk_about_them_does_not(bay12):
    first_day(bay12)
    bay12.post("Ann", "A long case.\n[b]Mod:[/b] can the Doctor protect themselves?")
    bay12.post("Bob", "[quote]@Mod: can the Doctor?[/quote]The mod will not answer that. A modest guess: no.")
    bay12.post("Cy", "Sorry, I may have to replace out.")
    bay12.post("Dee", "I think you should replace out. Replace out!")
    bay12.post("Passerby", "By the way @mod I can sub in")
    bay12.poll()
    assert titles(bay12) == [f"{name} has a request for you" for name in ("Ann", "Cy", "An onlooker")]
    assert "protect themselves?" in bay12.notes[0]


def test_a_pm_that_only_declares_vla_is_noted_once(bay12):
    first_day(bay12)
    bay12.pm("Ann", "Hey, I'm V/LA until Monday, family stuff.")
    bay12.pm("Bob", "I'm V/LA until Monday. How long is the day?")
    bay12.poll()
    assert titles(bay12) == ["Ann is V/LA", "Bob is V/LA", "A PM from Bob holds no order"]


@pytest.mark.long
def test_a_player_who_asks_to_be_replaced_is_sought_a_replacement_and_not_prodded(bay12):
    first_day(bay12)
    bay12.pm("Ann", "I need to replace out, work is too busy")
    bay12.wait(hours=49)
    assert titles(bay12) == ["Ann asks to be replaced"]
    drafted = [each for each in outbox.pending(bay12.desk.db, bay12.game.name) if each.kind == "prod"]
    assert [each.subject for each in drafted if each.public] == ["Replacement wanted"]
    assert sorted(each.slot for each in drafted if not each.public) == [1, 2, 3, 4]
    bay12.rule("replace", "Ann", bay12.stage.member("Zed"))
    bay12.poll()
    assert "Replacement wanted" not in [each.subject for each in outbox.pending(bay12.desk.db, bay12.game.name)]


@pytest.mark.long
def test_a_dismissed_note_stays_dismissed_after_a_restart(bay12):
    first_day(bay12)
    bay12.pm("Ann", "How long is the day?")
    bay12.poll()
    assert titles(bay12) == ["A PM from Ann holds no order"]
    review.dismiss(bay12.desk, review.queue(bay12.desk)[0].serial)
    bay12.restart()
    bay12.rule("alias", "Annie", "Ann")
    bay12.poll()
    assert bay12.notes == []


@pytest.mark.long
def test_one_player_cannot_flood_the_queue(bay12):
    first_day(bay12)
    for number in range(15):
        bay12.post("Ann", f"@Mod question {number} " + "why " * 500)
        bay12.pm("Ann", f"Hello {number}")
    bay12.poll()
    assert len(bay12.notes) == 2
    assert all(len(note) < 4000 and "There is more" in note for note in bay12.notes)


@pytest.mark.long
def test_posts_out_of_turn_are_reported_and_the_log_says_why_they_did_not_count(bay12):
    first_day(bay12)
    for voter, target in (("Ann", "Dee"), ("Bob", "Dee"), ("Cy", "Dee"), ("Eve", "Ann")):
        bay12.vote(voter, target)
    bay12.poll()
    bay12.vote("Bob", "Cy")
    bay12.send_all()
    bay12.post("Dee", "It was Cy!")
    bay12.post("Eve", "Is it night?")
    bay12.pm("Ann", "Investigate Cy")
    bay12.pm("Dee", "Kill Cy")
    bay12.poll()
    assert titles(bay12) == [
        "Posted after Day 1 ended, so not counted",
        "Posted before Night 1 opened, so not counted",
        "Dee is out of the game, but posted",
        "Eve posted during Night 1",
        "A PM from Dee was not acted on, since they are out of the game",
    ]
    assert any(line.startswith("Eve, post") and "after Day 1 ended" in line for line in log(bay12))
    assert any(line.startswith("Bob, post") and "before Night 1 opened" in line for line in log(bay12))


@pytest.mark.long
def test_an_order_after_the_deadline_is_reported_once(bay12):
    first_day(bay12, {"start": "night"})
    bay12.clock.sleep(49 * 3600)
    bay12.pm("Cy", "Kill Ann")
    bay12.send_all()
    assert bay12.game.phase.plan.name == "Day 1"
    assert titles(bay12) == ["Cy wrote after Night 0 ended, too late to count in it"]
    assert any(line.startswith("Cy, PM") and "Not counted" in line for line in log(bay12))


@pytest.mark.long
def test_a_post_too_large_to_read_is_reported(mafiascum):
    first_day(mafiascum)
    mafiascum.post("Ann", "Scroll down." + "\n" * 51_000 + "[b]Vote: Bob[/b]")
    mafiascum.poll()
    assert "Ann sent something that was not read" in titles(mafiascum)


@pytest.mark.long
def test_a_filling_inbox_is_reported_until_there_is_room(bay12):
    first_day(bay12)
    bay12.board.limits.inbox_size = 5
    pms = [bay12.pm("Ann", "Hello") for _ in range(4)]
    bay12.poll()
    assert notes(bay12, "80% full")
    bay12.board.delete_pm(pms[0])
    bay12.poll()
    assert not notes(bay12, "80% full")


@pytest.mark.long
def test_the_seed_is_sealed_before_the_first_day_and_shown_after_the_last(bay12):
    first_day(bay12)
    hammer(bay12, "Cy", ("Ann", "Bob", "Dee"))
    bay12.send_all()
    subjects = [post.subject for post in bay12.posted]
    assert subjects[:2] == ["The dice are sealed", "Day 1"]
    assert subjects[subjects.index("Game over") + 1].startswith("Post-game")
