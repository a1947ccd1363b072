package dev.weft.net.internal.util;

import io.netty.channel.ChannelException;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NotYetConnectedException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLException;

/** Gives failures the types that callers expect. */
public final class Failures {
    private Failures() {}

    /** What to throw for a failure that Netty reports. Each transport has its own types for a reset or a broken pipe. */
    public static IOException ofSocket(Throwable failure) {
        boolean wrapper = failure instanceof DecoderException || failure instanceof ChannelException;
        Throwable real = wrapper && failure.getCause() != null ? failure.getCause() : failure;
        if (real instanceof SocketException || real instanceof SSLException || real instanceof ClosedChannelException) {
            return (IOException) real;
        }
        String message = Objects.requireNonNullElse(real.getMessage(), real.toString());
        // Callers take a SocketException for the peer's doing, so a failure such as lack of memory must not become one.
        IOException fault = real instanceof IOException || real instanceof NotYetConnectedException
                ? new SocketException(message)
                : new IOException(message);
        fault.initCause(real);
        return fault;
    }

    /** Returns the checked failure that a {@link CompletionException} carries, or any other failure as it is. */
    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Throws what a method that declares {@code IOException} threw on another thread. */
    public static IOException rethrow(Throwable failure) throws IOException {
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        throw failure instanceof IOException io ? io : new IOException(failure);
    }
}
