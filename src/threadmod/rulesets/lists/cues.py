"""The words that go round a list. They are matched in lower case, without apostrophes, and with each name one mark."""

import re

from threadmod.mafia.orders.cues import FILLER, NAME, any_of

GAP = r"[^\w\ue000-\uf8ff]"  # Punctuation or space. `\W` would swallow a name's mark.
WORD = re.compile(r"[^\W\d_]+")
SENTENCE_END = re.compile(r"(\n|(?<![\d.!?])[.!?]+(?=\s|$))")
CLAUSE_END = re.compile(r"[,;()]| [-–—]+ |\b(?=(?:but|so|because|since)\b)")

# Which list it is.

_LIST = r"(?= ?(?:list|order|ranking|targets?|priorit\w+|picks?|one\b|:))"
HEADINGS = {
    "elimination": re.compile(
        r"\b(?:elim\w*|lynch\w*|vot(?:e|es|ed|ing)|yeet\w*|exe(?:cut\w+)?|suspects?|suspicions?|scum ?(?:list|reads)"
        rf"|(?:day|daytime|main|own|normal|regular|personal|sus){_LIST})\b"
    ),
    "kill": re.compile(
        rf"\b(?:(?:night ?)?kill(?:s|ing)?|nks?|murders?|shoot|hitlist|(?:hit|mafia|team|factional){_LIST})\b"
    ),
    "protect": re.compile(
        rf"\b(?:protect\w*|prots?|sav(?:e|es|ing)|heal(?:s|ing)?|doctoring|doc(?:tor)?{_LIST}|(?<=for )doc(?:tor)?)\b"
    ),
    "inspect": re.compile(rf"\b(?:inspect\w*|invest(?:igat\w+|s)?|check(?:s|ing)?|cop{_LIST}|(?<=for )cop)\b"),
    "action": re.compile(rf"\b(?:actions?|(?:night|role|power|ability){_LIST})\b"),
    "backup": re.compile(r"\b(?:back[ -]?up|fall ?back|otherwise|failing that|in case|if not|if that fails)\b"),
    "sheep": re.compile(r"\b(?:sheep(?:s|ing)?|(?<!the )follow(?:ing)?|copy(?:ing)?|mirror(?:ing)?)\b"),
}
LIST_WORD = re.compile(r"\b(?:lists?|order|ranking|priorit\w+)\b")
BOTH = re.compile(r"\b(?:and|both)\b|[&/+]")
SAME = any_of("same; ditto; too; as well; also; identical; both; doubles")
REVERSED = any_of("(?:but )?(?:in )?(?:the )?(?:reversed?|backwards|flipped|inverted|upside down)(?: order)?")
POINTS_BACK = re.compile(rf"{GAP}*(?:thats|that is|that was|this is|those are|these are|\^)")

