-- One row per position in its shop's latest count, with its forecast's back-test.
-- model: global, view
-- key: position_key
select
    stock_signals.*,
    position_key,
    tested_units,
    error_units,
    mean_error_units
from stock_signals
inner join int_positions using (organization_id, variant_id, shop_id)
left join int_sales_forecasts using (position_key)
