package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.sync.*;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ChannelTest {
    @Test
    void smoke() {
        Channel<Integer> a = Channel.rendezvous();
        Channel<Integer> b = Channel.buffered(3);
        Mutex mutex = new Mutex();
        int[] n = {0};
        Weft.run(scope -> {
            scope.launch(() -> { for (int i = 0; i < 10000; i++) a.send(1); });
            scope.launch(() -> { for (int i = 0; i < 10000; i++) b.send(1); });
            for (int t = 0; t < 4; t++) scope.launch(() -> { for (int i = 0; i < 5000; i++) {
                int v = Select.of(a.onReceive(x -> x), b.onReceive(x -> x), Select.onTimeout(Duration.ofSeconds(9), () -> 0));
                mutex.withLock(() -> { int s = n[0]; Weft.yieldNow(); n[0] = s + v; });
            }});
        });
        assertThat(n[0]).isEqualTo(20000);
    }
}
