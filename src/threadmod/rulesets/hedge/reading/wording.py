"""An order stands only if every word around it has a known part to play.

The grammar picks out a verb, squares and amounts, and so would read "I refuse to march 3 on K9" and "march 3 past K9"
as marches on K9. The words that do such harm cannot be listed, but the places where a word does none can: describing a
game noun, giving a purpose, or making a remark of its own. Anywhere else it must be listed as plain in the vocabulary.
"""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from threadmod.rulesets.hedge.orders import Order, Patrol, Scout, Withdraw
from threadmod.rulesets.hedge.reading.clauses import FACTS, TROOPS, Clause, is_concrete
from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.vocabulary import is_plain

Reading = tuple[Clause, Sequence[Order]]

_NOUNS = ("thing", "special", "feature", "artefact", "site", "foe", "title")
_DETERMINERS = ("the", "a", "my", "another", "number", "all", "rest", "more")
_UNSETTLING = ("modal", "correction", "counsel", "befell", "cancel", "cease", "rate", "later", "if", "unless", "you")
_CONJUNCTIONS = ("and", "so", "then", "because", "since", "while", "whilst", "which", "who", "before")
_QUALIFIERS = ("but", "though", "said", "says")
_PARTICLES = ("over", "off", "out", "up", "down", "along", "forth")
_COMMANDS = ("orders", "commands", "bids", "instructs")
_SUBJECTS = ("i", "we", "he", "she", "it", "they", "you")


def stray_word(sentence: Sequence[Reading]) -> Token | None:
    """The first word that may change what a sentence's orders mean."""
    whole = Clause([token for clause, _ in sentence for token in clause.tokens])
    used = _used(whole, [order for _, given in sentence for order in given])
    return next((token for token in _strays(sentence, whole) if token not in used), None)


def _strays(sentence: Sequence[Reading], whole: Clause) -> Iterator[Token]:
    has_begun, narrates = False, _is_narrated(whole)
    for clause, given in sentence:
        if not given and not has_begun:
            yield from _carried_over(clause, whole)
        if not given and is_concrete(clause):
            continue  # The audit answers for its squares and amounts.
        for phrase in _phrases(clause.tokens):
            if given and _holds_an_order(phrase):
                has_begun = True
                yield from _without_a_part(_in_order(phrase, clause), phrase)
            elif has_begun:
                yield from _in_remark(phrase)
            elif not (narrates and _is_about_the_lord(phrase)):
                yield from _in_lead_up(phrase, Clause(whole.after(phrase[-1], 2)))


def _is_narrated(sentence: Clause) -> bool:
    """ "Lord Tam, weary of rain, sends 3..." tells of the poster's lord. "Lord Tam, send 3..." speaks to another."""
    verbs = (token for token in sentence.tokens if token.kind == "verb" or token.text.lower() in _COMMANDS)
    verb = next(verbs, None)
    is_told = verb is not None and (verb.inflected or verb.text.partition(" ")[0].endswith("s"))
    return is_told and Clause(sentence.tokens[:2]).has("title") and not sentence.has("you", *_UNSETTLING)


def _is_about_the_lord(phrase: list[Token]) -> bool:
    return all(token.means("word", "name", "title", "the", "a", "break", "with", "into", "on") for token in phrase)


def _carried_over(clause: Clause, sentence: Clause) -> list[Token]:
    """What may govern the next clause too: "I won't sell 4 wood and buy 1 army", "cross me and I march"."""
    following = sentence.after(clause.tokens[-1], 2)
    if at(following, 0).text.lower() != "and":
        return []
    if at(following, 1).kind == "verb":
        return Clause(clause.before(clause.head, 3)).find("not", "modal")
    return Clause(clause.tokens[1:2]).find("me", "my")


def _used(sentence: Clause, orders: Sequence[Order]) -> list[Token]:
    """Words that would be stray but for these orders: their lords, a path's "through", a retreat's "come home"."""
    lords = {getattr(order, field, None) for order in orders for field in ("player", "via", "ally")} - {None}
    names = sentence.find("name")
    is_nicknamed = not lords <= {name.value for name in names}
    used = [name for name in names if name.value in lords or is_nicknamed]
    used += sentence.find("you") if lords else []
    used += sentence.find("cancel") if all(isinstance(order, Withdraw) for order in orders) else []
    used += [way for way in sentence.find("direction") if at(sentence.after(way), 0).text in (":", ",")]
    return used + (sentence.find("via") if any(isinstance(order, Scout | Patrol) for order in orders) else [])


def stray_in_heading(heading: list[Token]) -> Token | None:
    """ "Orders:" leaves the lines below it as they are. "Wishlist:" may not."""
    phrases = [phrase for phrase in _phrases(heading) if phrase[0].text.lower() not in ("since", "because")]
    heading = [token for phrase in phrases for token in phrase]
    whole = Clause(heading)
    strays = (token for token in heading if token.means("hedge") or not _has_a_part(token, whole))
    return next((token for token in strays if not _is_titled(token, whole) or whole.has("for", "to")), None)


