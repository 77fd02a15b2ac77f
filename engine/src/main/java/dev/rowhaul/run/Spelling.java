package dev.rowhaul.run;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds what a mistyped word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** A word that starts with the typed one, or the reverse, wins; after that, the one that is fewest edits away. */
    public static String nearest(String typed, Collection<String> words) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return words.stream()
                .min(Comparator.comparing(
                        (String word) -> word.toLowerCase(Locale.ROOT),
                        Comparator.comparing((String word) -> !word.startsWith(lower) && !lower.startsWith(word))
                                .thenComparing(word -> distance(lower, word))))
                .orElseThrow();
    }

    private static int distance(String from, String to) {
        int[] above = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] row = new int[above.length];
            row[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replaced = above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                row[j + 1] = Math.min(replaced, Math.min(above[j + 1], row[j]) + 1);
            }
            above = row;
        }
        return above[to.length()];
    }
}
