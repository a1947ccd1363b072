package dev.weft.context;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Channel;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.Source;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.TracingObservationHandler.TracingContext;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;

@SuppressWarnings("try") // Scopes are opened for their effect.
class LibraryContextsTest {
    private static final Duration MOMENT = Duration.ofNanos(50_000);
    private static final String NOTHING = "null null null null";

    private final Tracer tracer = SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
            .build()
            .get("test");
    private final ObservationRegistry registry = ObservationRegistry.create();
    private final Dispatchers.Single one = Dispatchers.single("one");
    private final Dispatchers.Single other = Dispatchers.single("other");

    /** The names of spans by their ids, since Micrometer names a span only as it ends. */
    private final Map<String, String> names = new ConcurrentHashMap<>();

    private final List<String> log = new CopyOnWriteArrayList<>();

    LibraryContextsTest() {
        var bridge = new OtelTracer(tracer, new OtelCurrentTraceContext(), event -> {});
        registry.observationConfig().observationHandler(new DefaultTracingObservationHandler(bridge));
    }

    @AfterEach
    void noThreadIsLeftWithAnything() {
        for (Executor executor : List.of(one, other, Dispatchers.cpu())) {
            assertThat(CompletableFuture.supplyAsync(this::state, executor).join())
                    .isEqualTo(NOTHING);
        }
        assertThat(state()).isEqualTo(NOTHING);
        one.close();
        other.close();
    }

    /** The user in the MDC, the authenticated user, the observation and the span. */
    private String state() {
        var authentication = SecurityContextHolder.getContext().getAuthentication();
        Observation observation = registry.getCurrentObservation();
        return MDC.get("user") + " " + (authentication == null ? null : authentication.getName()) + " "
                + (observation == null ? null : observation.getContext().getName()) + " "
                + names.get(Span.current().getSpanContext().getSpanId());
    }

    private Observation start(String name) {
        Observation observation = Observation.start(name, registry);
        TracingContext tracing = observation.getContext().getRequired(TracingContext.class);
        names.put(tracing.getSpan().context().spanId(), name);
        return observation;
    }

