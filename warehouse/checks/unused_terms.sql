-- warning: Some terms apply to nobody, as no order has their ids or earlier terms fit first
-- needs: set_terms
with named as (
    select
        terms_no,
        nullif(concat_ws(' and ', client_id, supplier_id, order_type, service_level), '') as whose
    from set_terms
)

select coalesce('those for ' || whose, 'entry ' || terms_no) as example
from named
anti join int_client_terms using (terms_no)
where whose is not null or terms_no > (
    select min(terms_no) from named
    where whose is null
)
