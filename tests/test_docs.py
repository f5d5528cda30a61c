"""Every link within the manual leads somewhere, and so does every page that the code names."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "state" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```|^    .*?$", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    found = re.findall(r'(?:\]\(|<img src=")([^)"\s]+)', re.sub(r"`[^`\n]*`", "", prose(page)))
    return [link for link in found if "://" not in link]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_and_anchor_resolves():
    assert [(page.name, link) for page in PAGES for link in links(page) if not leads_somewhere(page, link)] == []


def test_every_page_is_linked_from_another():
    linked = {(page.parent / link.partition("#")[0]).resolve() for page in PAGES for link in links(page)}
    assert [page.name for page in PAGES if page.name != "README.md" and page.resolve() not in linked] == []


def test_the_pages_that_messages_and_comments_name_exist():
    folders = [ROOT / name for name in ("src/threadmod", "templates", "examples", "systemd")]
    files = [file for each in folders for file in each.rglob("*") if file.suffix in (".py", ".toml", ".j2", ".service")]
    named = {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
