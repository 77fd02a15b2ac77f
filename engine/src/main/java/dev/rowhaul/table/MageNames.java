package dev.rowhaul.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** The rule of {@link Names#MAGE}. Its character classes are Python's. */
final class MageNames {
    private static final Set<String> RESERVED = reservedWords();

    private static final String CASED = "[\\p{IsLowercase}\\p{IsUppercase}\\p{Lt}]";
    private static final String SKIPPED = "[\\p{Mn}\\p{Me}\\p{Cf}\\p{Lm}\\p{Sk}'.:·’]*+";

    /** By Unicode's rule, as in Python. Java looks for the end of a word, which an underscore is not. */
    private static final String FINAL_SIGMA = "(" + CASED + SKIPPED + ")Σ(?!" + SKIPPED + CASED + ")";

    private MageNames() {}

    static String of(String name) {
        String clean = name.replaceAll(FINAL_SIGMA, "$1ς")
                .replace('Σ', 'σ')
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\\p{IsWhite_Space}\\x1c-\\x1f]", "_")
                .replaceAll("[^\\p{L}\\p{N}_]", "")
                .replaceAll("_+", "_")
                .replaceAll("^_|_$", "")
                .replaceFirst("^(?=\\p{Nd})", "letter_");
        return RESERVED.contains(clean.toUpperCase(Locale.ROOT)) ? "_" + clean : clean;
    }

    private static Set<String> reservedWords() {
        try (InputStream in = MageNames.class.getResourceAsStream("mage-reserved-words.txt")) {
            String text = new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
            return Set.of(text.replaceAll("#.*", "").strip().split("\\s+"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
