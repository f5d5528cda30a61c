"""Going through one turn post, piece by piece, to tell its orders from its talk."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from msgspec.structs import replace

from threadmod.orders import Match, Token, UnclearError, in_order, lines
from threadmod.reading.english import is_ordinary
from threadmod.reading.text import Style
from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading import talk
from threadmod.rulesets.hedge.reading.claimed_totals import claims_in, is_record
from threadmod.rulesets.hedge.reading.frames import Frame, MissingError, SoFar
from threadmod.rulesets.hedge.reading.gathering import framed, joins
from threadmod.rulesets.hedge.reading.holdings import Holdings
from threadmod.rulesets.hedge.reading.kinds import Maker, maker_for
from threadmod.rulesets.hedge.reading.parts import Part, Piece, parts_of, pieces_of
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.words import plural

MOST_PIECES = 150  # That name something of the game's, outside the sheet.
RETOLD = o.March | o.Scout | o.Give  # Said twice in other words, these are one order.
_TO_A_LORD = ("you should", "if you", "you going to", "you i would")  # Advice or a warning, before its verb.
_TELLING = ("same", "joint", "spoils", "including")  # Roles that matter even in a piece that names nothing.
_OPPOSITE: dict[str, o.Outcome] = {"taken": "not_taken", "not_taken": "taken", "empty": "occupied", "occupied": "empty"}


@dataclass
class PostNotes:
    """What the post that was read last holds besides orders."""

    text: str = ""
    claims: dict[str, int] = field(default_factory=dict)  # The totals on the player's own sheet.
    notes_a_dealing: bool = False  # As in "Gold: 1 (bought 2 stone)".
    at_home: int | None = 0  # Armies told to stay. None if some were but no number was given.
    scouts_go_twice: bool = False
    passes: bool = False
    asides: list[str] = field(default_factory=list)  # What is planned for another turn.
    added: list[o.Order] = field(default_factory=list)  # Those that are meant on top of a like order.


class Matcher:
    def __init__(
        self, tokens: Sequence[Token], post: PostNotes, holdings: Holdings, standing: Sequence[o.Order]
    ) -> None:
        self.tokens, self.post, self.holdings, self.standing = tokens, post, holdings, standing
        self.so_far = SoFar(holdings)
        self.gathered: list[Piece] = []
        self.said: list[list[str]] = []  # The words of each order. The same words twice are two orders.
        self.last: Frame | None = None
        self.made: set[tuple[Maker | None, Square | None]] = set()  # Each kind of order, anywhere and at its squares.
        self.unclear: dict[Token, Frame] = {}  # By their first token.
        self.unfinished: list[Frame] = []  # Those of them that come before any order and have no amount.
        self.condition: tuple[o.Condition, list[Token]] | None = None
        self.aside: Piece | None = None
        self.under_a_plan = False
        self.in_the_open = False  # Whether there have been orders outside spoilers.

    def matches(self, turn: int, *, has_strikes: bool) -> Iterator[Match[o.Order]]:
        pieces = 0
        for line in lines(self.tokens):
            text = self._words(line)
            if line[0].word == "\n":
                yield from self._close()
                self.so_far.heading, self.under_a_plan = "", False
                continue
            is_an_edit = line[0].word == "edit" and has_strikes
            label = line[:1] if is_an_edit else talk.label_of(line, turn)
            parts = _with_lords(parts_of([token for token in line if token not in label]), self.holdings)
            yield from [Match[o.Order]([], label)] if label else []
            if is_record(text) and parts and not talk.holds_an_order(parts):
                yield from self._close()
                yield Match([], line)
                self.post.claims |= claims_in(text)
                self.post.notes_a_dealing |= any(p.means("buy", "sell", "give") and p.form == "past" for p in parts)
                self.post.notes_a_dealing |= bool(re.search(r"> ?\d+ ?: ?\w", text))  # "Wood 12 -> 8: 2 bows".
                continue
            for piece in pieces_of(parts):
                pieces += any(part.is_anchor for part in piece.parts)
                if pieces > MOST_PIECES:
                    raise UnclearError(f"was not read, because it has over {MOST_PIECES} phrases about the game")
                yield from self._add(piece)
        yield from self._close()

    def reconsidered(self, match: Match[o.Order]) -> Match[o.Order] | None:
        """ "Time to deal with the dragon" only announces the march that the post goes on to give in full."""
        frame = self.unclear.get(match.tokens[0]) if match.tokens else None
        if frame is None or not self.so_far.orders:
            return match
        squares = [part.value for part in frame.find("square")] or [None]
        amounts = {(part.value, part.count) for part in frame.amounts("thing", "number")}
        given = {(each.resource, each.count) for each in self.so_far.orders if isinstance(each, o.Give)}
        is_announced = frame in self.unfinished and all((maker_for(frame), each) in self.made for each in squares)
        if is_announced or (frame.find("give") and amounts and amounts <= given):
            return Match([], match.tokens)
        return None if talk.is_faint(frame) else match

    def _words(self, tokens: Sequence[Token]) -> str:
        return self.post.text[tokens[0].start : tokens[-1].end].strip()

    def _add(self, piece: Piece) -> Iterator[Match[o.Order]]:
        stands_alone = piece.after in "\n." and piece.before in "\n.!"
        is_of_the_game = any(part.is_anchor for part in piece.parts) or piece.has(*_TELLING, *talk.UNCERTAIN)
        if piece.parts[0].means("bookkeeping", "condition"):
            part = piece.parts.pop(0)
            if part.kind == "bookkeeping":
                yield Match([], part.tokens)
            else:
                yield from self._close() if piece.after or piece.parts else ()  # Unless it trails its order.
                self._note_condition(part)
            yield from self._add(piece) if piece.parts else ()
        elif self._is_an_aside(piece):
            yield from self._close()
            tokens = [token for part in piece.parts for token in part.tokens]
            self.last = None
            self.under_a_plan = piece.after == piece.before == "\n" and not piece.has("verb", "square")
            if piece.has("verb", "square"):
                self.post.asides.append(" ".join(self._words(tokens).split())[:80])
                yield Match([], tokens)
        elif stands_alone and (verb := talk.heading_verb(piece)):
            yield from self._close()
            self.so_far.heading = verb.value
            yield Match([], [token for part in piece.parts if part.is_anchor for token in part.tokens])
        elif piece.after == "to" or not is_of_the_game or talk.is_an_address(piece):
            if stands_alone and talk.is_a_pass(piece):
                self.post.passes = True
                yield Match([], [token for part in piece.parts if part.kind != "cue" for token in part.tokens])
            elif talk.names_the_speaker(piece):
                yield Match([], [token for part in piece.parts for token in part.tokens])
        elif self.gathered and joins(self.gathered, piece, self.so_far):
            self.gathered.append(piece)
        elif not (piece.bracketed and self.gathered and not piece.has("verb", "square")):
            yield from self._close()
            self.gathered = [piece]

    def _is_an_aside(self, piece: Piece) -> bool:
        """What is planned for another turn, was done in one, is another lord's to do, or is not done."""
        last, self.aside = self.aside, None
        goes_on = last is not None and last.first.sentence == piece.first.sentence and piece.parts[0].kind != "cue"
        head = last if last and goes_on else piece
        verbs, words = [part for part in piece.parts if part.kind == "verb"], [part.word for part in piece.parts]
        is_for_then = bool(verbs) and "for next turn" in " ".join(words)
        is_planned = head.has("plan") and not (is_for_then or {"now", "this turn"} & set(words))
        is_bygone = head.has("past") and all(verb.form == "past" for verb in verbs) and not piece.has("same")
        if is_planned or (is_bygone and verbs):
            leads = not any(part.is_anchor for part in takewhile(lambda part: part.kind != "aside", head.parts))
            self.aside = head if leads else None
            return True
        lead = list(takewhile(lambda part: part.kind != "verb", piece.parts))
        # "The Count talks of marching".
        is_mused_on = len(lead) > 2 and lead[-1].word in ("of", "about") and lead[-2].is_strange
        if verbs and ((is_mused_on and verbs[0].form == "ing") or " ".join(p.word for p in lead).endswith(_TO_A_LORD)):
            return True
        is_denied = piece.has("march") and any(part.kind == "cue" and "negation" in part.value for part in lead)
        named = {part.value for part in piece.parts if part.kind == "square"}
        ordered = {name for order in (*self.so_far.orders, *self.standing) for name in o.job(order)}
        ordered |= {part.value for each in self.gathered for part in each.parts if part.kind == "square"}
        return is_denied and bool(named) and not named & ordered and not piece.has("armies", "number")

    def _note_condition(self, part: Part) -> None:
        """It is about the square that it names, or else the last that was marched on or scouted."""
        outcome, square = part.value
        earlier = self.so_far.orders[-1].condition if self.so_far.orders else None
        tried = [order for order in self.so_far.orders if isinstance(order, o.March | o.Scout) and not order.condition]
        match tried[-1] if tried else None:
            case _ if outcome == "otherwise":
                outcome, square = (_OPPOSITE[earlier.outcome], earlier.square) if earlier else (outcome, None)
            case o.March(to=target) if "taken" in outcome:
                square = square or target
            case o.Scout(path=(target,)) if "taken" not in outcome:
                square = square or target
        if square:
            self.condition = o.Condition(square, outcome), part.tokens
            self.so_far.square = self.so_far.in_question = square

    def _close(self) -> Iterator[Match[o.Order]]:
        if not self.gathered:
            return
        (frame, made), self.gathered = framed(self.gathered, self.so_far), []
        made = self._amended(frame) or made
        tokens = self._span(frame, is_made=isinstance(made, list))
        if isinstance(made, list):
            yield self._ordered(frame, made, tokens)
        elif made is None and talk.stay_at_home(frame):
            if not frame.find("fort") and self.post.at_home is not None and not frame.find("special"):
                count = max(part.count or 0 for part in frame.find("armies", "number"))
                self.post.at_home = self.post.at_home + count if count > 0 else None
            yield Match([], tokens)
        elif made is None and (talk.is_income(frame) or talk.is_a_scouts_report(frame)):
            yield Match([], tokens)
        elif talk.may_be_an_order(frame, made) or (self._follows_on(frame) and talk.goes_on_with_an_order(frame)):
            self.unclear[tokens[0]] = frame
            is_detailed = self.so_far.orders or frame.find("thing", "number", "cue", "joint")
            self.unfinished += [frame] if isinstance(made, MissingError) and not is_detailed else []
            why, guesses = (made.why, made.guesses) if made else ("may hold an order that was not understood", ())
            is_whole = bool(guesses) and all(getattr(order, "armies", 1) > 0 for order in guesses[0])
            quote = " ".join(self._words(tokens).split())[:120]
            yield Match(guesses[0] if is_whole else [], tokens, f'{why} ("{quote}")')
        self.post.scouts_go_twice |= bool(frame.find("runs"))
        self.so_far.square = next((part.value for part in reversed(frame.find("square"))), self.so_far.square)
        self.so_far.lord = next((part.value for part in frame.find("player")), self.so_far.lord)
        self.so_far.in_question, self.last = None, frame

    def _follows_on(self, frame: Frame) -> bool:
        return self.last is not None and self.last.pieces[-1].first.sentence == frame.pieces[0].first.sentence

    def _ordered(self, frame: Frame, orders: list[o.Order], tokens: list[Token]) -> Match[o.Order]:
        marches = [order for order in self.so_far.orders if isinstance(order, o.March)]
        doubt, condition = self._doubt(frame, orders, tokens), None
        if self.condition and self.condition[1][0].sentence == tokens[-1].sentence:
            condition, its_words = self.condition
            tokens += [*its_words, *(part.tokens[0] for part in frame.parts if part.word == "instead")]
            its_words[1:] = []  # Only one match may hold them.
        elif frame.find("spoils") and not isinstance(orders[0], o.March | o.Scout):
            condition = o.Condition(marches[0].to, "taken") if len(marches) == 1 else None
            doubt = doubt if condition else "spends loot that no one march is to win"
        orders = [replace(order, condition=condition) for order in orders]
        self.in_the_open |= not tokens[0].style & (Style.SPOILER | Style.ITALIC)
        words = [token.word for token in tokens]
        self.post.added += orders if {"more", "another"} & set(words) or words in self.said else []
        self.said.append(words)
        self.made |= {(maker_for(frame), square) for square in (None, *(part.value for part in frame.find("square")))}
        self.so_far.orders += orders
        return Match(orders, in_order(tokens), doubt)

    def _doubt(self, frame: Frame, orders: Sequence[o.Order], tokens: Sequence[Token]) -> str:
        style = tokens[0].style
        last, subject = self.last, next(part for part in frame.parts if part.is_anchor or part.means("you", "him"))
        if style & Style.SPOILER and self.in_the_open:  # Its title, which is not read, may well be "Plans".
            return "has orders in a spoiler as well as in the open"
        if self.under_a_plan:
            return "may be meant for another turn"
        said = [part for part in (last.parts if last else ()) if not (part.is_idle or part.means("self", "mark"))]
        is_an_address = last and last.find("player") and sum(part.kind != "player" for part in said) < 2
        follows_a_lord = is_an_address and self._follows_on(frame) and not frame.find("state", "site")
        if not frame.taken.intersection(frame.find("player", "you")) and (subject.means("foe") or follows_a_lord):
            return "may be about someone else"
        sentence = " ".join(token.word for token in self.tokens if token.sentence == tokens[0].sentence)
        if re.match(r"(can|could|will|would) you (?!.*\b(please|kindly|kind|for me|gm|mod)\b)", sentence):
            return "may ask it of another lord"
        is_reworded = [token.word for token in tokens] not in self.said and not style & Style.BOLD
        is_repeated = any(order in self.so_far.orders and not isinstance(order, RETOLD) for order in orders)
        return "gives one order twice, or only says it twice" if is_repeated and is_reworded else ""

    def _amended(self, frame: Frame) -> list[o.Order] | None:
        """ "Make it 5" or "cancel the attack", in a later post. A square or its foes may say which march."""
        amounts, holdings, standing = frame.amounts("number", "armies"), self.holdings, self.standing
        revises = any("revision" in part.value for part in frame.find("cue"))
        is_cancelled = any("retraction" in part.value for part in frame.find("cue")) and frame.find("march", "scout")
        if is_cancelled and not amounts:
            kind, at = o.March if frame.find("march") else o.Scout, {part.value for part in frame.find("square")}
            meant: list[o.Order] = [each for each in standing if isinstance(each, kind) and at <= o.places([each])]
            return meant if len(meant) == 1 else None
        if self.so_far.orders or not revises or len(amounts) != 1 or frame.find("verb"):
            return None
        named = {part.tokens[-1].word for part in frame.find("foe")}
        squares = {part.value for part in frame.find("square")} or {
            at
            for at, units in holdings.foes.items()
            if any({unit.lower(), plural(unit, holdings.tables).lower()} & named for unit in units)
        }
        counted = [order for order in standing if not isinstance(order, o.Scout)]
        match [order for order in counted if getattr(order, "to", None) in squares] if squares else counted:
            case [o.March() as march]:
                return [replace(march, armies=amounts[0].count)]
        return None

    def _span(self, frame: Frame, *, is_made: bool) -> list[Token]:
        """From the order's first word to its last, without the cues among them, which the judge must see."""
        parts = frame.parts
        roles = (*_TELLING, "each", "home", "via")
        held = [at for at, part in enumerate(parts) if part.is_anchor or part in frame.taken or part.means(*roles)]
        held = held or [0]
        first, last = held[0] - _own_lead(frame, held[0]), held[-1]
        first += first < last and parts[first].word == ":"
        tail = list(takewhile(lambda part: not part.means("cue", "state", "aside"), parts[last + 1 :]))
        starts_with_a_verb = parts[first].kind == "verb" and parts[first].form != "ing"
        if not (starts_with_a_verb and any(part.is_strange for part in tail)):
            last += len(tail)  # After a noun, the judge would take "at dawn" for the rest of a remark.
        # "She commanded that they should march" is no hedge.
        is_decreed = is_made and any(part.means("self") and part.word.endswith("ed") for part in parts[: held[0]])
        own = {
            token
            for part in parts
            if not part.means("cue", "aside") or part in frame.taken or (is_decreed and part.word == "should")
            for token in part.tokens
        }
        # In a story, "... and marched" goes on in the tense of the order before it.
        goes_on = first == 0 and parts[0].form == "past" and frame.pieces[0].after == "and" and bool(self.said)
        ends = parts[first].tokens[0].index - goes_on, parts[last].tokens[-1].index
        joints = (",", "(", ")", "and", "then", "n", "/", "who", "where", ".")
        return [each for each in self.tokens[ends[0] : ends[1] + 1] if each in own or each.word in joints]


