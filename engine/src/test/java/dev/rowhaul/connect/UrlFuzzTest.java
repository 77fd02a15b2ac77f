package dev.rowhaul.connect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.ForgetSecrets;
import dev.rowhaul.testing.Fuzz;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** These URLs are only parsed. */
@Tag("fuzz")
class UrlFuzzTest {
    private static final List<String> WITH_A_LOGIN = List.of(
            "mysql://ann:SECRET@db.example:3306/shop?sslmode=require&connect_timeout=5",
            "postgresql+psycopg2://ann:SECRET@[::1]:5432/sh%C3%B6p?options=-c%20a=b",
            "mssql://ann:SECRET@db.example\\main/shop",
            "firebird://ann:SECRET@db.example:3050//data/shop.fdb?charset=WIN1250",
            "jdbc:oracle:thin:ann/SECRET@//db.example:1521/shop",
            "jdbc:db2://ann:SECRET@db.example:50000/shop");
    private static final List<String> WITH_A_SETTING = List.of(
            "jdbc:mariadb://db.example/shop?user=ann&password=SECRET&useSSL=true",
            "jdbc:sqlserver://db.example\\main:1433;databaseName=shop;user=ann;password={SECRET};encrypt=true",
            "jdbc:h2:tcp://db.example:9092/shop;USER=ann;PASSWORD=SECRET");

    @Test
    void aDamagedUrlIsReadOrRefused() {
        Fuzz.run(
                10_000,
                Failure.class,
                mutator -> mutator.text(mutator.pick(mutator.pick(List.of(WITH_A_LOGIN, WITH_A_SETTING)))),
                UrlFuzzTest::shown);
    }

    @Test
    void aPieceThatIsRepeatedThousandsOfTimesTakesNeitherStackNorHeap() {
        List<String> urls =
                List.of("jdbc:" + "oracle:t:".repeat(8000), "mssql://" + "ann:SECRET@db./".repeat(8000) + "shop");

        Fuzz.run(20, Failure.class, mutator -> mutator.pick(urls), UrlFuzzTest::shown);
    }

    @Test
    void noPieceOfAPasswordIsShownWhateverItHoldsUnencoded() {
        Fuzz.run(
                10_000,
                Failure.class,
                mutator -> mutator.pick(mutator.pick(List.of(WITH_A_LOGIN, WITH_A_SETTING)))
                        .replace("SECRET", "zq7" + mutator.text("a@b/c") + "xk9"),
                url -> {
                    try {
                        assertThat(shown(url)).doesNotContain("zq7", "xk9");
                    } catch (Failure e) {
                        assertThat(e.getMessage()).doesNotContain("zq7", "xk9");
                        throw e;
                    }
                });
    }

    private static String shown(String url) {
        // Or an earlier round's password would mask this one's.
        ForgetSecrets.now();
        Endpoint endpoint = EndpointParser.parse(url, null, Map.of());
        endpoint.scheme();
        endpoint.shortName();
        endpoint.destination();
        return endpoint + endpoint.namingSettings();
    }
}
