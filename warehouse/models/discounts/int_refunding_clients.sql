-- One row per client whose files tell of refunds, so that an order without one had none.
-- model: global, stored
-- key: client_id
-- needs: src_orders.refunded_amount or src_returns
select client_id from stg_orders
where refunded_amount is not null
union distinct
select client_id from stg_returns
where refunded_amount is not null
order by client_id
