-- One row per position and day, or total of a week or a month, that sold or took back three times
-- its usual units or more. Promotions are not among them. It `is_far_above` the usual from 8 times
-- a day, 3.6 times a week or 3 times a month, and from more where it has few others beside it.
-- model: global, view
-- key: position_key, first_day, last_day
with periods as (
    select
        position_key, sales.organization_id,
        total_from as first_day,
        total_to as last_day,
        count(*) as days,
        sum(quantity) as units
    from int_sales_days as sales
    inner join int_selling_times using (position_key)
    where sold_on between start_day and end_day and quantity <> 0
    group by all
),

unpromoted as (
    select *, round(log2(last_day - first_day + 1) / 2.5) as length_kind from periods
    anti join int_past_promotions using (position_key, first_day, last_day)
),

usual as (
    select
        position_key, length_kind,
        quantile_disc(units / days, 0.5) as usual_a_day,
        count(*) - 1 as other_periods
    from unpromoted
    where units > 0
    group by all
),

sellers as (
    select organization_id, first_day, last_day, count(*) as selling_positions from unpromoted
    group by all
)

select
    position_key, organization_id, first_day, last_day, units, selling_positions,
    usual_a_day * days as usual_units,
    abs(units) >= usual_units * (1 + 7 / sqrt(days)) * (1 + 2 / greatest(other_periods, 1))
    and abs(units) >= usual_units + 10 as is_far_above
from unpromoted
inner join usual using (position_key, length_kind)
inner join sellers using (organization_id, first_day, last_day)
where abs(units) >= 3 * usual_units
