package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.MDC;

@ExtendWith(NoLeaks.class)
class CoroutineLocalTest {
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Test
    void valueFollowsTheCoroutineAndItsChildren() {
        CoroutineLocal<String> user = CoroutineLocal.create();
        CoroutineLocal<String> other = CoroutineLocal.create();
        Weft.run(scope -> {
            user.with(
                    "ada",
                    () -> other.with("kept", () -> {
                        Weft.sleep(Duration.ofMillis(1));
                        log.add(scope.async(user::get).await());
                        log.add(Weft.blocking(user::get));
                        log.add(Weft.await(Weft.future(() -> user.get())));
                        user.with(
                                "bob", () -> log.add(Weft.on(Dispatchers.io(), () -> user.get() + " " + other.get())));
                        log.add(user.get());
                    }));
            log.add(String.valueOf(user.get()));
        });
        assertThat(log).containsExactly("ada", "ada", "ada", "bob kept", "ada", "null");
    }

    @Test
    void manyLocalsKeepTheirOwnValuesWhenReadAgain() {
        List<CoroutineLocal<Integer>> locals =
                Stream.generate(CoroutineLocal::<Integer>create).limit(20).toList();
        Weft.run(scope -> bindFrom(0, locals));
    }

    @Suspends
    private static void bindFrom(int next, List<CoroutineLocal<Integer>> locals) {
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < locals.size(); i++) {
                assertThat(locals.get(i).get()).isEqualTo(i < next ? i : null);
            }
            if (round == 0 && next < locals.size()) {
                locals.get(next).with(next, () -> bindFrom(next + 1, locals));
            }
        }
    }

    @Test
    void mirrorsAreInstalledAndRestoredInStackOrder() {
        var threadLocal = new ThreadLocal<String>();
        CoroutineLocal<String> local = CoroutineLocal.mirroring(threadLocal);
        Executor inline = Runnable::run;
        var signal = new CompletableFuture<Void>();
        threadLocal.set("thread");
        var bound = Weft.future(
                inline,
                () -> local.with("inner", () -> {
                    Weft.await(signal);
                    log.add(threadLocal.get());
                }));
        var unbound = Weft.future(inline, () -> {
            Weft.await(signal);
            log.add(threadLocal.get());
        });
        assertThat(threadLocal.get()).isEqualTo("thread");
        Weft.run(
                inline,
                scope -> local.with("outer", () -> {
                    signal.complete(null);
                    assertThat(threadLocal.get()).isEqualTo("outer");
                }));
        assertThat(List.of(bound, unbound)).allMatch(CompletableFuture::isDone);
        assertThat(log).containsExactlyInAnyOrder("inner", "thread");
        assertThat(threadLocal.get()).isEqualTo("thread");
    }

    @Test
    void loggingContextStaysWithItsTask() {
        // While SLF4J starts up, other threads get a stand-in for the MDC, and what they put there is lost.
        MDC.clear();
        CoroutineLocal<Map<String, String>> mdc =
                CoroutineLocal.mirroring(MDC::getCopyOfContextMap, MDC::setContextMap);
        Weft.run(scope -> {
            for (int i = 0; i < 100; i++) {
                String id = "request-" + i;
                scope.launch(() -> {
                    mdc.with(Map.of("id", id), () -> {
                        for (int turn = 0; turn < 20; turn++) {
                            Weft.yieldNow();
                            assertThat(MDC.get("id")).isEqualTo(id);
                        }
                    });
                    Weft.yieldNow();
                    assertThat(MDC.get("id")).isNull();
                });
            }
        });
    }
}
