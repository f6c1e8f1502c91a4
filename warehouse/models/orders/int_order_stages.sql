-- One row per order: its stage times from its own fields, else its lines, else its events.
-- model: per order, stored
-- key: order_key
with gathered as (
    select
        order_keys.order_key,
        order_keys.company_id,
        order_keys.client_id,
        order_keys.client_key,
        order_keys.terms_key,
        order_keys.is_in_orders,
        -- Picks a sample of orders that is the same whatever their keys are.
        (hash(order_keys.company_id, order_keys.order_id) % 65536)::usmallint as sample_no,
        orders.order_date,
        orders.picked_at,
        orders.packed_at,
        coalesce(
            orders.ship_date,
            if(lines.shipped_lines = lines.total_lines, lines.last_ship_date, null)
        ) as ship_date,
        coalesce(
            orders.delivered_date,
            if(lines.delivered_lines = lines.total_lines, lines.last_delivered_date, null)
        ) as delivered_date,
        greatest(lines.last_ship_date, lines.last_delivered_date) as last_line_at,
        coalesce(
            orders.ship_date, orders.delivered_date, last_line_at, events.shipped_at,
            events.delivered_at
        ) is not null as has_left,
        events.first_event_at,
        events.last_event_at,
        events.placed_at as event_placed_at,
        events.picked_at as event_picked_at,
        events.packed_at as event_packed_at,
        events.shipped_at as event_shipped_at,
        events.delivered_at as event_delivered_at,
        coalesce(
            orders.has_cancelled_at or lines.is_cancelled or events.is_cancelled
            or says_cancelled(orders.status_meaning, has_left),
            false
        ) as is_cancelled,
        greatest(
            status_stage(orders.status_meaning), lines.status_stage_no,
            if(events.ends_closed, stage_number('closed'), 0)
        )::tinyint as status_stage_no,
        coalesce(
            says_open(orders.status_meaning) or orders.is_in_open_list or lines.has_open_line, false
        ) as is_open,
        orders.needs_shipping is not false and lines.has_lines_to_ship is not false
            as needs_shipping,
        clients.last_stage_no,
        -- Statuses with their dates record stages as events do.
        events.order_key is not null or orders.has_status_date_column
        or lines.has_status_date_column as has_history,
        coalesce(
            orders.has_ship_column or lines.has_ship_column
            or (has_history and clients.has_ship_events),
            false
        ) as is_shipping_recorded,
        coalesce(
            orders.has_delivered_column or lines.has_delivered_column
            or (has_history and clients.has_delivery_events)
            -- The files of receipts would have it, even had it come a week early.
            or orders.order_date >= clients.receipts_from
            or coalesce(lines.promised_delivery_date, orders.promised_delivery_date)
            >= clients.receipts_from + interval 7 days,
            false
        ) as is_delivery_recorded
    from stg_order_keys as order_keys
    left join stg_orders as orders on order_keys.order_key = orders.order_key
    left join int_order_lines as lines on order_keys.order_key = lines.order_key
    left join int_order_events as events on order_keys.order_key = events.order_key
    inner join stg_partition_stages as clients on order_keys.client_key = clients.client_key
)

select
    order_key,
    company_id,
    client_id,
    client_key,
    terms_key,
    is_in_orders,
    sample_no,
    coalesce(own_or_event(order_date, event_placed_at), first_event_at) as placed_at,
    own_or_event(gathered.picked_at, event_picked_at) as picked_at,
    own_or_event(gathered.packed_at, event_packed_at) as packed_at,
    own_or_event(ship_date, event_shipped_at) as shipped_at,
    own_or_event(delivered_date, event_delivered_at) as delivered_at,
    last_event_at,
    least(
        order_date, gathered.picked_at, gathered.packed_at, ship_date, delivered_date,
        last_line_at, first_event_at
    ) as first_at,
    greatest(
        order_date, gathered.picked_at, gathered.packed_at, ship_date, delivered_date,
        last_line_at, last_event_at
    ) as last_at,
    is_cancelled,
    needs_shipping,
    status_stage_no,
    last_stage_no,
    -- An open status says that the order has not left, as an empty ship date would.
    is_open and not is_cancelled and status_stage_no < stage_number('shipped')
    and coalesce(shipped_at, delivered_at) is null as is_still_open,
    is_shipping_recorded or is_still_open as is_shipping_recorded,
    is_delivery_recorded or is_still_open as is_delivery_recorded,
    days_differ(order_date, event_placed_at)
    or days_differ(gathered.picked_at, event_picked_at)
    or days_differ(gathered.packed_at, event_packed_at)
    or days_differ(ship_date, event_shipped_at)
    or days_differ(delivered_date, event_delivered_at) as disagrees_with_events
from gathered
