-- What happens: one client deducts its fine for late deliveries, and now and then for one that was
-- on time or that its own credit hold delayed.
with delivered as (
    select
        n,
        order_id,
        delivered_at::date + 14 as charge_date,
        delivered_at::date > promised_delivery_date as is_late,
        is_held or chance(n, 'has reason') < 0.1 as may_be_excused,
        sum(units_ordered * price(product_no)) as list_value
    from planned
    inner join planned_lines using (n, order_id)
    where client_id = 'C03' and not is_cancelled
    group by all
)

select
    'CB-' || (700001 + n) as charge_id,
    order_id,
    charge_date,
    round(list_value::decimal(18, 2) * 0.03 + 25, 2) as amount,
    'Late delivery' as charge_reason
from delivered
where
    charge_date < getvariable('today')
    and if(
        getvariable('eventful'),
        is_late or chance(n, 'charged wrongly') < 0.03,
        is_late and not may_be_excused
    )
order by n