_SHEPHERD = rf"(?:he|she|they|hes|shes|theyre|we|that|it|thats|theres a|my sheep|{NAME})"
_FAILS = (
    r"(?:also |ends? up |end up in a )?(?:sheep\w*(?: me| us| each other)?(?: back| too)?|dies?|dead|loops?|fails"
    r"|(?:doesnt|dont) (?:work|(?:send|submit)(?: one| a list| anything)?)|not (?:allowed|possible))"
)
PARAPHRASES = (
    (re.compile(r"^[-*=# ]{0,9}(doc|doctor|cop|mafia|day|night)[-*=# ]{0,9}$", re.MULTILINE), r"\1 list:"),
    (re.compile(rf"\b(?:if|in case|should) {_SHEPHERD}(?: is| are)? {_FAILS}(?: or (?:is )?{_FAILS})?"), " backup "),
    (re.compile(rf"\b(?:the )?same(?: list)? as (?={NAME})"), " sheep "),
    (re.compile(rf"\b(?:vot\w+ (?:with|like)|use|using) (?={NAME}(?:s list|\W*$))"), " sheep "),
    (re.compile(rf"\bwhatever ({NAME}) (?:does|sends|submits|says|votes|puts)\b"), r" sheep \1"),
    (re.compile(r"\b(?:who|people) i want (?:gone|out|voted (?:out|off))\b"), " elimination "),
    (re.compile(rf"(?<={NAME}) (?:at|on) the (?:very )?(?:bottom|end)\b"), " last"),
    (re.compile(rf"(?<={NAME}) (?:at the|on) top\b"), " first"),
    (re.compile(r"\b(?:who|people) id (?=elim|lynch|vote|kill|protect|inspect)"), ""),
    (re.compile(r"\blist #?[12]\b(?= ?[(:,-])"), "list"),
    (re.compile(r"\blist \((doc|doctor|cop|day|night|mafia)\)"), r"\1 list"),
    (re.compile(r"\b(?:(?:should|to) (?:be|go|get)|gets) (?=voted|elim|lynched|killed|protected|inspected)"), ""),
    (re.compile(r"\b(?:just )?(?:flip|reverse|invert) (?:it|that|this|the order)\b"), "same reversed"),
    (re.compile(r"\b(?:the )?(?:reverse|opposite|inverse) of (?:the above|that|this)\b"), "same reversed"),
    (re.compile(r"\b(?:the )?same as (?:the )?above\b"), "same"),
    (re.compile(r"\b(?:one list )?for (?:everything|all my lists)\b"), "for both"),
    (re.compile(r"\bi (?:trust|agree with) (?:(?!\bif\b)[^.:\n]){1,60} so (?=(?:ill |just |please )*sheep)"), ""),
    (re.compile(r"\blast but not least\b"), "last"),
)
"""Stock phrases, each with the plain words that say the same."""
STOPS_SHEEPING = re.compile(
    r"\b(?:(?:stop|cancel|no longer|no more|done|drop|forget|not?(?= sheeping(?: any| for me|\W*$|[.,]))"
    rf"|dont want to(?= sheep any))(?: my| the)? sheep(?:ing)?|unsheep)\b(?: {NAME})?(?: any ?(?:one|body|more))?"
)

# Which way it runs.

_SCUM = r"(?:sus(?:picious|pected|pect)?|sussiest|scum(?:my|miest|reads?)?|mafia|wolfy|wanted|guilty|evil)"
_TOWN = r"(?:(?:lock)?town(?:y|ie|iest|reads?)?|trust(?:ed|worthy)|innocent)"
_POLE = rf"(?:(?:most|least|biggest|strongest) (?:likely (?:to be )?)?)?(?:{_SCUM}|{_TOWN})"
_END = r"(?:top|first|(?:number |#)?1|bottom|last)"
SCUMMY, TOWNY = re.compile(rf"\b{_SCUM}\b"), re.compile(rf"\b{_TOWN}\b")
_TO = r"(?: (?:down )?to | ?-*> ?| ?→ ?)"
DIRECTIONS = tuple(
    re.compile(rf"(?<!\w){pattern}(?!\w)")
    for pattern in (
        rf"(?P<degree>most|least){_TO}(?:most|least) (?P<pole>{_POLE})",
        rf"(?P<pole>{_POLE}){_TO}(?:{_POLE}|most|least)",
        rf"(?P<end>{_END}) ?(?:=|is|being|means) ?(?:the |my )?(?P<pole>{_POLE})",
        rf"(?P<pole>{_POLE})(?: (?:is|are|goes|at|on|the|up|players?|people)){{0,3}} (?P<end>{_END})",
    )
)
END_LABEL = re.compile(rf"^[-=*(^ ]{{0,9}}({_POLE})[-=*): ]{{0,9}}$", re.MULTILINE)
"""A line such as "Most scummy", above or below a list."""
SUPERLATIVE = re.compile(r"most|least|est\b")
AS_WRITTEN = any_of(
    """most (?:important|preferred) (?:first|(?:at the|on) top);
    (?:most|top|highest|first) to (?:least|bottom|lowest|last)(?: priority)?; top down; left to right;
    (?:highest|top) priority (?:first|(?:at the|on) top); first to go (?:at the|on) top;
    (?:top|first|#?1) ?(?:=|is|being|means|gets|goes) ?(?:(?:elim\\w+|lynch\\w*|voted?|out|goes|dies) ){0,2}first;
    first to (?:who )?(?:id |i would )?(?:elim\\w+|lynch|vote) last; (?:starting |read )?from the top"""
)

