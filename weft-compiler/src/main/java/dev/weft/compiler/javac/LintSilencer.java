package dev.weft.compiler.javac;

import java.util.ServiceLoader;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/**
 * Keeps Weft from adding a warning to a build. As soon as any processor is present, {@code -Xlint:processing} complains
 * of each annotation that none claims. So when Weft's are the only processors, this one claims them all.
 *
 * <p>It is apart from {@link WeftProcessor} so that a build which names its processors can leave it out.
 */
public final class LintSilencer extends AbstractProcessor {
    /** For javac's service loader. */
    public LintSilencer() {}

    @Override
    public Set<String> getSupportedAnnotationTypes() {
        return Set.of("*");
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // Only when there is no other processor to take them from.
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        return !annotations.isEmpty()
                && ServiceLoader.load(Processor.class, getClass().getClassLoader()).stream()
                        .allMatch(provider -> provider.type()
                                .getPackageName()
                                .equals(getClass().getPackageName()));
    }
}
