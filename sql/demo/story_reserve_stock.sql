UPDATE stock SET reserved = reserved + 1 FROM river_job WHERE river_job.id = $1 AND sku = (args ->> 'order')::int % 500
