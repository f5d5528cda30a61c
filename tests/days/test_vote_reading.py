"""One post each: the author is voting for Wicket, and we see where the post leaves their vote."""

import pytest

from tests.days.table import day, reading, reply, votes

PLAYERS = [
    "Pell", "Wicket", "Harrowgate", "The Paper Moth", "notyetfound", "Saltmarsh", "Saltpetre", "quince42",
    ["Juniper", "Oldcastle"], "Count Zero", "TwoLeftFeet", "Islay Stranger", "Gone",
]  # fmt: skip
STAYS, ASKS, CLEARED, NOBODY = "Wicket", "asks", None, "No Elimination"


def red(text):
    return f"[color=red]{text}[/color]"


BAY12 = [
    (f"{red('Harrowgate')}, why so quiet?", "Harrowgate"),
    (red("Harrowgate, you are lying to Juniper and you know it."), "Harrowgate"),
    (red("I really think Harrowgate is scum"), "Harrowgate"),
    (f"[b]{red('Vote Harrow')}[/b]", "Harrowgate"),
    (f"{red('Vote')} Harrowgate", "Harrowgate"),
    (f"{red('Vote:')} [b]Harrowgate[/b], obviously", "Harrowgate"),
    (red("Voting Harrowgate"), "Harrowgate"),
    (red("Lynch Harrowgate"), "Harrowgate"),
    (red("Har") + red("rowgate"), "Harrowgate"),
    (red("HARROWGATE!!!"), "Harrowgate"),
    (red("HARROW"), "Harrowgate"),
    (red("harrowgait"), "Harrowgate"),
    ("[color=#c00]Harrowgate[/color]", "Harrowgate"),
    ("[color=crimson]Harrowgate[/color]", "Harrowgate"),
    ("[color=orange]Harrowgate[/color]", STAYS),
    ("[color=#ff00ff]Harrowgate[/color]", STAYS),
    (red("TPM"), "The Paper Moth"),
    (red("Paper"), "The Paper Moth"),
    (red("Moth"), "The Paper Moth"),
    (red("paper moth"), "The Paper Moth"),
    (red("quince"), "quince42"),
    (red("NYF"), "notyetfound"),
    (red("Oldcastle"), "Juniper"),
    (red("Count"), "Count Zero"),
    (red("Pell"), "Pell"),
    (red("myself"), "Pell"),
    (f"{red('Juniper')} was odd. No, on reflection {red('Harrowgate')}.", "Harrowgate"),
    (f"[b]Unvote[/b]. {red('Harrowgate')}, your turn.", "Harrowgate"),
    (f"Unvote, {red('Harrowgate')}.", "Harrowgate"),
    (red("Unvote, Harrowgate"), "Harrowgate"),
    (red("Unvote\nHarrowgate"), "Harrowgate"),
    (f"{red('Unvote Wicket')} and {red('Harrowgate')}", "Harrowgate"),
    (f"{red('Harrowgate')}. Actually, {red('unvote')}.", CLEARED),
    (f"Unvote {red('Wicket')}.", CLEARED),
    (f"[b]Unvote[/b] {red('Wicket')}", CLEARED),
    (red("Unvoting Wicket"), CLEARED),
    (red("Un-vote"), CLEARED),
    ("Fair enough. Unvote.", CLEARED),
    ("Unvote Wicket.", CLEARED),
    ("[color=blue]Unvote[/color]", CLEARED),
    ("Why did you unvote?", STAYS),
    ("Please unvote, all of you.", STAYS),
    ("Harrowgate, unvote.", STAYS),
    ("[b]Unvote me, you fools[/b]", STAYS),
    ("I will not [b]unvote[/b] for that.", STAYS),
    (f"I am {red('not')} scum.", STAYS),
    (f"I am {red('NOT')} scum.", STAYS),
    (f"{red('Not')} a chance.", STAYS),
    (f"That is {red('preposterous')}.", STAYS),
    (f"You are a {red('HYPOCRITE')}.", STAYS),
    (f"{red('Important:')} I am away tomorrow.", STAYS),
    (red("This is the last time I will say it."), STAYS),
    (red("FoS Harrowgate"), STAYS),
    (f"FoS: {red('Harrowgate')}", STAYS),
    (red("Extend"), STAYS),
    (red("Shorten"), STAYS),
    (red("Oppose extension"), STAYS),
    (red("Vote count please"), STAYS),
    (red("Mod: please prod Harrowgate"), STAYS),
    (red("Requesting replacement"), STAYS),
    ("[b]Vote Harrowgate[/b]", STAYS),
    (f"{red('[color=blue]Harrowgate[/color]')}", STAYS),
    (f"[spoiler=notes]{red('Harrowgate')}[/spoiler]", STAYS),
    (f"[size=1pt]{red('Harrowgate')}[/size]", STAYS),
    (f"[code]{red('Harrowgate')}[/code]", STAYS),
    (red("Gone"), STAYS),
    (red("No lynch"), NOBODY),
    (red("Vote: nobody"), NOBODY),
    (red("NL"), NOBODY),
    (f"{red('Nobody')} believes that.", STAYS),
    (f"{red('No one')} has claimed yet.", STAYS),
    (red("Salt"), ASKS),
    (f"Saltmarsh has lied twice. {red('Salt')}.", "Saltmarsh"),
    (red("Harrowgate or Juniper"), ASKS),
    (red("Harrowgate, Juniper"), ASKS),
    (red("Harrowgate Juniper"), ASKS),
    (f"{red('Harrowgate')} and {red('Juniper')}, explain.", ASKS),
    (f"{red('Bertie')}, answer me.", ASKS),
    (f"I vote for {red('the lurker')}.", ASKS),
]

