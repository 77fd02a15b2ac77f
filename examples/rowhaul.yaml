# A MySQL shop and a PostgreSQL CRM into one warehouse. `rowhaul sync --target dev` needs no server of its own.
targets:
  dev: embedded:warehouse
  prod:
    url: postgresql://loader@warehouse.example/warehouse
    password: ${WAREHOUSE_PASSWORD}

x-recent: &recent
  strategy: incremental
  cursor: updated_at
  reconcile: 7d

sources:
  shop:
    url: mysql://reader@shop.example/shop
    password: ${SHOP_PASSWORD}
    schema: raw_shop
    defaults:
      layout: tracked
      #grant_select_to: analysts   # a role that the target has
    tables:
      "*": {}
      "tmp_*": {skip: true}
      customers: {<<: *recent, exclude: [card_pin]}
      orders: *recent
      order_lines: {strategy: parent_incremental, parent: orders, cursor: updated_at}
      events:
        strategy: id_watermark
        partition: {column: created_at, by: month}
      legacy_log:
        as: old_log
        key: [day, line_no]
        where: day >= '2020-01-01'
  crm:
    url: postgresql://reader@crm.example/crm
    schema: raw_crm
    max_connections: 2
    tables: [accounts, contacts]
