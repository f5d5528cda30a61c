"""Simple Machines Forum 2.0, which Bay12 runs, in its Core and Curve themes. It also reads the threads of 2.1."""

from threadmod.forums.model import Software
from threadmod.forums.smf.forum import Smf
from threadmod.forums.smf.thread_page import read_saved_page, topic_in

SOFTWARE = Software(
    connect=Smf,
    read_page=read_saved_page,
    topic_in=topic_in,
    links={"topic": "index.php?topic={topic}.0", "post": "index.php?topic={topic}.msg{post}#msg{post}"},
)
