package dev.weft;

import dev.weft.internal.SpinLock;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@link Channel}: a buffer and two queues, under one lock.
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
abstract class ChannelState {
    static final int UNBOUNDED = Integer.MAX_VALUE;

    private static final AtomicLong RANKS = new AtomicLong();

    /** A select locks its channels in this order. */
    final long rank = RANKS.getAndIncrement();

    private final SpinLock lock = new SpinLock();
    private final Ring buffer = new Ring();
    private final int capacity;
    private final boolean conflates;

    private @Nullable ChannelWait senders;
    private @Nullable ChannelWait receivers;
    private volatile @Nullable Closed closed;

    /** The job that the holder of the lock must resume. */
    private @Nullable Job served;

    ChannelState(int capacity, boolean conflates) {
        this.capacity = capacity;
        this.conflates = conflates;
    }

    final void lock() {
        lock.lock();
    }

    /** Returns the job that the caller must resume, once it holds no lock. */
    final @Nullable Job unlock() {
        Job job = served;
        if (job != null) {
            served = null;
        }
        lock.unlock();
        return job;
    }

    final void unlockAndResume() {
        Job job = unlock();
        if (job != null) {
            job.resume();
        }
    }

    /** Tries to send, under the lock. */
    final @Nullable Object put(Object element) {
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
    final @Nullable Object take() {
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
    final ChannelWait enqueue(ChannelWait waiter) {
        if (waiter.item == null) {
            receivers = waiter.appendTo(receivers);
        } else {
            senders = waiter.appendTo(senders);
        }
        return waiter;
    }

    /** Returns false if the waiter has left its queue already. */
    final boolean remove(ChannelWait waiter) {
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
    final @Nullable Object transfer(@Nullable Object element) {
        return element == null ? take() : put(element);
    }

    /** The same, for a caller that holds no lock. */
    final @Nullable Object attempt(@Nullable Object element) {
        lock.lock();
        try {
            return transfer(element);
        } finally {
            unlockAndResume();
        }
    }

    /** Returns true if this call closed the channel. It locks once for each waiter, since there may be millions. */
    final boolean shut(Closed end) {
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

    final boolean isShut() {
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
