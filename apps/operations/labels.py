"""The plain names by which commands and pages show stored codes."""

from shopforge.messages.learning.episodes import Scope
from shopforge.messages.learning.memory import RuleOrigin

SCOPES: dict[str, str] = {
    Scope.PLANNING: "Planning",
    Scope.PROMPTING: "Image prompts",
    Scope.COMPOSITOR: "Photos",
    Scope.COPY: "Listing text",
    Scope.COMPLIANCE: "Policies and rights",
    Scope.PRICING: "Prices",
    Scope.SEASONAL: "Seasons",
    Scope.MARKETING: "Marketing",
    Scope.OPERATIONS: "Running the shop",
    Scope.CONSOLIDATION: "Learning",
}
RULE_ORIGINS = {
    RuleOrigin.SHIPPED: "came with ShopForge",
    RuleOrigin.OWNER: "yours",
    RuleOrigin.LEARNED: "learned",
}
REVIEW_LEVELS = {
    "full_review": "You review",
    "recommending": "It recommends",
    "auto_approved": "It approves",
}
# What the shirt store's operator can earn the right to do, and then what it never can.
OPERATOR_ACTIONS = {
    "run_drop": "Make new designs",
    "set_price": "Change a price",
    "retire": "Take a design off sale",
    "scale": "Make more for a niche that sells",
    "account": "Change an account or its keys",
    "ad_spend": "Spend on ads",
    "bank": "Change bank details",
    "domain": "Change the store's address",
    "ip_signoff": "Approve a design",
    "money_reorder": "Pay for a reorder",
    "payout": "Pay money out",
    "real_charge": "Turn on real payments",
}
AFTER_FIRST_SALE = (
    "After the first sale, it will also propose prices, themes, and what to retire or make more of."
)
