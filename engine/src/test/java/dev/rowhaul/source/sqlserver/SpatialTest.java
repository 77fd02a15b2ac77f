package dev.rowhaul.source.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.Geography;
import com.microsoft.sqlserver.jdbc.Geometry;
import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Fuzz;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first five are the examples of [MS-SSCLRT], section 3.1. */
class SpatialTest {
    private static final int WITH_SRID = 0x20000000;
    private static final double NAN = Double.NaN;

    @Test
    void emptyPoint() {
        assertThat(Spatial.toEwkb(bytes(0, b(1), b(4), 0, 0, 1, -1, -1, b(1)), false))
                .isEqualTo(bytes(b(1), 1, NAN, NAN));
    }

    @Test
    void singlePoint() {
        assertThat(Spatial.toEwkb(bytes(4326, b(1), b(0x0C), 5d, 10d), false))
                .isEqualTo(bytes(b(1), WITH_SRID | 1, 4326, 5d, 10d));
    }

    @Test
    void lineStringWithANullZ() {
        Object[] points = {3, 0d, 1d, 3d, 2d, 4d, 5d, 1d, 2d, NAN};
        assertThat(Spatial.toEwkb(bytes(4326, b(1), b(5), points, 1, b(1), 0, 1, -1, 0, b(2)), false))
                .isEqualTo(bytes(b(1), 0xA0000002, 4326, 3, 0d, 1d, 1d, 3d, 2d, 2d, 4d, 5d, NAN));
    }

    @Test
    void geographyCollectionHasItsLongitudesFirst() {
        Object[] outer = {0d, 0d, 0d, 3d, 3d, 3d, 3d, 0d, 0d, 0d};
        Object[] inner = {1d, 1d, 2d, 1d, 2d, 2d, 1d, 2d, 1d, 1d};
        Object[] figures = {4, b(1), 0, b(1), 1, b(2), 3, b(0), 8};
        Object[] shapes = {4, -1, 0, b(7), 0, 0, b(1), 0, 1, b(2), 0, 2, b(3)};
        byte[] stored = bytes(4326, b(1), b(4), 13, 0d, 4d, 2d, 4d, 3d, 5d, outer, inner, figures, shapes);
        assertThat(text(Spatial.toEwkb(stored, true)))
                .isEqualTo("GEOMETRYCOLLECTION(POINT(4 0),LINESTRING(4 2,5 3),"
                        + "POLYGON((0 0,3 0,3 3,0 3,0 0),(1 1,1 2,2 2,2 1,1 1)))");
    }

    @Test
    void curvePolygonOfLinesAndAnArc() {
        Object[] points = {5, 0d, 0d, 2d, 0d, 2d, 2d, 0d, 1d, 0d, 0d};
        byte[] stored = bytes(4326, b(2), b(0x24), points, 1, b(3), 0, 1, -1, 0, b(10), 3, b(2), b(0), b(3));
        assertThat(text(Spatial.toEwkb(stored, true)))
                .isEqualTo("CURVEPOLYGON(COMPOUNDCURVE(LINESTRING(0 0,0 2,2 2),CIRCULARSTRING(2 2,1 0,0 0)))");
    }

    @Test
    void singleSegmentWithMeasuresAlone() {
        assertThat(Spatial.toEwkb(bytes(0, b(1), b(0x16), 1d, 2d, 3d, 4d, 7d, 8d), false))
                .isEqualTo(bytes(b(1), 0x40000002, 2, 1d, 2d, 7d, 3d, 4d, 8d));
    }

    @Test
    void emptyMembersTakeNoFigures() {
        Object[] shapes = {4, -1, 0, b(7), 0, -1, b(2), 0, 0, b(1), 0, -1, b(3)};
        assertThat(text(Spatial.toEwkb(bytes(0, b(1), b(4), 1, 1d, 2d, 1, b(1), 0, shapes), false)))
                .isEqualTo("GEOMETRYCOLLECTION(LINESTRING(),POINT(1 2),POLYGON())");
    }

    @Test
    void fullGlobeIsRefusedByName() {
        assertThatThrownBy(() -> Spatial.toEwkb(bytes(4326, b(2), b(0x24), 0, 0, 1, -1, -1, b(11)), true))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("FULLGLOBE");
    }

