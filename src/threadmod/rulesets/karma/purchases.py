"""Finding what a PM buys. The rest of it is left for the reader of night actions.

The same word can buy a perk or use it: "Derringer, please" and "Derringer on Ann".
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from threadmod.mafia.orders import cues, remarks
from threadmod.reading.names import Names
from threadmod.reading.text import NOT_SAID, Span, Text
from threadmod.rulesets.karma.perks import PERKS, Perk

_PERK = re.compile("|".join(rf"\b({perk.words})\b" for perk in PERKS))
_SENTENCE_END = re.compile(r"\n|(?<![.!?…])[.!?…]+(?=\s|$)")
_JOINT = re.compile(r"[,;&+]| [-–—] |\b(?=(?:and|then|also|plus|but|so|because|actually)\b)")
_BUYS = re.compile(r"\b(?:buy\w*|purchas\w+|redeem\w*|spend\w*|enrol\w*|enlist\w*|becom\w+|use (?:\w+ ){1,2}points?)\b")
_TAKES = re.compile(
    r"\b(?:gimme|off|head\w*|need|acquir\w+|cash\w* in|take|taking|get|getting|grab\w*|want|like|pick\w*|choose"
    r"|go|going|attend\w*|join\w*|study\w*|give|sign|have"
    r"|be|points?|perk|order)\W+(?:(?:to|a|an|the|me|myself|up|for|with|on|another|one|get|be)\W+){0,4}$"
)
_SET_ASIDE = re.compile(
    r"\b(?:not|no|dont|wont|never|cancel\w*|forget|scrap|instead of|rather than|over|from)\b"
    r"(?: (?:want|to|going|be|buy\w*|get\w*|take|purchase|order|of|for|a|an|the|my|that))* $"
)
_SAVES = re.compile(
    r"\b(?:sav(?:e|ing) up|(?:sav|keep|hoard|bank|hold)\w* (?:on ?to )?(?:my |the )?(?:\d+ )?points?|saving for"
    r"|no (?:purchase|perk|buy)\w*|(?:buy|purchas|spend)\w* nothing|cancel\w* (?:my|the|that) (?:purchase|perk)"
    r"|(?:not|dont|wont)(?: \w+){0,2} (?:buy|purchas|spend)\w*(?: any\w*| tonight|\W*$))"
)
_USES = re.compile(r"\b(?:use|using|fire|firing|shoot\w*|plant\w*|run\w*|holster\w*|keep\w*|sav\w+|hold\w*|my)\b")
_ASKS_OF_RULES = re.compile(r"\W*(?:does|do|how|what happens|when|why)\b(?! about)")
_WORD = re.compile(r"[^\W\d_]+")
_SHOP_TALK = frozenset({"point", "points", "pts", "perk", "perks", "an", "mod", "too"})


@dataclass
class Basket:
    """With a `doubt`, nothing is bought until the moderator has ruled."""

    perks: list[Perk] = field(default_factory=list)
    dropped: list[Perk] = field(default_factory=list)  # "Not the Derringer."
    saves: bool = False
    doubt: str = ""  # Completes "The PM ...".
    cuts: list[range] = field(default_factory=list)  # Where in the author's own words all this was said.


def read_basket(text: Text, names: Names, owned: Collection[Perk]) -> Basket:
    """`owned` are the perks whose item or role the sender has, and so may be speaking of using."""
    said = "".join(span.text for span in text.without(NOT_SAID).spans)
    basket = Basket()
    for sentence in _stretches(said, range(len(said)), _SENTENCE_END):
        whole = cues.COURTESY.sub("", _plain(said[sentence.start : sentence.stop]))
        is_shopping = False
        if basket.perks and not _is_about_shopping(whole) and _is_afterthought(whole):
            basket.doubt = "may qualify or take back its own purchase"
        for piece in _stretches(said.lower() if len(said.lower()) == len(said) else said, sentence, _JOINT):
            written = said[piece.start : piece.stop]
            if not _is_about_shopping(_plain(written)):
                if basket.perks and (why := _bears_on_purchase(written, names, can_act=bool(owned))):
                    basket.doubt = basket.doubt or why
                continue
            words, names_player = _without_players(written, names)
            if _take(basket, words, whole, owned, names_player=names_player, is_shopping=is_shopping):
                is_shopping = True
                basket.cuts.append(piece)
    return basket


def without(text: Text, cuts: Collection[range]) -> Text:
    """The text with the shopping blanked out, and its styles kept."""
    blanked = {position for cut in cuts for position in cut}
    spans, start = [], 0
    for span in text.spans:
        if span.style & NOT_SAID:
            spans.append(span)
            continue
        letters = (" " if at in blanked and each != "\n" else each for at, each in enumerate(span.text, start))
        spans.append(Span("".join(letters), span.style))
        start += len(span.text)
    return Text(tuple(spans), text.quoted)


def is_small_talk(said: str) -> bool:
    return all(word in cues.FILLER or word in _SHOP_TALK for word in _WORD.findall(_plain(said)))


def _is_about_shopping(words: str) -> bool:
    return bool(_PERK.search(words) or _BUYS.search(words) or _SAVES.search(words))


def _is_afterthought(sentence: str) -> bool:
    return bool(cues.PROVISO.match(sentence) or cues.RETRACTION.search(sentence))


def _bears_on_purchase(written: str, names: Names, *, can_act: bool) -> str:
    """Why a clause that follows a purchase cannot be let by. One that names a player may be the night's action."""
    words, names_player = _without_players(written, names)
    words = remarks.HARMLESS_NO.sub("", remarks.MAY_CHANGE.sub("", cues.COURTESY.sub("", words)))
    if names_player:
        return ""
    is_refusal = remarks.NEGATION.search(words) and is_small_talk(remarks.NEGATION.sub("", words))
    is_undone = remarks.SECOND_THOUGHT.search(words) or remarks.NOT_FINAL.search(words)
    is_put_off = remarks.LATER_ON.search(words) and is_small_talk(remarks.LATER_ON.sub("", words).replace("but", ""))
    is_unsettled = is_put_off or is_undone or (is_refusal and not (can_act and cues.PASS.search(words)))
    return "may qualify or take back its own purchase" if is_unsettled else ""


