MODEL (
  materialized incremental,
  incremental_strategy delete_insert,
  cursor day,
  cursor_grain day,
  cursor_inputs (stg_orders placed_at),
  lookback 2d
);

SELECT placed_at::date AS day, sum(total) AS revenue
FROM __ref("stg_orders")
WHERE status = '@@counted_status'
GROUP BY 1
