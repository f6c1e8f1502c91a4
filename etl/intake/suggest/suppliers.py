"""Tells a list of suppliers from the lists of products and orders that name suppliers too."""

from etl import column_aliases
from etl.intake.suggest import columns as by_columns
from etl.intake.suggest import header_words
from etl.intake.suggest.profile import Profile
from warehouse.catalogue.datasets import DATASETS

DATASET = DATASETS["suppliers"]
ONLY_ITS_OWN = {"supplier_name", "supplier_address", "min_order_value"}
# For other datasets, the fields that show a row to be about more than its supplier.
OF_OTHER_FILES = {
    "products": {"variant_id", "product_name", "unit_cost", "unit_price", "pack_size"},
    "inbound": {"order_id", "units_ordered", "units_received", "delivered_date"},
    "stock_snapshot": {"current_stock_qty"},
    "discount_rules": {"channel"},
}


def is_a_list_of_them(profile: Profile, title: str, filled: set[str]) -> bool:
    """Whether a file names suppliers, says more of them, and is about no product or order."""
    if not filled.isdisjoint(ONLY_ITS_OWN):
        return True
    if not any(
        column_aliases.has_words(text, "{of_supplier} [s]")
        for text in [header_words.of_title(title), *profile.header]
    ):
        return False
    found = by_columns.suggest(profile, DATASET, {})
    fields = found.chosen.keys() - found.guessed - found.close
    if "supplier_id" not in fields or fields.isdisjoint({*ONLY_ITS_OWN, "lead_time_days"}):
        return False
    if not profile.is_unique(found.chosen["supplier_id"]):
        return False
    used = {column for name in fields for column in found.chosen[name]}
    # A product's code can have any name, and then only its place tells.
    begins_with_them = profile.header[0] in used or "min_order_value" in fields
    return begins_with_them and not is_about_more(profile, used)


def is_about_more(profile: Profile, used: set[str]) -> bool:
    """Whether a column that is not among these names a product, an order or units."""
    for dataset, telling in OF_OTHER_FILES.items():
        found = by_columns.suggest(profile, DATASETS[dataset], {})
        named = (found.chosen.keys() & telling) - found.guessed
        if any(used.isdisjoint(found.chosen[name]) for name in named):
            return True
    return False
