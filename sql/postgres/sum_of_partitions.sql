(SELECT sum({function}(part))::float8 FROM unnest({partitions}::oid[]) part)
