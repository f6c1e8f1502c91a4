-- One row per order and code. An order's own cell counts only if it has no rows of codes.
with listed as (
    select
        order_key,
        client_id,
        upper(code) as code,
        discount_amount
    from src_order_discount_codes
    inner join int_order_keys using (company_id, order_id)
    where is_in_orders
),

in_cells as (
    select
        order_key,
        client_id,
        upper(trim(unnest(string_split(discount_code, ',')))) as code
    from int_order_fields
    anti join listed using (order_key)
    where discount_code is not null
)

select * from listed
union all by name
select distinct * from in_cells
where code <> ''
