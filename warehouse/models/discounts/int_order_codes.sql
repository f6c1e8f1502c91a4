-- One row per order and code. An order's own cell counts only if it has no rows of codes.
-- model: per order, stored
-- key: order_key, code
with listed as (
    select
        order_key,
        client_id,
        code,
        discount_amount
    from stg_order_codes
    inner join stg_order_keys using (company_id, order_id)
    where is_in_orders
),

in_cells as (
    select
        order_key,
        client_id,
        upper(trim(unnest(string_split(discount_code, ',')))) as code
    from stg_orders
    anti join listed using (order_key)
    where discount_code is not null
)

select * from listed
union all by name
select distinct * from in_cells
where code <> ''
