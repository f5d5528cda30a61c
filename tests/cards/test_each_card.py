"""One test for each card, named after it. Everyone alive earns 1 xp at dawn."""

import re

from tests.cards.table import CardTable, night
from threadmod.rulesets.cards.options import CardOptions

KILLS_BOB = {"Cat": "Kill: kill Bob"}
TRACKS_ANN = {"Eve": "Track: track Ann"}


def test_every_card_has_a_test():
    wanted = {"test_" + re.sub(r"\W", "_", name.lower()) for name in CardOptions().card_catalogue.cards}
    assert len(wanted) == 107
    assert wanted - globals().keys() == set()


def fruited(carrier, pm, dice=None, others=None, **setting):
    """Who gets fruit from Ann through a target card."""
    game = night({"Ann": f"Give Fruit, {carrier}: {pm}"} | (others or {}), dice, **setting)
    return [game.roster.name(slot) for slot, holding in enumerate(game.state.holdings) for _ in range(holding.fruit)]


def refusal(cards, pm, phase="Night 1", **setting):
    told = CardTable(phase, Ann=cards, **setting).send(Ann=pm).told("Ann")
    return "\n".join(line for line in told.splitlines() if line.startswith("I cannot accept"))


def is_stopped(shield, action, detail=""):
    game = night({"Ann": f"{action}, Circumspect / Scan, Dense: {action} {detail} on Bob", "Bob": f"{shield} / Gift"})
    return f"{action} failed: the target has {shield}." in game.told("Ann")


# Actions.


def test_pray_for():
    game = night({"Ann": "Pray For: pray for Bob"} | TRACKS_ANN)
    assert "Ann targeted Bob" in game.told("Eve")
    assert game.of("Bob") == game.of("Cat")


def test_give_fruit():
    assert "piece of fruit" in night({"Ann": "Give Fruit: give fruit to Bob"}).told("Bob")


def test_steal():
    game = night({"Ann": "Steal: steal from Bob", "Bob": "Protect / Scan, Kill"}, [2])
    assert (game.hand("Ann"), game.hand("Bob")) == (["Kill"], ["Scan"])


def test_scan():
    assert "Bob has 3 xp" in night({"Ann": "Scan: scan Bob"}, xp={"Bob": 3}).told("Ann")


def test_randomise():
    assert night({"Ann": "Randomise: randomize Cat"} | KILLS_BOB, [4]).dead == ["Eve"]


def test_gift():
    game = night({"Ann": "Gift, Sentimental / Scan, Kill: Gift Kill to Bob"})
    assert (game.hand("Ann"), game.hand("Bob")) == (["Scan"], ["Kill"])


def test_protect():
    assert night({"Ann": "Protect: protect Bob", "Dan": "Kill: kill Bob"} | KILLS_BOB).dead == []


def test_cleanse():
    game = night({"Ann": "Cleanse: cleanse Bob", "Bob": "Dense / Mole"})
    assert (game.board("Bob"), game.hand("Bob")) == ([], ["Mole"])


def test_reveal():
    assert "Bob's loose cards is revealed: [b]Kill" in night({"Ann": "Reveal: reveal Bob", "Bob": "/ Kill"}).public[-1]


def test_swap():
    game = night({"Ann": "Swap / Scan: swap my Scan with Bob", "Bob": "/ Kill"})
    assert (game.hand("Ann"), game.hand("Bob")) == (["Kill"], ["Scan"])


def test_delay():
    game = night({"Ann": "Delay: delay Cat"} | KILLS_BOB)
    assert game.dead == []
    assert game.next_night(Cat="kill Dan").dead == ["Bob", "Dan"]


def test_point_share():
    game = night({"Ann": "Point Share: give Bob 2 xp"}, xp={"Ann": 3})
    assert (game.xp("Ann"), game.xp("Bob")) == (2, 3)


def test_bless():
    assert night({"Ann": "Bless: bless Bob"}).kinds("Bob") == ["common reflexive"]


def test_diversify():
    assert night({"Ann": "Diversify: diversify Bob"}).kinds("Bob") == ["common action"]


def test_corrupt():
    assert night({"Ann": "Corrupt: corrupt Bob", "Bob": "Holy"}).kinds("Bob") == ["common flaw"]


