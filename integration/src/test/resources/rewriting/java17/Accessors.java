import static probe.Probe.*;

import dev.weft.Suspends;
import elsewhere.Things;

/** javac routes each of these calls through a synthetic static method of the outer class. */
public class Accessors extends Things {
    interface Call { @Suspends int with(int n); }

    @Override public String callLocal() { return "not this one"; }

    /** Of the same shape as the accessor that reads the field {@code shielded}. */
    @Suspends int lookalike() { return i(0); }

    class Inner {
        @Suspends
        void all() {
            log(guardedCall(1), guardedStatic(2), Accessors.super.guardedCall(3), Accessors.super.callLocal());
            Call bound = Accessors.this::guardedCall;
            Call ofSuper = Accessors.super::guardedCall;
            Call ofStatic = Things::guardedStatic;
            log(bound.with(4), ofSuper.with(5), ofStatic.with(6), shielded + i(7));
            synchronized (this) {
                log(shielded);
            }
        }
    }

    @Suspends
    static void run() {
        new Accessors().new Inner().all();
    }
}
