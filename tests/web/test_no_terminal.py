"""No message on the page sends the moderator to a terminal."""

import re
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import threadmod
from tests.postgame.tables import day_one
from tests.web.phone import told
from threadmod.credentials import password_file
from threadmod.web.links import linked

SOURCE = Path(threadmod.__file__).parent
NOT_OF_A_RUNNING_GAME = {"new", "import", "restore", "rehearse", "alerts", "start", "run", "try-out", "install-service"}


def commands_in_messages():
    """From every line of the source that is neither a docstring's first nor a comment, outside the terminal's own."""
    for path in SOURCE.rglob("*.py"):
        if path.parent.name != "cli" and path.name not in ("commands.py", "links.py"):
            code = re.sub(r'(?s)""".*?"""|  # [^\n]*', "", path.read_text())
            yield from (re.sub(r"\{.*?\}", "1", each) for each in re.findall(r"`(?:threadmod |rule\b)[^`\n]*`", code))


def test_every_command_that_a_message_names_becomes_a_link_to_a_page(phone):
    app = phone.client.application
    commands = {each for each in commands_in_messages() if each.strip("`").split()[1] not in NOT_OF_A_RUNNING_GAME}
    assert len(commands) > 20
    with app.test_request_context():
        for command in commands:
            shown = LexborHTMLParser(linked(f"Run {command}.", "game"))
            assert shown.text().startswith("Use ") and not re.search("threadmod|`|--", shown.text()), command
            assert app.url_map.bind("localhost").test(shown.css_first("a").attributes["href"]), command
        assert str(linked("<b> `threadmod rule <i>`", "game")).count("<") == 2
    assert not [page for page in (SOURCE / "web/pages").iterdir() if "<code>threadmod" in page.read_text()]


@pytest.mark.long
def test_a_stopped_site_is_mended_from_the_page(rig, phone):
    day_one(rig)
    rig.board.member("Mod").password = "new"
    rig.board.log_out()
    rig.poll()
    assert "threadmod " not in "".join(each.text() for each in phone.open().css("article .lines"))
    settings = phone.follow(phone.open(), "Settings")
    assert "tries bay12 again" in told(phone.tap(settings, "Try the forum again", password="new"))
    assert password_file(rig.stage.state, "bay12", "Mod").read_text() == "new"
    phone.tap(settings, "Save", step=["locking"])
    assert rig.desk.game().by_hand == {"locking"}
    assert "is not stopped" in told(phone.tap(settings, "Try the forum again", password="other"))
