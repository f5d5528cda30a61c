"""The turns of phrase that tell an order from a thought, a question or a change of mind.

They are matched against one clause or sentence, in lower case and without apostrophes, in which each player's name
has become a single character that `NAME` matches.
"""

import re

FIRST_MARK = 0xE000
NAME = "[\ue000-\uf8ff]"
START = "^[^\\w\ue000-\uf8ff]*"


def any_of(phrases: str) -> re.Pattern[str]:
    """Any of these patterns, as whole words. They are separated by semicolons."""
    choices = "|".join(" ".join(phrase.split()) for phrase in phrases.split(";"))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)")


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


SENTENCE_END = re.compile(r"\n|(?<![.!?…])[.!?…]+(?=\s|$)|\.{2,}|\?")
CLAUSE_BREAK = re.compile(
    r"[,;()\[\]|]| [-–—]+ |—|(?<!\w)(?<!one )(?<!body )(?<!can )(?<!cant )(?<!for )"
    r"(?=(?:but|so|because|cause|cuz|coz|bc|since|though|although"
    rf"|while|whereas|then|actually|wait|hopefully|hoping|before|as (?:he|she|they|i|it|{NAME})"
    r"|and (?:i|ill|im|we|have|let|see))(?!\w))|(?<=tonight )(?=and )"
    rf"|(?<={NAME} )(?=and {NAME} (?:\w+ ){{0,4}}(?:do|does|doing|perform\w*|carr\w+) (?:it|the kill)\b)"
)
NAME_AND_I = re.compile(rf" ?{NAME} and i ")  # One subject, and so no break.
FRESH_START = any_of("ill; i will; im going to; im gonna; id like to; lets; well; please")
CONJUNCTION = re.compile(r"(?<!\w)(?:and|also|plus|(?<! on )to|instead of|rather than|not|dont)(?!\w)|[&+/]")

COURTESY = any_of(
    """if (?:thats|that is|its|it is) (?:still )?(?:ok|okay|alright|all right|fine|allowed|possible|not too late);
    if (?:at all |still )?possible; if i (?:still )?(?:may|can|could)(?= ?(?:[,.!]|$));
    if you(?:d| would) be so (?:kind|good);
    if you (?:wouldnt|dont) mind; if (?:its|it is) (?:no|not too much) (?:trouble|bother);
    if you (?:please|would|will|could|can); if (?:theres|there is) (?:still )?time;
    even if [^,.]{1,60}; (?:sorry|apologies) (?:in advance )?if [^,.]{1,60}; if (?:im|i am) wrong; why not;
    no (?:offence|offense);
    no hard feelings; no doubt; (?:unless|until) i (?:say otherwise|change (?:it|my mind)|send [^,.]{1,30});
    (?:just )?in case i (?:forget|dont|miss|cant|am not|run out)[^,.]{0,40};
    (?:just )?in case im (?:not (?:around|here|on\\w*)|away|busy|offline); let me know if [^,.]{1,60};
    (?:dont care|dont mind|who cares|doesnt matter|no worries|wouldnt be surprised|dont blame me) if [^,.\\n]{1,60};
    if (?:i|we) change (?:my|our) minds?; if (?:anything|that|this) changes; if that makes sense; if (?:im|i am) honest;
    (?:no idea|not sure|dunno|idk|dont know) if (?:thats|that is|this is|its)
    (?:\\w+ ){0,3}(?:smart|wise|right|good|best|idea|call|move|play)"""
)
LOOKS_FOR = re.compile(r"(?<!\w)(see|know|out|check|learn|wonder) if(?!\w)")
PRECAUTION = re.compile(
    r"(?<=[^.!?:\n] )in case"
    r"(?= (?:they|scum|mafia|someone|the \w+) (?:go|goes|try|tries|(?:target|shoot|hit|kill)s?)\b"
    r"| \S+ gets (?:vigged|shot|checked|copped|tracked)\b)"
    r"|(?<=just )in case(?= *(?:[.!\n]|$))"
)
"""An "in case" that gives the reason for an order, and sets it no condition."""
CONDITION = any_of(
    """if; unless; otherwise; in case; depending; depends; provided; providing; assuming; as long as; so long as;
    only when; should \\S+ (?:be|die|flip)(?<! i be); failing that; or else; backup; fallback; second choice;
    in the event; (?<!\\bi )suppose; hypothetically"""
)
ASKING = re.compile(
    rf"(?:{START}|[,:] )(?:(?:also|and|so|but|hi|hey|mod|btw|quick|question) ){{0,3}}"
    rf"(?:(?:can|could|may|should|would|will|does|did|am|is|are) (?:i|we|my|it|that|a|the|\w+ing|{NAME})"
    r"|do (?:i|we)|what (?!the|a )\w+|how)(?!\w)"
    r"|(?<!\w)(?:wondering|whether i|am i (?:allowed|able)|is it (?:legal|allowed|possible))(?!\w)"
)
REQUEST = any_of(
    rf"""(?:can|could|would|will) you (?!tell|confirm|explain|clarify|let|say|remind)\w+;
    (?:can|could|may) i (?!.{{0,9}}not )(?:please (?:\w+ ){{1,3}}{NAME}|(?:\w+ ){{1,6}}{NAME},? please)(?=\W*$);
    (?:can|could|may) i (?:get|have) an? (?:\w+ ){{1,2}}on {NAME}(?=\W*$)"""
)
REASON = re.compile(
    rf"{START}(?:because|cause|cuz|coz|bc|since|hopefully|hoping|before|to|and see|as(?! for| my)"
    r"|so (?:that|any(?:one|thing)?|whatever|whoever))(?!\w)"
)

