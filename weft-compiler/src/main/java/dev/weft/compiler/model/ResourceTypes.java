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
}
