-- One row per client and supplier with inbound orders: the median lead time that is quoted for the
-- supplier's products. A product without a supplier is that of those from whom it was ordered.
-- model: global, stored
-- key: terms_key
-- needs: src_inbound
with parties as (
    select distinct
        terms_key,
        client_id,
        supplier_id,
        coalesce(listing.organization_id, 'default') as organization_id
    from stg_order_keys
    left join (select distinct organization_id from stg_products) as listing
        on client_id = listing.organization_id
),

quotes as (
    select terms_key, client_id, lead_time_days
    from parties
    inner join stg_products using (organization_id, supplier_id)
    union all
    select terms_key, client_id, lead_time_days
    from (select distinct terms_key, variant_id from stg_lines) as ordered
    inner join parties using (terms_key)
    inner join stg_products as products using (organization_id, variant_id)
    where products.supplier_id is null and parties.supplier_id <> 'unknown'
)

select
    terms_key,
    client_id,
    median(lead_time_days) as quoted_days
from quotes
group by terms_key, client_id
order by terms_key
