-- One row per client: the stages that its files have a column, an event or a dated status for.
-- model: global, stored
-- key: client_key
-- needs: src_order_keys
with stage_words as (
    select
        import_no,
        stage_number(meaning) as stage_no
    from stg_import_words
    where not is_status or has_status_dates
),

file_events as (
    select
        import_no,
        max(stage_no) filter (stage_no <= stage_number('delivered')) as last_event_no,
        bool_or(stage_no = stage_number('shipped')) as has_ship_event,
        bool_or(stage_no = stage_number('delivered')) as has_delivery_event
    from stage_words
    group by import_no
),

feeds as (
    select
        feed_no,
        max(greatest(last_column_no, last_event_no)) as last_stage_no,
        coalesce(bool_or(has_ship_event), false) as has_ship_events,
        coalesce(bool_or(has_delivery_event), false) as has_delivery_events,
        min(receipts_from) as receipts_from
    from stg_feed_imports
    inner join stg_imports using (import_no)
    left join file_events using (import_no)
    group by feed_no
)

select
    client_key,
    client_id,
    last_stage_no,
    has_ship_events,
    has_delivery_events,
    receipts_from
from stg_feed_clients
inner join feeds using (feed_no)
order by client_key
