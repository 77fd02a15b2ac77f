package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Document;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.connect.UrlParts;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the target where dbextractors looks for it.
 *
 * @param ioConfig a Mage project's {@code io_config.yaml}
 */
public record Warehouse(
        Map<String, String> environment, @Nullable Path ioConfig) {
    static final String WANTED = "a target (DBX_TARGET_DSN, a profile of io_config.yaml, or POSTGRES_HOST,"
            + " POSTGRES_DB and POSTGRES_USER)";

    private static final List<String> LOGIN = List.of("host", "port", "dbname", "user", "password");
    private static final Pattern KEYWORD =
            Pattern.compile("(?s)\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|((?!')(?:[^\\s\\\\]|\\\\.)*+))\\s*");
    private static final Pattern TEMPLATE = Pattern.compile("\\{\\{(.*?)}}");
    private static final Pattern ENV_VAR =
            Pattern.compile("-?\\s*env_var\\(\\s*(['\"])(\\w+)\\1\\s*(?:,\\s*(['\"]?)(.*?)\\3\\s*)?\\)\\s*-?");

    /** Stands for a template without a value, which matters only if the profile uses it. */
    private static final String UNRENDERED = "_rowhaul_unrendered_";

    Optional<TargetConfig> find(Section top) {
        Optional<String> profile = ConfigKey.of(top, "TARGET_PROFILE").text().or(() -> variable("DBX_TARGET_PROFILE"));
        return fromDsn("DBX_TARGET_DSN")
                .or(() -> fromProfile(profile, top))
                .or(this::fromVariables)
                .or(() -> fromDsn("DBX_GOLDEN_DSN"));
    }

    private Optional<TargetConfig> fromDsn(String name) {
        return variable(name).map(String::strip).map(dsn -> {
            if (dsn.matches("(?s)[\\w+]+://.*")) {
                return TargetConfig.of(dsn);
            }
            Map<String, String> keywords = new LinkedHashMap<>();
            Matcher keyword = KEYWORD.matcher(dsn);
            for (int end = 0; end < dsn.length(); end = keyword.end()) {
                if (!keyword.find()) {
                    throw Failure.config(name + " is neither a postgresql:// URL nor keyword=value pairs. Correct it.");
                }
                String value = keyword.group(keyword.group(2) == null ? 3 : 2);
                keywords.put(keyword.group(1), value.replaceAll("(?s)\\\\(.)", "$1"));
            }
            return of(keywords);
        });
    }

    /** A profile that was asked for, or is there but incomplete, must not give way to another target. */
    private Optional<TargetConfig> fromProfile(Optional<String> asked, Section top) {
        if (ioConfig == null) {
            asked.ifPresent(any -> top.warn("TARGET_PROFILE", "is ignored, as there is no io_config.yaml."));
            return Optional.empty();
        }
        // Only Mage can render all of its templates, so a caller that has it passes on the outcome.
        Optional<String> rendered =
                ConfigKey.of(top.optional("RUNTIME"), "io_config").text();
        Value file = Document.readForeign(ioConfig, text -> rendered.orElseGet(() -> render(text)));
        Value profile = file.entries().get(asked.orElse("warehouse"));
        if (profile == null) {
            if (asked.isPresent()) {
                throw file.invalid("has no profile " + asked.get() + ". Add it, or correct TARGET_PROFILE.");
            }
            return Optional.empty();
        }
        Value verbose = profile.entries().get("PostgreSQL");
        Map<String, String> keywords = new LinkedHashMap<>();
        for (String keyword : LOGIN) {
            String key = verbose == null ? variableFor(keyword) : keyword.replace("dbname", "database");
            Value value = (verbose == null ? profile : verbose).entries().get(key);
            if (value == null || value.isBlank()) {
                if (!keyword.matches("port|password")) {
                    throw profile.invalid("has no " + key + ". Add it, or set DBX_TARGET_DSN.");
                }
            } else if (value.text().contains(UNRENDERED)) {
                throw value.invalid("has a template other than env_var, or one whose variable is not set."
                        + " Export that variable, or set DBX_TARGET_DSN.");
            } else {
                keywords.put(keyword, value.text());
            }
        }
        return Optional.of(of(keywords));
    }

    private Optional<TargetConfig> fromVariables() {
        Map<String, String> keywords = new LinkedHashMap<>();
        for (String keyword : LOGIN) {
            variable(variableFor(keyword.replace("dbname", "db"))).ifPresent(value -> keywords.put(keyword, value));
        }
        boolean complete = keywords.keySet().containsAll(List.of("host", "dbname", "user"));
        return complete ? Optional.of(of(keywords)) : Optional.empty();
    }

    private String render(String text) {
        return TEMPLATE.matcher(text).replaceAll(template -> {
            Matcher call = ENV_VAR.matcher(template.group(1));
            String value = call.matches() ? environment.getOrDefault(call.group(2), call.group(4)) : null;
            return Matcher.quoteReplacement(value == null ? UNRENDERED : value);
        });
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    private static String variableFor(String keyword) {
        return "POSTGRES_" + keyword.toUpperCase(Locale.ROOT);
    }

    /** From libpq's keywords, which a URL takes as parameters too. */
    private static TargetConfig of(Map<String, String> keywords) {
        String password = keywords.remove("password");
        StringJoiner url = new StringJoiner("&", "postgresql://?", "");
        keywords.forEach((name, value) -> url.add(name + "=" + UrlParts.encode(value)));
        return new TargetConfig(
                url.toString(), password == null || password.isEmpty() ? null : new Secret(password), null);
    }
}
