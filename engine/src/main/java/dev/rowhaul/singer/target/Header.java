package dev.rowhaul.singer.target;

import java.util.List;

/** What a SCHEMA message says. */
record Header(String stream, Schema schema, List<String> key) {}
