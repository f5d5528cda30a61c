import stat
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from threadmod.clock import FastClock
from threadmod.forums.errors import NeedsModerator, ReplyLost, TooSoon, Unavailable
from threadmod.forums.session import MAX_PAGE_BYTES, Pace, Session
from threadmod.sites import Site

SITE = Site(name="test", software="smf", url="http://forum.test/smf", charset="cp1252")
PAGE = "http://forum.test/smf/page"


@pytest.fixture
def clock():
    return FastClock(datetime(2027, 1, 5, tzinfo=UTC))


@pytest.fixture
def session(clock):
    return Session(SITE, clock)


def test_requests_of_two_accounts_are_kept_apart_and_say_who_sends_them(respx_mock, clock):
    route = respx_mock.get(PAGE).respond(200)
    pace = Pace(clock, 2)
    for _ in range(3):
        Session(SITE, clock, pace=pace).get("page")
    assert clock.monotonic() == 4
    assert route.calls.last.request.headers["User-Agent"].startswith("threadmod/")


def test_text_goes_both_ways_in_the_sites_charset(respx_mock, session):
    route = respx_mock.post(PAGE).respond(200, content=b"\x93Zo\xeb\x94 \x81")
    assert session.post("page", [("message", "ë 雪&")]).text == "“Zoë” \ufffd"
    assert route.calls.last.request.content == b"message=%EB+%26%2338634%3B%26"


def test_a_read_is_tried_three_times(respx_mock, session):
    route = respx_mock.get(PAGE)
    route.side_effect = [httpx.ReadTimeout("slow"), httpx.Response(502), httpx.Response(200, text="at last")]
    assert session.get("page").text == "at last"
    route.side_effect = [httpx.Response(500)] * 4
    with pytest.raises(Unavailable, match="500"):
        session.get("page")
    assert route.call_count == 6


@pytest.mark.parametrize("retry_after", ["600", "Tue, 05 Jan 2027 00:10:00 GMT"])
def test_a_long_retry_after_is_obeyed_without_sleeping(respx_mock, session, clock, retry_after):
    route = respx_mock.get(PAGE).respond(429, headers={"Retry-After": retry_after})
    for _ in range(2):
        with pytest.raises(Unavailable) as outage:
            session.get("page")
        assert outage.value.retry_after == 600
    assert (route.call_count, clock.monotonic()) == (1, 0)


@pytest.mark.parametrize(
    ("outcome", "error"),
    [
        (httpx.ConnectError("refused"), Unavailable),
        (httpx.ReadTimeout("slow"), ReplyLost),
        (httpx.RemoteProtocolError("cut"), ReplyLost),
        (httpx.Response(429), TooSoon),
    ],
)
def test_a_form_is_sent_once(respx_mock, session, outcome, error):
    route = respx_mock.post(PAGE).mock(side_effect=[outcome])
    with pytest.raises(error):
        session.post("page", [])
    assert route.call_count == 1


def test_a_challenge_dressed_as_an_outage_is_not_retried(respx_mock, session):
    route = respx_mock.get(PAGE).respond(503, text="<title>Just a moment...</title>")
    with pytest.raises(NeedsModerator, match="challenge"):
        session.get("page")
    assert route.call_count == 1


@pytest.mark.parametrize("url", ["http://other.test/smf/page", "//other.test/", "http://forum.test:81/"])
def test_nothing_goes_to_another_address(respx_mock, session, url):
    with pytest.raises(NeedsModerator, match="not the address"):
        session.post(url, [("password", "secret")])
    assert not respx_mock.calls


def test_a_redirect_is_reported_and_not_followed(respx_mock, session):
    respx_mock.get(PAGE).respond(302, headers={"Location": "index.php?action=pm;done=sent"})
    assert session.get("page").location == "http://forum.test/smf/index.php?action=pm;done=sent"


def test_an_endless_page_is_given_up(respx_mock, session):
    respx_mock.route(url=PAGE).respond(200, content=b"x" * (MAX_PAGE_BYTES + 1))
    with pytest.raises(Unavailable, match="over the limit"):
        session.get_once("page")
    with pytest.raises(ReplyLost):
        session.post("page", [])


def test_cookies_outlive_the_process_in_a_private_file(respx_mock, clock, tmp_path):
    cookies = tmp_path / "cookies"
    cookies.write_bytes(b"\xff\xfe damaged")
    route = respx_mock.get(PAGE).respond(200, headers={"Set-Cookie": "login=yes; Path=/"})
    Session(SITE, clock, cookies).get("page")
    Session(SITE, clock, cookies).get("page")
    assert route.calls.last.request.headers["Cookie"] == "login=yes"
    assert stat.S_IMODE(cookies.stat().st_mode) == 0o600


def test_the_forums_clock_runs_on_from_its_last_answer(respx_mock, session, clock):
    respx_mock.get(PAGE).respond(200, headers={"Date": "Tue, 05 Jan 2027 00:03:00 GMT"})
    session.get("page")
    clock.sleep(60)
    assert session.forum_time() - clock.now() == timedelta(minutes=3)
