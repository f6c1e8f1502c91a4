-- What to mark down.
select * from selected
where markdown_qty > 0
