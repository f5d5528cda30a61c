"""Normal roles through the daemon, on the practice forum."""

import pytest

from tests.chores.test_chats import topics
from tests.chores.village import first_day, notes
from tests.postgame.test_postgame import posts_of, sealed, verify
from tests.rig import PLAYERS
from threadmod.desk import setup

DEAL = {"Ann": "Neighborizer", "Bob": "Encryptor", "Cy": "Goon", "Dee": "Innocent Child", "Eve": "Goon"}
RULES = {"roles": list(DEAL.values()), "deal": DEAL, "start": "night", "conventions": "normal"}


def recruit(rig):
    first_day(rig, RULES, players=PLAYERS)
    rig.pm("Ann", "I'll neighborize Bob.")
    rig.pass_the_deadline()


@pytest.mark.long
def test_a_chat_made_in_play_gets_its_topic(mafiascum):
    recruit(mafiascum)
    assert not any(draft.warnings for draft in mafiascum.drafts)
    mafiascum.send_all()
    mafiascum.poll()
    [hood], [den] = topics(mafiascum, "Neighbourhood of Ann"), topics(mafiascum, "Mafia")
    assert (hood.members, hood.locked, den.locked) == ({"Ann", "Bob"}, False, True)
    assert mafiascum.game.link("topic", topic=hood.id) in mafiascum.inbox("Bob")[-1].bbcode


@pytest.mark.long
def test_without_private_topics_the_moderator_is_asked_for_its_link(bay12):
    recruit(bay12)
    assert notes(bay12, '`"Neighbourhood of Ann" = "LINK"`')


def test_check_says_what_every_role_of_a_rolled_setup_will_do(bay12):
    bay12.start(players=[*PLAYERS, "Hal", "Ivy"], rules={"setup": "NewD3"})
    lines = list(setup.proofread(bay12.game))
    assert lines[lines.index("Town Friendly Neighbor") + 1].endswith("tell another player that you are Town.")
    assert {"Mafia Role Cop", "Town Jailkeeper", "Vanilla Townie"} < set(lines)


@pytest.mark.long
def test_a_player_verifies_a_rolled_setup(mafiascum):
    players = [*PLAYERS, *(f"Player {letter}" for letter in "UVWXYZ")]
    mafiascum.start(players=players, rules={"setup": "C9++", "conventions": "normal", "confirm_hours": 0})
    mafiascum.send_all()
    hashes = sealed(mafiascum.game)
    mafiascum.rule("win", "Town")
    mafiascum.poll()
    output = verify("\n".join(posts_of(mafiascum.desk.game())), hashes)
    assert "The deal follows" in output and output.endswith("Verified.\n")
