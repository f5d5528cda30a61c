"""The words with which phpBB says no. It nearly always says them with status 200."""

from itertools import takewhile

from threadmod.forums.errors import ForumError, Held, Missing, NeedsModerator, Refused, TooSoon, Unavailable
from threadmod.forums.html import text_of
from threadmod.forums.phpbb import styles
from threadmod.forums.phpbb.pages import Html, own


class StaleForm(Unavailable):
    """The form was too old or too new, or its session had ended. A fresh one should work."""


class Flooding(TooSoon):
    """The account posted or sent a PM a moment ago."""


_NOTICES: dict[type[ForumError], tuple[str, ...]] = {
    NeedsModerator: ("banned from this board", "has been blocked because"),
    Held: ("need to be approved by a moderator",),
    StaleForm: ("submitted form was invalid",),
    Missing: (
        "not authorised to read",
        "does not exist",
        "could not be found",
        "removed by the author",
        "no posts exist inside this topic",
    ),
    Refused: (
        "is locked",
        "has been locked. you can no longer",
        "not authorised",
        "you cannot",
        "you can no longer",
        "cannot be edited",
        "messaging has been disabled",
    ),
    Unavailable: ("board is currently unavailable", "board is temporarily unavailable"),
}
_NO_SUCH_RECIPIENT = ("users to be added do not exist", "no recipient defined")


def notice_on(page: Html) -> str:
    """The first line of a page that is only a notice; links follow it. On a form the same id is the text box's."""
    paragraph = page.css_first("div#message p")
    parts = paragraph.iter(include_text=True) if paragraph else ()
    return " ".join("".join(part.text() for part in takewhile(lambda part: part.tag != "br", parts)).split())


def notice_refusal(page: Html) -> ForumError | None:
    """None unless the notice is a known one: admins can reword some, so the rest prove nothing."""
    notice = notice_on(page)
    for kind, phrases in _NOTICES.items():
        if any(phrase in notice.lower() for phrase in phrases):
            return kind(says(notice))
    return None


def unexpected(page: Html, wanted: str) -> ForumError:
    """Why a page that was only read is not the `wanted` one."""
    if notice := notice_on(page):
        return notice_refusal(page) or Unavailable(says(notice))
    if page.css_first("form#login, form#login_forum"):
        return Missing(f"the forum shows {wanted} only after a login")
    return Unavailable(f"the page is not {wanted}{styles.advice(page)}")


def complaint_on(page: Html) -> str:
    """What is written above a form that came back."""
    return " ".join(text_of(error) for error in own(page, ".error")).strip()


def form_refusal(complaint: str, flood_seconds: float) -> ForumError:
    """A form that comes back with a complaint was not stored, whatever the complaint is."""
    words = complaint.lower()
    if "submitted form was invalid" in words:
        return StaleForm(says(complaint))
    if "cannot make another post so soon" in words:
        return Flooding(says(complaint), flood_seconds)
    if any(phrase in words for phrase in _NO_SUCH_RECIPIENT):
        refuses_pms = "disabled private message receipt" in words or "permission to read private" in words
        return (Refused if refuses_pms else Missing)(says(complaint))
    return Refused(says(complaint))


def says(words: str) -> str:
    return f"the forum says: {words[:300]}"
