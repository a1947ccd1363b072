package dev.weft.context;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** SLF4J's mapped diagnostic context, in a program that has SLF4J. In any other it is always empty. */
final class Mdc {
    private static final boolean PRESENT = isPresent();

    private Mdc() {}

    private static boolean isPresent() {
        try {
            // This also has SLF4J start up before any task runs. While it does, it drops what other threads put here.
            return MDC.getMDCAdapter() != null;
        } catch (NoClassDefFoundError absent) {
            return false;
        }
    }

    static @Nullable Map<String, String> get() {
        return PRESENT ? MDC.getCopyOfContextMap() : null;
    }

    static void set(@Nullable Map<String, String> entries) {
        if (PRESENT && entries != null) {
            MDC.setContextMap(entries);
        } else if (get() != null) {
            // Clearing removes thread-locals, which the next read would have to make again.
            MDC.clear();
        }
    }
}
