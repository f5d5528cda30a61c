"""The daemon meets lost replies, a logout and flood control on the real forum software, and sends each thing once."""

import secrets
from urllib.parse import parse_qs

import httpx
import pytest

from tests.real.venues import empty_outbox, on_phpbb, on_smf, write_game
from threadmod.clock import SystemClock
from threadmod.daemon.core import Daemon
from threadmod.desk import rulings, setup
from threadmod.desk.desk import Desk
from threadmod.reading.markup import read_html
from threadmod.store import outbox


def is_a_send(request):
    """phpBB looks a member up by submitting the PM form with no text."""
    return request.method == "POST" and "message" in parse_qs(request.content.decode())


@pytest.mark.parametrize("venue_for", [on_smf, on_phpbb])
def test_each_post_and_pm_goes_out_once(venue_for, tmp_path, monkeypatch):
    title = f"Faults {secrets.token_hex(3)}"
    venue = venue_for(title)
    players = list(venue.players)[:3]
    game_file = write_game(tmp_path, venue, title, players)
    by_hand = venue.connect_moderator()
    send, met = httpx.HTTPTransport.handle_request, []

    def losing_replies(transport, request):
        response = send(transport, request)
        if is_a_send(request):
            met.append("lost reply")
            raise httpx.ReadTimeout("lost", request=request)
        return response

    def with_unknown_cookies(transport, request):
        """The forum then knows us no better than if it had ended our login."""
        monkeypatch.undo()
        met.append("logout")
        daemon_session._client.cookies.clear()
        del request.headers["Cookie"]
        return send(transport, request)

    def just_after_another_post(transport, request):
        if is_a_send(request):
            monkeypatch.undo()
            met.append("flood")
            by_hand.post(venue.topic, title, "Posted by hand.")
        return send(transport, request)

    with Desk(tmp_path) as desk, Daemon(tmp_path, SystemClock(), lambda site, account: venue.password) as daemon:
        game = setup.start(desk, game_file)

        def send_everything(through):
            monkeypatch.setattr(httpx.HTTPTransport, "handle_request", through)
            empty_outbox(daemon, game)
            monkeypatch.undo()

        send_everything(losing_replies)
        (watch,) = daemon._watches.values()
        daemon_session = watch.line.session
        for fault in (with_unknown_cookies, just_after_another_post):
            rulings.rule(game, "count")
            send_everything(fault)
        sent = outbox.where(desk.db, "status = 'sent' AND action = 'post'")

    assert met.count("lost reply") >= len(players) + 1 and met[-2:] == ["logout", "flood"]
    pages = by_hand.read_thread(venue.topic)
    texts = [read_html(post.html).plain for page in pages for post in page.posts][1:]
    assert len(texts) == len(set(texts)) == len(sent) + 1
    assert sum("Vote Count" in text for text in texts) == 2
    for player in players:
        inbox = venue.players[player].read_inbox((), lambda member_id, name: False)
        assert sum(title in pm.subject for pm in inbox.messages) == 1
