package dev.weft.sync;

import dev.weft.Handle;
import dev.weft.internal.wait.BuiltInAwaitable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One wait in a {@link WaitQueue}. Whoever takes it off the queue decides how it ends: cancellation withdraws it, and
 * anyone else must resume it. So what was handed to a waiter always reaches it, even if it is cancelled on the way.
 */
abstract class Waiter implements BuiltInAwaitable<@Nullable Void> {
    private final WaitQueue queue;
    private @Nullable Handle handle;

    @Nullable
    Waiter previous;

    @Nullable
    Waiter next;

    Waiter(WaitQueue queue) {
        this.queue = queue;
    }

    /** Under the queue's lock: takes what this waits for, if it can be had now. */
    abstract boolean tryPass();

    /** Under the queue's lock: joins the queue. */
    void enqueue() {
        queue.addLast(this);
    }

    final boolean tryPassNow() {
        queue.lock();
        try {
            return tryPass();
        } finally {
            queue.unlock();
        }
    }

    /**
     * A wait that is ready may still suspend to give others a turn, and that can fail for lack of memory. So nothing is
     * taken here, where it could be lost; a lock makes its own first attempt.
     */
    @Override
    public boolean isReady() {
        return false;
    }

    @Override
    public void onSuspend(Handle suspended) {
        queue.lock();
        try {
            if (!tryPass()) {
                handle = suspended;
                enqueue();
                return;
            }
        } finally {
            queue.unlock();
        }
        suspended.resume();
    }

    @Override
    public boolean onCancel() {
        queue.lock();
        try {
            return queue.remove(this);
        } finally {
            queue.unlock();
        }
    }

    @Override
    public final @Nullable Void onResume() {
        return null;
    }

    final void resume() {
        Objects.requireNonNull(handle).resume();
    }

    @Override
    public abstract String toString();
}
