"""The review page without a browser."""

from selectolax.lexbor import LexborHTMLParser

from threadmod.web.app import create_app
from threadmod.web.guard import token_for


class Phone:
    """Presses the page's own buttons, as a browser would."""

    def __init__(self, rig, **options):
        self.token = token_for(rig.stage.state)
        self.client = create_app(rig.stage.state, clock=rig.clock, **options).test_client()
        self.client.get(f"/?token={self.token}")

    def open(self, path="/"):
        response = self.client.get(path)
        assert response.status_code == 200, response.text
        return LexborHTMLParser(response.text)

    def follow(self, page, label):
        return self.open(next(each for each in page.css("a") if each.text().startswith(label)).attributes["href"])

    def press(self, page, label, headers=None, **typed):
        button = form = next(each for each in page.css("button") if each.text().startswith(label))
        while form.tag != "form":
            form = form.parent
        fields = {}
        for field in [*form.css("input[type=hidden]"), button]:
            if "name" in field.attributes:
                fields.setdefault(field.attributes["name"], []).append(field.attributes["value"])
        action = button.attributes.get("formaction") or form.attributes["action"]
        return self.client.post(action, data=fields | typed, headers=headers)

    def tap(self, page, label, **typed):
        """Press a button, and return the page that it leads to."""
        response = self.press(page, label, **typed)
        return self.open(response.location) if response.location else LexborHTMLParser(response.text)

    def rule(self, verb, game="game", phase=None, **given):
        typed = {f"given-{name}": value for name, value in given.items()} | ({"phase": phase} if phase else {})
        return self.tap(self.open(f"/games/{game}/rulings/{verb}"), "Make the ruling", **typed)


def at_a_glance(page):
    """What can be read with nothing unfolded."""
    for fold in reversed(page.css("details:not([open])")):
        fold.replace_with(fold.css_first("summary").text())
    return page.css_first("main").text()


def told(page):
    return page.css_first("[role=status], [role=alert]").text().strip()
