package dev.weft.runtime;

import org.jspecify.annotations.Nullable;

/**
 * The live values of one suspended method. A method gets its frame the first time that it suspends, and keeps it until
 * it returns.
 *
 * <p>The compiler picks the smallest of the classes below that has enough reference fields ({@code r0}, {@code r1}, …)
 * and primitive fields ({@code p0}, {@code p1}, …), so weaving adds no classes to a program. {@link Point} says what
 * each field holds.
 *
 * <p>Woven code saves a reference through the method of the field's name, which stores only a change. Most locals are the
 * same from one suspension to the next, and a comparison costs far less than the collector's write barrier.
 */
public class Frame {
    final Code code;

    @Nullable
    Frame caller;

    /** The index of the suspension point. */
    public int point;

    public Frame(Code code) {
        this.code = code;
    }

    public final Code code() {
        return code;
    }

    public final @Nullable Frame caller() {
        return caller;
    }

    public final StackTraceElement toStackTraceElement() {
        return code.element(point);
    }

    /** Two references: 32 bytes. */
    public static class R2 extends Frame {
        public @Nullable Object r0, r1;

        public R2(Code code) {
            super(code);
        }

        public final void r0(@Nullable Object value) {
            if (r0 != value) {
                r0 = value;
            }
        }

        public final void r1(@Nullable Object value) {
            if (r1 != value) {
                r1 = value;
            }
        }
    }

    /** Two references and one primitive: 40 bytes. */
    public static class R2P1 extends R2 {
        public long p0;

        public R2P1(Code code) {
            super(code);
        }
    }

    /** Four references and two primitives: 56 bytes. */
    public static class R4P2 extends R2P1 {
        public @Nullable Object r2, r3;
        public long p1;

        public R4P2(Code code) {
            super(code);
        }

        public final void r2(@Nullable Object value) {
            if (r2 != value) {
                r2 = value;
            }
        }

        public final void r3(@Nullable Object value) {
            if (r3 != value) {
                r3 = value;
            }
        }
    }

    /** Six references and three primitives: 72 bytes. */
    public static class R6P3 extends R4P2 {
        public @Nullable Object r4, r5;
        public long p2;

        public R6P3(Code code) {
            super(code);
        }

        public final void r4(@Nullable Object value) {
            if (r4 != value) {
                r4 = value;
            }
        }

        public final void r5(@Nullable Object value) {
            if (r5 != value) {
                r5 = value;
            }
        }
    }

    /** Ten references and six primitives: 112 bytes. */
    public static class R10P6 extends R6P3 {
        public @Nullable Object r6, r7, r8, r9;
        public long p3, p4, p5;

        public R10P6(Code code) {
            super(code);
        }

        public final void r6(@Nullable Object value) {
            if (r6 != value) {
                r6 = value;
            }
        }

        public final void r7(@Nullable Object value) {
            if (r7 != value) {
                r7 = value;
            }
        }

        public final void r8(@Nullable Object value) {
            if (r8 != value) {
                r8 = value;
            }
        }

        public final void r9(@Nullable Object value) {
            if (r9 != value) {
                r9 = value;
            }
        }
    }

    /** Any number of values; those that do not fit the fields continue in the arrays. */
    public static final class Wide extends R10P6 {
        public final @Nullable Object[] references;
        public final long[] primitives;

        public Wide(Code code, int moreReferences, int morePrimitives) {
            super(code);
            references = new Object[moreReferences];
            primitives = new long[morePrimitives];
        }
    }
}
