package dev.weft.internal.task;

import dev.weft.Cancelled;
import dev.weft.internal.job.Job;
import org.jspecify.annotations.Nullable;

/**
 * One job's place in a worker pool. The job's task begins its life parked on the ticket, so it takes no turn until it has
 * a worker, and cancellation reaches it as it would in any wait. The ticket is also the task's first joiner, which is
 * how the task finds it when it ends.
 */
final class Ticket extends Joiner<Object> {
    /** A queue of tickets, oldest first. A ticket is in at most one. */
    static final class Line {
        @Nullable
        Ticket first;

        private @Nullable Ticket last;
        int size;

        void add(Ticket ticket) {
            ticket.line = this;
            ticket.ahead = last;
            if (last == null) {
                first = ticket;
            } else {
                last.behind = ticket;
            }
            last = ticket;
            size++;
        }

        void remove(Ticket ticket) {
            if (ticket.ahead == null) {
                first = ticket.behind;
            } else {
                ticket.ahead.behind = ticket.behind;
            }
            if (ticket.behind == null) {
                last = ticket.ahead;
            } else {
                ticket.behind.ahead = ticket.ahead;
            }
            ticket.ahead = ticket.behind = null;
            ticket.line = null;
            size--;
        }

        @Nullable
        Ticket poll() {
            Ticket oldest = first;
            if (oldest != null) {
                remove(oldest);
            }
            return oldest;
        }
    }

    final WorkerSlots slots;
    final TaskJob<?> task;

    /** Null once the job has been discarded. */
    @Nullable
    Object body;

    // These are under the pool's lock.
    @Nullable
    Line line;

    /** The submitter, while it is parked for lack of room. */
    @Nullable
    Job submitter;

    /** Whether the pool was shut down while the submitter waited. */
    boolean refused;

    private @Nullable Ticket ahead;
    private @Nullable Ticket behind;

    Ticket(WorkerSlots slots, TaskJob<?> task, Object body) {
        this.slots = slots;
        this.task = task;
        this.body = body;
    }

    @Override
    public boolean withdraw() {
        return slots.leaveQueue(this);
    }

    /** Returns the body for the task's first turn, or throws if the job is never to run. */
    @Override
    protected Object result() {
        Object toRun = body;
        body = null;
        if (toRun == null || task.isCancelled()) {
            throw new Cancelled();
        }
        return toRun;
    }

    /** The task gave up its place before it was marked as done, so that whoever sees it done finds room. */
    @Override
    protected void fire() {}

    @Override
    public boolean isPassive() {
        return true;
    }

    @Override
    public String toString() {
        return "a worker of " + slots;
    }
}
