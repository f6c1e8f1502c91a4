"""The measures of stock."""

from warehouse.metrics import joins
from warehouse.metrics.columns import COUNT, MONEY, PERCENT, QUANTITY
from warehouse.metrics.dimensions import Level
from warehouse.metrics.facts import Fact
from warehouse.metrics.measures import LOWER, Measure

IS_ONE_CURRENCY = "is_one_currency(currency, organization_id)"
IS_NEVER_SOLD = "current_stock > 0 and days_since_sale is null and status <> 'hub'"

# fmt: off
POSITIONS = Fact("stock_signals", Level.POSITION, joins=[joins.PLAN], amounts_add_up=IS_ONE_CURRENCY, measures=[
    Measure("positions", COUNT, "Products", "Products, each counted once for every shop or warehouse that has it",
            sql="count(*)"),
    Measure("units", QUANTITY, "Units", "Of an order, the units sent. Of stock, the units in stock",
            sql="sum(current_stock)"),
    Measure("stock_value", MONEY, "Stock at cost", "Units in stock times their unit cost",
            sql="sum(stock_value)"),
    Measure("unvalued_positions", COUNT, "Without a cost", "Products at a location that have stock and no unit cost",
            sql="count(*) filter (current_stock > 0 and stock_value is null)"),
    Measure("unavailable_qty", QUANTITY, "Unavailable", "Units in stock that cannot be sold, such as blocked or damaged ones", LOWER,
            sql="sum(unavailable_qty)"),
    Measure("expired_qty", QUANTITY, "Expired", "Units in stock that had expired by the count, apart from unavailable ones", LOWER,
            sql="sum(expired_qty)"),
    Measure("expiring_qty", QUANTITY, "Will expire", "Units in stock that will expire before they sell, by the forecast", LOWER,
            sql="sum(expiring_qty)"),
    Measure("running_out", COUNT, "Running out", "Products at a location that have stock, and run out before a delivery can come", LOWER, "positions",
            sql="count(*) filter (status = 'at_risk')"),
    Measure("stocked_out", COUNT, "Out of stock", "Products at a location with no stock that can be sold, and with demand or a recent sale", LOWER, "positions",
            sql="count(*) filter (status = 'stocked_out')"),
    Measure("to_reorder", COUNT, "To reorder", "Products at a location that would fall below their safety stock before the next order arrives, and that moving stock does not fill",
            sql="count(*) filter (restock_score > 0)"),
    Measure("to_confirm", COUNT, "To confirm", "Products at a location that have been at zero for 180 days, and are not bought",
            sql="count(*) filter (status = 'to_confirm')"),
    Measure("restock_qty", QUANTITY, "To order", "What brings it, on arrival, to the days of cover and the safety stock",
            sql="sum(restock_qty)::bigint"),
    Measure("restock_value", MONEY, "Sales at stake", "The sales that are lost if nothing is done until the next review, apart from those that moving stock saves",
            sql="sum(restock_value)"),
    Measure("to_receive", COUNT, "To fill by moving", "Products at a location that are short, while another shop has too much",
            sql="count(*) filter (transfer_in_qty > 0)"),
    Measure("transfer_qty", QUANTITY, "To move", "The units to move between shops",
            sql="sum(transfer_in_qty)::bigint"),
    Measure("rebalance_value", MONEY, "Sales at stake", "The sales that are lost if nothing is done until the next review, as far as moving stock saves them",
            sql="sum(rebalance_value)"),
    Measure("to_mark_down", COUNT, "To mark down", "Products at a location with aged or excess stock that no other shop needs, or with stock that expires unsold",
            sql="count(*) filter (markdown_qty > 0)"),
    Measure("markdown_value", MONEY, "Cost tied up", "The units to mark down, at cost",
            sql="sum(markdown_value)"),
    Measure("never_sold", COUNT, "No sale on record", "Products at a location that have stock and no sale on record",
            sql=f"count(*) filter ({IS_NEVER_SOLD})"),
    Measure("never_sold_value", MONEY, "Unsold stock at cost", "The stock of the products with no sale on record, at cost",
            sql="sum(stock_value) filter (days_since_sale is null and status <> 'hub')"),
    Measure("demand_30d", QUANTITY, "Demand, 30 days", "Thirty days of the products' daily demand",
            sql="sum(30 * daily_demand)"),
    Measure("tested_positions", COUNT, "Products tested", "Products at a location with enough sales to try the built-in forecast on",
            sql="count(error_units)"),
    Measure("forecast_error_pct", PERCENT, "Forecast error", "How far the built-in forecast was off for each product at a location, too high or too low, as a share of the units sold", LOWER,
            sql="pct(sum(error_units), sum(tested_units))"),
    Measure("mean_error_pct", PERCENT, "Error of the 28-day mean", "The same for the plain mean of the 28 days before",
            sql="pct(sum(mean_error_units), sum(tested_units))"),
])
FORECAST_TRIALS = Fact("mart_forecast_trials", Level.POSITION, measures=[
    POSITIONS["tested_positions"].with_sql("count(distinct position_key)"),
    Measure("sold_qty", QUANTITY, "Sold", "Units sold less returns, on the days with stock and without a promotion",
            sql="sum(sold)::double"),
    Measure("foreseen_qty", QUANTITY, "Forecast", "What the built-in forecast said for those days, before their month began",
            sql="round(sum(by_forecast))::double"),
    POSITIONS["forecast_error_pct"].with_sql("pct(sum(abs(by_forecast - sold)), sum(sold))"),
    Measure("bias_pct", PERCENT, "Too high by", "The forecast less the units sold, as a share of those. Below zero, it was too low",
            sql="pct(sum(by_forecast - sold), sum(sold))"),
    POSITIONS["mean_error_pct"].with_sql("pct(sum(abs(by_mean - sold)), sum(sold))"),
])
# fmt: on
