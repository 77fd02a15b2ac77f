package dev.rowhaul.source.sqlserver;

import dev.rowhaul.run.Failure;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns a stored geometry or geography, as section 2.1 of [MS-SSCLRT] lays it out, into PostGIS's extended WKB. The
 * stored form is flat: shapes refer to runs of figures, and figures to runs of points. Shapes come in the order that WKB
 * nests them, under the same type numbers.
 */
final class Spatial {
    private static final int HAS_Z = 0x01;
    private static final int HAS_M = 0x02;
    private static final int SINGLE_POINT = 0x08;
    private static final int SINGLE_SEGMENT = 0x10;

    private static final int POINT = 1;
    private static final int LINE_STRING = 2;
    private static final int POLYGON = 3;
    private static final int CIRCULAR_STRING = 8;
    private static final int COMPOUND_CURVE = 9;
    private static final int CURVE_POLYGON = 10;
    private static final int FULL_GLOBE = 11;

    private static final int ARC_FIGURE = 2;
    private static final int COMPOSITE_FIGURE = 3;
    private static final int ARC_SEGMENT = 0x01;
    private static final int FIRST_SEGMENT = 0x02;

    private static final int WKB_Z = 0x80000000;
    private static final int WKB_M = 0x40000000;
    private static final int WKB_SRID = 0x20000000;

    private record Figure(int kind, int firstPoint) {}

    /** @param firstFigure -1 if it is empty */
    private record Shape(int parent, int firstFigure, int type) {}

    /** The points from {@code from} up to but without {@code to}. */
    private record Curve(int type, int from, int to) {}

    private final ByteBuffer in;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final boolean latitudeFirst;
    private final int srid;
    private final boolean hasZ;
    private final boolean hasM;
    private final int points;
    private final int pointsAt;
    private final List<Figure> figures = new ArrayList<>();
    private final List<Shape> shapes = new ArrayList<>();

    private Spatial(byte[] stored, boolean geography) {
        in = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        latitudeFirst = geography;
        srid = in.getInt();
        int version = in.get();
        if (version != 1 && version != 2) {
            throw Failure.source("a spatial value is stored in format " + version
                    + ", which rowhaul cannot read. Copy a view that converts it with STAsText().");
        }
        int properties = in.get();
        hasZ = (properties & HAS_Z) != 0;
        hasM = (properties & HAS_M) != 0;
        int single = (properties & SINGLE_POINT) != 0 ? POINT : (properties & SINGLE_SEGMENT) != 0 ? LINE_STRING : 0;
        points = single == POINT
                ? 1
                : single == LINE_STRING ? 2 : within(0, in.remaining() / (dimensions() * Double.BYTES), in.getInt());
        pointsAt = in.position();
        if (single == 0) {
            skip(points * dimensions() * Double.BYTES);
            readStructure();
        } else {
            figures.add(new Figure(1, 0));
            shapes.add(new Shape(-1, 0, single));
        }
    }

    /** @param geography whose points are stored latitude first, whereas WKB has the longitude first */
    static byte[] toEwkb(byte[] stored, boolean geography) {
        try {
            return new Spatial(stored, geography).write();
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw damaged();
        }
    }

    private static Failure damaged() {
        return Failure.source(
                "a spatial value is damaged. Find its row with IsValidDetailed(), and mend it or leave it out with `where`.");
    }

    private static int within(int least, int most, int number) {
        if (number < least || number > most) {
            throw damaged();
        }
        return number;
    }

    /** Leaves the input at the first segment, if there are any. Runs never overlap, so no point is written twice. */
    private void readStructure() {
        for (int left = in.getInt(), point = 0; left > 0; left--) {
            int kind = in.get();
            point = within(point, points, in.getInt());
            figures.add(new Figure(kind, point));
        }
        for (int left = within(1, in.remaining(), in.getInt()), taken = 0; left > 0; left--) {
            int parent = within(-1, shapes.size() - 1, in.getInt());
            int figure = in.getInt();
            taken = figure == -1 ? taken : within(taken, figures.size(), figure);
            shapes.add(new Shape(parent, figure, within(POINT, FULL_GLOBE, in.get())));
        }
        if (in.hasRemaining()) {
            skip(Integer.BYTES);
        }
    }

    private void skip(int bytes) {
        in.position(in.position() + within(0, in.remaining(), bytes));
    }

