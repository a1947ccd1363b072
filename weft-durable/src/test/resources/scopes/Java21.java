import dev.weft.*;
import dev.weft.durable.*;
import java.util.*;

public class Cases {
    sealed interface Shape {}

    record Point(int x, int y) {}

    record Circle(Point centre, double radius) implements Shape {}

    record Line(Point from, Point to) implements Shape {}

    enum Empty implements Shape { NOTHING }

    static List<Shape> shapes() {
        return List.of(new Circle(new Point(1, 2), 3), new Line(new Point(4, 5), new Point(6, 7)), Empty.NOTHING);
    }

    @Durable @Suspends
    static void typePatterns(Generator.Out<Object> out) {
        for (Shape shape : shapes()) {
            switch (shape) {
                case Circle circle when circle.radius() > 9 -> { large: out.yield(0); }
                case Circle circle -> { int own = 11; circle: out.yield(own); read: out.yield(circle.toString()); }
                case Line line -> { int own = 12; line: out.yield(own + line.toString()); }
                case Empty.NOTHING -> { int own = 13; empty: out.yield(own); }
            }
        }
    }

    @Durable @Suspends
    static void recordPatterns(Generator.Out<Object> out) {
        for (Shape shape : shapes()) {
            if (shape instanceof Line(Point(int a, int b), Point(var c, var d))) {
                int own = 14;
                out.yield("nested");
                line: out.yield(List.of(a, b, c, d, own));
            }
            int size = switch (shape) {
                case Circle(Point(int x, int y), double radius) -> {
                    int own = 15;
                    out.yield("circle");
                    yield x + y + own + (int) radius;
                }
                default -> 0;
            };
            size: out.yield(size);
        }
    }

    @Durable @Suspends
    static void nullCases(Generator.Out<Object> out) {
        switch (shapes().isEmpty() ? "" : null) {
            case null -> { int own = 16; text: out.yield(own); }
            default -> {}
        }
        switch (shapes().isEmpty() ? Empty.NOTHING : null) {
            case null -> { int own = 17; constant: out.yield(own); }
            case NOTHING -> {}
        }
        switch (shapes().isEmpty() ? Integer.valueOf(1) : null) {
            case null -> { int own = 18; number: out.yield(own); }
            default -> {}
        }
    }

    public static Map<String, Generator.Body<Object>> all() {
        return Map.of("typePatterns", Cases::typePatterns, "recordPatterns", Cases::recordPatterns, "nullCases", Cases::nullCases);
    }
}
