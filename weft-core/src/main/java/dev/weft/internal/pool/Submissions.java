package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.PlacedWork;
import dev.weft.internal.env.Timer;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.util.SpinLock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives work to an executor, and notices if the executor drops it, as {@code shutdownNow} does. Dropped work is rejected
 * only once its executor has terminated. Until then the executor may be merely busy, and running the work elsewhere
 * would break its confinement.
 *
 * <p>Work that is queued on an {@link ExecutorService} has a ticket in one of several lists. Whoever takes the ticket
 * out of its list decides what becomes of the work. A timer looks at the lists for as long as they hold any.
 */
public final class Submissions {
    private static final long SWEEP_NANOS = 250_000_000;
    private static final int STRIPES = 16;
    private static final Submissions[] ALL =
            Stream.generate(Submissions::new).limit(STRIPES).toArray(Submissions[]::new);

    private final SpinLock lock = new SpinLock();
    private final Timer timer = new Timer(this::sweep);

    // Under the lock, as are the links of the tickets.
    private @Nullable Ticket newest;
    private boolean sweepIsDue;

    private Submissions() {}

    /** As {@code executor.execute(work)}. If this throws, the work will neither run nor be rejected. */
    public static void execute(Executor executor, Rejectable work) {
        if (!(executor instanceof ExecutorService service)) {
            executor.execute(work);
            return;
        }
        Submissions list = ALL[System.identityHashCode(service) & (STRIPES - 1)];
        Ticket ticket = list.new Ticket(service, work);
        try {
            list.add(ticket);
            service.execute(ticket);
        } catch (Throwable refusal) {
            if (list.remove(ticket)) {
                throw refusal;
            }
            // The work has been run or rejected already, and that must not happen twice.
            if (!(refusal instanceof RejectedExecutionException)) {
                Uncaught.report(refusal);
            }
        }
    }

    private void add(Ticket ticket) {
        lock.lock();
        ticket.older = newest;
        if (newest != null) {
            newest.newer = ticket;
        }
        newest = ticket;
        boolean first = !sweepIsDue;
        sweepIsDue = true;
        lock.unlock();
        if (first) {
            Environment.REAL.schedule(timer, SWEEP_NANOS);
        }
    }

    /** Returns true to the one caller that may run or reject the ticket's work. */
    private boolean remove(Ticket ticket) {
        lock.lock();
        boolean linked = ticket.newer != null || ticket == newest;
        if (ticket.older != null) {
            ticket.older.newer = ticket.newer;
        }
        if (ticket.newer != null) {
            ticket.newer.older = ticket.older;
        } else if (linked) {
            newest = ticket.older;
        }
        ticket.older = ticket.newer = null;
        lock.unlock();
        return linked;
    }

    private void sweep() {
        try {
            for (Ticket ticket : queued()) {
                if (ticket.service.isTerminated()) {
                    ticket.drop();
                }
            }
        } finally {
            lock.lock();
            boolean again = newest != null;
            sweepIsDue = again;
            lock.unlock();
            if (again) {
                Environment.REAL.schedule(timer, SWEEP_NANOS);
            }
        }
    }

    private List<Ticket> queued() {
        List<Ticket> tickets = new ArrayList<>();
        lock.lock();
        try {
            for (Ticket each = newest; each != null; each = each.older) {
                tickets.add(each);
            }
        } finally {
            lock.unlock();
        }
        return tickets;
    }

    private final class Ticket implements PlacedWork {
        final ExecutorService service;
        final Rejectable work;

        @Nullable
        Ticket older;

        @Nullable
        Ticket newer;

        Ticket(ExecutorService service, Rejectable work) {
            this.service = service;
            this.work = work;
        }

        @Override
        public void run() {
            if (remove(this)) {
                work.run();
            }
        }

        void drop() {
            var reason = new RejectedExecutionException(
                    "The executor terminated without running a task that it had accepted");
            if (remove(this)) {
                work.reject(reason);
            }
        }

        @Override
        public String toString() {
            return work.toString();
        }
    }
}
