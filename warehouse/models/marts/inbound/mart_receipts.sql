-- One row per inbound order and moment at which some of it arrived. A receipt is put away when the
-- last of its lines is.
-- model: per order, stored
-- key: order_key, arrived_instant
-- needs: src_inbound
with by_line as (
    select
        order_key,
        coalesce(lines.delivered_date, stages.delivered_at) as arrived_at,
        lines.units_picked as units,
        lines.put_away_at
    from int_order_stages as stages
    left join stg_lines as lines using (order_key)
    where lines.needs_shipping is not false and lines.is_cancelled is not true
),

-- A line knows only the receipt that completed it, so a file of receipts says more.
each_arrival as (
    select order_key, arrived_at, units, put_away_at from stg_arrivals
    union all
    select by_line.* from by_line
    anti join stg_arrivals as listed
        on
            by_line.order_key = listed.order_key
            and by_line.arrived_at::date = listed.arrived_at::date
),

arrivals as (
    select
        order_key,
        orders.client_id,
        units,
        arrived_at as arrived_instant,
        coalesce(each_arrival.put_away_at, orders.put_away_at) as stored_at
    from each_arrival
    inner join stg_orders as orders using (order_key)
    inner join int_order_stages as stages using (order_key)
    -- A line of which nothing came has nothing to put away.
    where arrived_at is not null and (units = 0) is not true and not stages.is_cancelled
)

select
    order_key,
    client_id,
    arrived_instant,
    arrived_instant::timestamp as delivered_date,
    arrived_instant::date as received_on,
    sum(units) as units_received,
    if(count(stored_at) = count(*), max(stored_at), null)::timestamp as put_away_at,
    case
        when count(stored_at) < count(*) or units_received < 0 then null
        -- The hours since midnight would say nothing about the dock.
        when is_bare_day(arrived_instant) and not is_bare_day(max(stored_at)) then null
        else seconds_between(arrived_instant, max(stored_at)) / 3600
    end as put_away_hrs
from arrivals
group by order_key, client_id, arrived_instant
