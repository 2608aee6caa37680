-- 13 cannot scan a range of pages, so every place on a page is named, with P for the page.
(SELECT qs_row.* FROM generate_series({first}, {end} - 1) qs_page,
 LATERAL (SELECT *, ctid FROM ONLY {partition} WHERE ctid = ANY (replace({places}, 'P', qs_page::text)::tid[]) OFFSET 0) qs_row
 OFFSET 0) AS {alias}
