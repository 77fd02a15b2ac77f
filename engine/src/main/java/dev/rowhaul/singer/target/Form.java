package dev.rowhaul.singer.target;

import dev.rowhaul.singer.target.Schema.JsonType;
import dev.rowhaul.table.ArrayCodec;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.ColumnType;
import dev.rowhaul.table.RichType;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** How a field's values travel: the one mapping from JSON Schema to PostgreSQL. */
record Form(Codec codec, Style style) {
    enum Style {
        PLAIN,
        /** An array, and the codec is that of its elements. */
        ARRAY,
        /** Bytes, which are otherwise in hexadecimal. */
        BASE64,
        VECTOR
    }

    private static final Map<String, Form> SQL_DATATYPES = Map.of(
            "smallint", of(Codec.SMALLINT),
            "integer", of(Codec.INTEGER),
            "bigint", of(Codec.BIGINT),
            "pgvector", new Form(Codec.TEXT, Style.VECTOR));

    static Form of(Codec codec) {
        return new Form(codec, Style.PLAIN);
    }

    /** @param decodesBytes whether {@code contentEncoding} makes a bytea */
    static Form of(Schema schema, boolean decodesBytes) {
        Schema main = schema.main();
        Set<JsonType> types = schema.valueTypes();
        Form named = SQL_DATATYPES.get(main.text("x-sql-datatype"));
        if (named != null) {
            return named;
        } else if (types.equals(Set.of(JsonType.ARRAY)) && main.keywords().get("items") != null) {
            Schema items = Schema.of(main.keywords().get("items"));
            return new Form(items.valueTypes().isEmpty() ? Codec.JSONB : basic(items), Style.ARRAY);
        }
        Codec codec = basic(schema);
        if (codec != Codec.TEXT || !types.equals(Set.of(JsonType.STRING))) {
            return of(codec);
        }
        String encoding = decodesBytes ? main.text("contentEncoding") : "";
        if (encoding.matches("base(16|64)")) {
            return new Form(Codec.BYTEA, encoding.equals("base64") ? Style.BASE64 : Style.PLAIN);
        }
        return of(
                switch (main.text("format")) {
                    case "date-time" -> Codec.TIMESTAMPTZ;
                    case "date" -> Codec.DATE;
                    case "time" -> Codec.TIME;
                    case "uuid" -> Codec.UUID;
                    default -> Codec.TEXT;
                });
    }

    /**
     * The form for a column that has this type already, or is to be given it. Text and JSON take any value as it was
     * sent, and the other cases spare a cast or a limit.
     */
    Form into(String columnType) {
        String type = columnType.strip().toLowerCase(Locale.ROOT);
        if (type.matches("text|(character varying|varchar)(\\(\\d+\\))?")) {
            return of(Codec.TEXT);
        } else if (type.matches("jsonb?")) {
            return of(Codec.JSONB);
        } else if (style == Style.ARRAY && type.matches("(text|jsonb)\\[]")) {
            return new Form(type.startsWith("text") ? Codec.TEXT : Codec.JSONB, style);
        } else if (codec.isInteger() && style == Style.PLAIN && type.equals("boolean")) {
            // PostgreSQL's cast would make any number but 0 true.
            return of(Codec.BOOLEAN);
        } else if (codec.isInteger() && style == Style.PLAIN && type.matches("(numeric|decimal).*")) {
            return of(Codec.NUMERIC);
        }
        return codec == Codec.TIMESTAMPTZ && type.equals(Codec.TIMESTAMP.sql()) ? of(Codec.TIMESTAMP) : this;
    }

    ColumnType type() {
        return switch (style) {
            case ARRAY -> ArrayCodec.type(codec);
            case VECTOR -> ColumnType.viaText(new RichType.Named("vector"));
            case PLAIN, BASE64 -> ColumnType.of(codec);
        };
    }

    /** What {@code types} calls it: its PostgreSQL type's short name. */
    String typeName() {
        return codec.name().toLowerCase(Locale.ROOT) + (style == Style.ARRAY ? "[]" : "");
    }

    /** By its types alone, but for a decimal in a string. */
    private static Codec basic(Schema schema) {
        Set<JsonType> types = schema.valueTypes();
        if (types.contains(JsonType.OBJECT) || types.contains(JsonType.ARRAY)) {
            return Codec.JSONB;
        } else if (schema.main().text("format").matches("(x-)?singer\\.decimal")) {
            return Codec.NUMERIC;
        } else if (types.equals(Set.of(JsonType.BOOLEAN))) {
            return Codec.BOOLEAN;
        } else if (types.isEmpty() || types.contains(JsonType.STRING) || types.contains(JsonType.BOOLEAN)) {
            return Codec.TEXT;
        }
        return types.contains(JsonType.NUMBER) ? Codec.NUMERIC : integer(schema.main());
    }

    private static Codec integer(Schema schema) {
        if (isWithin(schema, Short.MAX_VALUE, false)) {
            return Codec.SMALLINT;
        } else if (isWithin(schema, Integer.MAX_VALUE, false)) {
            return Codec.INTEGER;
        }
        return isWithin(schema, Long.MAX_VALUE, true) ? Codec.BIGINT : Codec.NUMERIC;
    }

    private static boolean isWithin(Schema schema, long most, boolean ifUnbounded) {
        return schema.number("minimum")
                        .map(limit -> limit.compareTo(BigDecimal.valueOf(-most - 1)) >= 0)
                        .orElse(ifUnbounded)
                && schema.number("maximum")
                        .map(limit -> limit.compareTo(BigDecimal.valueOf(most)) <= 0)
                        .orElse(ifUnbounded);
    }
}