    private byte[] write() {
        int[] members = new int[shapes.size()];
        int[] figureEnds = new int[shapes.size()];
        for (int i = shapes.size() - 1, end = figures.size(); i >= 0; i--) {
            Shape shape = shapes.get(i);
            if (shape.parent >= 0) {
                members[shape.parent]++;
            }
            figureEnds[i] = end;
            end = shape.firstFigure < 0 ? end : shape.firstFigure;
        }
        for (int i = 0; i < shapes.size(); i++) {
            Shape shape = shapes.get(i);
            writeShape(
                    shape.type, shape.firstFigure < 0 ? figureEnds[i] : shape.firstFigure, figureEnds[i], members[i]);
        }
        return out.toByteArray();
    }

    private void writeShape(int type, int fromFigure, int toFigure, int members) {
        writeHeader(type);
        switch (type) {
            case POINT -> writePoint(fromFigure == toFigure ? -1 : start(fromFigure));
            case LINE_STRING, CIRCULAR_STRING -> writePoints(start(fromFigure), start(toFigure));
            case COMPOUND_CURVE -> writeCurves(fromFigure, toFigure);
            case POLYGON, CURVE_POLYGON -> {
                writeInt(toFigure - fromFigure);
                for (int ring = fromFigure; ring < toFigure; ring++) {
                    if (type == POLYGON) {
                        writePoints(start(ring), start(ring + 1));
                    } else {
                        writeShape(typeOf(ring), ring, ring + 1, 0);
                    }
                }
            }
            case FULL_GLOBE ->
                throw Failure.source("a geography is FULLGLOBE, which PostGIS has no value for. Leave such rows out"
                        + " with `where`, or copy a view that converts the column with STAsText().");
            default -> writeInt(members);
        }
    }

    private void writeCurves(int fromFigure, int toFigure) {
        List<Curve> curves = new ArrayList<>();
        for (int figure = fromFigure; figure < toFigure; figure++) {
            if (typeOf(figure) == COMPOUND_CURVE) {
                readSegments(start(figure), start(figure + 1) - 1, curves);
            } else {
                curves.add(new Curve(typeOf(figure), start(figure), start(figure + 1)));
            }
        }
        writeInt(curves.size());
        for (Curve curve : curves) {
            writeHeader(curve.type);
            writePoints(curve.from, curve.to);
        }
    }

    /** A line goes one point further and an arc two. Each curve starts at the point where the last one ended. */
    private void readSegments(int point, int lastPoint, List<Curve> curves) {
        while (point < lastPoint) {
            int segment = in.get();
            boolean arc = (segment & ARC_SEGMENT) != 0;
            int from = (segment & FIRST_SEGMENT) != 0 ? point : curves.remove(curves.size() - 1).from;
            point += arc ? 2 : 1;
            curves.add(new Curve(arc ? CIRCULAR_STRING : LINE_STRING, from, point + 1));
        }
    }

    /** Of a figure in a curve, which only the second version of the format has. */
    private int typeOf(int figure) {
        return switch (figures.get(figure).kind) {
            case ARC_FIGURE -> CIRCULAR_STRING;
            case COMPOSITE_FIGURE -> COMPOUND_CURVE;
            default -> LINE_STRING;
        };
    }

    private int start(int figure) {
        return figure < figures.size() ? figures.get(figure).firstPoint : points;
    }

    private int dimensions() {
        return 2 + (hasZ ? 1 : 0) + (hasM ? 1 : 0);
    }

    private void writeHeader(int type) {
        boolean withSrid = out.size() == 0 && srid != 0;
        out.write(1); // Little-endian.
        writeInt(type | (hasZ ? WKB_Z : 0) | (hasM ? WKB_M : 0) | (withSrid ? WKB_SRID : 0));
        if (withSrid) {
            writeInt(srid);
        }
    }

    private void writePoints(int from, int to) {
        writeInt(to - from);
        for (int point = from; point < to; point++) {
            writePoint(point);
        }
    }

    /** All pairs are stored first, then all Z values, then all M values. An empty point, -1, is all NaN. */
    private void writePoint(int point) {
        for (int axis = 0; axis < dimensions(); axis++) {
            int index = axis < 2 ? 2 * point + (latitudeFirst ? 1 - axis : axis) : axis * points + point;
            long bits = point < 0 ? Double.doubleToLongBits(Double.NaN) : in.getLong(pointsAt + index * Double.BYTES);
            writeInt((int) bits);
            writeInt((int) (bits >>> Integer.SIZE));
        }
    }

    private void writeInt(int value) {
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            out.write(value >>> shift);
        }
    }
}
