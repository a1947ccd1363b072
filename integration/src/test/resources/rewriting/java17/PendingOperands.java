import static probe.Probe.*;

import dev.weft.Suspends;

public class PendingOperands {
    static long total;
    double field = 0.5;
    String text = "t";

    static String all(boolean z, byte b, char c, short s, int i, long l, float f, double d, Object o) {
        return "" + z + b + c + s + i + l + f + d + o;
    }

    @Suspends
    static String allLater(boolean z, byte b, char c, short s, int i, long l, float f, double d, Object o) {
        pause("arguments");
        return all(z, b, c, s, i, l, f, d, o);
    }

    @Suspends
    static int bump() { total += 100; return i(1); }

    @Suspends
    static void run() {
        int[] ints = {1, 2, 3};
        long[] longs = {1L << 40, 2};
        double[] doubles = {0.25, -0.0};
        byte[] bytes = {127};
        char[] chars = {'a'};
        int k = 0;
        ints[k++] += i(10);
        ints[k++] = k + i(k++) + k;
        longs[i(0)] *= l(3) - l(1);
        doubles[i(1)] -= d(0.0) * f(1.5f);
        bytes[0] += b((byte) 1);
        chars[i(0)]++;
        log(ints, longs, doubles, bytes, chars, k);
        log("x" + i(1) + l(2) + 'c' + d(3) + null + str("s") + z(true) + c('q') + f(1f) + s((short) -4));
        total += bump();
        log(total);
        var self = new PendingOperands();
        self.field /= d(4);
        o(self).text += str("u") + i(2);
        log(self.field, self.text, self.field = d(8), longs[1] = l(9));
        log(all(z(true), b((byte) -128), c('\uffff'), s(Short.MIN_VALUE), i(-1), l(Long.MIN_VALUE), f(-0f), d(Double.MIN_VALUE), o(null)));
        log(allLater(true, (byte) -1, 'é', (short) -2, -3, -4L, Float.NaN, Double.NEGATIVE_INFINITY, "o"));
        log(Float.floatToRawIntBits(f(Float.intBitsToFloat(0x7fc01234))), Double.doubleToRawLongBits(d(Double.longBitsToDouble(0xfff8000000001234L))));
        for (int n = 0; n < 3; n++) {
            log(total + self.field * switch (i(n)) {
                case 0 -> l(5);
                case 1 -> { pause("block"); yield d(6); }
                default -> 7L + switch (str("k" + n)) { case "k2" -> i(8); default -> 0; };
            });
            log("pending", k + n * switch (n) { default -> { try { yield i(6); } finally { pause("finally"); } } });
        }
        Integer boxed = 1000;
        boxed += i(1);
        log(boxed, new int[i(2)][i(1)], new long[] {l(1), 2, l(3)}, l(1) << i(33), d(1) < d(Double.NaN));
        log(new StringBuilder("a").append(i(1)).append(l(2)).insert(i(0), str("z")));
        int[] missing = null;
        try {
            missing[i(0)] = i(1);
        } catch (NullPointerException e) {
            log("the store fails after both operands");
        }
    }
}
