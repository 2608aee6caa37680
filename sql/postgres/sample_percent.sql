least(100, 100 * {pages} * current_setting('block_size')::float8 / greatest({heap}, 1))
