-- One row per line of an order in `orders`. Its dates and flags are only those that are its own.
-- model: per order, stored, compared
-- key: line_key
-- needs: src_order_lines or src_receipts
with by_status as (
    select arrival, shipped_at, delivered_at from stg_status_dates
    where is_line
),

-- Only an abandoned line needs to know, and most workspaces have none.
left_by_events as (
    select distinct company_id, order_id
    from src_order_events
    inner join stg_words on src_order_events.state = spelling
    where
        coalesce(state_meaning, meaning) in ('shipped', 'delivered')
        and 'abandoned' in (select stg_import_words.meaning from stg_import_words)
)

select
    order_key, client_id, client_key, line_id, lines.variant_id, units_ordered, units_picked,
    is_accurate, pick_time_sec, is_on_time, is_in_full, is_otif, ship_within_days,
    deliver_within_days, terms_key, unit_cost, has_receipts,
    lines.needs_shipping is not false and (units_ordered = 0) is not true
    and non_stock.variant_id is null as needs_shipping,
    upper(currency) as currency,
    coalesce(
        line_value, try_cast(units_ordered * coalesce(unit_price, unit_cost) as decimal(18, 6))
    ) as line_value,
    order_status as line_status,
    of_item.meaning as item_meaning,
    instant(promised_date) as promised_date,
    instant(promised_delivery_date) as promised_delivery_date,
    coalesce(instant(ship_date), by_status.shipped_at) as ship_date,
    coalesce(instant(delivered_date), by_status.delivered_at) as delivered_date,
    instant(put_away_at) as put_away_at,
    status_date_import is not null as has_status_date_column,
    instant(first_ship_promise) as first_promised_date,
    instant(first_delivery_promise) as first_promised_delivery_date,
    ship_date_import is not null as has_ship_column,
    delivered_date_import is not null as has_delivered_column,
    units_picked_import is not null as has_picked_column,
    coalesce(is_in_full_import, is_otif_import) is not null as has_in_full_column,
    coalesce(
        if(order_status <> written_status, order_status_meaning, status_meaning), stg_words.meaning
    ) as written_meaning,
    order_status is not null
    and (says_open(written_meaning) or order_status_import in (
        select import_no from stg_import_words
        where is_open_list
    )) as is_open,
    case
        -- An inbound line that was received in full has arrived, even if no file says when.
        when
            direction = 'inbound'
            and (units_picked >= units_ordered or lines.put_away_at is not null)
            then stage_number('delivered')
        when order_status is not null then status_stage(written_meaning)
    end as status_stage_no,
    cancelled_at is not null or was_cancelled_with_order
    or coalesce(of_item.meaning = 'cancelled', false)
    or says_cancelled(
        written_meaning,
        has_left
        or coalesce(by_status.shipped_at, by_status.delivered_at) is not null
        or left_by_events.order_id is not null
    ) as is_cancelled,
    lines.arrival as line_key,
    columns('^kept_')
from stg_line_values as lines
cross join build
left join by_status on lines.arrival = by_status.arrival and order_status is not null
left join left_by_events
    on lines.company_id = left_by_events.company_id and lines.order_id = left_by_events.order_id
left join stg_words as of_item on lines.item_status = of_item.spelling
left join stg_non_stock_items as non_stock on lines.variant_id = non_stock.variant_id
-- A status for the whole order says how far it has come, but brings no cancelled line back.
left join stg_words on coalesce(order_status, written_status) = stg_words.spelling
