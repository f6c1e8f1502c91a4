-- One row per event, in the layout of an item-dates staging table.
-- model: per order, view, exported
-- key: "OBJECT_SEQ", "ITEM_KEY"
with keyed as (
    select
        *,
        json_object('COMPANY_ID', company_id, 'ORDER_NO', order_id)::varchar as order_json,
        json_object('HISTORY_SEQ', coalesce(event_id, event_no::varchar))::varchar as event_json
    from int_events
    inner join stg_order_keys using (order_key)
)

select
    order_json as "OBJECT_SEQ",
    event_json as "ITEM_KEY",
    'LIFECYCLE' as "ITEM_TYPE",
    'STATUS' as "ATTRIBUTE",
    event_day::varchar as "CODE_VALUE",
    json_object(
        'TIME_ENTERED', strftime(event_at, '%H:%M:%S'),
        'USER_ID', user_id, 'NOTES', message, 'STATE', spelling, 'ORIGIN', origin
    )::varchar as "VALUE_METADATA",
    first_added_at::date as "CREATE_DATE",
    date '2099-12-31' as "EXPIRY_DATE",
    source_system as "SOURCE_SYSTEM",
    1 as "ACTIVE_FLAG",
    md5(order_json || event_json || 'STATUS' || event_day::varchar) as "CHECKSUM"
from keyed
