"""A sound reply for the skill that designs experiments."""


def design_experiment(data, _):
    variants = {
        "hero": [scene["name"] for scene in data["scenes"][:2]],
        "title": ["{subject} Printable Wall Art", "Printable Wall Art, {subject}"],
        "price": ["100%", "140%"],
    }
    factor = data["factors"][0]
    return {"factor": factor, "variants": variants[factor], "hypothesis": "A guess: the first."}
