package dev.rowhaul.model.project;

import dev.rowhaul.model.project.Token.Kind;
import dev.rowhaul.run.Secrets;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of {@code @@name} and {@code @@ENV:NAME}. Inside a string or a quoted name, a value stays text. */
public record Variables(Map<String, String> values, Map<String, String> environment) {
    static final Pattern USE = Pattern.compile("@@(ENV:)?([A-Za-z_]\\w*+)");

    private static final Pattern SECRET = Pattern.compile("(?i).*(password|passwd|secret|token|key|salt).*");

    /** The token's SQL. */
    String expand(Token token, Place file) {
        if (!token.text().contains("@@")) {
            return token.text();
        }
        Place place = file.onLine(token.line());
        if (token.kind() == Kind.VARIABLE) {
            return expand(token.text(), place);
        }
        String quote = token.text().substring(token.text().length() - 1);
        if (quote.equals("$")) {
            String tag = token.text().substring(0, token.text().indexOf('$', 1) + 1);
            String body = token.text().substring(tag.length(), token.text().length() - tag.length());
            return "'" + expand(body, place).replace("'", "''") + "'";
        }
        return replace(
                token.text(),
                place,
                value -> (token.isEscapeString() ? value.replace("\\", "\\\\") : value).replace(quote, quote + quote));
    }

    String expand(String text, Place place) {
        return replace(text, place, value -> value);
    }

    private String replace(String text, Place place, UnaryOperator<String> escape) {
        return USE.matcher(text).replaceAll(use -> {
            boolean fromEnvironment = use.group(1) != null;
            String name = use.group(2);
            String value = (fromEnvironment ? environment : values).get(name);
            if (value == null) {
                throw place.failure(
                        fromEnvironment
                                ? "the environment variable " + name + " is not set. Export it."
                                : "there is no variable " + name + ". Add it to `vars` or --vars. If @@ is meant as"
                                        + " an operator, put a space after it; in a string, write '@' || '@'.");
            }
            if (fromEnvironment && SECRET.matcher(name).matches()) {
                Secrets.register(value);
            }
            return Matcher.quoteReplacement(escape.apply(value));
        });
    }
}
