package dev.weft.net;

import io.netty.channel.ChannelException;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NotYetConnectedException;
import java.util.Objects;
import javax.net.ssl.SSLException;

/** Gives failures the types that callers expect. */
final class Faults {
    private Faults() {}

    /** What to throw for a failure that Netty reports. Each transport has its own types for a reset or a broken pipe. */
    static IOException ofSocket(Throwable failure) {
        boolean wrapper = failure instanceof DecoderException || failure instanceof ChannelException;
        Throwable real = wrapper && failure.getCause() != null ? failure.getCause() : failure;
        if (real instanceof SocketException || real instanceof SSLException || real instanceof ClosedChannelException) {
            return (IOException) real;
        }
        String message = Objects.requireNonNullElse(real.getMessage(), real.toString());
        // Running out of memory, say, is no fault of the socket's, and must not pass for one.
        IOException fault = real instanceof IOException || real instanceof NotYetConnectedException
                ? new SocketException(message)
                : new IOException(message);
        fault.initCause(real);
        return fault;
    }

    /** Throws what a method that declares {@code IOException} threw on another thread. */
    static IOException rethrow(Throwable failure) throws IOException {
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        throw failure instanceof IOException io ? io : new IOException(failure);
    }
}
