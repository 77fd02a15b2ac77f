package dev.rowhaul.model.project;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowhaul.model.project.Token.Kind;
import dev.rowhaul.pg.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One SQL statement, with the references and variables in it. */
public final class Query {
    public static final String CURSOR_START = "__cursor_start";
    public static final String CURSOR_END = "__cursor_end";

    /** Words that may follow a table and are not its alias. */
    private static final Set<String> CLAUSES = Set.of(("where join inner left right full cross natural on using group"
                    + " order having window limit offset fetch for union intersect except tablesample")
            .split(" "));

    /**
     * A token with its SQL, a reference, or a call of one of the cursor's functions.
     *
     * @param needsAlias whether a reference is an item of FROM that the query leaves without one
     */
    private record Part(Token token, String sql, @Nullable Reference reference, boolean needsAlias) {}

    /** SQL to send, which knows the line that each of its characters came from. */
    public record Text(String sql, Place file, NavigableMap<Integer, Integer> lines) {
        /** @param position as PostgreSQL counts: in characters, from 1 */
        public Place placeOf(int position) {
            int characters = Math.max(0, Math.min(position - 1, sql.codePointCount(0, sql.length())));
            Map.Entry<Integer, Integer> line = lines.floorEntry(sql.offsetByCodePoints(0, characters));
            return file.onLine(line.getValue());
        }
    }

    private final Place place;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Reference, Place> references = new LinkedHashMap<>();

    /** @param after where the header before it starts */
    Query(List<Token> all, Place after, Variables variables) {
        int end = all.size();
        while (end > 0 && all.get(end - 1).is(";")) {
            end--;
        }
        List<Token> tokens = all.subList(0, end);
        if (tokens.isEmpty()) {
            throw after.failure("there is no query. Add a SELECT.");
        }
        this.place = after.onLine(tokens.get(0).line());
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.is(";")) {
                throw placeOf(token)
                        .failure("this semicolon ends the query, and more follows. A file holds one query.");
            } else if (token.is("__ref") || token.is("__source") || token.is("__seed")) {
                addReference(tokens, i, variables);
                i += 3;
            } else if (token.is(CURSOR_START) || token.is(CURSOR_END)) {
                if (i + 2 >= tokens.size()
                        || !tokens.get(i + 1).is("(")
                        || !tokens.get(i + 2).is(")")) {
                    throw placeOf(token).failure("write " + token.name() + "(), with nothing in the parentheses.");
                }
                parts.add(new Part(token, token.name(), null, false));
                i += 2;
            } else {
                parts.add(new Part(token, variables.expand(token, place), null, false));
            }
        }
    }

    public Place place() {
        return place;
    }

    /** What it reads, each with the first line that does. */
    public Map<Reference, Place> references() {
        return references;
    }

    boolean usesCursor() {
        return parts.stream().anyMatch(Query::isCursor);
    }

    /**
     * @param relation gives a table's name or a subquery in parentheses
     * @param cursor the SQL for each of the cursor's functions
     */
    public Text render(Function<Reference, String> relation, Map<String, String> cursor) {
        StringBuilder sql = new StringBuilder();
        NavigableMap<Integer, Integer> lines = new TreeMap<>(Map.of(0, place.line()));
        int line = place.line();
        for (Part part : parts) {
            if (part.token().line() > line) {
                line = part.token().line();
                // Strings on consecutive lines are one string, so a line break has a meaning.
                lines.put(sql.append(part.token().spaced() ? "\n" : "").length(), line);
            } else if (part.token().spaced()) {
                sql.append(' ');
            }
            Reference reference = part.reference();
            if (reference == null) {
                sql.append(isCursor(part) ? cursor.get(part.sql()) : part.sql());
            } else {
                sql.append(relation.apply(reference)).append(part.needsAlias() ? alias(reference) : " ");
            }
        }
        return new Text(sql.toString(), place, lines);
    }

    /**
     * The query without comments, layout or letter case, for a parser to read and for the state to keep. A string is
     * replaced by its hash and a variable by its name, so it holds no secret.
     *
     * @param identity gives the name that a model is known by
     */
    public String outline(Function<String, String> identity) {
        Set<String> qualifiers = new HashSet<>();
        for (int i = 1; i < parts.size(); i++) {
            if (parts.get(i).token().is(".")) {
                qualifiers.add(parts.get(i - 1).token().name());
            }
        }
        StringBuilder outline = new StringBuilder();
        for (Part part : parts) {
            Token token = part.token();
            Reference reference = part.reference();
            outline.append(token.spaced() && !outline.isEmpty() ? " " : "");
            if (reference != null) {
                outline.append(token.name() + "."
                        + Sql.name(reference.isModel() ? identity.apply(reference.name()) : reference.name())
                        + (part.needsAlias() && qualifiers.contains(reference.qualifier()) ? alias(reference) : " "));
            } else {
                outline.append(
                        switch (token.kind()) {
                            case WORD -> token.name();
                            case STRING -> "'" + hash(token.text()) + "'";
                            case VARIABLE -> Sql.name(token.text());
                            case QUOTED_NAME, SYMBOL -> token.text();
                        });
            }
        }
        return outline.toString();
    }

    /** Changes when the value of a variable that it uses does. */
    public String variablesHash() {
        return hash(parts.stream()
                .filter(part -> part.token().text().contains("@@"))
                .map(Part::sql)
                .toList()
                .toString());
    }

    public static String hash(String text) {
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashCharsToLong(text));
    }

    private static boolean isCursor(Part part) {
        return part.token().is(CURSOR_START) || part.token().is(CURSOR_END);
    }

    private static String alias(Reference reference) {
        return " AS " + Sql.name(reference.qualifier()) + " ";
    }

    private void addReference(List<Token> tokens, int at, Variables variables) {
        Token call = tokens.get(at);
        if (call.is("__seed")) {
            throw placeOf(call).failure("there are no seeds. Load the file into a table, and read it with __source.");
        }
        if (at + 3 >= tokens.size()
                || !tokens.get(at + 1).is("(")
                || tokens.get(at + 2).kind() != Kind.QUOTED_NAME
                || !tokens.get(at + 3).is(")")) {
            throw placeOf(call)
                    .failure(call.name() + " takes exactly one name in double quotes, as in "
                            + (call.is("__ref") ? "__ref(\"orders\")." : "__source(\"shop.orders\")."));
        }
        Reference reference = new Reference(
                call.is("__ref"), variables.expand(tokens.get(at + 2).unquoted(), placeOf(call)));
        if (!reference.isModel() && !reference.name().matches("[^.]+\\..+")) {
            throw placeOf(call).failure("__source takes a schema and a table, as in __source(\"shop.orders\").");
        }
        Token next = at + 4 < tokens.size() ? tokens.get(at + 4) : null;
        boolean aliased =
                next != null && (next.kind() == Kind.QUOTED_NAME || (next.isName() && !CLAUSES.contains(next.name())));
        boolean inFrom = at > 0
                && (next == null || !next.is("."))
                && List.of("from", "join", ",", "(", "only")
                        .contains(tokens.get(at - 1).name());
        parts.add(new Part(call, "", reference, inFrom && !aliased));
        references.putIfAbsent(reference, placeOf(call));
    }

    private Place placeOf(Token token) {
        return place.onLine(token.line());
    }
}
