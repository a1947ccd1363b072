package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Thread-locals that suspending code sets, and so belong to its task. */
@ExtendWith(NoLeaks.class)
@SuppressWarnings("ThreadLocalUsage")
class ThreadLocalTest {
    private static final Duration MOMENT = Duration.ofNanos(50_000);
    private static final Executor INLINE = Runnable::run;

    private final ThreadLocal<String> local = new ThreadLocal<>();
    private final List<String> log = new CopyOnWriteArrayList<>();

    static Stream<Executor> dispatchers() {
        return Stream.concat(KeptThreadTest.keepers(), Stream.of(INLINE));
    }

    private void setPlainly(String value) {
        local.set(value);
    }

    @ParameterizedTest
    @MethodSource("dispatchers")
    void eachTaskSeesOnlyItsOwn(Executor dispatcher) {
        ThreadLocal<String> inheritable = new InheritableThreadLocal<>();
        Channel<Integer> meeting = Channel.rendezvous();
        Weft.run(dispatcher, scope -> {
            for (int i = 0; i < 40; i++) {
                int id = i;
                scope.launch(() -> {
                    String expected = null;
                    for (int turn = 0; turn < 20; turn++) {
                        if (id % 2 == 0) {
                            expected = id + "/" + turn;
                            local.set(expected);
                            inheritable.set(expected);
                            meeting.send(id);
                        } else {
                            meeting.receive();
                        }
                        Weft.sleep(Duration.ofNanos(turn % 2));
                        assertThat(local.get()).isEqualTo(expected);
                        assertThat(inheritable.get()).isEqualTo(expected);
                    }
                });
            }
        });
    }

    @Test
    void threadKeepsItsOwnValueAndRemovalHidesIt() {
        ThreadLocal<String> withInitial = ThreadLocal.withInitial(() -> "initial");
        var signal = new CompletableFuture<Void>();
        withInitial.set("thread");
        var done = Weft.future(INLINE, () -> {
            log.add(withInitial.get());
            withInitial.remove();
            Weft.await(signal);
            log.add(withInitial.get());
            withInitial.set("task");
        });
        log.add(withInitial.get());
        signal.complete(null);
        done.join();
        log.add(withInitial.get());
        assertThat(log).containsExactly("thread", "thread", "initial", "thread");
    }

    @Test
    void initialValueThatThrowsIsNeverSeen() {
        ThreadLocal<String> required = ThreadLocal.withInitial(() -> {
            throw new IllegalStateException("not set");
        });
        Weft.run(scope -> {
            required.set("set");
            Weft.sleep(MOMENT);
            log.add(required.get());
            required.remove();
            Weft.sleep(MOMENT);
        });
        assertThat(log).containsExactly("set");
    }

    @Test
    void isReadBackAndLent() {
        try (var single = Dispatchers.single("elsewhere")) {
            SuspendingRunnable<RuntimeException> travel = () -> {
                local.set("a");
                setPlainly(local.get() + "b");
                Weft.sleep(MOMENT);
                Weft.blocking(() -> setPlainly(local.get() + "c"));
                Weft.on(single, () -> setPlainly(local.get() + "d"));
                Weft.on(Dispatchers.io(), () -> setPlainly(local.get() + "e"));
                log.add(local.get());
            };
            Weft.run(scope -> travel.run());
            Weft.run(scope -> Plain.run(travel));
            assertThat(log).containsExactly("abcde", "abcde");
            assertThat(CompletableFuture.supplyAsync(local::get, single).join()).isNull();
        }
    }

    @Test
    void whatAGeneratorOrBlockingBodySetsIsTheTasks() {
        ThreadLocal<String> other = new ThreadLocal<>();
        Weft.run(scope -> {
            Generator.<Integer>of(out -> local.set("generator")).hasNext();
            Weft.blocking(() -> other.set("blocking"));
            log.add(Weft.on(Dispatchers.io(), () -> local.get() + " " + other.get()));
        });
        assertThat(log).containsExactly("generator blocking");
    }

    @ParameterizedTest
    @MethodSource("dispatchers")
    void childrenInheritOnlyInheritablesThroughChildValue(Executor dispatcher) {
        var path = new InheritableThreadLocal<List<String>>() {
            @Override
            protected List<String> childValue(List<String> parent) {
                return new ArrayList<>(parent);
            }
        };
        Weft.run(dispatcher, scope -> {
            local.set("parent");
            path.set(new ArrayList<>(List.of("parent")));
            Task<?> child = scope.launch(() -> {
                Weft.sleep(MOMENT);
                path.get().add("child");
                log.add(local.get() + " " + Weft.await(Weft.future(() -> path.get())));
            });
            child.join();
            log.add(local.get() + " " + path.get());
            path.remove();
            scope.launch(() -> log.add("" + path.get()));
        });
        assertThat(log).containsExactly("null [parent, child]", "parent [parent]", "null");
    }

    @Test
    void mirrorIsReadBackUntilItsWithEnds() {
        CoroutineLocal<String> mirror = CoroutineLocal.mirroring(local);
        CoroutineLocal<String> other = CoroutineLocal.create();
        Weft.run(scope -> {
            mirror.with("a", () -> {
                other.with("unrelated", () -> setPlainly(local.get() + "b"));
                Weft.sleep(MOMENT);
                Weft.blocking(() -> setPlainly(local.get() + "c"));
                local.set(local.get() + "d");
                scope.launch(() -> {
                            Weft.sleep(MOMENT);
                            log.add(local.get());
                            setPlainly("child");
                        })
                        .join();
                mirror.with("inner", () -> Weft.sleep(MOMENT));
                Source.<String>of(out -> out.yield("e")).forEach(letter -> setPlainly(local.get() + letter));
                Weft.sleep(MOMENT);
                log.add(mirror.get());
            });
            log.add(String.valueOf(local.get()));
        });
        assertThat(log).containsExactly("abcd", "abcde", "null");
    }

    @Test
    void mirrorMayBeMadeInSuspendingCode() {
        Weft.run(scope -> {
            CoroutineLocal<String> mirror = CoroutineLocal.mirroring(local::get, local::set);
            mirror.with("bound", () -> {
                Weft.sleep(MOMENT);
                log.add(local.get());
            });
            Weft.sleep(MOMENT);
            log.add(String.valueOf(local.get()));
        });
        assertThat(log).containsExactly("bound", "null");
    }
}
