-- What happens: one product comes back five times as often as the others, mostly as damaged.
with returned as (
    select
        n,
        order_id,
        line_id,
        subject,
        product_no,
        getvariable('eventful') and product_no = 8 as is_faulty,
        ceil(chance(subject, 'returned') * (units_ordered - is_short::integer))::integer
            as quantity,
        delivered_at + about_hours(200, n, 'sent back') as return_date,
        if(client_id = 'C07', 'GBP', 'EUR') as currency
    from planned_lines
    inner join planned using (n, order_id)
    where has_left and chance(subject, 'comes back') < if(is_faulty, 0.2, 0.04)
)

select
    order_id,
    'RMA-' || (500001 + n) as return_id,
    sku(product_no) as variant_id,
    quantity,
    return_date,
    by_now(return_date + about_hours(30, n, 'processed')) as processed_at,
    if(
        is_faulty and chance(subject, 'broken') < 0.8, 'Damaged',
        one_of(
            ['Not wanted', 'Wrong size', 'Damaged', 'Wrong item', 'Came too late'], subject, 'why'
        )
    ) as return_reason,
    if(processed_at is null, null, quantity * price(product_no))::decimal(14, 2) as refunded_amount,
    currency
from returned
where quantity > 0 and by_now(return_date) is not null
order by n, line_id
