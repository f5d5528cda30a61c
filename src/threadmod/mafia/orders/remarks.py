"""The turns of phrase that tell a harmless remark from one that bears on an order. They are matched as cues are."""

import re

from threadmod.mafia.orders.cues import NAME, START, any_of

# What could bear on an order.

NEGATION = any_of(
    """no; not; nah; nope; never; none; neither; nor; without; cannot; dunno; against;
    (?:do|does|did|wo|ca|is|are|was|were|has|have|had|ai|should|would|could|must)nt"""
)
SECOND_THOUGHT = any_of(
    """actually; instead; rather; wait(?! to| for| and| until| till); scratch; scrap; strike; belay; nix; void; abort;
    revoke; cancel\\w*; withdraw\\w*; retract\\w*; rescind\\w*; disregard; ignore; forget (?:that|it|this|about); undo;
    unsubmit; never ?mind; nvm; second thoughts?; reconsider\\w*; changed? (?:\\w+ )?(?:mind|heart|plans?|that|it|to);
    switch\\w*; swap (?:that|it); make (?:that|it)(?! an? | count| quick| hurt| pain\\w+); correction; meant?;
    supposed to be; typo; oops; whoops; my bad(?! for the \\w*la[ty]); wrong (?:name|person|player|one|target);
    take (?:that|it|this) back; kidding; joking; joke; j/?k; psyche?; sike; /s; (?:who|one) i (?:\\w+ )?want\\w*;
    hold (?:on(?! ?to)|off|up|that|it); hang on(?! ?to); chicken\\w* out; cold feet; back(?:ing)? out;
    call (?:it|that) off; spare; let (?!this|that|me)\\S+ (?:live|go|be); leave \\S+ (?:alone|be);
    the other (?:one|way|guy); other way; vice versa; reverse\\w*;
    (?:doesnt|dont) (?:really )?(?:deserve|need) (?:it|that|this);
    (?:(?<!\\bi )(?<!the )(?<!my )(?<!its )only|except)(?! one| person| player| the one| \\w+ who);
    sleep on it; get back to you; still (?:deciding|thinking); on reflection; come to think; thinking about it;
    then again; other hand; having said that; that said; h+m+;
    (?:ill|lets|id better) (?!do|carry|perform|make|send|take|risk|chance|explain|regret|crumb|claim)\\w+ (?:it|that)"""
)
QUALIFIES = re.compile(
    rf"(?:but |and )?(?:nope|nah|not (?:in|on|with|at|before|after|while)(?! {NAME})|only (?:in|on|with|after)"
    r"|no (?:s?hes?|i|im|lets?|someone|somebody|its|thats))\b"
)
NOT_FINAL = any_of(
    """hypothetical\\w*; draft; example; not (?:\\w+ ){0,2}(?:final|official|order|action|submission|real|yet);
    (?:dont|do not) (?:\\w+ )?(?:submit|count|lock|process|send|put|enter|take this); thinking (?:out ?loud|aloud);
    ignore (?:the )?(?:below|following|rest); (?:ill|will) confirm; pending; brainstorm\\w*; options?; candidates;
    shortlist"""
)
LATER_ON = any_of(
    """tomorrow; tmrw?; tomoz; later; (?:next|(?<=\\w )another|following|other|future) (?:night|time|phase|cycle)s?;
    night after; (?:is|s|youre|be) next;
    (?<!thanks )(?<!you )(?<!sorry )in advance; for then; eventually; some ?day; one day;
    (?<!alive )(?<!alive for )(?<!breathing )another day;
    at some point; in the morning"""
)
OTHER_TIME = any_of("last (?:night|time); yesterday; previous night; (?:every|each|all) (?:\\w+ )?nights?; from now on")
JUST_GONE = re.compile(r" (?:last night|yesterday)$")
AS_BEFORE = any_of(
    "(?:same )?(?:as|like) (?:last (?:night|time)|yesterday); (?:for|from|after) (?:\\w+ ){0,4}yesterday"
)
AWAITS = any_of(
    f"""when(?:ever)?; once(?! more| again| and); until; till; as soon as;
    (?<!go )(?<!goes )(?<!going )(?<!look )(?<!looking )after (?:he|she|they|{NAME})"""
)
NIGHT_NUMBER = re.compile(
    r"(?<!\w)(?:n|(?:night|nite) ?#?)(\d{1,3}|(?<= )(?:zero|one|two|three|four|five|six))(?![\w-])"
)
TONIGHT = any_of("tonight; tonite; tonights; night; nightkill; nk; n\\d+")
CHOOSING = any_of(
    """targets?; picks?; choices?; choose; better; best; prefer\\w*; safer; smarter; go(?:ing)? (?:with|for); it is;
    the one(?! doing| making| carrying); tonight; too; as well; also; same; priority; first; real; more; worse;
    scummier; tied; put me down; do it; does it; (?:ill|lets) do"""
)
FOR_THE_DAY = any_of("(?:for|as) (?:the|a|my|our|todays|tomorrows) (?:(?:mis)?(?:lynch|elim)|vote|wagon)")
HEARSAY = any_of(
    """told; tells?; telling; asked; asks; suggest\\w*; remind; pretend\\w*; claim\\w*; fake\\w*; dream\\w*; imagine;
    bet; doubt; expects?; afraid; scared; wants; says?(?= (?:i|we|to)); hate; avoid; stop(?:ped)?; quit; done; tired;
    sick; why; post; announce; vote; lynch; plan (?:is|was); about to; against(?! my); (?:about|of|from)(?= $);
    (?<!i )(?<!id )(?:says|said|thinks|reckons)"""
)

