import random
from contextlib import closing
from datetime import UTC

import pytest

from threadmod.drafting import blanks
from threadmod.drafting.preview import to_html
from threadmod.drafting.render import Press
from threadmod.drafting.splitting import split
from threadmod.engine import PUBLIC, Event
from threadmod.errors import Problem
from threadmod.forums import software_of
from threadmod.forums.session import Session
from threadmod.reading.markup import read_bbcode, read_html
from threadmod.reading.text import Style
from threadmod.sites import load_site

PIECES = ["[b]", "[/b]", "[color=red]", "[/spoiler]", "[/area]", "[deadline]", "[chat=Mafia]", "{{ 7*7 }}", "<i>", "8)",
          "&#91;", "&amp;", ":)", "http://x.test", "Ann", '"', "]", "[", "é", "x"]  # fmt: skip


@pytest.fixture(params=["bay12", "mafiascum"])
def site(request):
    return load_site(request.param)


def render(site, folder, template, **view):
    (folder / "own.j2").write_text('{% import "macros.j2" as bb with context %}' + template)
    return Press(site=site, zone=UTC, folders=(folder,)).render(Event("phase", PUBLIC, "Title", "own", view))


def test_whatever_a_player_types_is_shown_as_typed(either_site):
    rig, site, rng = either_site, either_site.forum.site, random.Random(2)
    press = Press(site=site, zone=UTC)
    topic = rig.board.start_topic(rig.stage.member("Mod"), "Escaping", "First")
    typed = ["".join(rng.choices(PIECES, k=8)) for _ in range(40)]
    for text in typed:
        draft = press.render(Event("phase", PUBLIC, "Title", "text", {"text": text}))
        filled = blanks.fill(draft, site, UTC, deadline=None, chats={"Mafia": "https://secret.test"})
        rig.board.store_post(rig.board.topics[topic], rig.board.member("Mod"), "Re", filled, smilies=False)
    with closing(Session(site, rig.clock)) as session:
        pages = list(software_of(site).connect(session, None).read_thread(topic))
    shown = [read_html(post.html) for page in pages for post in page.posts][1:]
    assert [text.plain.replace("\u200b", "") for text in shown] == typed
    assert {span.style for text in shown for span in text.spans} == {Style.NONE}


def test_a_name_cannot_break_out_of_a_tags_argument(site, tmp_path):
    text = render(site, tmp_path, "{% call bb.spoiler(name) %}{{ name }}{% endcall %}", name="x][/spoiler][b]out")
    assert all(span.style == Style.SPOILER for span in read_bbcode(text).spans if "out" in span.text)


def test_a_count_of_eight_is_not_a_smiley(site, tmp_path):
    assert "8)" not in render(site, tmp_path, "Ann ({{ votes }})", votes=8)


def test_a_template_sees_nothing_but_its_view(site, tmp_path):
    with pytest.raises(Problem, match="'roles' is undefined"):
        render(site, tmp_path, "{{ roles }}")


@pytest.mark.parametrize(
    "runaway",
    [
        "{% for a in range(9999) %}{% for b in range(9999) if b < 0 %}{% endfor %}{% endfor %}",
        pytest.param(
            "{% macro m(n) %}{{ n and m(n - 1) ~ m(n - 1) }}{% endmacro %}{{ m(60) }}", marks=pytest.mark.long
        ),
        "{{ '-' * 10 ** 10 }}",
        "{{ 10 ** 10 * [1] }}",
        "{{ 9 ** (9 ** 9) }}",
    ],
)
def test_a_template_that_runs_away_is_stopped_and_the_next_is_not(tmp_path, runaway):
    site = load_site("bay12")
    with pytest.raises(Problem, match=r"Template own\.j2: .*(too large|more than)"):
        render(site, tmp_path, runaway)
    (other := tmp_path / "other").mkdir()
    assert render(site, other, "{% for a in 'xy' %}{{ a * loop.length }}{% endfor %}{{ 2 ** 3 }}") == "xxyy8"


@pytest.mark.long
def test_a_long_draft_splits_into_posts_that_each_stand_alone():
    rng = random.Random(3)
    for _ in range(20):
        lines = ["word " * rng.randrange(1, 300) + "\n" * rng.randrange(1, 3) for _ in range(30)]
        whole = "".join(lines[:10]) + "[spoiler=Dice][b]" + "".join(lines[10:]) + "[/b][/spoiler]"
        parts = split(whole, 2000)
        assert max(map(len, parts)) <= 2000
        styled = [
            (word, span.style) for part in parts for span in read_bbcode(part).spans for word in span.text.split()
        ]
        assert styled == [(word, span.style) for span in read_bbcode(whole).spans for word in span.text.split()]


def test_a_preview_runs_nothing():
    page = to_html('<script>x</script>[url=javascript:alert(1)]a[/url][color=red" onclick="x]b[/color][size=1;x]c')
    assert "<script" not in page and "javascript" not in page and "onclick" not in page and "1;x" not in page
