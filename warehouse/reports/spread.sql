-- How many orders took how long, in bands that widen with the time.
with starts (from_hrs, band) as (
    values
    (0, 'Under 4 h'), (4, '4–8 h'), (8, '8–16 h'), (16, '16–24 h'), (24, '24–36 h'),
    (36, '36–48 h'), (48, '2–3 days'), (72, '3–5 days'), (120, '5–7 days'), (168, '1–2 weeks'),
    (336, '2–4 weeks'), (672, 'Over 4 weeks')
),

bands as (
    select from_hrs, band_name(band, from_hrs, lead(from_hrs) over (order by from_hrs)) as band
    from starts
),

-- Every band starts on a whole hour, so whole hours can be counted first.
by_hour as (
    select segment, floor(ship_hrs) as hours, count(*) as shipped, 0 as delivered
    from selected
    group by all
    union all
    select segment, floor(delivery_hrs) as hours, 0 as shipped, count(*) as delivered
    from selected
    group by all
)

select
    segment,
    from_hrs,
    band,
    sum(shipped)::bigint as shipped_orders,
    sum(delivered)::bigint as delivered_orders
from by_hour
asof inner join bands on by_hour.hours >= bands.from_hrs
where hours is not null
group by all
