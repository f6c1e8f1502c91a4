-- One row per position and delivery that it is waiting for. `after_days` are the days of demand
-- that come before it, counted from the end of the day of the shop's latest count.
-- model: global, stored
-- key: none
-- needs: src_stock_snapshot
with lists as (
    select organization_id, max(listed_at) as listed_at from stg_incoming
    group by organization_id
),

placed as (
    select * from int_placed_stock
    where standing not in ('in_count', 'untold')
),

by_inbound as (
    select
        position_key,
        bool_or(source <> 'receipt') as has_open_line,
        sum(units) as received_since
    from placed
    where source <> 'list'
    group by position_key
),

-- An inbound line that has appeared since an order was marked is that order.
marked as (
    select * from marked_orders
    where not exists (
        select 1 from int_inbound_lines as lines
        where
            lines.organization_id = marked_orders.organization_id
            and lines.variant_id = marked_orders.variant_id
            and lines.first_added_at > marked_orders.marked_at
            and (lines.ordered_on < marked_orders.counted_on) is not true
            and (lines.state = 'open' or lines.received_on >= marked_orders.counted_on)
    )
)

select
    position_key, organization_id, units as quantity, expected_date, po_id, ordered_from,
    case
        when standing <> 'due' then standing
        else if(source = 'list', 'listed', 'inbound')
    end as delivery_kind,
    greatest(
        due_on - plan_day - 1, if(standing = 'overdue' or due_on is null, lead_days, 0)
    ) as after_days
from placed
where units > 0 and standing <> 'given_up'
union all by name
select
    position_key, organization_id, 'undated' as delivery_kind, lead_days as after_days,
    on_order_qty - coalesce(received_since, 0) as quantity
from int_stock_now
anti join lists using (organization_id)
left join by_inbound using (position_key)
-- Of a position that later counts lack, it has come in by now.
where quantity > 0 and has_open_line is not true and plan_day - last_counted_on <= lead_days
union all by name
select
    position_key, organization_id, quantity, expected_date, order_no, 'marked' as delivery_kind,
    counted_on = plan_day as is_planned_from_this_count,
    -- However old the count is, it is no later than another order would be.
    least(expected_date - plan_day, lead_days) as after_days
from marked
inner join int_stock_now using (organization_id, variant_id, shop_id)
left join lists using (organization_id)
where (expected_date > plan_day or counted_on = plan_day) and (listed_at > marked_at) is not true
