"""What a player can order with their abilities. The shapes are in vocabulary.toml."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise, permutations, takewhile
from typing import Any

from threadmod.engine import Phase, Slot
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders.action_words import ActionWords, Meaning, together
from threadmod.mafia.orders.riders import Rider, check_performer, with_riders
from threadmod.mafia.orders.sender import Foreign, Pass, Sender, describe
from threadmod.orders import Grammar, Match, Players, Sense, Slots, Token, UnclearError, Vocabulary, naming
from threadmod.orders.lexicons import everyday, listed
from threadmod.orders.tokens import data
from threadmod.reading.english import is_grammar
from threadmod.reading.names import Found

ONLY_MENTIONS = "names a player, but gives no clear order"

_MOST_GUESSES = 6
_MOST_NAMED = 200
_SHARED = data("vocabulary.toml", __package__)
_EVERYDAY = {kind: everyday({kind: words}, verbs=True) for kind, words in _SHARED["everyday"].items()}
_FINDING = re.compile(r"(to|us|will) (see|know|find out|learn) (whether|if|what|which|where|who)\b")
_PASSES = ("own", "pass", "rest", "idle", "not_now")


def vocabulary_with(own: Mapping[str, Any]) -> Vocabulary:
    """The shared vocabulary with a game's own patterns, phrases and nouns."""
    tables = {name: _SHARED.get(name, {}) | own.get(name, {}) for name in ("nouns", "phrases", "patterns")}
    return Vocabulary(**tables, everyday=own.get("everyday", {}), cues=_SHARED["cues"])


@lru_cache(maxsize=32)  # Each takes up to 1 MB, and card players' abilities keep changing.
def _words(abilities: tuple[Ability, ...], own: tuple[tuple[str, str], ...]) -> ActionWords:
    return ActionWords(abilities, {verb: listed(words) for verb, words in (_SHARED["verbs"] | dict(own)).items()})


