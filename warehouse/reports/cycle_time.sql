-- How long orders took from being placed, exactly.
select
    segment,
    count(ship_hrs) as shipped_orders,
    avg(ship_hrs) as mean_hrs,
    median(ship_hrs) as median_hrs,
    quantile_cont(ship_hrs, 0.9) as p90_hrs,
    count(delivery_hrs) as delivered_orders,
    median(delivery_hrs) as median_delivery_hrs,
    quantile_cont(delivery_hrs, 0.9) as p90_delivery_hrs
from selected
where left_on is not null
group by segment
