-- One row per company with events: whether any of their states means a stage.
-- model: per partition, stored
-- key: company_id
-- needs: src_order_events
select
    company_id,
    bool_or(has_matched_state) as has_matched_state
from int_order_events
inner join stg_order_keys using (order_key)
group by company_id
order by company_id
