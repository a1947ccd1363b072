package dev.weft.durable.stack;

import dev.weft.runtime.Code;
import dev.weft.runtime.Frame;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The variables of loaded frames that the snapshot had no value for. The code did not need them, so they hold null or
 * zero. Saving that would pass it off as real to still newer code.
 */
final class Gaps {
    /** Each loaded frame has an {@linkplain Code#alias alias} of its code, which its copies share. */
    private static final Map<Code, Set<String>> BY_FRAME = Collections.synchronizedMap(new WeakHashMap<>());

    private static final Set<Object> ZEROS = Set.of(false, (byte) 0, (char) 0, (short) 0, 0, 0L, 0f, 0d);

    private Gaps() {}

    static void add(Frame frame, String variable) {
        BY_FRAME.computeIfAbsent(frame.code(), key -> new HashSet<>()).add(variable);
    }

    /** Whether a variable may still be unassigned. One that is needed now, or is no longer blank, has been assigned. */
    static boolean isOpen(Frame frame, Slot variable, @Nullable Object value) {
        if (variable.needed() || frame.code() == frame.code().origin()) {
            return false;
        }
        return (value == null || (variable.erased().isPrimitive() && ZEROS.contains(value)))
                && BY_FRAME.getOrDefault(frame.code(), Set.of()).contains(variable.name());
    }
}
