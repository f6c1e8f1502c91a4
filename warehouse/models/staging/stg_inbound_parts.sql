-- One row per inbound order and product of which the single receipts are known. A line itself has
-- only their sum, and the day of the last.
-- model: per order, stored
-- key: order_key, variant_id
-- needs: src_inbound
with parts as (
    select company_id, order_id, variant_id, arrived_at::date as received_on, units_picked as units
    from stg_receipts
    union all
    select company_id, order_id, variant_id, part.sent_at::date as received_on, part.units
    from (
        select company_id, order_id, variant_id, unnest(deliveries) as part from src_order_lines
        -- Otherwise their times are those at which they left the supplier.
        where ship_date is null
    ) as split_lines
)

select
    order_key,
    client_id,
    variant_id,
    sum(units) as units,
    list(struct_pack(received_on, units) order by received_on, units) as receipts
from parts
inner join stg_order_keys using (company_id, order_id)
where variant_id is not null and received_on is not null
group by order_key, client_id, variant_id