def test_little_helper():
    assert night({"Ann": "Little Helper: little helper on Bob"}, [50]).hand("Bob") == ["Basic"]


def test_count():
    assert "2 played, 1 loose" in night({"Ann": "Count: count Bob", "Bob": "Protect / Kill"}).told("Ann")


def test_taunt():
    assert night({"Ann": "Taunt: taunt Cat"} | KILLS_BOB).dead == ["Ann"]


def test_upgrade():
    assert night({"Ann": "Upgrade: upgrade Bob", "Bob": "/ Track"}).kinds("Bob")[0].startswith("rare")
    assert night({"Ann": "Upgrade: upgrade Bob", "Bob": "/ Kill"}).hand("Bob") == ["Kill"]


def test_do_over():
    game = night({"Ann": "Do-Over: do over Cat"} | KILLS_BOB)
    assert (game.dead, game.board("Cat"), game.hand("Cat")) == (["Bob"], [], ["Kill", "Single Mark"])


def test_target_cop():
    assert "Bob's board: Broadcast" in night({"Ann": "Target Cop: target cop Bob", "Bob": "Broadcast"}).told("Ann")


def test_track():
    assert "Cat targeted Bob" in night({"Ann": "Track: track Cat"} | KILLS_BOB).told("Ann")


def test_patrol():
    assert "Bob was targeted by Cat." in night({"Ann": "Patrol: patrol Bob"} | KILLS_BOB).told("Ann")


def test_redirect():
    assert night({"Ann": "Redirect: redirect Cat onto Dan"} | KILLS_BOB).dead == ["Dan"]


def test_chi_block():
    assert night({"Ann": "Chi Block: chi block Bob", "Bob": "Explosive"} | KILLS_BOB).dead == ["Bob"]


def test_sap():
    game = night({"Ann": "Sap: sap Bob"}, xp={"Bob": 4})
    assert (game.xp("Ann"), game.xp("Bob")) == (5, 1)


def test_return():
    game = night({"Ann": "Return: Return Kill on Bob", "Bob": "Kill / Kill"})
    assert (game.board("Bob"), game.hand("Bob"), game.xp("Bob")) == (["Single Mark"], ["Kill"], 4)


def test_mixed_blessings():
    game = night({"Ann": "Mixed Blessings: mixed blessings on Bob"}, [20, 2, 5])
    assert (game.board("Bob"), game.hand("Bob")) == (["One-Shot"], ["Kill"])
    assert night({"Ann": "Mixed Blessings: mixed blessings on Bob", "Bob": "Dense"}).hand("Bob") == []


def test_curse():
    game = night({"Ann": "Curse: curse Bob"}, [2])
    assert game.board("Bob") == ["Mercenary"]
    assert game.next_night().xp("Bob") == 1 + 3 + 1
    assert night({"Ann": "Curse: curse Bob", "Bob": "Dense"}, [2]).hand("Bob") == ["Mercenary"]


def test_mulligan():
    game = night({"Ann": "Mulligan: mulligan Bob", "Bob": "/ Scan, Kill"}, [7, 6])
    assert game.hand("Bob") == ["Protect", "Hide"]


def test_power_cop():
    game = night({"Ann": "Power-Cop: power cop Bob for reflexives", "Bob": "Holy, Hardy, Dense / Silent"})
    assert "The reflexives on Bob's board: Holy, Hardy." in game.told("Ann")


def test_santa():
    assert night({"Ann": "Santa: Santa on Bob"}).kinds("Bob") == ["uncommon action"]


def test_copycat():
    assert night({"Ann": "Copycat: copycat Cat onto Dan", "Cat": "Kill, Redirect"}).dead == ["Dan"]
    cards = {"Gus": "Kill: kill Bob", "Fay": "Copycat: copycat Gus onto Dan"}
    assert night(cards, mafia=["Fay", "Gus"]).dead == ["Bob"]


def test_besmirch():
    game = night({"Ann": "Besmirch, Dense / Mole: Besmirch Bob with Mole"})
    assert (game.board("Bob"), game.hand("Ann")) == (["Mole"], ["Mole"])


def test_poison():
    assert night({"Ann": "Poison: poison Bob"}).next_night(Ann="poison Bob").dead == ["Bob"]


