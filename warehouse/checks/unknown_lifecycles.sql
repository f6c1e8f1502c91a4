-- warning: Some events have a lifecycle word that is not known, and count as completed
-- model: per order
-- needs: src_order_events
select lifecycle as example
from src_order_events
where
    transition(lifecycle) = 'complete'
    and plain(lifecycle) not in (
        'complete', 'completed', 'end', 'ended', 'finish', 'finished', 'done'
    )
