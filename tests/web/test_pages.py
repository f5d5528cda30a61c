import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.postgame.tables import day_one, hammer
from tests.rig import PLAYERS, ROLES
from tests.web.phone import Phone, at_a_glance
from threadmod.desk import review
from threadmod.errors import Problem
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.store import outbox
from threadmod.web.guard import read_proxy_host, token_for


@pytest.fixture
def count(rig):
    """The only draft in the queue."""
    day_one(rig)
    rig.rule("count")
    [draft] = rig.drafts
    return draft


def status(rig, draft):
    return outbox.get(rig.desk.db, draft.serial).status


@pytest.mark.long
def test_a_hammer_is_previewed_and_approved(rig, phone):
    day_one(rig)
    hammer(rig, "Dee")
    page = phone.open()
    assert "That is the hammer" in page.css_first(".post").text()
    assert phone.press(page, "Approve").status_code == 303
    rig.poll()
    assert "That is the hammer" in rig.posted[-1].bbcode


@pytest.mark.long
def test_an_edit_is_previewed_as_text_and_goes_out_once_approved(rig, phone, count):
    body = '[color=blue]Zoë[/color]\r\n<script>x</script> <span style="top:0"> [url=javascript:x]y[/url]'
    phone.press(phone.open(f"/drafts/{count.serial}/edit"), "Save", body=body)
    page = phone.open()
    assert '<script>x</script> <span style="top:0">' in page.css_first(".post").text()
    assert not page.css("script, [style], a[href^=javascript]")
    assert ".look-0 { color: blue; }" in page.css_first("style").text()
    phone.press(page, "Approve")
    rig.poll()
    assert rig.posted[-1].bbcode.startswith("[color=blue]Zoë[/color]")


@pytest.mark.long
def test_approval_is_of_the_version_shown_and_a_refused_edit_is_handed_back(rig, phone, count):
    queue, editor = phone.open(), phone.open(f"/drafts/{count.serial}/edit")
    review.edit(rig.desk, count.serial, "Changed in the terminal.")
    assert phone.press(queue, "Approve").status_code == 409
    refused = phone.press(editor, "Save", body="My long </textarea> story")
    assert LexborHTMLParser(refused.text).css_first("textarea").text() == "My long </textarea> story"
    assert [(draft.status, draft.body) for draft in rig.drafts] == [("draft", "Changed in the terminal.")]


@pytest.mark.long
def test_an_edit_that_leaks_is_approved_only_past_its_warning(rig, phone, count):
    phone.press(phone.open(f"/drafts/{count.serial}/edit"), "Save", body="Your role is Town Cop.")
    page = phone.open()
    assert "the role PM to Ann" in page.text()
    assert not re.search("Approve|to Ann", at_a_glance(page))


@pytest.mark.long
def test_a_stale_page_cannot_resend_a_draft_whose_reply_was_lost(rig, phone, count):
    stale = phone.open()
    outbox.change(rig.desk.db, count, status="unknown", error="The reply was lost.")
    assert phone.press(stale, "Approve").status_code == 409
    assert "The reply was lost." in at_a_glance(phone.open())
    phone.press(phone.open(), "It is on the forum")
    assert status(rig, count) == "sent"


@pytest.mark.long
@pytest.mark.parametrize(("button", "becomes"), [("Send again", "approved"), ("Reject", "rejected")])
def test_a_failed_draft_is_sent_again_or_rejected(rig, phone, count, button, becomes):
    outbox.change(rig.desk.db, count, status="failed", error="The topic is locked.")
    phone.press(phone.open(), button)
    assert status(rig, count) == becomes


