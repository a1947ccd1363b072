package elsewhere;

import dev.weft.Suspends;
import probe.Probe;

/** Hands out objects of types that other packages may not name. */
public class Things {
    public interface Named { String name(); }

    public static class Base { public int weight = 7; public String base() { return "base"; } }

    abstract static class Hidden extends Base implements Named {
        @Override public String name() { return getClass().getSimpleName(); }
        @Override public String toString() { return name(); }
        @Suspends public int inherited() { return Probe.i(weight); }
    }

    interface Secret {}

    public static final class Left extends Hidden implements Secret {}
    public static final class Right extends Hidden implements Secret {}

    protected static class Guarded { public Guarded() {} public String open() { return "guarded"; } }

    public static Hidden hidden() { return new Left(); }
    public static Hidden[] several() { return new Hidden[] {new Left(), new Right()}; }
    public static Hidden[][] grid() { return new Hidden[][] {several()}; }
    public static Secret secret() { return new Right(); }
    @Suspends public static Hidden later() { Probe.pause("later"); return new Right(); }

    public static String take(Hidden hidden, int n) { return hidden.name() + n; }
    public static String takeAll(Hidden[] all, int n) { return all.length + ":" + n; }
    public static String takeSecret(Secret secret, int n) { return secret + ":" + n; }

    protected int shielded = 3;
    @Suspends protected int guardedCall(int n) { return Probe.i(n) + shielded; }
    @Suspends protected static int guardedStatic(int n) { return Probe.i(n); }
    @Suspends String local() { return Probe.str("package-private in Things"); }
    @Suspends public String callLocal() { return local(); }
}
