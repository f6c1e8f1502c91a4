-- Every order with all its times, including those that lie after today and so are not yet known.
-- What happens: packing at one site slows, one carrier slips, and credit holds make orders late.
create table planned as
with days as (
    select
        getvariable('today') - ago::integer as on_day,
        (sum(busyness(on_day)) over (order by ago desc) - busyness(on_day))
        / sum(busyness(on_day)) over () as share_before
    from range(1, 366) as past (ago)
),

numbered as (
    select
        n,
        (n + 0.5) / getvariable('orders') as share
    from range(getvariable('orders')) as numbers (n)
),

placed as (
    select
        n,
        'SO-' || (100001 + n) as order_id,
        on_day + to_seconds(round(3600 * (7 + 12 * chance(n, 'hour')))) as order_date,
        one_of(['C01', 'C02', 'C03', 'C04', 'C05', 'C06', 'C07', 'C08'], n, 'client') as client_id,
        one_of(['RTM', 'LEJ', 'LYS', 'POZ'], n, 'site') as site_id,
        one_of(['Parcelway', 'Bluelane', 'Nordfreight', 'Swiftpost'], n, 'carrier') as carrier,
        if(chance(n, 'service') < 0.25, 'Express', 'Standard') as service_level,
        chance(n, 'hold') < 0.04 as is_held,
        chance(n, 'cancel') < 0.015 as is_cancelled,
        chance(n, 'repick') < 0.02 as is_repicked,
        if(service_level = 'Express', 0.6, 1.15) as pace
    from numbered
    asof inner join days on numbered.share >= days.share_before
),

picked as (
    select
        *,
        order_date + about_hours(0.2, n, 'check') as checked_at,
        checked_at
        + about_hours(if(is_held and getvariable('eventful'), 16, 0.1), n, 'held') as released_at,
        released_at + about_hours(8 * pace, n, 'pick') as picked_at
    from placed
),

shipped as (
    select
        *,
        picked_at + about_hours(
            if(site_id = 'LEJ' and in_last_days(picked_at, 24), 24, 6) * pace, n, 'pack'
        ) as packed_at,
        packed_at + about_hours(14 * pace, n, 'load') as shipped_at
    from picked
)

select
    *,
    shipped_at + about_hours(
        if(carrier = 'Bluelane' and in_last_days(shipped_at, 35), 62, 30), n, 'drive'
    ) as delivered_at,
    order_date::date + if(service_level = 'Express', 1, 2) as promised_date,
    promised_date + 3 as promised_delivery_date
from shipped;

create table planned_lines as
select
    n,
    order_id,
    line_id,
    n * 10 + line_id as subject,
    1 + floor(pow(chance(subject, 'sku'), 1.5) * 60)::integer as product_no,
    1 + floor(pow(chance(subject, 'qty'), 3) * 6)::integer as units_ordered,
    chance(subject, 'short') < if(product_no % 17 = 3, 0.04, 0.004) as is_short,
    if(is_cancelled, null, by_now(shipped_at)) is not null as has_left
from planned
cross join range(1, 6) as numbers (line_id)
where line_id <= 1 + floor(chance(n, 'lines') * 5);

create macro sku(product_no) as printf('SKU-%03d', product_no);

create macro price(product_no) as (5 + product_no * 37 % 45) - 0.05;
