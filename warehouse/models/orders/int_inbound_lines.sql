-- One row per inbound line, or order without lines. It is made by the inbound build, and is all
-- that the stock models know of it. A line's client is its organization, and its site is its shop.
-- Its `state` is open, finished, cancelled, or unknown where no file would tell of its arrival.
-- model: global, stored
-- key: order_key, line_key
-- needs: src_inbound
with gathered as (
    select
        stages.order_key,
        lines.line_key,
        if(stages.client_id = 'unknown', 'default', stages.client_id) as organization_id,
        lines.variant_id,
        coalesce(orders.site_id, 'default') as shop_id,
        numbers.order_id as po_id,
        nullif(numbers.supplier_id, 'unknown') as supplier_id,
        stages.placed_at::date as ordered_on,
        coalesce(own.delivery_promise, verdicts.promised_delivery_date)::date as due_on,
        coalesce(lines.delivered_date, stages.delivered_at)::date as received_on,
        lines.units_ordered,
        lines.units_picked,
        lines.has_picked_column,
        greatest(stages.status_stage_no, lines.status_stage_no, status_stage(item_meaning))
            as stage_no,
        says_open(item_meaning) or says_open(orders.status_meaning) or lines.is_open
        or orders.is_in_open_list or stage_no = stage_number('shipped') as is_said_to_come,
        case
            when stages.is_cancelled or lines.is_cancelled then 'cancelled'
            when
                stage_no >= stage_number('delivered')
                or coalesce(finished_lines.listed_until, finished_orders.listed_until) is not null
                then 'finished'
            when is_said_to_come or own.delivery_outcome = 'pending' then 'open'
            when received_on is not null then 'finished'
            when
                coalesce(own.delivery_outcome, verdicts.outcome) = 'pending'
                or stages.is_delivery_recorded
                or (lines.has_picked_column and coalesce(lines.units_picked, 0) = 0)
                then 'open'
            else 'unknown'
        end as state,
        now_at::date as now_day,
        added.first_added_at,
        added.last_added_at
    from int_order_stages as stages
    inner join stg_order_keys as numbers on stages.order_key = numbers.order_key
    inner join stg_orders as orders on stages.order_key = orders.order_key
    inner join stg_inbound_orders as added on stages.order_key = added.order_key
    inner join int_order_verdicts as verdicts on stages.order_key = verdicts.order_key
    inner join int_client_now on stages.client_key = int_client_now.client_key
    left join stg_lines as lines on stages.order_key = lines.order_key
    left join int_line_outcomes as own on lines.line_key = own.line_key
    left join int_finished_orders as finished_orders on stages.order_key = finished_orders.order_key
    left join int_finished_items as finished_lines
        on lines.order_key = finished_lines.order_key and lines.line_id = finished_lines.line_id
    where (stages.needs_shipping or stages.is_cancelled) and lines.needs_shipping is not false
),

counted as (
    select
        * exclude (units_picked, has_picked_column, stage_no, is_said_to_come),
        case
            when units_picked is not null then greatest(units_picked, 0)
            when state = 'cancelled' or (state = 'open' and has_picked_column) then 0
            when state = 'finished' or received_on is not null then units_ordered
            else 0
        end as units_received,
        if(state in ('open', 'unknown'), units_short(units_ordered, units_received), 0)
            as units_to_come
    from gathered
)

select
    counted.* exclude (last_added_at),
    -- The single receipts are those of a product, so its first line has them all.
    case
        when (abs(parts.units - sum(units_received) over product) < 0.01) is not true
            then [struct_pack(received_on, units := units_received)]
        when line_key = min(line_key) over product then parts.receipts
    end as receipts,
    greatest(now_day, max(last_added_at::date) over (partition by organization_id)) as known_on
from counted
left join stg_inbound_parts as parts using (order_key, variant_id)
window product as (partition by order_key, variant_id)
order by order_key, line_key
