-- One row per route: how fast orders finish in each band of waiting time, at the usual pace.
-- `per_hour` counts them against the hours waited. `per_band` gives the share that is left at each
-- band's end, which the first gets wrong where nearly all finish at about the same time.
-- model: global, stored
-- key: route_no
-- needs: int_pending_goals
with endings as (
    select
        route_no,
        wait_band(waited_hrs / pace) as band,
        sum(weight) as ended,
        sum(if(is_done, weight, 0)) as finished,
        sum(weight * (waited_hrs / pace - band_start(band))) as ended_hrs,
        sum(if(is_done, 0, weight) * (waited_hrs / pace - band_start(band))) as unfinished_hrs
    from int_risk_paces
    where is_learned_from
    group by route_no, band
),

bands as (
    select
        route_no,
        unnest(range(1, wait_band('infinity'::double) + 1)) as band
    from (select distinct route_no from endings) as routes
),

counted as (
    select
        route_no, band,
        band_start(band + 1) - band_start(band) as band_hrs,
        coalesce(endings.finished, 0) as done,
        coalesce(sum(ended) over (
            partition by route_no order by band rows between 1 following and unbounded following
        ), 0) as waited_longer,
        greatest(coalesce(ended_hrs, 0) + band_hrs * waited_longer, done / 100) as hours_waited,
        done + coalesce(unfinished_hrs, 0) / band_hrs + waited_longer as orders
    from bands
    left join endings using (route_no, band)
),

-- Beyond the longest wait on record, the last rate holds.
rates as (
    select
        route_no, band, band_hrs,
        last_value(done / nullif(hours_waited, 0) ignore nulls) over so_far as by_hours,
        last_value(rate_for(done / nullif(orders, 0)) / band_hrs ignore nulls) over so_far
            as by_orders
    from counted
    window so_far as (partition by route_no order by band)
),

summed as (
    select
        *,
        sum(by_hours * band_hrs) over so_far - by_hours * band_hrs as by_hours_before,
        sum(by_orders * band_hrs) over so_far - by_orders * band_hrs as by_orders_before
    from rates
    window so_far as (partition by route_no order by band)
)

select
    route_no,
    list(struct_pack(rate := by_hours, rates_before := by_hours_before) order by band) as per_hour,
    list(struct_pack(rate := by_orders, rates_before := by_orders_before) order by band) as per_band
from summed
group by route_no
