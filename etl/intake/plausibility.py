"""Whether a column's values suit a field that its header only loosely names."""

import re

from etl import spellings
from etl.intake.profile import Profile
from warehouse.catalogue.datasets import Dataset
from warehouse.catalogue.fields import FIELDS, Kind

Mapping = dict[str, list[str]]
NEARLY_UNIQUE = 0.9
ENOUGH_ORDERS_TO_TELL = 10
# A name is taken for a business's only if it comes back this often.
ORDERS_PER_NAMED_CLIENT = 3
NAME = r"\pL \pL"
PERSONAL_COLUMNS = (
    "gender|(dateof)?birth.*|dob|age|.*firstname|.*lastname|(customer)?email(address)?"
)
ORIGINS = "(?i)system|auto(matic)?|batch|robot|api|manual|human|user"


def order_columns(chosen: Mapping) -> list[str]:
    return [*chosen.get("company_id", []), *chosen.get("order_id", [])]


def fits(profile: Profile, target: Dataset, name: str, column: str, chosen: Mapping) -> bool:
    kind, order = FIELDS[name].kind, order_columns(chosen)
    # A nested value holds more than the field, perhaps a person's details.
    if not profile.holds(column, kind) or (kind is Kind.TEXT and profile.matches(column, r"\{.*")):
        return False
    match name:
        case "line_id" | "event_id":
            return profile.is_unique([*order, column])
        case "order_value" | "refunded_amount" | "discount_amount" if target.name == "orders":
            return not profile.varies_within(order, column)
        case "origin":
            return profile.matches(column, ORIGINS)
        case "order_status" | "currency":
            return not profile.matches(column, r"\d+")
        case "quantity" if spellings.reduce(column) == "sales":
            return not profile.has_any(column, r"[^\d-]")
        case "company_id":
            # A buyer's company is often missing, and is different on most orders.
            most = max(3, profile.distinct(order or profile.header) / ENOUGH_ORDERS_TO_TELL)
            return profile.is_mostly_filled(column) and profile.distinct([column]) <= most
        case "client_name":
            return "company" in column.lower() or not profile.has_column(PERSONAL_COLUMNS)
        case "client_id" | "consignee_id":
            is_orders = target.name == "orders"
            return not profile.has_any(column, "@") and (
                not is_orders or _fits_customer(profile, name, column, order)
            )
    return True


def _fits_customer(profile: Profile, name: str, column: str, order: list[str]) -> bool:
    """A customer who orders about once is a consumer, and a consumer's name is never stored."""
    orders, customers = profile.distinct(order or profile.header), profile.distinct([column])
    can_tell, is_named = orders >= ENOUGH_ORDERS_TO_TELL, profile.has_any(column, NAME)
    is_either = bool(re.search("cust|soldto|kunde|kunnr", spellings.reduce(column)))
    is_consumer = can_tell and customers >= NEARLY_UNIQUE * orders
    if name == "consignee_id":
        return not is_named and (is_consumer or not is_either)
    if is_named and can_tell and orders < ORDERS_PER_NAMED_CLIENT * customers:
        return False
    if is_either:
        return not is_consumer and not profile.varies_within(order, column)
    # In SAP, "client" is the number of the installation.
    return not (
        customers == 1 and profile.has_column("soldto.*") and profile.matches(column, r"\d{3}")
    )
