-- One row per kind of inbound order that terms can name: the median lead time that is quoted for
-- its supplier's products. A product without a supplier is that of those from whom it was ordered.
-- model: global, stored
-- key: terms_key
-- needs: src_inbound
with kinds as (
    select distinct terms_key, client_id, supplier_id from stg_order_keys
),

parties as (
    select distinct
        client_id,
        supplier_id,
        coalesce(listing.organization_id, 'default') as organization_id
    from kinds
    left join (select distinct organization_id from stg_products) as listing
        on client_id = listing.organization_id
),

ordered as (
    select distinct kinds.client_id, kinds.supplier_id, variant_id
    from stg_lines
    inner join kinds using (terms_key)
),

quotes as (
    select client_id, supplier_id, lead_time_days
    from parties
    inner join stg_products using (organization_id, supplier_id)
    union all
    select client_id, parties.supplier_id, lead_time_days
    from ordered
    inner join parties using (client_id, supplier_id)
    inner join stg_products as products using (organization_id, variant_id)
    where products.supplier_id is null and parties.supplier_id <> 'unknown'
)

select
    terms_key,
    client_id,
    median(lead_time_days) as quoted_days
from quotes
inner join kinds using (client_id, supplier_id)
group by terms_key, client_id
order by terms_key
