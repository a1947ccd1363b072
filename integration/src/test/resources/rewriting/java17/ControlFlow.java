import static probe.Probe.*;

import dev.weft.Suspends;
import java.util.List;

public class ControlFlow {
    sealed interface Expr permits Num, Add { @Suspends int eval(); }
    record Num(int value) implements Expr { @Override public int eval() { return i(value); } }
    record Add(Expr left, Expr right) implements Expr { @Override public int eval() { return left.eval() + right.eval(); } }
    enum Colour { RED, GREEN, BLUE }

    @Suspends
    static void startsWithLoop(int n) {
        do pause(n); while (--n > 0);
    }

    @Suspends
    static int endless() {
        int n = 0;
        while (true) if (i(n++) == 2) return n;
    }

    @Suspends
    @SuppressWarnings("fallthrough")
    static void run() {
        Expr sum = new Add(new Num(1), new Add(new Num(2), new Num(3)));
        log(sum.eval(), sum);
        if (o(sum) instanceof Add add && z(true) && add.left() instanceof Num num) log(i(num.value()), add);
        outer:
        for (int a = i(0); a < i(3); a += i(1)) {
            for (int b : o(List.of(0, 1, 2))) {
                if (z(b > a)) continue outer;
                if (z(a == 2)) break outer;
                log(a, b);
            }
        }
        block: { if (z(true)) break block; log("skipped"); }
        for (Colour colour : Colour.values()) {
            switch (o(colour)) {
                case RED: pause("falls");
                case GREEN: pause("through"); break;
                default: pause("default");
            }
        }
        for (String key : List.of("Aa", "BB", "other")) {
            log(switch (str(key)) { case "Aa" -> i(1); case "BB" -> i(2); default -> i(3); });
        }
        switch (i(1000)) { case 1 -> pause("one"); case 1000 -> pause("sparse"); default -> {} }
        startsWithLoop(3);
        log(endless(), """
                text block""" + i(1));
        assert !Boolean.getBoolean("never") || z(true) : str("message");
    }
}
