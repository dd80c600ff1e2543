"""The base class of a message that the dashboard reads from a form or a query."""

from pydantic import ConfigDict

from shopforge.messages.base import Message


class FormMessage(Message):
    # FastAPI prepares a route's validator with some of pydantic's warnings off. One that was
    # deferred would be built by the first request, and warn there.
    model_config = ConfigDict(defer_build=False)
