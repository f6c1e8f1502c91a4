-- One row per row of returns, as written. A return order that has no products of its own gets a row
-- for each line that a file of lines gives under its number.
-- model: global, view
-- key: arrival, line_no
with return_orders as (
    select company_id, order_id, min(arrival) as arrival
    from src_returns
    anti join stg_return_orders using (arrival)
    -- Where another client has an order of that number, the lines are that order's.
    anti join stg_order_keys using (company_id, order_id)
    where is_among_orders and variant_id is null and quantity is null
    group by company_id, order_id
),

its_lines as (
    select
        return_orders.arrival,
        variant_id,
        coalesce(units_ordered, units_picked) as units,
        coalesce(line_value, try_cast(units * unit_price as decimal(18, 6))) as amount,
        row_number() over (partition by return_orders.arrival order by lines.arrival) as line_no
    from return_orders
    inner join src_order_lines as lines using (company_id, order_id)
)

select
    returned.* replace (
        coalesce(returned.variant_id, its_lines.variant_id) as variant_id,
        coalesce(quantity, if(refunded_amount = 0, 0, units)) as quantity,
        coalesce(if(line_no > 1, 0 * refunded_amount, refunded_amount), amount) as refunded_amount
    ),
    coalesce(line_no, 1) as line_no
from src_returns as returned
left join its_lines using (arrival)
