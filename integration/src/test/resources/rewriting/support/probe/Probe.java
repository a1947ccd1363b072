package probe;

import dev.weft.Generator;
import dev.weft.Suspends;
import java.util.Arrays;

/** What a program under test calls to leave a trace. With {@link #out} set, each pause is a real suspension. */
public class Probe {
    public static Generator.Out<String> out;

    public static void log(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    @Suspends
    public static void pause(Object label) {
        String line = "pause " + label;
        if (out == null) System.out.println(line);
        else out.yield(line);
    }

    @Suspends public static boolean z(boolean v) { pause(v); return v; }
    @Suspends public static byte b(byte v) { pause(v); return v; }
    @Suspends public static char c(char v) { pause((int) v); return v; }
    @Suspends public static short s(short v) { pause(v); return v; }
    @Suspends public static int i(int v) { pause(v); return v; }
    @Suspends public static long l(long v) { pause(v); return v; }
    @Suspends public static float f(float v) { pause(v); return v; }
    @Suspends public static double d(double v) { pause(v); return v; }
    @Suspends public static String str(String v) { pause(v); return v; }
    @Suspends public static <T> T o(T v) { pause("object"); return v; }

    /** Suspends, then throws. */
    @Suspends
    public static <E extends Throwable> int fail(E failure) throws E {
        pause(failure);
        throw failure;
    }
}
