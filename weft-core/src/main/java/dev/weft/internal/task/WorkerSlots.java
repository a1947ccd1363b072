package dev.weft.internal.task;

import dev.weft.Handle;
import dev.weft.WorkerPool.WhenFull;
import dev.weft.internal.env.Environment;
import dev.weft.internal.wait.BuiltInAwaitable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@code WorkerPool}, guarded by this object's monitor. A worker is not a thread or a task, but the
 * right to run one job. An idle worker is therefore only a timestamp, and is expired the next time that the pool is
 * used.
 *
 * <p>A ticket moves from {@code blocked} to {@code queued} to {@code running}, and may skip or leave any of them.
 */
public final class WorkerSlots {
    /** One job's place in the pool. The signals are completed outside the monitor, since that may run a task. */
    public final class Ticket {
        /** False if the pool was shut down while the submitter waited. */
        public final Signal accepted = new Signal("room in ");

        /** False if the job was discarded. */
        public final Signal mayRun = new Signal("a worker of ");

        /** The job's task, once it runs. */
        public volatile @Nullable Object task;
    }

    /** An answer that comes once, and tells a dump what its waiter waits for. */
    final class Signal implements BuiltInAwaitable<Boolean> {
        private final CompletableFuture<Boolean> answer = new CompletableFuture<>();
        private final String what;

        Signal(String what) {
            this.what = what;
        }

        void complete(boolean yes) {
            answer.complete(yes);
        }

        @Override
        public boolean isReady() {
            return answer.isDone();
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void onSuspend(Handle handle) {
            answer.thenRun(handle::resume);
        }

        @Override
        public Boolean onResume() {
            return answer.join();
        }

        /** The waiter then calls {@link #leave}, which undoes whatever the answer gave it. */
        @Override
        public boolean onCancel() {
            return true;
        }

        @Override
        public String toString() {
            return what + WorkerSlots.this;
        }
    }

    private final int coreSize;
    private final int maxSize;
    private final int queueBound;
    private final long idleNanos;
    private final Environment environment;

    private final Set<Ticket> blocked = new LinkedHashSet<>();
    private final Set<Ticket> queued = new LinkedHashSet<>();
    private final Set<Ticket> running = new LinkedHashSet<>();
    private final Deque<Long> idleSince = new ArrayDeque<>();
    private boolean shutDown;

    public final Signal drained = new Signal("the end of ");

    public WorkerSlots(int coreSize, int maxSize, int queueBound, long idleNanos, Environment environment) {
        this.coreSize = coreSize;
        this.maxSize = maxSize;
        this.queueBound = queueBound;
        this.idleNanos = idleNanos;
        this.environment = environment;
    }

    /** Returns null if the pool is full and the policy finds the job no place. */
    public @Nullable Ticket enter(WhenFull policy) {
        Ticket ticket = new Ticket();
        List<Runnable> news = new ArrayList<>();
        synchronized (this) {
            if (shutDown) {
                throw refusal();
            }
            expire();
            if (isFull() && policy == WhenFull.DISCARD_OLDEST && !queued.isEmpty()) {
                Ticket oldest = removeFirst(queued);
                news.add(() -> oldest.mayRun.complete(false));
            } else if (isFull() && policy != WhenFull.WAIT) {
                return null;
            }
            blocked.add(ticket);
            advance(news);
        }
        news.forEach(Runnable::run);
        return ticket;
    }

    public static RejectedExecutionException refusal() {
        return new RejectedExecutionException("The worker pool is shut down");
    }

    /** Gives up whatever place the ticket has. */
    public void leave(Ticket ticket) {
        List<Runnable> news = new ArrayList<>();
        synchronized (this) {
            if (running.remove(ticket)) {
                idleSince.addLast(environment.nanoTime());
            }
            queued.remove(ticket);
            blocked.remove(ticket);
            advance(news);
        }
        news.forEach(Runnable::run);
    }

    public void shutdown() {
        List<Runnable> news = new ArrayList<>();
        synchronized (this) {
            shutDown = true;
            blocked.forEach(ticket -> news.add(() -> ticket.accepted.complete(false)));
            blocked.clear();
            advance(news);
        }
        news.forEach(Runnable::run);
    }

    /** Moves tickets on as far as they can go, and notes who must be told. */
    private void advance(List<Runnable> news) {
        while (true) {
            boolean mayGrow = workers() < Math.max(1, coreSize) || (queued.size() > queueBound && workers() < maxSize);
            if (!queued.isEmpty() && (idleSince.pollLast() != null || mayGrow)) {
                Ticket next = removeFirst(queued);
                running.add(next);
                news.add(() -> next.mayRun.complete(true));
            } else if (!blocked.isEmpty() && !isFull()) {
                Ticket next = removeFirst(blocked);
                queued.add(next);
                news.add(() -> next.accepted.complete(true));
            } else {
                break;
            }
        }
        if (shutDown && running.isEmpty()) {
            idleSince.clear();
            news.add(() -> drained.complete(true));
        }
    }

    private boolean isFull() {
        return running.size() == maxSize && queued.size() >= queueBound;
    }

    private int workers() {
        return running.size() + idleSince.size();
    }

    private void expire() {
        while (workers() > coreSize
                && !idleSince.isEmpty()
                && environment.nanoTime() - idleSince.getFirst() >= idleNanos) {
            idleSince.removeFirst();
        }
    }

    private static Ticket removeFirst(Set<Ticket> tickets) {
        Iterator<Ticket> each = tickets.iterator();
        Ticket first = each.next();
        each.remove();
        return first;
    }

    public synchronized boolean isRunning(Object task) {
        return running.stream().anyMatch(ticket -> task.equals(ticket.task));
    }

    public synchronized int size() {
        expire();
        return workers();
    }

    public synchronized int queued() {
        return queued.size();
    }

    @Override
    public synchronized String toString() {
        return "a worker pool with " + running.size() + " running and " + queued.size() + " queued";
    }
}
