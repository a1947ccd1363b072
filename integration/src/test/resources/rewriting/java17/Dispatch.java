import static probe.Probe.*;

import dev.weft.Suspends;

public class Dispatch {
    interface Source<T> {
        @Suspends T get(T hint);
        @Suspends default String both(T hint) { return get(hint) + secret() + get(hint); }
        @Suspends private String secret() { return str("/"); }
        @Suspends static String of(Source<String> source) { return source.get(str("static")); }
    }

    static class Text implements Source<String> {
        @Override public String get(String hint) { return str("text " + hint); }
    }

    static class Louder extends Text {
        @Override public String get(String hint) { pause("before"); String s = super.get(hint); pause("after"); return s + "!"; }
        @Override public String both(String hint) { return "<" + super.both(hint) + ">"; }
    }

    static class Loudest extends Louder {
        @Override public String get(String hint) { return super.get(hint) + super.get("again"); }
    }

    static class Constant extends Text {
        @Override public String get(String hint) { return "never suspends"; }
    }

    abstract static class Partial implements Source<Integer> {}

    static class Whole extends Partial {
        @Override public Integer get(Integer hint) { return i(hint) + 1; }
        @Override public String both(Integer hint) { return "whole " + super.both(hint); }
    }

    static class Unrelated { @Suspends public String get(String hint) { return str("unrelated " + hint); } }
    static class Adopts extends Unrelated implements Source<String> {}

    interface Counter { @Suspends int count(); }
    static class PlainCount { public int count() { return 3; } }
    static class AdoptsPlain extends PlainCount implements Counter {}
    static class SlowCount { @Suspends public int count() { return i(4); } }
    static class AdoptsSlow extends SlowCount implements Counter {}

    static class Shape { @Suspends Object make() { return str("shape"); } }
    static class Round extends Shape { @Override CharSequence make() { return super.make() + str(" round"); } }
    static class Circle extends Round { @Override String make() { return super.make() + str(" circle"); } }

    interface Left extends Counter { @Override default int count() { return i(1); } }
    interface Right extends Counter { @Override default int count() { return i(2); } }
    static class Diamond implements Left, Right {
        @Override public int count() { return Left.super.count() * 10 + Right.super.count(); }
    }

    record Chain(Counter next) implements Counter {
        @Override public int count() { return next == null ? i(0) : next.count() + i(1); }
    }

    enum Op implements Counter {
        ONE { @Override public int count() { return i(1) + super.count(); } },
        TWO;
        @Override public int count() { return i(ordinal()); }
    }

    static class Hides { @Suspends static String name() { return str("hidden"); } @Suspends static String only() { return str("only"); } }
    static class Hider extends Hides { @Suspends static String name() { return str("hider"); } }

    private int state = 1;
    @Suspends private int mine() { return state += i(1); }
    class Nestmate { @Suspends int reach() { return mine() + Dispatch.this.mine(); } }

    @Suspends static int overloaded(int n) { return i(n); }
    static int overloaded(long n) { return -1; }
    @Suspends static boolean even(int n) { return n == 0 ? z(true) : odd(n - 1); }
    @Suspends static boolean odd(int n) { return n == 0 ? z(false) : even(n - 1); }

    @Suspends
    static void run() {
        for (Source<String> source : java.util.List.of(new Text(), new Louder(), new Loudest(), new Constant(), new Adopts())) {
            log(source.get("a"), source.both("b"), Source.of(source));
        }
        Partial partial = new Whole();
        log(partial.get(1), partial.both(2), new Adopts().get("direct"), new Loudest().get("exact"));
        Shape shape = new Circle();
        log(shape.make(), ((Round) shape).make(), ((Circle) shape).make());
        Counter anonymous = new Counter() { @Override public int count() { return i(9); } };
        for (Counter counter : new Counter[] {new AdoptsPlain(), new AdoptsSlow(), new Diamond(), new Chain(new Chain(new Chain(null))), Op.ONE, Op.TWO, anonymous}) {
            log(counter.count());
        }
        log(new AdoptsPlain().count(), new AdoptsSlow().count());
        log(Hides.name(), Hider.name(), Hider.only(), new Dispatch().new Nestmate().reach());
        log(overloaded(1), overloaded(1L), even(7));
        try {
            Counter nobody = null;
            nobody.count();
        } catch (NullPointerException e) {
            log("no receiver", anonymous.count());
        }
    }
}
