import pytest

from tests.chores.village import first_day, hammer, notes, start
from tests.rig import PLAYERS
from threadmod.desk import correcting, review, undo
from threadmod.practice.faults import Fault

TWO_GOONS = {"roles": ["Goon", "Goon"], "deal": {"Cy": "Goon", "Dee": "Goon"}}
TOWN = ("Ann", "Bob", "Eve", "Fay")


def topics(rig, chat):
    return [topic for topic in rig.board.topics.values() if f"{chat} chat" in topic.title]


def approve(rig, wanted):
    for draft in filter(wanted, rig.drafts):
        review.approve(rig.desk, draft.serial)
    rig.poll()


def give_links(rig, **links):
    lines = "".join(f'{name} = "{link}"\n' for name, link in links.items())
    rig.game.file.path.write_text(f"{rig.game.file.path.read_text()}\n[chats]\n{lines}")


@pytest.mark.long
def test_a_teams_topic_is_made_before_the_role_pms_that_link_it_and_opens_at_night(mafiascum):
    start(mafiascum, TWO_GOONS, players=PLAYERS, moderators=["Comod"])
    assert mafiascum.drafts[0].action == "topic"
    approve(mafiascum, lambda draft: draft.action != "topic")
    assert (len(mafiascum.inbox("Ann")), mafiascum.inbox("Cy"), mafiascum.posted) == (1, [], [])
    mafiascum.send_all()
    mafiascum.poll()
    [den] = topics(mafiascum, "Mafia")
    assert (den.members, den.locked) == ({"Cy", "Dee", "Comod"}, True)
    assert mafiascum.game.link("topic", topic=den.id) in mafiascum.inbox("Cy")[0].bbcode

    hammer(mafiascum, "Gus", TOWN)
    mafiascum.send_all()
    mafiascum.board.post(den.id, "Cy", "[b]Kill: Ann[/b]")
    mafiascum.pass_the_deadline()
    mafiascum.send_all()
    mafiascum.poll()
    assert den.locked
    assert topics(mafiascum, "Dead")[0].members == {"Gus", "Ann", "Comod"}


@pytest.mark.long
def test_a_lost_reply_makes_no_second_topic_and_an_old_namesake_is_not_taken(mafiascum):
    start(mafiascum, TWO_GOONS, players=PLAYERS)
    old = mafiascum.board.start_topic("Mod", "Game: Mafia chat", "Last year's.", members=["Ann"])
    mafiascum.wait(hours=1)
    for fault in (Fault.DROPPED, Fault.LOST_REPLY):
        mafiascum.forum.faults.queue(
            fault, lambda request: request.method == "POST" and "topic_privacy" in request.form
        )
    for _ in range(4):
        mafiascum.send_all()
        mafiascum.restart()
        mafiascum.wait(minutes=3)
    assert len(mafiascum.forum.faults.fired) == 2
    [den] = [topic for topic in topics(mafiascum, "Mafia") if topic.id != old]
    assert mafiascum.game.chat_topics() == {"Mafia": den.id}
    assert len(mafiascum.inbox("Cy")) == 1


@pytest.mark.long
def test_members_change_only_after_the_flip(mafiascum):
    first_day(mafiascum, TWO_GOONS, players=PLAYERS, review={"upkeep": "auto"})
    hammer(mafiascum, "Cy", TOWN)
    mafiascum.poll()
    [den], [graveyard] = topics(mafiascum, "Mafia"), topics(mafiascum, "Dead")
    assert (den.members, den.locked, graveyard.members) == ({"Cy", "Dee"}, True, set())
    mafiascum.send_all()
    assert (den.members, den.locked, graveyard.members) == ({"Dee"}, False, {"Cy"})


@pytest.mark.long
def test_members_follow_replacements_and_guests_stay(mafiascum):
    mafiascum.stage.member("Watcher")
    first_day(mafiascum, TWO_GOONS, players=PLAYERS, private_topics={"guests": {"Dead": ["Watcher"]}})
    mafiascum.rule("modkill", "Gus")
    mafiascum.send_all()
    assert topics(mafiascum, "Dead")[0].members == {"Gus", "Watcher"}
    topics(mafiascum, "Dead")[0].invited.append(mafiascum.board.join("Added By Hand"))
    mafiascum.rule("replace", "Dee", "Gus")
    mafiascum.send_all()
    assert topics(mafiascum, "Dead")[0].members == {"Watcher", "Added By Hand"}
    assert topics(mafiascum, "Mafia")[0].members == {"Cy", "Gus"}


@pytest.mark.long
def test_on_bay12_the_moderator_is_asked_for_a_link_and_told_when_to_change_members(bay12):
    start(bay12, TWO_GOONS, players=PLAYERS)
    assert notes(bay12, "The Mafia chat has no link")
    give_links(bay12, Mafia="https://chat.test/den")
    bay12.send_all()
    assert bay12.notes == []
    assert [name for name in PLAYERS if "chat.test/den" in bay12.inbox(name)[0].bbcode] == ["Cy", "Dee"]
    hammer(bay12, "Cy", TOWN)
    assert not notes(bay12, "Change who")
    bay12.send_all()
    assert notes(bay12, "It should now hold Dee.")


