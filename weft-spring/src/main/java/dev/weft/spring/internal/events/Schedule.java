package dev.weft.spring.internal.events;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.spring.internal.call.ApplicationTasks;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.SimpleTriggerContext;
import org.springframework.scheduling.support.TaskUtils;

/** The task that runs one {@code @Scheduled} method whenever its trigger says. As with Spring's, runs never overlap. */
final class Schedule extends CompletableFuture<@Nullable Void> implements ScheduledFuture<@Nullable Void> {
    private final Clock clock;
    private final Task<?> task;
    private volatile Instant due;
    private volatile boolean running;

    Schedule(Runnable work, Trigger trigger, Clock clock, ApplicationTasks tasks) {
        this.clock = clock;
        this.due = clock.instant();
        this.task = tasks.launch(work.toString(), () -> repeat(work, trigger));
    }

    @Suspends
    private void repeat(Runnable work, Trigger trigger) {
        Runnable logging = TaskUtils.decorateTaskWithErrorHandler(work, Schedule::report, true);
        SimpleTriggerContext last = new SimpleTriggerContext(clock);
        try {
            for (Instant next; !isDone() && (next = trigger.nextExecution(last)) != null; ) {
                due = next;
                Weft.sleep(Duration.between(clock.instant(), next));
                Instant started = clock.instant();
                running = true;
                if (!isDone()) {
                    logging.run();
                }
                running = false;
                last.update(next, started, clock.instant());
            }
        } finally {
            complete(null);
        }
    }

    private static void report(Throwable failure) {
        if (failure instanceof Cancelled cancelled) {
            throw cancelled;
        }
        TaskUtils.LOG_AND_SUPPRESS_ERROR_HANDLER.handleError(failure);
    }

    /** A run that has begun is cancelled only if it may be interrupted. */
    @Override
    public boolean cancel(boolean mayInterrupt) {
        boolean cancelled = super.cancel(mayInterrupt);
        if (mayInterrupt || !running) {
            task.cancel();
        }
        return cancelled;
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(Duration.between(clock.instant(), due));
    }

    @Override
    public int compareTo(Delayed other) {
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
}
