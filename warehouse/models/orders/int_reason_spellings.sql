-- One row per client and reason of a file or rule: the one spelling in which it is shown.
-- model: global, stored
-- key: client_id, reason_word
-- needs: src_order_keys
select
    client_id,
    lower(given_reason) as reason_word,
    max(given_reason) as spelling
from (
    select distinct client_id, coalesce(file_reason, rule_reason) as given_reason from int_misses
) as given
where given_reason is not null
group by all
order by all
