"""A game read from its thread alone. Every case here is model-written."""

import random
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.reading.threads import BAY12, MAFIASCUM, THREADS
from threadmod.drafting.preview import to_html
from threadmod.reading.markup import read_bbcode
from threadmod.reading.thread.accounts import Accounts
from threadmod.reading.thread.game import read_game
from threadmod.reading.thread.lists import lists_in
from threadmod.reading.thread.news import lines_of, read_news, read_replacements

NAMES = Accounts(["Ann", "Bob", "Cy", "Dorothea", "7hatwolf", "Flo", "Hazel"])


def read(script, convention="red", skipping=()):
    time, posts = datetime(2027, 1, 4, tzinfo=UTC), []
    for number, (hours, author, bbcode) in enumerate(script):
        time += timedelta(hours=hours)
        posts.append(SimpleNamespace(number=number, author=author, time=time, html=to_html(bbcode)))
    return read_game([post for post in posts if post.number not in skipping], convention)


def reworded(script, number, bbcode):
    return [*script[:number], (*script[number][:2], bbcode), *script[number + 1 :]]


def living(game):
    return sorted(game.slots[slot][0] for slot in game.days[-1].living)


def assert_is_day_two(game):
    assert [day.number for day in game.days] == [1, 2] and game.days[1].first_post == 17
    assert living(game) == ["7hatwolf", "Ann", "Dorothea", "Gus", "Hazel"]
    assert ["Hazel", "Flo"] in game.slots and len(game.slots) == 7


@pytest.mark.parametrize("site", THREADS)
@pytest.mark.parametrize("first_post", [None, "Welcome!", "Alive:\nAnn\nBob\nCy\nDorothea\n7hatwolf\nFlo\nGus"])
def test_the_opening_post_may_be_current_empty_or_stale(site, first_post):
    script = reworded(THREADS[site], 0, first_post) if first_post else THREADS[site]
    game = read(script, "red" if site == "bay12" else "bold")
    assert_is_day_two(game)
    assert (game.moderators, game.doubts, game.days[0].last_post, game.days[1].last_post) == (["Mod"], [], 15, None)


@pytest.mark.parametrize(
    ("number", "bbcode"),
    [
        (11, "[b]Votecount[/b]\n[color=red]Bob[/color]: Ann, Cy, Dorothea\n[color=red]Cy[/color]: Bob\nAnn: Flo"),
        (11, "The Whiteboard\nBob: 3: Ann, Cy, Dorothea\nCy: 1: Bob\nAnn: 1: Flo\n\nDay ends ~5pm Pacific Thursday"),
        (11, "[table][tr][td]Bob[/td][td]Ann, Cy, Dorothea[/td][/tr][tr][td]Not Voting[/td][td]Gus[/td][/tr][/table]"),
        (12, "Hazel is replacing Flo, who has exams."),
        (12, "Hazel has replaced in for Flo."),
        (12, "Hazel takes over for Flo. Be nice."),
        (12, "Hazel is now Flo."),
        (15, "Day 1 has ended.\n\nBob was [color=green]Town[/color].\n\nThe night will last until Monday."),
        (15, "They drag Bob to the gallows.\n[spoiler=Role]Bob (town): You are a baker.[/spoiler]\nIt is now night."),
        (15, "[b]Bob, Townie, has been lynched.[/b] Send in your night actions!"),
        (17, "Morning comes. Cy has been found dead! Cy was a Cop (town). The day will go until Friday."),
        (17, "[size=14pt]Day 2[/size]\nCy does not come to breakfast.\n[spoiler]Cy was the Cop.[/spoiler]"),
        (17, "The night is over. Cy has been killed.\nVotecount:\nAnn:\nDorothea:\n7hatwolf:\nHazel:\nGus:"),
        (17, "Dawn of the second day. Cy was murdered in the night; he was Town."),
        (21, "Hazel - [color=red]2[/color] - Ann, Dorothea\nAnn - [color=red]1[/color] - Hazel\n2 needed to extend."),
    ],
)  # fmt: skip
def test_bay12s_wording(number, bbcode):
    assert_is_day_two(read(reworded(BAY12, number, bbcode)))


@pytest.mark.parametrize(
    ("rule", "hammer"),
    [
        ("Hammers are in effect.", True),
        ("There will be a hammer at 50% + 1.", True),
        ("When a majority is reached the day ends.", True),
        ("No hammers.", False),
        ("Hammer: off", False),
        ("Hammers will not be used.", False),
        ("This game does not use hammers.", False),
        ("No hammers, except at LYLO.", None),
        ("Bring a hammer.", None),
    ],
)
def test_the_hammer_rule(rule, hammer):
    stated = read(reworded(BAY12, 0, rule)).hammer
    assert (stated and stated.hammer) == hammer


@pytest.mark.parametrize(
    ("words", "pairs"),
    [
        ("hazel replaces FLO, effective immediately", [("Hazel", "Flo")]),
        ("Hazel and Cy replace Flo and Bob respectively.", [("Hazel", "Flo"), ("Cy", "Bob")]),
        ("Newcomer9 subs in for Dorotea!", [("Newcomer9", "Dorothea")]),
        ("Please welcome Newcomer9, who takes over for Flo!", [("Newcomer9", "Flo")]),
        ("Many thanks to Newcomer9 for replacing Flo.", [("Newcomer9", "Flo")]),
        ("Seeking a replacement for Flo.", []),
        ("Flo has asked to replace out.", []),
        ("I will replace Flo if she does not post.", []),
    ],
)
def test_replacements(words, pairs):
    assert read_replacements([words], NAMES) == pairs


