-- warning: Some terms apply to nobody, as no order has their ids or earlier terms fit first
-- needs: set_terms
select
    coalesce(
        'those for ' || nullif(concat_ws(' and ', client_id, supplier_id), ''), 'entry ' || terms_no
    ) as example
from set_terms
anti join int_client_terms using (terms_no)
where coalesce(client_id, supplier_id) is not null or terms_no > (
    select min(terms_no) from set_terms
    where coalesce(client_id, supplier_id) is null
)
