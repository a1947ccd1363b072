package dev.weft.console.pages;

import dev.weft.Blocking;
import dev.weft.durable.RunInfo.Status;
import dev.weft.durable.RunReader;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How many runs have each status. Counting scans an index of every run, so it is rationed by what it costs: a count
 * serves for twenty times as long as it took, and a slow one is renewed in the background while pages show the last.
 * A small database thus has counts that are current, and a large one spends a twentieth of its time on them at most.
 */
@Blocking
public final class Counts {
    private static final int REST = 20;

    /** Pages wait for a count that is as quick as this. */
    private static final Duration QUICK = Duration.ofMillis(50);

    /** Pages also wait rather than show a count that has been due for renewal this long. */
    private static final Duration STALE = Duration.ofMinutes(1);

    record Count(Map<String, Map<Status, Long>> byWorkflow, Instant time, Duration cost) {
        /** An empty workflow stands for all. */
        long of(String workflow, Status status) {
            return byWorkflow.entrySet().stream()
                    .filter(each -> workflow.isEmpty() || workflow.equals(each.getKey()))
                    .mapToLong(each -> each.getValue().getOrDefault(status, 0L))
                    .sum();
        }
    }

    private final Supplier<Map<String, Map<Status, Long>>> counter;
    private final Executor background;
    private final InstantSource clock;

    // These three are under this object's lock.
    private @Nullable Count last;
    private @Nullable CompletableFuture<Count> renewal;
    private boolean expired;

    public Counts(RunReader reader, Executor background) {
        this(() -> count(reader), background, InstantSource.system());
    }

    Counts(Supplier<Map<String, Map<Status, Long>>> counter, Executor background, InstantSource clock) {
        this.counter = counter;
        this.background = background;
        this.clock = clock;
    }

    private static Map<String, Map<Status, Long>> count(RunReader reader) {
        return reader.countsByWorkflow();
    }

    /** Says that runs have changed, so that the next page renews the count. */
    public synchronized void expire() {
        expired = true;
    }

    Count get() {
        try {
            return choose().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private synchronized CompletableFuture<Count> choose() {
        if (last == null) {
            return renew();
        }
        Count known = last;
        Duration overdue = Duration.between(known.time.plus(known.cost.multipliedBy(REST)), clock.instant());
        if (expired || !overdue.isNegative()) {
            CompletableFuture<Count> next = renew();
            if (known.cost.compareTo(QUICK) <= 0 || overdue.compareTo(STALE) > 0) {
                return next;
            }
        }
        return CompletableFuture.completedFuture(known);
    }

    private CompletableFuture<Count> renew() {
        if (renewal == null || renewal.isDone()) {
            expired = false;
            renewal = CompletableFuture.supplyAsync(this::countNow, background);
        }
        return renewal;
    }

    private Count countNow() {
        Instant start = clock.instant();
        Count count = new Count(counter.get(), start, Duration.between(start, clock.instant()));
        synchronized (this) {
            last = count;
        }
        return count;
    }
}