def _without_players(written: str, names: Names) -> tuple[str, bool]:
    """The clause's plain words, and whether it names a player. "Doc" is a player only if that is their whole name."""
    shop_words = [match.span() for pattern in (_PERK, _BUYS) for match in pattern.finditer(written.lower())]
    players = [
        mention
        for mention in names.mentions(written)
        if names.is_name(written[mention.start : mention.end])
        or not any(start <= mention.start < end for start, end in shop_words)
    ]
    for mention in reversed(players):
        written = f"{written[: mention.start]}@{written[mention.end :]}"
    return _plain(written), bool(players)


def _take(
    basket: Basket, words: str, sentence: str, owned: Collection[Perk], *, names_player: bool, is_shopping: bool
) -> bool:
    """Add one clause to the basket. True if it was about buying and nothing else."""
    found = [(PERKS[(match.lastindex or 1) - 1], words[: match.start()][-60:]) for match in _PERK.finditer(words)]
    if _SAVES.search(words) and not names_player:
        basket.saves, basket.perks = True, basket.perks if "rest" in sentence else []
        return True
    dropped = [perk for perk, before in found if _SET_ASIDE.search(before)]
    wanted = list(dict.fromkeys(perk for perk, _ in found if perk not in dropped))
    # "I want the Doctor" buys, and "I want the Doctor to protect me" need not.
    takes = any(_TAKES.search(before) for _, before in found) and is_small_talk(_PERK.split(words)[-1])
    buys = takes or bool(_BUYS.search(words))
    is_owned = any(perk in owned for perk, _ in found)
    if names_player:
        if buys and (_BUYS.search(words) or not is_owned):
            basket.doubt = "speaks of buying and of a player in one breath"
        return False
    if not buys and is_owned and _USES.search(words):
        return False
    if not found:
        basket.doubt = basket.doubt if "?" in sentence or basket.perks else "buys something, but names no perk"
        return "?" not in sentence
    is_bare = is_small_talk(_PERK.sub("", words)) and not is_owned
    if "?" in sentence and (_ASKS_OF_RULES.match(sentence) or not (buys or is_bare)):
        return False
    if cues.LATER.search(words) and "tonight" not in words and not cues.HEDGE.search(sentence):
        basket.doubt = basket.doubt if basket.perks else "may be a plan for another night"
        return True
    if wanted and not (buys or is_bare or is_shopping):
        may_replace = remarks.SECOND_THOUGHT.search(sentence) or remarks.CHOOSING.search(words)
        is_aside = basket.perks and not (may_replace or cues.HEDGE.search(words))
        basket.doubt = basket.doubt if is_aside else "names a perk without clearly buying it"
        return not is_owned
    basket.doubt = _doubt(words, sentence, is_explained=bool(dropped)) or _lasting(basket.doubt)
    wanted = [] if cues.BYGONE.search(words) else wanted  # "I was going to buy a gun."
    earlier = [] if wanted and cues.REVISION.search(sentence) and not is_shopping else basket.perks
    earlier = [] if wanted and cues.REVISION.search(words) else earlier
    basket.perks = [perk for perk in earlier if perk not in dropped and perk not in wanted] + wanted
    basket.dropped += dropped
    basket.saves = basket.saves and not wanted
    return True


def _lasting(doubt: str) -> str:
    """A clear purchase settles the musing before it, but not a condition."""
    return doubt if doubt in ("is conditional", "speaks of buying and of a player in one breath") else ""


def _doubt(words: str, sentence: str, *, is_explained: bool) -> str:
    if cues.CONDITION.search(sentence):
        return "is conditional"
    if "?" in sentence and not cues.REQUEST.search(sentence):
        return "is a question"
    if cues.HEDGE.search(sentence) or cues.BYGONE.search(words):
        return "does not settle on one purchase"
    return "may be saying what not to buy" if cues.NEGATOR.search(words) and not is_explained else ""


def _plain(written: str) -> str:
    return " ".join(re.sub("['’]", "", written.lower()).split())


def _stretches(said: str, within: range, boundary: re.Pattern[str]) -> Iterator[range]:
    cuts = [within.start, *(cut.end() for cut in boundary.finditer(said, within.start, within.stop)), within.stop]
    return (range(start, stop) for start, stop in pairwise(cuts) if said[start:stop].strip())
