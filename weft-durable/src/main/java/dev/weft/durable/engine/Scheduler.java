package dev.weft.durable.engine;

import dev.weft.durable.store.Schedules.Reading;
import dev.weft.durable.store.Schedules.Schedule;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the runs of the schedules whose workflows a worker has. The worker's lock guards it. */
final class Scheduler {
    /** The most schedules, and the most ticks of one, that are dealt with before the worker claims again. */
    private static final int BATCH = 100;

    private final Worker worker;

    /** When the next tick is, on the worker's clock; or null if there is none. */
    private @Nullable Long nextTick;

    Scheduler(Worker worker) {
        this.worker = worker;
    }

    /** Deals with the ticks that have come, and returns the milliseconds until the next. */
    long advance(List<String> workflows, boolean mayHaveChanged) throws SQLException {
        if (mayHaveChanged || (nextTick != null && nextTick <= worker.millis())) {
            long pause = Long.MAX_VALUE;
            for (Reading reading : worker.store.schedules.soonest(workflows, BATCH)) {
                pause = Math.min(pause, advance(reading.schedule(), reading.now()));
            }
            nextTick = pause == Long.MAX_VALUE ? null : worker.millis() + pause;
        }
        return nextTick == null ? Long.MAX_VALUE : Math.max(0, nextTick - worker.millis());
    }

    private long advance(Schedule schedule, long now) throws SQLException {
        if (schedule.nextTick() > now) {
            return schedule.nextTick() - now;
        }
        Cron cron;
        try {
            cron = new Cron(schedule.cron(), ZoneId.of(schedule.zone()));
        } catch (DateTimeException | IllegalArgumentException unknown) { // A newer JDK may know more zones.
            worker.log.report("This worker cannot follow the schedule " + schedule.name(), unknown);
            return Long.MAX_VALUE;
        }
        List<Instant> ticks = ticks(schedule, cron, Instant.ofEpochMilli(now));
        List<String> ids =
                ticks.stream().map(tick -> schedule.name() + "@" + tick).toList();
        Instant next = cron.after(ticks.get(ticks.size() - 1));
        if (worker.store.schedules.tick(schedule, ids, next.toEpochMilli())) {
            worker.store.database.hint();
        }
        return 0;
    }

    /** The ticks that get runs: those that are recent enough, or else the latest. */
    private static List<Instant> ticks(Schedule schedule, Cron cron, Instant now) {
        Instant first = Instant.ofEpochMilli(schedule.nextTick());
        Instant horizon = now.minusMillis(schedule.catchUp());
        List<Instant> ticks = new ArrayList<>();
        if (!schedule.skipsOverlap()) {
            Instant tick = first.isBefore(horizon) ? cron.after(horizon.minusMillis(1)) : first;
            for (; !tick.isAfter(now) && ticks.size() < BATCH; tick = cron.after(tick)) {
                ticks.add(tick);
            }
        }
        return ticks.isEmpty() ? List.of(cron.latest(first, now)) : ticks;
    }
}
