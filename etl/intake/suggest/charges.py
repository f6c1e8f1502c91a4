"""Tells a list of fines that were charged from a list of orders, some of which were fined."""

import re

from etl import column_aliases
from etl.intake.suggest import header_words
from etl.intake.suggest.close_matches import FEW
from etl.intake.suggest.profile import Profile
from etl.intake.suggest.returns import AMONG_OTHER_ROWS, NOT_RETURNED
from warehouse.catalogue.datasets import CHARGES, DATASETS, PROMISES

# Whole words in the name of a file or sheet. `freight charges.csv` holds no fines.
NAMED_FOR_CHARGES = (
    r"\b(charge ?backs?|deductions?|fines|penalties|debit (memos|notes)|vertragsstrafen"
    r"|p[eé]nalit[eé]s|penalizaciones|multas|penali|boetes|штрафы)\b|^\W*charges\b"
)
# Only a fine has these.
SURE_SIGNS = "{fine_number}, {fine_day}, {why_fined}, charge reason, financial charge"
# A card payment and a carrier's invoice have these too.
FAINT_SIGNS = "charge {id}/{when}/amount/amt, amount charged"
NAMED_FOR_FREIGHT = r"\b(freight|shipping|carrier|postage)\b"
OF_PROGRESS = ("ship_date", "delivered_date", *PROMISES, "units_picked")
OF_A_SALE = ("order_date", "order_value", "units_ordered", "unit_price")


def is_a_list_of_them(profile: Profile, title: str) -> bool:
    """Whether every row is a charge. `title` is the name of the file and its sheet."""
    header, is_named_so = profile.header, _is_named_so(title)
    if not (is_named_so or has_signs(header)):
        return False
    if _has_only_its_fields(header):
        return True
    as_charges = profile.reading_as(DATASETS[CHARGES])
    amounts = _named(header, "{fine_amount}") or as_charges.named("amount")
    if not (as_charges.named("order_id") and amounts):
        return False
    is_sure, is_all_fined = (_fills(profile, sign) for sign in (SURE_SIGNS, "{fine_amount}"))
    if any(map(profile.named, OF_PROGRESS)):
        # A retailer shows its evidence too, but all orders of a short file can have been fined.
        is_beyond_chance = is_sure and profile.distinct(header) > FEW
        return is_beyond_chance or (is_named_so and (is_sure or is_all_fined))
    if is_sure or is_named_so:
        return True
    # A marketplace deducts its fee from every sale.
    if any(map(profile.named, OF_A_SALE)):
        return False
    is_freight = profile.named("carrier") or re.search(
        NAMED_FOR_FREIGHT, header_words.of_title(title)
    )
    return is_all_fined or (_fills(profile, FAINT_SIGNS) and not is_freight)


def has_signs(header: list[str]) -> bool:
    return bool(_named(header, f"{SURE_SIGNS}, {FAINT_SIGNS}, {{fine_amount}}, charge status"))


def _fills(profile: Profile, alias: str) -> bool:
    """Whether a column of this name has a value on every row."""
    columns = _named(profile.header, alias)
    return any(profile.is_on_every_row(column, NOT_RETURNED) for column in columns)


def _has_only_its_fields(header: list[str]) -> bool:
    names = {column_aliases.spaced(column).replace(" ", "_") for column in header}
    names_a_charge = any(name.startswith("charge") for name in names)
    return names_a_charge and names <= DATASETS[CHARGES].fields.keys()


def _named(header: list[str], alias: str) -> list[str]:
    return [column for column in header if column_aliases.fits_alias(column, alias)]


def _is_named_so(title: str) -> bool:
    words = header_words.of_title(title)
    return bool(re.search(NAMED_FOR_CHARGES, words)) and not re.search(AMONG_OTHER_ROWS, words)
