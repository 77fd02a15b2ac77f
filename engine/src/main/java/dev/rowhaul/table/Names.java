package dev.rowhaul.table;

import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** The one rule that turns source names into target names. */
public enum Names {
    LOWER,
    KEEP,
    /** As dbextractors and Mage name columns. */
    MAGE;

    /** PostgreSQL silently cuts longer identifiers. */
    private static final int LONGEST_BYTES = 63;

    public String apply(String name) {
        return switch (this) {
            case LOWER -> fit(name.toLowerCase(Locale.ROOT));
            case KEEP -> fit(name);
            // Their tables have the names as PostgreSQL has cut them.
            case MAGE -> cut(MageNames.of(name));
        };
    }

    /** The name itself if PostgreSQL can hold it; otherwise its start and a hash of the whole, which is stable. */
    public static String fit(String name) {
        return name.getBytes(StandardCharsets.UTF_8).length <= LONGEST_BYTES ? name : withHash(name, name);
    }

    /** The name, cut if need be, with a suffix that is particular to {@code identity}. */
    public static String withHash(String name, String identity) {
        long hash = Hashing.xxh3_64().hashBytesToLong(identity.getBytes(StandardCharsets.UTF_8));
        String suffix = "_" + HexFormat.of().toHexDigits((int) hash);
        return cut(name, LONGEST_BYTES - suffix.length()) + suffix;
    }

    /** The name as PostgreSQL itself would cut it. */
    public static String cut(String name) {
        return cut(name, LONGEST_BYTES);
    }

    private static String cut(String name, int bytes) {
        String start = name;
        while (start.getBytes(StandardCharsets.UTF_8).length > bytes) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return start;
    }

    /** The item of that name or, failing that, the only one that differs from it in letter case alone. */
    public static <T> Optional<T> find(List<T> items, Function<T, String> nameOf, String wanted) {
        List<T> alike = items.stream()
                .filter(item -> nameOf.apply(item).equalsIgnoreCase(wanted))
                .toList();
        return alike.stream()
                .filter(item -> alike.size() == 1 || nameOf.apply(item).equals(wanted))
                .findFirst();
    }
}
