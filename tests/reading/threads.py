"""Model-written game threads, in the manner of each site. Each is a list of (hours later, author, BBCode)."""

BAY12 = [
    (0, "Mod", "[b]Quarry Mafia[/b]\nThere are no hammers: the day ends at the deadline.\n\nPlayers:\n"
        "[list][li]Ann[/li][li]Bob[/li][li]Cy[/li][li]Dorothea[/li][li]7hatwolf[/li][li]Flo[/li][li]Gus[/li][/list]\n"
        "Replacements:\nHazel"),
    (1, "Ann", "[b]In[/b]"),
    (1, "Ivo", "[b]In[/b]... no, out. I'll watch."),
    (1, "Hazel", "Put me on the replacement list."),
    (30, "Mod", "Roles are out. [b]Day 1 has begun![/b] It will end Thursday at 8pm."),
    (1, "Ann", "[color=red]Bob[/color], what would you do as scum?"),
    (1, "Bob", "Lie. [color=red]Cy[/color]"),
    (1, "Cy", "[color=red]Bob[/color], that is too honest."),
    (1, "Dorothea", "[color=red]Bob[/color]"),
    (1, "7hatwolf", "Reading."),
    (1, "Flo", "[color=red]Ann[/color]"),
    (20, "Mod", "[color=red]Bob: 3: Ann, Cy, Dorothea\nCy: 1: Bob\nAnn: 1: Flo[/color]\nNot voting: 7hatwolf, Gus\n"
        "The day will end in about a day."),
    (2, "Mod", "Flo has been replaced by Hazel."),
    (1, "Hazel", "Unvote. [color=red]Bob[/color]"),
    (1, "Bob", "Four is no hammer here. [color=red]Dorothea[/color]"),
    (20, "Mod", "The rope creaks.\n[b]Bob has been lynched! He was a [color=green]Townie[/color].[/b]\n"
        "Night has fallen. Send me your actions."),
    (1, "Bob", "Bah."),
    (40, "Mod", "You wake to find [b]Cy[/b] dead. He was the [color=blue]Cop[/color].\n\nDay Two has started."),
    (1, "Ann", "[color=red]Hazel[/color], why so eager?"),
    (1, "Hazel", "[color=red]Ann[/color]"),
    (1, "Dorothea", "[color=red]Hazel[/color]"),
    (5, "Mod", "Votecount\n[color=red]Hazel[/color] - 2 - Ann, Dorothea\n[color=red]Ann[/color] - 1 - Hazel\n"
        "Not Voting - 7hatwolf, Gus"),
    (1, "7hatwolf", "[color=red]Hazel[/color]"),
]  # fmt: skip

MAFIASCUM = [
    (0, "Mod", "Welcome to Quarry Mafia\nReviewed by Ivo\n\n1. Ann\n2. Bob\n3. Cy\n4. Dorothea\n5. 7hatwolf\n6. Flo\n"
        "7. Gus\n\nOnce a player has a majority of the votes, they are eliminated."),
    (0, "Mod", "Confirm by PM."),
    (1, "Ann", "/confirm"),
    (1, "Bob", "[vote]Mod[/vote] for the wait"),
    (1, "Cy", "Here."),
    (10, "Mod", "Day 1 begins now. With 7 alive it takes 4 to eliminate."),
    (1, "Ann", "[vote]Bob[/vote]"),
    (1, "Bob", "[vote]Cy[/vote]"),
    (1, "Cy", "[vote]Bob[/vote]"),
    (1, "Dorothea", "[vote]Bob[/vote]"),
    (1, "Flo", "[vote]Ann[/vote]"),
    (1, "7hatwolf", "Reading."),
    (9, "Mod", "Vote Count 1.1\nBob (3): Ann, Cy, Dorothea\nCy (1): Bob\nAnn (1): Flo\nNot Voting (2): 7hatwolf, Gus"),
    (2, "Mod", "Hazel replaces Flo."),
    (1, "Hazel", "[vote]Bob[/vote]"),
    (2, "Mod", "Bob, Vanilla Townie, was eliminated Day 1.\nIt is now Night 1."),
    (48, "Mod", "Cy, Town Cop, was killed Night 1."),
    (0, "Mod", "It is now Day 2."),
    (1, "Ann", "[vote]Hazel[/vote]"),
    (1, "Hazel", "[vote]Ann[/vote]"),
    (1, "Dorothea", "[vote]Hazel[/vote]"),
    (5, "Mod", "Vote Count 2.1\nHazel (2): Ann, Dorothea\nAnn (1): Hazel\nNot Voting (2): 7hatwolf, Gus\n"
        "With 5 alive it takes 3 to eliminate."),
    (1, "7hatwolf", "[vote]Ann[/vote]"),
]  # fmt: skip

THREADS = {"bay12": BAY12, "mafiascum": MAFIASCUM}


def play(board, clock, script, topic=None, title="Quarry Mafia - Day 2"):
    """Post a script on a practice forum, and give the topic."""
    for hours, author, bbcode in script:
        clock.sleep(hours * 3600 + 60)
        if not board.find(author):
            board.join(author)
        if topic is None:
            topic = board.start_topic(author, title, bbcode)
        else:
            board.post(topic, author, bbcode)
    return topic
