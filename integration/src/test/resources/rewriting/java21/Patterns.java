import static probe.Probe.*;

import dev.weft.Suspends;

public class Patterns {
    sealed interface Shape {}
    record Point(int x, long y) implements Shape {}
    record Line(Point from, Point to) implements Shape {}
    record Boxed<T>(T content) implements Shape {}
    enum Special implements Shape { EMPTY, FULL }
    record Slow(long first, String second) {
        @Suspends public long first() { return l(first); }
        @Suspends public String second() { if (z(second == null)) throw new IllegalStateException("late"); return second; }
    }
    record Broken(int n) { @Override public int n() { throw new IllegalStateException("accessor"); } }

    @Suspends
    static String describe(Shape shape) {
        return str("is ") + switch (o(shape)) {
            case null -> str("null");
            case Point(int x, long y) when z(x > 0) && l(y) > 0 -> "positive " + i(x) + y;
            case Point point -> str("point") + point;
            case Line(Point(var x, var y), Point to) when i(x) == to.x() -> "vertical " + l(y);
            case Line line -> describe(line.from()) + describe(line.to());
            case Boxed<?>(String text) -> str(text) + text.length();
            case Boxed<?>(Object other) -> { try { yield str("boxed") + other; } finally { pause("finally"); } }
            case Special.EMPTY -> str("empty");
            case Special.FULL -> str("full");
        };
    }

    @Suspends
    static void run() {
        Point up = new Point(1, 2), down = new Point(-1, 2);
        for (Shape shape : new Shape[] {null, up, down, new Line(up, up), new Line(up, down), new Boxed<>("s"), new Boxed<>(1), Special.EMPTY, Special.FULL}) {
            log(describe(shape));
            log(new Boxed<>(o(shape) instanceof Line(Point(int x, long y), Point to) && z(x > 0) ? l(y) + to.x() : i(0)));
        }
        for (Object slow : new Object[] {new Slow(1, "two"), new Slow(3, null)}) {
            try {
                log(str("slow ") + (slow instanceof Slow(long first, String second) ? second + l(first) : ""));
            } catch (MatchException e) {
                log(str("match"), e.getCause());
            }
        }
        try {
            if (o((Object) new Broken(1)) instanceof Broken(int n)) log(i(n));
        } catch (MatchException e) {
            log(str("match"), e.getCause());
        }
    }
}
