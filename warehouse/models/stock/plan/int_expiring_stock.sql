-- One row per position with lots that have an expiry date: the units that will expire unsold, if
-- the earliest lot is sold first. Of lots of 80 and 30 that expire in 5 and 20 days, at 10 a day,
-- that is 30 of the first.
-- model: global, view
-- key: position_key
with dated as (
    select distinct organization_id, variant_id, shop_id, snapshot_date from stg_stock_counts
    where expiry_date is not null
),

-- What is committed leaves at once, and so does not expire.
count_rows as (
    select
        position_key, stock.organization_id, stock.variant_id, stock.shop_id, expiry_date,
        current_stock_qty - counts.unavailable_qty - counts.expired_qty
        - greatest(counts.committed_qty, 0) as free_units,
        sum(greatest(-free_units, 0)) over (partition by position_key) as owed_beyond_own_row
    from stg_stock_counts as counts
    semi join dated using (organization_id, variant_id, shop_id, snapshot_date)
    inner join int_latest_stock as stock using (organization_id, variant_id, shop_id, snapshot_date)
),

lots as (
    select distinct
        position_key, organization_id, variant_id, expiry_date,
        hub_no is not null as is_in_hub,
        sum(free_units) over (partition by position_key order by expiry_date)
        - owed_beyond_own_row as units_so_far
    from count_rows
    left join set_hubs using (shop_id)
    where expiry_date is not null and free_units > 0
),

sellers as (
    select
        position_key as seller_key, organization_id, variant_id, plan_day, sellable_stock, curve,
        step_days
    from int_latest_stock
    inner join int_demand_curves using (position_key, organization_id)
    where basis not in ('dropped', 'other_unit')
),

-- A hub's lots also go to the product's shops, once those have sold their own stock.
demands as (
    select
        position_key, expiry_date, units_so_far,
        seller_key = position_key and expiry_date <= plan_day as has_expired_since_count,
        demand_until(curve, step_days, greatest(expiry_date - plan_day, 0))
        - if(seller_key = position_key, 0, greatest(sellable_stock, 0)) as demand
    from lots
    inner join sellers using (organization_id, variant_id)
    where is_in_hub or seller_key = position_key
),

left_over as (
    select
        position_key, expiry_date,
        case
            when bool_or(has_expired_since_count) then units_so_far
            when count(demand) = 0 then 0
            else units_so_far - round(sum(greatest(demand, 0)))
        end as unsold_so_far
    from demands
    group by position_key, expiry_date, units_so_far
)

select
    position_key,
    round(greatest(max(unsold_so_far), 0), 6) as expiring_qty,
    min(expiry_date) filter (unsold_so_far > 1e-6) as first_expiry
from left_over
group by position_key
