-- One row per client with orders: the first terms that fit it, or else the usual ones.
-- model: per partition, stored
-- key: client_id
-- needs: src_order_keys
with fitted as (
    select
        clients.client_id,
        min(set_terms.terms_no) as terms_no
    from stg_partition_clients as clients
    left join set_terms on coalesce(set_terms.client_id, clients.client_id) = clients.client_id
    group by all
)

select
    fitted.client_id,
    terms_no,
    coalesce(set_terms.on_time_basis, set_service.on_time_basis) as on_time_basis,
    coalesce(set_terms.promise, 'latest') as promise,
    coalesce(set_terms.grace_days, 0) as grace_days,
    set_terms.early_days,
    coalesce(set_terms.short_pct, 0) as short_pct
from fitted
left join set_terms using (terms_no)
cross join set_service
order by fitted.client_id
