package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.SshReader;
import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.UrlParts;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Secret;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code SOURCE_DB} says, with its legacy stand-ins: where the databases are, and the way there. */
final class Server {
    private static final int HIGHEST_PORT = 65_535;
    private static final TableSettings TAKEOVER = TableSettings.NONE
            .with(Setting.LAYOUT, Setting.Layout.TRACKED)
            .with(Setting.NAMES, Names.MAGE)
            .with(Setting.ADOPT, true);

    private final Section db;
    private final ConfigKey user;
    private final ConfigKey password;
    private final ConfigKey host;
    private final ConfigKey port;
    private final ConfigKey database;
    private final Optional<Value> databases;
    private final ConfigKey charset;
    private final ConfigKey zone;
    private final ConfigKey movedFrom;

    private final ConfigKey sshHost;
    private final ConfigKey sshPort;
    private final ConfigKey sshUser;
    private final ConfigKey sshKey;
    private final ConfigKey hostKeys;
    private final ConfigKey behindTunnel;
    private final Ssh.Mode mode;

    Server(Section top) {
        Section legacy = top.optional("CONNECTION_PARAMS");
        Section ssh = top.optional("SSH_PARAMS");
        Section own = top.optional("SOURCE_DB");
        this.db = own.keys().isEmpty() ? legacy : own;
        this.user = ConfigKey.of(db, "user").or(legacy, "user");
        this.password = ConfigKey.of(db, "password").or(legacy, "password");
        this.host = ConfigKey.of(db, "host").or(top, "PRIVATE_HOST");
        this.port = ConfigKey.of(db, "port").or(legacy, "port");
        this.database = ConfigKey.of(db, "database").or(legacy, "database");
        this.databases = top.get("DATABASES");
        this.charset = ConfigKey.of(db, "charset");
        this.zone = ConfigKey.of(db, "time_zone");
        this.movedFrom = ConfigKey.of(db, "moved_from");
        this.sshHost = ConfigKey.of(db, "ssh_address_or_host").or(ssh, "ssh_address_or_host");
        this.sshPort = ConfigKey.of(db, "ssh_port").or(ssh, "ssh_port");
        this.sshUser = ConfigKey.of(db, "ssh_username").or(ssh, "ssh_username");
        this.sshKey = ConfigKey.of(db, "ssh_pkey").or(ssh, "ssh_pkey");
        this.hostKeys = ConfigKey.of(db, "ssh_host_key_checking").or(ssh, "ssh_host_key_checking");
        this.behindTunnel = ConfigKey.of(db, "remote_bind_address");
        this.mode = ConfigKey.of(db, "connection_mode")
                .or(top, "connection_mode")
                .value()
                .map(word -> word.choice(Ssh.Mode.class))
                .orElse(Ssh.Mode.AUTO);
        List.of("ssh_wait_timeout", "local_bind_address").forEach(db::get);
        db.warnOfUnknownKeys();
    }

    List<String> missing() {
        List<String> missing = new ArrayList<>();
        user.require("SOURCE_DB.user", missing);
        password.require("SOURCE_DB.password", missing);
        if (databases.isEmpty()) {
            database.require("SOURCE_DB.database", missing);
        }
        if (mode == Ssh.Mode.SSH || (mode == Ssh.Mode.AUTO && !host.isSet() && sshHost.isSet())) {
            sshHost.require("SOURCE_DB.ssh_address_or_host", missing);
            sshUser.require("SOURCE_DB.ssh_username", missing);
            sshKey.require("SOURCE_DB.ssh_pkey", missing);
        } else if (!canTunnel()) {
            host.require("SOURCE_DB.host", missing);
        }
        return missing;
    }

    List<String> databases() {
        return databases.isEmpty()
                ? database.texts()
                : new ConfigKey(databases)
                        .texts().stream().map(String::strip).distinct().toList();
    }

    boolean selectsNothing() {
        return databases.isPresent() && databases().isEmpty();
    }

