"""What phpBB with mafiascum's tags does to BBCode on saving it and on showing it, and how it prints dates."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from html import escape
from typing import Self
from zoneinfo import ZoneInfo

from threadmod.practice.board import Board, Message, Post, Topic
from threadmod.practice.exchange import to_number
from threadmod.practice.markup import Tag, matching, safe_url, smiley_finder, to_html

MAX_QUOTE_DEPTH = 3
VOTE = '<span class="bbvote" title="This is an official vote.">VOTE: {}</span>'
UNVOTE = '<span class="bbvote" title="This is an official unvote.">UNVOTE: {}</span>'
HIDDEN = (
    '<div style="display: inline; color:#000000 !important; background:#000000 !important; padding:0px 3px;" '
    'title="This text is hidden to prevent spoilers.">{}</div>'
)
PLAIN = {
    "b": '<div style="display:inline;font-weight:bold">{}</div>',
    "i": '<div style="display:inline;font-style:italic">{}</div>',
    "u": '<div style="display:inline;text-decoration:underline">{}</div>',
    "s": "<strike>{}</strike>",
    "strike": "<strike>{}</strike>",
    "sub": "<sub>{}</sub>",
    "sup": "<sup>{}</sup>",
    "center": '<div style="text-align:center">{}</div>',
    "pre": '<pre><div class="code_body">{}</div></pre>',
    "code": '<div class="codebox"><p>Code: <a href="#">Select all</a></p><pre><code>{}</code></pre></div>',
    "hr": "<hr>",
    "reverse": '<span style="direction:rtl;unicode-bidi:bidi-override">{}</span>',
    "hurt": '<span style="font-weight:bold;background:#f55" title="This is an official hurt tag.">HURT: {}</span>',
    "heal": '<span style="font-weight:bold;background:#ff5" title="This is an official heal tag.">HEAL: {}</span>',
    "vote": VOTE,
    "v": VOTE,
    "unvote": UNVOTE,
    "uv": UNVOTE,
}
STYLED = {  # The arguments that each tag accepts, and what it becomes.
    "color": (r"#[0-9a-fA-F]{3,6}|[A-Za-z]{1,20}", '<div style="display:inline;color:{}">{}</div>'),
    "size": (r"\d{1,3}", '<div style="font-size: {}%; line-height: normal; display: inline">{}</div>'),
}
SMILIES = {":)": "smile", ";)": "wink", ":D": "biggrin", ":(": "sad", ":P": "razz", "8-)": "cool", ":?": "confused"}

_find_smilies = smiley_finder(SMILIES, before=r"(?<!\S)")
_QUOTE_ATTRIBUTES = re.compile(r" (?:post_id|time|user_id|msg_id)=\d+")
_COUNTDOWN = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(?: (-?\d\d?(?:\.\d\d?)?))?")


@dataclass(frozen=True)
class PhpbbMarkup:
    board: Board
    topic: Topic | None  # None in a PM.
    smilies: bool

    known = frozenset({*PLAIN, *STYLED, "quote", "spoiler", "area", "list", "*", "url", "img", "post", "countdown"})
    blocks = ()

    @classmethod
    def of(cls, board: Board, written: Post | Message) -> Self:
        return cls(board, board.topics.get(written.topic) if isinstance(written, Post) else None, written.smilies)

    def html(self, bbcode: str) -> str:
        return to_html(bbcode, self)

    def text(self, typed: str, verbatim: bool) -> str:
        html = escape(typed, quote=False)
        if verbatim:
            return html
        return (_find_smilies(_smiley, html) if self.smilies else html).replace("\n", "<br>\n")

    def link(self, url: str, html: str) -> str:
        return f'<a href="{url}" class="postlink">{html}</a>'

    def element(self, tag: Tag) -> str | None:
        match tag.name:
            case "quote":
                return _quote(tag)
            case "spoiler" | "area":
                return _box(tag)
            case "list" | "*":
                return _list(tag)
            case "url":
                url = safe_url(tag.argument or tag.text)
                return url and self.link(url, tag.html)
            case "img":
                url = safe_url(tag.text)
                return url and f'<img src="{url}" class="postimage" alt="Image">'
            case "post":
                return self._post_link(tag)
            case "countdown":
                return self._countdown(tag)
            case name if name in STYLED:
                accepted, html = STYLED[name]
                return html.format(tag.argument, tag.html) if matching(accepted, tag.argument) else None
        return PLAIN[tag.name].format(tag.html)

    def _post_link(self, tag: Tag) -> str | None:
        """`[post=#ID]` works anywhere. `[post]N[/post]` takes a number in this thread, and falls back on post 0."""
        target = (tag.argument or tag.text).strip()
        if target.startswith("#"):
            post_id = to_number(target.removeprefix("#"))
        elif self.topic and target.isdecimal():
            number = to_number(target)
            post_id = self.topic.posts[number if number < len(self.topic.posts) else 0].id
        else:
            return None
        url = f"{self.board.site.url}viewtopic.php?p={post_id}#p{post_id}"
        return f'<a class="postlink post_tag" href="{url}">{tag.html}</a>'

    def _countdown(self, tag: Tag) -> str | None:
        found = _COUNTDOWN.match(tag.text.strip())
        if found is None:
            return None
        try:
            ends = datetime.fromisoformat(found[1]).replace(tzinfo=UTC) - timedelta(hours=float(found[2] or 0))
        except (ValueError, OverflowError):
            return None
        left = ends - self.board.now()
        if left < timedelta(0):
            return f'<span class="countdown">(expired on {found[1]})</span>'
        hours, minutes = divmod(left.seconds // 60, 60)
        return f'<span class="countdown">{left.days} days, {hours} hours, {minutes} minutes</span>'


def saved(sent: str) -> str:
    return unicodedata.normalize("NFC", sent.replace("\r\n", "\n")).strip()


def date(board: Board, time: datetime) -> str:
    """To the minute, which is all that PM pages show."""
    local = time.astimezone(ZoneInfo(board.site.time_zone))
    return f"{local:%a %b %d, %Y} {local.hour % 12 or 12}:{local:%M} {'am' if local.hour < 12 else 'pm'}"


def _quote(tag: Tag) -> str:
    if tag.inside.count("quote") >= MAX_QUOTE_DEPTH:
        return ""
    author = escape(_QUOTE_ATTRIBUTES.sub("", tag.argument or "").strip('"'))
    if not author:
        return f'<blockquote class="uncited"><div>{tag.html}</div></blockquote>'
    return f"<blockquote><div><cite>{author} wrote:</cite>{tag.html}</div></blockquote>"


def _box(tag: Tag) -> str:
    title = escape((tag.argument or "").strip('"'))
    if tag.name == "area":
        return (
            f'<fieldset style="border:3px outset grey;padding:5px 10px"><legend>{title}</legend>{tag.html}</fieldset>'
        )
    if tag.argument is None:
        return HIDDEN.format(tag.html)
    return (
        f'<div><div class="quotetitle"><b>Spoiler: {title}</b> <input type="button" value="Show" class="button2"></div>'
        f'<div class="quotecontent"><div style="display:none">{tag.html}</div></div></div>'
    )


def _list(tag: Tag) -> str | None:
    if tag.name == "*":
        return "<li>" if tag.inside[-1:] == ("list",) else None
    items = tag.html.removeprefix("<br>\n").replace("<br>\n<li>", "<li>").removesuffix("<br>\n")
    return f'<ol style="list-style-type:decimal">{items}</ol>' if tag.argument else f"<ul>{items}</ul>"


def _smiley(code: re.Match[str]) -> str:
    return f'<img class="smilies" src="./images/smilies/icon_{SMILIES[code[0]]}.gif" alt="{code[0]}">'
