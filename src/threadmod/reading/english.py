"""Everyday words, which are not taken for the start of someone's name when they stand in a sentence."""

from functools import lru_cache

_GRAMMAR = """
all and any are but can did for from had has her him his how its nor not now off one our out she that the them then
these they this those too very was what when who why with yes yet you your
"""
_EVERYDAY = """
a able about above absolutely accuse act action active actually add after again against ago agree ah alive allow
almost alone along already also always am an another answer anybody anyone anything anyway argument around as ask at
attack attention away awful back bad bandwagon be because been before begin behind being believe best bet better
between big bit block blue both bring bus busy buy by call came cannot cant card care careful case cast catch certain
certainly chance change check choice choose claim clear close come comment completely confirm confused cop could count
course cover crazy cut damn danger dark day dead deadline deal death decide defend defense definitely didnt die do doc
doctor does doesnt doing done dont doubt down draw drop each early easy edit either eliminate else end enough entire
er even evening ever every everybody everyone everything evil exactly excuse explain eye fact fair fake false far fast
feel few final find fine fire first fishy flip follow fool forget found free friend full fun game garbage gave get
give go god gone gonna good got great guard guess guilty guy half hammer hand hang happy hard hate have he head heal
hear hell hello help here hers hey hi hide high hit hmm hold home honest hope hour however i id idea idiot if ignore
ill im important in innocent insane inspect instead into investigate is isnt issue it ive jail job just keep kill kind
king knew know last late later lead least leave left less let lets liar lie life light like line list literal little
live lock lol long look lose lost lot love low luck lurk lurker lying lynch mad made mafia main make man many mark
matter may maybe me mean might mind mine miss mistake mod moment more morning most move much must my myself name near
need neither never new next nice night no nobody none nonsense nope note nothing notice obvious obviously odd of
offline oh ok okay old on once online only oops open or order other ought over own page part pass past pay people
perhaps person pick place plan play player please point poor post power pressure pretty probably problem proof protect
prove put question quick quiet quite random rather read ready real really reason red replace reply respond rest result
ridiculous right role round rule run sad safe said same save saw say scum scummy second see seem self send sense
serious set shall shoot short shot should show side silly since sleep slip slot so some somebody someone something
soon sorry sort stand start stay step still stop stupid such sure suspect suspicion suspicious take talk target team
tell ten terrible than thank thanks thats their there thing think third though thought thread three through till time
to today told tomorrow tonight took top total town track true trust truth try turn two um under unless until unvote up
upon urgent us use useless visit vote wagon wait want warning wasnt watch way we week weird well went were whatever
where which while whole whom will win wish without wolf wont word work worse worst would wrong wtf yeah yep yesterday
yours yourself
"""
_JARGON = """
afk bodyguard btw cult cultist doublevoter ebwop fos fyi godfather goon imo inspector iso jailer jailkeeper jester lylo
mafioso mason miller mylo nb nk omgus ooc pfp ppe ps redirector roleblocker rvs scumteam serial killer sk survivor
townie traitor vanilla vig vigilante vt werewolf wifom
"""
_JARGON_WORDS = frozenset(_JARGON.split())
_GRAMMAR_WORDS = frozenset(_GRAMMAR.split())
_WORDS = _GRAMMAR_WORDS | frozenset(_EVERYDAY.split())
_ENDINGS = (("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ly", ""))


def is_grammar(word: str) -> bool:
    """A word that only holds a sentence together, and is nobody's nickname."""
    return len(word) < 3 or word.casefold() in _GRAMMAR_WORDS


def is_jargon(word: str) -> bool:
    """A role or a forum abbreviation, which players colour for emphasis."""
    return word.casefold() in _JARGON_WORDS


@lru_cache(maxsize=4096)
def is_ordinary(word: str) -> bool:
    word = word.casefold().replace("'", "").replace("’", "")
    return word in _WORDS or any(
        len(word) > len(ending) + 2 and word.endswith(ending) and word.removesuffix(ending) + stem_end in _WORDS
        for ending, stem_end in _ENDINGS
    )
