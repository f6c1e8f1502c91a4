-- One row per line of an order in `orders`. Its dates and flags are only those that are its own.
-- model: per order, stored
-- key: none
select
    order_key, client_id, client_key, line_id, variant_id, units_ordered, units_picked, is_accurate,
    pick_time_sec, is_on_time, is_in_full, is_otif,
    upper(currency) as currency,
    coalesce(line_value, try_cast(units_ordered * unit_price as decimal(18, 6))) as line_value,
    order_status as line_status,
    day_or_instant(promised_date) as promised_date,
    day_or_instant(promised_delivery_date) as promised_delivery_date,
    instant(ship_date) as ship_date,
    instant(delivered_date) as delivered_date,
    promised_day(first_ship_promise) as first_promised_day,
    promised_day(first_delivery_promise) as first_promised_delivery_day,
    ship_date_import is not null as has_ship_column,
    delivered_date_import is not null as has_delivered_column,
    units_picked_import is not null as has_picked_column,
    coalesce(is_in_full_import, is_otif_import) is not null as has_in_full_column,
    [import_of(arrival), last_import, ship_date_import, delivered_date_import] as imports,
    coalesce(
        if(order_status <> written_status, order_status_meaning, status_meaning), stg_words.meaning
    ) as written_meaning,
    order_status is not null
    and (says_open(written_meaning) or order_status_import in (
        select import_no from stg_open_lists
        where is_open_list
    )) as is_open,
    if(order_status is null, null, status_stage(written_meaning)) as status_stage_no,
    cancelled_at is not null or was_cancelled_with_order
    or says_cancelled(written_meaning, has_left) as is_cancelled
from stg_line_values
-- A status for the whole order says how far it has come, but brings no cancelled line back.
left join stg_words on coalesce(order_status, written_status) = stg_words.spelling
