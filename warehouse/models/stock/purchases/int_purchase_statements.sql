-- One row per time that a user, or a file with the order's number, says how many units of a placed
-- line have come in all. With `is_final`, no more will. A list has no day of arrival.
-- model: global, stored
-- key: none
-- needs: purchase_orders
with by_hand as (
    select
        order_no, variant_id, total_qty, on_day,
        changed_at as stated_at,
        change_kind = 'cancelled' as is_final,
        if(change_kind = 'assumed', 'assumed', 'user') as stated_by
    from purchase_changes
    window
        later as (
            partition by order_no, variant_id order by change_no
            rows between 1 following and unbounded following
        )
    -- A correction may go back before the day that it corrects.
    qualify is_final or (on_day >= min(on_day) filter (not is_final) over later) is not true
),

inbound as (
    select order_no, lines.variant_id, state, units_received, receipts, first_added_at
    from stg_placed_lines as lines
    inner join int_inbound_lines as inbound
        on
            lines.organization_id = inbound.organization_id
            and lines.variant_id = inbound.variant_id and is_number_of(inbound.po_id, order_no)
),

by_inbound as (
    select
        order_no, variant_id,
        sum(receipt.units) over (partition by order_no, variant_id order by receipt.received_on)
            as total_qty,
        false as is_final,
        receipt.received_on as on_day,
        if(on_day is null, first_added_at, '-infinity') as stated_at
    from (select *, unnest(receipts) as receipt from inbound) as parts
    union all by name
    select order_no, variant_id, sum(units_received) as total_qty, true as is_final
    from inbound
    group by order_no, variant_id
    having bool_and(state in ('finished', 'cancelled'))
)

select * from by_hand
union all by name
select *, 'list' as stated_by from int_list_statements
union all by name
select *, 'inbound' as stated_by from by_inbound
