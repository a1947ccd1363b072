package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LazyTest {
    @Test
    void aChainOfAMillionRunsInConstantStack() {
        assertThat(Lazy.sumTo(1_000_000).start()).isCompletedWithValue(500_000_500_000L);
    }

    @Test
    void runsOnlyWhenAwaitedAndOnlyOnce() {
        AtomicInteger runs = new AtomicInteger();
        Lazy<Integer> inner = new Lazy<>(runs::incrementAndGet);
        Lazy<Integer> outer = new Lazy<>(() -> Weft.await(inner) + Weft.await(inner));
        assertThat(runs).hasValue(0);
        assertThat(outer.start()).isCompletedWithValue(2);
        assertThatIllegalStateException().isThrownBy(outer::start);
    }

    @Test
    void aFailureReachesTheAwaiterAfterARealWait() {
        IOException failure = new IOException();
        Lazy<Object> failing = new Lazy<>(() -> {
            Weft.sleep(Duration.ofMillis(1));
            throw failure;
        });
        assertThatThrownBy(new Lazy<>(() -> Weft.await(failing)).start()::join).hasCause(failure);
    }
}
