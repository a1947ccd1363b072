package dev.weft.internal.stream;

import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Feed;
import dev.weft.internal.stream.queue.Inbox;
import dev.weft.internal.stream.queue.Lane;
import dev.weft.internal.stream.queue.Mailbox;
import dev.weft.internal.task.Regions;
import dev.weft.internal.task.TaskJob;
import dev.weft.internal.task.TaskWait;
import dev.weft.internal.util.Bodies;
import dev.weft.internal.wait.Sleep;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The operators that involve time. They read the job's environment, so that a simulation controls them. */
@Direct
public final class Timed {
    private Timed() {}

    /** Waits this long, or only lets others run if that is not positive. Cancellation ends the wait. */
    @Suspends
    @Frameless
    static void sleep(long nanos) {
        Job job = Job.checkpoint(Strand.current());
        job.park(nanos > 0 ? new Sleep(job, nanos) : Pause.YIELD);
    }

    private static long now(Job job) {
        return job.context.environment().nanoTime();
    }

    public static Producer<Long> interval(long period) {
        return Producer.suspending(sink -> {
            Job job = Job.of(Strand.current());
            Driver<Long> driver = new Driver<>(sink, job);
            long due = now(job);
            Stop stop = null;
            for (long tick = 0; stop == null; tick++) {
                due += period;
                sleep(due - now(job));
                stop = driver.deliver(tick);
            }
            return stop;
        });
    }

    public static <T extends @Nullable Object> Producer<T> rateLimit(Producer<T> upstream, int count, long period) {
        return (sink, strand) -> {
            Job owner = Job.of(strand);
            // When each of the elements of the last period was let through, oldest first.
            Queue<Long> passed = new ArrayDeque<>();
            SuspendingConsumer<T, RuntimeException> awaitTurn = element -> {
                long now = now(owner);
                while (!passed.isEmpty() && now - passed.element() >= period) {
                    passed.remove();
                }
                if (passed.size() == count) {
                    sleep(period - (now - passed.element()));
                    passed.remove();
                    now = now(owner);
                }
                passed.add(now);
            };
            return upstream.start(Sinks.<T>each(awaitTurn, sink), strand);
        };
    }

    public static <T extends @Nullable Object> Producer<T> timeout(Producer<T> upstream, long limit) {
        return Producer.<T>suspending(sink -> new Watchdog<>(sink, Job.of(Strand.current()), limit).watch(upstream));
    }

    public static <T extends @Nullable Object> Producer<T> debounce(Producer<T> upstream, Duration quiet) {
        return Producer.<T>suspending(sink -> Feed.run(feed -> {
            Lane<T> lane = new Lane<>(0);
            feed.fill(lane, upstream);
            Stop stop = null;
            while (stop == null && Inbox.await(lane)) {
                T latest = lane.next();
                while (Boolean.TRUE.equals(Regions.timeout(quiet, () -> Inbox.await(lane), true))) {
                    latest = lane.next();
                }
                stop = Sinks.deliver(sink, latest);
            }
            return stop;
        }));
    }

    /** It sets a timer only while there is an element to give, so a silent source costs nothing. */
    public static <T extends @Nullable Object> Producer<T> sample(Producer<T> upstream, long period) {
        return Producer.<T>suspending(sink -> Feed.run(feed -> {
            Job job = Job.of(Strand.current());
            long start = now(job);
            Mailbox<T> newest = Concurrent.<T>newestOnly();
            TaskJob<?> producer = Concurrent.keepFilled(feed, newest, upstream);
            Stop stop = null;
            while (stop == null && Inbox.await(newest)) {
                Duration untilTick = Duration.ofNanos(period - (now(job) - start) % period);
                Regions.timeout(untilTick, Bodies.<RuntimeException>returningNull(() -> TaskWait.join(producer)), true);
                stop = Sinks.deliver(sink, newest.next());
            }
            return stop;
        }));
    }

    /**
     * The producer may fill a whole batch in one turn. A batch that is full when the consumer first sees it needs no
     * timer.
     */
    public static <T extends @Nullable Object> Producer<List<T>> batch(
            Producer<T> upstream, int size, Duration maxWait) {
        return Producer.suspending(sink -> Feed.run(feed -> {
            BatchLane<T> lane = new BatchLane<>(size);
            feed.fill(lane, upstream);
            while (Inbox.await(lane)) {
                Stop stop = Sinks.deliver(sink, lane.takeBatch(maxWait));
                if (stop != null) {
                    return stop;
                }
                lane.release();
            }
            return null;
        }));
    }

    /** A lane that holds one batch, and that is released only between batches. */
    @Direct
    private static final class BatchLane<T extends @Nullable Object> extends Lane<T> {
        private final int size;

        /** Whether the consumer has begun a batch, and so need not be woken until that is complete. */
        private volatile boolean filling;

        BatchLane(int size) {
            super(size - 1);
            this.size = size;
        }

        @Override
        protected void announce() {
            if (!filling || !hasRoom() || isClosed()) {
                super.announce();
            }
        }

        @Override
        public boolean hasNext() {
            return !isEmpty();
        }

        /** Whether a whole batch is there, or the source has ended. */
        private boolean isComplete() {
            return isClosed() || available() >= size;
        }

        /** Takes a batch, once it is complete or the time is up. Cancellation ends the wait. */
        @Suspends
        List<T> takeBatch(Duration maxWait) {
            if (!isComplete()) {
                filling = true;
                SuspendingRunnable<RuntimeException> fill = () -> {
                    while (!isComplete()) {
                        filled().await();
                    }
                };
                Regions.timeout(maxWait, Bodies.returningNull(fill), true);
                filling = false;
                Job.checkpoint(Strand.current());
            }
            int count = (int) Math.min(size, available());
            List<T> batch = new ArrayList<>(count);
            while (batch.size() < count) {
                batch.add(next());
            }
            if (count < size) {
                // The producer may finish the element that is on its way, and must then wait for the next batch.
                allow(taken() + 1);
            }
            return batch;
        }
    }
}
