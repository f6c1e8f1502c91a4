"""Tells a list of promotions from other files with a product and two dates."""

from etl import column_aliases
from etl.intake.suggest import header_words
from etl.intake.suggest.profile import Profile
from warehouse.catalogue.datasets import DATASETS

DATASET = DATASETS["promotions"]
# Sales and orders may say which promotion they fell into.
OF_OTHER_FILES = ("order_id", "quantity", "current_stock_qty")


def is_a_list_of_them(profile: Profile, title: str, filled: set[str]) -> bool:
    """Whether a file has products or categories, two days and no units, and speaks of promotions.

    A list of prices has two days too, so the fields' own names are enough only by themselves.
    """
    if not filled.isdisjoint(["start_date", "end_date", "uplift_pct"]):
        return True
    own = profile.reading_as(DATASET)
    has_products = any(name in filled or own.named(name) for name in ("variant_id", "category_id"))
    if not (has_products and all(map(own.named, DATASET.required))):
        return False
    for name in OF_OTHER_FILES:
        if not all(profile.is_vague(column, name) for column in profile.named(name)):
            return False
    return set(profile.header) <= DATASET.fields.keys() or any(
        column_aliases.has_words(text, "{promotion}, {uplift}")
        for text in [header_words.of_title(title), *profile.header]
    )
