-- One row per thing that happened to a product's placed orders, numbered in turn. Its `kind` is
-- `placed`, a `count` with its rise, a `statement` of a line's total, or the `receipt` of an
-- inbound line with another number. Within a day, what the count already holds comes before it, and
-- an order that was planned from it after.
-- model: global, stored
-- key: organization_id, variant_id, step
-- needs: purchase_orders
with counts as (
    select organization_id, snapshot_date, max(updated_at) as added_at from int_counts
    group by organization_id, snapshot_date
),

dated_statements as (
    select
        statements.*, organization_id, unknown_until,
        greatest(unknown_until, coalesce(on_day, (
            select max(snapshot_date) from counts
            where counts.organization_id = lines.organization_id and added_at < stated_at
        ))) as step_day
    from int_purchase_statements as statements
    inner join stg_placed_lines as lines using (order_no, variant_id)
    where stated_at is not null and not (stated_by = 'user' and is_final)
),

steps as (
    select
        statements.organization_id, variant_id, step_day, order_no, stated_by, stated_at, is_repeat,
        'statement' as kind,
        total_qty as units,
        if(step_day = unknown_until or added_at < stated_at, 4, 1) as phase
    from dated_statements as statements
    left join counts
        on statements.organization_id = counts.organization_id and step_day = snapshot_date
    union all by name
    select
        organization_id, variant_id, ordered_on, first_added_at as stated_at,
        'receipt' as kind, 1 as phase, receipt.received_on as step_day, receipt.units
    from (select *, unnest(receipts) as receipt from int_inbound_lines) as inbound
    where
        receipt.units > 0
        and not exists (
            select 1 from stg_placed_lines as lines
            where is_number_of(inbound.po_id, order_no) and inbound.variant_id = lines.variant_id
        )
    union all by name
    select
        organization_id, variant_id, leeway,
        'count' as kind, 2 as phase, snapshot_date as step_day, rise as units
    from int_stock_rises
    union all by name
    select
        organization_id, variant_id, order_no,
        'placed' as kind, 3 as phase, unknown_until as step_day, ahead_qty as units
    from stg_placed_lines
),

-- A list that repeats itself matters only after a rise, which it may show to be another order's.
numbered as (
    select
        *,
        row_number() over (
            partition by organization_id, variant_id
            order by step_day asc, phase asc, stated_at asc, is_repeat desc, order_no asc, units asc
        ) as place
    from steps
    where step_day is not null
    qualify
        is_repeat is not true
        or bool_or(kind = 'count' and units > 0)
            over (partition by organization_id, variant_id, step_day)
),

-- Most counts show no rise, and only the first after something else can change anything.
telling as (
    select * from numbered
    window in_turn as (partition by organization_id, variant_id order by place)
    qualify
        bool_or(kind = 'placed') over in_turn
        and (kind <> 'count' or units > 0 or lag(kind <> 'count' or units > 0) over in_turn)
)

select
    * exclude (phase, place, is_repeat),
    row_number() over (partition by organization_id, variant_id order by place) as step
from telling
