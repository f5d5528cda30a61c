"""The worked examples J1 to J18. Players are named after their roles, and give their orders by PM."""

import pytest

from tests.nights.table import alive, eliminate, game_of
from threadmod.mafia.village.state import VillageSeat
from threadmod.rulesets import jk9
from threadmod.testing import Game

CAST = {name: name for name in ("Goon", "JOAT", "Vigilante", "Doctor", "Jailkeeper", "Tracker", "Hider", "Commuter")}
CAST |= {"Driver": "Bus Driver", "Gunsmith": "Gunsmith", "Innkeeper": "Role Cop", "Vengeful": "Vengeful"}
CAST |= {"Spy": "Tracker", "SK": "Bulletproof Serial Killer", "V1": "Vanilla", "V2": "Vanilla", "V3": "Vanilla"}


def position(cast, stage, **options):
    """These need not be legal setups, so the seats are filled after the deal."""
    filler = {f"Extra {number}": "Vanilla" for number in range(13 - len(cast))}
    game = Game(jk9.RULES, [f"P{number}" for number in range(13)], {"confirm_hours": 0, "start": stage} | options)
    game.roster = game.roster.of(cast | filler)
    roles = game.options.catalogue()
    game.state.seats = [VillageSeat(roles.role(role), alive=name in cast) for name, role in (cast | filler).items()]
    game.reopen()
    return game


class Night:
    def __init__(self, cast=CAST, options=None, **pms):
        self.game = game = position(cast, "night", **(options or {}))
        before = len(game.drafts)
        for name, pm in pms.items():
            game.pm(name, pm)
        assert game.close()
        drafts = game.drafts[before:]
        self.deaths = set(cast) - set(alive(game))
        self.told = {game.roster.name(d.event.audience.slot): d.text for d in drafts if d.event.kind == "result"}
        self.remarks = [remark for draft in drafts for remark in draft.event.remarks]

    def seat(self, name):
        return self.game.state.seats[self.game.roster.find(name)]

    def spent(self, name):
        return set(self.seat(name).used)


def test_j1_a_doctor_stops_one_kill_and_a_jail_stops_all():
    assert Night(Goon="kill V1", Vigilante="kill V1", Doctor="protect V1").deaths == {"V1"}
    assert Night(Goon="kill V1", Vigilante="kill V1", Jailkeeper="jail V1").deaths == set()


def test_j2_a_blocked_jailkeeper_is_still_seen():
    night = Night(JOAT="block Jailkeeper", Jailkeeper="jail Goon", Goon="kill V1", Tracker="track Jailkeeper")
    assert (night.deaths, night.spent("JOAT")) == ({"V1"}, {"block"})
    assert "[b]Goon[/b]" in night.told["Tracker"]


def test_j3_without_a_loop_the_jail_stops_the_drive():
    night = Night(Jailkeeper="jail Driver", Driver="swap V1 and V2", Goon="kill V1")
    assert (night.deaths, night.spent("Driver"), night.remarks) == ({"V1"}, {"bus drive"}, [])


def test_j4_in_a_loop_the_drive_goes_first_and_review_is_told():
    night = Night(
        Jailkeeper="jail Driver",
        Driver="swap Jailkeeper and Doctor",
        JOAT="block Jailkeeper",
        Doctor="protect V1",
        Goon="kill V1",
        Vigilante="kill Driver",
    )
    assert (night.deaths, night.spent("Driver"), night.spent("JOAT")) == ({"V1"}, {"bus drive"}, {"block"})
    assert "loop" in night.remarks[0]


def test_j5_a_jail_and_a_block_on_each_other_both_fail():
    pms = {"Jailkeeper": "jail JOAT", "JOAT": "block Jailkeeper", "Vigilante": "kill JOAT"}
    assert Night(**pms).deaths == {"JOAT"}
    assert Night(options={"mutual_blocks": "land"}, **pms).deaths == set()


def test_j6_nothing_reaches_a_commuter():
    night = Night(
        Commuter="commute", JOAT="strongman kill Commuter", Jailkeeper="jail Commuter", Tracker="track Commuter"
    )
    assert (night.deaths, night.spent("Commuter"), night.spent("JOAT")) == (set(), {"commute"}, {"strongman kill"})
    assert "No Result" in night.told["Tracker"]


def test_j7_a_strongman_beats_protection_and_a_block():
    night = Night(
        JOAT="strongman V1", Doctor="protect V1", Jailkeeper="jail JOAT", Vigilante="kill JOAT", Tracker="track JOAT"
    )
    assert night.deaths == {"V1"}
    assert "[b]V1[/b]" in night.told["Tracker"]


def test_j8_hiding_behind_mafia_kills():
    assert Night(Hider="hide behind Goon", Jailkeeper="jail Hider", Doctor="protect Goon").deaths == {"Hider"}


