-- The sequences that give ids to the tables in $2, which belong to the queue tables in $1, and to the tables beside
-- those: the ones whose names begin with the same word, or all of a small schema. Each comes with the narrowest column
-- that takes its values, by default or through a foreign key.
WITH known AS (
    SELECT root, oid FROM unnest($1::oid[], $2::oid[]) k(root, oid)
), families AS MATERIALIZED (
    SELECT relnamespace, split_part(ltrim(relname, '_'), '_', 1) AS prefix, min(oid) AS root
    FROM pg_class WHERE oid = ANY ($1::oid[]) GROUP BY 1, 2
), neighbours AS (
    SELECT oid, relnamespace, split_part(ltrim(relname, '_'), '_', 1) AS prefix,
           count(*) OVER (PARTITION BY relnamespace) <= 20 AND relnamespace::regnamespace::text <> 'public' AS in_own_schema
    FROM pg_class
    WHERE relkind IN ('r', 'p') AND NOT relispartition AND relnamespace IN (SELECT relnamespace FROM families)
), tables AS MATERIALIZED (
    SELECT DISTINCT ON (oid) oid, root
    FROM (SELECT oid, root, 0 AS distance FROM known
          UNION ALL
          SELECT n.oid, f.root, 1 FROM neighbours n
          JOIN families f ON f.relnamespace = n.relnamespace AND (f.prefix = n.prefix OR n.in_own_schema)) found
    ORDER BY oid, distance, root
), fed AS MATERIALIZED (
    SELECT t.root, t.oid AS relation, s.attnum, s.sequence
    FROM tables t,
    LATERAL (SELECT d.refobjsubid::smallint AS attnum, d.objid AS sequence FROM pg_depend d
             WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = t.oid AND d.refobjsubid > 0
               AND d.classid = 'pg_class'::regclass AND d.deptype = 'i'
             UNION ALL
             SELECT a.adnum, d.refobjid FROM pg_attrdef a,
             LATERAL (SELECT refobjid FROM pg_depend WHERE classid = 'pg_attrdef'::regclass AND objid = a.oid
                        AND refclassid = 'pg_class'::regclass AND refobjid <> t.oid OFFSET 0) d
             WHERE a.adrelid = t.oid OFFSET 0) s
), takers AS (
    SELECT f.*, f.relation AS taker, f.attnum AS taker_attnum FROM fed f
    UNION ALL
    SELECT f.*, k.conrelid, k.conkey[array_position(k.confkey, f.attnum)]
    FROM fed f JOIN pg_constraint k ON k.contype = 'f' AND k.confrelid = f.relation AND f.attnum = ANY (k.confkey)
)
SELECT DISTINCT ON (s.seqrelid)
       s.seqrelid AS oid, t.root, format('%s.%I', q.relnamespace::regnamespace, q.relname) AS name,
       s.seqincrement < 0 AS descends, greatest(s.seqmin, -9223372036854775807) AS minimum, s.seqmax AS maximum,
       s.seqstart AS start, s.seqcycle AS cycles, q.relpersistence = 'u' AND pg_is_in_recovery() AS primary_only,
       format('%s.%I', c.relnamespace::regnamespace, c.relname) AS column_table, quote_ident(a.attname) AS column_name,
       format_type(y.type, NULL) AS column_type,
       CASE y.type WHEN 'int2'::regtype THEN 32767 WHEN 'int4'::regtype THEN 2147483647 ELSE 9223372036854775807 END AS column_maximum,
       has_schema_privilege(q.relnamespace, 'USAGE') AND has_sequence_privilege(s.seqrelid, 'SELECT') AS selectable,
       format('%s.%I', o.relnamespace::regnamespace, o.relname) AS own_table,
       -- Set where an index finds the highest id in the table.
       (SELECT quote_ident(own.attname) FROM pg_attribute own
        WHERE own.attrelid = o.oid AND own.attnum = t.attnum AND o.relkind = 'r'
          AND own.atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)
          AND has_schema_privilege(o.relnamespace, 'USAGE') AND has_table_privilege(o.oid, 'SELECT')
          AND NOT row_security_active(o.oid)
          AND EXISTS (SELECT FROM pg_index i WHERE i.indrelid = o.oid AND i.indkey[0] = t.attnum AND i.indisunique
                        AND i.indisvalid AND i.indpred IS NULL)) AS own_column
FROM takers t
JOIN pg_sequence s ON s.seqrelid = t.sequence
JOIN pg_class q ON q.oid = s.seqrelid
JOIN pg_class o ON o.oid = t.relation
JOIN pg_class c ON c.oid = t.taker,
LATERAL (SELECT attname, atttypid FROM pg_attribute WHERE attrelid = t.taker AND attnum = t.taker_attnum OFFSET 0) a,
LATERAL (SELECT coalesce(nullif(typbasetype, 0), oid) AS type FROM pg_type WHERE oid = a.atttypid OFFSET 0) y
ORDER BY s.seqrelid, column_maximum, t.taker <> t.relation, c.relispartition, t.taker
