"""The columns of the buy list, of purchase orders and of deliveries."""

from warehouse.metrics.columns import CODE, COUNT, MONEY, NUMBER, QUANTITY, TEXT, TIME, Column

# fmt: off
OF_BUYING = [
    Column("arrival_date", TIME, "Arrives", "The day of the count, plus the lead time"),
    Column("proposed_qty", QUANTITY, "Proposed", "The units needed, raised to the minimum and to whole packs"),
    Column("proposed_cost", MONEY, "Cost as proposed", "The units proposed times the unit cost"),
    Column("typed_qty", QUANTITY, "Typed", "The quantity that somebody has typed into the draft"),
    Column("given_up_qty", QUANTITY, "Beyond the budget", "The units that the budget leaves out"),
    Column("skipped_until", TIME, "Skip until", "The product is not proposed again before this day"),
    Column("early_qty", QUANTITY, "If ordered early", "For a product that is not needed yet, what would fill it up to its target"),
    Column("days_until_due", NUMBER, "Due in, days", "How long what is available outlasts the lead time"),
    Column("days_bought", NUMBER, "Lasts, days", "The units ordered over the demand a day"),
    Column("delivery_kind", CODE, "Kind of delivery", "listed for a file of incoming stock, inbound for an open line, marked for an order that was placed here, overdue for any of those, received for a receipt after the count, or undated for a count's units on order"),
    Column("order_no", COUNT, "Placed order", "The running number of a purchase order that was placed here"),
    Column("received_by_counts", QUANTITY, "Seen in the counts", "The units that are taken as received because the counts rose. They have no date"),
    Column("for_shops", TEXT, "For", "The shops that the line is for, with the units of each"),
    Column("buyer_name", TEXT, "Buyer", "Who the purchase order is from"),
    Column("deliver_to", TEXT, "Deliver to", "The place of delivery on the purchase order"),
]
# fmt: on
