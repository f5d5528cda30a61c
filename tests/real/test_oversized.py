"""SMF prints a page of its longest posts or PMs, all smileys, far larger than threadmod reads."""

import pytest

from tests.real import smf
from threadmod.forums.errors import TooLarge
from threadmod.forums.oversized import LEFT_OUT

SMILEYS = ":) " * 6666


@pytest.fixture(scope="module")
def logins():
    return smf.accounts()[3:6]


def assert_too_large(login, query):
    member = smf.browser(login)
    member.identify()
    with member.session.whole_pages(), pytest.raises(TooLarge):
        member.get(query)


@pytest.fixture(scope="module")
def flooded_inbox(logins):
    """One short PM from a player, and then a page of huge ones from a stranger."""
    smf.delete_pms(logins)
    host, player, stranger = map(smf.connect, logins)
    player.send_pm(host.whoami(), "Night 1", "inspect Alder")
    for _ in range(15):
        stranger.send_pm(host.whoami(), "Hi", SMILEYS)
    yield host
    smf.delete_pms(logins)


def test_an_order_is_found_behind_an_oversized_page_of_pms(logins, flooded_inbox):
    assert_too_large(logins[0], "action=pm;f=inbox;sort=date;desc;start=0")
    order, *rest = flooded_inbox.read_inbox((), lambda member_id, name: name == logins[1].account).messages
    assert (order.html, [pm.html for pm in rest]) == ("inspect Alder", [""] * 15)


def test_a_wanted_pm_that_does_not_fit_is_marked_and_not_lost(flooded_inbox):
    _, *huge = flooded_inbox.read_inbox((), lambda *sender: True).messages
    assert len(huge) == 15 and all(pm.html == LEFT_OUT or pm.html.count("<img") == 6666 for pm in huge)
