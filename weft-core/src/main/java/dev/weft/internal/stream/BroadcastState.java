package dev.weft.internal.stream;

import dev.weft.ChannelClosedException;
import dev.weft.Overflow;
import dev.weft.SendResult;
import dev.weft.Suspends;
import dev.weft.internal.channel.ChannelState;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.queue.Mailbox;
import dev.weft.internal.stream.queue.Signal;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@code Broadcast}. Each subscriber has a mailbox. An element is added to all of them, and to the
 * replay, in one hold of the monitor; so all see one order, and a send either reaches every subscriber or has no
 * effect. Nobody is woken under the monitor.
 */
@Direct
public final class BroadcastState<T extends @Nullable Object> {
    private static final Object NULL = new Object();

    private final int replay;
    private final int capacity;
    private final Overflow overflow;
    private final Subscribers<Mailbox<T>> subscribers = new Subscribers<>();

    /** The signals of those who wait for subscribers. */
    private final Subscribers<Signal> watchers = new Subscribers<>();

    /**
     * Senders that must wait queue here. The one whose token is in the buffer is the one that waits for {@link #room}.
     */
    private final ChannelState turn = ChannelState.buffered(1);

    private final AtomicInteger waitingSenders = new AtomicInteger();
    private final Signal room = new Signal("a slow subscriber of a Broadcast");

    // Written under the monitor.
    private final Queue<Object> recent = new ArrayDeque<>();
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    /** The capacity must be at least the replay. */
    public BroadcastState(int replay, int capacity, Overflow overflow) {
        this.replay = replay;
        this.capacity = capacity;
        this.overflow = overflow;
    }

    /** Waits until the element can be sent. Cancellation ends the wait, with the element unsent. */
    @Suspends
    public void send(T element) {
        Job job = Job.checkpoint(Strand.current());
        SendResult result = trySend(element);
        if (result == SendResult.FULL) {
            result = sendInTurn(element);
        }
        if (result == SendResult.CLOSED) {
            throw new ChannelClosedException(failure);
        }
        job.<@Nullable Void>ready(null);
    }

    @Suspends
    private SendResult sendInTurn(T element) {
        waitingSenders.incrementAndGet();
        try {
            turn.send(this);
            try {
                SendResult result;
                while ((result = offer(element)) == SendResult.FULL) {
                    room.await();
                }
                return result;
            } finally {
                turn.tryReceive();
            }
        } finally {
            waitingSenders.decrementAndGet();
        }
    }

    /** Sends the element if that takes no waiting, and overtakes no sender who is waiting. */
    public SendResult trySend(T element) {
        return waitingSenders.get() > 0 && !closed ? SendResult.FULL : offer(element);
    }

    private SendResult offer(T element) {
        List<Mailbox<T>> mailboxes;
        synchronized (this) {
            if (closed) {
                return SendResult.CLOSED;
            }
            mailboxes = subscribers.all();
            if (overflow == Overflow.WAIT && isAnyFull(mailboxes)) {
                return SendResult.FULL;
            }
            if (replay > 0) {
                if (recent.size() == replay) {
                    recent.remove();
                }
                recent.add(element == null ? NULL : element);
            }
            for (Mailbox<T> mailbox : mailboxes) {
                mailbox.add(element);
            }
        }
        Mailbox.wakeAll(mailboxes);
        return SendResult.SENT;
    }

    private boolean isAnyFull(List<Mailbox<T>> mailboxes) {
        for (Mailbox<T> mailbox : mailboxes) {
            if (mailbox.isFull()) {
                return true;
            }
        }
        return false;
    }

    /** Returns true if this call was the first. */
    public boolean close(@Nullable Throwable cause) {
        List<Mailbox<T>> mailboxes;
        synchronized (this) {
            if (closed) {
                return false;
            }
            failure = cause;
            closed = true;
            mailboxes = subscribers.all();
            mailboxes.forEach(mailbox -> mailbox.close(cause));
        }
        Mailbox.wakeAll(mailboxes);
        watchers.all().forEach(Signal::raise);
        room.raise();
        return true;
    }

    public boolean isClosed() {
        return closed;
    }

    public int subscriberCount() {
        return subscribers.size();
    }

    /** Waits until there are this many subscribers. Cancellation ends the wait. */
    @Suspends
    public void awaitSubscribers(int count) {
        Job.checkpoint(Strand.current());
        Signal joined = new Signal("the subscribers of a Broadcast");
        watchers.add(joined);
        try {
            while (subscribers.size() < count) {
                if (closed) {
                    throw new ChannelClosedException(failure);
                }
                joined.await();
            }
        } finally {
            watchers.remove(joined);
        }
    }

    /** A producer that subscribes for the length of each run. */
    public Producer<T> elements() {
        return Producer.<T>suspending(sink -> {
            Mailbox<T> mailbox = subscribe();
            try {
                watchers.all().forEach(Signal::raise);
                return mailbox.drainTo(sink);
            } finally {
                unsubscribe(mailbox);
            }
        });
    }

    /** Returns a mailbox that holds the replay, and that gets every later element. It wakes nobody. */
    @SuppressWarnings({"unchecked", "NullAway"})
    synchronized Mailbox<T> subscribe() {
        Signal filled = new Signal("an element of a Broadcast");
        Mailbox<T> mailbox = new Mailbox<>(capacity, overflow, filled, overflow == Overflow.WAIT ? room : null);
        recent.forEach(element -> mailbox.add(element == NULL ? null : (T) element));
        if (closed) {
            mailbox.close(failure);
        }
        subscribers.add(mailbox);
        return mailbox;
    }

    void unsubscribe(Mailbox<T> mailbox) {
        subscribers.remove(mailbox);
        room.raise();
    }
}
