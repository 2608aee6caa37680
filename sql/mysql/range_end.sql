-- The id that lies {rows} below the top of what is {left}.
SELECT {id} AS id FROM {table} WHERE {left} ORDER BY 1 DESC LIMIT 1 OFFSET {rows}
