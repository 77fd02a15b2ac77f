package dev.rowhaul.cli;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Loads what a real sync would, without a database, so that the launcher's build can record those classes for its
 * class-data-sharing archive. Too many cost only disk space: a run touches just the pages that it needs.
 */
final class Preload {
    /** The packages of rowhaul and its libraries, and those of the JDK and of Temporal that a sync was seen to use. */
    private static final Pattern WANTED = Pattern.compile("""
            (?x) (dev.rowhaul | org.postgresql | org.mariadb | org.snakeyaml | com.fasterxml | com.dynatrace.hash4j.hashing
            | org.apache.sshd.(client|common|core) | net.i2p | org.slf4j | java.time | java.util.concurrent
            | java.security.(cert|interfaces) | javax.net.ssl | sun.security.(ssl|x509|ec|rsa|validator|util.math)) \\..+
            | (java.(io | lang | lang.(constant|invoke|runtime) | math | net | nio(.channels|.charset|.file)? | sql | text)
            | java.util(.function|.logging|.regex|.stream)? | java.security(.spec)? | javax.(crypto(.spec)?|net)
            | sun.(net | nio.(ch|fs) | security.(jca|provider|util) | util.(calendar|locale.provider))
            | com.sun.crypto.provider | jdk.internal.icu.\\w+) \\.[^.]+
            | (io.temporal.(client | common | serviceclient | internal.(client|common|payload)) | com.uber.m3
            | io.grpc.netty.shaded.io.(grpc | netty.(buffer | channel | util | handler.codec.http2))) \\..+
            | io.temporal.api.(workflowservice|history|common|namespace|worker) \\. (?!.+\\$Builder) .+
            | (io.grpc(.internal|.stub|.util)? | com.google.(protobuf | common.base)) \\.[^.]+
            """);

    private Preload() {}

    public static void main(String[] arguments) throws IOException {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Main.run(List.of("--help"), nowhere, nowhere, new Cancellation());
        for (String module : List.of("java.base", "java.logging", "java.sql", "jdk.crypto.ec")) {
            loadFrom(Path.of(URI.create("jrt:/" + module)));
        }
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
            try (FileSystem files = FileSystems.newFileSystem(Path.of(jar))) {
                loadFrom(files.getPath("/"));
            }
        }
    }

    private static void loadFrom(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            files.map(file -> root.relativize(file).toString())
                    .filter(file -> file.endsWith(".class"))
                    .map(file -> file.replaceFirst("\\.class$", "").replace('/', '.'))
                    .filter(name -> WANTED.matcher(name).matches())
                    .forEach(Preload::load);
        }
    }

    private static void load(String name) {
        try {
            Class.forName(name, false, Preload.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            // It belongs to an optional feature of a driver, whose library we do not ship.
        }
    }
}
