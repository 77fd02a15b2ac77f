package dev.rowhaul.table;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** The canonical types. Every source type maps to one, which fixes the bytes that stand for its values. */
public enum Codec {
    BOOLEAN("boolean"),
    SMALLINT("smallint"),
    INTEGER("integer"),
    BIGINT("bigint"),
    REAL("real"),
    DOUBLE("double precision"),
    NUMERIC("numeric"),
    /** Also json, character and character varying, whose bytes are the same. */
    TEXT("text"),
    JSONB("jsonb"),
    BYTEA("bytea"),
    BITS("bit varying"),
    UUID("uuid"),
    DATE("date"),
    TIME("time without time zone"),
    TIMESTAMP("timestamp without time zone"),
    TIMESTAMPTZ("timestamp with time zone"),
    INTERVAL("interval"),
    /** The binary form of a built-in type, passed from one PostgreSQL to another unread. */
    OPAQUE("bytea");

    private final String sql;

    Codec(String sql) {
        this.sql = sql;
    }

    /** The PostgreSQL type without length or precision, as {@code format_type} spells it. */
    public String sql() {
        return sql;
    }

    public boolean isInteger() {
        return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isPointInTime() {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
    }

    /** A value's canonical text: what PostgreSQL reads back as the same value, whatever its settings. */
    public String text(byte[] bytes, int offset, int length) {
        ByteBuffer value = ByteBuffer.wrap(bytes, offset, length);
        return switch (this) {
            case BOOLEAN -> String.valueOf(value.get() != 0);
            case SMALLINT -> String.valueOf(value.getShort());
            case INTEGER -> String.valueOf(value.getInt());
            case BIGINT -> String.valueOf(value.getLong());
            case REAL -> String.valueOf(value.getFloat());
            case DOUBLE -> String.valueOf(value.getDouble());
            case NUMERIC -> NumericCodec.text(bytes, offset);
            case TEXT -> new String(bytes, offset, length, StandardCharsets.UTF_8);
            case JSONB -> new String(bytes, offset + 1, length - 1, StandardCharsets.UTF_8);
            case BYTEA, OPAQUE -> "\\x" + HexFormat.of().formatHex(bytes, offset, offset + length);
            case BITS -> BitsCodec.text(value);
            case UUID -> new java.util.UUID(value.getLong(), value.getLong()).toString();
            case DATE -> TimeCodec.dateText(value.getInt());
            case TIME -> TimeCodec.timeText(value.getLong());
            case TIMESTAMP -> TimeCodec.timestampText(value.getLong(), "");
            case TIMESTAMPTZ -> TimeCodec.timestampText(value.getLong(), "+00");
            case INTERVAL -> TimeCodec.intervalText(value.getLong(), value.getInt(), value.getInt());
        };
    }
}
