INSERT INTO river_job (queue, kind, args)
SELECT 'orders', (ARRAY['charge_card', 'reserve_stock', 'send_receipt'])[n], jsonb_build_object('order', 50000 + (random() * 9999)::int)
FROM generate_series(1, 3) n
