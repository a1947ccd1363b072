package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.RunInfo.Status;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** States that are written as what has changed. */
@Blocking
class LargeStateTest extends OnBothDatabases {
    @Override
    void register(Engine worker) {
        worker.register("edit", LargeStateTest::edit);
    }

    /** Adds a message of each length that it is sent, drops all but one for 0, and ends for -1. */
    @Durable
    @Suspends
    static int edit(Run run, Object unused) throws SQLException {
        List<String> messages = new ArrayList<>();
        while (true) {
            int length = run.awaitSignal("add", int.class);
            if (length < 0) {
                return messages.hashCode();
            }
            apply(messages, length);
            try {
                run.transactionDo(
                        "fail", connection -> connection.createStatement().execute("no SQL"));
            } catch (SQLException expected) {
                run.publish("messages", messages.size());
            }
        }
    }

    private static void apply(List<String> messages, int length) {
        if (length == 0) {
            messages.subList(1, messages.size()).clear();
        } else {
            messages.add(new Random(messages.size())
                    .ints(length, 'a', 'z')
                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                    .toString());
        }
    }

    private final List<String> expected = new ArrayList<>();

    private void send(int length) {
        apply(expected, length);
        engine.signal("a", "add", length);
        while (!engine.signals("a").isEmpty()) {
            Weft.sleep(Duration.ofMillis(3));
        }
        until("a", Status.WAITING);
    }

    private long stored() throws SQLException {
        return Long.parseLong(database.sql("SELECT coalesce(sum(length(bytes)), 0) FROM weft_state")
                .get(0));
    }

    @Test
    void aStateGrowsByWhatChangedAndMovesBackWhenItShrinks() throws Exception {
        engine.start("edit", "a", null);
        send(100);
        assertThat(stored()).isZero();
        send(100_000);
        long whole = stored();
        send(1_000);
        send(1_000);
        assertThat(stored() - whole).isBetween(1_000L, 5_000L);
        replaceWorker();
        assertThat(engine.check()).isEmpty();
        assertThat(engine.describe("a")).contains("messages");
        send(0);
        assertThat(stored()).isZero();
        send(50_000);
        send(10);
        engine.signal("a", "add", -1);
        assertThat(engine.<Integer>result("a")).isEqualTo(expected.hashCode());
        assertThat(stored()).isZero();
    }

    @Test
    void aMissingPartMakesTheRunStuck() throws Exception {
        engine.start("edit", "a", null);
        send(50_000);
        send(10);
        database.sql("DELETE FROM weft_state WHERE number = 0");
        assertThat(engine.check()).hasSize(1);
        database.sql("DELETE FROM weft_state");
        assertThat(engine.check()).hasSize(1);
        assertThatThrownBy(() -> engine.describe("a")).isInstanceOf(SnapshotException.class);
    }
}
