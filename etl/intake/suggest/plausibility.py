"""Whether a column's values suit a field that its header only loosely names."""

import re

from etl import column_aliases
from etl.intake.suggest import closeness
from etl.intake.suggest.profile import Profile
from etl.intake.suggest.suggestion import Suggestion
from warehouse.catalogue.datasets import Dataset
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.directions import Direction

NEARLY_UNIQUE = 0.9
ENOUGH_ORDERS_TO_TELL = 10
# A name is taken for a business's only if it comes back this often.
ORDERS_PER_NAMED_CLIENT = 3
# So does any customer, once there are more of them than a business has clients.
MOST_CLIENTS = 500
NAME = r"\pL\.? \pL"
# Words for a customer, who may be a business or a consumer.
CUSTOMER = (
    "cust|soldto|kunde|kunnr|klant|cliente|klient|kontrahent|клиент|контрагент|m[üu][şs]teri"
    "|pelanggan|客户|客戶|顧客"
)
PERSONAL_COLUMNS = (
    "gender|(dateof)?birth.*|dob|age|.*firstname|.*lastname|(customer)?email(address)?"
)
ORIGINS = "(?i)system|auto(matic)?|batch|robot|api|manual|human|user"
TAX_RATE, SHIPPING_CODE = r"[12]?\d([.,](\d|0+))?|0[.,][0-2]\d*", "[0-4]"
MOST_RATES = 4

SIGNS_OF_ORDERS = ("order_status", "order_value", "ship_date", "delivered_date", "promised_date")
# A system may have several columns for one of these, of which a company fills in one.
FILLED_OR_NOT = {
    "inbound": ("order_id", "supplier_id", "promised_delivery_date"),
    "returns": ("return_id", "return_date"),
}


def fits(found: Suggestion, target: Dataset, name: str, column: str) -> bool:
    profile, field, order = found.profile, FIELDS[name], found.order_columns
    # A nested value holds more than the field, perhaps a person's details.
    if not profile.holds(column, field) or (
        field.kind is Kind.TEXT and profile.matches(column, r"\{.*")
    ):
        return False
    if field.kind is Kind.DAY and column_aliases.fits_alias(column, "{month}, {week}"):
        # Otherwise it needs the column that has its year.
        return profile.has_any(column, r"\d{4}|\pL\W\d\d$")
    if name in FILLED_OR_NOT.get(target.name, ()) and _has_fuller_rival(profile, name, column):
        return False
    match name:
        case "order_date" if target.direction is Direction.INBOUND:
            return not closeness.has(column, "receipt, receiving, {received}, {goods_receipt}")
        case "order_id" if profile.is_vague(column, name):
            is_of_orders = target.table == "orders" and any(map(profile.named, SIGNS_OF_ORDERS))
            return is_of_orders and profile.is_mostly_filled(column) and profile.is_unique([column])
        case "line_id":
            # The deliveries of one line share its number, its product and what was ordered.
            alike = [*profile.named("variant_id")[:1], *profile.named("units_ordered")[:1]]
            return profile.is_unique([*order, column]) or (
                bool(alike and profile.named(target.units_delivered))
                and not any(profile.varies_within([*order, column], each) for each in alike)
            )
        case "quantity" if column_aliases.fits_alias(column, "{outstanding}, {ordered}"):
            return target.name == "incoming_stock"
        case "variant_id" if column_aliases.reduce(column) == "no":
            # It could also number the orders, or the rows.
            is_free = bool(order) or "order_id" not in target.fields
            return is_free and not profile.has_any(column, r"^0*1\.?0?$")
        case "variant_id" if len(profile.named(name)) > 1 and profile.has_any(column, "^0+$"):
            # A zero stands for any product that has no code.
            return not any(profile.varies_within([column], each) for each in profile.named(name))
        case "variant_id" if order and column_aliases.fits_alias(column, "item [{id}]"):
            # Beside the product's own column, 1, 2, 3 or 10, 20, 30 number an order's lines.
            has_another = any(other != column for other in profile.named(name))
            is_numbering = profile.matches(column, r"\d\d?|\d\d0") and profile.has_any(
                column, "^10?$"
            )
            return not (has_another and is_numbering)
        case "units_ordered" | "units_picked" | "units_received" if "cases" in column.lower():
            # Cases must not be compared with units.
            named = [*profile.named("units_ordered"), *profile.named(target.units_delivered)]
            return all("cases" in each.lower() for each in named)
        case "expected_date" if column_aliases.fits_alias(column, "{promised_by_supplier}"):
            return bool(profile.named("supplier_id"))
        case "delivered_date" if closeness.has(column, "{received}"):
            # Before the goods left, it is the day on which the order came in.
            return not any(
                profile.is_mostly_before(column, each) for each in profile.named("ship_date")
            )
        case "received_qty":
            # What is outstanding has had it taken off already.
            return not any(
                column_aliases.fits_alias(each, "{outstanding}") for each in profile.header
            )
        case "event_id":
            return profile.is_unique([*order, column])
        case "message":
            return not profile.is_the_orders_own(order, column)
        case "started_at":
            return any(other != column for other in profile.named("event_ts"))
        case "is_on_time" if column_aliases.fits_alias(column, "{verdict}"):
            return profile.has_any(column, "(?i)on.?time|late")
        case "carrier" if column_aliases.fits_alias(column, "shipping/delivery company"):
            # Among the parts of an address, it is the receiver's.
            return not profile.has_column("(shipping|delivery)(first|last)?name")
        case "order_value" | "refunded_amount" | "discount_amount" if target.table == "orders":
            return not profile.varies_within(order, column)
        case "tax_amount" | "shipping_amount":
            # Only lines can differ in it. A word such as Free would make its row a bad one.
            can_add_up = target.has_lines(found.chosen) or not profile.varies_within(order, column)
            return can_add_up and not profile.has_any(column, r"%|^[\pL ]+$")
        case "customer_key":
            return _fits_customer_key(profile, column) and not profile.varies_within(order, column)
        case _ if name == found.price:
            # Some systems give the price of 100 or 1,000 units, and that number beside it.
            return not any(
                column_aliases.fits_alias(each, "{price_unit}") and profile.has_any(each, r"^10+\b")
                for each in profile.header
            )
        case "origin":
            return profile.matches(column, ORIGINS)
        case "currency":
            return not (profile.matches(column, r"\d+") or profile.varies_within(order, column))
        case "order_status" if column_aliases.fits_alias(column, "{cancelled_flag}"):
            return profile.holds(column, FIELDS["needs_shipping"])
        case "order_status":
            is_a_verdict = profile.matches(column, r"(?i)on.?time|late|early|hit|miss(ed)?")
            return not (is_a_verdict or profile.matches(column, r"\d+|[A-Z]{2}"))
        case "item_status":
            return any(other != column for other in profile.named("order_status"))
        case "status_date":
            return bool(profile.named("order_status"))
        case "quantity" if column_aliases.reduce(column) == "sales":
            return not profile.has_any(column, r"[^\d-]")
        case "company_id":
            # A buyer's company is often missing, and is different on most orders.
            most = max(3, profile.distinct(order or profile.header) / ENOUGH_ORDERS_TO_TELL)
            return profile.is_mostly_filled(column) and profile.distinct([column]) <= most
        case "client_name":
            return "company" in column.lower() or not profile.has_column(PERSONAL_COLUMNS)
        case "client_id" | "consignee_id":
            is_orders = target.table == "orders"
            return not profile.has_any(column, "@") and (
                not is_orders or _fits_customer(profile, name, column, order)
            )
    return True