    private <T> T asRequest(String user, Supplier<T> handler) {
        MDC.put("user", user);
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(user, "unused"));
        try (var scope = start(user).openScope()) {
            return handler.get();
        } finally {
            MDC.clear();
            SecurityContextHolder.clearContext();
        }
    }

    private static String allOf(String user) {
        return String.join(" ", user, user, user, user);
    }

    @Suspends
    private void expectEverywhere(String expected, Channel<Integer> meeting) {
        assertThat(state()).isEqualTo(expected);
        Weft.sleep(MOMENT);
        assertThat(Weft.<String, RuntimeException>blocking(this::state)).isEqualTo(expected);
        assertThat(Weft.<String, RuntimeException>on(one, this::state)).isEqualTo(expected);
        Weft.scope(scope -> {
            scope.launch(() -> meeting.send(1));
            scope.launch(() -> {
                meeting.receive();
                assertThat(state()).isEqualTo(expected);
            });
        });
        assertThat(state()).isEqualTo(expected);
    }

    @Test
    void noValueCrossesBetweenAThousandRequests() {
        Channel<Integer> meeting = Channel.rendezvous();
        List<CompletableFuture<?>> requests = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            String user = "user" + i;
            Executor dispatcher = i % 3 == 0 ? Runnable::run : Dispatchers.cpu();
            requests.add(
                    i % 10 == 0
                            ? Weft.future(dispatcher, () -> expectEverywhere(NOTHING, meeting))
                            : asRequest(
                                    user, () -> Weft.future(dispatcher, () -> expectEverywhere(allOf(user), meeting))));
        }
        requests.forEach(CompletableFuture::join);
    }

    @Test
    void isCapturedWhereverWorkEnters() {
        log.add(asRequest("call", () -> Weft.call(this::state)));
        try (Scope scope = asRequest("opener", () -> Scope.open(one, failure -> {}))) {
            log.add(asRequest("launch", () -> scope.async(this::state))
                    .toFuture()
                    .join());
            log.add(scope.async(this::state).toFuture().join());
        }
        Flow.Publisher<String> publisher =
                Source.<String>of(out -> out.yield(state())).toPublisher(one);
        log.add(asRequest(
                        "subscriber",
                        () -> Weft.call(() -> Source.from(publisher).toList()))
                .get(0));
        assertThat(log).containsExactly(allOf("call"), allOf("launch"), NOTHING, allOf("subscriber"));
    }

    @Test
    void changesLastAndReachLaterChildrenOnly() {
        asRequest("ada", () -> {
            Weft.run(one, scope -> {
                var earlier = scope.async(this::state);
                MDC.put("user", "bob");
                Weft.blocking(() -> MDC.put("user", MDC.get("user") + "by"));
                scope.launch(other, () -> {
                            log.add(state());
                            MDC.put("user", "child");
                            SecurityContextHolder.clearContext();
                        })
                        .join();
                log.add(earlier.await());
                log.add(state());
            });
            return log.add(state());
        });
        assertThat(log).containsExactly("bobby ada ada ada", allOf("ada"), "bobby ada ada ada", allOf("ada"));
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker")
    void scopesMayBeOpenedOnOneThreadAndClosedOnAnother() {
        ContextKey<String> key = ContextKey.named("key");
        asRequest(
                "ada",
                () -> Weft.call(one, () -> {
                    var observed = start("observed").openScope();
                    Weft.on(other, () -> {
                        log.add(state());
                        observed.close();
                        log.add(state());
                    });
                    Span span = tracer.spanBuilder("traced").startSpan();
                    names.put(span.getSpanContext().getSpanId(), "traced");
                    var traced = Context.current().with(span).with(key, "kept").makeCurrent();
                    Weft.on(other, () -> {
                        log.add(state() + " " + Context.current().get(key));
                        traced.close();
                        log.add(state());
                    });
                    return log.add(state());
                }));
        assertThat(log)
                .containsExactly(
                        "ada ada observed observed",
                        allOf("ada"),
                        "ada ada ada traced kept",
                        allOf("ada"),
                        allOf("ada"));
    }

    /** Each letter opens a scope inside the last: of a new observation, a new span, or the current observation again. */
    @Test
    void everyNestingOfScopesUnwindsAsOnOneThread() {
        List<String> nestings = new ArrayList<>(List.of(""));
        for (int i = 0; nestings.get(i).length() < 4; i++) {
            for (char kind : "osa".toCharArray()) {
                nestings.add(nestings.get(i) + kind);
            }
        }
        for (String nesting : nestings) {
            log.clear();
            asRequest("ada", () -> nestOnThisThread(nesting));
            List<String> expected = List.copyOf(log);
            log.clear();
            asRequest("ada", () -> Weft.call(one, () -> nest(nesting, () -> Weft.on(other, () -> log.add(state())))));
            assertThat(log).as(nesting).isEqualTo(expected);
        }
    }

    @Blocking
    private boolean nestOnThisThread(String nesting) {
        return nest(nesting, () -> log.add(state()));
    }

    @Suspends
    private boolean nest(String nesting, SuspendingRunnable<RuntimeException> visit) {
        visit.run();
        if (!nesting.isEmpty()) {
            Runnable close = open(nesting);
            nest(nesting.substring(1), visit);
            close.run();
            log.add(state());
            visit.run();
        }
        return true;
    }

    @SuppressWarnings("MustBeClosedChecker")
    private Runnable open(String nesting) {
        if (nesting.startsWith("s")) {
            Span span = tracer.spanBuilder(nesting).startSpan();
            names.put(span.getSpanContext().getSpanId(), nesting);
            return span.makeCurrent()::close;
        }
        return (nesting.startsWith("o") ? start(nesting) : registry.getCurrentObservation()).openScope()::close;
    }

    /** The task's first turn is on a thread that has the same observation open. */
    @Test
    void aTaskThatRunsInPlaceLeavesTheThreadAbleToCloseItsScope() {
        asRequest("ada", () -> Weft.future(Runnable::run, this::state).join());
        assertThat(state()).isEqualTo(NOTHING);
    }
}
