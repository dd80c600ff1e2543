"""Works out what the store's operator should propose, ranked and with reasons. Changes nothing."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import ROUND_CEILING, Decimal

from shopforge.listing.wording import counted, quoted, series
from shopforge.messages.money import money
from shopforge.messages.shirts.designs import Theme
from shopforge.messages.shirts.operator import Capability, OperatorProposal
from shopforge.remedies import Remedy
from shopforge.shirts.concepts import ANYONE, evergreen_themes
from shopforge.shirts.ip_gate import blocklist_rejection, text_of
from shopforge.shirts.profit import MONTH, margin_at, price_for, thinnest_margin
from shopforge.shirts.situation import DORMANT, Situation
from shopforge.shirts.walls import Mode

DAYS_BETWEEN_DROPS = 3
# Below this many sales in the whole store, a design that sold nothing cannot be judged.
SALES_TO_JUDGE_BY = 10
PRICE_STEP = Decimal("0.07")
THEME_DAYS = 90
THEMES_FROM_SALES = 3
NEEDS_SALES = ("retire", "scale", "propose a price", "themes from sales")


def decide(situation: Situation) -> list[OperatorProposal]:
    proposals = [*_owner_requests(situation), *_margins(situation)]
    growth = list(_scale(situation)) or list(_drop(situation))
    proposals += [*growth, *_retirements(situation), *_ads(situation)]
    proposals += _price_rises(situation)
    return sorted(proposals, key=lambda proposal: -proposal.urgency)


def dormant_parts(situation: Situation) -> dict[str, str]:
    return {} if situation.sales else dict.fromkeys(NEEDS_SALES, DORMANT)


def themes_for(situation: Situation) -> tuple[Theme, ...]:
    """Picks the next drop's themes: niches that sell, and always one other, to keep exploring."""
    selling = [
        Theme(niche=niche, reason=f"It sold {counted(sold, 'shirt')} in {THEME_DAYS} days.")
        for niche, sold in situation.sold_by_niche(THEME_DAYS).most_common()
        if niche != ANYONE
    ][:THEMES_FROM_SALES]
    fresh = evergreen_themes([design.concept for design in situation.designs])
    others = [each for each in fresh if each.niche not in {theme.niche for theme in selling}]
    return tuple([*selling, *others][: len(fresh)])


def _request(capability: str, title: str, reason: str, urgency: int) -> OperatorProposal:
    return OperatorProposal(
        capability=capability,
        subject=title,
        title=title,
        reason=reason,
        urgency=urgency,
        mode=Mode.REQUEST,
    )


def _owner_requests(s: Situation) -> Iterator[OperatorProposal]:
    for alarm in s.alarms:
        title = f"See to order {alarm.order}" if alarm.order else "See to the orders"
        capability = "money_reorder" if alarm.order else "health"
        yield _request(capability, title, alarm.detail, 100)
    for product in s.on_sale:
        if rejection := blocklist_rejection(text_of(s.design_of(product).concept), s.settings):
            reason = f"{rejection.reasons[0]} Run " + Remedy.REJECT_DESIGN(product.design) + "."
            yield _request("ip_signoff", f"Take design {product.design} down", reason, 95)
    if s.missing_keys:
        reason = "Designs need Claude to pass the rights check, and Printful to go on sale."
        yield _request("account", f"Put {series(s.missing_keys)} in " + Remedy.KEYS(), reason, 80)
    if not s.settings.storefront.address:
        reason = "Buyers need one. Set " + Remedy.STORE_ADDRESS() + "."
        yield _request("domain", "Give the store a public address", reason, 72)
    if s.waiting:
        numbers = series([str(design.number) for design in s.waiting], 8)
        reason = (
            f"Nothing goes on sale unseen. Look at {numbers} " + Remedy.SHOW_EACH_DESIGN() + "."
        )
        yield _request("ip_signoff", f"Sign off {counted(len(s.waiting), 'design')}", reason, 70)
    if s.held:
        reason = f"Design {s.held[0].number}: " + s.held[0].trouble
        yield _request("health", f"Free {counted(len(s.held), 'held design')}", reason, 65)
    if s.on_sale and s.checkout != "live":
        reason = f"The store shows {counted(len(s.on_sale), 'design')}, and takes no real payment."
        yield _request("real_charge", "Turn checkout on, with live keys", reason, 60)


def _margins(s: Situation) -> Iterator[OperatorProposal]:
    floor = s.settings.merch.margin_floor
    for product in s.on_sale:
        margin = thinnest_margin(product, s.settings)
        if margin.share < floor:
            price = _rounded_up(price_for(floor, margin.cost, s.settings))
            yield OperatorProposal(
                capability=Capability.SET_PRICE,
                subject=f"floor of design {product.design} at {product.price}, {margin.cost}",
                title=f"Raise design {product.design} to {money(price, product.currency)}",
                reason=f"Margin below floor: at {money(product.price, product.currency)} its "
                f"dearest size leaves {margin.share:.1%}, and the floor is {floor:.0%}.",
                urgency=90 if margin.profit < 0 else 75,
                mode=Mode.ACT,
                design=product.design,
                price=price,
                old_price=product.price,
            )


