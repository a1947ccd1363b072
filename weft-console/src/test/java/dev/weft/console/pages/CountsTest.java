package dev.weft.console.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.durable.RunInfo.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class CountsTest {
    private final Queue<Runnable> held = new ArrayDeque<>();
    private final Counts counts = new Counts(this::count, this::execute, this::now);
    private Instant now = Instant.EPOCH;
    private Duration cost = Duration.ofSeconds(1);
    private boolean holding;
    private boolean down;
    private long scans;

    @Test
    void aSlowCountIsRationedAndRenewedInTheBackground() {
        assertThat(shown()).isEqualTo(1);
        holding = true;
        now = now.plusSeconds(18);
        assertThat(shown()).isEqualTo(1);
        assertThat(held).isEmpty();
        now = now.plusSeconds(2);
        assertThat(shown()).isEqualTo(1);
        assertThat(shown()).isEqualTo(1);
        assertThat(held).hasSize(1);
        held.remove().run();
        assertThat(shown()).isEqualTo(2);
    }

    @Test
    void aCountFromLongAgoIsNotShown() {
        shown();
        now = now.plusSeconds(3_600);
        assertThat(shown()).isEqualTo(2);
    }

    @Test
    void aQuickCountFollowsAnActionAtOnce() {
        cost = Duration.ofMillis(5);
        shown();
        assertThat(shown()).isEqualTo(1);
        counts.expire();
        assertThat(shown()).isEqualTo(2);
    }

    @Test
    void aFailureIsThrownAndNotKept() {
        down = true;
        assertThatIllegalStateException().isThrownBy(this::shown);
        down = false;
        assertThat(shown()).isEqualTo(1);
    }

    private long shown() {
        return counts.get().of("", Status.DONE);
    }

    private Instant now() {
        return now;
    }

    private Map<String, Map<Status, Long>> count() {
        if (down) {
            throw new IllegalStateException();
        }
        now = now.plus(cost);
        return Map.of("order", Map.of(Status.DONE, ++scans));
    }

    private void execute(Runnable task) {
        if (holding) {
            held.add(task);
        } else {
            task.run();
        }
    }
}
