package dev.weft.internal.wait;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.env.Timer;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Wait;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A wait for some time to pass. */
public final class Sleep extends Wait<@Nullable Void> implements Runnable {
    private final Job job;
    private final long nanos;
    private final Timer timer = new Timer(this);

    public Sleep(Job job, long nanos) {
        this.job = job;
        this.nanos = nanos;
    }

    @Override
    public void register(Job sleeper) {
        job.context.environment().schedule(timer, nanos);
    }

    @Override
    public void run() {
        job.resume();
    }

    @Override
    public boolean withdraw() {
        return job.context.environment().cancel(timer);
    }

    @Override
    protected @Nullable Void result() {
        return null;
    }

    @Override
    public boolean commits() {
        return false;
    }

    @Override
    public Reach reach(Environment environment) {
        return Reach.INSIDE;
    }

    @Override
    public String toString() {
        return "a sleep of " + Duration.ofNanos(nanos);
    }
}
