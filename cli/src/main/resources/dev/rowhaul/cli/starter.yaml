# What rowhaul copies, and where to. Every key is described in docs/configuration.md.
# ${NAME} is an environment variable, and ${NAME:-other} gives it a default.

# The PostgreSQL that holds the copy, such as postgresql://loader@127.0.0.1/warehouse.
# embedded:DIR is one that rowhaul runs itself, in a folder beside this file.
target: ${TARGET_URL:-embedded:warehouse}

sources:
  # Any name will do. Add more sources beside this one.
  main:
    # mysql://, mariadb://, postgresql://, sqlserver:// or firebird://, then user@host:port/database.
    # SELECT is the only right that a sync needs.
    url: ${SOURCE_URL}
    #password: ${SOURCE_PASSWORD}

    # The target schema. Without it: the table's own schema, or else the database's name.
    #schema: raw_shop

    # Settings for every table. This one keeps deleted rows and flags them.
    #defaults: {layout: tracked}

    # Only what is listed is synced. A glob matches tables; a view must be named.
    tables:
      "*": {}
      #"tmp_*": {skip: true}
      #customers: {exclude: [card_pin]}
      #orders: {strategy: incremental, cursor: updated_at}