    /** The driver has an encoder of its own. Members of multi-shapes and straight curves go unnamed in its text. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "POINT(10 20)",
                "LINESTRING(1 2,3 4)",
                "POLYGON((0 0,9 0,9 8,0 0),(5 1,7 1,7 3,5 1))",
                "MULTIPOINT((1 2),(3 4))",
                "MULTILINESTRING((1 2,3 4),(5 6,7 8,9 10))",
                "MULTIPOLYGON(((0 0,9 0,9 8,0 0),(5 1,7 1,7 3,5 1)),((20 20,21 20,21 22,20 20)))",
                "GEOMETRYCOLLECTION(POINT(1 2),GEOMETRYCOLLECTION(POINT(3 4),MULTIPOINT((5 6))),POINT(7 8))",
                "CIRCULARSTRING(1 2,3 4,5 2,7 0,9 2)",
                "COMPOUNDCURVE((0 1,1 2),CIRCULARSTRING(1 2,3 4,5 2,7 0,9 2),(9 2,10 3,11 5))",
                "CURVEPOLYGON(CIRCULARSTRING(0 4,4 0,8 4,4 8,0 4),(3 3,5 3,5 5,3 3),"
                        + "COMPOUNDCURVE((1 4,2 4),CIRCULARSTRING(2 4,1 5,1 4)))"
            })
    void readsWhatTheDriverWrites(String wkt) throws SQLException {
        for (byte[] ewkb : List.of(
                Spatial.toEwkb(Geometry.STGeomFromText(wkt, 0).serialize(), false),
                Spatial.toEwkb(Geography.STGeomFromText(wkt, 4326).serialize(), true))) {
            assertThat(text(ewkb)
                            .replaceAll(
                                    wkt.startsWith("GEOMETRY")
                                            ? "(?<=MULTIPOINT\\()POINT"
                                            : "(?<=[(,])(POINT|LINESTRING|POLYGON)",
                                    ""))
                    .isEqualTo(wkt);
        }
    }

    @Tag("fuzz")
    @Test
    void damagedValuesAreConvertedOrRefused() throws SQLException {
        List<byte[]> samples = new ArrayList<>();
        for (String wkt : List.of(
                "POINT(1 2 3 4)",
                "LINESTRING(1 2,3 4)",
                "GEOMETRYCOLLECTION(POINT(1 2),MULTIPOLYGON(((0 0,9 0,9 8,0 0),(5 1,7 1,7 3,5 1))))",
                "CURVEPOLYGON(COMPOUNDCURVE((1 4,2 4),CIRCULARSTRING(2 4,1 5,1 4)))")) {
            samples.add(Geometry.STGeomFromText(wkt, 4326).serialize());
        }
        Fuzz.run(
                20_000,
                Failure.class,
                mutator -> mutator.bytes(mutator.pick(samples)),
                stored -> Spatial.toEwkb(stored, true));
    }

    /** Flat EWKB with whole coordinates, as text that names every member. */
    private static String text(byte[] ewkb) {
        ByteBuffer in = ByteBuffer.wrap(ewkb).order(ByteOrder.LITTLE_ENDIAN);
        String text = shape(in);
        assertThat(in.hasRemaining()).isFalse();
        return text;
    }

    private static String shape(ByteBuffer in) {
        List<String> names = List.of(("POINT LINESTRING POLYGON MULTIPOINT MULTILINESTRING MULTIPOLYGON"
                        + " GEOMETRYCOLLECTION CIRCULARSTRING COMPOUNDCURVE CURVEPOLYGON")
                .split(" "));
        assertThat(in.get()).isOne();
        int type = in.getInt();
        if ((type & WITH_SRID) != 0) {
            assertThat(in.getInt()).isEqualTo(4326);
        }
        String name = names.get((type & ~WITH_SRID) - 1);
        return name + (name.equals("POINT") ? "(" + point(in) + ")" : parts(in, name));
    }

    private static String parts(ByteBuffer in, String name) {
        List<String> parts = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            parts.add(
                    switch (name) {
                        case "LINESTRING", "CIRCULARSTRING" -> point(in);
                        case "POLYGON" -> parts(in, "LINESTRING");
                        default -> shape(in);
                    });
        }
        return "(" + String.join(",", parts) + ")";
    }

    private static String point(ByteBuffer in) {
        return (int) in.getDouble() + " " + (int) in.getDouble();
    }

    private static Byte b(int value) {
        return (byte) value;
    }

    private static byte[] bytes(Object... values) {
        ByteBuffer out = ByteBuffer.allocate(1000).order(ByteOrder.LITTLE_ENDIAN);
        for (Object value : values) {
            if (value instanceof Byte one) {
                out.put(one);
            } else if (value instanceof Integer one) {
                out.putInt(one);
            } else if (value instanceof Double one) {
                out.putDouble(one);
            } else {
                out.put(bytes((Object[]) value));
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }
}
