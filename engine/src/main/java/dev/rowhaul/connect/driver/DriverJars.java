package dev.rowhaul.connect.driver;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.LibraryLogs;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/** The jars that a source's {@code driver} names, and the JDBC drivers in them or on the class path. */
public final class DriverJars {
    /** Kept for good, since a driver's native library can be loaded by only one class loader. */
    private static final Map<String, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private DriverJars() {}

    /** @param jars a class path, which may be empty */
    public static ClassLoader loader(String jars) {
        ClassLoader own = DriverJars.class.getClassLoader();
        return jars.isEmpty() ? own : LOADERS.computeIfAbsent(jars, absent -> new URLClassLoader(urls(jars), own));
    }

    static Connection connect(Endpoint endpoint, Map<String, String> required) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(required);
        if (!endpoint.user().isEmpty()) {
            properties.put("user", endpoint.user());
        }
        if (endpoint.password() != null) {
            properties.put("password", endpoint.password().value());
        }
        String url = endpoint.jdbcUrl().text();
        LibraryLogs.silenceSlf4j();
        try {
            for (Driver driver : ServiceLoader.load(Driver.class, endpoint.classLoader())) {
                Connection connection = driver.acceptsURL(url) ? driver.connect(url, properties) : null;
                if (connection != null) {
                    return connection;
                }
            }
        } catch (ServiceConfigurationError | LinkageError e) {
            throw Failure.config("cannot load the JDBC driver for " + endpoint.location() + " (" + e
                    + "). List every jar that it needs under `driver`, in versions for this Java.");
        }
        throw Failure.config("no JDBC driver takes the URL " + endpoint.location()
                + ". Check its spelling, and name the driver's jar with `driver` or --driver.");
    }

    private static URL[] urls(String jars) {
        List<URL> urls = new ArrayList<>();
        for (String jar : Pattern.compile(Pattern.quote(File.pathSeparator)).split(jars, 0)) {
            try {
                new JarFile(jar).close();
                urls.add(Path.of(jar).toUri().toURL());
            } catch (IOException e) {
                throw Failure.config("the driver " + jar + " is not a jar file that can be read. Check its path.");
            }
        }
        return urls.toArray(URL[]::new);
    }
}
