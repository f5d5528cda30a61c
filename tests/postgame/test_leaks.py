import pytest

from tests.postgame import tables
from tests.postgame.tables import EXAMPLES, day_one, hammer, play_example
from tests.rig import ROLES, Rig
from threadmod.clerk import leaks
from threadmod.desk import review
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.store import outbox

CHAT = "https://chat.example.test/invite/Qx7pL2"


def role_pm(rig, name):
    [draft] = outbox.where(rig.game.db, "kind = 'role' AND slot = ?", rig.game.roster.find(name))
    return draft.body


@pytest.fixture(scope="module")
def day_two(tmp_path_factory):
    """Dee, a Goon, was eliminated and Gus, a Townie, killed. Ann has found out the other Goon, Cy."""
    with Rig(tmp_path_factory.mktemp("leaks")) as rig:
        tables.day_two(rig, deal=ROLES | {"Dee": "Goon"})
        path = rig.game.file.path
        path.write_text(f'{path.read_text()}\n[chats]\nMafia = "{CHAT}"\n')
        rig.game = rig.desk.game()
        assert rig.game.phase.plan.name == "Day 2"
        yield rig


@pytest.mark.parametrize(
    "text",
    [
        "By the way, Cy is not Town.",
        "[quote][i]CY[/i]  is\nNOT to[b]wn[/b]!!![/quote]",
        "C&#121; is n\u200bot Ｔｏｗｎ",
        "[list][li]Cy is[/li][li]not Town[/li][/list]",
        "[spoiler=Cy is not Town]Nothing here.[/spoiler]",
    ],
)
def test_a_result_is_found_however_it_is_formatted(day_two, text):
    assert leaks.warnings(day_two.game, text) == ["“cy is not town” is also in a result to Ann."]


def test_part_of_a_living_players_role_pm_is_found(day_two):
    [warning] = leaks.warnings(day_two.game, "Someone may protect another player from one kill, I hear.")
    assert "the role PM to Bob" in warning
    assert leaks.warnings(day_two.game, role_pm(day_two, "Eve"))


def test_a_dead_players_role_pm_may_be_posted_though_the_living_share_its_words(day_two):
    assert leaks.warnings(day_two.game, role_pm(day_two, "Gus")) == []


def test_a_dead_goons_role_pm_still_gives_away_the_partner_and_the_chat(day_two):
    link, partner = leaks.warnings(day_two.game, role_pm(day_two, "Dee"))
    assert "Mafia chat" in link
    assert partner == "“your partner is cy” is also in the role PM to Dee."


@pytest.mark.parametrize(
    "text", [CHAT, f"[url={CHAT}]here[/url]", "CHAT.example.test/invite/[b]Qx7pL2[/b]/", "Talk at [chat=Mafia]"]
)
def test_a_chat_link_is_found(day_two, text):
    assert leaks.warnings(day_two.game, text) == ["It links to the Mafia chat, which is private."]


def test_ordinary_words_and_other_links_pass(day_two):
    text = "Cy is on holiday, and the Town is quiet. See https://chat.example.test/invite/Other. " + "[b]x " * 15_000
    assert leaks.warnings(day_two.game, text) == []


@pytest.mark.long
def test_a_private_topic_is_found_by_its_number_or_one_of_its_posts(tmp_path):
    with Rig(tmp_path, "mafiascum") as rig:
        for name in ("Mod", "Cy"):
            rig.stage.member(name)
        topic = rig.board.start_topic("Mod", "Den", "Plot here.")
        day_one(rig)
        rig.game.db.insert("topics", game=rig.game.name, topic=topic, chat="Den")
        post = rig.board.post(topic, "Cy", "Tonight.")
        rig.poll()
        for text in (f"{rig.forum.site.url}viewtopic.php?f=9&t={topic}&start=25", f"[post=#{post.id}]this[/post]"):
            assert leaks.warnings(rig.game, text) == ["It links to the Den chat, which is private."]
        assert leaks.warnings(rig.game, rig.game.link("topic", topic=rig.game.topic)) == []


@pytest.mark.long
def test_a_flip_may_quote_its_role_pm_before_the_night_has_opened(tmp_path):
    with Rig(tmp_path) as rig:
        day_one(rig)
        assert leaks.warnings(rig.game, role_pm(rig, "Ann"))
        hammer(rig, "Ann")
        assert (rig.game.phase.plan.name, rig.game.phase.opened) == ("Night 1", None)
        assert leaks.warnings(rig.game, role_pm(rig, "Ann")) == []
        assert leaks.warnings(rig.game, role_pm(rig, "Bob"))


def test_no_flip_or_count_so_far_raised_an_alarm(day_two):
    posted = [draft for draft in outbox.where(day_two.game.db, "status = 'sent'") if draft.public]
    assert len(posted) > 3 and not any(draft.warnings for draft in posted)


@pytest.mark.long
@pytest.mark.parametrize("site", ["bay12", "mafiascum"])
@pytest.mark.parametrize("ruleset", EXAMPLES)
def test_no_shipped_post_raises_an_alarm(tmp_path, ruleset, site):
    checked = {}

    def check(game):
        for draft in outbox.pending(game.db, game.name):
            if draft.public:
                checked[draft.serial, draft.subject] = [*draft.warnings, *leaks.warnings(game, draft.body)]

    with Rig(tmp_path, site) as rig:
        play_example(rig, ruleset, on_review=check, seed=site)
    assert len(checked) > 4
    assert {draft: warnings for draft, warnings in checked.items() if warnings} == {}


@pytest.mark.long
def test_the_rules_post_may_share_words_with_role_pms_until_it_is_rejected(tmp_path):
    with Rig(tmp_path) as rig:
        game = rig.stage.start(load_game_file(shipped("examples") / "jk9.toml"), "demo")
        [rules] = outbox.where(game.db, "subject = 'The rules'")
        assert leaks.warnings(game, f"Welcome, all!\n{rules.body}") == []
        assert len(leaks.warnings(game, f"{rules.body}\nYour partner is Ironwood.")) == 1
        review.reject(rig.desk, rules.serial)
        assert leaks.warnings(game, rules.body)