def test_blackmail():
    game = night({"Ann": "Blackmail: blackmail Bob"}).vote_out("Cat", "Bob")
    assert game.dead == []
    game.play_through().vote_out("Dan", "Ann").play_through()
    assert game.vote_out("Cat", "Bob").dead == ["Cat", "Dan"]


def test_nerf():
    game = night({"Ann": "Nerf: nerf Scan, on Eve", "Bob": "Scan"}).next_night(Bob="scan Cat", Ann="nerf Scan on Eve")
    assert (game.xp("Bob"), game.state.nerfed) == (1, ["Scan"])


def test_vote_steal():
    game = night({"Ann": "Vote Steal: vote steal Bob"}).vote("Cat", "Bob", "Dan").vote_out("Eve", "Ann")
    assert game.dead == ["Eve"]
    assert game.play_through().vote("Cat", "Bob").vote_out("Dan", "Ann").dead == ["Eve"]


def test_reflect():
    assert night({"Ann": "Reflect: reflect Bob"} | KILLS_BOB).dead == ["Cat"]


def test_kill():
    assert night(KILLS_BOB).dead == ["Bob"]


def test_hide():
    game = night({"Bob": "Hide, Scan: hide"} | KILLS_BOB, xp={"Bob": 1})
    assert (game.dead, game.xp("Bob")) == ([], 1)
    assert "in hiding" in game.play_through().send(Bob="scan Ann").told("Bob")
    assert game.play_through(Cat="kill Bob").vote_out("Dan", "Ann").play_through(Cat="kill Bob").dead == ["Bob", "Dan"]


def test_infect():
    game = night({"Ann": "Infect: infect Bob", "Bob": "Scan"}, [2]).next_night(Bob="scan Cat")
    assert game.next_night().dead == ["Bob"]


def test_recall():
    game = night({"Ann": "Recall: recall Kill, targeting nobody in particular", "Bob": "/ Kill"})
    assert game.hand("Bob") == ["Kill"]
    game.next_night(Ann="recall Kill on Eve")
    assert (game.hand("Bob"), game.xp("Bob")) == ([], 5)


def test_benefactor():
    kinds = night({"Ann": "Benefactor: Benefactor Bob, 2 uncommons"}).kinds("Bob")
    assert [kind.split()[0] for kind in kinds] == ["uncommon", "uncommon"]


def test_pardon():
    game = night({"Ann": "Pardon: pardon Bob"}).vote_out("Bob", "Ann", "Cat", "Dan", "Eve")
    assert game.dead == []
    assert game.play_through().vote_out("Bob", "Ann").dead == ["Bob"]


# Targets.


def test_single_mark():
    assert fruited("Single Mark", "give fruit to Bob and Cat") == ["Bob"]
    assert "reaches" in refusal("Scan", "scan myself")
    assert "reaches" in refusal("Scan", "scan Bob", dead=["Bob"])


def test_second_hand():
    assert fruited("Second Hand", "give fruit to Cat's target", others={"Cat": "Scan: scan Dan"}) == ["Dan"]


def test_split_pair():
    assert fruited("Scan, Split Pair", "give fruit to Bob, scan Cat") == ["Bob"]
    assert "must carry all" in refusal("Scan, Split Pair", "scan Cat")
    assert refusal("Scan, Track, Split Pair", "scan Cat, track Cat")


def test_graveside():
    assert fruited("Graveside", "give fruit to Bob", dead=["Bob"]) == ["Bob"]
    assert "reaches" in refusal("Scan, Graveside", "scan Bob")


def test_wild_shot():
    assert fruited("Wild Shot", "give fruit", [2], dead=["Cat"]) == ["Cat"]


def test_twin_mark():
    assert fruited("Twin Mark", "give fruit to Bob and Cat") == ["Bob", "Cat"]
    assert refusal("Scan, Track, Twin Mark", "scan Bob, track Cat")


def test_one_two():
    assert not refusal("Scan, Track, One-Two", "scan and track Bob")
    assert refusal("Scan, Track, One-Two", "scan Bob, track Cat")
    assert refusal("Scan, One-Two", "scan Bob, scan Bob")


def test_free_pair():
    assert fruited("Free Pair", "give fruit to Bob, give fruit to Bob, give fruit to Cat") == ["Bob", "Bob"]


