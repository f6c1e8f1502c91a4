-- How many orders took how long from end to end, in bands that widen with the time.
with starts (from_hrs, band) as (
    values
    (0, 'Under 1 h'), (1, '1–4 h'), (4, '4–24 h'), (24, '1–3 days'), (72, '3–7 days'),
    (168, '1–2 weeks'), (336, '2–4 weeks'), (672, '4–8 weeks'), (1344, '8–13 weeks'),
    (2184, '13–26 weeks'), (4368, '26–52 weeks'), (8736, '1–2 years'), (17520, 'Over 2 years')
),

bands as (
    select from_hrs, band_name(band, from_hrs, lead(from_hrs) over (order by from_hrs)) as band
    from starts
),

by_hour as (
    select segment, floor(end_to_end_hrs) as hours, count(*) as orders
    from selected
    where hours is not null
    group by all
)

select
    segment,
    from_hrs,
    band,
    sum(orders)::bigint as timed_orders
from by_hour
asof inner join bands on by_hour.hours >= bands.from_hrs
group by all
