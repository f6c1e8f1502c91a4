-- One row per ship day, client, site, carrier and currency: counts and sums that add up.
-- model: global, view, exported
-- key: ship_day, client_id, site_id, carrier, currency
select
    ship_date::date as ship_day,
    ship_month,
    client_id,
    site_id,
    carrier,
    currency,
    count(*) as orders,
    count(*) filter (is_on_time) as on_time_orders,
    count(*) filter (is_in_full) as in_full_orders,
    count(*) filter (is_otif) as otif_orders,
    sum(total_lines)::bigint as total_lines,
    sum(accurate_lines)::bigint as accurate_lines,
    sum(units) as units,
    sum(order_value) as order_value
from mart_order_outcomes
where ship_date is not null and outcome <> 'cancelled'
group by all
