package dev.rowhaul.model.plan;

import dev.rowhaul.model.project.Lexer;
import dev.rowhaul.model.project.Place;
import dev.rowhaul.model.project.Token;
import dev.rowhaul.pg.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/**
 * A query's tokens, with the names of its CTEs and aliases replaced by numbers. Equal fingerprints must mean equal
 * queries, so a name stays wherever it might be something else, and all stay if the parser cannot print the query back.
 * Only outlines are stored, never fingerprints, so that a newer parser cannot make old and new ones differ.
 */
final class Fingerprint {
    /** Leads a name that the parser has found to be a CTE's or an alias. */
    private static final String MARK = "\1";

    private static final Place NOWHERE = new Place("an outline", 1);
    private static final long PARSER_MILLISECONDS = 10_000;

    private final Set<String> marked = new HashSet<>();
    private final Set<String> kept = new HashSet<>();

    private Fingerprint() {}

    static List<String> of(String outline) {
        List<String> plain = words(outline);
        try {
            AtomicReference<CCJSqlParser> parser = new AtomicReference<>();
            Statement query =
                    CCJSqlParserUtil.parse(outline, used -> parser.set(used.withTimeOut(PARSER_MILLISECONDS)));
            if (query == null || !words(query.toString()).equals(plain)) {
                return plain;
            }
            Fingerprint names = new Fingerprint();
            names.mark(nodes(Objects.requireNonNull(parser.get()).getASTRoot()));
            return names.numbered(Lexer.tokens(query.toString(), NOWHERE));
        } catch (JSQLParserException | RuntimeException | StackOverflowError e) {
            // The parser knows less SQL than PostgreSQL does, which alone may refuse a query.
            return plain;
        }
    }

    private void mark(List<Node> nodes) {
        Set<Object> ofCtes = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<Alias> aliases = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Node node : nodes) {
            if (node.jjtGetValue() instanceof Select select && select.getWithItemsList() != null) {
                ofCtes.addAll(readersOfCtes(node, select.getWithItemsList()));
                select.getWithItemsList().forEach(cte -> aliases.add(cte.getAlias()));
            }
            if (node.jjtGetValue() instanceof FromItem item && item.getAlias() != null) {
                item.getAlias().setUseAs(true);
                aliases.add(item.getAlias());
            }
            if (node.jjtGetValue() instanceof Table table && table.getSchemaName() != null) {
                kept.add(name(table.getSchemaName()));
                kept.add(table.getAlias() == null ? name(table.getName()) : "");
            }
        }
        aliases.forEach(alias -> alias.setName(marked(alias.getName())));
        ofCtes.forEach(table -> ((Table) table).setName(marked(((Table) table).getName())));
    }

    /** Without RECURSIVE, a CTE's name means a real table in its own query and in those before it. */
    private static List<Table> readersOfCtes(Node owner, List<WithItem<?>> ctes) {
        Set<Table> inScope = tables(owner);
        ctes.forEach(cte -> inScope.addAll(tables(cte.getSelect().getASTNode())));
        List<Table> readers = new ArrayList<>();
        for (WithItem<?> cte : ctes) {
            if (!ctes.get(0).isRecursive()) {
                inScope.removeAll(tables(cte.getSelect().getASTNode()));
            }
            inScope.stream()
                    .filter(table -> table.getSchemaName() == null)
                    .filter(table -> name(table.getName()).equals(name(cte.getAliasName())))
                    .forEach(readers::add);
        }
        return readers;
    }

    private String marked(String written) {
        marked.add(name(written));
        return Sql.name(MARK + name(written));
    }

    private List<String> numbered(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            boolean isColumn = is(tokens, i - 1, ".") || is(tokens, i - 1, "as");
            // On its own it may be a column or a whole row, and before a call it is a function's schema.
            if (!isColumn && (!is(tokens, i + 1, ".") || is(tokens, i + 3, "("))) {
                kept.add(tokens.get(i).name());
            }
        }
        Map<String, Integer> numbers = new HashMap<>();
        List<String> words = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String name = token.name().replace(MARK, "");
            boolean isMarked = token.name().startsWith(MARK);
            boolean qualifies = token.isName() && is(tokens, i + 1, ".") && !is(tokens, i - 1, ".");
            if ((isMarked || qualifies) && marked.contains(name) && !kept.contains(name)) {
                words.add(MARK + numbers.computeIfAbsent(name, any -> numbers.size()));
            } else {
                words.add(isMarked || qualifies ? Sql.name(name) : word(token));
            }
        }
        return words;
    }

    private static boolean is(List<Token> tokens, int index, String text) {
        return index >= 0 && index < tokens.size() && tokens.get(index).is(text);
    }

    private static List<String> words(String sql) {
        return Lexer.tokens(sql, NOWHERE).stream().map(Fingerprint::word).toList();
    }

    /** Quotes stay, since "user" is a column and user is not. */
    private static String word(Token token) {
        return token.kind() == Token.Kind.WORD ? token.name() : token.text();
    }

    private static String name(String written) {
        return Lexer.tokens(written, NOWHERE).get(0).name();
    }

    private static Set<Table> tables(@Nullable Node root) {
        Set<Table> tables = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Node node : nodes(Objects.requireNonNull(root))) {
            if (node.jjtGetValue() instanceof Table table) {
                tables.add(table);
            }
        }
        return tables;
    }

    private static List<Node> nodes(Node root) {
        List<Node> nodes = new ArrayList<>();
        for (Deque<Node> open = new ArrayDeque<>(List.of(root)); !open.isEmpty(); ) {
            Node node = open.pop();
            nodes.add(node);
            if (node.jjtGetNumChildren() > 0) {
                open.addAll(Arrays.asList(node.jjtGetChildren()));
            }
        }
        return nodes;
    }
}