@pytest.mark.long
def test_an_edit_that_leaks_a_link_is_warned_of_and_never_goes_out_by_itself(bay12):
    start(bay12, TWO_GOONS, players=PLAYERS, review={"default": "auto"})
    give_links(bay12, Mafia="https://chat.test/den")
    opener = review.outgoing(bay12.desk)[-1].draft
    review.edit(bay12.desk, opener.serial, f"{opener.body}\nhttps://chat.test/den")
    bay12.send_all()
    [held] = bay12.drafts
    assert "Mafia chat" in held.warnings[0]
    review.edit(bay12.desk, opener.serial, f"{opener.body}\nGood luck!")
    bay12.poll()
    assert [draft.warnings for draft in bay12.drafts] == [()]


@pytest.mark.long
def test_a_drafted_flip_that_holds_a_link_is_warned_of(bay12):
    first_day(bay12, TWO_GOONS, players=PLAYERS, review={"default": "auto"})
    bay12.rule("modkill", "Cy", "Goon, who talked in https://chat.test/den")
    give_links(bay12, Mafia="https://chat.test/den")
    bay12.game = bay12.desk.game()
    bay12.rule("modkill", "Gus", "Townie, who found https://chat.test/den")
    assert [bool(draft.warnings) for draft in bay12.drafts if draft.public] == [True]


@pytest.mark.long
def test_a_death_that_is_corrected_away_never_counts_among_a_chats_members(bay12):
    first_day(bay12, TWO_GOONS, players=PLAYERS)
    hammer(bay12, "Gus", TOWN)
    give_links(bay12, Dead="https://chat.test/dead")
    bay12.poll()
    correcting.rule_on_sheet(bay12.desk, "game", "vote", ["Fay", "Ann"])
    bay12.send_all()
    hammer(bay12, "Cy", TOWN)
    bay12.send_all()
    assert not notes(bay12, "Change who")


@pytest.mark.long
def test_a_wrong_topic_does_not_lose_threadmods_own_before_it_is_read(mafiascum):
    start(mafiascum, TWO_GOONS, players=PLAYERS)
    approve(mafiascum, lambda draft: draft.action == "topic")
    [den], sound = topics(mafiascum, "Mafia"), mafiascum.game.file.path.read_text()
    give_links(mafiascum, Mafia=9999)
    mafiascum.poll()
    mafiascum.game.file.path.write_text(sound)
    mafiascum.poll()
    assert mafiascum.game.chat_topics() == {"Mafia": den.id}


@pytest.mark.long
def test_a_wrong_topic_does_not_turn_posts_in_threadmods_own_into_pms(mafiascum):
    first_day(mafiascum, TWO_GOONS, players=PLAYERS)
    hammer(mafiascum, "Gus", TOWN)
    mafiascum.send_all()
    give_links(mafiascum, Mafia=mafiascum.board.start_topic("Mod", "Another game", "Hello"))
    mafiascum.board.post(topics(mafiascum, "Mafia")[0].id, "Cy", "Shall we get some sleep?")
    mafiascum.poll()
    assert not notes(mafiascum, "has a question")


@pytest.mark.long
def test_a_member_id_that_was_looked_up_for_a_private_topic_is_kept(mafiascum):
    start(mafiascum, TWO_GOONS, players=PLAYERS)
    review.approve(mafiascum.desk, mafiascum.drafts[0].serial)
    mafiascum.poll()
    mafiascum.board.rename("Cy", "Cyrus")
    mafiascum.send_all()
    assert len(mafiascum.inbox("Cyrus")) == 1


@pytest.mark.long
def test_a_topic_that_failed_for_an_old_name_is_made_once_the_new_one_is_given(mafiascum):
    start(mafiascum, TWO_GOONS, players=PLAYERS)
    mafiascum.board.rename("Cy", "Cyrus")
    approve(mafiascum, lambda draft: draft.action == "topic")
    assert "rule renamed Cy" in mafiascum.drafts[0].error
    mafiascum.rule("renamed", "Cy", "Cyrus")
    mafiascum.send_all()
    assert topics(mafiascum, "Mafia")[0].members == {"Cyrus", "Dee"}


@pytest.mark.long
def test_a_renamed_member_is_not_taken_out_of_a_topic(mafiascum):
    first_day(mafiascum, TWO_GOONS, players=PLAYERS)
    mafiascum.board.rename("Cy", "Cyrus")
    mafiascum.post("Cyrus", "New name, same me.")
    mafiascum.send_all()
    assert topics(mafiascum, "Mafia")[0].members == {"Cyrus", "Dee"}


@pytest.mark.long
@pytest.mark.parametrize("has_been_turned", [True, False])
def test_undoing_a_reopening_opens_the_nights_chat_again(mafiascum, has_been_turned):
    first_day(mafiascum, TWO_GOONS, players=PLAYERS)
    hammer(mafiascum, "Gus", TOWN)
    mafiascum.send_all()
    mafiascum.poll()
    [den] = topics(mafiascum, "Mafia")
    mafiascum.rule("reopen")
    if has_been_turned:
        mafiascum.poll()
    assert den.locked == has_been_turned
    undo.undo(mafiascum.desk)
    mafiascum.poll()
    assert not den.locked
