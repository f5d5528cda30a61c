import pytest

from threadmod.forums.errors import NeedsModerator, Unavailable
from threadmod.forums.html import TOO_DEEP, inner_html, parse_page, read_form, text_of


def page(body):
    return parse_page(f'<html><body><div id="forum">{body}</div></body></html>', "#forum")


def test_a_page_that_was_cut_short_is_an_outage():
    with pytest.raises(Unavailable, match="cut short"):
        parse_page('<html><body><div id="forum">Vote: Al', "#forum")


def test_a_challenge_is_recognised_only_on_a_foreign_page():
    with pytest.raises(NeedsModerator):
        parse_page("<html><title>Just a moment...</title></html>", "#forum")
    with pytest.raises(Unavailable, match="Parked"):
        parse_page("<html><title>Parked</title></html>", "#forum")
    assert text_of(page("Just a moment... captcha").css_first("#forum")) == "Just a moment... captcha"


def test_an_absurdly_nested_post_loses_only_its_depths():
    deep = "<blockquote>" * 20_000 + "quoted vote" + "</blockquote>" * 20_000
    first, second = page(f'<div class="post">{deep}real vote</div><div class="post"><b>next</b></div>').css(".post")
    assert text_of(first) == f"{TOO_DEEP}real vote"
    assert inner_html(second) == "<b>next</b>"


def test_nesting_that_never_ends_is_refused():
    with pytest.raises(Unavailable, match="nested"):
        parse_page('<div id="forum">' + "<div>" * 20_000 + "</html>", "#forum")


def test_a_form_holds_what_a_browser_would_send():
    controls = """<input type="hidden" name="lock" value="0"><input type="checkbox" name="lock" value="1" checked>
        <input type="checkbox" name="notify"><input name="off" disabled><input type="submit" name="preview">
        <select name="icon"><option value="a"><option value="b" selected></select>
        <textarea name="text">&lt;</textarea>"""
    form = read_form(page(f'<form action="?a=1&amp;b=2">{controls}</form>').css_first("form"))
    assert (form.action, form.get("lock"), form.get("notify")) == ("?a=1&b=2", "1", None)
    assert form.filled({"lock": None, "new": "x"}) == [("icon", "b"), ("text", "<"), ("new", "x")]
