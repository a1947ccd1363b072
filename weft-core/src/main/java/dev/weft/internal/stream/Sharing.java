package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.Overflow;
import dev.weft.Suspends;
import dev.weft.internal.channel.ChannelState;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Lane;
import dev.weft.internal.stream.queue.Mailbox;
import dev.weft.internal.task.Regions;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskJob;
import dev.weft.internal.task.TaskWait;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import org.jspecify.annotations.Nullable;

/**
 * Shares the runs of one source among subscribers. A run starts when enough of them have come, and is cancelled when
 * the last has left. Whoever comes after a run has ended is the first subscriber of the next.
 */
@Direct
public final class Sharing<T extends @Nullable Object> {
    private final Producer<T> upstream;
    private final ScopeState scope;
    private final int quorum;
    private final int replay;

    /** The newest run. It and each run's counts are under this object's monitor. */
    private @Nullable Run current;

    /** Holds a token while the source is running, so that a run waits for the one before it to unwind. */
    private final ChannelState turn = ChannelState.buffered(1);

    private final class Run {
        final BroadcastState<T> broadcast =
                new BroadcastState<>(replay, Math.max(replay, Lane.READ_AHEAD), Overflow.WAIT);
        int subscribers;
        boolean started;
        volatile boolean abandoned;
        volatile @Nullable TaskJob<?> task;
    }

    private Sharing(Producer<T> upstream, ScopeState scope, int quorum, int replay) {
        this.upstream = upstream;
        this.scope = scope;
        this.quorum = quorum;
        this.replay = replay;
    }

    public static <T extends @Nullable Object> Producer<T> of(
            Producer<T> upstream, ScopeState scope, int quorum, int replay) {
        return Producer.<T>suspending(new Sharing<>(upstream, scope, quorum, replay)::subscribe);
    }

    @Suspends
    private @Nullable Stop subscribe(Sink<T> sink) throws Throwable {
        Run run;
        Mailbox<T> mailbox;
        boolean starts;
        synchronized (this) {
            if (current == null || current.abandoned || current.broadcast.isClosed()) {
                current = new Run();
            }
            run = current;
            mailbox = run.broadcast.subscribe();
            starts = ++run.subscribers >= quorum && !run.started;
            run.started |= starts;
        }
        try {
            if (starts) {
                start(run);
            }
            return mailbox.drainTo(sink);
        } finally {
            leave(run, mailbox);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void start(Run run) {
        try {
            TaskJob<?> task = scope.launch(() -> produce(run));
            run.task = task;
            // If the task is cancelled, or its dispatcher refuses it, the subscribers must not take that for the end.
            task.toFuture().whenComplete((none, failure) -> run.broadcast.close(failure));
        } catch (IllegalStateException scopeEnded) {
            run.broadcast.close(scopeEnded);
        }
    }

    @Suspends
    private void produce(Run run) throws Throwable {
        turn.send(run);
        try {
            Producer.run(upstream, Sinks.<T>into(run.broadcast::send));
        } catch (Throwable thrown) {
            // With no subscriber left to tell, a failure is the scope's.
            if (thrown instanceof Cancelled || run.abandoned || scope.isCancelled()) {
                throw thrown;
            }
            run.broadcast.close(thrown);
        } finally {
            turn.tryReceive();
        }
    }

    /** The last to leave waits until the source has been closed. */
    @Suspends
    private void leave(Run run, Mailbox<T> mailbox) {
        boolean isLast;
        synchronized (this) {
            isLast = --run.subscribers == 0;
            run.abandoned = isLast;
            if (isLast && current == run) {
                current = null;
            }
        }
        TaskJob<?> task = isLast ? run.task : null;
        if (task != null) {
            task.cancel();
        }
        run.broadcast.unsubscribe(mailbox);
        if (task != null) {
            Regions.shield(Bodies.<RuntimeException>returningNull(() -> TaskWait.join(task)));
        }
    }
}