@pytest.mark.parametrize("words", ["Hazel2 replaces Dorotea.", "Dorotea has been replaced by Hazel2."])
def test_a_stranger_is_not_taken_for_a_player_with_a_like_name(words):
    assert read_replacements([words], NAMES, strangers=True) == [("Hazel2", "Dorothea")]


@pytest.mark.parametrize("voters", [["Ann"], ["Ann", "Bob", "Cy", "Dorothea"]])
@pytest.mark.parametrize(
    "listed",
    [
        "[b]Players (6):[/b] Ann, Bob, Cy, Dorothea, 7hatwolf, Gus\nSpectators: Ivo, Jun, Kit",
        "Alive: Ann, Bob, Cy, Dorothea, 7hatwolf and Gus.",
        "Quarry Mafia II\nPlayers\n1. Ann\n2. Bob\n3. Cy\n4. Dorothea\n5. 7hatwolf\n6. Gus",
    ],
)
def test_the_list_alone_gives_the_players_before_any_count(listed, voters):
    game = read([(0, "Mod", listed), *((1, voter, "[color=red]Gus[/color]") for voter in voters)])
    assert game.slots == [["Ann"], ["Bob"], ["Cy"], ["Dorothea"], ["7hatwolf"], ["Gus"]]


def test_a_day_opens_at_its_heading_above_a_list_of_the_living():
    opening = "[b]Day 1[/b]\nAlive (4): Ann, Bob, Cy, Dorothea\nIt takes 3 to eliminate."
    jokes = [(1, "Ann", "Confirmed. [color=red]Bob[/color]"), (1, "Bob", "In."), (1, "Cy", "In.")]
    game = read([(0, "Mod", "Welcome."), *jokes, (1, "Mod", opening), (1, "Cy", "[color=red]Ann[/color]")])
    assert [day.first_post for day in game.days] == [4]


@pytest.mark.parametrize(
    "words", ["Day 2 will begin in 48 hours.", "Day 2 starts once Ann confirms.", "It has been slow since Day 2 began."]
)
def test_talk_of_a_day_does_not_open_it(words):
    assert not read_news(lines_of(read_bbcode(words)), NAMES).dawn


@pytest.mark.parametrize("verb", ["lynched", "eliminated", "elimmed", "exiled", "yeeted"])
def test_words_for_an_elimination(verb):
    assert read_news([f"Bob has been {verb}! He was a Vanilla Townie."], NAMES).voted_out == {"Bob"}


def test_a_newcomer_who_has_not_posted_is_not_the_player_with_a_like_name():
    game = read([*MAFIASCUM, (1, "Mod", "Dorothea2 replaces Ann.")], "bold")
    assert ["Dorothea2", "Ann"] in game.slots and ["Dorothea"] in game.slots


def test_an_unannounced_newcomer_is_asked_about_with_the_likeliest_answer():
    script = reworded(reworded(MAFIASCUM, 13, "Flo needs a replacement."), 21, "A count will come soon.")
    (doubt,) = read([*script, (1, "Hazel", "[vote]Dorothea[/vote]")], "bold").doubts
    assert (doubt.question, doubt.choices[0]) == ("Whom did Hazel replace?", "Flo")


def test_a_number_of_the_living_that_does_not_fit_is_asked_about():
    (doubt,) = read(reworded(MAFIASCUM, 21, "With 2 alive it takes 2 to eliminate."), "bold").doubts
    assert (doubt.about, doubt.day, doubt.choices[1]) == ("living", 2, "2")


def test_a_co_moderator_a_death_by_day_and_the_end():
    more = [
        (1, "Helper", "Gus has been modkilled. He was a Goon.\nVC\nHazel (2): Ann, Dorothea\nAnn (2): Hazel, 7hatwolf"),
        (1, "Dorothea", "[vote]Ann[/vote]"),
        (1, "Mod", "Ann, Mafia Goon, was eliminated. Town wins!"),
        (1, "Bob", "Good game."),
        (1, "Ivo", "I enjoyed watching."),
    ]  # fmt: skip
    game = read([*MAFIASCUM, *more], "bold")
    assert_is_day_two(game)
    assert (game.moderators, game.ended, game.deaths[game.slots.index(["Gus"])]) == (["Mod", "Helper"], 25, 23)


def test_a_day_is_settled_only_once_its_start_has_been_read():
    script = [*MAFIASCUM[:9], *[(0, "Ann", "Hm.")] * 40, *MAFIASCUM[9:]]
    enough, too_little = (read(script, "bold", range(9, end)) for end in (45, 59))
    assert enough.is_settled(enough.days[-1]) and enough.days[-1].number == 2
    assert not too_little.is_settled(too_little.days[-1])


@pytest.mark.parametrize("seed", range(20))
def test_any_part_of_a_thread_gives_a_consistent_game(seed):
    chance = random.Random(seed)
    script = chance.choice([BAY12, MAFIASCUM])
    game = read(script, skipping=chance.sample(range(len(script)), chance.randrange(len(script))))
    accounts = [account for slot in game.slots for account in slot]
    assert len(accounts) == len(set(accounts)) and not set(accounts) & set(game.moderators)
    assert all(set(later.living) <= set(day.living) for day, later in zip(game.days, game.days[1:], strict=False))


@pytest.mark.parametrize(
    "post",
    ["Filled!\n\nAnn\nBob\nCy\n\nRole PMs soon.", "Players: Ann, Bob, Cy", "1. Ann\n2. Bob\n3. Cy\nReserves:\n1. Flo"],
)
def test_a_queue_posts_list(post):
    (found,) = lists_in(read_bbcode(post)).values()
    assert all(name in found for name in ("Ann", "Bob", "Cy")) and "Flo" not in found
