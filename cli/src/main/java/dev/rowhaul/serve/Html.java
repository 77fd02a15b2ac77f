package dev.rowhaul.serve;

import dev.rowhaul.cli.output.Text;
import java.util.Collection;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Markup. Only a template in the code can hold any: a value that is not itself {@code Html} is always escaped. */
final class Html {
    static final Html NONE = new Html("");

    private final String markup;

    private Html(String markup) {
        this.markup = markup;
    }

    /** Puts a value in place of each {@code {}}, which must be in text or in a quoted attribute. */
    static Html of(String template, Object... values) {
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (Object value : values) {
            int hole = template.indexOf("{}", done);
            out.append(template, done, hole)
                    .append(value instanceof Html html ? html.markup : escape(value.toString()));
            done = hole + 2;
        }
        return new Html(out.append(template, done, template.length()).toString());
    }

    static <T> Html each(Collection<T> items, Function<T, Html> one) {
        return new Html(items.stream().map(item -> one.apply(item).markup).collect(Collectors.joining()));
    }

    String markup() {
        return markup;
    }

    private static String escape(String text) {
        return Text.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
