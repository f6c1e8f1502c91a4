-- One row per stretch of days that says nothing of a position's usual demand, with the `cause`:
-- unknown, promotion or bulk. They may overlap.
-- model: global, view
-- key: none
select position_key, first_day, last_day, 'unknown' as cause from int_stock_outs
union all
select position_key, first_day, last_day, 'unknown' as cause from int_sales_gaps
inner join int_positions using (organization_id, shop_id)
union all
select position_key, start_day - 7 as first_day, start_day - 1 as last_day, 'unknown' as cause
from int_selling_times
union all
select position_key, first_day, last_day, 'promotion' as cause from int_past_promotions
where is_left_out
union all
select position_key, first_day, last_day, 'bulk' as cause from int_bulk_sales
