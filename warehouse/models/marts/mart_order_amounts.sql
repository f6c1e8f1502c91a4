-- One row per order, amount of the user's own and currency. It is rounded here, and nowhere else.
-- model: per order, stored
-- key: order_key, amount, currency
-- needs: src_own_amounts
select
    orders.order_key,
    orders.client_id,
    orders.due_date,
    orders.outcome = 'cancelled' as is_cancelled,
    amounts.amount,
    currency_meant(amounts.written_currency, orders.currency) as currency,
    sum(amounts.amount_value)::decimal(18, 2) as amount_value
from stg_order_amounts as amounts
inner join stg_order_keys using (company_id, order_id)
inner join int_order_verdicts as orders using (order_key)
group by all
order by orders.order_key
