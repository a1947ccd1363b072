import dev.weft.Generator;
import dev.weft.Suspends;
import dev.weft.control.Deep;
import dev.weft.durable.Durable;

/** Library.class is this file as javac 17 and release 0.1.0 of weft-compiler built it. Do not rebuild it. */
public class Library {
    @Suspends
    public static void statically(Generator.Out<String> out) {
        out.yield("ran");
    }

    @Suspends
    public void virtually(Generator.Out<String> out) {
        out.yield("ran");
    }

    public static Generator<String> lambda() {
        return Generator.of(out -> out.yield("ran"));
    }

    @Deep
    public static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    @Durable
    @Suspends
    public static void stored(Generator.Out<String> out) {
        out.yield("first");
        out.yield("second");
    }
}
