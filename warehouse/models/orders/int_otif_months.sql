-- One row per client and month with orders due: whether OTIF covers them. Where in full is mostly
-- unknown, the late orders alone would drag it towards 0%. It has the client's Now too, which
-- spares every report a join.
-- model: global, stored
-- key: client_key, due_month
-- needs: src_order_keys
with months as (
    select
        client_key,
        client_id,
        due_month,
        count(coalesce(is_in_full, otif_flag)) filter (outcome = 'on_time')
        >= nullif(count(*) filter (outcome = 'on_time'), 0) / 2 as is_mostly_known,
        coalesce(bool_or(has_in_full_columns), false) as has_in_full_columns
    from int_order_verdicts
    group by client_key, client_id, due_month
)

-- A month with no on-time order follows the one before, and the first its files' columns.
select
    client_key,
    months.client_id,
    due_month,
    now_at::date as now_day,
    coalesce(
        last_value(is_mostly_known ignore nulls) over up_to_here,
        first_value(has_in_full_columns) over up_to_here
    ) as is_covered
from months
inner join int_client_now using (client_key)
window up_to_here as (partition by client_key order by due_month)
order by client_key, due_month
