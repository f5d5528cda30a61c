from pathlib import Path


def test_nothing_is_sent_before_a_yes(threadmod, forum):
    said = threadmod("try-out", forum.url, "--account", "Mod", typed="n\n", ok=False)
    assert "Reply in topic" in said.out and "Nothing was sent" in said.err
    assert len(forum.board.posts(forum.topic)) == 1


def test_a_failure_is_explained_and_its_page_saved(threadmod, forum):
    threadmod("login", "bay12", "Ann", "--file", "--no-check", typed=forum.board.member("Ann").password)
    said = threadmod("try-out", forum.url, "--account", "Ann", "--yes", ok=False)
    assert said.err == "Failed: lock.\n" and "must have started the thread" in said.out
    saved = Path(next(line for line in said.out.splitlines() if "bug report" in line).split(": ")[-1])
    assert "<body" in saved.read_text() and "Ann" not in saved.read_text()


def test_the_thread_of_a_game_is_refused(threadmod, forum):
    threadmod("new", forum.url, "--title", "Village", "--account", "Mod", "--players", "Ann,Bob,Cy,Dee,Eve")
    threadmod("start")
    assert "belongs to village" in threadmod("try-out", forum.url, "--account", "Mod", "--yes", ok=False).err
