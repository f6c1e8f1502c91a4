-- One row per placed line: the units that it has received, found by replaying its product's steps.
-- `in_count` of them are in the latest count, and `by_counts` only a rise of the counts speaks for.
-- Order 0 stands for what the files had on order before, which is first in the queue. It also holds
-- the product's `balance`: rises that are not yet given to a line, less receipts not yet counted.
-- model: global, stored
-- key: order_no, variant_id
-- needs: purchase_orders
with recursive final_totals as (
    select order_no, variant_id, min(total_qty) as final_qty from int_purchase_statements
    where is_final
    group by order_no, variant_id
),

-- The recursion must read no file itself: without threads for reading, DuckDB would wait for ever.
steps as materialized (
    select * from int_purchase_steps
),

lines as materialized (
    select
        order_no, organization_id, variant_id, placed_at, counted_on,
        least(units_ordered, final_qty) as awaited,
        min(step) as first_step,
        max(step) as last_step
    from stg_placed_lines
    inner join steps using (order_no, organization_id, variant_id)
    left join final_totals using (order_no, variant_id)
    group by all
),

replay as (
    select distinct
        organization_id, variant_id,
        0::bigint as step, 0::bigint as order_no, 0::double as awaited, 0::double as received,
        0::double as in_count, 0::double as by_counts, null::date as last_day, 0::double as balance,
        true as goes_on
    from lines
    union all
    (
        with queue as (
            select * exclude (step), step + 1 as step from replay
            where goes_on
            union all by name
            select
                organization_id, variant_id, lines.order_no, lines.awaited, first_step as step,
                0 as received, 0 as in_count, 0 as by_counts
            from replay
            inner join lines using (organization_id, variant_id)
            where replay.order_no = 0 and first_step = step + 1
        ),

        waiting as (
            select
                queue.*, kind, units, stated_by, step_day, last_step,
                coalesce(leeway, 0) as leeway,
                coalesce(steps.order_no = queue.order_no, false) as is_named,
                max(balance) over product as old_balance,
                greatest(queue.awaited - received, 0) as open_qty,
                case
                    when not is_named or kind <> 'statement' then 0
                    when stated_by = 'user' then units - received
                    -- A file can take back only what the counts were taken to show.
                    else greatest(units - received, -by_counts)
                end as stated,
                -- An inbound line can be only for the orders that were placed before it appeared.
                not is_named and (
                    kind <> 'receipt' or queue.order_no = 0
                    or (placed_at < stated_at and (ordered_on < counted_on) is not true)
                ) as may_take
            from queue
            inner join steps using (organization_id, variant_id, step)
            left join lines
                on queue.order_no = lines.order_no and queue.variant_id = lines.variant_id
            window product as (partition by queue.organization_id, queue.variant_id)
        ),

        taken as (
            select
                *,
                case
                    when kind = 'receipt' then units
                    when stated_by <> 'user' and sum(stated) over product < 0
                        then greatest(old_balance, 0) - sum(stated) over product
                    when kind <> 'count' or units <= 0 then 0
                    when units + old_balance >= min(nullif(open_qty, 0)) over product / 2
                        then units + old_balance
                end + open_qty - sum(if(may_take, open_qty, 0)) over oldest_first as on_offer,
                case
                    when not may_take or (on_offer > 0) is not true then stated
                    else if(on_offer + leeway >= open_qty, open_qty, on_offer)
                end as gained
            from waiting
            window
                product as (partition by organization_id, variant_id),
                oldest_first as (product order by kind = 'receipt' and order_no = 0, order_no)
        )

        select
            organization_id, variant_id, step, order_no,
            if(kind = 'placed' and order_no = 0, received + units, awaited) as new_awaited,
            round(received + gained, 3) as new_received,
            case
                when kind = 'count' or (is_named and stated_by = 'assumed') then new_received
                when kind = 'statement' and not is_named then in_count + gained
                else least(new_received, in_count + greatest(least(gained, old_balance), 0))
            end as new_in_count,
            case
                when kind = 'receipt' then by_counts
                when is_named then greatest(least(by_counts, new_received - units), 0)
                else by_counts + gained
            end as new_by_counts,
            if(gained > 0, step_day, last_day) as new_last_day,
            case
                when order_no > 0 then null
                when kind = 'count' then greatest(old_balance + units - sum(gained) over product, 0)
                when kind = 'receipt' then old_balance - units
                when stated_by = 'user' then old_balance - sum(greatest(gained, 0)) over product
                when kind = 'statement' then old_balance - sum(gained) over product
                -- A rise from a time when nothing was on order is no delivery.
                when sum(if(is_named, 0, open_qty)) over product = 0 then least(old_balance, 0)
                else old_balance
            end as new_balance,
            order_no = 0 or new_in_count < greatest(new_awaited, new_received) or last_step > step
                as new_goes_on
        from taken
        window product as (partition by organization_id, variant_id)
    )
)

select * exclude (step, balance, goes_on) from replay
where order_no > 0
qualify step = max(step) over (partition by order_no, variant_id)
