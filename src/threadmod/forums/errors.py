"""How a forum says no, sorted by what the caller should do about it."""

from threadmod.errors import Problem


class ForumError(Problem):
    """Unless it is a `ReplyLost`, the forum is known to have stored nothing."""


class Unavailable(ForumError):
    """An outage, maintenance, a truncated or unknown page. Try later, and conclude nothing from it."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class TooLarge(Unavailable):
    """A page is over the size limit. Asking for the same one again would not help."""


class TooSoon(ForumError):
    """Flood control or the hourly PM limit. The same thing can be sent after `wait` seconds."""

    def __init__(self, message: str, wait: float) -> None:
        super().__init__(message)
        self.wait = wait


class NeedsModerator(ForumError):
    """A refused password, a CAPTCHA, a bot challenge, a ban or new terms. The site stops until a person acts."""


class LoginRefused(NeedsModerator):
    """The forum did not take the name and password."""


class BotCheck(NeedsModerator):
    """The site answered with a challenge in place of the forum's page."""


class Forbidden(NeedsModerator):
    """The web server turned the request away before the forum saw it."""


class Missing(ForumError):
    """The topic, post or member does not exist, or this account may not see it."""


class NewPosts(ForumError):
    """Somebody posted since the thread was last read, so nothing was posted."""


class Refused(ForumError):
    """Sending it again would not help: too long, topic locked, no permission, recipient's inbox full."""


class ReplyLost(ForumError):
    """The forum may or may not have stored it. Look before sending it again."""


class Held(ReplyLost):
    """The forum stored it, but hides it until its staff approve. Looking cannot settle that, so ask."""
