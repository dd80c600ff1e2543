def report() -> None:
    """How the shop is improving."""
