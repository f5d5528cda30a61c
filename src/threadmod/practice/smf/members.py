"""Logging in to SMF, and looking members up."""

import secrets
from fnmatch import fnmatchcase
from hashlib import sha1
from html import escape

from threadmod.practice.board import Member
from threadmod.practice.exchange import Response, set_cookie
from threadmod.practice.smf.markup import saved
from threadmod.practice.smf.visit import BAD_TOKEN, Visit

LOGIN_COOKIE = "SMFCookie5"
LOGIN_SECONDS = 2
WRONG_PASSWORDS = 3


def login_form(visit: Visit, error: str = "") -> Response:
    return visit.page("login", "Login", warning="", error=error)


def log_in(visit: Visit) -> Response:
    if visit.request.query["sa"] == "check":
        return visit.go_to("") if visit.member else login_form(visit, "You were unable to login.")
    if not visit.has_token():
        raise visit.fatal(BAD_TOKEN)
    if visit.too_soon("login", LOGIN_SECONDS):
        raise visit.fatal(f"You will have to wait about {LOGIN_SECONDS} seconds to login again, sorry.")
    name = saved(visit.request.form["user"]).casefold()
    member = next((each for each in visit.board.members.values() if each.login.casefold() == name), None)
    if member is None:
        return login_form(visit, "That username does not exist.")
    if not _knows_password(visit, member):
        member.failed_logins += 1
        if member.failed_logins >= WRONG_PASSWORDS:
            return visit.go_to("action=reminder")
        return login_form(visit, "Password incorrect")
    member.failed_logins = 0
    key = secrets.token_hex(20)
    member.login_keys.add(key)
    response = visit.go_to(f"action=login2;sa=check;member={member.id}")
    response.headers.append(set_cookie(LOGIN_COOKIE, f"{member.id}-{key}"))
    return response


def profile(visit: Visit) -> Response:
    viewer = visit.require_member()
    member = visit.board.members.get(visit.request.query.number("u") or viewer.id)
    if member is None:
        raise visit.fatal("The user whose profile you are trying to view does not exist.")
    return visit.page("profile", f"Profile of {member.name}", member=member)


def suggest(visit: Visit) -> Response:
    """The PM form's name completion: every name that starts so, with `*` and `?` as wildcards."""
    if not visit.has_token():
        raise visit.fatal(BAD_TOKEN)
    pattern = visit.request.query["search"].lower().replace("[", "[[]") + "*"
    found = [member for member in visit.board.members.values() if fnmatchcase(_stored(visit, member.name), pattern)]
    return visit.xml("suggest", found=found)


def _stored(visit: Visit, name: str) -> str:
    """A search sees the entities with which a name is stored."""
    charset = visit.board.site.charset
    return escape(name).encode(charset, "xmlcharrefreplace").decode(charset).replace("&#x27;", "&#39;").lower()


def _knows_password(visit: Visit, member: Member) -> bool:
    def digest(text: str) -> str:
        return sha1(text.encode(visit.board.site.charset, "xmlcharrefreplace")).hexdigest()

    form = visit.request.form
    if form["hash_passwrd"]:
        return form["hash_passwrd"] == digest(digest(member.login.lower() + member.password) + visit.session.token)
    return digest(form["passwrd"]) == digest(member.password)
