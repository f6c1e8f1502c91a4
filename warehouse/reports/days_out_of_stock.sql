-- The days of the last 26 weeks on which selected positions could not be bought.
select
    segment,
    out_on as on_day,
    count(*) as positions
from selected
inner join mart_stock_outs using (position_key)
where out_on between plan_day - 181 and plan_day
group by segment, out_on
