package dev.weft.spring.internal.durable;

import dev.weft.Blocking;
import dev.weft.durable.Engine;
import dev.weft.durable.RunInfo;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How many runs have each status. Counting reads the whole table, so one answer serves every gauge for a while. */
final class RunCounts {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Reading(Map<RunInfo.Status, Long> counts, long time) {}

    private final Engine engine;
    private volatile @Nullable Reading last;

    RunCounts(Engine engine) {
        this.engine = engine;
    }

    /** The counts, which may be old; but it throws unless the database answers now. */
    @Blocking
    Map<RunInfo.Status, Long> probe() {
        engine.find("health check");
        return get();
    }

    @Blocking
    Map<RunInfo.Status, Long> get() {
        Reading known = last;
        if (known == null || System.nanoTime() - known.time > FRESH_NANOS) {
            last = known = new Reading(engine.counts(), System.nanoTime());
        }
        return known.counts;
    }
}
