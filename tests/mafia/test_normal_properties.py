"""What must hold of any mixture of the roles in the catalogue."""

import random

import pytest

from tests.mafia.role_list import OPTIONS, example
from tests.nights.table import game_of, night
from tests.nights.test_random_games import NAMES
from tests.sizes import sizes
from threadmod.errors import Problem
from threadmod.mafia.roles import shipped_roles
from threadmod.rulesets.mafia import RULES
from threadmod.testing import Game

CATALOGUE = OPTIONS.catalogue()
LINKED = ["Backup Cop", "Doctor Enabler", "Cop-Immune", "Tracker-Finder", "Activated Ascetic", "Day Neighborizer"]
ROLES = [*map(example, shipped_roles()), *LINKED]
MODIFIERS = ["", "", "2-Shot", *(name for name, entry in shipped_roles().items() if entry.modifier and entry.tags)]


def random_role(rng, wanted=lambda role: True):
    while True:
        written = f"{rng.choice(MODIFIERS)} {rng.choice(ROLES)}"
        try:
            if wanted(CATALOGUE.role(written)):
                return written
        except Problem:
            continue


def random_orders(rng, roles, among):
    pms = {}
    for name, role in roles.items():
        for ability in [each for each in CATALOGUE.role(role).abilities if each.when == "night"][-1:]:
            targets = " and ".join(rng.sample([other for other in among if other != name], ability.targets))
            pms[name] = f"{ability.name} {targets}" + ': "hello"' * ("message" in ability.effects)
    return pms


@sizes(1, 100)
@pytest.mark.parametrize("conventions", ["classic", "normal"])
def test_every_order_is_read_and_the_order_of_pms_changes_nothing(conventions, games):
    for seed in range(games):
        rng = random.Random(seed)
        roles = {name: random_role(rng, lambda role: role.side != "mafia") for name in NAMES[:8]}
        roles[NAMES[8]] = "Goon"
        pms = random_orders(rng, roles, NAMES[:5] + NAMES[8:9])
        report = night(roles, pms, "mafia", conventions=conventions)
        assert (report["asked"], [line for line in report["trace"] if "No order" in line]) == ([], []), seed
        assert report == night(roles, dict(rng.sample([*pms.items()], len(pms))), "mafia", conventions=conventions)


@sizes(2, 100)
def test_secrets_reach_neither_the_thread_nor_a_bystander(games):
    """The same deaths, whatever the others are, do and join. Only an Innocent Child is meant to show."""

    def is_hidden(role):
        return role.side == "town" and not {"innocent child", "double voter"} & set(role.traits)

    def seen(seed):
        rng = random.Random(seed)
        powers = {name: random_role(rng, is_hidden) for name in NAMES[3:9]}
        deal = dict.fromkeys(NAMES[:3], "Vanilla") | powers | {NAMES[9]: rng.choice(["Goon", "Mafia Encryptor"])}
        game = game_of(deal, conventions="normal", start="night", flips="role pm")
        for name, pm in random_orders(rng, powers, NAMES[3:10]).items():
            game.pm(name, pm)
        for name in NAMES[3:10]:
            game.rule("spare", name)
        game.rule("kill", NAMES[0])
        assert game.close(), seed
        assert not any(slot in (1, 2) for chat in game.phase.chats() for slot in chat.members)
        return (*game.public, *game.pms_to(NAMES[1]), game.standing(), repr(game.phase.overview()))

    assert len({seen(seed) for seed in range(games)}) == 1


@sizes(1, 100)
def test_games_of_any_roles_finish_and_link_a_chat_only_to_its_members(games):
    for seed in range(games):
        rng = random.Random(seed)
        roles = [*(random_role(rng, lambda role: role.side == "town") for _ in range(8)), "Goon"]
        roles += [random_role(rng, lambda role: role.side != "town"), rng.choice(["Werewolf", "Traitor"])]
        game = Game(RULES, NAMES, {"roles": roles, "conventions": rng.choice(["classic", "normal"])}, seed=str(seed))
        assert game.play_out()
        for chat, members in game.state.made_chats.items():
            told = {slot for slot, name in enumerate(NAMES) if any(chat in pm for pm in game.pms_to(name))}
            assert told <= set(members), seed
            assert not any(chat in post for post in game.public), seed
