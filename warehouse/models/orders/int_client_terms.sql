-- One row per client, supplier, order type and service that has orders: the first terms that fit,
-- or else the usual ones.
-- model: per partition, stored
-- key: terms_key
-- needs: src_order_keys
with fitted as (
    select
        parties.terms_key,
        parties.client_id,
        min(set_terms.terms_no) as terms_no
    from (
        select distinct terms_key, client_id, supplier_id, type_word, service_word
        from stg_order_keys
    ) as parties
    left join set_terms
        on
            coalesce(set_terms.client_id, parties.client_id) = parties.client_id
            and coalesce(set_terms.supplier_id, parties.supplier_id) = parties.supplier_id
            and coalesce(lower(set_terms.order_type), parties.type_word) = parties.type_word
            and coalesce(lower(set_terms.service_level), parties.service_word)
            = parties.service_word
    group by all
)

select
    terms_key,
    fitted.client_id,
    terms_no,
    set_terms.order_type as for_order_type,
    set_terms.service_level as for_service_level,
    coalesce(set_terms.on_time_basis, set_service.on_time_basis) as on_time_basis,
    coalesce(set_terms.promise, 'latest') as promise,
    coalesce(set_terms.grace_days, 0) as grace_days,
    set_terms.early_days,
    coalesce(set_terms.short_pct, 0) as short_pct
from fitted
left join set_terms using (terms_no)
cross join set_service
order by terms_key
