-- One row per thing that is judged: each line where lines have dates of their own, else the order.
-- It has the promises that its client's terms go by, with and without grace.
-- model: per order, view
-- key: none
with own_lines as (
    select
        stg_lines.*,
        totals.units > 0 as is_beside_received
    from stg_lines
    inner join int_order_lines as totals on stg_lines.order_key = totals.order_key
    -- An order with nothing left to ship still has its lines' promise, which dates it.
    where
        not totals.has_lines_to_ship
        or (totals.has_own_dates and stg_lines.needs_shipping and not stg_lines.is_cancelled)
),

commitments as (
    select
        stages.order_key,
        stages.client_id,
        stages.client_key,
        stages.terms_key,
        lines.line_key,
        stages.needs_shipping,
        coalesce(
            lines.promised_date, orders.promised_date,
            days_after(stages.placed_at, coalesce(lines.ship_within_days, orders.ship_within_days)),
            slas.promised_date
        ) as latest_ship_promise,
        coalesce(
            lines.promised_delivery_date, orders.promised_delivery_date,
            days_after(
                coalesce(stages.placed_at, lines.ship_date, stages.shipped_at),
                coalesce(lines.deliver_within_days, orders.deliver_within_days)
            )
        ) as latest_delivery_promise,
        slas.order_key is not null as has_sla,
        slas.overnight_sec as sla_overnight_sec,
        coalesce(lines.first_promised_date, orders.first_promised_date) as first_ship_promise,
        coalesce(lines.first_promised_delivery_date, orders.first_promised_delivery_date)
            as first_delivery_promise,
        coalesce(lines.ship_date, stages.shipped_at) as shipped_at,
        coalesce(lines.delivered_date, stages.delivered_at) as arrived_at,
        greatest(lines.status_stage_no, stages.status_stage_no) as status_stage_no,
        lines.units_ordered,
        lines.units_picked,
        lines.has_receipts,
        lines.is_open or says_open(lines.item_meaning) or says_open(orders.status_meaning)
        or orders.is_in_open_list as is_open,
        status_stage(lines.item_meaning) as item_stage_no,
        lines.units_picked = 0 or (lines.units_picked is null and lines.is_beside_received)
            as got_nothing,
        stages.is_shipping_recorded,
        stages.is_delivery_recorded,
        coalesce(finished_lines.listed_until, finished_orders.listed_until) as listed_until
    from int_order_stages as stages
    inner join stg_orders as orders on stages.order_key = orders.order_key
    left join own_lines as lines on stages.order_key = lines.order_key
    left join int_sla_promises as slas on stages.order_key = slas.order_key
    left join int_finished_orders as finished_orders on stages.order_key = finished_orders.order_key
    left join int_finished_items as finished_lines
        on lines.order_key = finished_lines.order_key and lines.line_id = finished_lines.line_id
),

by_terms as (
    select
        commitments.* exclude (
            units_ordered, units_picked, has_receipts, is_open, item_stage_no,
            got_nothing
        ),
        -- The rest of an inbound line is awaited for as long as its status says that it is open.
        -- Receipts do not say whether more will come, so there it is awaited until it is due.
        coalesce(
            direction = 'inbound' and units_picked is not null and listed_until is null
            and not is_enough(units_ordered, units_picked, short_pct)
            and greatest(status_stage_no, item_stage_no, 0) < stage_number('delivered'),
            false
        ) as lacks_units,
        if(lacks_units and is_open, null, arrived_at) as delivered_at,
        coalesce(lacks_units and has_receipts, false) as is_awaited_until_due,
        coalesce(
            direction = 'inbound' and got_nothing and arrived_at is null
            and greatest(status_stage_no, item_stage_no) = stage_number('closed'),
            false
        ) as is_closed_empty,
        grace_days,
        early_days,
        coalesce(if(promise = 'first', first_ship_promise, null), latest_ship_promise)
            as ship_promise,
        coalesce(if(promise = 'first', first_delivery_promise, null), latest_delivery_promise)
            as delivery_promise,
        has_sla and (promise = 'latest' or first_ship_promise is null) as is_by_sla,
        if(is_by_sla, sla_overnight_sec, 0) as overnight_sec
    from commitments
    inner join int_client_terms using (terms_key)
    cross join build
)

select
    *,
    if(needs_shipping, with_night(with_grace(ship_promise, grace_days), overnight_sec), null)
        as ship_deadline,
    if(needs_shipping, with_grace(delivery_promise, grace_days), null) as delivery_deadline
from by_terms
