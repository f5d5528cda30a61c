"""Night orders and broadcasts, as players type them."""

import random

import pytest

from tests.role_madness.table import game_of, last_pm, night, quiet
from threadmod.mafia.orders.book import describe


@pytest.mark.parametrize(
    ("role", "pm", "expected"),
    [
        ("Doctor, Witch", "[save Thistle] [curse Ondine]", "save on Thistle; curse on Ondine"),
        ("Doctor, Witch", "I'll heal thistle, and put a hex on Ondine", "save on Thistle; curse on Ondine"),
        ("Doctor, Witch", "Protect Thistle. Not using the curse yet.", "save on Thistle"),
        ("Doctor, Witch", "Save Thistle, I'll save my curse for later", "save on Thistle"),
        ("Tracker, Witch", "Track and curse Thistle", "track on Thistle; curse on Thistle"),
        ("Tracker, Witch", "Track or curse Thistle", "ask"),
        ("Tracker, Witch", "Profession: Thistle\nTrait: Ondine", "track on Thistle; curse on Ondine"),
        ("Tracker, Bus Driver", "Swap Thistle and me", "drive on Thistle and Ann"),
        ("Tracker, Mad Scientist", "Clone myself and track Thistle", "clone on Ann; track on Thistle"),
        ("Doctor, Witch", "Thistle", "ask"),
        ("Doctor, Witch", "Not using anything tonight", ""),
        ("Doctor, Witch", "confirm", ""),
        ("Doctor, Broadcaster", "Thistle", "save on Thistle"),
        ("Doctor, Broadcaster", "Save Thistle. Broadcast: save Ondine instead", "save on Thistle"),
        ("Doctor, Broadcaster", "[broadcast Ondine is scum]", ""),
        ("Doctor, Witch", "I think Thistle is the witch. Save Ondine.", "save on Ondine"),
        ("Doctor, Witch", "witch Ondine", "curse on Ondine"),
        ("Doctor, cloned", "I save Thistle, my clone saves Ondine", "save on Thistle; save on Ondine"),
        ("Doctor", "[b]Abduct Thistle[/b]", ""),
        ("Doctor", "curse Thistle", ""),
        ("Doctor", "abduct Thistle", ""),
        ("Tracker", "[clone] Thistle", ""),
        ("Tracker", "steal from Thistle", ""),
        ("Reporter, Bus Driver", "[drive Thistle Ondine]", "drive on Thistle and Ondine"),
        (
            "Reporter, Bus Driver",
            "bus me with Ondine; check Thistle",
            "drive on Ann and Ondine; investigate on Thistle",
        ),
        ("Reporter, Assassin", "[kill Thistle]", "assassinate on Thistle"),
        ("Vigilante, Assassin", "vig Thistle, assassinate Ondine", "shoot on Thistle; assassinate on Ondine"),
        ("Vigilante, Assassin", "kill Thistle", "ask"),
        ("Serial Killer, Assassin", "kill Thistle", "murder on Thistle"),
        ("Thief, Assassin", "kill Thistle and steal from Ondine", "kill on Thistle; steal on Ondine"),
        ("Thief, Assassin", "Use my assassin kill on Thistle", "assassinate on Thistle"),
        ("Survivor, Mad Scientist", "Clone myself!", "clone on Ann"),
        ("Jester, Alien", "beam Thistle up", "abduct on Thistle"),
        ("Bodyguard, Alien", "guard myself", ""),
    ],
)
def test_reading_a_night_pm(role, pm, expected):
    game = game_of(Ann=role, Bob="Doctor")
    game.pm("Ann", pm)
    orders = "; ".join(describe(order, game.roster).removeprefix("Ann: ") for order in game.phase.book.orders())
    assert ("ask" if game.questions else orders) == expected


def test_guessing_at_a_players_trait_never_spends_your_own():
    game = game_of(Ann="Doctor, Alien")
    game.pm("Ann", "Thistle's probably an alien too. Save Ondine.")
    actions = [order.ability.name for order in game.phase.book.orders()]
    assert actions == ([] if game.questions else ["save"])


def day_with_a_broadcaster(**pms):
    game = game_of(Ann="Doctor, Broadcaster", Wanda="Tracker, Witch")
    night(game, **pms)
    return game


def broadcasts(game):
    return [post.split("[quote]")[1].removesuffix("[/quote]") for post in game.public if "Broadcast" in post]


@pytest.mark.parametrize(
    "pm",
    [
        "[broadcast Trust nobody.]",
        "[broadcast <Trust nobody.>] Thanks!",
        "[broadcast] Trust nobody.",
        "[b]BROADCAST:[/b] Trust nobody.",
        'Hi! Please broadcast this: "Trust nobody."',
        "Broadcast the following\r\n[quote]Trust nobody.[/quote]",
    ],
)
def test_a_broadcast_is_posted_only_once_approved(pm):
    game = day_with_a_broadcaster()
    game.pm("Ann", pm)
    assert broadcasts(game) == []
    game.answer(game.questions[0], "post it")
    assert broadcasts(game) == ["Trust nobody."]
    assert "Ann" not in game.public[-1]


def test_a_refused_broadcast_does_not_use_up_the_days():
    game = day_with_a_broadcaster()
    game.pm("Ann", "broadcast Wanda is modkilled")
    game.answer(game.questions[0], "refuse it")
    assert "something else" in last_pm(game, "Ann")
    game.pm("Ann", "broadcast this is fine")
    game.answer(game.questions[0], "post it")
    game.pm("Ann", "broadcast And another thing")
    assert broadcasts(game) == ["this is fine"]
    assert "had today's broadcast" in last_pm(game, "Ann")


def test_a_cursed_broadcast_is_garbled():
    game = day_with_a_broadcaster(Wanda="curse Ann")
    game.pm("Ann", "broadcast I think Mafioso did it")
    game.answer(game.questions[0], "post it")
    assert sorted(broadcasts(game)[0].split()) == ["I", "did", "it", "osoifaM", "think"]


def test_a_broadcast_stays_text():
    game = day_with_a_broadcaster()
    game.pm("Ann", "broadcast: &#91;/quote&#93;&#91;color=red&#93;Wanda")
    game.answer(game.questions[0], "post it")
    assert "Wanda" in game.public[-1]
    assert "[color" not in game.public[-1]
    assert game.public[-1].count("[/quote]") == 1


def test_broadcasts_cannot_flood_the_queue_or_hold_the_day():
    game = day_with_a_broadcaster()
    for number in range(5):
        game.pm("Ann", f"broadcast take {number}")
    game.pm("Ann", "broadcast " + "la " * 20_000)
    assert "too long" in last_pm(game, "Ann")
    game.pm("Wanda", "broadcast me too")
    assert "do not have the Broadcaster" in last_pm(game, "Wanda")
    assert len(game.questions) == 1
    quiet(game)
    assert broadcasts(game) == []
    assert "take 4" in game.notes[-1]


@pytest.mark.long
def test_no_pm_makes_a_reader_raise():
    pieces = ["broadcast", "[", "]", "<", ">", '"', "\n", ":", "curse", "save", "Ann", "Wanda", "twice", "[quote]", "."]
    rng = random.Random(1)
    game = game_of(Ann="Doctor, Broadcaster", Wanda="Thief, Witch")
    for _ in range(2):
        for _ in range(120):
            game.pm(rng.choice(["Ann", "Wanda"]), " ".join(rng.choices(pieces, k=rng.randint(0, 8))))
        assert game.phase.readings
        game.pm("Ann", "no action")
        game.pm("Wanda", "no action")
        game.pm("Wanda", "curse Ann")
        quiet(game)