REVISION = any_of(
    """actually; instead; wait; scratch that; strike that; on second thoughts?; change[ds]?; changing; switch(?:ing)?;
    make (?:that|it); correction; edit; ebwop; i meant?; never ?mind; nvm; final; finally; no(?= ?$); nah; nope;
    oops; disregard; ignore (?:that|my|the); forget (?:that|it); update; after all; in the end; new (?:target|order)"""
)
RETRACTION = any_of(
    """never ?mind; nvm; (?:scratch|strike|forget|ignore|disregard) (?:that|it|this|my|the); cancel(?:l?ing)?;
    withdraw(?:ing)?; retract(?:ing)?; rescind(?:ing)?; take (?:that|it) back; unsubmit; undo;
    (?:actually|wait) (?:no|dont|nah)(?=\\W*$); ^\\W*dont(?: do (?:it|that))?(?=\\W*$)"""
)
PASS = any_of(
    """holster\\w*; pass(?:ing)?; idle; idling; abstain(?:ing)?; skip(?:ping)?(?! town); no (?:night )?actions?;
    (?:do|doing|does) nothing; not (?:doing|using) any(?:thing)?; (?:wont|will not) (?:do|be doing) anything;
    sit(?:ting)? (?:this|it|tonight|the night)(?: one| night)? out; sit(?:ting)? (?:out|tight); stand(?:ing)? down;
    stay(?:ing)? (?:at )?(?:home|put|in town|in(?= tonight|\\W*$)); hold(?:ing)? (?:my |our )?(?:fire|off);
    staying(?=$| here);
    night off; no-?kill; forgo(?:ing)?; declin(?:e|ing); refrain(?:ing)?; not tonight; ^not (?:yet|this time)$;
    (?:sav(?:e|ing)|keep(?:ing)?|hold(?:ing)?(?: on ?to)?|hang(?:ing)? on ?to|conserv(?:e|ing))
    (?:my|our|the(?= \\w+(?: for| until|\\W*$))|it)"""
)
NOBODY = any_of("no ?one; no-one; nobody; none; nothing")
ANYBODY = any_of("anyone; anybody; anything")
THE_REST = any_of("else; other; others; further; more; rest")
_NEGATOR = """no way; dont; do not; not; wont; never; no; cant; cannot; shouldnt; wouldnt; without; instead of;
    rather than;
    cancel(?:l?ing)?; withdraw(?:ing)?; retract(?:ing)?; rescind(?:ing)?; scratch; forget; ignore; disregard; undo;
    (?:decided|decide) against; no longer; refuse; isnt; arent; doesnt; scrap; drop"""
NEGATOR = any_of(_NEGATOR)
NEGATED = re.compile(
    any_of(_NEGATOR).pattern + r"(?: (?:want|wanna|wish|need|to|going|gonna|be|use|using|my|our|the|a|any|that|think|i"
    r"|ill|will|really|do|doing|make|it|bother|about|earlier|previous|last|longer|point|sense|in|night|bus"
    r"|one|1|shot))*[- ]*$"
)
SET_ASIDE = re.compile(r"(?<!\w)(?:not(?: on)?|instead of|rather than|over|from|in place of|was|off|never) $")