def _phrases(tokens: list[Token]) -> Iterator[list[Token]]:
    """Cut at each comma, conjunction and bracket."""
    start = 0
    for index in range(1, len(tokens) + 1):
        if index == len(tokens) or tokens[index].means("break") or tokens[index].aside != tokens[index - 1].aside:
            if phrase := [token for token in tokens[start:index] if token.kind != "stop"]:
                yield phrase
            start = index


def _holds_an_order(phrase: list[Token]) -> bool:
    """ "Low on men" and "so she can finish her Tower" count nothing, so they are remarks."""
    facts = (token for token in phrase if token.count or not token.means("armies", "special", "feature"))
    return any(token.means("verb", "via", *FACTS) for token in facts)


def _in_order(phrase: list[Token], clause: Clause) -> list[Token]:
    """The words of an order, less the story that leads up to it and the purpose that follows it."""
    verb = next((token for token in phrase if token.kind == "verb"), clause.head)
    if verb.inflected:  # "At the thaw she sent..."
        tellers = [i for i, token in enumerate(phrase) if token.means("title") or token.value in ("he", "she")]
        phrase = phrase[next((i for i in tellers if phrase[i].start < verb.start), 0) :]
    elif phrase[0].means("with") and (subject := next((t for t in phrase if _uncontracted(t) in ("i", "we")), None)):
        phrase = phrase[phrase.index(subject) :]  # "With a heavy heart I sell..."
    last = max((i for i, token in enumerate(phrase) if token.means("square", "number") or token.counted), default=0)
    for index in range(last + 1, len(phrase)):
        if phrase[index].start > verb.start and _opens_a_purpose(phrase[index], at(phrase, index + 1)):
            phrase = phrase[:index] + Clause(phrase[index:]).find(*_UNSETTLING)
            break
    if clause.has("decree"):  # "She ordered that they should march".
        phrase = [token for token in phrase if token.text != "should"]
    return [token for token in phrase if token not in clause.guessed and not _only_sends(token, Clause(phrase))]


def _uncontracted(token: Token) -> str:
    """The "we" of "We'll"."""
    return token.text.lower().replace("’", "'").partition("'")[0]


def _opens_a_purpose(token: Token, following: Token) -> bool:
    if token.text.lower() == "before":
        return not following.means("name", "verb")
    if token.means("for"):
        return following.kind != "name" and following.text != "you"
    if token.text.lower() == "from":  # "...to free K9 from its wretched owners".
        return following.text.lower() in ("its", "their", "those", "these")
    return token.text.lower() == "to" and following.means("word", "verb")


def _only_sends(word: Token, phrase: Clause) -> bool:
    """A verb of the player's own beside one of ours: "pile 4 armies into the boats and land them at K9"."""
    opens = all(token.means("break") or is_plain(token.text) for token in phrase.before(word, 9))
    sent, further = (at(phrase.after(word, 2), index) for index in (0, 1))
    has_object = sent.means("via") or (sent.means("armies") and sent.counted and not further.means("verb", "word"))
    return word.kind == "word" and opens and has_object and not Clause(phrase.before(word, 9)).has("verb")


def _is_statement(phrase: list[Token]) -> bool:
    has_subject = any(_uncontracted(token) in _SUBJECTS for token in phrase[:-1])
    return has_subject or Clause(phrase).has("state", "filler", "not")


def _in_lead_up(phrase: list[Token], following: Clause) -> list[Token]:
    """ "The dice hate me, so..." sets the scene. "Worst case, ...", "My advice: ..." and "Cross me and..." do not."""
    lead_up = Clause(phrase)
    if following.says("so", "but", "for") or phrase[0].text.lower() in ("since", "because"):
        return []
    if waits := [token for token in phrase if token.text.lower() == "wait" and following.says("then")]:
        return waits
    narrates = _is_statement(phrase) or (following.says("and", "then") and lead_up.has("title"))
    if narrates and not following.says(":") and not lead_up.has("you", "modal", "counsel"):
        return []
    return _without_a_part(phrase, phrase)


def _in_remark(phrase: list[Token]) -> list[Token]:
    """ "...and hope for the best" says nothing of the order. "...and keep going west" and "(optional)" may."""
    words = list(dropwhile(lambda token: not token.text[0].isalpha(), phrase))
    remark, opening = Clause(words), at(words, 0)
    qualifies = opening.means("if", "modal", "to", "on", "into", "with") or opening.text.lower() in _QUALIFIERS
    is_joined = opening.text.lower().partition(" ")[0] in _CONJUNCTIONS
    qualifies |= is_joined and at(words, 1).means("the", "a", "hedge") and not remark.says("was", "were", "are", "will")
    if qualifies or len(words) < 2 + is_joined or (words[1].text.endswith("ing") and not _is_statement(words)):
        return _without_a_part(phrase, phrase)
    if remark.says("i", "i'm", "i’m"):
        return remark.find("correction", "hedge")
    if opening.text.lower() in ("and", "then") and not _is_statement(words[:3]):  # More is being ordered.
        return remark.find("correction", "hedge", "direction", "name", "garrison", "village", "forest", "fort")
    return remark.find("correction")


