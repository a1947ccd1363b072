package dev.weft.net.internal.util;

import dev.weft.Awaitable;
import dev.weft.Dispatchers;
import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a blocking call on {@link Dispatchers#io()}. Unlike {@link Weft#blocking} it never interrupts: that would close a
 * file for everyone who shares it, and a name look-up ignores it.
 */
public final class BlockingCall<T extends @Nullable Object> implements Awaitable<BlockingCall<T>> {
    public interface Call<T extends @Nullable Object> {
        T run() throws IOException;
    }

    private final String reason;
    private final Call<T> call;
    private final boolean abandonable;

    // Written on the I/O thread. Resuming the caller makes them visible to it.
    private @Nullable T result;
    private @Nullable Throwable failure;

    private BlockingCall(String reason, Call<T> call, boolean abandonable) {
        this.reason = reason;
        this.call = call;
        this.abandonable = abandonable;
    }

    /** Cancellation is checked first; a call that has begun finishes, and its outcome counts. */
    @Suspends
    public static <T extends @Nullable Object> T toCompletion(String reason, Call<T> call) throws IOException {
        return Weft.await(new BlockingCall<T>(reason, call, false)).outcome();
    }

    /** For a call with no effect: cancellation ends the wait, and leaves it to finish unobserved. */
    @Suspends
    public static <T extends @Nullable Object> T abandonable(String reason, Call<T> call) throws IOException {
        return Weft.await(new BlockingCall<T>(reason, call, true)).outcome();
    }

    @SuppressWarnings("NullAway")
    private T outcome() throws IOException {
        if (failure != null) {
            throw Failures.rethrow(failure);
        }
        return result;
    }

    @Override
    public boolean isReady() {
        return false;
    }

    @Override
    public void onSuspend(Handle handle) {
        Dispatchers.io().execute(() -> {
            try {
                result = call.run();
            } catch (Throwable thrown) {
                failure = thrown;
            }
            handle.resume();
        });
    }

    @Override
    public BlockingCall<T> onResume() {
        return this;
    }

    @Override
    public boolean onCancel() {
        return abandonable;
    }

    @Override
    public String toString() {
        return reason;
    }
}
