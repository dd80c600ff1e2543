"""The CSV files that Etsy's Shop Manager gives a seller, and how to tell them apart."""

from collections.abc import Collection
from dataclasses import dataclass

DOWNLOAD_PAGE = "Shop Manager > Settings > Options > Download Data"


@dataclass(frozen=True)
class Export:
    name: str
    # Which choice on the download page gives it.
    choice: str
    # A header with two of these is this export's, even if the seller has deleted other columns.
    marks: tuple[str, ...]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    # A totals row has nothing in these.
    keys: tuple[str, ...] = ()
    command: str = ""

    @property
    def source(self) -> str:
        return f'Download it from {DOWNLOAD_PAGE}, as "{self.choice}".'


LISTINGS = Export(
    name="listings export",
    choice="Currently for Sale Listings",
    marks=("TITLE", "DESCRIPTION", "TAGS", "MATERIALS", "CURRENCY_CODE", "IMAGE1"),
    required=("TITLE", "DESCRIPTION", "TAGS"),
    optional=("MATERIALS", "VARIATION 1 VALUES"),
    keys=("TITLE", "DESCRIPTION"),
    command="audit",
)
SOLD_ITEMS = Export(
    name="sold-items export",
    choice="Order Items",
    marks=("Item Name", "Item Total", "Transaction ID", "Listing ID", "Order Sales Tax"),
    required=(
        "Sale Date",
        "Quantity",
        "Price",
        "Discount Amount",
        "Currency",
        "Transaction ID",
        "Listing ID",
        "Order ID",
    ),
    optional=("Order Sales Tax", "Date Paid"),
    keys=("Sale Date", "Transaction ID", "Order ID"),
    command="sync --csv",
)
ORDERS = Export(
    name="orders export",
    choice="Orders",
    marks=("Buyer User ID", "Number of Items", "Order Value", "Order Total", "Order Net"),
)
PAYMENTS = Export(
    name="payments export",
    choice="Etsy Payments Sales",
    marks=("Payment ID", "Gross Amount", "Net Amount", "Posted Gross"),
)
EXPORTS = (LISTINGS, SOLD_ITEMS, ORDERS, PAYMENTS)


def column_key(name: str) -> str:
    """The same for every spelling of a column's name."""
    return "".join(filter(str.isalnum, name.casefold()))


def export_with(columns: Collection[str]) -> Export | None:
    def marks_found(export: Export) -> int:
        return sum(column_key(mark) in columns for mark in export.marks)

    likeliest = max(EXPORTS, key=marks_found)
    return likeliest if marks_found(likeliest) >= 2 else None