@pytest.mark.long
def test_approving_all_takes_what_was_shown_without_a_warning_or_nothing(rig, phone):
    rig.start()
    warned, edited, *_ = rig.drafts
    outbox.change(rig.desk.db, warned, warnings=["Look at this."])
    stale = phone.open()
    review.edit(rig.desk, edited.serial, "Other words.")
    before = rig.drafts
    assert phone.press(stale, "Approve all").status_code == 409
    assert rig.drafts == before
    phone.press(phone.open(), "Approve all")
    assert [draft.serial for draft in rig.drafts] == [warned.serial]


def test_secrets_are_hidden_until_asked_for(rig, phone):
    rig.start(rules={"deal": ROLES})
    rig.game.note("pm", "Cy asks about the Goon", "May I kill Ann?")
    for path in ("/", "/questions"):
        assert not re.search("Cop|Goon|to Ann", at_a_glance(phone.open(path)))
    for path in ("/games", "/games/game"):
        assert not re.search("Cop|Goon", phone.open(path).html)
    assert re.search("Cop.*May I kill", at_a_glance(phone.open("/?private=shown")), re.DOTALL)
    assert "Ann: Town Cop" in at_a_glance(phone.open("/games/game/secrets"))
    assert phone.press(phone.open("/?private=shown"), "Dismiss").location == "/?private=shown"
    assert "May I kill" not in phone.open().html


@pytest.mark.long
@pytest.mark.parametrize(
    "answer", [{"label": "Dee", "remember": "on"}, {"label": "Answer", "words": "Dee", "remember": "on"}]
)
def test_a_question_is_answered_by_a_choice_or_in_words(rig, phone, answer):
    day_one(rig)
    rig.post("Ann", "<img src=x> [color=red]Vote: Sparkles[/color]")
    rig.poll()
    page = phone.open("/questions")
    assert len(page.css("main form")) == 1, "or the tick would not go with a typed answer"
    assert page.css_first(".is-red").text() == "Vote: Sparkles" and not page.css("img")
    assert phone.press(page, **answer).status_code == 303
    assert "Dee (1): Ann" in phone.open("/games/game").text()
    assert list(rig.game.roster.aliases) == ["Sparkles"]
    assert phone.press(page, **answer).status_code == 409


@pytest.mark.long
def test_a_question_about_a_pm_is_folded(rig, phone):
    day_one(rig)
    hammer(rig, "Dee")
    rig.send_all()
    rig.pm("Ann", "Investigate Sparkles")
    rig.poll()
    assert "Sparkles" in phone.open("/questions").text()
    assert not re.search("Sparkles|Ann", at_a_glance(phone.open("/questions")))


@pytest.mark.long
def test_the_hedge_map_is_shown(rig, phone):
    rig.game = rig.stage.start(load_game_file(shipped("examples") / "hedge.toml"), "seed")
    rig.start()
    assert phone.client.get("/games/game/map").status_code == 404
    picture = phone.client.get(phone.open("/games/hedge/map").css_first("img").attributes["src"])
    assert picture.mimetype == "image/png" and picture.data.startswith(b"\x89PNG")


