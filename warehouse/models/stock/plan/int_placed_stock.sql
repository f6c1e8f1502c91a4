-- One row per announced quantity and position that it is for, with how it stands at that shop's
-- latest count: due, overdue, received since, in_count, given_up, or untold if no file says whether
-- it came. `due_on` is its date or, without one, the lead time after it was ordered.
-- model: global, view
-- key: none
with claims as (
    -- A delivery that names no shop goes to the first hub, or else to each by its share of demand.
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

shares as (
    select position_key, organization_id, variant_id, shop_id, plan_day, lead_days, 1 as share
    from int_stock_now
    where shop_id <> 'default'
    union all by name
    select
        * exclude (claim),
        'default' as shop_id,
        claim / sum(claim) over (partition by organization_id, variant_id) as share
    from claims
)

select
    position_key, organization_id, variant_id, po_id, source, expected_date, plan_day, lead_days,
    supplier_id as ordered_from,
    if(shop_id = 'default', round(quantity * share, 4), quantity) as units,
    coalesce(expected_date, ordered_on + ceil(lead_days)::integer) as due_on,
    greatest(plan_day, now_day) - due_on as days_overdue,
    case
        when source = 'receipt' then if(expected_date > plan_day, 'received', 'in_count')
        -- What was due before a count that is newer than its file is in that count.
        when due_on <= plan_day and known_on < plan_day then 'in_count'
        when source = 'unknown' then if(due_on > plan_day, 'due', 'untold')
        when source = 'open' and days_overdue > 90 then 'given_up'
        when days_overdue > 0 then 'overdue'
        else 'due'
    end as standing
from int_announced_stock
inner join shares using (organization_id, variant_id, shop_id)
