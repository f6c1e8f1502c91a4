-- One row per status as it is spelled, and per state and import that first gave events with it.
-- model: per partition, stored
-- key: none
-- needs: src_order_keys
select
    state as spelling,
    import_of(arrival) as import_no,
    count(*) as events
from src_order_events
group by all
union all by name
select distinct order_status as spelling from src_orders
union all by name
select unnest([order_status, item_status]) as spelling
from (select distinct order_status, item_status from src_order_lines) as line_statuses
order by all
