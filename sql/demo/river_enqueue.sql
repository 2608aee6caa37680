INSERT INTO river_job (queue, kind)
SELECT 'orders', (ARRAY['charge_card', 'reserve_stock', 'send_receipt'])[1 + n % 3]
FROM generate_series(1, 1 + (random() * 8)::int) n
