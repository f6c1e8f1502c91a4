-- One row per order that has no promise at all and fits an SLA: that SLA, and the day by which
-- the order must ship.
-- A night shift belongs to the day on which it begins, and so do the orders and cut-offs in it.
-- model: per order, stored
-- key: order_key
with fitted as (
    select
        orders.order_key,
        orders.client_id,
        min(set_slas.sla_no) as sla_no
    from stg_orders as orders
    left join int_order_lines as lines using (order_key)
    inner join set_slas
        on
            coalesce(set_slas.client_id, orders.client_id) = orders.client_id
            and (set_slas.site_id is null or orders.site_id = set_slas.site_id)
            and (
                set_slas.service_level is null
                or lower(set_slas.service_level) = lower(orders.service_level)
            )
    where
        coalesce(
            orders.promised_date, orders.promised_delivery_date,
            lines.promised_date, lines.promised_delivery_date
        ) is null
        and coalesce(orders.ship_within_days, orders.deliver_within_days) is null
        and lines.has_day_counts is not true
        and lines.has_lines_to_ship is not false and orders.needs_shipping is not false
    group by all
),

placed as (
    select
        order_key,
        fitted.client_id,
        set_slas.site_id as for_site_id,
        set_slas.service_level as for_service_level,
        ship_within_days,
        cut_off,
        overnight_sec,
        placed_at::timestamp as placed_local,
        (placed_local - to_seconds(if(is_bare_day(placed_at), 0, overnight_sec)))::date
            as shift_day,
        overnight_sec > 0 and epoch(cut_off) <= overnight_sec as is_cut_off_overnight,
        shift_day + is_cut_off_overnight::integer + cut_off as cut_off_local
    from fitted
    inner join set_slas using (sla_no)
    inner join int_order_stages using (order_key)
    cross join set_calendar
    where placed_at is not null
),

started as (
    select
        *,
        shift_day + coalesce(placed_local >= cut_off_local, false)::integer as from_day
    from placed
),

workdays as (
    select on_day, workday_no from int_calendar
    where is_worked
)

select
    started.order_key,
    started.client_id,
    started.for_site_id,
    started.for_service_level,
    started.ship_within_days,
    left(started.cut_off::varchar, 5) as cut_off_time,
    due.on_day::timestamptz as promised_date,
    started.overnight_sec
from started
asof inner join workdays as counted on started.from_day <= counted.on_day
inner join workdays as due on counted.workday_no + started.ship_within_days = due.workday_no