class Actions(Grammar[Any]):
    """Gives each `Order`, `Pass` and `Foreign` in a message. A game may extend it with orders of its own."""

    vocabulary = vocabulary_with({})
    checks_reasons = True
    verbs: tuple[tuple[str, str], ...] = ()  # Those that a game's own patterns ask for.

    def __init__(self, phase: Phase[Any, Any], sender: Sender) -> None:
        self.sender, self.standing, self.plan = sender, sender.standing, sender.plan
        self.roster, self.living, self._names = phase.roster, phase.living(), phase.names
        self.by_day = sender.plan is not None and sender.plan.kind == "Day"
        self._words = _words(sender.abilities, self.verbs)
        players = Players(phase.names, self.living, sender.slot)
        self.nouns = {"player": players, "verb": self._words, "tail": self._words.tails, **_EVERYDAY}
        self._loose: set[Token] = set()  # Where a match starts that is an order only in a clause of its own.
        self._matches: list[Match[Any]] = []

    def describe(self, order: Any) -> str:
        if isinstance(order, Pass):
            if not order.named and order.abilities == self.sender.abilities:
                return "no action"
            whose = "" if order.named else " from me"
            return "; ".join(f"no {ability.name}{whose}" for ability in order.abilities) or "no second action"
        return order.words if isinstance(order, Foreign) else describe(order, self.roster)

    def is_final(self, order: Any) -> bool:
        return self.by_day and isinstance(order, Order)

    def is_a_pass(self, order: Any) -> bool:
        return isinstance(order, Pass)

    def clash(self, earlier: Any, later: Any) -> bool:
        if isinstance(earlier, Order) and isinstance(later, Order):
            return earlier.ability.per_phase == 1 and _share_a_use(earlier.ability, later.ability)
        for passed, order in ((earlier, later), (later, earlier)):
            if isinstance(passed, Pass) and isinstance(order, Order):
                return any(each.name in (order.ability.name, order.ability.variant_of) for each in passed.abilities)
        return bool(earlier == later)

    # From patterns to orders.

    def tokenise(self, *args: Any, **kwargs: Any) -> list[Token]:
        tokens = super().tokenise(*args, **kwargs)
        self._loose, self._matches = set(), []
        if not naming(tokens, "player"):
            for token in islice(self._in_a_targets_place(tokens), _MOST_GUESSES):
                token.senses |= self._as_in_a_vote(token.text)
        return tokens

    def match(self, tokens: Sequence[Token]) -> Iterable[Match[Any]]:
        if sum("player" in token.senses or "verb" in token.senses for token in tokens) > _MOST_NAMED:
            return [Match((), tokens, f"was not read, because it has over {_MOST_NAMED} words for players and actions")]
        # The bracket in "[kill] Ann" parts nothing.
        closers = {c for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False) if _is_bracketed_verb(a, b, c)}
        found = super().match([token for token in tokens if token not in closers])
        matches = [replace(match, bare=True) if match.tokens[0] in self._loose else match for match in found]
        explicit = max((m.tokens[0].index for m in matches if _acts(m) and not _is_only_names(m)), default=0)
        matches = [match for match in matches if match.tokens[0].index >= explicit or not _is_only_names(match)]
        self._matches += matches
        return with_riders(matches, self.sender)

    def build(self, name: str, slots: Slots) -> Sequence[Any] | None:
        actor = slots.get("actor", self.sender.slot)
        if actor != self.sender.slot and actor not in self.sender.performers:
            return None
        if name == "name":
            return self._named(slots)
        if name == "again":
            return self._repeated(slots)
        if name in _PASSES:
            return self._passed(name, slots)
        if name == "kept":
            return self._kept(slots)
        if name in ("pointing", "finding"):
            return self._on_the_one_named(name, slots)
        if name == "performer":
            return self._performed(slots)
        meanings = self._meanings(slots)
        if name == "series":
            return self._series(meanings, slots)
        if (meaning := together(meanings)) is None or (name == "passive" and not _is_passive(slots, meaning)):
            return None
        if name == "forcing" and not any({"hypnotise", "redirect"} & {*each.effects} for each in meaning.abilities):
            return None  # "Shoot Ann to save Bob".
        if name == "variant":
            variants = [each for each in meaning.abilities if each.variant_of]
            is_own = not meaning.loose and all(each and (each.abilities or each.generic) for each in meanings)
            return [Rider(variant=variants[0])] if len(variants) == 1 and is_own else None
        return self._acted(name, meaning, slots, actor)

    def following(self, slots: Slots) -> list[Token]:
        """The few words after a match, up to a mark or an "and"."""
        ahead = self.tokens[slots.tokens[-1].index + 1 :][:3]
        return list(takewhile(lambda token: not token.is_mark and token.word != "and", ahead))

    def _in_a_targets_place(self, tokens: Sequence[Token]) -> Iterable[Token]:
        """Everyday words straight after an action, which may be names all the same: "kill dusk"."""
        words = [token for token in tokens if token.word not in ("on", ":")]
        placed = (word for verb, word in pairwise(words) if self._words.spoken_of(verb))
        return (token for token in placed if not (token.senses or token.is_mark or is_grammar(token.word)))

    def _as_in_a_vote(self, written: str) -> dict[str, Sense]:
        match = self._names.resolve(written, self.living)
        return {"player": Sense((match.slot,), match.sure, weak=True)} if isinstance(match, Found) else {}

    def _meanings(self, slots: Slots) -> list[Meaning | None]:
        verbs, first = slots.all("verb") or [""], slots.token("verb")
        if verbs[1:] and verbs[0] == "action":
            return [None]  # It ends a heading, as in "Doctor action: save Ann".
        is_spared = first and "sparing" in first.senses["verb"].values and not self._words.spoken_of(first)
        if is_spared and verbs[1:] and first is slots.tokens[0] and not slots.tokens[1].word.endswith("ing"):
            return [None]  # "Saving the commute" is a pass.
        if first and verbs[1:] and verbs[0] == "using" and first.senses["verb"].form != "past":
            del verbs[0]
        return [self._words.meanings.get((verb, slots.get("tail", ""))) for verb in verbs]

    def _meaning(self, slots: Slots) -> Meaning | None:
        return together(self._meanings(slots)) if slots.all("verb") else Meaning(generic=True)

    def _named(self, slots: Slots) -> Sequence[Any] | None:
        """Names alone. The sender's own is a signature, unless it is all that they wrote."""
        targets = slots.all("player")
        if any(not token.is_mark for token in self.tokens if token not in slots.tokens):
            if not naming(slots.tokens, "player"):
                return None
            if targets == [self.sender.slot]:
                return []
        if targets[0] in self.sender.performers and self.tokens[slots.tokens[0].index - 1].word == "(":
            return [Rider(targets[0])]  # "Kill Ann (Bob)".
        fitting = [each for each in self.sender.likeliest if _fits(each, len(targets))]
        if len(fitting) > 1 and any("revising" in token.senses for token in self.tokens):
            if naming(self.tokens[: slots.tokens[0].index], "player"):
                return None  # It corrects an order in this message, which the reader sees to.
            in_use = [order.ability for order in self.sender.standing]
            fitting = [each for each in fitting if each in in_use] or fitting
        orders = self._orders(fitting, targets, self.sender.slot) if fitting else None
        if orders and self._may_be_about_the_day():
            raise UnclearError("names a player, but no action", orders)
        return orders

    def _on_the_one_named(self, name: str, slots: Slots) -> Sequence[Order] | None:
        """ "Ann looks safe. Hiding there" points at her, and "Let's see what Ann is carrying" finds her out."""
        named = {token.value("player") for token in naming(self.tokens, "player")}
        others = (token for token in self.tokens if token not in slots.tokens)
        if name == "finding":
            lead = " ".join(token.word for token in self.tokens[max(slots.tokens[0].index - 1, 0) :][:4])
            meaning = self._words.finding_out(slots["verb"]) if _FINDING.match(lead) else None
        else:
            is_a_gloss = slots.tokens[1:] or self.tokens[slots.tokens[0].index - 1].word == "("
            is_plain = is_a_gloss and any(map(self._words.spoken_of, slots.tokens))
            meaning = self._meaning(slots) if is_plain else None
        if not meaning or len(named) != 1 or named != {slots.get("player", *named)} or self.sender.slot in named:
            return None
        if self.standing or self._may_be_about_the_day() or any(map(self._words.spoken_of, others)):
            return None
        fitting = [each for each in meaning.abilities if each.targets == 1 and not each.variant_of]
        return [Order(self.sender.slot, fitting[0], (*named,))] if len(fitting) == 1 else None

    def _kept(self, slots: Slots) -> Sequence[Order] | None:
        """ "Keep my track" leaves an order alone. With none, or of a shot, it is a pass."""
        meaning = self._meaning(slots)
        kept = [order for order in self.sender.standing if meaning and order.ability in meaning.abilities]
        others = (token for token in self.tokens if token not in slots.tokens)
        is_contrasted = any(token.nouns or self._words.spoken_of(token) for token in others)
        if kept and slots.tokens[-1] is slots.token("verb") and not is_contrasted:
            raise UnclearError("may keep an order, or withdraw it", kept)
        return [] if kept else None

    def _repeated(self, slots: Slots) -> Sequence[Order] | None:
        """ "Same as last night". Beside a name, it only says that the name is not new."""
        if naming(self.tokens, "player"):
            return [] if slots.get("before") else None
        meaning = self._meaning(slots)
        orders = [o for o in self.sender.last_night if meaning and (meaning.generic or o.ability in meaning.abilities)]
        is_settled = slots.get("before") or len(slots.tokens) >= len(self.tokens) - 1
        return orders if orders and is_settled and not (self.standing or self.by_day) else None

    def _acted(self, name: str, meaning: Meaning, slots: Slots, actor: Slot) -> Sequence[Any] | None:
        named = naming(self.tokens[: slots.tokens[0].index], "player")
        targets = slots.all("player") * (2 if slots.get("twice") else 1)
        if not (meaning.abilities or meaning.generic) or not self.sender.abilities:
            if name != "act" or slots.all("actor") or targets in ([], [self.sender.slot]):
                return None
            self._loose.update(slots.tokens[:1] if self.sender.abilities or meaning.generic else ())
            return [Foreign(f"{slots.all('verb')[-1]} {' and '.join(map(self.roster.name, targets))}")]
        able = [each for each in meaning.abilities or self.sender.likeliest if each.team or actor == self.sender.slot]
        fitting = [each for each in able if _fits(each, len(targets))]
        if not fitting and able and not meaning.loose and 0 < len(targets) < able[0].targets:
            raise UnclearError("names too few players")
        if not fitting or (meaning.figure and actor in targets) or (meaning.generic and len(slots.tokens) == 1):
            return None
        orders = self._orders(fitting, targets, actor)
        if name == "another":
            standing = [each for each in self.sender.standing if each.ability == fitting[0]]
            return [*standing, *orders] if not named and 0 < len(standing) < fitting[0].per_phase else None
        if meaning.loose:
            self._loose.add(slots.tokens[0])
        if meaning.figure and (self.standing or self._may_be_about_the_day(slots.tokens[0].sentence)):
            raise UnclearError("may be only a figure of speech", orders)
        return orders

    def _orders(self, abilities: Sequence[Ability], targets: Sequence[Slot], actor: Slot) -> list[Order]:
        readings = [
            [Order(actor, each, tuple(targets[at : at + size])) for at in range(0, len(targets) or 1, size)]
            for each in abilities
            for size in [each.targets or 1]
        ]
        if len(readings) > 1:
            raise UnclearError("does not say which action it means", *readings)
        return readings[0]

    def _series(self, meanings: Sequence[Meaning | None], slots: Slots) -> list[Order] | None:
        """ "Block and kill Ann" is two orders."""
        abilities = {each.abilities[0]: None for each in meanings if each and len(each.abilities) == 1}
        if len(abilities) < len(meanings) or any(each.targets != 1 or each.variant_of for each in abilities):
            return None
        if any(each.word in ("the", "my", "our") for each in self.tokens[: slots.tokens[0].index][-1:]):
            return None  # "Forget the kill and block Ann".
        return [Order(self.sender.slot, ability, (slots["player"],)) for ability in abilities]

    def _passed(self, name: str, slots: Slots) -> list[Pass] | None:
        if any(token.nouns or token.word in ("him", "her") for token in self.following(slots)):
            return None  # "Don't shoot Ann" is no pass.
        if not self.sender.abilities and slots.says("it", "order"):
            return None  # "Skip it" is of something else.
        if slots.tokens[-1].word in ("know", "see"):
            return None  # "I don't know" declines nothing.
        is_a_reply = any(token.nouns or "verb" in token.senses for token in self.tokens[: slots.tokens[0].index])
        if name == "not_now" and (is_a_reply or self.sender.performers):
            return None  # It is said of what came before, or to a partner.
        meaning = self._meaning(slots)
        if meaning is None or not (meaning.abilities or meaning.generic):
            return None
        if name == "rest":
            return [Pass(())]
        if name == "own":
            return [Pass(tuple(each for each in self.sender.abilities if each.variant_of or not each.team))]
        guns = tuple(each for each in self.sender.abilities if "kill" in each.effects and slots.says("shot"))
        is_named = not meaning.generic and not slots.says("me")
        return [Pass(meaning.abilities or guns or self.sender.abilities, named=is_named)]

    def _performed(self, slots: Slots) -> list[Rider] | None:
        meaning = self._meaning(slots)
        is_the_teams = meaning and (meaning.generic or any(each.team for each in meaning.abilities))
        forms = {token.senses["verb"].form for token in slots.tokens if "verb" in token.senses}
        is_bygone = "past" in forms and not slots.says("by")
        return [Rider(slots["actor"])] if self.sender.performers and is_the_teams and not is_bygone else None

    def _may_be_about_the_day(self, sentence: int | None = None) -> bool:
        """A `sentence` that says "tonight" is not."""
        is_dated = any(token.word == "tonight" and token.sentence == sentence for token in self.tokens)
        return self.by_day or (not is_dated and any("day talk" in token.senses for token in self.tokens))

    # The last look.

    def check(self, orders: Sequence[Any], unread: Sequence[Token]) -> None:
        acts, passed_over = [order for order in orders if isinstance(order, Order)], set(unread)
        if any(sum(each.ability == order.ability for each in acts) > order.ability.per_phase for order in acts):
            raise UnclearError("gives more orders than the action has uses")
        is_now = self.by_day and any(order.ability in self.sender.usable for order in acts)
        if is_now and any("tonight" in token.word for token in self.tokens):
            raise UnclearError("may be meant for tonight")
        check_performer(orders, self.tokens, unread, self.sender)
        if not orders:
            self._check_nothing_is_meant(unread)
        uses = {token.sentence for token in self.told(unread) if token.word in ("use", "using")}
        aimed = [each for each in naming(unread, "player") if self.tokens[each.index - 1].word == "on"]
        if len(acts) < len(self.sender.usable) and any(each.sentence in uses for each in self.unjudged(aimed)):
            raise UnclearError("may hold an order that was not understood")
        for match in filter(_acts, self._matches):
            is_taken = match.tokens[0] not in passed_over
            if is_taken and _is_only_names(match) and self._may_be_a_mention(match, unread):
                raise UnclearError("names a player, but no action")
            is_missed = not is_taken and not _is_only_names(match) and match.orders[0].targets
            if is_missed and acts and not any(_share_a_use(o.ability, match.orders[0].ability) for o in acts):
                raise UnclearError("may hold an order that was not understood", [*orders, *match.orders])

    def guesses(self, tokens: Sequence[Token]) -> list[list[Any]]:
        """What could be done to the players that these words name, the latest first."""
        named = (slot for each in reversed(tokens) if "player" in each.nouns for slot in each.senses["player"].values)
        slots = [slot for slot in dict.fromkeys(named) if slot in self.living][:_MOST_GUESSES]
        spoken = [ability for token in tokens for ability in self._words.spoken_of(token)]
        guesses = (
            [Order(self.sender.slot, ability, targets)]
            for ability in dict.fromkeys(spoken or self.sender.likeliest)
            for targets in permutations(slots, ability.targets)
        )
        return list(islice(guesses, _MOST_GUESSES))

    def names_an_action(self) -> bool:
        """Whether the message just read has more of an order than names alone."""
        return any(match.orders and not _is_only_names(match) for match in self._matches)

    def is_awaited(self) -> bool:
        """Whether the sender still owes an order, so that words which are not understood may well be it."""
        return bool(self.sender.usable) and not (self.standing or self.by_day)

    def unjudged(self, unread: Sequence[Token]) -> list[Token]:
        """Those that are not in an order which the reader has weighed and set aside."""
        matched = {token for match in self._matches if not match.bare for token in match.tokens}
        return [token for token in unread if token not in matched]

    def _may_be_a_mention(self, names: Match[Any], unread: Sequence[Token]) -> bool:
        """Names alone must stand apart from other words and other players, or conclude from them: "..., so Ann"."""
        first = names.tokens[0]
        lead_up = self.tokens[: first.index + 3][-8:]
        if first.stressed or any("concluding" in token.senses for token in lead_up if token.sentence == first.sentence):
            return False
        others = (token for token in self.unjudged(unread) if token.value("player") != first.value("player"))
        return any(token.sentence == first.sentence or "player" in token.nouns for token in others)

    def _check_nothing_is_meant(self, unread: Sequence[Token]) -> None:
        """A message with no order is passed over only if it names nobody, and is a question or a pleasantry."""
        told = self.told(unread)
        if naming(unread, "player"):
            raise UnclearError(ONLY_MENTIONS, *self.guesses(unread))
        if any(map(self._words.spoken_of, told)):
            raise UnclearError("speaks of an action, but gives no clear order", *self.guesses(unread))
        if any("as_before" in token.senses for token in told):
            raise UnclearError("may repeat an order from another night")
        is_courteous = any("courtesy" in token.senses or token.word == "?" for token in self.tokens)
        if told and self.is_awaited() and not is_courteous:
            raise UnclearError("gives no clear order")


def _fits(ability: Ability, count: int) -> bool:
    return count in {ability.targets * uses for uses in range(1, ability.per_phase + 1)}


def _share_a_use(one: Ability, other: Ability) -> bool:
    return (one.team and other.team) or (one.variant_of or one.name) == (other.variant_of or other.name)


def _is_passive(slots: Slots, meaning: Meaning) -> bool:
    """ "Ann gets shot", "Ann is my target" and a mafioso's "Ann is the kill", but not "Ann is the doc"."""
    if slots.tokens[-1].word == "kill" and any(each.team for each in meaning.abilities):
        return True
    return slots.says("be", "have", "get", "gets", "getting", "my", "our", "tonight", "self")


def _is_bracketed_verb(opener: Token, verb: Token, closer: Token) -> bool:
    return (opener.word, closer.word) == ("(", ")") and "verb" in verb.senses and not verb.nouns


def _acts(match: Match[Any]) -> bool:
    return bool(match.orders) and isinstance(match.orders[0], Order)


def _is_only_names(match: Match[Any]) -> bool:
    return match.bare and _acts(match) and all(t.nouns or not {"verb", "tail"} & t.senses.keys() for t in match.tokens)
