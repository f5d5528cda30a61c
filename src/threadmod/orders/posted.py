"""A phase whose orders are given in the thread, for all to see."""

from abc import abstractmethod

from threadmod.engine import Entry, Message, Phase, Post, Table
from threadmod.engine.phase import OptionsT, StateT


class PostedOrders(Phase[StateT, OptionsT]):
    """An order that comes by PM is shown to the moderator, who may pass it on."""

    takes_turns = True

    def __init__(self, state: StateT, table: Table[OptionsT]) -> None:
        super().__init__(state, table)
        self.trace: list[str] = []

    @abstractmethod
    def on_entry(self, entry: Entry) -> None:
        """A post by anyone but a moderator, or an order that was passed on."""

    def on_post(self, post: Post) -> None:
        if not post.by_moderator:
            self.on_entry(post)

    def on_message(self, message: Message) -> None:
        if message.kind == "order":
            self.on_entry(message)
