package dev.weft.internal.pool;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Weft;
import dev.weft.sync.Latch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class KeptThreadsTest {
    private static final int LEFT = 20;

    @Blocking
    private static void awaitPlainly(Latch latch) {
        latch.await();
    }

    /** Most of the limit is only counted as taken, since that many real threads overwhelm a small machine. */
    @Test
    void pastTheLimitAWaitFailsAndTheOthersUnwind() {
        Latch never = new Latch(1);
        KeptThreads.KEPT.addAndGet(KeptThreads.LIMIT - LEFT);
        try {
            assertThatThrownBy(() -> Weft.run(scope -> {
                        for (int i = 0; i <= LEFT; i++) {
                            scope.launch(() -> awaitPlainly(never));
                        }
                    }))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("which is the limit");
        } finally {
            KeptThreads.KEPT.addAndGet(LEFT - KeptThreads.LIMIT);
        }
    }
}
