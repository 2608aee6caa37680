-- Each column that can be written, and how to read its value.
SELECT attname, quote_ident(attname) FROM pg_attribute
WHERE attrelid = {reference}::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
