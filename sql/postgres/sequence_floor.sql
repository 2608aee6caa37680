-- The furthest id in a table, for a role that may not read its sequence. The sequence is at least there.
SELECT {furthest}({column}) AS value FROM {table}