def test_j9_a_hider_shares_the_fate_of_the_host():
    assert Night(Hider="hide behind V1", Goon="kill V1", Doctor="protect Hider").deaths == {"V1", "Hider"}
    assert Night(Hider="hide behind V1", Goon="kill V1", Doctor="protect V1").deaths == set()


@pytest.mark.parametrize(("victim", "deaths"), [("Hider", {"Hider"}), ("Commuter", set())])
def test_j10_nobody_can_hide_behind_a_commuter(victim, deaths):
    assert Night(Commuter="commute", Hider="hide behind Commuter", Goon=f"kill {victim}").deaths == deaths


def test_j11_a_hider_stays_behind_a_driven_host():
    pms = {"Hider": "hide behind V1", "Driver": "swap V1 and Goon"}
    assert Night(**pms).deaths == set()
    assert Night(**pms, Vigilante="kill Goon").deaths == {"V1", "Hider"}
    assert Night(options={"hider_follows_swap": True}, **pms).deaths == {"Hider"}


def test_j12_a_tracker_sees_final_targets():
    night = Night(
        Driver="swap V1 and V2 and kill V3", Vigilante="kill V1", Tracker="track Vigilante", Spy="track Driver"
    )
    assert night.deaths == {"V2", "V3"}
    assert "[b]V2[/b]" in night.told["Tracker"]
    assert "[b]V1, V2, V3[/b]" in night.told["Spy"]


def test_j13_checking_a_host_checks_the_hider():
    night = Night(
        Hider="hide behind Vengeful", Gunsmith="check Vengeful", Innkeeper="check Hider", Tracker="track Gunsmith"
    )
    assert night.told["Gunsmith"] == "Vengeful [b]has a weapon[/b].\nHider [b]has no weapon[/b]."
    assert "No Result" in night.told["Innkeeper"]
    assert "[b]Hider, Vengeful[/b]" in night.told["Tracker"]


def test_j14_the_vest_is_spent_only_by_a_kill_that_nothing_else_stopped():
    protected, alone = Night(Goon="kill SK", Doctor="protect SK"), Night(Goon="kill SK")
    assert (protected.deaths, protected.seat("SK").vests_lost) == (set(), 0)
    assert (alone.deaths, alone.seat("SK").vests_lost, alone.told) == (set(), 1, {})
    assert Night(Goon="kill SK", Vigilante="kill SK").deaths == {"SK"}
    assert Night(JOAT="strongman kill SK").deaths == {"SK"}


def test_j15_a_blocked_ninja_is_not_seen():
    night = Night(JOAT="ninja kill V1", Jailkeeper="jail JOAT", Tracker="track JOAT")
    assert (night.deaths, night.spent("JOAT")) == (set(), {"ninja kill"})
    assert "No One" in night.told["Tracker"]


def test_j16_a_drive_that_names_a_commuter_fails():
    night = Night(Commuter="commute", Driver="swap Commuter and V1", Goon="kill V1")
    assert (night.deaths, night.spent("Commuter"), night.spent("Driver")) == ({"V1"}, {"commute"}, {"bus drive"})


@pytest.mark.parametrize(("victim", "result"), [("Goon", "Town wins"), ("V1", "Mafia wins")])
def test_j17_the_vengeful_shoots_before_the_flip_and_the_win_check(victim, result):
    game = position({name: CAST[name] for name in ("Vengeful", "V1", "Goon")}, "day")
    eliminate(game, "Vengeful")
    assert game.plan.name == "Twilight 1"
    assert not any("Margrave" in post for post in game.public)
    game.pm("Vengeful", f"I'm taking {victim} with me")
    assert game.phase.over
    assert game.close()
    assert game.result == result


@pytest.mark.parametrize(
    ("killer", "result"), [("Ninja/Strongman", "Nobody is left: a draw"), ("Bulletproof", "Serial Killer wins")]
)
def test_j18_the_last_two_shoot_each_other(killer, result):
    cast = {"Vigilante": "Vigilante", "SK": f"{killer} Serial Killer"}
    assert Night(cast, Vigilante="kill SK", SK="kill Vigilante").game.result == result


@pytest.mark.parametrize(("pm", "vests"), [("Confirm. Ninja/strongman, not the vest", 0), ("confirm", 1)])
def test_the_serial_killer_chooses_before_the_game(pm, vests):
    deal = {"Ann": "Ill-Gotten Gains", "Bob": "Highwayman", "Cy": "Goon"} | {f"V{n}": "Vanilla" for n in range(10)}
    game = game_of(deal, jk9.RULES, confirm_hours=48)
    game.pm("Ann", pm)
    assert game.close()
    role = game.state.seats[0].role
    assert (role.vests, bool(role.abilities[0].tags)) == (vests, not vests)
