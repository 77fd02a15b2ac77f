package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.postgres.PostgresDialect;
import dev.rowhaul.source.postgres.RawText;
import dev.rowhaul.source.postgres.Refusals;
import dev.rowhaul.source.postgres.wal.Definition.Attribute;
import dev.rowhaul.table.Column;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.core.BaseConnection;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;

/**
 * The log has all values in binary or all as text, while a load chooses by type. Only the server can convert every type,
 * so this hands it the logged values, many at a time, and selects from them what a load selects from the table.
 */
final class Evaluator {
    private static final int MOST_PARAMETERS = 2000;

    /** A record's binary form starts with its number of fields, and each field with its type. */
    private static final int RECORD_HEADER = 2 * Integer.BYTES;

    /** Outside quotes the driver would take a question mark, as in jsonb's operators, for a parameter. */
    private static final Pattern QUOTED_OR_MARK = Pattern.compile("'[^']*'|\"[^\"]*\"|(\\?)");

    private final Connector connector;
    private final PostgresDialect dialect;
    private final Charset charset;

    Evaluator(Connector connector, PostgresDialect dialect, Optional<RawText> rawText) {
        this.connector = connector;
        this.dialect = dialect;
        this.charset = rawText.map(RawText::charset).orElse(StandardCharsets.UTF_8);
    }

    /**
     * The column's field in COPY format for at least the first two of the rows.
     *
     * @param inputs the column itself, or those that it is generated from
     * @param rows their {@linkplain Tuple#value values}
     */
    Map<List<ByteBuffer>, ByteBuffer> evaluate(
            Column column, Attribute attribute, List<Attribute> inputs, Stream<List<ByteBuffer>> rows) throws Untold {
        List<List<ByteBuffer>> some =
                rows.distinct().limit(2 + MOST_PARAMETERS / (1 + inputs.size())).toList();
        String query = query(column, attribute, inputs, some.size());
        try {
            return Refusals.ask(connector, session -> session.call(jdbc -> run(jdbc, query, inputs, some)));
        } catch (Failure e) {
            if (e.retryable()) {
                throw e;
            }
            throw new Untold("the source cannot read back a logged value of its column " + attribute.name());
        }
    }

    /** No column can be called ctid. */
    private String query(Column column, Attribute attribute, List<Attribute> inputs, int rows) {
        String name = Sql.name(attribute.name());
        String value = inputs.contains(attribute)
                ? name
                : "(" + QUOTED_OR_MARK.matcher(attribute.expression()).replaceAll(Evaluator::escaped) + ")::"
                        + attribute.spelled();
        String parameters =
                inputs.stream().map(input -> ", ?::" + input.spelled()).collect(Collectors.joining());
        String names =
                inputs.stream().map(input -> ", " + Sql.name(input.name())).collect(Collectors.joining());
        return "SELECT ctid, pg_catalog.record_send(ROW(" + dialect.select(column) + ")) FROM (SELECT ctid, " + value
                + " AS " + name + " FROM (VALUES "
                + IntStream.range(0, rows)
                        .mapToObj(row -> "(" + row + parameters + ")")
                        .collect(Collectors.joining(", "))
                + ") logged(ctid" + names + ")) computed";
    }

    private static String escaped(MatchResult found) {
        return found.group(1) == null ? Matcher.quoteReplacement(found.group()) : "??";
    }

    private Map<List<ByteBuffer>, ByteBuffer> run(
            Connection jdbc, String query, List<Attribute> inputs, List<List<ByteBuffer>> rows) throws SQLException {
        try (PreparedStatement statement = jdbc.prepareStatement(query)) {
            int parameter = 0;
            for (List<ByteBuffer> row : rows) {
                for (int input = 0; input < inputs.size(); input++) {
                    bind(statement, ++parameter, (int) inputs.get(input).type(), row.get(input));
                }
            }
            Map<List<ByteBuffer>, ByteBuffer> fields = new HashMap<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    byte[] record = result.getBytes(2);
                    fields.put(
                            rows.get(result.getInt(1)),
                            ByteBuffer.wrap(record).position(RECORD_HEADER).slice());
                }
            }
            return fields;
        }
    }

    private void bind(PreparedStatement statement, int parameter, int type, ByteBuffer value) throws SQLException {
        if (value.get(0) == Tuple.NULL) {
            statement.setNull(parameter, Types.OTHER);
            return;
        }
        ByteBuffer bytes = value.slice(1 + Integer.BYTES, value.getInt(1));
        // The driver would send no bytes as NULL. Only strings can be empty, and their text is then empty too.
        if (value.get(0) == Tuple.BINARY && bytes.hasRemaining()) {
            BaseConnection driver = statement.getConnection().unwrap(BaseConnection.class);
            driver.getQueryExecutor().addBinarySendOid(type);
            Binary binary = new Binary(bytes);
            binary.setType(String.valueOf(driver.getTypeInfo().getPGType(type)));
            statement.setObject(parameter, binary);
            return;
        }
        try {
            statement.setObject(parameter, charset.newDecoder().decode(bytes).toString(), Types.OTHER);
        } catch (CharacterCodingException e) {
            throw new SQLException("a logged value is not " + charset, "22021", e);
        }
    }

    /** A parameter that is already in its type's binary form. */
    private static final class Binary extends PGobject implements PGBinaryObject {
        private static final long serialVersionUID = 1L;

        private final transient ByteBuffer bytes;

        Binary(ByteBuffer bytes) {
            this.bytes = bytes;
        }

        @Override
        public int lengthInBytes() {
            return bytes.remaining();
        }

        @Override
        public void toBytes(byte[] out, int offset) {
            bytes.get(0, out, offset, bytes.remaining());
        }

        @Override
        public void setByteValue(byte[] value, int offset) {
            throw new UnsupportedOperationException();
        }
    }
}
