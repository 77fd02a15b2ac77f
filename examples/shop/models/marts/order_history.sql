MODEL (
  materialized snapshot,
  unique_key [order_id],
  snapshot_strategy check,
  check_columns [status, total],
  invalidate_hard_deletes true
);

SELECT order_id, status, total FROM __ref("stg_orders")
