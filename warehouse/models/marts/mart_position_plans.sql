-- One row per position: its forecast, that forecast's back-test, and how it is bought.
-- model: global, view
-- key: position_key
select
    organization_id, variant_id, shop_id, position_key, plan_day, unit_cost, pack_size,
    min_order_qty, curve, step_days, spread, persistence, free_stock, usable_stock, tested_units,
    error_units, mean_error_units,
    hub_no is not null as is_hub,
    position_key in (
        select int_deliveries.position_key from int_deliveries
        where int_deliveries.is_planned_from_this_count
    ) as was_just_ordered
from int_stock_now
inner join int_projections using (position_key, organization_id)
left join int_sales_forecasts using (position_key, organization_id)