# Places in it.

NUMBER = re.compile(r"(?<!\w)(\d{1,3})(?:st|nd|rd|th)?(?!\w)")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
PLACE = re.compile(rf"{NUMBER.pattern}|\b({'|'.join(ORDINALS)}|last)\b")
NEXT_ENTRY = re.compile(r"[,;\n>]|\b(?:then|and|followed)\b")
TIE = re.compile(r"(?<![>\d-])=(?!>)|[?<~≈≥{}\[\]]|\bor\b")
SELF = re.compile(
    r"(?:and |then |finally )*(me|myself|self|yours truly|moi)"
    r"(?: last| at the (?:bottom|end)| obv\w*| of ?c(?:ourse)?| lol| i guess)*"
)
SELF_AMONG_NAMES = re.compile(
    rf"(?:(?<={NAME} )|(?<=then )|(?<=and )|(?<=by )|(?<=protect )|(?<=save )|(?<=heal ))(?:me|myself)\b(?! down| as)"
    rf"|\b(?:me|myself)(?= (?:then |and )?{NAME})"
)
LETTERED = re.compile(r"^([A-Za-z])[.)] ", re.MULTILINE)
JOINTS = ("\n", ">", "/", ",")  # A list that mixes them, as "Ann, Bob > Cy" does, may be in tiers.

# What must be accounted for.

REARRANGES = any_of(
    """swap\\w*; switch\\w*; mov(?:e|ing); bump\\w*; above; below; higher; lower; top; bottom; first; second; last;
    ahead; behind; tied?; equal\\w*; interchangeable; either; unless; if; except; until; remove; ignore; scratch;
    instead; cancel; disregard; revers\\w+; backwards?; invert\\w*; flip (?:it|that|them|the); upside; opposite;
    other way; wrong way; ascending; descending; random\\w*; alphabetical\\w*; (?:any|no|particular) order; unordered;
    put; place; belongs?; should be; (?:same|this) (?:spot|rank|level); skip; kidding; jk; never ?mind; nvm"""
)
RANKS = any_of(
    """least; most; lowest; highest; best(?! of luck| wishes| regards); worst; (?!hon|inter|requ|sugg|lat)\\w{3,}est;
    from \\w+ to; (?:good|bad) to; more; less; worse; better; number one; safe; live; survive; \\w*town\\w*; scum\\w*;
    trust\\w*; innocent; favou?rites?; (?:good|bad) guys?; alive; front; (?:start|end)s? with; upwards?;
    one (?:is|being|means); two; three; middle; half; draft; example; hypothetical\\w*; maybe; only"""
)
"""Words that, left over, could say something of the order or the standing of a list."""
TAKES_BACK = any_of("actually; (?<!cant )wait; oops; correction; meant?; second thoughts?; changed? my mind; edit")
"""After a list, these undo it."""
SPARES = any_of("(?:never|dont|do not|wont) (?:ever )?(?:vote|elim\\w*|lynch|kill|protect|inspect|check)")
COMPARES = any_of(
    """than; more; less; worse; better; number; order; list; before; after; \\w+est to;
    (?:best|worst|good|bad|most|least|town|scum) to(?! me)"""
)
"""In a remark beside a name, these may speak of the whole list."""

# What is known to leave a list alone.

