"""A page saved for a bug report keeps its structure and nothing else."""

import random
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from threadmod.forums.scrub import scrubbed

SECRETS = ["9f86d081884c7d659a2feaa0c55ad015", "dcabfeed", "x7Kq2Zp9Lw", "ann@mail.test", "203.0.113.9", "3141592"]
WORDS = ["Goon", "Thistledown"]  # What a member writes, or is called.
MEMBERS_PLACES = [
    "§",
    "<!-- § -->",
    "<![CDATA[§]]>",
    "<![§]>",
    "<?xml § ?>",
    "<§>x</§>",
    '<p §="x" data-§="§" style="color: §" onclick="§" title="§">',
    "<title>§</title>",
    "<script>var session = '§';</script>",
    "<style>.§ {}</style>",
    '<meta http-equiv="refresh" content="2; url=index.php?sid=§">',
    '<textarea name="message">§</textarea>',
    '<input type="hidden" name="form_token" value="§">',
    '<select name="to"><option value="§" selected>§</option></select>',
    '<a href="http://§/§/index.php/§?§=1;sid=§&amp;un=§#§">x</a>',
    '<a href="§.php" id="§" name="§">x</a>',
    '<a href="mailto:§">§</a>',
    '<form action="ucp.php?confirm_key=§">',
    '<img src="§" alt="§">',
    '<link rel="canonical" href="https://forum.test/§">',
    '<time datetime="§">',
]
FORUMS_PLACES = ['<input type="hidden" name="§">', '<div id="§" class="post §">']


@pytest.mark.parametrize("secret", SECRETS + WORDS)
def test_a_planted_secret_is_gone(secret):
    places = MEMBERS_PLACES + (FORUMS_PLACES if secret in SECRETS else [])
    chance = random.Random(secret)
    pages = [*places, '<div title="cut short §'] + ["".join(chance.sample(places, 6)) for _ in range(30)]
    for page in pages:
        assert secret.lower() not in scrubbed(page.replace("§", secret)).lower()


def test_what_an_adapter_looks_for_is_kept():
    page = """<link rel="stylesheet" href="https://forum.test/styles/mafScum/theme/a.css?v=3">
        <div id="p1234" class="post md:flex"><a href="./posting.php?mode=reply&amp;t=77&amp;sid=abc">Locked</a></div>
        <form id="postform" method="post"><input type="checkbox" name="pt_users[]" value="12" checked></form>"""
    kept = LexborHTMLParser(scrubbed(page))
    assert kept.css_first('#p0.post a[href="posting.php?mode=reply&t=0&sid=…"]').text() == "Locked"
    assert kept.css_first('form#postform input[type=checkbox][name="pt_users[]"][checked]')
    assert kept.css_first('link[href="styles/mafScum/"]')


def test_real_pages_keep_their_elements_and_lose_their_tokens(shared):
    for name in ("phpbb/pm_view.html", "phpbb/post_edit_form.html", "phpbb/thread_member_page1.html"):
        page = (shared / "forums" / name).read_text()
        before, after = LexborHTMLParser(page), LexborHTMLParser(scrubbed(page))
        for selector in ("div", "form", "input[name]", "div.content", "#username_logged_in"):
            assert len(before.css(selector)) == len(after.css(selector))
        assert re.search("[0-9a-f]{32}", page) and not re.search("[0-9a-f]{8}", after.html)
