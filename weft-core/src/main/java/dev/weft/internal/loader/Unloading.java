package dev.weft.internal.loader;

import org.jspecify.annotations.Nullable;

/** Whether Weft's classes could be unloaded before the JVM ends, as when a container undeploys an application. */
public final class Unloading {
    /** If so, nothing that the JVM or a container owns may refer to Weft's objects once it is idle. */
    public static final boolean IS_POSSIBLE = !isPermanent(Unloading.class.getClassLoader());

    private Unloading() {}

    private static boolean isPermanent(@Nullable ClassLoader loader) {
        ClassLoader each = ClassLoader.getSystemClassLoader();
        while (each != null && each != loader) {
            each = each.getParent();
        }
        return each == loader;
    }
}
