# Models on the tables that `rowhaul demo` copies. See docs/models.md.
target: ${WAREHOUSE_URL}
models:
  schema: demo_marts
  vars: {counted_status: paid}
