"""The measures of the fines to expect, and of those that were charged."""

from warehouse.metrics.columns import COUNT, MONEY
from warehouse.metrics.facts import Fact
from warehouse.metrics.measures import LOWER, Measure
from warehouse.metrics.service import ORDERS

# fmt: off
FINES = Fact("mart_fines", known_without_order="company_id client_id client_name", measures=[
    ORDERS["orders"].with_sql("count(*)"),
    Measure("expected_fine", MONEY, "Fine to expect", "The fine that the terms set for what missed and is not excused", LOWER,
            sql="sum(expected_fine)"),
    Measure("charged", MONEY, "Charged", "What was really charged, less what was paid back", LOWER,
            sql="sum(charged)"),
    Measure("to_dispute", MONEY, "To dispute", "What each order was charged beyond its fine. It is empty where that fine is not set or not known", LOWER,
            sql="sum(to_dispute)"),
    Measure("fined_orders", COUNT, "Orders with a fine", "Orders whose fine to expect is more than nothing", LOWER,
            sql="count(*) filter (expected_fine > 0)"),
    Measure("charged_orders", COUNT, "Orders charged", "Orders with charges that were not paid back in whole", LOWER,
            sql="count(*) filter (charged > 0)"),
    Measure("disputed_orders", COUNT, "Orders to dispute", "Orders that were charged more than their fine", LOWER,
            sql="count(*) filter (to_dispute > 0)"),
    Measure("unvalued_fines", COUNT, "Misses without a value", "Misses whose fine is a percentage of a value that the files do not give",
            sql="count(*) filter (fine_basis = 'no_value')"),
    Measure("unchecked_charges", COUNT, "Charges not checked", "Charged orders without a fine to compare the charge with",
            sql="count(*) filter (charged > 0 and expected_fine is null)"),
])
# fmt: on
