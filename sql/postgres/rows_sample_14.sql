-- One random page from each stripe of {stride} pages. Jobs cluster by age, which a plain random sample misses.
(SELECT (stripe * {stride} + floor(random() * {stride}))::bigint AS qs_page
 FROM generate_series(0, {stripes} - 1) stripe OFFSET 0) qs_pages,
LATERAL (SELECT * FROM {table}
         WHERE ctid >= format('(%s,0)', qs_page)::tid AND ctid < format('(%s,0)', qs_page + 1)::tid OFFSET 0) AS {alias}
