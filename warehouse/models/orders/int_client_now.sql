-- One row per client: the moment from which its promises have passed and its orders are waiting.
-- model: global, stored
-- key: client_key
-- needs: src_order_keys
with counts as (
    select
        if(organization_id = 'default', 'unknown', organization_id) as client_id,
        max(snapshot_date)::timestamptz as counted_at
    from int_stock_days
    group by all
)

select
    client_key,
    company_id,
    client_id,
    watermark,
    coalesce(as_of, watermark, counted_at, today_at) as now_at,
    is_held_back
from stg_client_watermarks
left join counts using (client_id)
cross join int_clock
order by client_key
