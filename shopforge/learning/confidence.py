"""How far a rule is believed."""

# As if two episodes had already been seen, so that a first one cannot make a rule certain.
DOUBT = 2


def confidence(supporting: int, contradicting: int, *, is_axiom: bool = False) -> float:
    """For an axiom, one of those two is taken to support it, so it begins at 0.5."""
    return (supporting + is_axiom) / (supporting + contradicting + DOUBT)
