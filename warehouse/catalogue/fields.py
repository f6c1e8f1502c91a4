"""Every field that a dataset can have. What exports call them is in etl/column_aliases/exact.toml."""

from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    TEXT = "text"
    TIME = "date or time"
    DAY = "date"
    NUMBER = "number"
    MONEY = "amount"
    PERCENT = "percent"
    SHARE = "0 to 1"
    FLAG = "yes or no"

    @property
    def is_time(self) -> bool:
        return self in (Kind.TIME, Kind.DAY)

    @property
    def is_number(self) -> bool:
        return self in (Kind.NUMBER, Kind.MONEY, Kind.PERCENT, Kind.SHARE)

    @property
    def can_be_scaled(self) -> bool:
        return self in (Kind.NUMBER, Kind.MONEY)

    @property
    def sql_type(self) -> str:
        if self.is_time:
            return "struct(wall timestamp, offset_min smallint)"
        other = {Kind.TEXT: "varchar", Kind.MONEY: "decimal(18, 6)", Kind.FLAG: "boolean"}
        return other.get(self, "double")


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    label: str
    meaning: str
    # For a number: it must stay below this, which keeps bar codes out of units and days.
    limit: int = 10**12
    # For a text: the only values that it can have.
    choices: tuple[str, ...] = ()


TEXT, TIME, DAY, NUMBER, MONEY, PERCENT, SHARE, FLAG = Kind
MOST_UNITS, MOST_DAYS = 10**9, 10_000

