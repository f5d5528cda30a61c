"""Settles the words that mean different things in different company."""

from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.vocabulary import mended

Sense = tuple[str, str]  # A token's kind and value.

_ORDERED = ("thing", "feature", "square")
_COUNTABLE = ("thing", "special", "feature", "number", "they", "including")
_WINNING = ("win", "winning", "battle", "victory")
_RECRUITING = ("recruit", "hir", "enlist", "conscript")


def in_context(tokens: list[Token]) -> list[Token]:
    for index, token in enumerate(tokens):
        lead_up, following = tokens[max(index - 2, 0) : index], tokens[index + 1 : index + 4]
        if token.kind == "number":
            _settle_number(token, lead_up, following, is_share=at(tokens, index - 3).kind == "number")
        elif sense := _game_sense(token, lead_up, following) or _small_word_sense(token, lead_up, following):
            token.kind, token.value = sense
        elif token.kind == "verb":
            _settle_verb(token, lead_up, following)
    return tokens


def _last(lead_up: list[Token]) -> Token:
    return at(lead_up, len(lead_up) - 1)


def _is_determined(lead_up: list[Token]) -> bool:
    before = _last(lead_up)
    return before.means("the", "my", "a", "another", "joint") and before.text.lower() != "that"


def _game_sense(token: Token, lead_up: list[Token], following: list[Token]) -> Sense | None:
    """The Keep or to keep, a guard or to guard, wood or a wood, a siege or a siege weapon."""
    word, before, after = token.text.lower(), _last(lead_up), at(following, 0)
    definite = any(t.means("the", "my") for t in lead_up) and not any(t.kind == "number" for t in lead_up)
    if word == "keep" and ((after.kind == "verb" and after.text.endswith("ing")) or before.text == "to"):
        return "word", word
    if word == "keep" and not (_is_determined(lead_up) or before.means("verb", "arrow") or before.text == ":"):
        is_feature = after.means("nothing", "break", "stop") or at(following, 1).means("stone")
        return None if is_feature else ("verb", "stay")
    if word == "guard" and any(t.means("the", "my") for t in lead_up) and after.means("on", "into"):
        return "thing", "armies"
    if word == "wood" and definite and after.means("on") and at(following, 1).kind == "square":
        return "site", "forest"
    if word == "wooden" and after.means("fort"):
        return "thing", "wood"
    vacates = word == "empty" or (word in ("leave", "leaves") and before.means("armies", "number"))
    if vacates and after.means("the", "my") and at(following, 1).means("fort"):
        return "verb", "withdraw"
    if token.means("siege_weapon") and mended(word) == "siege" and before.count is None:
        carried = before.means("with") or before.text == "+" or (before.means("the", "my") and lead_up[0].means("with"))
        token.inflected = True  # "With siege" does not say how many.
        return None if carried and not after.means("on") and after.value != "of" else ("site", "siege")
    return None


def _small_word_sense(token: Token, lead_up: list[Token], following: list[Token]) -> Sense | None:
    word, before, after = token.text.lower(), _last(lead_up), at(following, 0)
    if (word == "up to" and after.kind != "number") or (word == "to go" and after.kind == "verb"):
        return "cue", "to"
    if token.means("vague"):  # "Some armies" leaves an order open; "to kill some wolves" does not.
        counts_nothing = after.means("word", "foe") and not any(t.means(*_COUNTABLE) for t in following[:2])
        return ("word", word) if counts_nothing else ("cue", "hedge")
    if _opens_condition(word, before, following):
        return "cue", "if"
    if word == "going" and after.means("to") and at(following, 1).kind == "verb" and before.means("not"):
        return "word", word
    if word == "rather" and after.text == ",":
        return "cue", "instead"
    if word == "off" and any(token.means("fort") for token in following):
        return "cue", "from"
    if word == "have" and after.kind == "number" and before.text in (":", ",") and lead_up[0].kind == "name":
        return ("verb", "give") if at(following, 1).means("wood", "stone", "gold") else None
    if word == "except" and any(token.means("not") for token in lead_up):
        return "cue", "break"  # "Nothing this turn except a boat".
    if word == "her" and before.means("give", "go", "spend") and after.means("number", "thing"):
        return "cue", "him"
    if word == "in case" and not before.means("nothing", "stop") and after.value != "of":
        return "cue", "break"  # "Buy 2 armies in case they come" gives a reason, not a condition.
    if token.means("ahead") and not before.means(*_ORDERED) and not before.text.lower().startswith("order"):
        return "cue", "later"  # "Buy 2 stone for next turn" is for now; "plans for next turn" are not.
    return ("state", "is") if word in ("it's", "it’s") else None