def _without_a_part(suspects: list[Token], phrase: list[Token]) -> list[Token]:
    return [token for token in suspects if not _has_a_part(token, Clause(phrase))]


def _has_a_part(token: Token, phrase: Clause) -> bool:
    if token.text.lower() in ("around", "round", "over"):  # They do harm only before a square or a number.
        return at(phrase.after(token), 0).means("the", "to") and not Clause(phrase.after(token, 2)).has("site", "foe")
    if token.kind == "word":
        return is_plain(token.text) or _describes(token, phrase) or _describes_after(token, phrase)
    if token.kind == "name":
        return _is_no_other_lord(token, phrase)
    if token.means("direction"):  # "North to K9" and "north of K9" differ.
        return phrase.has("square") and at(phrase.after(token), 0).value != "of"
    if token.means("via"):  # "Through K9" and "over 3 armies" name no target and no number.
        return not at(phrase.after(token), 0).means("square", *TROOPS)
    if token.kind == "foe":  # An enemy is attacked. It does not give the order or come along.
        comes_along = phrase.lead(token).means("with") and not Clause(phrase.before(token, 2)).has("on")
        return not comes_along and not at(phrase.after(token), 0).means("go", "march")
    if token.means("is"):  # "March 3 on K9 was a mistake".
        subject = Clause(phrase.before(token, 9))
        return token.aside or not (subject.has("march", "buy", "sell", "build", "scout") and is_concrete(subject))
    if token.means("tally"):  # "Leaves me 3 gold" counts something. "Saving up to buy" and "at need" do not.
        beside = Clause(phrase.before(token) + phrase.after(token))
        is_auxiliary = token.text.lower().endswith("have")  # "I have sent".
        return token.aside or not phrase.has("verb") or is_auxiliary or beside.has("wood", "stone", "gold", "number")
    return not token.means(*_UNSETTLING)


def _describes(word: Token, phrase: Clause) -> bool:
    """ "The quiet marsh", "3 brave men", "five of my finest", "through the mud", "about her castle"."""
    if any(noun.opening is not None and noun.opening < word.start < noun.start for noun in phrase.tokens):
        return True
    before, after = phrase.before(word, 3)[::-1], phrase.after(word, 3)
    if [token.value for token in before[:2]] == ["my", "of"] and at(before, 2).means(*TROOPS):
        return True
    if at(before, 0).means("the") and (at(before, 1).means("via") or at(before, 1).value in ("along", "down", "up")):
        return not Clause(after).has("foe")
    if [token.value for token in after] in (["the", "castle"], ["my", "castle"]):
        return bool(before)
    determiner, noun = (next((t for t in side[:2] if t.kind != "word"), word) for side in (before, after))
    if noun.means("title", "name"):
        return determiner.means("my")
    is_noun = noun.means(*_NOUNS) or noun.noun or at(after, 0).value in ("square", "tile", "hex")
    return determiner.means(*_DETERMINERS) and is_noun and noun.opening is None


def _describes_after(word: Token, phrase: Clause) -> bool:
    """ "The stone she promised", "the Squelsh infesting K9", "3 armies limp over to K9"."""
    before = phrase.before(word, 2)[::-1]
    if at(before, 0).means("armies") and at(phrase.after(word), 0).text.lower() in _PARTICLES:
        return True
    if at(before, 0).text.lower() in _SUBJECTS:
        return at(before, 1).means("thing") and word.text.endswith("ed")
    return at(before, 0).kind == "foe" and word.text.endswith("ing") and at(phrase.after(word), 0).kind == "square"


def _is_titled(name: Token, phrase: Clause) -> bool:
    return name.kind == "name" and at(phrase.before(name), 0).means("title")


def _is_no_other_lord(name: Token, phrase: Clause) -> bool:
    """The name of a place or a boat, the owner of a target, or the poster's character as the subject."""
    before, after = at(phrase.before(name), 0), at(phrase.after(name), 0)
    if before.means("site", "boat", "ship", "the") or (name.aside and name.noun) or name.spoken:
        return True
    if _is_titled(name, phrase):
        return not phrase.lead(name).means("for") and Clause(phrase.after(name, 4)).has("verb")
    return after.means("site") or (phrase.lead(name).means("on", "march", "from") and after.means("on", "nothing"))
