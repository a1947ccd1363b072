package dev.weft;

import static dev.weft.Manual.FOREVER;
import static dev.weft.Manual.inOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Where a function that was passed to the JDK waits. {@code RandomJdkCallsTest} checks what the calls compute. */
@ExtendWith(NoLeaks.class)
class JdkFunctionsTest {
    private static final List<Integer> NUMBERS = List.of(1, 2, 3);

    private final List<Object> log = new CopyOnWriteArrayList<>();

    @Suspends
    private static int twice(int n) {
        Weft.sleep(Duration.ofNanos(1));
        return 2 * n;
    }

    private static Stream<Integer> opaque() {
        return NUMBERS.stream().filter(n -> n > 1);
    }

    @Test
    void theyReallySuspendOnASingleThread() {
        Channel<Object> channel = Channel.rendezvous();
        inOrder(scope -> {
            scope.launch(() -> {
                new ArrayList<>(NUMBERS).forEach(channel::send);
                new TreeMap<>(Map.of("k", "v")).forEach((key, value) -> channel.send(key + value));
                channel.send(new HashMap<Integer, Integer>().computeIfAbsent(4, JdkFunctionsTest::twice));
                Optional.of(5).map(JdkFunctionsTest::twice).ifPresent(channel::send);
                channel.send(NUMBERS.stream().map(n -> scope.async(() -> twice(n))).toList().stream()
                        .map(Task::await)
                        .toList());
                Generator.<String>of(out -> out.yield("generated")).forEach(channel::send);
                Generator.<String>of(out -> out.yield("iterated")).iterator().forEachRemaining(channel::send);
            });
            IntStream.range(0, 9).forEach(i -> log.add(channel.receive()));
        });
        assertThat(log).containsExactly(1, 2, 3, "kv", 8, 10, List.of(2, 4, 6), "generated", "iterated");
    }

    @Test
    void cancellationEndsAPipelineAndClosesItsInnerStream() {
        inOrder(scope -> Weft.timeoutOrNull(Duration.ZERO, () -> {
            NUMBERS.stream()
                    .flatMap(n -> Stream.of(n).onClose(() -> log.add("closed " + n)))
                    .forEach(n -> Weft.sleep(FOREVER));
            return null;
        }));
        assertThat(log).containsExactly("closed 1");
    }

    @Test
    void aConcurrentMapComputesOnceUnderItsLock() {
        Map<Integer, Integer> cache = new ConcurrentHashMap<>();
        Weft.run(scope -> {
            for (int i = 0; i < 4; i++) {
                scope.launch(() -> cache.computeIfAbsent(1, key -> {
                    Thread before = Thread.currentThread();
                    int value = twice(key);
                    log.add(before.equals(Thread.currentThread()));
                    return value;
                }));
            }
        });
        assertThat(log).containsExactly(true);
        assertThat(cache).containsEntry(1, 2);
    }

    @Test
    void anOpaqueStreamKeepsTheThread() {
        assertThat(Weft.call(() -> opaque().map(JdkFunctionsTest::twice).toList()))
                .containsExactly(4, 6);
        Weft.run(scope -> opaque().forEach(n -> log.add(twice(n))));
        assertThat(log).containsExactly(4, 6);
    }

    @Test
    void whereTheThreadCannotBeKeptTheAdviceWorks() {
        Map<Integer, Integer> cache = new ConcurrentHashMap<>();
        try (var single = Dispatchers.single("only")) {
            for (Executor dispatcher : List.of(single, Dispatchers.limited(Dispatchers.cpu(), 1))) {
                cache.clear();
                assertThatThrownBy(() -> Weft.run(dispatcher, scope -> cache.computeIfAbsent(1, key -> twice(key))))
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContainingAll("ConcurrentHashMap", "wrap the call in Weft.on(Dispatchers.cpu(), …)");

                Weft.run(dispatcher, scope -> {
                    log.add(Weft.on(Dispatchers.cpu(), () -> cache.computeIfAbsent(1, key -> twice(key))));
                });
            }
        }
        assertThat(log).containsExactly(2, 2);
    }

    @Test
    void aLimitedDispatcherKeepsTheThreadWhereNoLockIsHeld() {
        Weft.run(Dispatchers.limited(Dispatchers.cpu(), 1), scope -> {
            new ConcurrentHashMap<>(Map.of(1, 1)).computeIfAbsent(1, key -> twice(key));
            Collections.unmodifiableList(new ArrayList<>(NUMBERS)).forEach(n -> log.add(twice(n)));
        });
        assertThat(log).containsExactly(2, 4, 6);
    }

    @Test
    void aGeneratorIteratesUnlessThatWouldDropALock() {
        List<Integer> locked = Collections.synchronizedList(new ArrayList<>(NUMBERS));
        Generator<Integer> all = Generator.of(out -> {
            new ConcurrentHashMap<>(Map.of(7, 8)).forEach((key, value) -> out.yield(key + value));
            opaque().forEach(out::yield);
            new ArrayList<>(locked).forEach(out::yield);
            locked.forEach(out::yield);
        });

        assertThatThrownBy(() -> all.forEach(log::add)).hasMessageContaining("Copy them to a new ArrayList");
        assertThat(log).containsExactly(15, 2, 3, 1, 2, 3);
    }

    @Test
    void aCopyHasItsOwnPlaceInForEachAndIsRefusedInAStream() {
        Generator<Integer> visiting = Generator.of(out -> new ArrayList<>(NUMBERS).forEach(out::yield));
        visiting.next();
        assertThat(visiting.copy().stream()).containsExactly(2, 3);
        assertThat(visiting.stream()).containsExactly(2, 3);

        Generator<Integer> streaming =
                Generator.of(out -> NUMBERS.stream().map(n -> -n).forEach(out::yield));
        streaming.next();
        assertThatThrownBy(streaming::copy).hasMessageContainingAll("JdkFunctionsTest.java", "Write it as a for-each");
    }

    @Suspends
    @Preemptible
    private static long countForEver() {
        return Stream.iterate(0, n -> n + 1)
                .filter(n -> n == -1 && twice(n) > 0)
                .count();
    }

    @Test
    void aPreemptiblePipelineTimesOut() {
        assertThat(Weft.call(() -> Weft.timeoutOrNull(Duration.ofMillis(5), () -> countForEver())))
                .isNull();
    }
}
