-- One row per announced quantity and position that it is for, with its status at that shop's latest
-- count. `due_on` is its date or, without one, the lead time after it was ordered. `after_days` are
-- the days of demand that come before it, counted from the end of the day of that count.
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
    quantity, ordered_on, added_at, known_on,
    supplier_id as ordered_from,
    shop_id <> 'default' as names_shop,
    if(names_shop, quantity, round(quantity * share, 4)) as units,
    received_qty * share as units_received,
    coalesce(expected_date, ordered_on + ceil(lead_days)::integer) as due_on,
    greatest(plan_day, now_day) - due_on as days_overdue,
    case
        when source in ('finished', 'cancelled') then 'closed'
        when source = 'receipt' then if(expected_date > plan_day, 'received', 'in_count')
        -- What was due before a count that is newer than its file is in that count.
        when due_on <= plan_day and known_on < plan_day then 'in_count'
        when source = 'unknown' then if(due_on > plan_day, 'due', 'unconfirmed')
        when source = 'open' and days_overdue > 90 then 'long_overdue'
        when days_overdue > 0 then 'overdue'
        else 'due'
    end as delivery_status,
    delivery_status in ('due', 'overdue', 'received') as is_on_order,
    greatest(
        due_on - plan_day - 1, if(delivery_status = 'overdue' or due_on is null, lead_days, 0)
    ) as after_days
from int_announced_stock
inner join shares using (organization_id, variant_id, shop_id)
-- The list knows more of an order than a file that records no arrivals does.
qualify
    source <> 'unknown'
    or not bool_or(source = 'list') over (partition by organization_id, variant_id, po_id)
