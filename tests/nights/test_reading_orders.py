import json
import random

import pytest
import tomlkit
from click.testing import CliRunner

from tests.nights.table import game_of, labelled, night, night_after, reading_of
from threadmod.cli.resolve import resolve
from threadmod.errors import Problem

PMS = labelled("pms.txt")


@pytest.mark.long
def test_a_sample_of_the_pms_is_not_misread():
    assert [pm for role, pm, meant in PMS[::25] if reading_of(role, pm) not in (meant, "ask")] == []


@pytest.mark.long
def test_no_pm_is_misread_and_few_are_asked_about():
    missed = {pm: reading for role, pm, meant in PMS if (reading := reading_of(role, pm)) != meant}
    assert {pm: reading for pm, reading in missed.items() if reading != "ask"} == {}
    assert len(missed) <= 0.05 * len(PMS)


@pytest.mark.long
def test_what_only_looks_like_an_order_is_asked_about():
    assert [pm for role, pm in labelled("traps.txt") if reading_of(role, pm) != "ask"] == []


def test_a_rare_second_thought_is_at_least_quoted_in_the_receipt():
    nights = {pm: night_after(role, pm) for role, pm in labelled("rare_traps.txt")}
    assert [pm for pm, each in nights.items() if not (each.questions() or each.said["receipt 0"].view["unread"])] == []


@pytest.mark.long
def test_no_order_survives_an_afterthought_that_is_not_understood():
    rng = random.Random(1)
    afterthoughts = ["Or not.", "Belay that.", "If the moon is full.", "Not until tomorrow.", "Marsh Warbler, rather."]
    orders = [(role, pm, meant) for role, pm, meant in PMS if meant.endswith(("Thistle", "Ondine"))]
    for role, pm, meant in rng.sample(orders, 60):
        changed = f"{pm}\n{rng.choice(afterthoughts)}"
        assert reading_of(role, changed) != meant, changed


def test_same_as_last_night_repeats_the_senders_own_order():
    game = game_of({"Ann": "Doctor", "Bob": "Goon"} | dict.fromkeys(("Cyril", "Dot", "Edna"), "Vanilla Townie"))
    assert game.close()
    game.pm("Ann", "Protect Cyril")
    assert game.close()
    assert game.close()
    game.pm("Ann", "Same as last night, please.")
    assert [(order.actor, order.targets) for order in game.phase.book.orders()] == [(0, (2,))]
    assert reading_of("Doctor", "Same as last night, please.") == "ask"


@pytest.mark.long
def test_the_reference_nights(shared, tmp_path):
    for line in (shared / "rules/jk9.nights.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        path = tmp_path / "night.toml"
        path.write_text(tomlkit.dumps({key: case[key] for key in ("ruleset", "players", "messages")}))
        report = json.loads(CliRunner().invoke(resolve, [str(path), "--json"]).stdout)
        assert (set(report["deaths"]), set(report["asked"])) == (set(case["deaths"]), set(case["asked"])), case["id"]
        assert all(text in report["results"][name] for name, text in case.get("results", {}).items())


@pytest.mark.parametrize(
    ("subject", "body", "reading"),
    [
        ("Kill Thistle", "see subject", "kill Thistle"),
        ("Re: Kill Thistle", "thanks", "nothing"),
        ("Kill Thistle", "Make that Ondine", "kill Ondine"),
        ("Night 3 action", "Kill Thistle", "ask"),
        ("Roleblock", "Ondine", "block Ondine"),
    ],
)
def test_the_subject_helps_unless_it_is_a_reply(subject, body, reading):
    assert reading_of("JOAT", body, subject=subject) == reading


@pytest.mark.parametrize(
    ("post", "reading"),
    [
        ("I think we should kill Thistle, she is onto us", "nothing"),
        ("let's kill Thistle", "nothing"),
        ("Thistle", "nothing"),
        ("kill Thistle?", "nothing"),
        ("Fine, you win.\n[b]Rook kills Ondine[/b]\nThistle can wait.", "Rook>kill Ondine"),
        ("Kill: Thistle", "kill Thistle"),
    ],
)
def test_talk_in_the_mafia_chat_is_not_an_order(post, reading):
    assert reading_of("Goon", post, chat="Mafia") == reading


def test_a_pm_past_the_limit_is_put_to_the_moderator():
    assert reading_of("Vigilante", "shoot Thistle " * 5000) == "ask"
    assert reading_of("Vigilante", "shoot Thistle. " * 61) == "ask"


@pytest.mark.long
def test_scrambled_pms_never_raise():
    rng = random.Random(1)
    words = [word for _, pm, _ in PMS for word in pm.split(" ")] + ["\ue000", "İ", "[b]", "[/b]", "\n", "?"]
    for _ in range(300):
        assert reading_of(rng.choice(PMS)[0], " ".join(rng.choices(words, k=rng.randint(0, 14))))


def test_a_night_file_names_what_is_wrong():
    with pytest.raises(Problem, match=r"players: .*Did you mean Doctor"):
        night({"Ann": "Docter"}, {})
    with pytest.raises(Problem, match="messages: No player is called 'Zed'"):
        night({"Ann": "Doctor"}, {"Zed": "hi"})


@pytest.mark.parametrize("pm", ["Saving my powers.", "Swap Cyril and Dot. No kill from me, Bob has that covered."])
def test_a_mafioso_who_leaves_the_kill_to_a_partner_does_not_cancel_it(pm):
    roles = {"Ann": "Bus Driver", "Bob": "Goon", "Cyril": "Vanilla", "Dot": "Vanilla", "Edna": "Vanilla"}
    assert night(roles, {"Bob": "Kill Edna", "Ann": pm})["deaths"] == ["Edna"]
