MODEL (
  materialized view,
  columns (order_id (audits [not_null, unique]), status (audits [accepted_values (values [paid, refunded])]))
);

SELECT o.id AS order_id, c.city, o.status, o.total, o.placed_at
FROM __source("demo.orders") o
JOIN __source("demo.customers") c ON c.id = o.customer_id