    /** {@code auto} only where there is a choice. */
    Ssh.Mode mode() {
        return !canTunnel() ? Ssh.Mode.DIRECT : host.isSet() ? mode : Ssh.Mode.SSH;
    }

    /** As {@link #mode}, with the choice made by trying the direct way. */
    Ssh.Mode probedMode(SourceKind dialect) {
        if (mode() != Ssh.Mode.AUTO) {
            return mode();
        }
        return Endpoint.parse(url(dialect, "any", false), null).answers() ? Ssh.Mode.DIRECT : Ssh.Mode.SSH;
    }

    /** A source without tables. */
    SourceConfig source(SourceKind dialect, String name, Ssh.Mode way) {
        Ssh.Mode used = way;
        if (way == Ssh.Mode.AUTO && !url(dialect, name, true).equals(url(dialect, name, false))) {
            db.warn(
                    "remote_bind_address",
                    "is not the host, and a source has one address, so the file always tunnels to it.");
            used = Ssh.Mode.SSH;
        }
        boolean tunnels = used != Ssh.Mode.DIRECT;
        SourceConfig source = SourceConfig.of(url(dialect, name, tunnels))
                .withPassword(new Secret(password.value().orElseThrow().secret()))
                .withMovedFrom(movedFrom.text().orElse(null))
                .withDefaults(TAKEOVER);
        if (dialect == SourceKind.FIREBIRD) {
            source = source.withCharset(charset.text().orElse("WIN1250"));
        } else if (dialect == SourceKind.MYSQL && !charset.word("utf8").startsWith("utf8")) {
            db.warn("charset", "has no meaning here: each column is read in its own character set.");
        }
        return tunnels ? source.withSsh(ssh(used)) : source;
    }

    /** What concerns each table. */
    TableSettings settings() {
        return TableSettings.NONE.withAny(Setting.TIME_ZONE, zone.value().map(Value::zone));
    }

    private boolean canTunnel() {
        return mode != Ssh.Mode.DIRECT && sshHost.isSet() && sshUser.isSet() && sshKey.isSet();
    }

    private Ssh ssh(Ssh.Mode way) {
        return Ssh.of(
                        sshHost.text().orElseThrow().strip(),
                        sshPort.number(1, HIGHEST_PORT)
                                .orElse((long) Ssh.DEFAULT_PORT)
                                .intValue(),
                        sshUser.text().orElseThrow())
                .withKey(sshKey.text().orElseThrow(), null)
                .withMode(way)
                .withHostKeys(hostKeys.value().map(SshReader::checking).orElse(Ssh.HostKeyChecking.ACCEPT_NEW), null);
    }

    private String url(SourceKind dialect, String name, boolean tunnels) {
        ConfigKey address = host;
        ConfigKey number = port;
        if (tunnels && behindTunnel.isSet()) {
            Value pair = behindTunnel.value().orElseThrow();
            if (pair.items().size() != 2) {
                throw pair.invalid("must be a host and a port, as in [\"127.0.0.1\", 3306].");
            }
            address = new ConfigKey(Optional.of(pair.items().get(0)));
            number = new ConfigKey(Optional.of(pair.items().get(1)));
        }
        String place = address.text().orElse("localhost").strip();
        if (!place.matches("[\\w.-]+(\\\\[\\w$#]+)?|[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,}")) {
            throw address.value().orElseThrow().invalid("must be one host name or address, without a port.");
        }
        String path = dialect == SourceKind.FIREBIRD
                ? UrlParts.encode(name.replaceAll("\\\\+", "\\\\")).replace("%2F", "/")
                : UrlParts.encode(name);
        return dialect + "://" + UrlParts.encode(user.text().orElseThrow()) + "@"
                + UrlParts.host(place)
                + number.number(1, HIGHEST_PORT).map(given -> ":" + given).orElse("") + "/" + path;
    }
}
