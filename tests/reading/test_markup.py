import random

import pytest

from threadmod.reading.markup import MAX_CHARACTERS, MAX_DEPTH, read_bbcode, read_html
from threadmod.reading.text import Style


@pytest.mark.parametrize(
    ("html", "style"),
    [
        ("<strong>x</strong>", Style.BOLD),
        ('<div style="display:inline; font-weight: bold">x</div>', Style.BOLD),
        ('<span class="bbvote">x</span>', Style.VOTE_TAG),
        ('<span style="color: #F00;">x</span>', Style.RED),
        ('<span style="color: rgb(200, 0, 10)">x</span>', Style.RED),
        ('<span style="color: red"><span style="color: blue">x</span></span>', Style.COLOURED),
        ('<span style="text-shadow: red 1px 1px">x</span>', Style.NONE),
        ('<span style="font-size: 1pt">x</span>', Style.HIDDEN),
        ('<div style="display:inline-flex;text-decoration:line-through">x</div>', Style.STRUCK),
        ('<div title="This text is hidden; select it" style="color:#000">x</div>', Style.SPOILER),
        ('<div class="codebox"><p>Code: Select all</p><pre><code>x</code></pre></div>', Style.CODE),
    ],
)
def test_styles(html, style):
    assert [span.style for span in read_html(html).spans if span.text.strip()] == [style]


def test_what_the_forum_adds_is_left_out_so_that_an_unedited_post_reads_the_same():
    def post(day, left):
        return read_html(
            f'<div class="quoteheader"><div>Quote from: Ann on Stilts on {day} at 01:02:03 pm</div></div>'
            '<blockquote>Hi</blockquote><div class="spoiler"><div class="spoilerheader">Spoiler (click)</div>'
            f'<div class="spoilerbody">psst</div></div>Soon <span class="countdown">{left}</span>'
        )

    assert post("<strong>Today</strong>", "2 hours") == post("May 3, 2027,", "expired")
    assert post("Today", "").plain.split() == ["Hi", "psst", "Soon"]
    assert post("Today", "").quoted == ("Ann on Stilts",)


def test_only_the_outer_quote_is_one_the_author_made():
    inner = "<blockquote><div><cite>Bob wrote:</cite>a</div></blockquote>"
    text = read_html(f"<blockquote><div><cite>In post 3, Ann wrote:</cite>{inner}b</div></blockquote>c")
    assert (text.quoted, text.said) == (("Ann",), "c")


def test_lines_break_at_breaks_and_blocks_only():
    assert read_html("a\nb<br>\nc<br/>d<ul><li>e</li><li>f</li></ul>").plain == "a b\nc\nd\ne\nf"


def test_bbcode():
    text = read_bbcode("[quote author=Ann B date=1]hi[/quote][v]Cy[/v] [RED]Dot[/red][img]x.png[/img]\r\n[b]open")
    assert text.quoted == ("Ann B",)
    assert text.said == "VOTE: Cy Dot\nopen"
    assert [text.runs(style) for style in (Style.VOTE_TAG, Style.RED, Style.BOLD)] == [["VOTE: Cy"], ["Dot"], ["open"]]


@pytest.mark.parametrize(
    ("read", "piece", "times", "why"),
    [
        (read_html, "<blockquote>", MAX_DEPTH + 1, "nested"),
        (read_html, "<br>", 60_000, "tags"),
        (read_html, "x", MAX_CHARACTERS + 1, "characters"),
        (read_bbcode, "[quote]", 60_000, "tags"),
    ],
)
def test_an_absurd_post_is_refused(read, piece, times, why):
    text = read(piece * times)
    assert why in text.refused
    assert text.plain == ""


def test_no_markup_raises_or_loses_the_first_word():
    rng = random.Random(3)
    scraps = [
        "<b>", "</div>", "<cite>", "<table>", "<td>", "<img>", "<p class>", '<i style="color:#;font-size">', "<!--",
        "&#0;", "\0", "[size=²]", "[quote=", "[color=rgb(999,0,0)]", "[/img]", "[*]", "[/b]", "]", "a", "\n", "<",
    ]  # fmt: skip
    for _ in range(500):
        markup = "word " + "".join(rng.choices(scraps, k=12))
        assert read_html(markup).plain.startswith("word")
        assert read_bbcode(markup).plain.startswith("word")