def _why_no_drop(s: Situation) -> str | None:
    if s.is_parked:
        return "You have parked drops."
    if "ANTHROPIC_API_KEY" in s.missing_keys:
        return "With no ANTHROPIC_API_KEY, nothing could pass the rights check."
    if s.queued:
        return f"The queue still holds {counted(s.queued, 'design')}."
    if any(
        s.now - drop.created_at < timedelta(DAYS_BETWEEN_DROPS) for drop in s.drops if drop.count
    ):
        return f"The last one was less than {DAYS_BETWEEN_DROPS} days ago."
    return None


def _drop(s: Situation) -> Iterator[OperatorProposal]:
    target = s.settings.operator.catalogue_target
    if len(s.on_sale) < target:
        wish = f"The store has {counted(len(s.on_sale), 'design')} on sale, and wants {target}."
    elif s.sales and s.shortfall:
        wish = f"Revenue over {MONTH} days is {s.money(s.shortfall)} short of your goal."
    else:
        return
    obstacle = _why_no_drop(s)
    yield OperatorProposal(
        capability=Capability.RUN_DROP,
        subject=f"after drop {sum(1 for drop in s.drops if drop.count)}",
        title="Run no drop today" if obstacle else "Run a drop",
        reason=f"{wish} {obstacle}" if obstacle else wish,
        urgency=0 if obstacle else 50,
        mode=Mode.NO_OP if obstacle else Mode.ACT,
    )


def _scale(s: Situation) -> Iterator[OperatorProposal]:
    recent = (drop for drop in s.drops if s.now - drop.created_at < timedelta(MONTH))
    served = {ANYONE, *(theme for drop in recent for theme in drop.themes)}
    # Skips niches that the owner refused, or that proposal would block every other drop.
    served |= {proposal.niche for proposal in s.overruled if proposal.niche}
    for niche, sold in s.sold_by_niche(MONTH).most_common():
        sells = sold >= s.settings.operator.scale_after_sales
        if sells and niche not in served and not _why_no_drop(s):
            yield OperatorProposal(
                capability=Capability.SCALE,
                subject=niche,
                title=f"Scale {quoted(niche)} with a drop of its own",
                reason=f"That niche sold {counted(sold, 'shirt')} in {MONTH} days.",
                urgency=55,
                mode=Mode.ACT,
                niche=niche,
            )
            return


def _retirements(s: Situation) -> Iterator[OperatorProposal]:
    days = s.settings.operator.retire_after_days
    sold = s.sold_within(days)
    for product in s.on_sale if sold.total() >= SALES_TO_JUDGE_BY else ():
        listed_at = s.design_of(product).listed_at
        if listed_at and s.now - listed_at >= timedelta(days) and not sold[product.slug]:
            yield OperatorProposal(
                capability=Capability.RETIRE,
                subject=f"design {product.design}",
                title=f"Retire design {product.design}, {quoted(product.title)}",
                reason=f"It sold none in {days} days, while other designs sold {sold.total()}.",
                urgency=30,
                mode=Mode.ACT,
                design=product.design,
            )


def _price_rises(s: Situation) -> Iterator[OperatorProposal]:
    sold = s.sold_within(MONTH)
    for product in s.on_sale:
        if sold[product.slug] >= SALES_TO_JUDGE_BY:
            price = _rounded_up(product.price * (1 + PRICE_STEP))
            # Caps the total rise, or the price would go up every month.
            if price > s.settings.merch.price * (1 + 4 * PRICE_STEP):
                continue
            now = thinnest_margin(product, s.settings)
            then = margin_at(price, now.cost, s.settings)
            if now.share < s.settings.merch.margin_floor or now.profit <= 0:
                continue
            yield OperatorProposal(
                capability=Capability.SET_PRICE,
                subject=f"rise of design {product.design}",
                title=f"Try design {product.design} at {money(price, product.currency)}",
                reason=f"It sold {sold[product.slug]} in {MONTH} days. The rise pays unless it "
                f"costs more than {1 - now.profit / then.profit:.0%} of those sales.",
                urgency=40,
                mode=Mode.ACT,
                design=product.design,
                price=price,
                old_price=product.price,
            )


def _ads(s: Situation) -> Iterator[OperatorProposal]:
    sold = s.sold_within(MONTH)
    best = max(s.on_sale, key=lambda product: sold[product.slug], default=None)
    if best and s.shortfall and sold[best.slug] >= SALES_TO_JUDGE_BY:
        most = money(thinnest_margin(best, s.settings).profit, best.currency)
        reason = f"It sold {sold[best.slug]} in {MONTH} days. An order must cost you under {most}."
        request = _request("ad_spend", f"Consider an ad for design {best.design}", reason, 20)
        yield request.but(mode=Mode.DRAFT)


def _rounded_up(price: Decimal) -> Decimal:
    return price.quantize(Decimal(1), ROUND_CEILING) + Decimal("0.00")
