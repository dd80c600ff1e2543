def dashboard() -> None:
    """Open the dashboard."""