# What shows that a remark leaves the order alone.

EXPLAINS = re.compile(
    r"(?<!\w)(?:to|for|from|and (?:see|hope|find|pray)"
    r"|who|whos|he|she|they|hes|shes|theyre|like|whether|its|that|just)(?!\w)"
)
"""Where an order gives way to its reason, as in "jail Ann to stop her killing Bob"."""
READS = any_of(
    """\\w*town\\w*; \\w*scum\\w*; mafia; wolf\\w*; null; sus\\w*; reads?; clear(?:ed)?; innocent; guilty; lurk\\w*;
    poe; sk; trust\\w*; suspects?; vibes?; lean\\w*; vot(?:e[sd]?|ing); wagon; hammer\\w*; claim\\w*; flip\\w*; posts?;
    lynch\\w*; partners?; prod\\w*; replac\\w+; inactive; afk; quiet"""
)
GAME_TALK = any_of("[lm]ylo; endgame; parity; vanilla; vt; prs?; doc(?:tor)?; tracker; jailkeeper; setup; thread; else")
QUALMS = any_of(
    """risk\\w*; worth; afford; chance; enough; sure; certain; los(?:e|ing); hit\\w*; blood; this close; after all;
    (?:do|doing|use|using|want|need) (?:it|that|this); want to; wanna; in case"""
)
FEARS_FOR = any_of(
    "(?:want|afford to|have|let) (?:him |her |them )?(?:to )?(?:lose|die|dying|dead|(?:getting )?killed)"
)
_LIVES = "(?:lives|can live|gets (?:to live|a pass|a reprieve|the benefit))"
DESCRIBES = re.compile(
    rf"{NAME}(?:s \w|(?: \w+ly| just| also| still| never| already| both| all)?"
    r" (?:is|isnt|was|wasnt|has|hasnt|had|are|were|have|seems?"
    r"|looks?|feels?|sounds?|reads?|keeps?|did|didnt|doesnt|wont|cant|would|could|might|said|says|went|made|got|knows"
    rf"|\w+s me|thinks?|wants?|agrees|stays|deserves|can wait|{_LIVES}|will (?:probably|be|get)|\w+ed)(?!\w))"
)
DEALS_WITH = re.compile(
    rf"^(?:and |but )?(?:s?hes?|they|theyre) (?:\w+ ){{0,3}}"
    rf"(?:(?!called|named|spel)\w+(?:ed|ing)|with|onto|against|after|to|about|at) {NAME}"
)
"""What the target has had to do with another player: "she kept defending Bob"."""
POSSESSES = re.compile(
    rf"{NAME}s (?!(?:\w+ )?(?:house|home|place|room|door\w*|bed|head|face|brains?|back|throat|heart|ass|butt|soul|life"
    r"|role|alignment|pockets?|tracks|trail|footsteps|movements|actions?|way|direction|been|got|gonna|going|getting"
    r"|(?:hoof|foot)?prints|steps|scent|path|route|tail|heels|skull|chest|neck|basement|cellar|bags?|inventory"
    r"|horse|belongings|stuff|things|couch|window|my)\b)\w"
)
"""The target is then not the player named: "Ann's partner", unlike "Ann's house"."""
FINDS_OUT = any_of("see; know; find out; learn; check\\w*; whether; where; what")
IS_WELL = re.compile(rf"{NAME} is (?:fine|ok|okay|alright|right|here|new|up$|down$)")
SPARED = re.compile(rf"{NAME} {_LIVES}(?!\w)")
RULES_OUT = re.compile(rf"{START}(?:not {NAME}|{NAME} (?:can|will have to) wait$)")
QUOTES = re.compile(rf"(?:{NAME}|\bs?he|\bthey) (?:\w+ )?(?:said|says|posted|wrote|suggest\w*|told me)(?: this)?:?$")
INSTRUCTS = re.compile(r"^\W*(?:then |just |please )*\w+ (?:him|her|them|it)\b")
CONCEDES = re.compile(rf"{START}(?:though|although|while|whereas)(?!\w)")
OF_OTHERS = re.compile(
    rf"(?<!\w)(?:he|she|they|hes|shes|theyre|his|her|their|there|theres|scum|mafia|town|people"
    rf"|nobody|everyone|someone|somebody|{NAME})(?!\w)"
)
HARMLESS_NO = any_of(
    """(?:dont|do not|didnt|cant|never|havent) (?:\\w+ly |even )?like[sd]?(?! (?:that|it|this)\\W*$);
    (?:dont|do not|didnt|cant|never|havent) (?:\\w+ly |even |quite )?(?:trust\\w*|buy|believe|know|had|see|care);
    (?:dont|do not|didnt|never) (?:\\w+ly |even )?have(?! the (?:guts|heart|nerve|stomach)| it in);
    (?:dont|do not|didnt|cant|never|havent) (?:\\w+ly |even )?(?:mind|remember|read|judge|tell|blame|hate|ask|expect);
    (?:dont|do not|didnt|cant|never) (?:shake|wait|hurt|let me down|fail me|get a|be (?:around|on\\w*));
    no (?:\\w+ )?(?:idea|clue|regrets?|reason|pressure|worries|rush|time|reads?);
    no (?:\\w+ )?(?:mercy|leads?|luck|guts|glory|contest|question|brainer);
    not (?:\\w+ )?(?:sure|confident|much|a lot|a fan|proud|sorry|around|online);
    not (?:that it matters|gonna lie|going to lie|buying); wont be (?:around|on\\w*|home|here|able to (?:post|check));
    (?:hope|hoping|hopefully|pray|fingers crossed) .*; dunno; no offen[cs]e; (?:get|got|getting) no (?:one|result);
    dont be (?:scum|mafia|town|the|an?);
    (?:doesnt|wont|cant) (?:really )?(?:matter|hurt|go wrong|risk (?:the|a) (?!town)\\w+);
    not (?:gonna |going to )?overthink\\w*; ^not that (?:i|ive|im); cant stand;
    no (?:point|sense|use) (?:in )?(?:saving|holding|keeping|waiting)"""
)
OWN_PLANS = any_of(
    """see (?:you|ya|u); cya; away; busy; v/?la; work; travel\\w*; around; online; post\\w*; catch up; claim\\w*;
    explain; reread; talk; vote; push; lynch\\w*; find out; know; results?; flips?; regret; thank me; alive; dead;
    well see; back (?:in|by) the morning"""
)
"""What someone may say of tomorrow without putting off their order."""
MAY_CHANGE = any_of(
    """(?:i )?(?:may|might|could|can) (?:still |always )?(?:change|switch|update|revise)[\\w ]{0,40}; subject to change;
    (?:no|a|any) (?:reason|need|point) (?:to|in) (?:switch|chang)\\w*;
    reserve the right[\\w ]{0,40}"""
)
OUTCOME = any_of(
    rf"""if (?:i|we) (?:die|dont make it|am dead|get killed|survive|live|win|lose|miss|hit|(?:were|was) \w+);
    if im (?:right|dead|still \w+|alive|killed|lucky); if (?:theres|there is|there are) no (?:kills?|nk|deaths?);
    if (?:nobody|no one) dies; if (?:i|we) get (?:a|an|no|\w+ed);
    if (?:hes|shes|theyre|{NAME} is) (?:still )?alive (?:d\d+|day \d+|tomorrow);
    if (?:he|she|they|it|this|that|{NAME})
    (?:flips?|dies?|works?|turns? out|goes|survives?|backfires|comes? (?:back|up)|visits?|moves?|fails?);
    if (?:hes|shes|theyre|(?:he|she|{NAME})(?: is|s)|they are)
    (?:(?:not|really|the|an?|last) ){{0,3}}(?:town|scum|mafia|sk|lying|cop|doc|real|joat|goon|pr|vanilla);
    if (?:im|i am) reading \w+ (?:right|correctly); (?:not sure|no idea|dunno|idk) if (?:its|thats|this|hes|shes)"""
)
"""A condition about how things will turn out, on which no order can depend."""
THEN_BY_DAY = re.compile(
    r"\bif\b.* (?:ill|im|i will|i am|well|we|i) (?:(?:going to|gonna|just|probably|be|so) )*"
    r"(?:claim|push|vot|lynch|out(?:ing)?\b|feel|cry|eat|blam|laugh|scream|know\b)"
)
"""A condition whose consequence is plainly no night action: "If he has a gun, I'm claiming"."""
IN_THEIR_SHOES = any_of("if i (?:were|was) (?:the )?(?:scum|mafia|them|sk|a wolf|in their \\w+)")
NEW_THOUGHT = re.compile(rf"(?<!\w)(?:and|so|because|since) (?={OUTCOME.pattern})|(?<=tonight),? (?=then |and {NAME})")
SIGNATURE = re.compile(rf"^[-~ ]*{NAME}")
ORDER_TO_COME = re.compile(
    r"\b(?:send|submit|decide|get back|let you know)\b.{0,40}\b(?:later|soon|shortly|tomorrow|deadline|in a bit)\b"
)
BARE_NAMES = re.compile(r"(?:and|[\W\d])+")
AS_EVER = any_of("same; repeat\\w*; usual; ditto; (?:as|like) (?:before|last \\w+|n\\d+); (?:it|him|her|them) again")


def is_negated(words: str) -> bool:
    return bool(NEGATION.search(HARMLESS_NO.sub("", words)))
