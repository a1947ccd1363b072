import static probe.Probe.*;

import dev.weft.Suspends;
import java.io.*;
import java.util.function.*;

public class Lambdas {
    interface Step<A, B> { @Suspends B apply(A a); }
    interface Inherits extends Step<String, String> {}
    interface Narrows extends Step<String, String> { @Override String apply(String a); }
    interface Action { @Suspends void run() throws Exception; }
    interface Wide { @Suspends double of(long a, int b, double c); }
    interface Widens { @Suspends long of(int a); }
    interface Stored extends Step<Integer, Integer>, Serializable {}
    interface Marker {}

    static class Parent { @Suspends String name(String s) { return str("parent " + s); } }

    static class Child extends Parent {
        private int calls;
        @Override String name(String s) { return str("child " + s); }
        @Suspends private String own(String s) { return s + i(++calls); }
        @Suspends String bare() { return str("bare"); }

        @Suspends
        void references() {
            Step<String, String> parent = super::name, virtual = this::name, own = this::own, lambda = s -> own(s) + calls;
            log(parent.apply("a"), virtual.apply("b"), own.apply("c"), lambda.apply("d"));
        }
    }

    @Suspends static String twice(String s) { return str(s) + str(s); }
    @Suspends static int square(int n) { return i(n) * n; }
    @Suspends static String joined(String... parts) { return str(String.join("+", parts)); }
    @Suspends static <A, B> B call(Step<A, B> step, A a) { return step.apply(a); }

    @SuppressWarnings("unchecked")
    static <T> T roundTrip(T value) throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    @Suspends
    static void run() throws Exception {
        long wide = l(5);
        String text = str("captured");
        log(call(s -> s + i(1) + wide + text, "a"), call(s -> s, "never suspends"));
        Step<Integer, Step<Integer, Integer>> curried = a -> { pause(a); return b -> i(a) + i(b); };
        log(curried.apply(1).apply(2));
        Wide sum = (a, b, c) -> l(a) + i(b) + d(c) + wide;
        log(sum.of(1, 2, 3));

        log(call(Lambdas::twice, "static"), call(new Child()::name, "bound"), call(Child::bare, new Child()));
        log(Lambdas.<String, StringBuilder>call(StringBuilder::new, "constructor"), Lambdas.<Integer, int[]>call(int[]::new, 2));
        log(call(String::length, "plain"), call(Lambdas::square, 3), call(Lambdas::joined, "varargs"));
        Widens widens = Lambdas::square;
        Step<Integer, Object> boxes = Lambdas::square;
        Action drops = new Child()::bare;
        drops.run();
        log(widens.of(4), boxes.apply(5));
        Step<String, String> inner = Lambdas::twice, outer = inner::apply;
        log(outer.apply("interface"));
        new Child().references();
        try {
            Child nobody = null;
            Action early = nobody::bare;
            log("unreachable");
        } catch (NullPointerException e) {
            log("a bound receiver is checked at once");
        }

        Inherits inherits = s -> str(s);
        Narrows narrows = s -> str(s) + "!";
        log(inherits.apply("inherits"), narrows.apply("narrows"), call(narrows, "bridged"));
        var marked = (Step<String, String> & Marker) s -> str(s);
        var reversed = (Marker & Serializable & Step<String, String>) Lambdas::twice;
        log(marked.apply("marked"), marked instanceof Marker, reversed.apply("r"), roundTrip(reversed).apply("s"));
        Stored stored = n -> i(n) + (int) wide, reference = Lambdas::square;
        log(stored.apply(1), roundTrip(stored).apply(2), roundTrip(reference).apply(3));

        Function<String, Step<String, String>> plain = prefix -> s -> prefix + str(s);
        Supplier<String> untouched = () -> text;
        log(plain.apply("p").apply("q"), untouched.get());
        Action throwing = () -> fail(new IOException("checked"));
        try { throwing.run(); } catch (IOException e) { log(e); }
    }
}
