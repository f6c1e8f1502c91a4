-- warning: More units came back than their order sent, so a return may be there twice
-- needs: src_returns
with returned as (
    select order_key, order_id, sum(quantity) as units_returned
    from stg_returns
    group by order_key, order_id
)

select 'order ' || order_id as example
from returned
inner join int_sent_units using (order_key)
group by order_key, order_id, units_returned
having units_returned > sum(units_sent)
