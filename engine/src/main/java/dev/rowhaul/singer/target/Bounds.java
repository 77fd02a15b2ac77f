package dev.rowhaul.singer.target;

import dev.rowhaul.run.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The keywords of a schema that limit numbers, strings and the choice of values. */
final class Bounds {
    private final Schema schema;
    private final List<Rule.Check> checks = new ArrayList<>();

    private Bounds(Schema schema) {
        this.schema = schema;
    }

    static List<Rule.Check> of(Schema schema) {
        Bounds bounds = new Bounds(schema);
        // Up to draft 4, the exclusive keywords were flags on the other two.
        bounds.limit("minimum", schema.is("exclusiveMinimum", true) ? order -> order > 0 : order -> order >= 0);
        bounds.limit("maximum", schema.is("exclusiveMaximum", true) ? order -> order < 0 : order -> order <= 0);
        bounds.limit("exclusiveMinimum", order -> order > 0);
        bounds.limit("exclusiveMaximum", order -> order < 0);
        schema.number("multipleOf").filter(step -> step.signum() > 0).ifPresent(bounds::multiple);
        schema.number("minLength").ifPresent(least -> bounds.shortest(least.longValue()));
        schema.number("maxLength").ifPresent(most -> bounds.longest(most.longValue()));
        bounds.pattern(schema.text("pattern"));
        bounds.choice(schema.list("enum"));
        if (schema.keywords().containsKey("const")) {
            bounds.choice(Collections.singletonList(schema.keywords().get("const")));
        }
        return bounds.checks;
    }

    /** @param holds takes the value's order against the limit */
    private void limit(String keyword, IntPredicate holds) {
        schema.number(keyword).ifPresent(limit -> {
            long whole = limit.longValue();
            boolean isWhole = BigDecimal.valueOf(whole).compareTo(limit) == 0;
            checks.add(value -> {
                if (isFinite(value)
                        && !holds.test(
                                isWhole && value.isShortInteger()
                                        ? Long.compare(value.shortInteger(), whole)
                                        : value.decimal().compareTo(limit))) {
                    throw Rule.broken(value, "has the " + keyword + " " + limit);
                }
            });
        });
    }

    private void multiple(BigDecimal step) {
        checks.add(value -> {
            if (isFinite(value) && value.decimal().remainder(step).signum() != 0) {
                throw Rule.broken(value, "takes multiples of " + step);
            }
        });
    }

    private void shortest(long least) {
        checks.add(value -> {
            if (value.isString() && characters(value) < least) {
                throw Rule.broken(value, "has the minLength " + least);
            }
        });
    }

    private void longest(long most) {
        checks.add(value -> {
            if (value.isString() && value.end - value.start > most && characters(value) > most) {
                throw Rule.broken(value, "has the maxLength " + most);
            }
        });
    }

    /** A pattern that Java cannot read, or cannot match against so long a text, is not held against the value. */
    private void pattern(String expression) {
        Pattern pattern;
        try {
            pattern = Pattern.compile(expression, Pattern.UNICODE_CHARACTER_CLASS);
        } catch (PatternSyntaxException e) {
            return;
        }
        if (!expression.isEmpty()) {
            checks.add(value -> {
                if (value.isString() && !matches(pattern, value.string())) {
                    throw Rule.broken(value, "has the pattern " + expression);
                }
            });
        }
    }

    private static boolean matches(Pattern pattern, String text) {
        try {
            return pattern.matcher(text).find();
        } catch (StackOverflowError e) {
            return true;
        }
    }

    private void choice(List<?> allowed) {
        if (!allowed.isEmpty()) {
            checks.add(value -> {
                Object plain = value.isString() ? value.string() : value.plain();
                if (allowed.stream().noneMatch(one -> same(one, plain))) {
                    throw Rule.broken(
                            value, "takes only " + Json.text(allowed.subList(0, Math.min(20, allowed.size()))));
                }
            });
        }
    }

    private static boolean same(@Nullable Object one, @Nullable Object other) {
        return (one instanceof BigDecimal a && other instanceof BigDecimal b)
                ? a.compareTo(b) == 0
                : Objects.equals(one, other);
    }

    private static boolean isFinite(Value value) {
        return value.token != null && value.token.isNumeric() && value.nonFinite() == null;
    }

    private static int characters(Value value) {
        int count = 0;
        for (int at = value.start; at < value.end; at++) {
            count += (value.text[at] & 0xC0) == 0x80 ? 0 : 1;
        }
        return count;
    }
}
