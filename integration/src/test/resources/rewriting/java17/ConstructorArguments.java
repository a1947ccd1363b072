import static probe.Probe.*;

import dev.weft.Suspends;

public class ConstructorArguments {
    static class Node {
        final String text;

        Node(Object... parts) { text = java.util.Arrays.toString(parts); log("built", text); }
        Node(long a, double b, int c) { this("wide", a, b, c); }
        @Override public String toString() { return text; }

        class Inner {
            final int n;
            Inner(int n) { this.n = n; }
            @Override public String toString() { return text + n; }
        }
    }

    static class Loud {
        static { log("Loud is initialised before its arguments are evaluated"); }
        Loud(int n) { log(n); }
    }

    record Pair(int left, Object right) {}

    static int noted(int n) { log("noted", n); return n; }

    @Suspends
    static void run() {
        log(new Node(i(1)));
        new Node(i(2));
        log(new Node(l(1L << 40), d(2.5), i(3)));
        log(new Node(noted(1), i(2), noted(3), i(4), noted(5)));
        log(new Pair(i(1), new Pair(noted(2), new Pair(i(3), new Node(str("deep"))))));
        log(new Pair(1, new Pair(2, null)), new Pair(i(3), null));
        for (int n = 0; n < 4; n++) {
            log(new Pair(n % 2 == 0 ? i(n) : noted(n), n < 2 ? new Pair(i(n), null) : new Node(n)));
            log(new Node(z(n > 0) && z(n > 1) || z(n == 0)));
            log(new Pair(switch (n) { case 0 -> i(10); case 1 -> 11; default -> { pause("arm"); yield 12; } }, "s"));
            log(new Pair(n, switch (n) {
                case 0 -> { try { yield new Pair(fail(new IllegalStateException()), null); } catch (IllegalStateException e) { yield str("caught"); } }
                default -> { int sum = 0; for (int k = 0; k < n; k++) sum += i(k); yield sum; }
            }));
        }
        log(o(new Node("outer")).new Inner(i(5)));
        int captured = i(6);
        log(new Node(i(7)) { @Override public String toString() { return text + captured; } });
        class Local { final int sum; Local(int n) { sum = n + captured; } }
        log(new Local(i(8)).sum);
        new Loud(i(9));
        try {
            new Node(i(1), fail(new IllegalArgumentException("never built")));
        } catch (IllegalArgumentException e) {
            log(e);
        }
        try {
            throw new IllegalStateException(str("message"), new Error(str("cause")));
        } catch (IllegalStateException e) {
            log(e, e.getCause());
        }
    }
}
