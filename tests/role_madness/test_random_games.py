import random

import pytest

from tests.role_madness.table import game_of, night
from tests.sizes import sizes
from threadmod.engine import PUBLIC
from threadmod.practice.scripts import Scene, Script
from threadmod.rulesets.role_madness import RULES
from threadmod.rulesets.role_madness.script import SCRIPT
from threadmod.testing import Game

pytestmark = pytest.mark.long

NAMES = ["Alder", "Birdsong", "Cinder Fox", "dunmore", "Elspeth", "Fennel88", "Gorse", "Hazel Wren", "Ironwood"]
SILENCE = Script(lambda scene: ())
VARIANTS = {
    "endgame": "town gone",
    "mafia_kill_blocked": True,
    "abducted_are_safe": False,
    "outright": ["plague", "suicide", "zombie"],
    "announce": [],
    "theft_takes": ["passive"],
    "fast_nights": True,
}


def new_game(seed, options=None):
    rng = random.Random(seed)
    players = NAMES[: rng.randint(4, len(NAMES))]
    return Game(RULES, players, options, seed=str(seed), site=rng.choice(["bay12", "mafiascum"]))


def orders_of(game, seed):
    return list(SCRIPT.acts(Scene(game.phase, random.Random(seed))))


def send(game, pms):
    for pm in pms:
        game.pm(pm.author, pm.bbcode)


@sizes(2, 500)
def test_random_games_finish_and_the_dead_never_act(games):
    for seed in range(games):
        rng = random.Random(seed)
        game = new_game(seed, {key: value for key, value in VARIANTS.items() if rng.random() < 0.15})
        for _ in range(60):
            dead = [slot for slot, seat in enumerate(game.state.seats) if seat.fate]
            target = NAMES[rng.choice(game.state.living())]
            for slot in dead:
                game.pm(NAMES[slot], rng.choice([f"kill {target}", target, f"broadcast {target} did it"]))
                game.post(NAMES[slot], f"[b][color=red]Vote: {target}[/color][/b]")
            assert not game.phase.said
            assert not game.questions
            assert not (game.phase.history if game.plan.kind == "Day" else game.phase.book.orders())
            traced = len(game.trace)
            game.play_phase(SCRIPT, rng)
            assert not [line for line in game.trace[traced:] for slot in dead if NAMES[slot] in line], seed
            if game.result:
                break
        assert game.result, seed


@sizes(2, 200)
def test_shuffling_pms_changes_no_outcome(games):
    for seed in range(games):
        games, rng = [new_game(seed), new_game(seed)], random.Random(seed)
        while not games[0].result:
            if games[0].plan.kind == "Night":
                pms = orders_of(games[0], rng.random())
                send(games[0], pms)
                send(games[1], rng.sample(pms, len(pms)))
            phase_seed = rng.random()
            for game in games:
                game.play_phase(SCRIPT if game.plan.kind != "Night" else SILENCE, random.Random(phase_seed))
            assert games[0].state == games[1].state
        one, other = (
            [draft.text for draft in game.drafts if draft.event.kind in ("phase", "result")] for game in games
        )
        assert one == other
        assert games[0].trace == games[1].trace


@sizes(40, 1500)
def test_the_morning_post_depends_only_on_what_the_rules_announce(games):
    """Among first nights with different deals and orders, those with the same visible outcome read the same."""
    posts, compared = {}, 0
    for seed in range(games):
        game = Game(RULES, NAMES[:5], seed=str(seed))
        send(game, [pm for pm in orders_of(game, seed) if seed % 3 == 0 or "kill" in pm.bbcode.lower()])
        game.play_phase(SILENCE, random.Random(seed))
        if game.result:
            continue
        visible = tuple(_visible(game, slot) for slot in game.roster.slots)
        key = "waiting" if game.plan.kind == "Twilight" else visible
        public = [(d.event.title, d.text, d.event.view) for d in game.drafts if d.event.audience == PUBLIC]
        compared += key in posts
        assert posts.setdefault(key, (public, game.phase.overview())) == (public, game.phase.overview()), seed
    assert compared > games // 10


def _visible(game, slot):
    seat, name = game.state.seats[slot], NAMES[slot]
    saves = sum(line.startswith((f"{name} is saved", f"{name} loses Magician")) for line in game.trace)
    clones = [line for line in game.trace if line.startswith((f"{name} has a clone", f"{name} loses a clone"))]
    return seat.alive, seat.deathproof, seat.abducted, saves, len(clones)


def test_a_magician_cannot_be_told_from_a_doctors_save():
    kills = {"Mafioso": "kill Ann", "Ripper": "kill Ann"}
    saved = game_of(Ann="Reporter", Dora="Doctor", Ripper="SK")
    magician = game_of(Ann="Reporter, Magician", Dora="Doctor", Ripper="SK")
    night(saved, Dora="save Ann", **kills)
    night(magician, **kills)
    assert saved.public == magician.public