# fmt: off
FIELDS = {field.name: field for field in [
    Field("company_id", TEXT, "Source system", "Set this if two shops or ERPs use the same order numbers"),
    Field("order_id", TEXT, "Order number", "The order's number within its source system"),
    Field("client_id", TEXT, "Client", "Whose orders they are; access is limited by it"),
    Field("site_id", TEXT, "Site", "The warehouse or plant that ships"),
    Field("consignee_id", TEXT, "Ship-to", "The id of the receiver, never a name"),
    Field("carrier", TEXT, "Carrier", "Who carries it"),
    Field("service_level", TEXT, "Shipping service", "Such as express or standard"),
    Field("order_type", TEXT, "Order type", "Such as B2B or web"),
    Field("row_type", TEXT, "Row type", "Whether the row is a sale, a return, or one to ignore, such as a quote"),
    Field("temp_class", TEXT, "Temperature class", "Such as ambient or chilled"),
    Field("dest_region", TEXT, "Destination", "The region or country it goes to"),
    Field("order_status", TEXT, "Order status", "Read by the stages setting; on a line, the line's"),
    Field("status_date", TIME, "Status reached", "When the status was reached. It gives the date of that stage"),
    Field("order_date", TIME, "Ordered", "When the order was placed"),
    Field("promised_date", TIME, "Promised to ship", "The promise to ship"),
    Field("promised_delivery_date", TIME, "Promised to deliver", "The promise to deliver"),
    Field("ship_within_days", NUMBER, "Days to ship", "The promise to ship, as calendar days after the order's day", MOST_DAYS),
    Field("deliver_within_days", NUMBER, "Days to deliver", "The promise to deliver, as calendar days after the order's day or, without one, the ship day", MOST_DAYS),
    Field("picked_at", TIME, "Picked", "When picking ended"),
    Field("packed_at", TIME, "Packed", "When packing ended"),
    Field("ship_date", TIME, "Shipped", "When it left"),
    Field("delivered_date", TIME, "Delivered", "When it arrived"),
    Field("put_away_at", TIME, "Put away", "When what arrived was in its place in the warehouse"),
    Field("cancelled_at", TIME, "Cancelled", "When it was cancelled"),
    Field("order_value", MONEY, "Order value", "The value of the whole order"),
    Field("tax_amount", MONEY, "Tax", "The tax on the whole order"),
    Field("shipping_amount", MONEY, "Shipping charged", "What the customer paid for shipping the whole order"),
    Field("customer_key", TEXT, "Buyer (stored as a hash)", "The buyer's e-mail address or number, which tells new customers from those who come back. Only a hash of it is stored"),
    Field("refunded_amount", MONEY, "Refunded", "What was paid back on the order, or for the return"),
    Field("currency", TEXT, "Currency", "The currency of the amounts"),
    Field("discount_code", TEXT, "Discount code", "One code, or several separated by commas"),
    Field("discount_amount", MONEY, "Discount", "The amount taken off"),
    Field("is_on_time", FLAG, "On time", "The source's own verdict, used where dates cannot tell"),
    Field("is_in_full", FLAG, "In full", "The source's own verdict, used before quantities"),
    Field("is_otif", FLAG, "OTIF", "The source's own verdict, used where in full is not known"),
    Field("miss_reason", TEXT, "Reason for a miss", "Why it was late or short. Clients who sign in see it"),
    Field("needs_shipping", FLAG, "Needs shipping", "If no, it counts as revenue and not as fulfilment work"),
    Field("line_id", TEXT, "Line number", "The line's number within its order"),
    Field("variant_id", TEXT, "Product", "The SKU"),
    Field("item_status", TEXT, "Line status", "The line's own status, where the order has one too. A cancelled line is left out"),
    Field("units_ordered", NUMBER, "Units ordered", "What the line asked for", MOST_UNITS),
    Field("units_picked", NUMBER, "Units sent", "What went out on the line", MOST_UNITS),
    Field("units_received", NUMBER, "Units received", "What came in on the line", MOST_UNITS),
    Field("is_accurate", FLAG, "Picked accurately", "Whether the line was picked without error"),
    Field("pick_time_sec", NUMBER, "Pick time, seconds", "How long the line took to pick"),
    Field("unit_price", MONEY, "Unit price", "The selling price of one unit"),
    Field("line_value", MONEY, "Line value", "The value of the whole line"),
    Field("client_name", TEXT, "Client name", "Shown in place of the id"),
    Field("client_segment", TEXT, "Client segment", "Such as retail or pharma"),
    Field("client_tier", TEXT, "Client tier", "Such as gold or silver"),
    Field("home_region", TEXT, "Client region", "Where the client is based"),
    Field("otif_target_pct", PERCENT, "OTIF target, %", "The client's own OTIF target"),
    Field("on_time_target_pct", PERCENT, "On-time target, %", "The client's own on-time target"),
    Field("in_full_target_pct", PERCENT, "In-full target, %", "The client's own in-full target"),
    Field("site_name", TEXT, "Site name", "Shown in place of the id"),
    Field("site_region", TEXT, "Site region", "Where the site is"),
    Field("site_type", TEXT, "Site type", "Such as hub or cross-dock"),
    Field("consignee_country", TEXT, "Ship-to country", "The receiver's country"),
    Field("consignee_region", TEXT, "Ship-to region", "The destination of orders that give none"),
    Field("event_id", TEXT, "Event number", "The entry's number within its order"),
    Field("event_ts", TIME, "Event time", "When it happened"),
    Field("started_at", TIME, "Event start", "When work on the activity began"),
    Field("lifecycle", TEXT, "Lifecycle", "Such as start or complete. Only completes are steps, and a start gives its complete's start"),
    Field("event_kind", TEXT, "Kind of event", "A state that was entered, or an activity that was completed", choices=("state", "activity")),
    Field("state", TEXT, "Status or step", "The status entered, or the activity done"),
    Field("message", TEXT, "Message", "The note written with it"),
    Field("user_id", TEXT, "User", "Who or what did it"),
    Field("origin", TEXT, "Origin", "system, automatic, auto, batch, robot or api; manual, human or user"),
    Field("return_id", TEXT, "Return number", "The return's own number, such as an RMA"),
    Field("return_date", TIME, "Returned", "When it came back"),
    Field("processed_at", TIME, "Processed", "When the return was dealt with, as by restocking or a refund"),
    Field("return_reason", TEXT, "Return reason", "Why it came back"),
    Field("return_status", TEXT, "Return status", "A return that is cancelled, rejected or declined does not count"),
    Field("charge_id", TEXT, "Charge number", "The number of the chargeback or deduction"),
    Field("charge_date", DAY, "Charged on", "The day on which it was charged"),
    Field("charge_reason", TEXT, "Charged for", "The reason that the customer gives for the charge"),
    Field("charge_status", TEXT, "Charge status", "A charge that is reversed, waived or cancelled does not count"),
    Field("code", TEXT, "Code", "A discount code; in a rule, * stands for any characters"),
    Field("channel", TEXT, "Channel", "The channel that the code is credited to"),
    Field("vendor", TEXT, "Vendor", "The partner behind the code"),
    Field("subchannel", TEXT, "Subchannel", "A part of the channel"),
    Field("media_type", TEXT, "Media type", "Such as audio or video"),
    Field("commission_pct", PERCENT, "Commission, %", "The partner's share of the net revenue of the rule's orders", limit=100),
    Field("cost_date", DAY, "Fee date", "The day on which a partner's fee counts"),
    Field("amount", MONEY, "Amount", "What was charged"),
    Field("organization_id", TEXT, "Organization", "Whose stock it is; access is limited by it"),
    Field("shop_id", TEXT, "Shop", "The shop or warehouse that holds or sells it"),
    Field("snapshot_date", DAY, "Stock date", "The day that the figures are for"),
    Field("size_taxonomy_id", TEXT, "Size", "The size, where a variant has several"),
    Field("current_stock_qty", NUMBER, "Stock on hand", "Units in stock", MOST_UNITS),
    Field("committed_qty", NUMBER, "Committed", "Units in stock that are promised to orders, and so not available", MOST_UNITS),
    Field("stock_status", TEXT, "Stock status", "Whether the row's stock can be sold. Hold, blocked, quarantine, damaged and the like are unavailable. Of several columns, the worst counts"),
    Field("unavailable_qty", NUMBER, "Unavailable", "Units in stock that cannot be sold, such as blocked or damaged ones. Several columns add up", MOST_UNITS),
    Field("reported_available", NUMBER, "Available part", "What your system calls available, beside the stock on hand. The rest is unavailable, as far as it is not committed", MOST_UNITS),
    Field("expiry_date", DAY, "Expiry date", "The last day on which the lot can be sold, also called best before or use by"),
    Field("uom", TEXT, "Unit of measure", "What the row is counted in, such as each or case"),
    Field("units_per_uom", NUMBER, "Units per unit of measure", "The single units in one of those, such as 12 for a case. Each, piece and unit always have 1", MOST_UNITS),
    Field("loose_qty", NUMBER, "Loose units", "Single units beside a stock column that counts full cases", MOST_UNITS),
    Field("po_id", TEXT, "Purchase order", "The purchase order's number"),
    Field("po_status", TEXT, "Status", "A line that is cancelled, closed or received is not coming in"),
    Field("received_qty", NUMBER, "Received", "Units that have come in already, and are taken off the quantity", MOST_UNITS),
    Field("expected_date", DAY, "Expected", "The day on which it is due to come in"),
    Field("on_order_qty", NUMBER, "On order", "Units ordered and not yet in", MOST_UNITS),
    Field("days_of_supply", NUMBER, "Days of supply", "How long the source expects the stock to last"),
    Field("last_sale_date", DAY, "Last sale", "When it last sold"),
    Field("target_stock", NUMBER, "Target stock", "The level to fill up to", MOST_UNITS),
    Field("brand_id", TEXT, "Brand", "The brand"),
    Field("sale_date", DAY, "Sale date", "The day of the sale"),
    Field("sale_id", TEXT, "Sale number", "The sale's or receipt's number. Sales that have one merge by it, and not by their day"),
    Field("quantity", NUMBER, "Units", "Units sold, forecast, coming in or returned. Among sales, a return is negative", MOST_UNITS),
    Field("sale_period", TEXT, "Sales period", "What a row's date stands for: day, week_starting, week_ending or month", choices=("day", "week_starting", "week_ending", "month")),
    Field("in_stock", FLAG, "In stock", "Whether it could be bought then. A file with this needs no quantity"),
    Field("gross_margin_pct", PERCENT, "Gross margin, %", "Margin as a share of the price"),
    Field("forecast_date", DAY, "Forecast date", "The day that is forecast"),
    Field("granularity", TEXT, "Granularity", "daily, weekly or monthly. If it is empty, the dates tell"),
    Field("forecast_confidence", SHARE, "Forecast confidence", "How sure the source is"),
    Field("product_name", TEXT, "Product name", "Shown beside the SKU"),
    Field("category_id", TEXT, "Category", "The product's category"),
    Field("supplier_id", TEXT, "Supplier", "Who it is bought from"),
    Field("supplier_name", TEXT, "Supplier name", "The supplier's name, as it stands on an order"),
    Field("supplier_address", TEXT, "Supplier address", "The supplier's address, as it stands on an order"),
    Field("min_order_value", MONEY, "Minimum order value", "The least that an order to the supplier must be worth, at cost"),
    Field("unit_cost", MONEY, "Unit cost", "What one unit costs to buy"),
    Field("pack_size", NUMBER, "Pack size", "It is bought in multiples of so many units", MOST_UNITS),
    Field("min_order_qty", NUMBER, "Minimum order", "The fewest units that can be ordered", MOST_UNITS),
    Field("lead_time_days", NUMBER, "Lead time, days", "Days from ordering to having it", MOST_DAYS),
    Field("sells_like", TEXT, "Sells like", "The SKU whose forecast a new product borrows until it has its own"),
    Field("start_date", DAY, "First day", "The first day of the promotion"),
    Field("end_date", DAY, "Last day", "The last day of the promotion. A row without one takes the promotion back"),
    Field("uplift_pct", PERCENT, "Uplift, %", "How much more sells during the promotion: 100 is twice the usual. If it is empty, past promotions tell"),
]}
# fmt: on
