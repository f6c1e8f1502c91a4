-- One row per product, location and snapshot_date, for the 90 days up to the latest count.
-- model: global, view, exported
-- key: organization_id, variant_id, shop_id, snapshot_date
select * exclude (position_key) from int_stock_context
