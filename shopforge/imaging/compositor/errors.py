"""The compositor's refusal."""

from shopforge.errors import UnusableInputError


class UnusableSceneError(UnusableInputError):
    """The cause and the next step. Whoever knows the file puts its name before them."""


class NoOpeningError(UnusableSceneError):
    """The picture is sound, so the owner's corners can still make it a scene."""
