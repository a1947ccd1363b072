import static probe.Probe.*;

import dev.weft.Suspends;
import module java.base;

public class Java25 {
    interface Step { @Suspends int apply(int n); }
    record Pair(int left, int right) {}

    static class Base { final Step step; Base(Step step) { this.step = step; } }

    static class Early extends Base {
        final int doubled;

        Early(int n) {
            int checked = Math.abs(n);
            doubled = checked * 2;
            Step step = k -> i(k) + checked;
            super(step);
        }
    }

    @Suspends
    static void run() {
        var early = new Early(i(-3));
        log(early.step.apply(1), early.doubled);
        for (var _ : List.of(1, 2)) pause("unnamed");
        var _ = l(1);
        Step ignores = _ -> i(7);
        log(switch (o((Object) new Pair(1, 2))) { case Pair(int left, _) -> ignores.apply(left); case String _, Integer _ -> 0; default -> -1; });
        try { fail(new IOException()); } catch (IOException _) { pause("caught"); }
    }
}
