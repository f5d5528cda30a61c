"""A last look at a public draft for what only some players know.

Texts are compared as bare words, so tags, entities, case, punctuation and line breaks hide nothing. A paraphrase
is beyond it.
"""

import html
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from threadmod.clerk.game import Game, topic_number
from threadmod.drafting import blanks
from threadmod.engine import Slot
from threadmod.reading.bbcode import tokens
from threadmod.store import evidence, outbox
from threadmod.store.outbox import Draft

SHORTEST = 3  # Words. "Gorse is Town" is a whole result.
LONGEST = 6  # A longer sentence is known by any run of this many.

_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_URL = re.compile(r"https?://[^\s\[\]\"<>]+", re.IGNORECASE)
_POST_ID = re.compile(r"(?:[?&;]p=|#p|msg=?|\[post=#)(\d{1,12})", re.IGNORECASE)


def warnings(game: Game, draft_text: str) -> list[str]:
    """Once the game is over nothing is secret."""
    if game.record.result:
        return []
    links = [f"It links to the {chat} chat, which is private." for chat in sorted(_chats_linked(game, draft_text))]
    return links + _passages_quoted(game, draft_text)


def _chats_linked(game: Game, text: str) -> set[str]:
    chats, source = set(blanks.chats_in(text)), html.unescape(text)
    spelt = f" {_words(source)} {_words(_plain(text))} "  # With its tags, for `[url=...]`, and without them.
    chats |= {chat for chat, link in game.chat_links().items() if _address(link) and f" {_address(link)} " in spelt}
    if private := game.chat_topics():
        topics = {topic_number(game.site, url) for url in set(_URL.findall(source))}
        posts = (evidence.latest(game.db, game.name, f"post {post}") for post in set(_POST_ID.findall(source)))
        topics |= {post.topic for post in posts if post}
        chats |= {chat for chat, topic in private.items() if topic in topics}
    return chats


def _passages_quoted(game: Game, text: str) -> list[str]:
    condition = "game = ? AND kind IN ('role', 'result') AND status NOT IN ('superseded', 'rejected')"
    private = [draft for draft in outbox.where(game.db, condition, game.name) if not draft.public]
    runs = _runs(text) if private else set()
    quoted = {draft.serial: [passage for passage in _passages(draft.body) if passage in runs] for draft in private}
    if not any(quoted.values()):
        return []

    roster, living = game.roster, _living(game)
    names = [f" {name} " for slot in living if (name := _words(roster.name(slot)))]
    gone = {draft.serial for draft in private if draft.slot is not None and draft.slot not in living}
    # The dead may be quoted, and with them whoever has the same role, but not on their partners or their findings.
    known = {each for serial in gone for each in quoted[serial] if not any(name in f" {each} " for name in names)}
    known |= _told_to_all(private, quoted, roster.slots) | _posted(game, runs) | _ahead_of_the_roles(game, runs)
    handbook = runs & _runs("\n".join(game.file.snapshot.files.values()))

    sources: dict[str, list[str]] = {}
    for draft in private:
        harmless = known | handbook if draft.kind == "result" else known
        if passage := max((each for each in quoted[draft.serial] if each not in harmless), key=len, default=""):
            source = f"{'the role PM' if draft.kind == 'role' else 'a result'} {game.addressee(draft)}"
            sources.setdefault(passage, []).append(source)
    return [f"“{passage}” is also in {' and '.join(dict.fromkeys(each))}." for passage, each in sources.items()]


def _living(game: Game) -> Collection[Slot]:
    """A flip is drafted before the next phase opens, when only the rule set's state says who is left."""
    record, rules = game.phase, game.file.rules
    if record.opened:
        return record.living or game.roster.slots
    return rules.phase(rules.load_state(record.state), game.table(record.plan, {})).living()


def _told_to_all(private: Iterable[Draft], quoted: dict[int, list[str]], slots: Collection[Slot]) -> set[str]:
    readers: dict[str, set[Slot | None]] = {}
    for draft in private:
        for passage in quoted[draft.serial]:
            readers.setdefault(passage, set()).add(draft.slot)
    return {passage for passage, told in readers.items() if told >= set(slots)}


def _posted(game: Game, runs: set[str]) -> set[str]:
    condition = "game = ? AND status = 'sent' AND slot IS NULL AND chat IS NULL AND kind != 'count'"
    return {run for draft in outbox.where(game.db, condition, game.name) for run in _runs(draft.body) & runs}


def _ahead_of_the_roles(game: Game, runs: set[str]) -> set[str]:
    """The rules post words each role as its PM does, and may be edited while it waits. Only its first text counts."""
    condition = (
        "game = ? AND slot IS NULL AND chat IS NULL AND status NOT IN ('superseded', 'rejected')"
        " AND serial < (SELECT min(serial) FROM drafts WHERE game = ? AND kind = 'role')"
    )
    ahead = outbox.where(game.db, condition, game.name, game.name)
    return {run for draft in ahead for run in _runs(draft.rendered) & runs}


@lru_cache(maxsize=128)  # Every count is checked against the same role PMs.
def _passages(bbcode: str) -> tuple[str, ...]:
    """What would give a private text away: its short sentences, runs from its long ones, and its links."""
    sentences = (*_SENTENCE_END.split(_plain(bbcode)), *map(_address, _URL.findall(bbcode)))
    worded = (_words(sentence).split() for sentence in sentences)
    return tuple(run for words in worded if len(words) >= SHORTEST for run in _windows(words, min(len(words), LONGEST)))


def _runs(bbcode: str) -> set[str]:
    """A tag may stand inside a word or between two, so it is read both ways."""
    readings = (_plain(bbcode), _plain(bbcode, tag=" "), *_URL.findall(bbcode))
    lengths = range(SHORTEST, LONGEST + 1)
    return {run for text in readings for length in lengths for run in _windows(_words(text).split(), length)}


def _windows(words: list[str], length: int) -> Iterator[str]:
    return (" ".join(words[start : start + length]) for start in range(len(words) - length + 1))


def _plain(bbcode: str, tag: str = "") -> str:
    """A spoiler's label is read too."""
    pieces, labels = [], []
    for token in tokens(bbcode):
        pieces.append(token if isinstance(token, str) else tag)
        if not isinstance(token, str) and token.tag in ("spoiler", "area", "quote"):
            labels.append(getattr(token, "argument", None) or "")
    return html.unescape("\n".join(["".join(pieces), *labels]))


def _words(text: str) -> str:
    text = unicodedata.normalize("NFKD", text)
    unseen = {ord(each): None for each in set(text) if unicodedata.category(each) in ("Cf", "Mn")}
    return " ".join(re.findall(r"[^\W_]+", text.translate(unseen).casefold()))


def _address(link: str) -> str:
    return _words(re.sub(r"^\s*(https?://)?(www\.)?", "", link, flags=re.IGNORECASE))