MAFIASCUM = [
    ("[v]Harrowgate[/v]", "Harrowgate"),
    ("[vote]Vote: Harrowgate[/vote]", "Harrowgate"),
    ("[b]##Vote Harrowgate[/b]", "Harrowgate"),
    ("[b]Vote:[/b] Harrowgate, for the lie", "Harrowgate"),
    ("[b]Vote:\nHarrowgate[/b]", "Harrowgate"),
    ("[b]V[color=green]ote: Harrow[/color]gate[/b]", "Harrowgate"),
    ("[b]Vtoe: Harrowgate[/b]", "Harrowgate"),
    ("[b]I am going to vote: Harrowgate[/b]", "Harrowgate"),
    ("[b]Hammer vote Harrowgate[/b]", "Harrowgate"),
    ("[b]Unvote; vote for Harrowgate[/b]", "Harrowgate"),
    ("[vote]Unvote\nVote: Harrowgate[/vote]", "Harrowgate"),
    ("[vote]Harrowgate[/unvote] and Juniper is next", "Harrowgate"),
    ("[vote Harrowgate[/vote]", "Harrowgate"),
    ("Vote: Harrowgate[/b]", "Harrowgate"),
    ("[vote]Harrowgate (not Juniper)[/vote]", "Harrowgate"),
    ("[vote]that weasel Harrowgate[/vote]", "Harrowgate"),
    ("[vote]Harrrrrrrow[/vote]", "Harrowgate"),
    ("[vote]Oldcastle's replacement[/vote]", "Juniper"),
    ("[vote]Juniper/Oldcastle[/vote]", "Juniper"),
    ("[vote]2LF[/vote]", "TwoLeftFeet"),
    ("[b]Vote: IS[/b]", "Islay Stranger"),
    ("[b]Vote Count Zero[/b]", "Count Zero"),
    ("[vote]Count[/vote]", "Count Zero"),
    ("[vote]me[/vote]", "Pell"),
    ("[b]Vote to no lynch[/b]", NOBODY),
    ("[vote]sleep[/vote]", NOBODY),
    ("[unvote][/unvote]", CLEARED),
    ("[b]Unvote for now[/b]", CLEARED),
    ("[b]Vote count[/b]", STAYS),
    ("[b]Why vote Harrowgate?[/b]", STAYS),
    ("[b]Everyone should vote Harrowgate[/b]", STAYS),
    ("[b]Do not vote Harrowgate[/b]", STAYS),
    ("[b]Intent to vote Harrowgate[/b]", STAYS),
    ("[b]Mod: my vote is on Harrowgate[/b]", STAYS),
    ("[b]Vig-vote: Harrowgate[/b]", STAYS),
    ("[b]Vote: deadline extension[/b]", STAYS),
    ("[b]Reasons I unvoted:[/b]", STAYS),
    ("[vote]Moderator[/vote]", STAYS),
    ("Vote: Harrowgate", STAYS),
    ("[s][vote]Harrowgate[/vote][/s]", STAYS),
    ("so he says [vote]Harrowgate[/vote][/quote] and I disagree", STAYS),
    ("[vote]Gone[/vote]", STAYS),
    ("[vote]Salt[/vote]", ASKS),
    ("[vote]him[/vote]", ASKS),
    ("[vote][/vote]", ASKS),
    ("[vote]Harrowgate/Juniper[/vote]", ASKS),
    ("[vote]whoever it was that first thought to defend Juniper[/vote]", ASKS),
]


@pytest.mark.parametrize(
    ("site", "bbcode", "expected"),
    [("bay12", *case) for case in BAY12] + [("mafiascum", *case) for case in MAFIASCUM],
)
def test_a_post_is_read_as_a_moderator_would(site, bbcode, expected):
    game = day(PLAYERS, site, dead=["Gone"])
    game.rule("vote", "Pell", "Wicket")
    game.post("Pell", bbcode)
    assert (votes(game).get("Pell"), bool(game.questions)) == ((STAYS, True) if expected == ASKS else (expected, False))


