package dev.rowhaul.api.imports.chameleon;

import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.Setting.SkippedEvent;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One entry of {@code sources}. Each schema that it maps becomes a source of its own. */
final class Replica {
    private enum Type {
        MYSQL,
        PGSQL
    }

    private enum OnError {
        CONTINUE,
        EXIT
    }

    private final String name;
    private final Section section;
    private final boolean postgres;
    private final Login login;
    private final String database;
    private final Map<String, String> mappings = new LinkedHashMap<>();
    private final List<Place> limited;
    private final List<Place> skipped;
    private final Map<SkippedEvent, List<Place>> skippedEvents = new EnumMap<>(SkippedEvent.class);
    private final TableSettings common;
    private final List<TypeOverride> overrides;

    Replica(String name, Section section, List<TypeOverride> overrides) {
        this.name = name;
        this.section = section;
        this.postgres =
                section.require("type").map(type -> type.choice(Type.class)).orElse(Type.MYSQL) == Type.PGSQL;
        // pg_chameleon applies none to a PostgreSQL source.
        this.overrides = postgres ? List.of() : overrides;
        Section connection = section.required("db_conn");
        this.login = Login.read(connection);
        this.database = postgres ? connection.text("database") : "";
        connection.warnOfUnknownKeys();
        section.require("schema_mappings").ifPresent(this::readMappings);
        this.limited = places("limit_tables");
        this.skipped = places("skip_tables");
        readSkippedEvents();
        this.common = common();
        explainTheRest();
    }

    List<SourceConfig> sources() {
        List<SourceConfig> sources = new ArrayList<>();
        mappings.forEach((from, to) -> sources.add(source(from)
                .withName(mappings.size() == 1 ? name : name + "_" + from)
                .withSchema(Names.cut(to))));
        return sources;
    }

    private SourceConfig source(String schema) {
        SourceConfig source = SourceConfig.of(postgres ? login.url("postgresql", database) : login.url("mysql", schema))
                .withPassword(login.password())
                .withDefaults(common.then(settings(schema, "")));
        List<String> only = Place.in(schema, limited);
        List<String> except = Place.in(schema, skipped);
        Set<String> named = new LinkedHashSet<>(only);
        if (only.isEmpty()) {
            overrides.forEach(override -> named.addAll(Place.in(schema, override.tables())));
            skippedEvents.values().forEach(places -> named.addAll(Place.in(schema, places)));
            named.addAll(except);
            named.remove("");
            source = source.withTable(postgres ? schema + ".*" : "*", TableSettings.NONE);
        }
        for (String table : named) {
            source = source.withTable(
                    // A name with a dot would otherwise be read as one with a schema.
                    postgres || table.contains(".") ? schema + "." + table : table,
                    except.contains(table) ? TableSettings.NONE.with(Setting.SKIP, true) : settings(schema, table));
        }
        return source;
    }

    /** @param table empty for what holds in the whole schema */
    private TableSettings settings(String schema, String table) {
        Map<String, String> types = new LinkedHashMap<>();
        for (TypeOverride override : overrides) {
            if (table.isEmpty() ? override.everywhere() : override.tables().contains(new Place(schema, table))) {
                types.put(override.from(), override.to());
            }
        }
        TableSettings settings = TableSettings.NONE.with(Setting.TYPES, types);
        Set<SkippedEvent> events = eventsAt(new Place(schema, table));
        if (events.isEmpty()) {
            return settings;
        }
        // A table's list replaces its schema's here, where pg_chameleon adds the two up.
        events.addAll(eventsAt(new Place(schema, "")));
        return settings.with(Setting.SKIP_EVENTS, events);
    }

    private Set<SkippedEvent> eventsAt(Place place) {
        Set<SkippedEvent> events = EnumSet.noneOf(SkippedEvent.class);
        skippedEvents.forEach((event, places) -> {
            if (places.contains(place)) {
                events.add(event);
            }
        });
        return events;
    }

