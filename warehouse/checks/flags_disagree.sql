-- warning: The file's own on-time, in-full or OTIF flag disagrees with dates or quantities
select 'order ' || order_id as example
from mart_service
inner join stg_order_keys using (order_key)
where
    outcome <> 'cancelled'
    and (
        on_time_flag <> is_on_time
        or (on_time_flag and outcome = 'overdue')
        or in_full_flag <> in_full_by_quantities
        or otif_flag <> is_otif
    )
