package dev.weft.internal.task;

import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.WorkerPool.WhenFull;
import dev.weft.internal.env.Environment;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Wait;
import dev.weft.internal.util.Headroom;
import dev.weft.internal.util.SpinLock;
import dev.weft.internal.wait.BuiltInAwaitable;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@code WorkerPool}. A worker is not a thread or a task, but the right to run one job. An idle worker is
 * therefore only a timestamp, and is expired the next time that the pool is used.
 *
 * <p>A {@link Ticket} moves from {@code blocked} to {@code queued} to {@code running}, and may skip or leave any of them.
 * Between operations no ticket can move on. So one ticket that comes or goes lets at most one job start and one
 * submitter go on, and the caller resumes those after unlocking.
 */
@Direct
public final class WorkerSlots {
    private final ScopeState scope;
    private final WhenFull whenFull;
    private final int coreSize;
    private final int maxSize;
    private final int queueBound;
    private final long idleNanos;
    private final Environment environment;
    private final CompletableFuture<Boolean> emptied = new CompletableFuture<>();

    private final SpinLock lock = new SpinLock();
    private final Ticket.Line blocked = new Ticket.Line();
    private final Ticket.Line queued = new Ticket.Line();
    private final Ticket.Line running = new Ticket.Line();
    private int idle;
    private boolean shutDown;

    /** When each idle worker became so, oldest first. It has room for all workers, so that ending a job needs no memory. */
    private long[] idleSince = new long[1];

    public WorkerSlots(ScopeState scope, WhenFull whenFull, int coreSize, int maxSize, int queueBound, long idleNanos) {
        this.scope = scope;
        this.whenFull = whenFull;
        this.coreSize = coreSize;
        this.maxSize = maxSize;
        this.queueBound = queueBound;
        this.idleNanos = idleNanos;
        this.environment = scope.context.environment();
    }

    /** Returns the job's task, or null if the pool is full and the policy finds the job no place. */
    @Suspends
    public <T extends @Nullable Object> @Nullable TaskJob<T> submit(Object body, boolean hasResult) {
        Job job = Job.checkpoint(Strand.current());
        job.<@Nullable Void>ready(null);
        TaskJob<T> task = scope.newTask(null, null, body, hasResult, false);
        Ticket ticket = new Ticket(this, task, body);
        task.prepareToWaitOn(ticket);
        Ticket.Line line = enter(ticket);
        if (line == null) {
            return null;
        }
        try {
            if (line == blocked) {
                job.park(new RoomWait(job, ticket));
            }
            scope.adopt(task);
        } catch (Throwable notSubmitted) {
            leave(ticket);
            throw notSubmitted;
        }
        task.parkOrSpawn();
        return task;
    }

    /** Returns the line that the ticket has joined, if any. */
    private Ticket.@Nullable Line enter(Ticket ticket) {
        Ticket discarded = null;
        Ticket started;
        Ticket.Line line;
        lock.lock();
        try {
            if (shutDown) {
                throw refusal();
            }
            expire();
            if (idleSince.length <= workers()) {
                idleSince = Arrays.copyOf(idleSince, 2 * idleSince.length);
            }
            if (isFull() && whenFull == WhenFull.DISCARD_OLDEST && (discarded = queued.poll()) != null) {
                discarded.body = null;
            }
            line = !isFull() ? queued : whenFull == WhenFull.WAIT ? blocked : null;
            if (line != null) {
                line.add(ticket);
            }
            started = startOne();
        } finally {
            lock.unlock();
        }
        resume(discarded);
        resume(started);
        return line;
    }

    private static void resume(@Nullable Ticket ticket) {
        if (ticket != null) {
            ticket.task.resume();
        }
    }

    private static RejectedExecutionException refusal() {
        return new RejectedExecutionException("The worker pool is shut down");
    }

    /** Gives up whatever place the ticket has. */
    void leave(Ticket ticket) {
        leaveIfIn(ticket, null);
    }

    /** Returns false if the job has been given a worker or been discarded, and so its task is resumed. */
    boolean leaveQueue(Ticket ticket) {
        return leaveIfIn(ticket, queued);
    }

