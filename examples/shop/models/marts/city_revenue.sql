MODEL (materialized table, description "Revenue so far, by the customer's city");

SELECT city, count(*) AS orders, sum(total) AS revenue
FROM __ref("stg_orders")
WHERE status = '@@counted_status'
GROUP BY city
