-- One row per order and deadline for something that is not done yet.
-- model: per order, stored
-- key: order_key, deadline
with undated as (
    select
        order_key,
        client_id,
        client_key,
        unnest([
            if(shipped_at is null, ship_deadline, null),
            if(delivered_at is null or is_awaited_until_due, delivery_deadline, null)
        ]) as deadline
    from int_deadlines
    where shipped_at is null or delivered_at is null or is_awaited_until_due
)

select distinct * from undated
where deadline is not null
