-- 13 cannot scan a range of pages, so every place on a page is named: $3 is that list, with P for the page.
unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY qs_pieces (qs_first, qs_end, qs_piece),
generate_series(qs_first, qs_end - 1) qs_page,
LATERAL (SELECT *, ctid AS qs_place FROM {table} WHERE ctid = ANY (replace($3, 'P', qs_page::text)::tid[]) OFFSET 0) AS {alias}
