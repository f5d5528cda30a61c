"""SMF shows `[*]` as typed in a post without smileys, and the practice forum does likewise."""

import pytest

from threadmod.drafting.lists import with_closed_items
from threadmod.reading.markup import read_html
from threadmod.store import evidence


@pytest.mark.long
def test_the_lists_in_the_rules_post_are_shown_as_lists(either_site):
    rig = either_site
    rig.start(rules_post=True)
    rig.send_all()
    rig.poll()
    (rules,) = (post for post in rig.posted if post.subject == "The rules")
    shown = evidence.latest(rig.desk.db, "game", f"post {rules.id}").html
    assert shown.count("<li>") > 10 and "[" not in read_html(shown).plain


def test_only_the_items_of_a_list_are_closed():
    written = "[*]\n[list]\n[*]One,\n[b]two[/b]\n[*]Three\n[/list] [list][li]Four[/li][/list]"
    closed = "[*]\n[list]\n[li]One,\n[b]two[/b][/li]\n[li]Three[/li]\n[/list] [list][li]Four[/li][/list]"
    assert with_closed_items(written) == closed
