package dev.weft;

import dev.weft.internal.Timer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A wait for some time to pass. */
final class Sleep extends Wait<@Nullable Void> implements Runnable {
    private final Job job;
    private final long nanos;
    private final Timer timer = new Timer(this);

    Sleep(Job job, long nanos) {
        this.job = job;
        this.nanos = nanos;
    }

    @Override
    void register(Job sleeper) {
        job.context.environment().schedule(timer, nanos);
    }

    @Override
    public void run() {
        job.resume();
    }

    @Override
    boolean withdraw() {
        return job.context.environment().cancel(timer);
    }

    @Override
    @Nullable
    Void result() {
        return null;
    }

    @Override
    boolean commits() {
        return false;
    }

    @Override
    public String toString() {
        return "a sleep of " + Duration.ofNanos(nanos);
    }
}
