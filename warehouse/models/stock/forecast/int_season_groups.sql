-- One row per position whose organization has over a year of sales: the positions that it shares a
-- season with, which are those of its category or, without one, of its product.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
select
    position_key,
    organization_id,
    dense_rank() over (
        order by organization_id, category_id, if(category_id is null, variant_id, null)
    )::integer as group_no
from int_positions
inner join int_sales_spans using (organization_id)
left join stg_products using (organization_id, variant_id)
where end_day - first_day + 1 >= 53 * 7
