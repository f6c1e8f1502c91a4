-- One row per inbound order and moment at which some of it arrived. A receipt is put away when the
-- last of its lines is.
-- model: per order, stored
-- key: order_key, arrived_instant
-- needs: src_inbound
with lines as (
    select order_key, delivered_date, put_away_at from stg_lines
    -- A line of which nothing came has nothing to put away.
    where needs_shipping and not is_cancelled and (units_picked = 0) is not true
),

-- A line knows only the receipt that completed it.
each_receipt as (
    select order_key, delivered_date, put_away_at from lines
    union
    select order_key, arrived_at as delivered_date, put_away_at from stg_put_aways
),

arrivals as (
    select
        order_key,
        orders.client_id,
        coalesce(lines.delivered_date, stages.delivered_at) as arrived_instant,
        coalesce(lines.put_away_at, orders.put_away_at) as stored_at
    from stg_orders as orders
    inner join int_order_stages as stages using (order_key)
    left join each_receipt as lines using (order_key)
    where arrived_instant is not null and not stages.is_cancelled
)

select
    order_key,
    client_id,
    arrived_instant,
    arrived_instant::timestamp as delivered_date,
    arrived_instant::date as received_on,
    if(count(stored_at) = count(*), max(stored_at), null)::timestamp as put_away_at,
    case
        when count(stored_at) < count(*) then null
        -- The hours since midnight would say nothing about the dock.
        when is_bare_day(arrived_instant) and not is_bare_day(max(stored_at)) then null
        else seconds_between(arrived_instant, max(stored_at)) / 3600
    end as put_away_hrs
from arrivals
group by order_key, client_id, arrived_instant
