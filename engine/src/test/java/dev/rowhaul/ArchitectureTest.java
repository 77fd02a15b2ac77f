package dev.rowhaul;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** From the top down. A package may use those in lower layers. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("cli", "serve", "temporal"),
            List.of("api"),
            List.of("detach"),
            List.of("follow", "verify", "spread", "singer", "model"),
            List.of("sync"),
            List.of("transfer"),
            List.of("source", "target"),
            List.of("connect", "pg"),
            List.of("table"),
            List.of("run"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.rowhaul");

    @Test
    void everyClassIsInALayer() {
        classes().should().resideInAnyPackage(within(LAYERS)).check(PRODUCT);
    }

    @Test
    void dependenciesPointDown() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            forbid(within(LAYERS.subList(layer, layer + 1)), within(LAYERS.subList(0, layer)));
        }
        slices().matching("dev.rowhaul.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void neitherSourceNorTargetKnowsTheOther() {
        forbid(within("source"), within("target"));
        forbid(within("target"), within("source"));
    }

    @Test
    void onlyConnectOpensConnections() {
        noClasses()
                .that()
                .resideOutsideOfPackages(within("connect"))
                .should()
                .dependOnClassesThat(assignableTo(Driver.class)
                        .or(assignableTo(DriverManager.class))
                        .or(assignableTo(DataSource.class))
                        .or(assignableTo(Socket.class))
                        .or(assignableTo(SocketChannel.class)))
                .check(PRODUCT);
    }

    @Test
    void jdbcStaysWithTheSql() {
        noClasses()
                .that()
                .resideOutsideOfPackages(within("connect", "pg", "source", "target", "model"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "org.postgresql..", "org.mariadb..")
                .check(PRODUCT);
    }

    private static void forbid(String[] users, String[] used) {
        noClasses()
                .that()
                .resideInAnyPackage(users)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(used)
                .allowEmptyShould(true)
                .check(PRODUCT);
    }

    private static String[] within(List<List<String>> layers) {
        return within(layers.stream().flatMap(Collection::stream).toArray(String[]::new));
    }

    private static String[] within(String... names) {
        return Arrays.stream(names).map(name -> "dev.rowhaul." + name + "..").toArray(String[]::new);
    }
}