def _own_lead(frame: Frame, first: int) -> int:
    """How many words before an order are its own: a story's name for the lord, an address, or an unknown verb."""
    lead = list(takewhile(lambda part: part.kind != "cue" or part in frame.taken, reversed(frame.parts[:first])))
    words = [part.word for part in lead]
    has_an_i = any(word.partition(" ")[0] == "i" for word in words)
    is_the_lord = {"he", "she", "him"} & set(words) and not (frame.so_far.lord or has_an_i)
    # "The Count pretends to".
    only_means_to = len(lead) > 2 and words[0] == "to" and lead[1].is_strange and lead[2].means("self")
    if (is_the_lord or any(part.means("self") for part in lead)) and not only_means_to:
        return len(lead)
    if (frame.parts[first].means("player", "allow") or frame.find("give")) and not {"i", "you"} & set(words):
        return len(lead)  # "To my good neighbour Orla: 3 wood".
    strange = [part.tokens[0] for part in lead if part.is_strange]
    is_a_noun = frame.parts[first].means("thing", "site", "scout") and not frame.parts[first].form
    if (is_a_noun and words[-1:] in (["my"], ["our"], ["a"])) or (len(strange) == 1 and not frame.find("verb")):
        strange = []  # "My trusted scout", "bonk G12 with 3".
    is_finite = frame.parts[first].form in ("s", "past") or words[:1] in (["will"], ["shall"])
    # "Hobb takes H12", where no lord is called anything like Hobb.
    is_a_retainer = frame.holdings.names and is_finite and all(t.text.istitle() and not t.senses for t in strange)
    if (strange and not is_a_retainer) or words == ["to"]:
        return 0
    return len(list(takewhile(lambda part: not part.is_someone, lead)))


