package dev.weft.durable.stack;

import dev.weft.Suspends;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands in for a root lambda that was not stored, when the method that it called returns a primitive. */
final class Boxing extends Strand {
    private final String descriptor;

    private Boxing(String descriptor) {
        this.descriptor = descriptor;
    }

    /** A frame that waits for such a primitive and returns it boxed. */
    static Frame frame(String descriptor) {
        Boxing strand = new Boxing(descriptor);
        strand.begin();
        return Objects.requireNonNull(strand.top());
    }

    @Root
    @Override
    protected @Nullable Object start() {
        return box(descriptor);
    }

    @Suspends
    private static Object box(String descriptor) {
        long bits = result();
        return switch (descriptor) {
            case "Z" -> Boolean.valueOf(bits != 0);
            case "B" -> Byte.valueOf((byte) bits);
            case "C" -> Character.valueOf((char) bits);
            case "S" -> Short.valueOf((short) bits);
            case "I" -> Integer.valueOf((int) bits);
            case "F" -> Float.valueOf(Float.intBitsToFloat((int) bits));
            case "D" -> Double.valueOf(Double.longBitsToDouble(bits));
            default -> Long.valueOf(bits);
        };
    }

    @Suspends
    @Frameless
    private static long result() {
        Strand.current().unwinding = true;
        return 0;
    }
}
