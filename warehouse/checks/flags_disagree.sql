-- warning: The file's own on-time, in-full or OTIF flag disagrees with dates or quantities
-- needs: src_order_keys
select 'order ' || order_id as example
from mart_service
inner join stg_order_keys using (order_key)
inner join mart_client_terms as terms on mart_service.terms_key = terms.terms_key
where
    outcome <> 'cancelled'
    -- Other terms than the plain ones are meant to give another verdict than the file's.
    and promise = 'latest' and grace_days = 0 and early_days is null and short_pct = 0
    and (
        on_time_flag <> is_on_time
        or (on_time_flag and outcome = 'overdue')
        or in_full_flag <> in_full_by_quantities
        or otif_flag <> is_otif
    )
