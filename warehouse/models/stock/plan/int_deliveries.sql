-- One row per position and delivery that it is waiting for. `after_days` are the days of demand
-- that come before it, counted from the end of the day of the shop's latest count.
-- model: global, stored
-- key: none
-- needs: src_stock_snapshot
with lists as (
    select organization_id, max(listed_at) as listed_at from stg_incoming
    group by organization_id
),

-- A delivery that names no shop goes to the first hub, or else to each shop by its share of demand.
shares as (
    select
        position_key, organization_id, variant_id, plan_day, lead_days,
        case
            when bool_or(shop_id = 'default') over product then (shop_id = 'default')::integer
            when min(hub_no) over product is not null
                then coalesce(hub_no = min(hub_no) over product, false)::integer
            else coalesce(daily_demand, 0) + 1e-9
        end as claim
    from int_stock_now
    window product as (partition by organization_id, variant_id)
),

listed as (
    select position_key, organization_id, plan_day, lead_days, quantity, expected_date, listed_at
    from stg_incoming
    inner join int_stock_now using (organization_id, variant_id, shop_id)
    where shop_id <> 'default'
    union all
    select
        position_key, organization_id, plan_day, lead_days, round(quantity * share, 4) as quantity,
        expected_date, listed_at
    from stg_incoming
    inner join (
        select *, claim / sum(claim) over (partition by organization_id, variant_id) as share
        from shares
    ) as by_share using (organization_id, variant_id)
    where shop_id = 'default'
)

select
    position_key, organization_id, quantity, expected_date,
    if(expected_date < plan_day, 'overdue', 'listed') as delivery_kind,
    if(expected_date < plan_day, lead_days, greatest(expected_date - plan_day - 1, 0)) as after_days
from listed
-- What was due before a count that is newer than its list is in that count.
where quantity > 0 and (expected_date > plan_day or listed_at::date >= plan_day)
union all by name
select
    position_key, organization_id, on_order_qty as quantity, 'undated' as delivery_kind,
    lead_days as after_days
from int_stock_now
anti join lists using (organization_id)
-- Of a position that later counts lack, it has come in by now.
where on_order_qty > 0 and plan_day - last_counted_on <= lead_days
union all by name
select
    position_key, organization_id, quantity, expected_date, order_no, 'marked' as delivery_kind,
    counted_on = plan_day as is_planned_from_this_count,
    -- However old the count is, it is no later than another order would be.
    least(expected_date - plan_day, lead_days) as after_days
from marked_orders
inner join int_stock_now using (organization_id, variant_id, shop_id)
left join lists using (organization_id)
where (expected_date > plan_day or counted_on = plan_day) and (listed_at > marked_at) is not true
