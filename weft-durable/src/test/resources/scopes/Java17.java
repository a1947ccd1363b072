import dev.weft.*;
import dev.weft.durable.*;
import java.util.*;

public class Cases {
    static final boolean DEBUG = false;
    static final String NAMED = "named";

    enum Colour { RED, GREEN }

    record Resource(String name) implements AutoCloseable {
        public void close() {}
    }

    static class Counter {
        int count = 5;

        @Durable @Suspends
        void count(Generator.Out<Object> out, long step) {
            for (int i = 0; i < 2; i++) {
                out.yield(count += step);
            }
        }
    }

    static Object box(Object value) {
        return value;
    }

    @Durable @Suspends
    static void primitives(Generator.Out<Object> out) {
        boolean z = true; byte b = -1; char c = 'é'; short s = -300; long j = Long.MIN_VALUE; float f = -0f; double d = Double.NaN;
        long j2 = 2, j3 = 3, j4 = 4;
        String r1 = "1", r2 = "2", r3 = "3", r4 = "4", r5 = "5", r6 = "6", r7 = "7", r8 = "8", r9 = "9", r10 = "10", r11 = "11";
        out.yield("first");
        out.yield(Arrays.asList(z, b, c, s, j, f, d, j2, j3, j4, r1, r10, r11));
    }

    @Durable @Suspends
    static void unassignedNullAndConstant(Generator.Out<Object> out) {
        { String stale = "stale"; }
        String later;
        final int constant = 4;
        String nothing = null;
        List<String> wider = new ArrayList<>();
        int sometimes;
        out.yield(NAMED);
        if (wider.isEmpty()) {
            sometimes = 1;
            out.yield("inside");
        }
        later = "later";
        out.yield("outside");
        out.yield(later + nothing + constant + wider);
    }

    @Durable @Suspends
    static void loops(Generator.Out<Object> out) {
        Map<String, long[]> rows = new LinkedHashMap<>();
        rows.put("a", new long[] {1, 2});
        rows.put("b", new long[] {3});
        for (var row : rows.entrySet())
            for (double cell : row.getValue())
                cell: out.yield(row.getKey() + cell);
        for (Colour colour : EnumSet.allOf(Colour.class)) colour: out.yield(colour.name());
        for (int once : List.of(1, 2)) {
            once: out.yield(once);
            break;
        }
        int n = 0;
        do {
            int inner = n * 2;
            body: out.yield(inner);
        } while (test(out, n++));
        for (int i = 0; i < 2; update(out, i++)) last: out.yield(i);
    }

    @Durable @Suspends
    static boolean test(Generator.Out<Object> out, int n) {
        out.yield(n);
        return n < 1;
    }

    @Durable @Suspends
    static void update(Generator.Out<Object> out, int n) {
        out.yield(n);
    }

    @Durable @Suspends
    static void tries(Generator.Out<Object> out) {
        try (Resource first = new Resource("1"); var second = new Resource("2")) {
            String body = first.name() + second.name();
            body: out.yield(body);
            throw new IllegalStateException("thrown");
        } catch (IllegalStateException | IllegalArgumentException e) {
            e.setStackTrace(new StackTraceElement[0]);
            String handler = "handler";
            out.yield("caught");
            out.yield(handler + e.getMessage());
        } finally {
            int unused = 3;
        }
    }

    @Durable @Suspends
    static void switches(Generator.Out<Object> out) {
        for (String text : new String[] {"a", "b"}) {
            switch (text) {
                case "a":
                    int shared = 1;
                    a: out.yield(shared);
                case "b":
                    String own = text + "!";
                    b: out.yield(own);
                    shared = 2;
                    c: out.yield(shared);
            }
        }
        switch (Colour.valueOf("GREEN")) {
            case RED -> {}
            case GREEN -> { int green = 7; green: out.yield(green); }
        }
        switch ((Integer) box(3)) {
            default -> { int boxed = 8; boxed: out.yield(boxed); }
        }
        long guarded = switch (NAMED.length()) {
            case 0 -> 0;
            default -> {
                int before = 9;
                try {
                    tried: out.yield(before);
                } catch (RuntimeException e) {
                    before = 0;
                }
                yield before;
            }
        };
        out.yield(guarded);
    }

    @Durable @Suspends
    static void bindings(Generator.Out<Object> out) {
        Object subject = box("text");
        if (subject instanceof Integer value) {
            number: out.yield(value);
        } else if (subject instanceof String value && test(out, value.length() - 4)) {
            String inner = value + "!";
            text: out.yield(inner + value);
        }
        if (!(subject instanceof CharSequence kept) || !(box(1) instanceof Integer one)) {
            throw new AssertionError();
        }
        String after = "after";
        after: out.yield(after);
        while (!(subject instanceof Long ended)) {
            subject = 5L;
        }
        boolean both = subject instanceof Long again && check(out);
        out.yield(kept + after + one + ended + both);
    }

    @Durable @Suspends
    static boolean check(Generator.Out<Object> out) {
        out.yield(0);
        return true;
    }

    @Durable @Suspends
    static <T extends Comparable<T>> void deadCodeAndGenerics(Generator.Out<Object> out, T least, String... rest) {
        if (DEBUG) {
            int never = 1;
            out.yield("never");
        }
        var mixed = rest.length > 0 ? rest[0] : (Object) least;
        List<? extends T> some = List.of(least);
        out.yield("always");
        new Counter().count(out, 2);
        second: ;
        int twice = test(out, 0) ? 1 : 2;
        update(out, twice + some.size() + mixed.hashCode());
    }

    public static Map<String, Generator.Body<Object>> all() {
        return Map.of(
                "primitives", Cases::primitives,
                "unassignedNullAndConstant", Cases::unassignedNullAndConstant,
                "loops", Cases::loops,
                "tries", Cases::tries,
                "switches", Cases::switches,
                "bindings", Cases::bindings,
                "deadCodeAndGenerics", out -> deadCodeAndGenerics(out, 3, "x"));
    }
}
