-- One row per order in `orders`: its outcome, and the facts that service figures add up.
with judged as materialized (
    select
        *,
        date_trunc('month', due_date) as due_month
    from int_judged_orders
),

-- Where in full is mostly unknown, the late orders alone would drag OTIF towards 0%.
months as (
    select
        client_key,
        due_month,
        count(coalesce(is_complete, otif_flag)) filter (outcome = 'on_time')
        >= nullif(count(*) filter (outcome = 'on_time'), 0) / 2 as is_mostly_known,
        bool_or(has_in_full_columns) as has_in_full_columns
    from judged
    group by client_key, due_month
),

-- A month with no on-time order follows the one before, and the first its files' columns.
covered_months as (
    select
        client_key,
        due_month,
        coalesce(
            last_value(is_mostly_known ignore nulls) over up_to_here,
            first_value(has_in_full_columns) over up_to_here
        ) as is_covered
    from months
    window up_to_here as (partition by client_key order by due_month)
)

select
    order_key, client_id, judged.client_key, order_date, promised_date, promised_delivery_date,
    ship_date, delivered_date, cycle_time_hrs, order_status, order_value, currency, refunded_amount,
    discount_amount,
    ship_outcome, delivery_outcome, outcome, promise_basis, due_date, days_late, is_promise_moved,
    next_promise_at, total_lines, checked_lines, accurate_lines, timed_lines, pick_time_sec, units,
    quantity_lines, full_lines, units_ordered, units_short,
    case outcome when 'on_time' then true when 'late' then false end as is_on_time,
    is_complete as is_in_full,
    case
        when not is_covered then null
        when outcome = 'on_time' then coalesce(is_complete, otif_flag)
        when outcome in ('late', 'overdue') then false
    end as is_otif,
    -- With no quantity sent at all, empty cells are a shortfall only where the flag says so too.
    coalesce(
        is_complete is not null and (units is not null or (has_picked_column and not is_complete)),
        false
    ) as counts_for_fill,
    coalesce(
        on_time_flag <> is_on_time or (on_time_flag and outcome = 'overdue')
        or in_full_flag <> by_quantities or otif_flag <> is_otif,
        false
    ) and outcome <> 'cancelled' as disagrees_with_flags
from judged
inner join covered_months
    on
        judged.client_key = covered_months.client_key
        and judged.due_month is not distinct from covered_months.due_month
