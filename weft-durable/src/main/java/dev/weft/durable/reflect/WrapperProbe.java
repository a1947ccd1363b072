package dev.weft.durable.reflect;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Learns what one of the JDK's wrappers wraps. No method says, but a wrapper shows its fields to a stream that serialises
 * it. This stream notes the first, writes null in its place, and discards the bytes. Nothing is ever deserialised.
 */
public final class WrapperProbe extends ObjectOutputStream {
    private boolean sawWrapper;
    private @Nullable Object backing;

    private WrapperProbe() throws IOException {
        super(OutputStream.nullOutputStream());
        enableReplaceObject(true);
    }

    /**
     * The collection, map or array behind a wrapper. If that has a {@code writeReplace} method, as an {@code EnumSet} and
     * {@code List.of} do, this is what the method returns. Null if that method fails.
     */
    public static @Nullable Object backingOf(Object wrapper) {
        try (WrapperProbe probe = new WrapperProbe()) {
            probe.writeObject(wrapper);
            return probe.backing;
        } catch (IOException refusesSerialisation) {
            return null;
        }
    }

    @Override
    protected @Nullable Object replaceObject(Object object) {
        if (!sawWrapper) {
            sawWrapper = true;
            return object;
        }
        // Fields come in the order of their names, and in each wrapper the backing precedes the mutex.
        backing = backing == null ? object : backing;
        return null;
    }
}
