package dev.weft.compiler.model;

/** The annotations of {@code weft-core} that steer the compiler, as binary names. It knows core by name only. */
public final class AnnotationNames {
    public static final String SUSPENDS = "dev.weft.Suspends";
    public static final String BLOCKING = "dev.weft.Blocking";
    public static final String ADVISED = "dev.weft.Advised";
    public static final String PREEMPTIBLE = "dev.weft.Preemptible";
    public static final String DEEP = "dev.weft.control.Deep";

    /** On a Weft type whose suspending methods are never overridden, so callers may link to their twins. */
    public static final String DIRECT = "dev.weft.runtime.Direct";

    /** On a suspending method that suspends only in tail calls, and so needs no frame. */
    public static final String FRAMELESS = "dev.weft.runtime.Frameless";

    /** On a plain method of a strand that makes the first suspending call on that strand. */
    public static final String ROOT = "dev.weft.runtime.Root";

    /** Added by the compiler to a method whose code has moved to its twin. */
    public static final String GENERATED_STUB = "dev.weft.runtime.GeneratedStub";

    /** Added by the compiler to each class that it changes, with the version of the ABI. */
    public static final String WOVEN = "dev.weft.runtime.Woven";

    /** Begins the name of each interface through which Weft takes a body, such as {@code SuspendingRunnable}. */
    public static final String BODY_PREFIX = "dev.weft.Suspending";

    private AnnotationNames() {}

    /** The descriptor by which a class file refers to one of these. */
    public static String descriptor(String binaryName) {
        return "L" + binaryName.replace('.', '/') + ";";
    }
}
