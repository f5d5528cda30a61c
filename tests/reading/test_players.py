import pytest

from threadmod.errors import Problem
from threadmod.reading.players import Listed, read_players


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Bob Two,3rdCy",
        "Ann; Bob Two; 3rdCy;",
        "Ann, Bob Two,\n3rdCy",
        "Ann\tBob Two\t3rdCy",
        "Players: Ann, Bob Two, 3rdCy",
        "# my game\r\n\r\nAnn \r\n@Bob  Two\r\n3rdCy\r\n",
        "Quarry Mafia\nModerator: Dot\n1. Ann\n2) Bob Two (she/her)\n03 - 3rdCy",
        "1. Ann\n2. Bob Two\n3. 3rdCy\n4.\n5.",
        "- Ann\n* Bob Two\n• 3rdCy",
        "[b]Alive (3):[/b][list=1][*]Ann[*][url=x]Bob Two[/url][*][color=green]3rdCy[/color][/list]",
        'My game\n\n"#";"Player";"Notes"\n"1";"Ann";"new"\n"2";"Bob Two";"new"\n;;\n"3";"3rdCy";""',
        "```\nAnn\nBob Two\n3rdCy\n```",
        'name,status\n"Ann",alive\nBob Two,alive\n3rdCy,',
    ],
)
def test_a_list_reads_the_same_however_it_is_pasted(text):
    assert read_players(text) == [Listed(("Ann",)), Listed(("Bob Two",)), Listed(("3rdCy",))]


@pytest.mark.parametrize(
    ("line", "player"),
    [
        ("Bob (dead)", Listed(("Bob",), dead=True)),
        ("Bob, DEAD", Listed(("Bob",), dead=True)),
        ("[s]Bob[/s]", Listed(("Bob",), dead=True)),
        ("Bob - Cop, lynched Day 2", Listed(("Bob",), dead=True, died_in=2)),
        ("Bob, Vanilla Townie, killed Night 1", Listed(("Bob",), dead=True, died_in=1)),
        ("Bob (modkilled at post 120)", Listed(("Bob",), dead=True, died_at=120)),
        ("Bob, lynched Vanilla Townie", Listed(("Bob",), dead=True)),
        ("Bob, Killed Night 1", Listed(("Bob",), dead=True, died_in=1)),
        ("Bob (RIP)", Listed(("Bob",), dead=True)),
        ("Bob (hanged D1)", Listed(("Bob",), dead=True, died_in=1)),
        ("Bob - NK'd Night 2", Listed(("Bob",), dead=True, died_in=2)),
        ("Bob †", Listed(("Bob",), dead=True)),
        ("💀 Bob", Listed(("Bob",), dead=True)),
        ("~~Bob~~", Listed(("Bob",), dead=True)),
        ("Bob (r. Cy)", Listed(("Bob", "Cy"))),
        ("Rip Van Winkle", Listed(("Rip Van Winkle",))),
        ("The Replacement", Listed(("The Replacement",))),
        ("Spectator", Listed(("Spectator",))),
        ("Bob (1-shot cop)", Listed(("Bob",))),
        ("Dead Parrot", Listed(("Dead Parrot",))),
        ("[TAG] Bob, Jr.", Listed(("[TAG] Bob, Jr.",))),
        ("Bob (replaced Cy, Dot)", Listed(("Bob", "Cy", "Dot"))),
        ("Bob replaces Cy", Listed(("Bob", "Cy"))),
        ("Cy (replaced by Bob)", Listed(("Bob", "Cy"))),
        ("Dot -> Cy -> Bob", Listed(("Bob", "Cy", "Dot"))),
        ("[s]Cy[/s] Bob", Listed(("Bob", "Cy"))),
        ("Bob (aka Bobbin) (killed N3)", Listed(("Bob", "Bobbin"), dead=True, died_in=3)),
    ],
)
def test_the_dead_and_replaced_are_marked(line, player):
    assert read_players(f"Ann\n{line}\nEve") == [Listed(("Ann",)), player, Listed(("Eve",))]


def test_a_name_that_starts_like_a_death_is_a_name():
    players = read_players("Ann, Dead Parrot, NK, Bob, killed Night 1, Cy (NK-immune)")
    assert [(player.accounts[0], player.dead) for player in players] == [
        ("Ann", False),
        ("Dead Parrot", False),
        ("NK", False),
        ("Bob", True),
        ("Cy", False),
    ]


def test_a_heading_marks_those_under_it():
    players = read_players("Living players\nAnn\nDead:\nBob\nSpectators:\nCy")
    assert players == [Listed(("Ann",)), Listed(("Bob",), dead=True)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "names no player"),
        ("Ann,ann", "listed 2 times"),
        ("x" * 90, "80 characters"),
        ("a,b," * 200, "200 players"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(Problem, match=cause):
        read_players(text)