    private void readMappings(Value value) {
        value.entries().forEach((from, to) -> {
            if (mappings.containsValue(to.text())) {
                throw to.invalid("shares its target schema with another. Give each its own.");
            }
            mappings.put(from, to.text());
        });
        if (mappings.isEmpty()) {
            throw value.invalid("is empty. Map a source schema to a target schema.");
        }
    }

    private List<Place> places(String key) {
        List<Place> places = section.list(key).stream().map(Place::table).toList();
        warnOfUnmapped(section, key, places);
        return places;
    }

    private void warnOfUnmapped(Section owner, String key, List<Place> places) {
        places.stream()
                .filter(place -> !mappings.containsKey(place.schema()))
                .forEach(place ->
                        owner.warn(key, "names the schema " + place.schema() + ", which is not mapped: no effect."));
    }

    private void readSkippedEvents() {
        Section events = section.optional("skip_events");
        for (SkippedEvent event : SkippedEvent.values()) {
            String key = event.name().toLowerCase(Locale.ROOT);
            List<Place> places = events.list(key).stream().map(Place::read).toList();
            warnOfUnmapped(events, key, places);
            skippedEvents.put(event, places);
            if (!places.isEmpty()) {
                events.warn(
                        key,
                        event == SkippedEvent.DELETE
                                ? "keeps rows that the source no longer has. Check that `plan` says it decodes the"
                                        + " hex digits of each bytea column of those tables."
                                : "holds for the log only. The first run, a `sync` and a heal bring every row up to date.");
            }
        }
        events.warnOfUnknownKeys();
    }

    private TableSettings common() {
        TableSettings settings =
                TableSettings.NONE.with(Setting.NAMES, Names.KEEP).with(Setting.ADOPT, true);
        List<String> roles =
                section.list("grant_select_to").stream().map(Value::text).toList();
        if (section.get("keep_existing_schema").map(Value::flag).orElse(false)) {
            section.inert("pg_chameleon ignores it too, under keep_existing_schema.", "grant_select_to");
        } else {
            settings = settings.with(Setting.EVOLVE, true);
            settings = roles.isEmpty() ? settings : settings.with(Setting.GRANT_SELECT_TO, roles);
        }
        if (section.get("on_error_replay").map(one -> one.choice(OnError.class)).orElse(OnError.EXIT)
                == OnError.CONTINUE) {
            settings = settings.with(Setting.ON_REJECT, Setting.OnReject.SET_ASIDE);
        } else if (section.get("on_error_replay").isPresent()) {
            section.warn("on_error_replay", "stops only the table that fails here. The others go on.");
        }
        if (postgres || mappings.size() > 1) {
            section.inert(
                    postgres
                            ? "PostgreSQL has no replica ids."
                            : "each mapped schema is read under a random id of its own.",
                    "my_server_id");
            return settings;
        }
        TableSettings anonymous = settings;
        return section.get("my_server_id")
                .map(id -> anonymous.with(Setting.SERVER_ID, id.number(1, 0xFFFF_FFFFL)))
                .orElse(anonymous);
    }

    private void explainTheRest() {
        section.inert(
                "rows go straight to their tables, within --memory.",
                "replica_batch_size",
                "replay_max_rows",
                "copy_max_memory",
                "copy_mode",
                "out_dir");
        section.inert("there is no queue to poll or clean.", "sleep_loop", "batch_retention", "auto_maintenance");
        section.inert(
                "rowhaul has its own time limits, and retries.", "lock_timeout", "net_read_timeout", "on_error_read");
        section.inert("GTIDs are used wherever the server has them.", "gtid_enable");
        section.warnOfUnknownKeys();
        if (!postgres) {
            section.warn(
                    "type",
                    "is mysql, whose TIMESTAMP columns pg_chameleon loaded in the server's time zone. Unless that"
                            + " is UTC, name it as `time_zone` under `defaults`.");
        }
    }
}
