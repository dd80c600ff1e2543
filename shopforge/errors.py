"""Errors whose message is written for the owner: the thing, the cause and the next step."""


class ShopForgeError(Exception):
    """Something could not be done. The command exits with status 1."""


class UnusableInputError(ShopForgeError):
    """A file, setting or argument that no retry can mend. The command exits with status 2."""


class OutageError(ShopForgeError):
    """A server or disk is out of reach for now, so the same work may succeed later."""