def _with_lords(parts: list[Part], holdings: Holdings) -> list[Part]:
    """Another lord has the name that orders carry. The author's own name is only a way to say "I"."""
    for at, part in enumerate(parts):
        sense = part.tokens[0].senses.get("player")
        owns = any(each.means("site", "word") for each in parts[at + 1 : at + 2])
        if part.word == "him" or (part.word == "her" and not owns):
            part.kind, part.value = "role", "him"
        elif part.kind == "player" and sense and (sense.weak or not sense.sure or len(sense.values) > 1):
            part.kind, part.value = "word", None
        elif part.kind == "player":
            is_other = part.value in holdings.lords
            part.kind, part.value = ("player", holdings.lords[part.value]) if is_other else ("role", "self")
        elif holdings.names is None and _looks_like_a_lord(parts, at):
            part.kind, part.value = "player", part.tokens[0].text
    return parts


def _looks_like_a_lord(parts: Sequence[Part], at: int) -> bool:
    """With no roster to go by: an unknown word with a capital, on a line that could concern another lord."""
    part, before, after = parts[at], parts[max(at - 1, 0)], parts[at + 1 : at + 5]
    if not (part.is_strange and part.tokens[0].text.istitle()) or is_ordinary(part.word) or before.means("site"):
        return False
    if before.means("self") and any(each.kind == "verb" and each.form for each in after):
        return False  # "Count Aldric sends ...".
    starts = at == 0 or before.word in ".!?:•"
    is_followed = any(each.means("state", "give", ",") or each.word in ("may", "can") for each in after[:1])
    concerns = any(each.means("give", "allow", "via", "joint", "gold", "wood", "stone") for each in parts)
    return concerns and (is_followed or not starts)
