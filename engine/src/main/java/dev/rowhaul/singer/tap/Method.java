package dev.rowhaul.singer.tap;

import dev.rowhaul.singer.JsonValue;
import java.util.Arrays;

/** Singer's replication methods. */
enum Method {
    FULL_TABLE,
    INCREMENTAL,
    LOG_BASED;

    static Method of(JsonValue value) {
        return Arrays.stream(values())
                .filter(method -> method.name().equalsIgnoreCase(value.text().strip()))
                .findFirst()
                .orElseThrow(() -> value.invalid("must be FULL_TABLE, INCREMENTAL or LOG_BASED."));
    }
}
