package dev.weft.test;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Turns a {@link CoroutineTest} into one test for each seed. */
final class SeedProvider implements TestTemplateInvocationContextProvider {
    static final String PROPERTY = "weft.seed";

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), CoroutineTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        CoroutineTest test = AnnotationSupport.findAnnotation(context.getTestMethod(), CoroutineTest.class)
                .orElseThrow();
        requirePositive("seeds", test.seeds());
        requirePositive("limitSeconds", test.limitSeconds());
        Simulation.Options timed = Simulation.options().realTimeLimit(Duration.ofSeconds(test.limitSeconds()));
        Simulation.Options options = test.isolated() ? timed.isolated() : timed;
        Optional<Long> only = context.getConfigurationParameter(PROPERTY).map(SeedProvider::parse);
        long first = only.orElse(test.firstSeed());
        AtomicBoolean failed = new AtomicBoolean();
        return IntStream.range(0, only.isPresent() ? 1 : test.seeds())
                .takeWhile(index -> !failed.get())
                .mapToObj(index -> new SimulatedMethod(options, first + index, failed));
    }

    private static void requirePositive(String name, int value) {
        if (value < 1) {
            throw new ExtensionConfigurationException(name + " must be at least 1, but is " + value);
        }
    }

    private static long parse(String seed) {
        try {
            return Long.parseLong(seed.strip());
        } catch (NumberFormatException malformed) {
            throw new ExtensionConfigurationException(PROPERTY + " must be a whole number, but is " + seed, malformed);
        }
    }
}
