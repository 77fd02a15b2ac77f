package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.source.Source;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each test a new database on each PostgreSQL server, and a source that reads it as the SELECT-only user. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "POSTGRES15"})
public abstract class SourceTest {
    @Parameter
    public Server server;

    public TestDatabase database;
    public Source source;

    @BeforeEach
    void open() {
        open(server.newDatabase());
    }

    public void open(TestDatabase created) {
        database = created;
        source = new PostgresSource(Endpoint.parse(database.readerUrl(), null), List.of());
    }

    @AfterEach
    public void close() {
        if (database != null) {
            source.close();
            database.close();
        }
    }

    public String reader() {
        return database.name() + "_reader";
    }
}
