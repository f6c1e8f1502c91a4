-- One row per placed line and list of incoming stock that has its number, and one for the list that
-- first lacks it: the units that have come by that list. It `is_repeat` if they are no more than
-- by the list before.
-- model: global, view
-- key: order_no, variant_id, stated_at
with lists as (
    select * from stg_incoming_lists
    where not is_current
),

next_lists as (
    select
        organization_id, listed_at,
        lead(listed_at) over (partition by organization_id order by listed_at) as next_listed_at
    from (select distinct organization_id, listed_at from lists) as times
),

listed as (
    select
        order_no, lines.organization_id, lines.variant_id, units_ordered, listed_at,
        sum(quantity) as open_qty,
        sum(received_qty) as received,
        bool_and(is_finished) as has_finished,
        bool_and(is_cancelled or is_finished) as has_ended
    from stg_placed_lines as lines
    inner join lists
        on
            lines.organization_id = lists.organization_id and lines.variant_id = lists.variant_id
            and is_number_of(lists.po_id, order_no)
    group by order_no, lines.organization_id, lines.variant_id, units_ordered, listed_at
),

totals as (
    select
        *,
        listed_at = max(listed_at) over same_line as is_last,
        case
            when has_finished and received = 0 then units_ordered
            when has_ended then received
            -- Some lists show only what is outstanding.
            else greatest(received, max(open_qty + received) over in_turn - open_qty)
        end as total_qty
    from listed
    window
        same_line as (partition by order_no, variant_id),
        in_turn as (same_line order by listed_at)
)

select
    order_no, variant_id, total_qty,
    listed_at as stated_at,
    has_ended and is_last as is_final,
    total_qty <= lag(total_qty, 1, 0) over (partition by order_no, variant_id order by listed_at)
        as is_repeat
from totals
union all by name
-- A list of open orders leaves out what has come.
select
    order_no, variant_id,
    units_ordered as total_qty, next_listed_at as stated_at, false as is_final, false as is_repeat
from totals
inner join next_lists using (organization_id, listed_at)
where is_last and next_listed_at is not null and not has_ended
