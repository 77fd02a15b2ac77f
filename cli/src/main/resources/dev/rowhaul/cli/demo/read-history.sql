SELECT format('   order %s was %s %s', order_id, status, CASE WHEN valid_to IS NULL THEN 'at the last build' ELSE 'before that' END)
FROM demo_marts.order_versions
WHERE order_id = 7
ORDER BY valid_from DESC
LIMIT 2