def _opens_condition(word: str, before: Token, following: list[Token]) -> bool:
    """ "Should they lose", "were Orla to agree", "after the siege ends", "Success:"."""
    if not before.means("nothing", "stop") and before.text not in (",", ":", "but"):
        return False
    if word == "after":
        return any(token.means("square", "march", "siege_weapon") or token.value in _WINNING for token in following)
    if word in ("should", "were"):
        return not at(following, 0).means("verb", "is", "hedge")
    return word in ("success", "failure", "win", "loss") and at(following, 0).text == ":"


def _settle_number(number: Token, lead_up: list[Token], following: list[Token], is_share: bool) -> None:
    before, start = _last(lead_up), at(lead_up, len(lead_up) - 2)
    counts_nothing = not any(token.means("thing", "special") for token in following[:2])
    if before.kind == "link" and start.kind == "square":
        if abs(int(start.value[1:]) - (number.count or 0)) == 1:  # K12-11-10
            number.kind, number.value, number.count = "square", f"{start.value[0]}{number.count}", None
    elif (
        before.text.lower() in ("army", "unit", "group", "force")
        and at(following, 0).kind != "thing"
        and not number.aside
    ):
        number.kind, number.value = "cue", "hedge"  # "Army 3" may be the third army, or three.
    elif before.means("my") and start.value == "of" and at(following, 0).means("armies") and is_share:
        number.kind, number.value, number.count = "word", "of", None  # The 7 of "5 of my 7 armies".
    elif before.means("the") and any(token.text.lower() in ("squares", "tiles") for token in following[:2]):
        number.kind, number.value, number.count = "cue", "filler", None  # The squares are named as well.
    elif at(following, 0).value in ("squares", "tiles") and at(following, 1).means("to", "direction"):
        number.kind, number.value = "cue", "hedge"  # "March 3 squares to K9" counts no armies.
    elif number.text == "one" and start.means("the") and before.means("site", "foe"):
        number.kind, number.value, number.count = "cue", "filler", None  # "The forest one".
    elif before.kind == "verb" and before.text.lower().startswith(_RECRUITING) and counts_nothing:
        number.kind, number.value, number.counted = "thing", "armies", True


def _settle_verb(verb: Token, lead_up: list[Token], following: list[Token]) -> None:
    word, before, after = verb.text.lower(), _last(lead_up), at(following, 0)
    owned = before.text.endswith(("'s", "’s")) or (before.means("site") and _is_determined(lead_up[:-1]))
    owned |= before.means("fort") and not verb.inflected and lead_up[0].kind == "square"  # "K9 fort garrison".
    owned |= before.means("armies") and verb.inflected  # "The 2 armies stationed at C4 patrol".
    verb.noun = _is_determined(lead_up) or (verb.means("garrison") and (owned or after.kind == "verb"))
    if word in ("take", "takes", "taking", "took"):
        target = at(following, 1) if after.means("the") else after
        if target.means("square", "site") and not any(token.means("from") for token in following):
            verb.value = "march"
    elif word.startswith(("grab", "secur", "clear")) and any(t.means("wood", "stone", "debt") for t in following):
        verb.value = "get"
    elif verb.inflected and verb.means("scout") and before.text.lower() in ("i", "we", "already", "just"):
        verb.kind = "word"  # "The square I scouted".
    elif word == "hold" and before.means("to") and any(token.means("ground", "forest") for token in following):
        verb.value = "go"
    elif (verb.means("give") or word.startswith("hold")) and any(token.kind == "artefact" for token in following):
        verb.value = "go"  # Artefacts are handed to armies, not to other lords.
    elif verb.means("continue") and any(token.text.lower() in ("foot", "along", "inland") for token in following):
        verb.value = "go"
    elif verb.means("expand") and any(token.kind == "square" for token in following):
        verb.value = "march"
    elif verb.noun and not verb.means("march", "scout", "patrol", "garrison", "sally", "allow"):
        verb.kind = "word"
    elif word in ("recruit", "recruiting") and after.kind == "number":
        verb.value = "buy"