@pytest.mark.parametrize(
    ("rule", "refused", "counted"),
    [
        ("tags_only", "[b]Vote: Bob[/b]", "[v]Bob[/v]"),
        ("own_line", "So I [b]vote: Bob[/b] today", "So.\n[b]Unvote, vote: Bob[/b].\nThere."),
        ("bold_and_red", red("Bob"), f"[b]{red('Bob')}[/b]"),
        ("bold_and_red", "[b]Vote: Bob[/b]", red("[b]Vote: Bob[/b]")),
        ("unvote_first", "[v]Bob[/v]", "[uv][/uv] [v]Bob[/v]"),
    ],
)
def test_house_rules(rule, refused, counted):
    game = day(**{rule: True})
    game.rule("vote", "Ann", "Cy")
    assert "is not counted" in reading(game, game.post("Ann", refused))
    assert votes(game) == {"Ann": "Cy"}
    game.post("Ann", counted)
    assert votes(game) == {"Ann": "Bob"}


def test_a_game_can_count_spoilers_and_change_the_convention():
    game = day(spoilers_count=True, votes="red")
    game.post("Ann", f"[spoiler=x]{red('Bob')}[/spoiler]")
    assert votes(game) == {"Ann": "Bob"}


@pytest.mark.parametrize(
    ("site", "author", "bbcode", "why"),
    [
        ("mafiascum", "Ann", "[v]Bo[/v]", '"VOTE: Bo" is a vote for Bob (the start of Bob), by a likely guess'),
        ("mafiascum", "Ann", "[quote][v]Bob[/v][/quote]", '"VOTE: Bob" is not counted: it is in a quote'),
        ("mafiascum", "Ann", "[quote][b]Vote: Bob[/b][/quote]", '"Vote: Bob" is not counted: it is in a quote'),
        ("mafiascum", "Ann", "[quote][v]Bob[/v][/quote][v]Cy[/v]", 'in a quote. "VOTE: Cy" is a vote for Cy'),
        ("mafiascum", "Ann", "[spoiler][v]Bob[/v][/spoiler]", "it is in a spoiler"),
        ("mafiascum", "Ann", "Vote: Bob", "it is not in bold or vote tags"),
        ("mafiascum", "Ann", "[v]Gus[/v]", "Gus is dead"),
        ("mafiascum", "Gus", "[v]Ann[/v]", "its author is dead"),
        ("mafiascum", "Passer", "[v]Ann[/v]", "its author is not playing"),
        ("bay12", "Ann", "[color=blue]Bob[/color]", '"Bob" is not counted: it is not in red'),
        ("bay12", "Ann", f"[quote]{red('Bob')}[/quote]", '"Bob" is not counted: it is in a quote'),
    ],
)
def test_every_vote_and_near_vote_is_explained(site, author, bbcode, why):
    game = day(site=site, dead=["Gus"])
    assert why in reading(game, game.post(author, bbcode))


def test_a_pronoun_means_whoever_the_post_quotes():
    game = day(PLAYERS)
    reply(game, "Pell", "Juniper", "[v]you[/v]")
    assert votes(game) == {"Pell": "Juniper"}


def test_a_nickname_means_what_it_meant_earlier():
    game = day(PLAYERS)
    reply(game, "Pell", "Saltmarsh", "[v]Salt[/v]")
    game.post("Wicket", "[v]salt[/v]")
    assert votes(game) == {"Pell": "Saltmarsh", "Wicket": "Saltmarsh"}
    assert "what it meant earlier" in game.phase.standing().remarks[1]


@pytest.mark.parametrize(("site", "bbcode"), [("mafiascum", "[b]{}[/b]"), ("bay12", red("{}"))])
def test_a_description_is_asked_about_until_it_is_an_alias(site, bbcode):
    game = day(["Ann", "BobTheBuilder", "Cy"], site)
    game.post("Ann", bbcode.format("Vote the breadbox"))
    assert (votes(game), len(game.questions)) == ({}, 1)

    game.roster = game.roster.with_alias("breadbox", game.roster.find("Cy"))
    game.reopen()
    post = game.post("Ann", bbcode.format("Vote the breadbox"))
    assert reading(game, post) == '"Vote the breadbox" is a vote for Cy (an alias).'


def test_the_last_of_several_red_names_is_marked_as_a_guess():
    game = day(site="bay12")
    assert "likely guess" in reading(game, game.post("Ann", f"{red('Bob')} - scum\n{red('Dot')} - scum"))
    assert "guess" not in reading(game, game.post("Ann", f"{red('Bob')}? No. [b]Unvote[/b]. {red('Eve')}."))
    assert votes(game) == {"Ann": "Eve"}