BYGONE = any_of(
    """was; (?:we|they|you) were; had; did; last (?:night|time); yesterday; earlier; originally; at first; initially;
    previously; (?:i|id|we|also) thought; thought (?:about|of); considered; (?:would|should|could)(?:ve| have);
    almost; nearly; wanted; planned; i shot; i said; wish i; tempt(?:ed|ing); as much as;
    (?:love|hate) to; i already"""
)
LATER = any_of("tomorrow; next (?:night|time); later; another night; some other")
HEDGE = any_of(
    """maybe; perhaps; might; leaning; thinking (?:of|about); considering; torn; debating; not sure; unsure; undecided;
    possibly; (?:i|we) could; could (?:also|just); between; either; or"""
)
UNNAMED = any_of(
    """who(?:m)?ever; whichever; anyone; anybody; someone; somebody; everyone; except; besides; random(?:ly)?;
    one of; (?:one|guy|person|player) (?:who|that); same (?:as|again|target|person|thing|player); you (?:pick|choose)"""
)
PRONOUN = re.compile(rf"{START}(?:(?:on|at|up|behind|out|to|with) )?(?:him|her|them|his|their|s?he|they|there$)(?!\w)")
SELF = re.compile(rf"(?<!\w)(?:myself|self)(?!\w)|{START}(?:on )?me(?= ?(?:$|and|with|tonight))")
SUBJECT = re.compile(
    r"(?<!\w)(?:(?P<own>i|ill|im|id|we|were|well|lets|my|our|me|you|please)"
    r"|(?P<other>he|she|they|hes|shes|theyre|theyll|his|their|someone|somebody|nobodys?|who|people|town"
    r"|(?:mafia|scum|sk|wolves)(?= (?:will|would|are|is|might|may|probably|wont|want|to|try|\w+s)(?!\w))))(?!\w)"
    rf"|(?P<name>{NAME})"
)
ADDRESSED = re.compile(rf"(?<!\w)(?:sorry|thanks|thank you|ty|hi|hey|hello|lol|oh) {NAME}")
DOER = re.compile(rf": {NAME} (?:will |is |to )?")  # After a heading: "Our kill: Bob shoots Ann".
DOOMED = re.compile(r"(?:so )?(?:he|she|they) (?:(?:must|has to|have to|needs? to|gets?) )?\w+(?: tonight)?")
PUT_UNDER = re.compile(r"^(?!.*(?:\w\wed|\bout|\bfrom)\b).*\b(?:in|into|my|our|(?<=\w )night) (?:the |my )?")
"""Between the name and the verb of "Ann spends the night in my cell"."""
POWERS = any_of("powers?; abilit(?:y|ies); shots; (?:one|1)[- ]shots?")
PLAINLY = any_of("no (?:powers?|abilit(?:y|ies)|modifiers?|frills)")
PASSIVE = re.compile(
    r"s?[ :=>-]*(?:(?:is|are|it|will|shall|must|should|can|has|needs|to|be|gets?|getting|goes|going|gonna|my|our|the|a"
    r"|in|into|under|for|as|tonights?|night|who|whom|ill|i|im|want|one|next|eats|takes|spends|receives|ends|up) )*"
)
PERFORMS = any_of(
    """perform\\w*; carr(?:y|ies|ying|ied); do; does; doing; done; mak(?:e|es|ing); send(?:s|ing)?; sent; go; goes;
    going(?! to); handl\\w+; killer; actor; by; via; using; takes? (?:it|the|this|care); on the; turn; volunteer\\w*"""
)
TO_THE_DEED = re.compile(
    r"s?[ :=>-]*(?:(?:is|will|shall|should|can|to|be|going|gonna|gets|the|our|one|who|as|also|still|now|tonights?) )*"
)
"""What may stand between a partner and what they do. "Bob wants to do it" does not say that he will."""
SOMEONE_PERFORMS = re.compile(
    rf"\b(?:s?he|they)(?:s|d|ll)? (?:(?:\w+ ){{0,3}}{PERFORMS.pattern} (?:of )?(?:it|the kill)\b|(?:will|performs)$)"
)
ON_THEIR_OWN = any_of("own; separate(?:ly)?")
SENDS = re.compile(rf"(?<!\w)(?:by|via|using|with|send(?:ing)?|killer:?|performer:?) ?({NAME})")
AGREES = any_of(
    """agree[sd]?; says?; said; ok; okay; fine; talk(?:ed|ing); discuss\\w*; spoke; thinks?; wants?; and i; hi;
    stays?; idles?; (?:hasnt|isnt|not) (?:shown|posted|replied|been|around|here|online); asleep; afk; away(?! so);
    offline; v/?la; inactive; mia"""
)
YES = re.compile(r"^\W*(?:yes|yeah|yep|sure|do it|go ahead)(?!\w)")
TO_MODERATOR = re.compile(r"@ ?mod|(?<!\w)(?:mod ?[:,]|final(?: answer| order| decision)?\b|official\w*|submit\w*)")
AND = re.compile(r"(?:s|\W|and|with|for|to|onto|into|at|on|plus|also|n|x|<->|place|places|positions?|target)*")

