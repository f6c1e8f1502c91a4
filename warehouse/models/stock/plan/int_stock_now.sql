-- One row per position that is on the lists: its stock, product, demand and last sale. Its
-- `usable_stock` is what can be sold before it expires.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with sold_lately as (
    select
        position_key,
        max(sold_on) filter (has_sale) as last_sold_on,
        sum(quantity) filter (sold_on > least(plan_day, last_day) - 28)
        / any_value(least(least(plan_day, last_day) - first_day + 1, 28))
            as mean_28d
    from int_sales_days
    inner join int_latest_stock using (position_key, organization_id)
    inner join int_sales_spans using (organization_id)
    where sold_on <= plan_day
    group by position_key
),

-- Only the days on which it could have been bought, and sales are known, make it aged.
unsold as (
    select
        position_key, sum(least(known_days, end_day - last_sold_on - 7 * weeks_ago)) as days_unsold
    from int_demand_weeks
    inner join int_selling_times using (position_key)
    where 7 * weeks_ago <= end_day - last_sold_on
    group by position_key
),

empty_since as (
    select position_key, min(first_day) as empty_from
    from int_stock_outs
    inner join int_latest_stock using (position_key)
    left join sold_lately using (position_key)
    where
        sellable_stock <= 0 and (first_day <= greatest(last_in_stock_on, last_sold_on)) is not true
    group by position_key
),

margins as (
    select position_key, arg_max(gross_margin_pct, known_from) as reported_margin_pct
    from int_margins
    inner join int_latest_stock using (position_key)
    where known_from <= plan_day
    group by position_key
)

select
    stock.* exclude (brand_id, days_of_supply, last_in_stock_on, demand_by_days_of_supply),
    coalesce(stock.brand_id, products.brand_id) as brand_id,
    product_name, category_id, supplier_id, unit_cost, unit_price, currency, pack_size,
    min_order_qty, lead_time_days, list_margin_pct,
    coalesce(reported_margin_pct, list_margin_pct) as gross_margin_pct,
    measured_days, measured_orders, is_supplier_median, is_plausible,
    greatest(coalesce(if(is_plausible, measured_days, lead_time_days), assumed_lead_days), 0)
        as lead_days,
    if(is_plausible, measured_spread, 0) as lead_spread,
    hub_no, curve, step_days, forecast_source, spread, persistence, safety_factor,
    case
        when forecast_source = 'file' and given.is_whole and not is_filled_in
            then given.forecast_30d
        when forecast_source is not null then round(demand_until(curve, step_days, 30), 6)
    end as forecast_30d,
    if(forecast_source = 'file', given.forecast_confidence, built_in.forecast_confidence)
        as forecast_confidence,
    round(demand_until(curve, step_days, 30), 6) / 30 as daily_demand,
    coalesce(lots.expiring_qty, 0) as expiring_qty,
    first_expiry,
    round(greatest(sellable_stock - coalesce(lots.expiring_qty, 0), 0), 6) as usable_stock,
    days_covered_by(
        usable_stock, current_stock - unavailable_qty, days_of_supply,
        if(mean_28d > 1e-6, mean_28d, null)
    ) as days_of_cover,
    coalesce(stock.snapshot_date - last_sale_date, plan_day - last_sold_on)
        as days_since_sale,
    coalesce(
        coalesce(stock.snapshot_date - last_sale_date, days_unsold) >= aged_stock_threshold_days,
        false
    ) as is_aged,
    plan_day - empty_from as days_empty
from int_latest_stock as stock
cross join set_stock
left join stg_products as products using (organization_id, variant_id)
left join int_lead_times using (organization_id, variant_id)
left join set_hubs using (shop_id)
inner join int_demand_curves using (position_key)
left join int_sales_forecasts as built_in using (position_key)
left join int_forecast_spreads using (position_key)
left join int_expiring_stock as lots using (position_key)
left join sold_lately using (position_key)
left join unsold using (position_key)
left join empty_since using (position_key)
left join margins using (position_key)
left join int_file_forecasts as given
    on stock.position_key = given.position_key and stock.plan_day = given.snapshot_date
where basis not in ('dropped', 'other_unit')
