-- The rows from each first page ($1) up to each end page ($2).
unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY qs_pieces (qs_first, qs_end, qs_piece),
LATERAL (SELECT * FROM {table}
         WHERE ctid >= format('(%s,0)', qs_first)::tid AND ctid < format('(%s,0)', qs_end)::tid OFFSET 0) AS {alias}
