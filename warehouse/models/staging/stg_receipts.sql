-- One row per receipt that is not cancelled, as written. `matched_to` names the lines that it is
-- for: the one with its number, those with its product, all of its order's, or a line of its own.
-- model: per order, stored
-- key: arrival
-- needs: src_receipts
with ordered as (
    select
        company_id,
        order_id,
        list(variant_id) as products,
        list((line_id, variant_id)) as numbered,
        count(variant_id) > 0 as has_products
    from src_order_lines
    group by company_id, order_id
),

receipts as (
    select * from src_receipts
    where
        cancelled_at is null and status_meaning is distinct from 'cancelled' and not exists (
            select 1 from set_stage_words
            where
                meaning = 'cancelled'
                and (plain(order_status) like pattern or plain(item_status) like pattern)
        )
)

select
    receipts.*,
    instant(delivered_date) as arrived_at,
    case
        -- A receipt may number its own rows, so the product must agree too.
        when
            len([
                line for line in numbered
                if line[1] = line_id and coalesce(line[2] = variant_id, true)
            ]) > 0
            then 'line ' || line_id
        when list_contains(products, variant_id) then 'product ' || variant_id
        when products is not null and (variant_id is null or not has_products) then 'order'
        else 'own ' || to_json([line_id, variant_id, units_ordered::varchar])
    end as matched_to
from receipts
left join ordered using (company_id, order_id)
