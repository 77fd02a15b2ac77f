package dev.rowhaul.connect;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secrets;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the URLs of SQL Server's and Firebird's own drivers, and of SQLAlchemy, into rowhaul's form. */
final class DriverUrls {
    private static final Pattern SQL_SERVER = Pattern.compile("(?is)jdbc:sqlserver://([^;@?]*);(.*)");
    private static final Pattern PROPERTY =
            Pattern.compile("(?s)[;\\s]*([A-Za-z]\\w*)\\s*=\\s*(?:\\{((?:[^}]|}})*+)}\\s*|([^;]*))(?:;[;\\s]*|$)");
    private static final Pattern FIREBIRD = Pattern.compile("(?i)^jdbc:firebird(?:sql)?:(?:java:)?");
    /** {@code host/port:path}. One letter before the colon would be a drive. */
    private static final Pattern FIREBIRD_LEGACY = Pattern.compile("(?s)([\\w.-]{2,})(?:/(\\d+))?:(.*)");

    private DriverUrls() {}

    static String standard(String url) {
        Matcher sqlServer = SQL_SERVER.matcher(url);
        if (sqlServer.matches()) {
            return "sqlserver://" + sqlServer.group(1) + query(sqlServer.group(2));
        }
        Matcher firebird = FIREBIRD.matcher(url);
        if (!firebird.lookingAt()) {
            return url;
        }
        String rest = url.substring(firebird.end());
        Matcher legacy = FIREBIRD_LEGACY.matcher(rest);
        if (legacy.matches()) {
            rest = "//" + legacy.group(1) + (legacy.group(2) == null ? "" : ":" + legacy.group(2)) + "/"
                    + legacy.group(3);
        }
        return "firebird:" + rest;
    }

    /** Gives parameters, whose names are in lower case, the names that rowhaul has for them. */
    static void rename(String scheme, Map<String, String> query) {
        if (scheme.startsWith("firebird")) {
            rename(query, "charset", "encoding", "lc_ctype");
            rename(query, "role", "rolename");
            rename(query, "connect_timeout", "connecttimeout");
        } else if (scheme.matches("sqlserver|mssql")) {
            rename(query, "dbname", "databasename", "database");
            rename(query, "user", "username");
            rename(query, "host", "servername");
            rename(query, "port", "portnumber");
            rename(query, "instance", "instancename");
            rename(query, "connect_timeout", "logintimeout");
            rename(query, "application_name", "applicationname");
            // SQLAlchemy's choice of an ODBC driver.
            query.remove("driver");
            encryption(query);
        }
    }

    private static void rename(Map<String, String> query, String name, String... others) {
        for (String other : others) {
            String value = query.remove(other);
            if (value != null) {
                query.put(name, value);
            }
        }
    }

    private static void encryption(Map<String, String> query) {
        String encrypt = query.remove("encrypt");
        String trust = query.remove("trustservercertificate");
        if (encrypt == null && trust == null) {
            return;
        }
        if (query.containsKey("sslmode")) {
            throw Failure.config("the URL has sslmode beside encrypt or trustServerCertificate. Keep only sslmode.");
        }
        boolean trusts = trust != null && trust.matches("(?i)true|yes");
        query.put(
                "sslmode",
                switch (encrypt == null ? "true" : encrypt.toLowerCase(Locale.ROOT)) {
                    case "false", "no", "optional" -> "allow";
                    case "true", "yes", "mandatory" -> trusts ? "require" : "verify-full";
                    case "strict" ->
                        throw Failure.config(
                                "encrypt=strict (TDS 8) is not supported. Set encrypt=true, which also checks the server's certificate.");
                    default -> throw Failure.config("encrypt must be true or false.");
                });
    }

    private static String query(String properties) {
        StringJoiner query = new StringJoiner("&", "?", "");
        Matcher property = PROPERTY.matcher(properties);
        for (int at = 0; !properties.substring(at).isBlank(); at = property.end()) {
            if (!property.region(at, properties.length()).lookingAt()) {
                Secrets.register(properties);
                throw Failure.config("cannot read the database URL. Its form is jdbc:sqlserver://host:port;name=value;"
                        + " and a value that holds a semicolon goes in {braces}.");
            }
            String value = property.group(2) == null
                    ? property.group(3).strip()
                    : property.group(2).replace("}}", "}");
            query.add(property.group(1) + "=" + UrlParts.encode(value));
        }
        return query.toString();
    }
}
