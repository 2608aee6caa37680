-- MySQL has no RETURNING.
INSERT INTO {table} ({columns})
SELECT {values} FROM {table} WHERE {job};
SELECT {id} FROM {table} WHERE {id} = {copy_id} AND ROW_COUNT() > 0