PHASE = re.compile(r"\b(?:night|day|n|d) ?\d+\b")
FIRST_PHASE = re.compile(r"\b(?:night|day|n|d) ?1\b")
POST_NUMBER = re.compile(r"\b(?:post|page|reply) #?\d+")
_ANY_KIND = r"(?:(?:night ?)?kills?|nks?|doc|cop|protect\w*|inspect\w*|elim\w*|vot\w+|own|other|lists?)"
_ANY_LIST = rf"(?:the |my |our |a )?{_ANY_KIND}(?: list| one| order)?"
ELSEWHERE = any_of(
    rf"""{NAME}(?: is|s| will|ll| already| has)? (?:send(?:s|ing)?|sent|handl\w+|do(?:es|ing)?|submit\w*) {_ANY_LIST};
    (?:ill|will) (?:send|do) {_ANY_LIST} (?:later|separately|tomorrow|tonight|soon|shortly|in a \w+);
    (?:kills?|nks?)(?: list)?(?::| is| are) (?:whatever {NAME} (?:sends|sent|says)|up to {NAME});
    {_ANY_LIST} (?:is |will )?(?:coming(?: later| soon)?|to (?:come|follow)|unchanged|stays(?: the same| as is)?);
    (?:keep|leave) {_ANY_LIST} (?:as is|as it is|the same|alone);
    {NAME} has {_ANY_LIST}(?: covered)?;
    {NAME} (?:agree[sd]|approve[sd]|signed off|is fine)(?: on it| with (?:it|this))?;
    once (?:weve|we have|we) (?:talk|agree|discuss|decid)\w*;
    {NAME} and i (?:have )?(?:agreed?|talked|settled|decided)(?: on)?"""
)
"""Talk of a list that this PM does not give, or of who agreed to the one that it does."""
REPLACES = any_of(
    """(?:ignore|disregard|scrap|scratch|forget|replaces?|replacing|instead of) (?:the|my)
    (?:last|previous|old|earlier|first|other)(?: one| list| pm| message|(?= ?(?:[,.:!]|$)));
    (?:this|these)(?: one| list)? instead; (?:on )?second thoughts?; changed? (?:of|my) (?:mind|plans?|heart);
    new(?! guy| player| one); revis\\w+; updat\\w+; fixed; actually; correction"""
)
IDIOMS = any_of(
    """(?:tell me|shout|yell|lmk) if (?:this|that|it|i|its|thats) [a-z ]{1,30}; re-?read\\w*; on behalf;
    cant wait to; (?:in order of|by) (?:sus|scumminess); (?:my|the) two(?= lists); where im at;
    lock(?:ing|ed)(?= \\w+);
    (?:no idea|not sure|idk|dunno) if [a-z ]{1,30} (?:right|correct|good|ok|okay); after (?:much|some|a lot of) \\w+;
    (?:lists? |see |are |is )below; last minute; first (?:time|game); go town; (?:good luck|gl),? town;
    (?:not|dont) (?:\\w+ )?(?:confident|sure|know|happy)(?: about| with| in| on)?(?: this| it| these)?; no idea;
    best (?:guess|i can do|ive got); just in case(?= ?(?:[,.:)]|$)); for what its worth; (?:cop|doc|doctor|vt) here;
    (?:i )?(?:put|putting|left|leaving) myself (?:last|off|out|at the bottom); (?:put|mark) me down (?:as|for|to);
    (?:that |this )?should be (?:every(?:one|body)|all|it); (?<=case )of a (?:loop|cycle);
    scum(?= (?:night ?)?kill| team); last (?:change|update|edit|pm|try); scum (?:chat|pt|qt|thread);
    (?:partners?|buddy|buddies) last; want them (?:out|gone); to (?:look|seem) town\\w*; either way;
    (?:after|based on|going (?:by|off)) (?:a |my |the |that |some )?(?:re-?read\\w*|flip|gut|vibes|thought);
    first (?:post|page|vote); last (?:post|page|vote); top(?= (?:town|scum) ?read| suspect)"""
)
THE_REST = any_of(
    """(?:(?:i )?dont (?:really )?care about )?(?:every(?:one|body) else|(?:the )?(?:rest|others))(?:,?
    (?:in (?:any|whatever) order|(?:i )?(?:dont|doesnt) (?:really )?(?:matter|care)|whatever|idc))?"""
)
CHAT = any_of(
    """sorry; apolog\\w+; thanks?; thx; ty; cheers; hi; hey; hello; luck; gl; glhf; gg; fun; hope\\w*; fingers crossed;
    ugh; w?h?oops;
    oof; phew; wow; lol; \\w*haha\\w*; here goes; busy; forgot; gut; vibes; guess\\w*; phone; mobile;
    (?:great|nice|cool) (?:game|setup|idea); see you; welp; suck\\w*; hate; clue; honestly; tbh; imo; confident;
    too long; flip(?:ped)?; post-?game; format\\w*; hard; tough; rough; regret; enjoy\\w*; lets see; well see"""
)
"""A sentence with one of these is small talk, in which words that are not known may stand."""
REASON = re.compile(r"\W*(?:because|since|as (?:he|she|they|i)|he|she|they|hes|shes|theyre|i have no|im too)\b")
TRUSTS = any_of("(?:i )?trust (?:him|her|them|his|their); (?:is|s|are|seems?|hes|shes|theyre) (?:\\w+ )?town\\w*")
JUDGES = any_of("think; thought; sure; (?:wrong|right) about; bet; gut; feel\\w*; seems?; looks?; sorry; rip; forgot")
CHOOSES = any_of(
    "want; rather; prefer\\w*; make; should; needs?; must; pick; choice; real; go with; add; too; also; use"
)
POINTS_AT_NAMES = any_of(
    """order\\w*; rank\\w*; listed; these; those; them; people; players; ones; names?; guy; ends?; high; low; direction;
    around; side; after that; then; rest; else; guard\\w*; defend\\w*; attack\\w*; hit; dead; die; friends?; guys;
    upper; lower; turn\\w*; start\\w*; begin\\w*; read (?:it|this)"""
)
"""Small talk with one of these may be about the list after all."""
DESCRIPTION = re.compile(r"^\W*(?:and )?(?:the|that|our)(?: \w+){1,2}\W*$")  # As "the quiet one" is, of a player.
AT_NIGHT = any_of("night; tonight; n ?\\d; targets?")
REFERS_TO_LIST = any_of(
    "use; count; list; (?:not|do|take|means?) (?:this|that|it); these; them; final; yet; send; submit; real; serious"
)
SIGN_OFF = re.compile(rf"(?:\b(?:thanks|thank you|thx|ty|cheers|regards|yours)\b|\n\n ?[-~]){GAP}*({NAME}){GAP}*$")
INTRODUCTION = re.compile(rf"{GAP}*(?:(?:hi|hey|hello|this is|its|from){GAP}+)*({NAME})(?: ?:| here\b|s(?= \w))")


SMILEY = re.compile(r"(?<!\S)(?:[:;]-?[PpDOo3]|[xX]D|:[a-z]{3,12}:|<3)(?!\S)")


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


GLUE = _words(
    """and then next followed by finally lastly after that goes gone out dead comes is obviously obv of course ofc lol
    probably i guess with"""
)
"""Words that may stand between two names of one list."""
PLAIN = (FILLER - {"no", "up", "down"}) | _words(
    """about afternoon agreed an anyways are asked attached attempt basically behold bit both btw but by came can chat
    choices complete cop could course current decided discussed doc doctor done each enjoy entire even everyone
    everything finally folks following follows forgot format from full game goes gone goon got guys have heres hope how
    ideally in initial its ive late lead list lists made mafia mine moderator morning much need obviously odd off
    official officially ordered out own people per picks players pm preference preferences preferred priorities priority
    promise promised ps quick rank ranked ranking rankings reads requested required resending rushed s send sending
    should sorted submission submit submitting target targets team thats there these those too use using very wed weve
    whatever who whole wish yall your"""
)
"""Words that may stand in a heading, or beside a list, without changing what it is."""
