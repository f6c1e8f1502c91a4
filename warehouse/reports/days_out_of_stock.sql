-- The days of the last 26 weeks on which selected products could not be bought.
with days_out as (
    select distinct
        position_key,
        first_day + unnest(range(last_day - first_day + 1))::integer as on_day
    from int_stock_outs
)

select
    segment,
    on_day,
    measure(positions) as positions
from selected
inner join days_out using (position_key)
where on_day between plan_day - 181 and plan_day
group by segment, on_day