def _fits_customer_key(profile: Profile, column: str) -> bool:
    """Whether a column holds addresses, or else numbers of customers. Two people share a name."""
    if profile.has_any(column, "@"):
        # One address on all orders is the shop's own.
        is_long = len(profile.samples[column]) > ENOUGH_ORDERS_TO_TELL
        return not is_long or len(profile.commonest(column)) > 1
    if closeness.has(column, "{email}"):
        return not profile.has_any(column, ".")
    return profile.has_any(column, r"\d") and not profile.has_any(column, NAME)


def could_be_no_amount(profile: Profile, name: str, column: str, values: list[str]) -> bool:
    """Whether a tax has only a few rates such as 19 or 0.2, or shipping only codes from 1 up.

    `values` are the columns that give the revenue.
    """
    if closeness.has(column, "{in_money}") or not profile.has_any(column, "[1-9]"):
        return False
    if name == "shipping_amount":
        return profile.matches(column, SHIPPING_CODE) and profile.has_any(column, "1")
    if not profile.matches(column, TAX_RATE) or len(profile.commonest(column)) > MOST_RATES:
        return False
    # `VAT` often heads a rate. `Tax` seldom does, unless it stays the same while the value changes.
    return not closeness.has(column, "tax/taxes") or any(
        profile.varies_within([column], each) for each in values
    )


def _has_fuller_rival(profile: Profile, name: str, column: str) -> bool:
    """Whether a column is often empty, and another with one of the field's names is not."""
    rivals = [
        other
        for other in profile.named(name)
        if other != column and not profile.is_vague(other, name)
    ]
    return (
        bool(rivals)
        and not profile.is_mostly_filled(column)
        and any(
            profile.is_mostly_filled(other) and profile.holds(other, FIELDS[name])
            for other in rivals
        )
    )


def _fits_customer(profile: Profile, name: str, column: str, order: list[str]) -> bool:
    """Whether a column of customers suits the client or the consignee.

    A customer who orders about once is a consumer, and a consumer's name is never stored.
    """
    if column in profile.heading_columns:
        return name == "client_id"
    orders, customers = profile.distinct(order or profile.header), profile.distinct([column])
    can_tell, is_named = orders >= ENOUGH_ORDERS_TO_TELL, profile.has_any(column, NAME)
    is_either = bool(re.search(CUSTOMER, column_aliases.reduce(column)))
    seldom_return = orders < ORDERS_PER_NAMED_CLIENT * customers
    is_consumer = can_tell and (
        customers >= NEARLY_UNIQUE * orders or (seldom_return and customers > MOST_CLIENTS)
    )
    if name == "consignee_id":
        return not is_named and (is_consumer or not is_either)
    is_sure = column_aliases.rank(column, FIELDS[name]) is not None
    # Too few orders to tell by are still those of consumers if each has an e-mail address.
    if is_named and seldom_return and (can_tell or (not is_sure and profile.has_column(".*email"))):
        return False
    # Two clients may use one number. Without their column, one would get the other's rows.
    if profile.varies_within(order, column) and (is_either or not is_sure):
        return False
    if is_either:
        return not is_consumer
    # In SAP, "client" is the number of the installation.
    return not (
        customers == 1 and profile.has_column("soldto.*") and profile.matches(column, r"\d{3}")
    )
