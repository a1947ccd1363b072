package dev.weft.durable.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    /** In Berlin, 02:00 became 03:00 on 2025-03-30, and 03:00 became 02:00 on 2025-10-26. Both were at 01:00 UTC. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 9 * * MON-FRI    | 2025-01-03T08:00 | 2025-01-06T08:00 2025-01-07T08:00
            0,30 9,17 * * *    | 2025-01-03T08:00 | 2025-01-03T08:30 2025-01-03T16:00 2025-01-03T16:30
            0 0 13 * FRI,SAT   | 2025-01-09T00:00 | 2025-01-09T23:00 2025-01-10T23:00 2025-01-12T23:00
            0 1 29 2 *         | 2025-01-01T00:00 | 2028-02-29T00:00 2032-02-29T00:00
            */20 * * * * *     | 2025-01-01T00:00 | 2025-01-01T00:00:20 2025-01-01T00:00:40
            0 0 1 L * ?        | 2025-02-01T00:00 | 2025-02-28T00:00
            30 2 * * *         | 2025-03-29T00:00 | 2025-03-29T01:30 2025-03-30T01:00 2025-03-31T00:30
            0,30 2,3 * * *     | 2025-03-30T00:00 | 2025-03-30T01:00 2025-03-30T01:30 2025-03-31T00:00
            30 * * * *         | 2025-03-30T00:00 | 2025-03-30T00:30 2025-03-30T01:30 2025-03-30T02:30
            30 2 * * *         | 2025-10-26T00:00 | 2025-10-26T00:30 2025-10-27T01:30
            0 2,3 * * *        | 2025-10-25T23:00 | 2025-10-26T00:00 2025-10-26T02:00
            */30 * * * *       | 2025-10-26T00:00 | 2025-10-26T00:30 2025-10-26T01:00 2025-10-26T01:30 2025-10-26T02:00
            """)
    void ticksFollowTheRulesForChangesOfClock(String expression, String from, String ticks) {
        Cron cron = new Cron(expression, BERLIN);
        Instant first = cron.after(utc(from));
        Instant last = utc(from);
        for (String tick : ticks.split(" ", -1)) {
            Instant before = last;
            last = cron.after(last);
            assertThat(last).isEqualTo(utc(tick));
            assertThat(cron.latest(first, last)).isEqualTo(last);
            if (!last.equals(first)) {
                assertThat(cron.latest(first, last.minusMillis(1))).isEqualTo(before);
            }
        }
    }

    private static Instant utc(String time) {
        return LocalDateTime.parse(time).toInstant(ZoneOffset.UTC);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "daily",
                "* * * *",
                "60 * * * *",
                "1, * * * *",
                "*/0 * * * *",
                "a b c d e",
                "- * * * *",
                "0 0 30 2 *"
            })
    void aBadExpressionIsNamed(String expression) {
        assertThatThrownBy(() -> new Cron(expression, BERLIN).after(Instant.EPOCH))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(expression);
    }
}
