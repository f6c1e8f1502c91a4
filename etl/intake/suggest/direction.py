"""Whether a file's orders go out to customers or come in from suppliers."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from etl import column_aliases
from etl.intake.suggest import header_words
from etl.intake.suggest.profile import Profile
from etl.problems import Question
from warehouse.catalogue.datasets import DATASETS
from warehouse.catalogue.fields import FIELDS
from workspace.directions import Direction
from workspace.plurals import some

QUESTION = "direction"
MOST_NAMED = 4
# Inside any name. A client is not among them, as a 3PL's receipts have one too.
OF_A_CUSTOMER = (
    "customer|cust(?!o)|soldto|sellto|kunde|kunnr|klant|cliente|klient|клиент|покупател"
    "|m[üu][şs]teri|pelanggan|客户|客戶|顧客|得意先|고객"
)
# Whole words in the name of a file or sheet.
NAMED_FOR_BUYING = r"\b(purchas(e|es|ing)|procurement|receipts|receiving|inbound|grns?)\b"
NAMED_FOR_SELLING = r"\b(sales?|outbound|customers?)\b"
STATUS_OF_BUYING = r"(?i)(fully|part\w*|not) received|pending receipt|put.?away|^rfq"
PO_NUMBER = r"(?i)p\.?o\W?\d.*"


class Verdict(Enum):
    OUTBOUND = auto()
    INBOUND = auto()
    # It has signs of both, or signs of inbound that sales can have too.
    EITHER = auto()
    UNSAID = auto()


@dataclass(frozen=True)
class Signs:
    """The columns of a file that say anything of its direction."""

    # Only somebody who buys or receives goods has these.
    buying: list[str]
    selling: list[str]
    # The rest can be in a file of either direction.
    po: list[str]
    supplier: list[str]
    day_received: list[str]
    units_received: list[str]
    advice: list[str]
    cost: list[str]
    units_sent: list[str]
    day_sent: list[str]
    # Whether the file says when the goods were to arrive, or did.
    has_delivery: bool
    # Whether it has an order date or the like. Otherwise a day received may be that of the order.
    is_awaited: bool
    # Beside another order number, a PO number may well be the customer's.
    is_numbered_by_po: bool
    has_one_supplier: bool
    is_named_for_buying: bool
    is_named_for_selling: bool

    @property
    def of_inbound(self) -> list[str]:
        columns = [*self.buying, *self.po, *self.supplier, *self.day_received, *self.units_received]
        return list(dict.fromkeys([*columns, *self.advice]))

    @property
    def verdict(self) -> Verdict:
        if self.selling:
            # A 3PL may call its client the customer, and a purchase may be made for one.
            is_receipt = self.units_received and not (self.units_sent or self.day_sent)
            is_either = self.buying or (self.po and self.supplier) or is_receipt
            return Verdict.EITHER if is_either else Verdict.OUTBOUND
        if self._is_plainly_inbound:
            return Verdict.INBOUND
        if not self._could_be_inbound or self.is_named_for_selling:
            return Verdict.UNSAID
        return Verdict.INBOUND if self.is_named_for_buying else Verdict.EITHER

    @property
    def _is_plainly_inbound(self) -> bool:
        if self.buying or (self.supplier and self.units_received):
            return True
        # What a retailer's supplier ships has the retailer's PO, and its own number as the vendor.
        may_be_the_seller = self.has_one_supplier and (self.units_sent or self.day_sent)
        if self.supplier and self.po and not may_be_the_seller:
            return True
        if self.units_sent:
            return False
        if self.units_received:
            return bool(self.po or self.advice or not self.day_sent)
        if self.day_received:
            is_arrival = self.is_awaited and not self.day_sent
            return bool(self.po or self.supplier or self.advice or is_arrival)
        return bool(self.advice and self.supplier) or bool(
            self.is_numbered_by_po and (self.advice or self.cost) and not self.day_sent
        )

    @property
    def _could_be_inbound(self) -> bool:
        if self.day_received or self.units_received:
            return True
        if self.units_sent or self.day_sent:
            return bool(self.supplier and (self.po or self.is_named_for_buying))
        # A shop's orders name the vendor of each product, and say nothing of its deliveries.
        is_bought = self.has_delivery or self.cost or self.is_named_for_buying
        return bool(self.is_numbered_by_po or (self.supplier and is_bought))


def signs_in(profile: Profile, header: list[str], title: str) -> Signs:
    """Finds the signs among these columns. `title` is the name of the file and its sheet."""
    inbound = profile.reading_as(DATASETS["inbound"])

    def having(sign: str) -> list[str]:
        return column_aliases.with_sign(header, sign)

    def filling(field: str) -> list[str]:
        return [column for column in inbound.named(field) if column in header]

    def received(field: str, as_sent: str) -> list[str]:
        # A name such as `Qty Delivered` is a seller's too, and a faint one needs another sign.
        others = profile.named(as_sent) + ([] if po or advice else having("faint"))
        return [
            column
            for column in filling(field)
            if column not in others and inbound.holds(column, FIELDS[field])
        ]

    supplier, advice = filling("supplier_id"), having("advice")
    po = having("po_number") or [
        column for column in filling("order_id") if supplier and profile.matches(column, PO_NUMBER)
    ]
    days = received("delivered_date", "delivered_date")
    statuses = [each for each in filling("order_status") if profile.has_any(each, STATUS_OF_BUYING)]
    customers = [each for each in header if re.search(OF_A_CUSTOMER, column_aliases.reduce(each))]
    selling = dict.fromkeys(customers + having("sales_number") + having("selling"))
    words = header_words.of_title(title)
    return Signs(
        buying=having("buying") + statuses,
        # An export of purchases may have a column for the customer, and leave it empty.
        selling=[column for column in selling if profile.samples[column]],
        po=po,
        supplier=supplier,
        day_received=[column for column in days if not _is_when_the_order_came(profile, column)],
        units_received=received("units_received", "units_picked"),
        advice=advice,
        # Beside a price, a cost gives the margin of a sale.
        cost=[] if filling("unit_price") else having("cost"),
        units_sent=having("units_sent"),
        day_sent=[
            column
            for column in filling("ship_date") + filling("promised_date")
            if not column_aliases.fits_alias(column, "{bare_promise}")
        ],
        has_delivery=bool(filling("delivered_date") or filling("promised_delivery_date")),
        is_awaited=bool(filling("order_date") or having("awaited")),
        is_numbered_by_po=bool(po)
        and all(
            column in po or profile.is_vague(column, "order_id")
            for column in profile.named("order_id")
        ),
        has_one_supplier=bool(supplier) and profile.distinct(supplier) == 1,
        is_named_for_buying=bool(re.search(NAMED_FOR_BUYING, words)),
        is_named_for_selling=bool(re.search(NAMED_FOR_SELLING, words)),
    )


def question(signs: Signs) -> Question:
    named = some(signs.of_inbound, MOST_NAMED)
    if signs.selling:
        of_sales = some(signs.selling, MOST_NAMED)
        facts = f"The file has signs of purchases ({named}) and of sales ({of_sales})."
    else:
        facts = f"These could be sales or purchases. The file has {named}, and names no customer."
    choices = {
        Direction.OUTBOUND.value: "They go out to customers",
        Direction.INBOUND.value: "They come in from suppliers",
    }
    return Question(QUESTION, facts, "Which way do the goods of these orders go?", choices)


def _is_when_the_order_came(profile: Profile, column: str) -> bool:
    """Whether a day received lies before the goods left or were delivered."""
    done = [*profile.named("ship_date"), *profile.named("delivered_date")]
    return any(
        profile.is_mostly_before(column, other)
        for other in done
        if not column_aliases.fits_alias(other, "{done_or_planned}")
    )
