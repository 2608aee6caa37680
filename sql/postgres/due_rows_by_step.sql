-- The same where the index leads with a priority: one descent finds each of its values.
WITH RECURSIVE qs_steps (qs_step) AS (
    (SELECT {step} FROM {table} WHERE {indexed} ORDER BY 1 LIMIT 1)
    UNION ALL
    SELECT (SELECT {step} FROM {table} WHERE {indexed} AND {step} > qs_step ORDER BY 1 LIMIT 1)
    FROM qs_steps WHERE qs_step IS NOT NULL
)
SELECT at_step.* FROM qs_steps, LATERAL ({at_step}
) at_step
UNION ALL ({without_step}
)
LIMIT {limit}
