package dev.weft.integration.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.Source;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;
import org.reactivestreams.tck.flow.FlowSubscriberBlackboxVerification;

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

    /** The subscriber that {@code Source.from} gives a publisher. */
    public static final class SubscriberVerification extends FlowSubscriberBlackboxVerification<Integer> {
        private final Scope scope;

        SubscriberVerification(Scope scope) {
            super(new TestEnvironment(10_000, 50, 50));
            this.scope = scope;
        }

        @Override
        public Flow.Subscriber<Integer> createFlowSubscriber() {
            CompletableFuture<Flow.Subscriber<? super Integer>> subscribed = new CompletableFuture<>();
            Flow.Publisher<Integer> publisher = subscribed::complete;
            scope.launch(() ->
                    Source.from(publisher).recover(failure -> Source.empty()).count());
            @SuppressWarnings("unchecked")
            Flow.Subscriber<Integer> subscriber = (Flow.Subscriber<Integer>) subscribed.join();
            return subscriber;
        }

        @Override
        public Integer createElement(int element) {
            return element;
        }
    }

    @TestFactory
    Stream<DynamicTest> publisherRules() {
        return DynamicTest.stream(rulesOf(Verification.class, 31), Method::getName, rule -> {
            Verification verification = new Verification();
            verification.setUp();
            check(rule, verification);
        });
    }

    @TestFactory
    @Blocking
    Stream<DynamicTest> subscriberRules() {
        return DynamicTest.stream(rulesOf(SubscriberVerification.class, 10), Method::getName, rule -> {
            List<Throwable> failures = new CopyOnWriteArrayList<>();
            try (Scope scope = Scope.open(Dispatchers.cpu(), failures::add)) {
                SubscriberVerification verification = new SubscriberVerification(scope);
                verification.setUp();
                verification.startPublisherExecutorService();
                try {
                    check(rule, verification);
                } finally {
                    verification.shutdownPublisherExecutorService();
                }
                if (rule.getName().contains("OnError")) {
                    // Closing the scope must not overtake the rule's error, or recover would leave that alone.
                    scope.join();
                }
            }
            assertThat(failures).isEmpty();
        });
    }

    private static Stream<Method> rulesOf(Class<?> verification, int atLeast) {
        List<Method> rules = Arrays.stream(verification.getMethods())
                .filter(method -> method.getName().matches("(required|optional|stochastic)_.*"))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
        assertThat(rules).hasSizeGreaterThanOrEqualTo(atLeast);
        return rules.stream();
    }

    private static void check(Method rule, Object verification) throws IllegalAccessException {
        try {
            rule.invoke(verification);
        } catch (InvocationTargetException failed) {
            throw new AssertionError(rule.getName() + ": " + failed.getCause(), failed.getCause());
        }
    }
}
