package dev.rowhaul.singer.target;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The known members of an object, each with the {@link Value} that it had in the object read last. */
final class Members {
    private static final int MOST_STRANGERS = 100;

    private final SerializedString[] names;
    private final Value[] values;
    private final Map<String, Integer> places = new HashMap<>();
    /** Which member came after each last time, and at the end which came first. Taps seldom change their order. */
    private final int[] following;

    private final List<String> strangers = new ArrayList<>();

    Members(Collection<String> known) {
        names = known.stream().map(SerializedString::new).toArray(SerializedString[]::new);
        values = known.stream().map(name -> new Value()).toArray(Value[]::new);
        known.forEach(name -> places.put(name, places.size()));
        following = new int[names.length + 1];
    }

    Value get(String name) {
        return values[Objects.requireNonNull(places.get(name))];
    }

    /** The first members of the last object that are not known. */
    List<String> strangers() {
        return strangers;
    }

    /** Anything but an object has no members. */
    void read(Value object) throws IOException {
        if (object.token != JsonToken.START_OBJECT) {
            clear();
            return;
        }
        try (Tokens tokens = object.open()) {
            read(tokens);
        }
    }

    /** Reads the object that starts at the current token. */
    void read(Tokens tokens) throws IOException {
        clear();
        int last = names.length;
        while (true) {
            int place = following[last];
            if (names.length == 0 ? tokens.parser.nextToken() != null : !tokens.parser.nextFieldName(names[place])) {
                if (tokens.parser.currentToken() != JsonToken.FIELD_NAME) {
                    return;
                }
                String name = tokens.parser.currentName();
                place = places.getOrDefault(name, -1);
                if (place < 0) {
                    skip(tokens, name);
                    continue;
                }
                following[last] = place;
            }
            tokens.next(values[place]);
            last = place;
        }
    }

    private void skip(Tokens tokens, String name) throws IOException {
        if (strangers.size() < MOST_STRANGERS && !name.startsWith("_sdc_")) {
            strangers.add(name);
        }
        tokens.parser.nextToken();
        tokens.parser.skipChildren();
    }

    private void clear() {
        strangers.clear();
        for (Value value : values) {
            value.token = null;
        }
    }
}
