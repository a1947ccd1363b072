package dev.weft.internal.channel;

import dev.weft.SendResult;
import dev.weft.Suspends;
import dev.weft.internal.job.Job;
import dev.weft.internal.util.Headroom;
import dev.weft.internal.util.SpinLock;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@code Channel}: a buffer and two queues, under one lock.
 *
 * <ul>
 *   <li>Receivers wait only while the buffer is empty, and senders only while it is full. Both wait at once only when
 *       one select has both.
 *   <li>Whoever claims a waiter completes its operation for it, and resumes it after unlocking. So a woken job never
 *       tries again, and a waiter that is still queued has had no effect.
 *   <li>Once the channel is closed, no waiter is added, and none is claimed except to be told so.
 * </ul>
 *
 * <p>The <em>outcome</em> of an operation is the element received, {@link SendResult#SENT}, or a {@link Closed}; null
 * means that it would have to wait.
 */
@Direct
public final class ChannelState {
    private static final int UNBOUNDED = Integer.MAX_VALUE;

    private static final AtomicLong RANKS = new AtomicLong();

    /** A select locks its channels in this order. */
    final long rank = RANKS.getAndIncrement();

    private final SpinLock lock = new SpinLock();
    private final RingBuffer buffer = new RingBuffer();
    private final int capacity;
    private final boolean conflates;

    private @Nullable ChannelWait senders;
    private @Nullable ChannelWait receivers;
    private volatile @Nullable Closed closed;

    /** The job that the holder of the lock must resume. */
    private @Nullable Job served;

    private ChannelState(int capacity, boolean conflates) {
        this.capacity = capacity;
        this.conflates = conflates;
    }

    public static ChannelState buffered(int capacity) {
        return new ChannelState(capacity, false);
    }

    public static ChannelState unbounded() {
        return new ChannelState(UNBOUNDED, false);
    }

    public static ChannelState conflated() {
        return new ChannelState(1, true);
    }

    // The operations. Channel documents them.

    @Suspends
    @Frameless
    public void send(Object element) {
        Job job = Job.checkpoint(Strand.current());
        Object outcome = sendOrEnqueue(job, element);
        if (outcome instanceof ChannelWait waiter) {
            job.park(waiter);
            return;
        }
        Closed.orThrow(outcome);
        job.<@Nullable Void>ready(null);
    }

    @Suspends
    @Frameless
    @SuppressWarnings("NullAway")
    public Object receive() {
        Job job = Job.checkpoint(Strand.current());
        Object outcome = receiveOrEnqueue(job, false);
        if (outcome instanceof ChannelWait waiter) {
            return job.park(waiter);
        }
        return job.ready(Closed.orThrow(outcome));
    }

    @Suspends
    @Frameless
    public @Nullable Object receiveOrNull() {
        Job job = Job.checkpoint(Strand.current());
        Object outcome = receiveOrEnqueue(job, true);
        if (outcome instanceof ChannelWait waiter) {
            return job.park(waiter);
        }
        return job.<@Nullable Object>ready(Closed.orNull(outcome));
    }

    private Object sendOrEnqueue(Job job, Object element) {
        lock();
        try {
            Object outcome = put(element);
            return outcome != null ? outcome : enqueue(new ChannelWait.Send(job, this, element));
        } finally {
            unlockAndResume();
        }
    }

    private Object receiveOrEnqueue(Job job, boolean orNull) {
        lock();
        try {
            Object outcome = take();
            return outcome != null
                    ? outcome
                    : enqueue(orNull ? new ChannelWait.ReceiveOrNull(job, this) : new ChannelWait.Receive(job, this));
        } finally {
            unlockAndResume();
        }
    }

    public SendResult trySend(Object element) {
        Object outcome = attempt(element);
        return outcome == null ? SendResult.FULL : outcome instanceof Closed ? SendResult.CLOSED : SendResult.SENT;
    }

    /** Returns the outcome of a receive, or null if it would have to wait. */
    public @Nullable Object tryReceive() {
        return attempt(null);
    }

    // The steps that the operations share with a select.

    void lock() {
        lock.lock();
    }

    /** Returns the job that the caller must resume, once it holds no lock. */
    @Nullable
    Job unlock() {
        Job job = served;
        if (job != null) {
            served = null;
        }
        lock.unlock();
        return job;
    }

    void unlockAndResume() {
        Job job = unlock();
        if (job != null) {
            job.resume();
        }
    }

    /** Tries to send, under the lock. */
    @Nullable
    Object put(Object element) {
        Closed end = closed;
        if (end != null) {
            return end;
        }
        ChannelWait receiver = receivers == null ? null : claimReceiver();
        if (receiver != null) {
            serve(receiver, element);
        } else if (buffer.size() < capacity) {
            buffer.add(element);
        } else if (conflates) {
            buffer.remove();
            buffer.add(element);
        } else {
            return null;
        }
        return SendResult.SENT;
    }

    /** Tries to receive, under the lock. */
    @Nullable
    Object take() {
        Object element = buffer.size() > 0 ? buffer.remove() : null;
        ChannelWait sender = senders == null || closed != null ? null : claimSender();
        if (sender != null) {
            if (element == null) {
                element = sender.item();
            } else {
                buffer.add(sender.item());
            }
            serve(sender, SendResult.SENT);
        }
        return element != null ? element : closed;
    }

    private void serve(ChannelWait waiter, Object outcome) {
        waiter.item = outcome;
        served = waiter.job;
    }

    private @Nullable ChannelWait claimReceiver() {
        for (ChannelWait first = receivers; first != null; first = receivers) {
            receivers = first.removeFrom(first);
            if (first.claim()) {
                return first;
            }
        }
        return null;
    }

    private @Nullable ChannelWait claimSender() {
        for (ChannelWait first = senders; first != null; first = senders) {
            senders = first.removeFrom(first);
            if (first.claim()) {
                return first;
            }
        }
        return null;
    }

    /** Queues a waiter, under the same hold of the lock in which its operation had no outcome. */
    ChannelWait enqueue(ChannelWait waiter) {
        if (waiter.item == null) {
            receivers = waiter.appendTo(receivers);
        } else {
            senders = waiter.appendTo(senders);
        }
        return waiter;
    }

    /** Returns false if the waiter has left its queue already. */
    boolean remove(ChannelWait waiter) {
        lock.lock();
        boolean linked = waiter.isLinked();
        if (linked && waiter.item == null) {
            receivers = waiter.removeFrom(receivers);
        } else if (linked) {
            senders = waiter.removeFrom(senders);
        }
        lock.unlock();
        return linked;
    }

    /** Tries to send the element, or to receive if it is null, under the lock. */
    @Nullable
    Object transfer(@Nullable Object element) {
        return element == null ? take() : put(element);
    }

    /** Takes the lock, and tries to send the element, or to receive if it is null. Returns the outcome, or null. */
    @Nullable
    Object attempt(@Nullable Object element) {
        Headroom.toSignal();
        lock.lock();
        try {
            return transfer(element);
        } finally {
            unlockAndResume();
        }
    }

    /** Returns true if this call closed the channel. It locks once for each waiter, since there may be millions. */
    public boolean close(@Nullable Throwable cause) {
        Headroom.toSignal();
        Closed end = new Closed(cause);
        lock.lock();
        if (closed != null) {
            lock.unlock();
            return false;
        }
        closed = end;
        while (true) {
            ChannelWait waiter = claimReceiver();
            if (waiter == null && (waiter = claimSender()) == null) {
                lock.unlock();
                return true;
            }
            serve(waiter, end);
            unlockAndResume();
            lock.lock();
        }
    }

    public boolean isClosed() {
        return closed != null;
    }

    @Override
    public String toString() {
        if (conflates) {
            return "a conflated channel";
        }
        return switch (capacity) {
            case 0 -> "a rendezvous channel";
            case UNBOUNDED -> "an unbounded channel";
            default -> "a channel with a buffer of " + capacity;
        };
    }
}