FILLER = _words(
    """a ah action actually after again alright all also am and answer anyway as at be call change changed changing
    cheers choice correction day do down ebwop edit er eh evening final fine first for fuck go going gonna gotta guess
    hello here hey hi hm hmm hmmm i id ill im instead is it its just last let lets like lol make me mean meant mind mod
    more my n name new next night nights no now of oh ok okay on once one oops order our please pls plz put ready really
    right same say screw second so sorry still stick sticking suppose sure switch switching ta thank thanks that the
    then think this thought thoughts thx time to tonight tonights try trying two ty uh um up update us wait want we well
    were will with would yeah yep yes you"""
)
"""Words that can stand beside a name without saying anything about it."""

LINKS = FILLER | _words(
    """against away behind dear friend from good in into near off old onto out over poor sights target that towards
    under upon where whether who what goes going"""
)
"""Words that can stand between a verb and its target."""

PROPOSAL = any_of("lets; should; think; id; want; say; vote; could; can; rather; prefer; how about; what about; need")
TWICE = any_of("twice; both; x ?2; 2 ?x; two times")
PLEASANTRY = any_of(
    """thanks?; thx; ty; ok; okay; cheers; confirm\\w*; got it; great; good; cool; nice; hi; hello; lol; gg; sorry;
    understood; noted; yes; right; correct; perfect; sure"""
)
PROVISO = re.compile(r"^\W*(?:but )?(?:unless|only|otherwise|provided|as long as|assuming|if (?:not|that|so))(?!\w)")
USES = any_of("(?:use|using|activate|activating) (?:it|my|the); activate; activating")
I_PERFORM = any_of("(?:ill|i will|im|i am|i) (?:do|doing|perform\\w*|carry\\w*|mak(?:e|ing)|go|going)(?! to); myself")

INTENDS = re.compile(
    r"(?<!\w)(?:going|like|want|wish|decided|choose|chose|chosen|elect|opt|time|have|need|got|try|trying|attempt|love"
    r"|intend|plan|planning|is|ready|off|it|that|this|switch\w*|chang\w+|ability|shot|power|action|turn|be"
    rf"|{NAME}) to (?:\w+ ){{0,2}}$"
)
"""What may come before "to shoot" in an order. "I'm afraid to shoot Ann" is not one."""
HAS_CHOSEN = re.compile(
    r"\b(?:(?:ive|weve|i have|we have) (?:picked|selected)"
    r"|(?:i|we|ive|weve) (?:have |all |both |finally )?(?:settled|decided|agreed) on)$"
)
"""A past tense that still gives an order."""
WOULD = re.compile(r"^(?:\w+ ){0,2}(?:id|wed|would) (?:\w+ly )?$")
INFINITIVE = re.compile(r"(?<!\w)to $")
APPRAISAL = re.compile(r"s? (?:\w+ )?(?:would|could|might|seems?|sounds?|is|isnt|was|wouldnt|feels?|makes)(?!\w)")
"""What follows the target when an action is only being weighed: "Shooting Ann would be rash"."""
INTERJECTION = re.compile(r"^(?:actually |wait )?no (?!way|chance|point|reason|need|sense)")
