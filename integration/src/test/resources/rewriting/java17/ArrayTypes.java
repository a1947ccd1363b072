import static probe.Probe.*;

import dev.weft.Suspends;
import java.util.List;

public class ArrayTypes {
    @Suspends static String[] words() { pause("words"); return new String[] {"a", "bc"}; }
    @Suspends static long[][] grid() { pause("grid"); return new long[][] {{1, 2}, {}, {3}}; }
    @Suspends static String[][][] cube() { return new String[][][] {{words(), words()}}; }
    @SafeVarargs @Suspends static <T> T[] these(T... items) { pause(items.length); return items; }

    @Suspends
    static void run() {
        for (String word : words()) for (String other : words()) log(word.length() + other.length());
        for (long[] row : grid()) for (long cell : row) log(cell + l(cell), row.length);
        for (String[][] plane : cube()) for (String[] row : plane) for (String cell : row) log(str(cell).charAt(0));
        for (List<Integer> list : these(List.of(1), List.of(2, 3))) for (int n : list) log(i(n));
        for (boolean v : o(new boolean[] {true, false})) log(z(v));
        for (byte v : o(new byte[] {-1, 1})) log(b(v));
        for (char v : o(new char[] {'x', 'y'})) log(c(v));
        for (short v : o(new short[] {-2, 2})) log(s(v));
        for (float v : o(new float[] {1, 2})) log(f(v));
        for (double v : o(new double[] {1, 2})) log(d(v));
        log(words()[i(1)].length(), grid()[i(0)][i(1)], words().clone()[i(0)]);
        Object[] covariant = words();
        try {
            covariant[0] = i(1);
        } catch (ArrayStoreException e) {
            log(e);
        }
    }
}