@pytest.mark.long
def test_nothing_is_shown_or_done_without_the_token(rig, phone, count):
    page, stranger = phone.open(), phone.client.application.test_client()
    for rule in stranger.application.url_map.iter_rules():
        if rule.endpoint != "static":
            path = re.sub("<.*>", "1", rule.rule)
            response = stranger.post(path) if "POST" in rule.methods else stranger.get(path)
            assert response.status_code == 403 and not any(name in response.text for name in PLAYERS)
    assert stranger.get("/?token=wröng").status_code == 403
    phone.client = stranger
    assert phone.press(page, "Approve").status_code == 403
    assert status(rig, count) == "draft"
    cookie = stranger.post("/", data={"token": f" http://127.0.0.1:8612/?token={phone.token} "}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and phone.token not in cookie
    assert phone.press(page, "Approve").status_code == 303


@pytest.mark.long
def test_other_sites_and_host_names_are_refused(rig, phone, count):
    page = phone.open()
    for headers in (
        {"Origin": "https://other.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:81"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert phone.press(page, "Approve", headers).status_code == 403
        assert phone.client.get("/", headers=headers).status_code == 403
    assert phone.press(page, "Approve", key="guess").status_code == 403
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:80"):
        assert phone.client.get(f"/?token={phone.token}", headers={"Host": host}).status_code == 400
    assert status(rig, count) == "draft"
    policy = phone.client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


def test_a_named_proxy_is_served_with_a_secure_cookie(rig):
    phone = Phone(rig, proxy_host=read_proxy_host("https://Mod.Example.test/"))

    def sign_in(origin):
        headers = {"Host": "mod.example.test", "Origin": origin}
        return phone.client.post("/", data={"token": phone.token}, headers=headers)

    assert "Secure" in sign_in("https://mod.example.test").headers["Set-Cookie"]
    assert sign_in("http://mod.example.test").status_code == 403


def test_bad_requests_get_an_explanation(phone):
    key = phone.client.application.jinja_env.globals["form_key"]
    for shown in ([], "x", "9" * 30, "7 1 draft 0"):
        assert phone.client.post("/drafts/approve", data={"key": key, "shown": shown}).status_code == 400
    assert phone.client.post("/drafts/edit", data={"key": key, "body": "x" * 1_000_001}).status_code == 413
    assert "There is no draft 7" in phone.client.get("/drafts/7/edit").text
    for path in ("/games/none", f"/drafts/{'9' * 30}/edit", "/drafts/7/picture.png"):
        assert phone.client.get(path).status_code == 404


def test_the_token_lasts_and_is_its_owners_alone(tmp_path):
    assert token_for(tmp_path) == token_for(tmp_path) != token_for(tmp_path / "other")
    (tmp_path / "web-token").chmod(0o644)
    with pytest.raises(Problem, match="others can read"):
        token_for(tmp_path)


@pytest.mark.long
def test_going_back_does_not_show_what_has_been_hidden(rig):
    rig.start(rules={"deal": ROLES})
    for path, hide, show in (("/games/game/secrets", "Hide", "Show secrets"), ("/?private=shown", "Fold", "Unfold")):
        phone = Phone(rig)
        assert "Cop" in at_a_glance(phone.open(path))
        phone.follow(phone.open(path), hide)
        assert "Cop" not in at_a_glance(phone.open(path))
        assert "Cop" in at_a_glance(phone.follow(phone.open(path), show))


def test_a_link_from_another_site_leads_to_a_page_that_shows_nothing(rig, phone, count):
    response = phone.client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert response.status_code == 403 and not any(name in response.text for name in PLAYERS)
    assert count.subject in phone.follow(LexborHTMLParser(response.text), "Open the queue").text()


@pytest.mark.long
def test_a_folded_draft_says_whose_it_is_only_if_that_gives_nothing_away(rig, phone):
    rig.start(rules={"deal": ROLES})
    assert all(f"{name}'s role PM" in at_a_glance(phone.open()) for name in PLAYERS)
    for draft in rig.drafts:
        if draft.kind == "role":
            review.mark_sent(rig.desk, draft.serial)
    rig.send_all()
    rig.rule("role", "Eve", "Cop")
    rig.rule("result", "Ann", "Bob is town.")
    [*_, role, result] = [card.css_first("summary").text().split()[:3] for card in phone.open().css("[id^=draft]")]
    assert (role, result[:2]) == (["A", "role", "PM"], ["A", "result"])


@pytest.mark.long
def test_a_broken_count_template_leaves_pause_within_reach(rig, phone):
    folder = rig.folder / "templates" / "daynight"
    folder.mkdir(parents=True)
    day_one(rig, templates="templates")
    (folder / "count.j2").write_text("{{ no_such_thing }}")
    page = phone.open("/games/game")
    assert "The count cannot be shown" in at_a_glance(page)
    phone.press(page, "Pause")
    assert rig.game.record.paused