    /** With {@code expected} null, any line will do. */
    private boolean leaveIfIn(Ticket ticket, Ticket.@Nullable Line expected) {
        lock.lock();
        Ticket.Line line = ticket.line;
        if (line == null || (expected != null && line != expected)) {
            lock.unlock();
            return false;
        }
        line.remove(ticket);
        if (line == running) {
            // The time matters only to a worker that may expire and that no queued job is about to take.
            boolean mayExpire = workers() >= coreSize && queued.size == 0;
            idleSince[idle++] = mayExpire ? environment.nanoTime() : 0;
        }
        Ticket started = startOne();
        Job admitted = admitOne();
        if (started == null) {
            started = startOne();
        }
        boolean drained = isDrained();
        lock.unlock();
        resume(started);
        if (admitted != null) {
            admitted.resume();
        }
        if (drained) {
            emptied.complete(true);
        }
        return true;
    }

    /** Gives a worker to the oldest queued job, if there is one to be had. */
    private @Nullable Ticket startOne() {
        boolean mayGrow = workers() < Math.max(1, coreSize) || (queued.size > queueBound && workers() < maxSize);
        Ticket next = idle > 0 || mayGrow ? queued.poll() : null;
        if (next != null) {
            idle = Math.max(0, idle - 1);
            running.add(next);
        }
        return next;
    }

    /** Queues the oldest blocked job, if there is room. Returns its submitter, if that has parked. */
    private @Nullable Job admitOne() {
        Ticket next = shutDown || isFull() ? null : blocked.poll();
        if (next == null) {
            return null;
        }
        queued.add(next);
        Job submitter = next.submitter;
        next.submitter = null;
        return submitter;
    }

    public void shutdown() {
        Headroom.toSignal();
        while (true) {
            lock.lock();
            shutDown = true;
            Ticket refused = blocked.poll();
            Job submitter = null;
            if (refused != null) {
                refused.refused = true;
                submitter = refused.submitter;
            }
            boolean drained = isDrained();
            lock.unlock();
            if (submitter != null) {
                submitter.resume();
            } else if (refused == null) {
                if (drained) {
                    emptied.complete(true);
                }
                return;
            }
        }
    }

    private boolean isDrained() {
        return shutDown && running.size == 0;
    }

    private boolean isFull() {
        return running.size == maxSize && queued.size >= queueBound;
    }

    private int workers() {
        return running.size + idle;
    }

    private void expire() {
        int expired = 0;
        while (expired < idle
                && workers() - expired > coreSize
                && environment.nanoTime() - idleSince[expired] >= idleNanos) {
            expired++;
        }
        if (expired > 0) {
            idle -= expired;
            System.arraycopy(idleSince, expired, idleSince, 0, idle);
        }
    }

    /** Whether a job is one of this pool's tasks. */
    public boolean isRunning(Object job) {
        return job instanceof TaskJob<?> task && task.joiners instanceof Ticket ticket && ticket.slots == this;
    }

    public int size() {
        lock.lock();
        try {
            expire();
            return isDrained() ? 0 : workers();
        } finally {
            lock.unlock();
        }
    }

    public int queued() {
        lock.lock();
        int count = queued.size;
        lock.unlock();
        return count;
    }

    /** Its counts are read without the lock. */
    @Override
    public String toString() {
        return "a worker pool with " + running.size + " running and " + queued.size + " queued";
    }

    /** A submitter's wait for its ticket to leave {@code blocked}. */
    private final class RoomWait extends Wait<@Nullable Void> {
        private final Job job;
        private final Ticket ticket;

        RoomWait(Job job, Ticket ticket) {
            this.job = job;
            this.ticket = ticket;
        }

        @Override
        public void register(Job waiter) {
            lock.lock();
            boolean waits = ticket.line == blocked;
            ticket.submitter = waits ? job : null;
            lock.unlock();
            if (!waits) {
                job.resume();
            }
        }

        @Override
        public boolean withdraw() {
            return leaveIfIn(ticket, blocked);
        }

        @Override
        protected @Nullable Void result() {
            if (ticket.refused) {
                throw refusal();
            }
            return null;
        }

        @Override
        public boolean isPassive() {
            return true;
        }

        @Override
        public String toString() {
            return "room in " + WorkerSlots.this;
        }
    }

    /** A wait for the pool to be shut down, and to have no jobs. */
    public final class Drained implements BuiltInAwaitable<@Nullable Void> {
        @Override
        public boolean isReady() {
            return emptied.isDone();
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void onSuspend(Handle handle) {
            emptied.thenRun(handle::resume);
        }

        @Override
        public @Nullable Void onResume() {
            return null;
        }

        @Override
        public boolean onCancel() {
            return true;
        }

        @Override
        public String toString() {
            return "the end of " + WorkerSlots.this;
        }
    }
}
