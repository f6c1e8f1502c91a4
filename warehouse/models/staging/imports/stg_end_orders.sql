-- One row per order at either end of an import: its last time now, and its latest import.
-- model: per order, stored
-- key: order_key
with ends as materialized (
    select order_key, company_id, order_id
    from stg_order_keys
    semi join stg_import_times using (company_id, order_id)
),

times as (
    select
        order_key,
        last_import,
        unnest([
            order_date, picked_at, packed_at, status_date,
            of_order(ship_date, ship_date_import, ship_date_lines_import),
            of_order(delivered_date, delivered_date_import, delivered_date_lines_import)
        ]) as written
    from src_orders
    inner join ends using (company_id, order_id)
    union all
    select order_key, last_import, unnest([ship_date, delivered_date, status_date]) as written
    from stg_line_values
    semi join ends using (order_key)
    union all
    select order_key, last_import, event_ts as written
    from src_order_events
    inner join ends using (company_id, order_id)
)

select
    order_key,
    company_id,
    order_id,
    max(last_import) as latest_no,
    max(instant(written)) as last_at
from times
inner join ends using (order_key)
group by all
order by order_key
