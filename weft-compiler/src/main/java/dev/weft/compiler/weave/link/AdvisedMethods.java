package dev.weft.compiler.weave.link;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the methods that an agent wraps in advice, and makes every call to one pass through that advice. An agent edits the
 * stub, since that has the method's signature and annotations. So the stub claims no strand, and the code runs on a plain one.
 *
 * <p>Callers do not know any of this. They link to the twin or the gateway as usual, which here lead back to the stub:
 *
 * <pre>
 * gateway ──▶ twin ──▶ stub, with the advice ──▶ the code, in a twin with one more parameter
 * </pre>
 */
public final class AdvisedMethods {
    private static final List<String> KNOWN = List.of(
            AnnotationNames.ADVISED,
            "io.opentelemetry.instrumentation.annotations.WithSpan",
            "io.opentelemetry.instrumentation.annotations.AddingSpanAttributes",
            "io.opentelemetry.extension.annotations.WithSpan",
            "datadog.trace.api.Trace",
            "com.newrelic.api.agent.Trace",
            "co.elastic.apm.api.CaptureSpan",
            "co.elastic.apm.api.CaptureTransaction",
            "co.elastic.apm.api.Traced");

    private final List<String> annotations = new ArrayList<>(KNOWN);

    /** Takes the binary names of the user's own annotations, besides those that are known. */
    public AdvisedMethods(List<String> more) {
        annotations.addAll(more);
    }

    /** The simple name of the annotation that marks a method as advised, if it has one. */
    public Optional<String> markOf(MethodNode method) {
        if (method.visibleAnnotations == null && method.invisibleAnnotations == null) {
            return Optional.empty();
        }
        return annotations.stream()
                .filter(annotation -> ClassFiles.has(method, annotation))
                .map(annotation -> "@" + annotation.substring(annotation.lastIndexOf('.') + 1))
                .findFirst();
    }
}
