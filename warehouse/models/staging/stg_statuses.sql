-- One row per status that an order or a line has, and what it means there.
-- model: per partition, stored
-- key: none
-- needs: stg_spellings
with used as (
    select order_status as spelling, status_meaning from src_orders
    union
    select order_status as spelling, status_meaning from src_order_lines
)

select
    spelling,
    coalesce(status_meaning, stg_words.meaning) as meaning
from used
inner join stg_words using (spelling)
order by all
