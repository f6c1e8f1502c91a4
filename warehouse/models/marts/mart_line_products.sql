-- One row per client and product on its lines: the client's own product, or else that of `default`.
-- model: global, stored
-- key: client_id, variant_id
-- needs: src_order_lines or src_receipts
select
    ordered.client_id,
    ordered.variant_id,
    products.product_name,
    products.category_id,
    products.brand_id,
    products.supplier_id,
    columns('^kept_')
from (select distinct client_id, variant_id from stg_partition_products) as ordered
inner join stg_products as products
    on
        ordered.variant_id = products.variant_id
        and products.organization_id in (ordered.client_id, 'default')
qualify row_number() over (
    partition by ordered.client_id, ordered.variant_id
    -- What only a stock list says of a product must not hide what a list of products does.
    order by products.is_listed desc, products.organization_id = 'default'
) = 1
