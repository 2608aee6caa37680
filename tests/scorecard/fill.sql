-- Fills a layout with 2 M rows. Indexes are built afterwards, which is several times quicker.
-- `filler` dates them from 18 h to 2 h ago: within every library's retention, and long over. Its ids leave room below.
SET session_replication_role = replica;
SET maintenance_work_mem = '256MB';
CREATE TEMP VIEW filler AS
SELECT n + 10000000 AS id, lpad(to_hex(n), 32, '0')::uuid AS uuid, now() - interval '18 h' + n * interval '28.8 ms' AS at
FROM (SELECT generate_series(1, 2000000) AS n) numbers;
CREATE TEMP TABLE set_aside AS
SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition
FROM pg_index i JOIN pg_class c ON c.oid = indexrelid
WHERE indexrelid >= 16384 AND c.relkind = 'i' AND NOT c.relispartition AND NOT indisunique;
DO $$ DECLARE name text; BEGIN FOR name IN SELECT s.name FROM set_aside s LOOP EXECUTE 'DROP INDEX ' || name; END LOOP; END $$;
{filler};
DO $$ DECLARE step text; BEGIN FOR step IN SELECT definition FROM set_aside LOOP EXECUTE step; END LOOP; END $$;
