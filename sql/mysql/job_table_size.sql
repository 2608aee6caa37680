SELECT t.data_length DIV 8192 AS pages, t.table_rows AS row_estimate,
       EXISTS (SELECT 1 FROM information_schema.columns c
               WHERE c.table_schema = database() AND c.table_name = {table} AND c.column_name = {id}
                 AND c.data_type LIKE '%int') AS has_serial_id
FROM information_schema.tables t
WHERE t.table_schema = database() AND t.table_name = {table}
