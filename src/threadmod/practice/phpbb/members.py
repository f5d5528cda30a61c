"""Logging in to phpBB, and looking members up."""

from threadmod.practice.exchange import Response, redirect
from threadmod.practice.phpbb.visit import INVALID_FORM, STYLES, Visit

WRONG_PASSWORDS = 3


def log_in(visit: Visit) -> Response:
    form, home = visit.request.form, f"{visit.board.site.url}index.php"
    if visit.member:
        return redirect(home)
    if "login" not in form:
        return visit.login_form()
    if not visit.has_token("login"):
        return visit.login_form(INVALID_FORM)
    member = visit.board.find(form["username"])
    if member is None:
        return visit.login_form("You have specified an incorrect username. Please check your username and try again.")
    if member.failed_logins >= WRONG_PASSWORDS:
        return visit.login_form("You exceeded the maximum allowed number of login attempts.", captcha=True)
    if form["password"] != member.password:
        member.failed_logins += 1
        return visit.login_form("You have specified an incorrect password. Please check your password and try again.")
    member.failed_logins = 0
    visit.session.log_in(member, remembered="autologin" in form)
    return redirect(home)


def preferences(visit: Visit) -> Response:
    visit.require_member()
    return visit.page("preferences", "Board preferences", styles={} if visit.board.limits.style_is_forced else STYLES)


def profile(visit: Visit) -> Response:
    visit.require_member()
    query = visit.request.query
    member = visit.board.find(query["un"]) if "un" in query else visit.board.members.get(query.number("u"))
    if member is None:
        raise visit.refuse("The requested user does not exist.", 404)
    return visit.page("profile", f"Viewing profile - {member.name}", member=member)
