"""Everyday words, which are not taken for the start of someone's name when they stand in a sentence."""

from functools import lru_cache

_EVERYDAY = """
a able about above act action actually add after again against ago agree ah alive all allow almost alone along already
also always am an and another answer any anybody anyone anything anyway are around as ask at attack away back bad be
because been before begin behind being believe best bet better between big bit block blue both bring but buy by call
came can cannot cant card care case cast catch certain chance change check choice choose claim clear close come
confirm cop could count course cover cut damn dark day dead deadline deal death decide did didnt die do doc doctor does
doesnt done dont doubt down draw drop each early easy edit either eliminate else end enough er even evening ever every
everybody everyone everything evil eye fact fair fake far fast feel few final find fine fire first flip follow for
forget found free friend from full fun game gave get give go god gone gonna good got great guard guess guy had half
hammer hand hang happy hard has hate have he head heal hear hell hello help her here hers hey hi hide high him his hit
hmm hold home hope hour how however i id idea if ignore ill im in inspect instead into investigate is isnt it its ive
jail job just keep kill kind king knew know last late later lead least leave left less let lets lie life light like line
list little live lock lol long look lose lost lot love low luck lynch mad made mafia main make man many mark matter may
maybe me mean might mind mine miss mod moment more morning most move much must my myself name near need neither never
new next nice night no nobody none nope nor not note nothing now obvious odd of off oh ok okay old on once one only oops
open or order other our out over own page part pass past people perhaps person pick place plan play player please point
poor post power pressure pretty probably protect put question quick quiet quite random rather read ready real really
reason red replace rest result right role round rule run sad safe said same save saw say scum second see seem self send
sense serious set shall she shoot short shot should show side since sleep slot so some somebody someone something soon
sorry sort stand start stay step still stop such sure take talk target team tell ten than thank thanks that thats the
their them then there these they thing think third this those though thought thread three through till time to today
told tomorrow tonight too took top town track true trust try turn two um under unless until unvote up upon us use very
visit vote wagon wait want was wasnt watch way we week well went were what whatever when where which while who whole
whom why will win wish with without wolf wont word work worse worst would wrong yeah yep yes yesterday yet you your
yours yourself
"""
_WORDS = frozenset(_EVERYDAY.split())
_ENDINGS = (("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ly", ""))


@lru_cache(maxsize=4096)
def is_ordinary(word: str) -> bool:
    word = word.casefold().replace("'", "").replace("’", "")
    return word in _WORDS or any(
        len(word) > len(ending) + 2 and word.endswith(ending) and word.removesuffix(ending) + stem_end in _WORDS
        for ending, stem_end in _ENDINGS
    )
