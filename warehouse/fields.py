"""Every field that a dataset can have: its kind, its meaning and what exports call it.

Spellings are regular expressions, best first, for a header reduced to its lower-case letters and
digits. A field's own name always matches and need not be listed.
"""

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
    spellings: str = ""


TEXT, TIME, DAY, NUMBER, MONEY, PERCENT, SHARE, FLAG = Kind

ID = "(id|no|nr|num|number|nbr|code|key|ref|reference)"
WHEN = "(date|dt|at|on|when|datetime|timestamp|ts|time|day)(utc|local|key)?"
QTY = "(qty|quantity|units|qnty|pieces|pcs)"
ORDER = "(sales|customer|cust|web)?(order|ord)"
AGREED = "(promised?|agreed|committed|commit|confirmed)"
PROMISED = (
    f"({AGREED}|required|due|requested|scheduled|expected|estimated|est|planned|target|latest)"
)
SHIP = "(ship|shipped|shipping|shipment|dispatch|dispatched|despatch|despatched|goodsissue)"
DELIVER = "(deliver|delivery|delivered|deliv|arrival)"
SHIP_TO = "(shipto|ship|shipping|delivery|destination|dest|consignee|customer)"
# Never "customer reference", which is the buyer's own number for the order.
CUSTOMER = f"(customer|cust)(id|no|nr|num|number|nbr|code|key|account) (soldto(party)?{ID}?|selltocustomer{ID}|kunnr) (customer|kunde|kundennummer)"

ACTUAL_SHIP = f"(act(ual)?({SHIP}|(gds|goods)(mvmnt|mvmt|movement)){WHEN}?|{SHIP}{WHEN}actual)"
ACTUAL_DELIVERY = f"(act(ual)?{DELIVER}{WHEN}?|{DELIVER}{WHEN}actual)"
# Names that some systems give to what happened, and others to what is planned.
DONE_OR_PLANNED = f"((shipment|shipping|dispatch|despatch|goodsissue|delivery){WHEN}|lieferdatum)"
# A promise that does not say what is promised; the file's other columns tell which it is.
BARE_PROMISE = (
    f"{PROMISED}(by)?{WHEN} date{PROMISED} (promised?|due|dueby|needby(date)?|requiredby|deadline)"
)
# An amount that may be the order's or the line's; whether it varies within an order tells.
BARE_AMOUNT = "(net|total|gross)?(sales|revenue|amount|value|price)(amount|value)? total"

