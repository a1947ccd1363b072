import dev.weft.*;
import java.io.Serializable;

public class SuspendingCode {
    interface Step<T> {
        @Suspends void take(Generator.Out<T> out, T value);
    }

    interface Narrowed extends Step<String> {
        @Override void take(Generator.Out<String> out, String value);
    }

    /** Its one abstract method is plain, so its lambdas are. */
    interface Defaulted extends Step<String>, Runnable {
        @Override default void take(Generator.Out<String> out, String value) { out.yield(value); }
    }

    static class Plain {
        public void take(Generator.Out<String> out, String value) {}
    }

    /** A plain body may serve a suspending method. */
    static class Serves extends Plain implements Step<String> {}

    static class With$Dollar {
        static class In$ner implements Step<String> {
            @Override public void take(Generator.Out<String> out, String value) { out.yield(value); }

            void take(int overload) {}
        }
    }

    @Suspends static Object lock(Generator.Out<String> out) {
        out.yield("a");
        return out;
    }

    @Suspends static synchronized void neverWaits() {}

    static final Step<String> IN_INITIALISER = (out, value) -> out.yield(value);

    public static void main(String[] args) {
        Generator<String> letters = Generator.of(out -> {
            Step<String> madeUnderLock;
            synchronized (lock(out)) {
                madeUnderLock = (to, value) -> to.yield(value);
            }
            madeUnderLock.take(out, "b");
            ((Narrowed) Generator.Out::yield).take(out, "c");
            ((Step<String> & Serializable) (to, value) -> to.yield(value)).take(out, "d");
            ((Defaulted) () -> {}).take(out, "e");
            new With$Dollar.In$ner().take(out, "f");
            new With$Dollar.In$ner().take(1);
            IN_INITIALISER.take(out, "g");
            class Local {
                class Member {
                    @Suspends void go() { out.yield("h"); }
                }
            }
            new Local().new Member().go();
            var anonymous = new Object() {
                @Suspends void go() { out.yield("i"); }
            };
            anonymous.go();
            new Top$Level().go(out);
            ((Step<String>) new Serves()).take(out, "never");
            neverWaits();
        });
        String all = String.join("", letters);
        System.out.println(all.equals("abcdefghij") ? "ok" : all);
    }
}

class Top$Level {
    @Suspends void go(Generator.Out<String> out) { out.yield("j"); }
}
