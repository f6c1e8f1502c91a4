-- One row per state or status as it is spelled, with the import that first had it as a state.
-- model: global, stored
-- key: spelling
with uses as (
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
    union all by name
    select distinct unnest(list_concat(statuses, states)) as spelling from src_files
)

select
    spelling,
    min(import_no) as first_import,
    arg_min(events, import_no) as events_in_first_import
from uses
where spelling is not null
group by spelling
order by spelling
