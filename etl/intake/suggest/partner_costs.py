"""Tells a list of partners' fees from other files with a vendor, a date and an amount."""

from etl import column_aliases
from etl.intake.suggest import header_words
from etl.intake.suggest.profile import Profile
from warehouse.catalogue.datasets import DATASETS

DATASET = DATASETS["partner_costs"]
# An affiliate network's list of sales has a partner, a date and an amount too.
OF_OTHER_FILES = ("order_id", "variant_id", "code")
TELLING_COLUMNS = "{partner_fee}, cost/fee/spend {when}"
TELLING_WORDS = {"fee", "fees", "cost", "costs", "spend", "sponsorship", "sponsorships"}


def is_a_list_of_them(profile: Profile, title: str, filled: set[str]) -> bool:
    """Whether a file has the fields of fees, is about no order or product, and speaks of fees."""
    own = profile.reading_as(DATASET)
    if not all(name in filled or own.named(name) for name in DATASET.required):
        return False
    if not filled.isdisjoint(["cost_date", "vendor"]):
        return True
    for name in OF_OTHER_FILES:
        if not all(profile.is_vague(column, name) for column in profile.named(name)):
            return False
    names = header_words.of_title(" ".join([title, *profile.header])).split()
    has_partners = any(column_aliases.fits_alias(word, "{partner} [s]") for word in names)
    return any(column_aliases.fits_alias(column, TELLING_COLUMNS) for column in profile.header) or (
        has_partners and not TELLING_WORDS.isdisjoint(names)
    )