def test_self_service():
    assert fruited("Self-Service", "give fruit to myself") == ["Ann"]
    assert refusal("Scan, Self-Service", "scan Bob")


def test_stakeout():
    others = {"Cat": "Scan: scan Bob", "Dan": "Scan: scan Bob", "Eve": "Scan: scan Cat"}
    assert fruited("Stakeout", "give fruit to everyone targeting Bob", others=others) == ["Cat", "Dan"]


def test_day_vigil():
    game = CardTable("Day 2", Ann="Steal, Day Vigil", Bob="/ Kill", dead=["Bob"]).send(Ann="steal from Bob")
    assert "New in your hand: Kill" in game.told("Ann")
    assert refusal("Steal, Day Vigil", "steal from Bob", dead=["Bob"])


def test_smokescreen():
    game = night({"Ann": "Kill, Smokescreen: kill Bob, with decoys on Cat and Dan"} | TRACKS_ANN)
    assert game.dead == ["Bob"]
    assert "Ann targeted Bob, Cat, Dan" in game.told("Eve")
    assert refusal("Kill", "decoy on Cat")


def test_scattershot():
    game = night({"Ann": "Kill, Give Fruit, Scattershot: use Kill and Give Fruit"}, [1, 2])
    assert (game.dead, game.of("Cat").fruit) == (["Bob"], 1)


def test_necropolis():
    assert fruited("Necropolis", "give fruit to all the dead", dead=["Bob", "Dan"]) == ["Bob", "Dan"]


def test_high_noon():
    game = CardTable("Day 1", Ann="Kill, High Noon").vote("Cat", "Bob").send(Ann="kill Bob")
    assert "Bob[/b] has been killed" in game.public[-1]
    assert "cannot accept" in game.send(Ann="kill Dan").told("Ann")
    assert game.play_through().dead == ["Bob"]


def test_broadcast():
    assert fruited("Broadcast", "give fruit to everyone", dead=["Bob"]) == ["Cat", "Dan", "Eve", "Fay", "Gus"]
    assert len(night({"Gus": "Kill, Broadcast: kill everyone"}).dead) == 1


def test_free_trio():
    assert fruited("Free Trio", "give fruit to Bob, Cat, Dan and Eve") == ["Bob", "Cat", "Dan"]


def test_long_reach():
    assert fruited("Long Reach", "give fruit to Bob", dead=["Bob"]) == ["Bob"]
    game = night({"Ann": "Holy / Long Reach, Hardy: play Hardy and Long Reach"})
    assert game.board("Ann") == ["Holy", "Long Reach", "Hardy"]


def test_tripwire():
    cards = {"Gus": "Kill, Tripwire: kill everyone targeting me", "Ann": "Scan: scan Gus", "Bob": "Scan: scan Gus"}
    assert night(cards | {"Fay": "Kill: kill Cat"}, mafia=["Fay", "Gus"]).dead == ["Ann", "Bob", "Cat"]


# Reflexives.


def test_bloodthirsty():
    game = CardTable("Day 1", Ann="Bloodthirsty", Bob="Bloodthirsty").vote_out("Cat", "Ann")
    assert (game.xp("Ann"), game.xp("Bob")) == (1, 0)


def test_thrill_seeker():
    game = CardTable("Day 1", Ann="Thrill-seeker", Bob="Thrill-seeker").vote("Ann", "Cat").vote_out("Cat", "Dan", "Eve")
    assert (game.xp("Ann"), game.xp("Bob")) == (2, 0)


def test_power_of_healing():
    assert night({"Ann": "Cleanse, Power of Healing: cleanse Bob", "Cat": "Poison: poison Bob"}).xp("Ann") == 2
    assert night({"Ann": "Protect, Power of Healing: protect Bob"}).xp("Ann") == 1


def test_bounty_hunter():
    assert night({"Ann": "Kill, Bounty-hunter: kill Bob"}).xp("Ann") == 2
    assert night({"Ann": "Kill, Bounty-hunter: kill Bob"} | KILLS_BOB).xp("Ann") == 1
    assert night({"Ann": "Redirect, Bounty-hunter: redirect Cat to Dan"} | KILLS_BOB).xp("Ann") == 2


def test_cheapskate():
    assert night({"Ann": "Kill, Mercenary, Cheapskate: kill Bob"}).dead == ["Bob"]


