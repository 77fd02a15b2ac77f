package dev.rowhaul.model.project;

import dev.rowhaul.model.project.Token.Kind;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes audits from templates: the built-in ones, and a project's own. */
final class Audits {
    private static final List<String> OPTIONS = List.of("severity", "run_scope", "description");

    private static final Map<String, String> BUILT_IN = Map.of(
            "not_null",
            "SELECT * FROM @relation t WHERE t.@column IS NULL",
            "unique",
            "SELECT t.@column, count(*) FROM @relation t WHERE t.@column IS NOT NULL GROUP BY 1 HAVING count(*) > 1",
            "accepted_values",
            "SELECT t.@column FROM @relation t WHERE t.@column NOT IN (@'values')",
            "relationships",
            "SELECT t.@column FROM @relation t WHERE t.@column IS NOT NULL"
                    + " AND NOT EXISTS (SELECT FROM @to p WHERE p.@field = t.@column)");

    private enum Severity {
        ERROR,
        WARN
    }

    private enum RunScope {
        FINAL,
        DELTA_AND_FINAL
    }

    private final Map<String, SqlFile> templates;
    private final Variables variables;

    Audits(Map<String, SqlFile> templates, Variables variables) {
        this.templates = new HashMap<>(templates);
        this.variables = variables;
    }

    /** One that a file spells out. */
    Audit singular(SqlFile file) {
        return audit(
                file.name(),
                file.header().only(OPTIONS),
                new Query(file.body(), file.header().place(), variables));
    }

    /** One that a header asks for, such as {@code accepted_values (values [a, b])}. */
    Audit of(Entry use, String model, @Nullable String column) {
        String name = use.value();
        if (name == null) {
            throw use.invalid("must list audits by name, as in [not_null, unique].");
        }
        SqlFile own = templates.get(name);
        String builtIn = BUILT_IN.get(name);
        if (own == null && builtIn == null) {
            Set<String> known = new LinkedHashSet<>(BUILT_IN.keySet());
            known.addAll(templates.keySet());
            throw use.place()
                    .failure("there is no audit called " + name + ". Did you mean " + Spelling.nearest(name, known)
                            + "? Your own go in audits/generic.");
        }
        Place place = own == null ? use.place() : own.header().place();
        List<Token> template = own == null ? Lexer.onOneLine(String.valueOf(builtIn), place) : own.body();
        String subject = column != null ? column : use.text("column");
        Set<String> accepted = new LinkedHashSet<>(OPTIONS);
        List<Token> tokens = new ArrayList<>();
        for (int i = 0; i < template.size(); i++) {
            Token token = template.get(i);
            Token next = i + 1 < template.size() ? template.get(i + 1) : null;
            if (token.is("@") && next != null && !next.spaced() && isArgument(next)) {
                boolean quoted = next.kind() == Kind.STRING;
                String argument = quoted ? next.unquoted() : next.text();
                accepted.add(argument);
                String sql = argument(argument, quoted, own == null, use, model, subject);
                tokens.addAll(Lexer.onOneLine((token.spaced() ? " " : "") + sql, place.onLine(token.line())));
                i++;
            } else {
                tokens.add(token);
            }
        }
        Entry options = new Entry(use.place(), name, null, null, use.pairs()).only(accepted);
        return audit(
                subject == null ? name : name + " on " + subject,
                own == null ? options : options.over(own.header().only(OPTIONS)),
                new Query(tokens, place, variables));
    }

    private static boolean isArgument(Token token) {
        return token.kind() == Kind.WORD || token.text().startsWith("'");
    }

    private static String argument(
            String name, boolean quoted, boolean builtIn, Entry use, String model, @Nullable String column) {
        if (name.equals("relation")) {
            return "__ref(" + Sql.name(model) + ")";
        }
        if (name.equals("column") && column != null) {
            return quoted ? Sql.literal(column) : Sql.name(column);
        }
        Entry given = use.require(name, "the audit " + use.value());
        if (builtIn && name.equals("to")) {
            return (given.text().contains(".") ? "__source(" : "__ref(") + Sql.name(given.text()) + ")";
        }
        if (given.items().isEmpty()) {
            throw given.invalid("is empty. List a value.");
        }
        return Sql.list(
                given.items(),
                item -> quoted ? Sql.literal(item.text()) : builtIn ? Sql.name(item.text()) : item.text());
    }

    private static Audit audit(String name, Entry options, Query query) {
        return new Audit(
                name,
                query,
                options.choice("severity", Severity.ERROR) == Severity.ERROR,
                options.choice("run_scope", RunScope.FINAL) == RunScope.DELTA_AND_FINAL);
    }
}
