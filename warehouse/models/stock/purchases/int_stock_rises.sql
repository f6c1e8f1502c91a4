-- One row per product with a placed order and later day of a count: by how much its stock rose over
-- all shops, with sales allowed for. `leeway` is the demand of the days whose sales are not known.
-- model: global, view
-- key: organization_id, variant_id, snapshot_date
with ordered as (
    select organization_id, variant_id, min(counted_on) as first_counted_on from stg_placed_lines
    group by organization_id, variant_id
),

shop_counts as (
    select
        organization_id, shop_id, snapshot_date,
        lag(snapshot_date) over (partition by organization_id, shop_id order by snapshot_date)
            as shop_counted_on
    from int_shop_counts
),

-- What a shop's earlier counts never had was not there.
stretches as (
    select
        position_key, organization_id, variant_id, snapshot_date,
        coalesce(lag(snapshot_date) over in_turn, shop_counted_on) as counted_before,
        current_stock - lag(current_stock, 1, 0) over in_turn as change
    from int_counts
    inner join int_positions using (position_key, organization_id)
    inner join ordered using (organization_id, variant_id)
    inner join shop_counts using (organization_id, shop_id, snapshot_date)
    window in_turn as (partition by position_key order by snapshot_date)
    qualify snapshot_date > first_counted_on and counted_before is not null
),

sold as (
    select stretches.position_key, snapshot_date, sum(quantity) as units_sold
    from (select * from int_sales_days semi join stretches using (position_key)) as sales
    asof inner join stretches
        on sales.position_key = stretches.position_key and sold_on <= snapshot_date
    where sold_on > counted_before
    group by all
),

demand as (
    select position_key, daily_demand from int_stock_now
)

select
    organization_id, variant_id, snapshot_date,
    round(sum(change + coalesce(units_sold, 0)), 3) as rise,
    sum(
        coalesce(daily_demand, 0) * greatest(snapshot_date - greatest(counted_before, last_day), 0)
    ) as leeway
from stretches
left join sold using (position_key, snapshot_date)
left join demand using (position_key)
left join int_sales_spans using (organization_id)
group by organization_id, variant_id, snapshot_date
