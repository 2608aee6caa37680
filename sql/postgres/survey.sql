-- Counts the rows of interest in some pieces of a table, by queue and piece.
SELECT queue, piece, count(*) AS jobs, {last_offset} AS last_offset, {figures}
FROM (SELECT coalesce({queue}::text, '') AS queue, {piece} AS piece, {place} AS place, {columns}
      FROM {rows} WHERE {of_interest} OFFSET 0) jobs
GROUP BY queue, piece LIMIT {row_limit}