def test_virtuous():
    assert is_stopped("Virtuous", "Blackmail")
    game = night({"Ann": "Mixed Blessings: mixed blessings on Bob", "Bob": "Virtuous"})
    assert (game.board("Bob"), len(game.hand("Bob"))) == (["Virtuous"], 1)


def test_silent():
    game = night({"Ann": "Scan, Silent: scan Bob", "Cat": "Patrol: patrol Bob"} | TRACKS_ANN)
    assert "Ann targeted No One" in game.told("Eve")
    assert "Bob was targeted by No One" in game.told("Cat")


def test_immovable():
    assert is_stopped("Immovable", "Taunt")
    assert is_stopped("Immovable", "Randomise")
    assert night({"Ann": "Redirect: redirect Cat to Dan", "Cat": "Kill, Immovable: kill Bob"}).dead == ["Bob"]


def test_hasty():
    assert is_stopped("Hasty", "Delay")
    assert night({"Ann": "Copycat: copycat Cat onto Dan", "Cat": "Kill, Hasty"}).dead == []
    assert night({"Bob": "Radiant", "Cat": "Kill, Hasty: kill Bob"}, []).dead == ["Bob"]


def test_holy():
    assert is_stopped("Holy", "Curse")
    assert is_stopped("Holy", "Besmirch")


def test_super_saint():
    assert CardTable("Day 1", Cat="Super-Saint").vote_out("Cat", "Bob", "Ann").dead == ["Ann", "Cat"]


def test_radiant():
    assert night({"Bob": "Radiant"} | KILLS_BOB, [4]).dead == ["Bob", "Dan"]
    assert night({"Bob": "Radiant", "Gus": "Kill: kill Bob"}, [4]).dead == ["Bob"]


def test_hardy():
    assert is_stopped("Hardy", "Sap")
    assert is_stopped("Hardy", "Vote Steal")


def test_circumspect():
    cards = {"Ann": "Poison: poison Cat", "Dan": "Protect: protect Bob"}
    told = night(cards | {"Cat": "Kill, Circumspect: kill Bob"}).told("Cat")
    assert "You are poisoned" in told
    assert "the target was protected" in told
    assert "protected" not in night(cards | KILLS_BOB).told("Cat")


def test_cautious():
    assert CardTable("Day 1", Cat="Super-Saint", Ann="Cautious").vote_out("Cat", "Ann").dead == ["Cat"]


def test_secure():
    assert is_stopped("Secure", "Sap")
    assert is_stopped("Secure", "Steal")
    assert is_stopped("Secure", "Swap", "Scan")


def test_alibi():
    game = night({"Bob": "Kill, Alibi / Protect: play Protect as my alibi", "Ann": "Power-Cop: power-cop Bob, actions"})
    assert "The actions on Bob's board: Protect." in game.told("Ann")
    assert "not on your board" in game.play_through().send(Bob="protect Cat").told("Bob")


def test_grandfathered():
    assert is_stopped("Grandfathered", "Return", "Grandfathered")


def test_prolific():
    game = night({"Ann": "Scan / Prolific, Track: play Prolific for an action slot, and Track"})
    assert {"Scan", "Track"} < set(game.board("Ann"))
    assert "cannot bring" in refusal("/ Prolific", "play Prolific for a flaw slot")


def test_explosive():
    assert night({"Bob": "Explosive"} | KILLS_BOB).dead == ["Bob", "Cat"]
    assert night({"Bob": "Explosive", "Ann": "Protect: protect Cat"} | KILLS_BOB).dead == ["Bob"]


def test_resurrection():
    game = night({"Bob": "Resurrection, Explosive"} | KILLS_BOB)
    assert (game.dead, game.board("Bob"), game.xp("Bob")) == (["Cat"], ["Explosive"], 1)
    assert "Bob[/b] has come back to life" in game.public[-1]
    assert not any("dead players" in pm for pm in game.pms_to("Bob"))
    assert CardTable("Day 1", Gus="Resurrection").vote_out("Gus", "Ann").result is None


def test_double_voter():
    assert CardTable("Day 1", Ann="Double-Voter").vote("Dan", "Bob").vote_out("Cat", "Ann").dead == ["Cat"]