# fmt: off
FIELDS = {field.name: field for field in [
    Field("company_id", TEXT, "Company", "Whatever numbers the orders: an ERP company or a web shop", f"company{ID}? dataareaid bukrs"),
    Field("order_id", TEXT, "Order number", "The order's number within its company", f"{ORDER}{ID} {ORDER} so{ID} caseconceptname case{ID}? (auftrag|auftragsnummer|auftragsnr|bestellnummer|vbeln|salesdocument|ordername) (shipment|document|doc){ID} (po|purchaseorder){ID} (amazon|ebay|etsy|marketplace|channel)order{ID}"),
    Field("client_id", TEXT, "Client", "Whose orders they are; access is limited by it", f"client{ID}? (stockowner|goodsowner|depositor|storer|merchant){ID}? {CUSTOMER} clientname"),
    Field("site_id", TEXT, "Site", "The warehouse or plant that ships", f"(site|warehouse|whse|wh|plant|depot|dc|facility|fulfill?mentcent(er|re)|distributioncent(er|re)){ID}? (site|warehouse)name (shipfrom|lager|werk) shippingwarehouse{ID}?"),
    Field("consignee_id", TEXT, "Ship-to", "The id of the receiver, never a name", f"consignee{ID}? shipto{ID} {CUSTOMER}"),
    Field("carrier", TEXT, "Carrier", "Who carries it", f"(carrier|courier|shipper|haulier|forwarder|transporter)({ID}|name)? shipvia (shipping|delivery|logistics)(carrier|company|provider|partner) spediteur shippingagent{ID}?"),
    Field("service_level", TEXT, "Service level", "Such as express or standard", f"({SHIP}|delivery)(mode|method|service|class|option|servicelevel) (modeofshipment|transportmode|service|servicetype) (modeofdelivery|deliverymode{ID}|shippingmethodtitle)"),
    Field("order_type", TEXT, "Order type", "Such as B2B or web", f"{ORDER}(type|category|class)"),
    Field("temp_class", TEXT, "Temperature class", "Such as ambient or chilled", "temp(erature)?(class|zone|regime)"),
    Field("dest_region", TEXT, "Destination", "The region or country it goes to", f"(dest|destination|delivery|order)region {SHIP_TO}country(code)? {SHIP_TO}(region|state) destination region country"),
    Field("order_status", TEXT, "Order status", "Read by the stages setting; on a line, the line's", f"{ORDER}(status|state) (fulfill?ment|line)?status"),
    Field("order_date", TIME, "Ordered", "When the order was placed", f"{ORDER}(ed)?{WHEN} {ORDER}?(placed|placement|purchased?|entry|entered|created?|creation){WHEN} date(of)?(order|ordered|placed|created) (ordered|placed|created|bestelldatum|auftragsdatum) date dateorder{WHEN} (sales?|document|doc){WHEN}"),
    Field("promised_date", TIME, "Promised to ship", "The promise to ship", f"{ORDER}?{AGREED}{SHIP}{WHEN}? {ORDER}?{PROMISED}{SHIP}{WHEN}? {SHIP}(by|limit|deadline|{PROMISED}){WHEN}? {SHIP}{WHEN}{PROMISED} dateshipby{WHEN}"),
    Field("promised_delivery_date", TIME, "Promised to deliver", "The promise to deliver", f"{ORDER}?{AGREED}{DELIVER}{WHEN}? {ORDER}?{PROMISED}{DELIVER}{WHEN}? {DELIVER}(by|deadline|{PROMISED}){WHEN}? {DELIVER}{WHEN}{PROMISED}"),
    Field("picked_at", TIME, "Picked", "When picking ended", f"pick(ed|ing)?(completed?|end|finished)?{WHEN} (date)?picked"),
    Field("packed_at", TIME, "Packed", "When packing ended", f"pack(ed|ing)?(completed?|end|finished)?{WHEN} (date)?packed"),
    Field("ship_date", TIME, "Shipped", "When it left", f"{ACTUAL_SHIP} {ORDER}?{SHIP}{WHEN} {ORDER}?delivered(to)?carrier{WHEN} fulfill?(ed|ment){WHEN} (date)?(shipped|dispatched|despatched) versanddatum dateship(ped)?{WHEN}"),
    Field("delivered_date", TIME, "Delivered", "When it arrived", f"{ACTUAL_DELIVERY} {ORDER}?delivered(to)?(customer|client)?{WHEN} (datedelivered|delivered|pod{WHEN}) (delivery{WHEN}|lieferdatum)"),
    Field("cancelled_at", TIME, "Cancelled", "When it was cancelled", f"{ORDER}?cancell?(ed|ation){WHEN} datecancell?ed"),
    Field("order_value", MONEY, "Order value", "The value of the whole order", f"{ORDER}(total|value|amount) (total{ORDER}(value|amount)|grandtotal|totaldue|auftragswert) (amountordertotal|ordertotalamount)"),
    Field("refunded_amount", MONEY, "Refunded", "What was paid back on the order", "(total)?refund(s|ed)?(amount|total|value)?"),
    Field("currency", TEXT, "Currency", "The currency of the amounts", f"{ORDER}?(currency|curr|ccy|währung){ID}? (documentcurrency|waerk)"),
    Field("discount_code", TEXT, "Discount code", "One code, or several separated by commas", "(discount|coupon|promo|promotion|voucher)codes? (coupon|voucher)s?"),
    Field("discount_amount", MONEY, "Discount", "The amount taken off", "(total|order|cart)?discount(amount|total|value) totaldiscounts?"),
    Field("is_on_time", FLAG, "On time", "The source's own verdict, used where dates cannot tell", "(is|delivered|shipped)?ontime(flag|delivery|yn)?"),
    Field("is_in_full", FLAG, "In full", "The source's own verdict, used before quantities", "(is|delivered|shipped)?infull(flag|yn)?"),
    Field("is_otif", FLAG, "OTIF", "The source's own verdict, used where in full is not known", "(otif|difot|ontime(and)?infull)(flag|yn)?"),
    Field("line_id", TEXT, "Line number", "The line's number within its order", f"{ORDER}?line(item)?{ID} {ORDER}(item|detail){ID} ({ORDER}?line|position|posnr) (lineitem|salesdocumentitem)"),
    Field("variant_id", TEXT, "Product", "The SKU", f"(variant|lineitem|product|item)?sku{ID}? (product|stockitem|article|material|part|stock|variant){ID} item{ID} (product|article|material|item|artikel|artikelnummer) productcard{ID}"),
    Field("units_ordered", NUMBER, "Units ordered", "What the line asked for", f"order(ed)?{QTY} {QTY}order(ed)? (line|item|lineitem|orderitem)?{QTY} (ordered|menge) ({QTY}purchased|orderedsales{QTY})"),
    Field("units_picked", NUMBER, "Units sent", "What went out on the line", f"({SHIP}|{DELIVER}|fulfilled){QTY} {QTY}(shipped|delivered|dispatched|despatched|fulfilled) pick(ed)?{QTY} {QTY}picked"),
    Field("is_accurate", FLAG, "Picked accurately", "Whether the line was picked without error", "(pick|line)?accurate(flag)?"),
    Field("pick_time_sec", NUMBER, "Pick time, seconds", "How long the line took to pick", "pick(ing)?(time|duration)?(s|secs?|seconds)"),
    Field("unit_price", MONEY, "Unit price", "The selling price of one unit", "(priceeach|priceperunit|(product|item|lineitem|selling|retail|list|sales?)price) price"),
    Field("line_value", MONEY, "Line value", "The value of the whole line", "(line|lineitem|orderitem|extended)(value|total|amount) extendedprice"),
    Field("client_name", TEXT, "Client name", "Shown in place of the id", "(customer|company|account)name name"),
    Field("client_segment", TEXT, "Client segment", "Such as retail or pharma", "(customer)?segment industry"),
    Field("client_tier", TEXT, "Client tier", "Such as gold or silver", "(customer)?tier"),
    Field("home_region", TEXT, "Client region", "Where the client is based", "(client|customer)?region country"),
    Field("otif_target_pct", PERCENT, "OTIF target, %", "The client's own OTIF target", "otiftarget targetotif(pct)?"),
    Field("on_time_target_pct", PERCENT, "On-time target, %", "The client's own on-time target", "ontimetarget targetontime(pct)?"),
    Field("in_full_target_pct", PERCENT, "In-full target, %", "The client's own in-full target", "infulltarget targetinfull(pct)?"),
    Field("site_name", TEXT, "Site name", "Shown in place of the id", "(warehouse|plant|depot|facility)name name"),
    Field("site_region", TEXT, "Site region", "Where the site is", "(warehouse)?region country"),
    Field("site_type", TEXT, "Site type", "Such as hub or cross-dock", "(warehouse|facility)?type"),
    Field("consignee_country", TEXT, "Ship-to country", "The receiver's country", f"{SHIP_TO}?country(code)?"),
    Field("consignee_region", TEXT, "Ship-to region", "The destination of orders that give none", f"{SHIP_TO}(state|province|region) (state|province)"),
    Field("event_id", TEXT, "Event number", "The entry's number within its order", f"(event|history|hist|log){ID} (history)?seq(uence)?{ID}?"),
    Field("event_ts", TIME, "Event time", "When it happened", f"(event|status|activity|change|changed){WHEN} (timetimestamp|dateentered) (completed?|completion|end){WHEN} (timestamp|datetime|zeitstempel) (occurred|created|updated|logged|start){WHEN} (date|time|ts)"),
    Field("state", TEXT, "State", "The state entered, or the activity done", "(hist|new|to|event)(state|status) (activity|event)(name|type|en)? conceptname (order)?(status|state) (step|action|task|stage|aktivität)"),
    Field("message", TEXT, "Message", "The note written with it", "(messagetext|notes?|comments?|remarks?) description"),
    Field("user_id", TEXT, "User", "Who or what did it", f"user({ID}|name)? (org)?resource{ID}? (changed|modified|performed|updated|created|entered)by (operator|actor|employee|agent){ID}?"),
    Field("origin", TEXT, "Origin", "system, automatic, auto, batch, robot or api; manual, human or user", "(user|actor|event|change)(type|origin|source) source"),
    Field("code", TEXT, "Code", "A discount code; in a rule, * stands for any characters", "(discount|coupon|promo|promotion|voucher)code (coupon|voucher|pattern|codepattern|rule)"),
    Field("channel", TEXT, "Channel", "The channel that the code is credited to", "(marketing|sales)channel"),
    Field("vendor", TEXT, "Vendor", "The partner behind the code", "(partner|influencer|affiliate|publisher)"),
    Field("subchannel", TEXT, "Subchannel", "A part of the channel"),
    Field("media_type", TEXT, "Media type", "Such as audio or video", "(media|medium)"),
    Field("organization_id", TEXT, "Organization", "Whose stock it is; access is limited by it", f"(organi[sz]ation|org){ID}? client{ID}?"),
    Field("shop_id", TEXT, "Shop", "The shop or warehouse that holds or sells it", f"(shop|store|outlet|branch){ID}? (location|warehouse|site|plant){ID}? (shop|store|location)name"),
    Field("snapshot_date", DAY, "Stock date", "The day that the figures are for", f"(snapshot|stock|inventory|count|asof|report|balance){WHEN} (asof|date|day) date{ID}"),
    Field("size_taxonomy_id", TEXT, "Size", "The size, where a variant has several", f"size{ID}?"),
    Field("current_stock_qty", NUMBER, "Stock on hand", "Units in stock", f"(stock|{QTY}|inventory)?onhand{QTY}? (current|closing)?(stock|inventory)({QTY}|level)? ({QTY}instock|instock|soh|qoh|bestand) available{QTY}? {QTY} inventoried{QTY} unrestricted"),
    Field("on_order_qty", NUMBER, "On order", "Units ordered and not yet in", f"{QTY}?onorder{QTY}? (incoming|inbound|intransit){QTY}?"),
    Field("days_of_supply", NUMBER, "Days of supply", "How long the source expects the stock to last", "days(of)?(cover|supply|stock) (dos|coverdays)"),
    Field("last_sale_date", DAY, "Last sale", "When it last sold", f"last(sale|sold){WHEN}?"),
    Field("target_stock", NUMBER, "Target stock", "The level to fill up to", f"target({QTY}|level|stocklevel) (parlevel|orderuptolevel)"),
    Field("brand_id", TEXT, "Brand", "The brand", f"(product)?brand({ID}|name)?"),
    Field("sale_date", DAY, "Sale date", "The day of the sale", f"(sales?|sold|transaction|invoice){WHEN} (date|day|datum) (week|weekstart|weekending|weekend){WHEN}? order{WHEN}"),
    Field("sale_id", TEXT, "Sale number", "The sale's or receipt's number. Sales that have one merge by it, and not by their day", f"(sales?|transaction|receipt){ID}"),
    Field("quantity", NUMBER, "Units", "Units sold or forecast; a return is negative", f"({QTY}sold|(sold|sales?){QTY}|unitsales) forecast(ed)?({QTY}|demand)? (net)?{QTY} (sold|menge) transaction{QTY} demand sales"),
    Field("gross_margin_pct", PERCENT, "Gross margin, %", "Margin as a share of the price", "(gross)?margin(pct|percent)? gm(pct)?"),
    Field("forecast_date", DAY, "Forecast date", "The day that is forecast", f"forecast{WHEN} (date|day|ds)"),
    Field("granularity", TEXT, "Granularity", "Only daily forecasts are used; empty is daily", "(grain|frequency|bucket)"),
    Field("forecast_confidence", SHARE, "Forecast confidence", "How sure the source is", "confidence(score|pct)?"),
    Field("product_name", TEXT, "Product name", "Shown beside the SKU", "(item|article|stockitem|sku)name (name|title|(product|item)?description)"),
    Field("category_id", TEXT, "Category", "The product's category", f"(product|item)?category({ID}|name)? product(group|line|type)"),
    Field("supplier_id", TEXT, "Supplier", "Who it is bought from", f"(supplier|vendor)({ID}|name)?"),
    Field("unit_cost", MONEY, "Unit cost", "What one unit costs to buy", "(product|item|standard|purchase)?cost(price|perunit|peritem)? (buy|purchase)price"),
    Field("lead_time_days", NUMBER, "Lead time, days", "Days from ordering to having it", "(supplier)?leadtime(indays)? leaddays"),
]}
# fmt: on
