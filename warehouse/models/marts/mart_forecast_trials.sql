-- One row per position on the lists and past month: what was forecast for it, and what sold.
-- model: global, view
-- key: position_key, month
select
    organization_id, variant_id, shop_id, position_key, product_name, brand_id, category_id,
    supplier_id, month, sold, by_forecast, by_mean
from int_forecast_trials
inner join int_stock_now using (position_key, organization_id)
