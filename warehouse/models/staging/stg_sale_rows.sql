-- One row per row of sales, with the days that it stands for.
-- model: global, view
-- key: none
select
    organization_id, variant_id, shop_id, quantity, in_stock,
    local_day(sale_date) as on_day,
    coalesce(sale_period, plain_sale_period, 'day') as total_of,
    period_start(on_day, total_of) as first_day,
    -- A period that was still running had sold nothing after the file was added.
    least(period_end(first_day, total_of), greatest(last_added_at::date, on_day)) as final_day
from src_sales
left join stg_sale_periods using (organization_id, batch)
