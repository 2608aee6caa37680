SELECT identity FROM source WHERE key = ?
