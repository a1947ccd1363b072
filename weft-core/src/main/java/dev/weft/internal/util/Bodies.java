package dev.weft.internal.util;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.runtime.PlainLambda;
import dev.weft.runtime.WovenLambda;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks and adapts the bodies that users hand over. */
public final class Bodies {
    private static final String HOW_TO_BUILD = """
            Add weft-compiler to the annotation processor path:
              Maven, in the <configuration> of maven-compiler-plugin:
                <annotationProcessorPaths>
                  <path><groupId>dev.weft</groupId><artifactId>weft-compiler</artifactId><version>0.1.0</version></path>
                </annotationProcessorPaths>
              Gradle: annotationProcessor("dev.weft:weft-compiler:0.1.0"), and testAnnotationProcessor for tests
              javac: -processorpath weft-compiler.jar""";

    private Bodies() {}

    /** Adapts a body with no result to one that returns null. */
    public static <E extends Throwable> SuspendingSupplier<@Nullable Void, E> returningNull(
            SuspendingRunnable<E> body) {
        requireWoven(body);
        return () -> {
            body.run();
            return null;
        };
    }

    /** Returns the body, unless it is null or a lambda that was compiled without weft-compiler. */
    public static <B> B requireWoven(B body) {
        Objects.requireNonNull(body, "body");
        if (!(body instanceof WovenLambda || body instanceof PlainLambda)
                && body.getClass().isSynthetic()
                && body.getClass().isHidden()) {
            throw new IllegalStateException(
                    "A lambda in " + body.getClass().getNestHost().getName()
                            + " was compiled without weft-compiler, so it cannot suspend. " + HOW_TO_BUILD);
        }
        return body;
    }
}
