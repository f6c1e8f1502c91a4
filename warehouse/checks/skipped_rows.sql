-- warning: Rows were skipped as bad, and are in no figure
select
    printf('%s (%.1f%% of its rows)', file, pct(skipped_rows, stored_rows + skipped_rows))
        as example,
    unnest(range(skipped_rows)) as skipped_row
from imports
