package dev.rowhaul.connect;

import dev.rowhaul.run.Secrets;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The URL of a database that rowhaul has no driver for. Its syntax is that driver's own, so it is passed on as it
 * stands, and read only to find what may be shown and what never may.
 */
public record JdbcUrl(String text) {
    private static final Pattern FOREIGN = Pattern.compile(
            "(?is)jdbc:(?!(?:mysql|mariadb|postgres(?:ql)?|sqlserver|mssql|firebird(?:sql)?):)[\\w-]+:.+");
    /** {@code //user:password@}, where the password is not a port, or {@code user/password@} as Oracle has it. */
    private static final Pattern LOGIN = Pattern.compile(
            "(?is)(?<start>[^/?;]*//|jdbc:(?:[\\w-]+:){0,8}(?:oracle:\\w+|thin):)(?:(?<=//)[^:/?;\\[]*:(?!\\d+[/?;:,])|(?<=:)[^/@]+/)(?<password>.*)@");

    private static final Pattern SECRET_SETTING = Pattern.compile(
            "(?is)(?:pass\\w*|pwd|secret\\w*|token|key|credentials?)\\s*=\\s*(?:\\{((?:[^}]|}})*+)}|([^;&]*))");
    private static final Pattern SETTINGS = Pattern.compile("(?s)(?:[?;]|[:,/(][\\w.]+\\s*=).*");
    private static final Pattern NAMING_SETTING = Pattern.compile(
            "(?i)[?&;(:/](host|port|server(?:name)?|instance(?:_?name)?|sid|service_name|database(?:name)?|db)\\s*=\\s*([\\w.:-]+)");
    private static final Pattern ADDRESS =
            Pattern.compile("(?:@?//|@)((?:\\[([\\w:.%]+)]|([\\w.-]+)):(\\d{1,5}))(?=[/?;:]|$)");

    static boolean isForeign(String url) {
        return FOREIGN.matcher(url).matches();
    }

    /** Masks the passwords that it holds, in case a driver quotes them. */
    void registerSecrets() {
        Matcher login = LOGIN.matcher(text);
        if (login.lookingAt()) {
            Secrets.register(login.group("password"));
        }
        SECRET_SETTING.matcher(text).results().forEach(setting -> {
            String value = setting.group(1) == null ? setting.group(2) : setting.group(1);
            Secrets.register(value);
            // Some drivers end a value at a comma or a bracket.
            Secrets.register(value.replaceFirst("(?s)[,)].*", ""));
        });
    }

    /** Such as {@code sqlite}. */
    String scheme() {
        return text.split(":", 3)[1].toLowerCase(Locale.ROOT);
    }

    /** Without its login and its settings. */
    String location() {
        Matcher login = LOGIN.matcher(text);
        String anonymous = login.lookingAt() ? login.group("start") + text.substring(login.end()) : text;
        return SETTINGS.matcher(anonymous).replaceFirst("");
    }

    /** The settings that say which server or database it is, as Oracle's descriptors do. They hold no secret. */
    String namingSettings() {
        return NAMING_SETTING
                .matcher(text)
                .results()
                .map(setting -> ";" + setting.group(1) + "=" + setting.group(2))
                .collect(Collectors.joining());
    }

    /** The location's last part, which mostly names the database or its file. */
    String database() {
        return location().replaceFirst("[/:]+$", "").replaceFirst("(?s).*[/:\\\\@]", "");
    }

    /** Its one {@code host:port}, where it is spelled in the usual way. */
    Optional<InetSocketAddress> address() {
        return findAddress()
                .map(found -> InetSocketAddress.createUnresolved(
                        found.group(2) == null ? found.group(3) : found.group(2), Integer.parseInt(found.group(4))));
    }

    /** The same URL with another {@link #address}. */
    String at(String address) {
        MatchResult found = findAddress().orElseThrow();
        return text.substring(0, found.start(1)) + address + text.substring(found.end(1));
    }

    private Optional<MatchResult> findAddress() {
        Matcher login = LOGIN.matcher(text);
        int start = login.lookingAt()
                ? login.end() - 1
                : Math.max(0, location().replace("@", "//").indexOf("//"));
        Matcher address = ADDRESS.matcher(text).region(start, text.length());
        return address.lookingAt() && Integer.parseInt(address.group(4)) <= 65_535
                ? Optional.of(address)
                : Optional.empty();
    }

    @Override
    public String toString() {
        return location();
    }
}
