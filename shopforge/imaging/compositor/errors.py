"""The compositor's refusal."""

from shopforge.errors import UnusableInputError


class UnusableSceneError(UnusableInputError):
    """The cause and the next step. Whoever knows the file puts its name before them."""
