INSERT INTO {table} ({columns})
SELECT {values} FROM {table} WHERE {job} RETURNING {id}
