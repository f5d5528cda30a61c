"""Whole games on the practice forum, from the file that `threadmod new` writes, with no draft edited.

Run with -s to read everything that was sent.
"""

import re
import tomllib

import pytest
from click.testing import CliRunner

from tests.rig import Rig
from threadmod.cli import threadmod
from threadmod.desk import correcting, review, sheet
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.reading.markup import read_bbcode

pytestmark = pytest.mark.long

NINE = ["Alder", "Birdsong", "Cinder Fox", "dunmore", "Elspeth", "Fennel88", "Gorse", "Hazel Wren", "Ironwood"]
UNFINISHED = re.compile(
    r"ask the moderator|to be announced|a while|dies by|\[(?:deadline|time left|chat=|secret)|\bNone\b"
)


def start_from_new(rig, players, edit, *flags):
    site, folder = rig.forum.site.name, rig.folder / "written"
    arguments = ["new", "1", "--site", site, "--state", str(folder), "--title", "Millbrook", "--account", "Mod"]
    CliRunner().invoke(threadmod, [*arguments, "--players", ",".join(players), *flags], catch_exceptions=False)
    path = folder / "games/millbrook.toml"
    path.write_text(edit(path.read_text()))
    rig.game = rig.stage.start(load_game_file(path), "seed")
    rig.send_all()
    for player in players:
        rig.pm(player, "Confirm", subject="Re: Millbrook: Your role")
    rig.send_all()


def assert_nothing_needs_editing(rig, players):
    pms = [(name, pm) for name in players for pm in rig.inbox(name)]
    for name, each in [*(("the thread", post) for post in rig.posted), *pms]:
        print(f"===== {each.subject} (to {name})\n{each.bbcode}\n")
    for each in [*rig.posted, *(pm for _, pm in pms)]:
        assert not UNFINISHED.search(each.bbcode), each.bbcode
        assert not re.search(r"\[/|\[[a-z]+=", read_bbcode(each.bbcode).plain), each.bbcode
    assert all(rig.game.link("topic", topic=rig.game.topic) in pm.bbcode for _, pm in pms)
    assert rig.game.record.result
    assert [draft.subject for draft in rig.drafts if draft.action != "members"] == []


def test_a_newbie_game_on_mafiascum(tmp_path):
    with Rig(tmp_path, "mafiascum") as rig:
        start_from_new(
            rig,
            NINE,
            lambda text: re.sub(r"(?m)^(\[rules\].*)$", r'\1\nsetup = "NewD3"', text),
        )
        names = [*NINE]

        def living(side=None):
            roles = rig.game.file.rules.load_state(rig.game.phase.state).roles()
            return [names[slot] for slot in rig.game.phase.living if side in (None, roles[slot].side)]

        def eliminate(target):
            for voter in living()[: len(living()) // 2 + 1]:
                rig.vote(voter, target)
            rig.send_all()

        rig.post(living("town")[0], "V/LA until Friday")
        leaver = living("mafia")[0]
        rig.wait(hours=30)
        for voter in living()[:3]:
            rig.vote(voter, living("town")[-1])
        for player in set(living()) - {leaver}:
            rig.post(player, "Reading.")
        rig.wait(hours=8)
        rig.send_all()
        rig.rule("count")
        rig.send_all()
        rig.rule("replace", leaver, rig.stage.member("Juniper"))
        names[names.index(leaver)] = "Juniper"
        rig.rule("deadline", "2027-01-07 12:00")
        rig.send_all()
        rig.wait(hours=12)
        rig.send_all()
        eliminate(living("mafia")[1])
        rig.pm("Juniper", f"Kill {living('town')[-1]}")
        for player in living("town")[:-1]:
            rig.pm(player, "I target Juniper")
        rig.send_all()
        rig.pass_the_deadline()
        rig.send_all()
        eliminate("Juniper")

        assert_nothing_needs_editing(rig, [*NINE, "Juniper"])
        thread = "\n".join(post.bbcode for post in rig.posted)
        for words in ("Days last 10 days", "is V/LA until", "been prodded", "ends in about", "'s role PM]", "topics"):
            assert words in thread
        assert "Juniper" not in "".join(re.findall(r"(?s)role PM\].*?\[/spoiler\]", thread)[:1])


def test_a_game_of_prose_roles_on_bay12(tmp_path):
    example = (shipped("examples") / "prose-roles.toml").read_text(encoding="utf-8")
    players, pms = tomllib.loads(example)["players"], tomllib.loads(example)["rules"]["role_pms"]

    def paste(text):
        for name, pm in pms.items():
            text = text.replace(f"\"{name}\" = '''\n", f"\"{name}\" = '''\n{pm}")
        return re.sub(r"\[rules\.cast\].*", lambda _: re.search(r"(?s)\[rules\.cast\].*?\n\n", example)[0], text)

    def end_day(target):
        for voter in ("Alder", "Elspeth"):
            rig.vote(voter, target)
        rig.post("Alder", "[b]Extend[/b]")
        rig.wait(hours=50)
        rig.send_all()
        rig.pass_the_deadline()
        review.answer(rig.desk, rig.questions[0].serial, "out")
        rig.send_all()

    with Rig(tmp_path, "bay12") as rig:
        start_from_new(rig, players, paste, "--prose-roles")
        end_day("Birdsong")
        sent = {
            "Alder": "True Up on the fox, please",
            "Cinder Fox": "Bore dunmore\nIf I can't, rest.",
            "dunmore": "oil Els",
        }
        for player, words in sent.items():
            rig.pm(player, words, subject="Re: Millbrook: Your role")
        rig.pass_the_deadline()
        rig.send_all()
        assert {line.player: line.sent[0].words.text for line in sheet.sheet_of(rig.game).lines if line.sent} == sent
        for verb, *words in (
            ("kill", "dunmore"),
            ("result", "Alder", "The bubble slides [i]hard[/i] to one side."),
            ("result", "Alder", "You hear a whirring."),
            ("counter", "Cinder Fox", "charges", "-1"),
            ("weight", "Elspeth", "2", "shown"),
        ):
            correcting.rule_on_sheet(rig.desk, rig.game.name, verb, words)
        rig.send_all()
        end_day("Cinder Fox")
        review.answer(rig.desk, rig.questions[0].serial, "Town wins")
        rig.send_all()

        assert_nothing_needs_editing(rig, players)
        thread = "\n".join(post.bbcode for post in rig.posted)
        assert "Weekends do not count" in thread and "Clamp" in thread and "electric" not in thread


def test_the_roles_line_that_new_offers_is_dealt(tmp_path):
    with Rig(tmp_path, "mafiascum") as rig:
        start_from_new(rig, NINE[:5], lambda text: re.sub(r"# roles = \[\]  # Like (\[.*\]).*", r"roles = \1", text))
        assert sum("2-Shot Cop" in rig.inbox(name)[0].bbcode for name in NINE[:5]) == 1
