-- One row per user and message in the history that the settings give to the system.
-- model: per partition, stored
-- key: kind, marked
-- needs: src_order_events
select 'user' as kind, user_id as marked
from (select distinct user_id from stg_events) as users
semi join set_origin_words
    on kind = 'user' and like_escape(lower(user_id), like_pattern(pattern), '!')
union all
select 'message' as kind, message as marked
from (select distinct message from stg_events) as messages
semi join set_origin_words on kind = 'message' and plain(message) like pattern
order by all
