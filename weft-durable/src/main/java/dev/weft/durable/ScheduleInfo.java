package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A schedule as it was when it was read.
 *
 * @param nextTick the first tick that no worker has dealt with. It is in the past while no worker has the workflow
 * @param lastRun the id of the last run that it started, or null if there is none yet
 */
public record ScheduleInfo(
        String name,
        String cron,
        ZoneId zone,
        String workflow,
        Options options,
        Instant nextTick,
        @Nullable String lastRun) {

    /**
     * Which ticks get a run.
     *
     * @param catchUp how old a tick that was missed, because no worker was up, may be and still get a run. The latest
     *     gets one however old it is
     * @param skipsOverlap whether a tick gets no run while the schedule's last run is unfinished. Of several missed
     *     ticks, only the latest then gets one
     */
    public record Options(Duration catchUp, boolean skipsOverlap) {
        /** Ticks are caught up with for ten minutes, and runs may overlap. */
        public static final Options DEFAULT = new Options(Duration.ofMinutes(10), false);

        public Options {
            if (requireNonNull(catchUp, "catchUp").isNegative()) {
                throw new IllegalArgumentException("catchUp must not be negative, but is " + catchUp);
            }
        }

        public Options withCatchUp(Duration age) {
            return new Options(age, skipsOverlap);
        }

        public Options skippingOverlap() {
            return new Options(catchUp, true);
        }
    }
}
