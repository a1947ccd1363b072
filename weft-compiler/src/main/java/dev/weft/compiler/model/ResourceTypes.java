package dev.weft.compiler.model;

import java.util.Set;

/** The types of {@code weft-core} that the compiler treats as resources, as binary names. */
public final class ResourceTypes {
    public static final String SUSPENDING_CLOSEABLE = "dev.weft.SuspendingCloseable";

    private static final Set<String> GENERATORS =
            Set.of("dev.weft.Generator", "dev.weft.IntGenerator", "dev.weft.LongGenerator", "dev.weft.DoubleGenerator");

    private ResourceTypes() {}

    /** Whether a binary or internal name is that of a generator of any element type. */
    public static boolean isGenerator(String name) {
        return name.endsWith("Generator") && GENERATORS.contains(name.replace('/', '.'));
    }

    /** Whether it is that of a generator's {@code Out}. */
    public static boolean isOut(String name) {
        return isNested(name, "$Out");
    }

    /** Whether it is that of a generator's {@code Body}. */
    public static boolean isBody(String name) {
        return isNested(name, "$Body");
    }

    private static boolean isNested(String name, String suffix) {
        return name.endsWith(suffix) && isGenerator(name.substring(0, name.length() - suffix.length()));
    }

    /** Whether a method of a type runs a generator or a coroutine to its next yield. */
    public static boolean isStep(String type, String method) {
        return method.equals("resume")
                ? type.replace('/', '.').equals("dev.weft.Coroutine")
                : (method.equals("hasNext") || method.startsWith("next")) && isGenerator(type);
    }
}
