package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
    /** MariaDB's driver reads the rest of a result into memory if its connection is given a second query. */
    @Test
    void threeTimesTheHeapComesThroughOneQuery(@TempDir Path folder) {
        try (TestDatabase source = Server.MARIADB.newDatabase();
                TestDatabase target = Server.POSTGRES.newDatabase()) {
            source.execute("CREATE VIEW wide AS SELECT seq, REPEAT('x', 5000) AS filler FROM seq_1_to_30000");
            Program.in(folder)
                    .with("JDK_JAVA_OPTIONS", "-Xmx48m")
                    .run("sync", source.readerUrl(), target.ownerUrl(), "--schema=s", "--table=wide", "--memory=8MB")
                    .exited(0);
            assertThat(target.value("SELECT count(*), sum(octet_length(filler)) FROM s.wide"))
                    .isEqualTo("30000|150000000");
        }
    }
}