def test_immune():
    assert is_stopped("Immune", "Poison")
    assert is_stopped("Immune", "Infect")


# Flaws.


def test_insidious():
    assert CardTable("Day 1", Ann="Insidious").play_through().xp("Ann") == 1
    assert "Insidious stops you" in refusal("Insidious", "buy a Job Lot", xp={"Ann": 9})


def test_hardcore():
    assert night({"Ann": "Protect: protect Bob", "Bob": "Hardcore"} | KILLS_BOB).dead == ["Bob"]


def test_filthy():
    assert night({"Ann": "Cleanse: cleanse Bob", "Bob": "Filthy"}).board("Bob") == ["Filthy"]


def test_dense():
    assert night({"Ann": "Dense"}).xp("Ann") == 0


def test_minimalist():
    game = night({"Ann": "Steal, Minimalist: steal from Bob", "Bob": "Minimalist / Kill"}, [1])
    assert (game.hand("Ann"), game.hand("Cat")) == ([], ["Kill"])


def test_mole():
    assert CardTable("Day 1", Ann="Mole").play_through().xp("Gus") == 1


def test_simple():
    assert night({"Ann": "Sap / Simple: play Simple for xp, sap Bob"}, xp={"Bob": 4}).xp("Ann") == 1


def test_sentimental():
    assert "Sentimental stops you" in refusal("Sentimental / Scan", "give Scan to Bob")


def test_basic():
    game = night({"Ann": "Santa: santa Bob", "Bob": "Basic"}, [1, 7])
    assert game.hand("Bob") == ["Protect"]
    game = night({"Bob": "Basic: buy a standard pack"}, [22, 1, 1, 1, 1, 7, 2, 1, 1, 3], xp={"Bob": 5})
    assert game.hand("Bob")[4:] == ["Protect", "Track", "Steal"]


def test_generous():
    assert night({"Ann": "Generous / Kill"}, [2]).hand("Cat") == ["Kill"]


def test_mercenary():
    assert night({"Ann": "Kill, Mercenary: kill Bob"}).dead == []
    game = night({"Ann": "Kill, Mercenary: kill Bob"}, xp={"Ann": 1})
    assert (game.dead, game.xp("Ann")) == (["Bob"], 1)


def test_blinkered():
    assert fruited("Broadcast, Blinkered", "give fruit to everyone", [3]) == ["Dan"]
    assert "Blinkered holds" in refusal("Scan, Twin Mark, Blinkered", "scan Bob and Cat")


def test_pariah():
    assert CardTable("Day 1", Ann="Pariah").vote_out("Bob", "Ann").dead == []


def test_unreliable():
    assert [night({"Ann": "Kill, Unreliable: kill Bob"}, [roll]).dead for roll in (1, 2)] == [[], ["Bob"]]
    assert night({"Bob": "Explosive, Unreliable"} | KILLS_BOB, [1]).dead == ["Bob"]


def test_magnetic():
    assert [fruited("Magnetic", "give fruit to Bob", [roll]) for roll in (1, 2)] == [["Ann"], ["Bob"]]


def test_lover():
    assert night({"Ann": "/ Lover: play Lover"} | KILLS_BOB, [1]).dead == ["Ann", "Bob"]
    assert night({"Bob": "/ Lover: play Lover"} | KILLS_BOB, [1]).dead == ["Bob"]


def test_one_shot():
    game = night({"Ann": "Kill, One-Shot: kill Bob"})
    assert (game.dead, game.board("Ann")) == (["Bob"], ["One-Shot", "Single Mark"])


def test_intermittent():
    game = night({"Ann": "Kill, Intermittent: kill Bob"})
    assert game.dead == []
    assert game.next_night(Ann="kill Bob").dead == ["Bob"]


def test_fragile():
    cards = {"Bob": "Fragile", "Gus": "Pardon: pardon Bob"}
    assert night(cards).dead == ["Bob"]
    assert night({"Fay": "Kill: kill Cat"} | cards, mafia=["Fay", "Gus"]).dead == ["Cat"]


def test_guilty_conscience():
    assert CardTable("Day 1", Ann="Guilty Conscience").vote_out("Bob", "Ann").dead == ["Ann", "Bob"]
    assert CardTable("Day 1", Ann="Guilty Conscience").vote_out("Gus", "Ann").dead == ["Gus"]
