import static probe.Probe.*;

import dev.weft.Suspends;
import java.util.*;

public class NullsAndSlots {
    @Suspends
    static void knownNull() {
        String nothing = null;
        int n = 4;
        long[] none = null;
        double wide = 2.5;
        pause("null, then primitives");
        log(nothing, n, none, wide);
        log(null, i(1), null);
        for (int k = 0; k < 2; k++) {
            pause(nothing);
            nothing = "something";
        }
        try {
            log(none[i(0)]);
        } catch (NullPointerException e) {
            log("still null");
        }
    }

    @Suspends
    static void sharedSlot(int which) {
        if (which == 0) { String text = "text"; log(text); }
        else if (which == 1) { long wide = 1L << 35; log(wide); }
        else { int[] array = {1}; float after = 2; log(array, after); }
        pause("the slot is dead");
        { double wide = d(1.5); pause(wide); log(wide); }
        { int low = i(1); Object high = str("high"); pause(low); log(low, high); }
        int late;
        pause("unassigned");
        if (which > 0 && (late = i(which)) > 1) log(late);
    }

    @Suspends
    static void merged(boolean first) {
        AbstractList<String> list = first ? new ArrayList<>() : new LinkedList<>();
        Number number = first ? (Number) Integer.valueOf(1) : (Number) Double.valueOf(2);
        CharSequence chars = first ? "string" : new StringBuilder("builder");
        Comparable<?>[] array = first ? new String[] {"a"} : new Integer[] {1};
        Object anything = first ? new int[] {1} : new long[] {2};
        var both = first ? "text" : Integer.valueOf(3);
        pause("merged");
        list.add("x");
        log(list, number.intValue(), chars.length(), array[0], anything, both.toString());
    }

    @Suspends
    static void reassigned(Object parameter, long wide) {
        pause(parameter);
        parameter = 5;
        wide++;
        pause(parameter);
        parameter = null;
        pause(wide);
        log(parameter);
    }

    @Suspends
    static void many() {
        int i0 = 0, i1 = 1, i2 = 2, i3 = 3, i4 = 4, i5 = 5, i6 = 6, i7 = 7, i8 = 8, i9 = 9;
        long l0 = -10, l1 = 11, l2 = 12, l3 = 13, l4 = 14, l5 = 15, l6 = 16, l7 = 17;
        String s0 = "a", s1 = "b", s2 = "c", s3 = "d", s4 = "e", s5 = "f", s6 = "g", s7 = "h", s8 = "i", s9 = "j";
        for (int round = 0; round < 3; round++) {
            pause("many");
            log(i0++, i1, i2, i3, i4, i5, i6, i7, i8, i9++, l0--, l1, l2, l3, l4, l5, l6, l7++);
            few(round);
            log(s0, s1, s2, s3, s4, s5, s6, s7, s8, s9 += round);
        }
    }

    @Suspends
    static void few(int n) { pause(n); log(n); }

    @Suspends
    static void run() {
        knownNull();
        for (int which = 0; which < 3; which++) sharedSlot(which);
        merged(true);
        merged(false);
        reassigned("text", 1);
        many();
    }
}
