package dev.weft.runtime;

import java.util.Objects;

/** Detects a lambda that was compiled without weft-compiler when it is handed to Weft, and says how to set up the build. */
public final class Builds {
    private static final String HOW_TO_BUILD = """
            Add weft-compiler to the annotation processor path:
              Maven, in the <configuration> of maven-compiler-plugin:
                <annotationProcessorPaths>
                  <path><groupId>dev.weft</groupId><artifactId>weft-compiler</artifactId><version>0.1.0</version></path>
                </annotationProcessorPaths>
              Gradle: annotationProcessor("dev.weft:weft-compiler:0.1.0"), and testAnnotationProcessor for tests
              javac: -processorpath weft-compiler.jar""";

    private Builds() {}

    /** Returns the body, unless it is null or a lambda that cannot suspend. */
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
