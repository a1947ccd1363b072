package dev.weft.integration.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Source;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;

/** Runs the Reactive Streams TCK, which is written for TestNG. A rule that it skips, even an optional one, fails here. */
class PublisherTckTest {
    public static final class Verification extends FlowPublisherVerification<Long> {
        Verification() {
            // Patient about signals that must come, and brief about those that must not.
            super(new TestEnvironment(10_000, 50, 50), 300);
        }

        @Override
        public Flow.Publisher<Long> createFlowPublisher(long count) {
            return Source.<Long>of(out -> {
                        for (long i = 0; i < count; i++) {
                            out.yield(i);
                        }
                    })
                    .toPublisher();
        }

        @Override
        public Flow.Publisher<Long> createFailedFlowPublisher() {
            return Source.from(List.of(1L)).toPublisher(task -> {
                throw new RejectedExecutionException("shut down");
            });
        }
    }

    @TestFactory
    Stream<DynamicTest> rules() {
        List<Method> rules = Arrays.stream(Verification.class.getMethods())
                .filter(method -> method.getName().matches("(required|optional|stochastic)_.*"))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
        assertThat(rules).hasSizeGreaterThan(30);
        return DynamicTest.stream(rules.stream(), Method::getName, rule -> {
            Verification verification = new Verification();
            verification.setUp();
            try {
                rule.invoke(verification);
            } catch (InvocationTargetException failed) {
                throw new AssertionError(rule.getName() + ": " + failed.getCause(), failed.getCause());
            }
        });
    }
}
