package dev.weft;

/**
 * A resource that has to wait in order to close, such as a session that says goodbye to its peer. Use it in a
 * try-with-resources in suspending code.
 *
 * <pre>{@code
 * Channel<String> peer = Channel.unbounded();
 * try (SuspendingCloseable session = () -> peer.send("goodbye")) {
 *     peer.send("hello");
 * }
 * }</pre>
 *
 * <p>The compiler puts every implementation of {@link #close} under a {@link Weft#shield shield}, so its waits go on
 * although the task has been cancelled. A timeout inside it works as usual; give it one if it could wait for ever.
 *
 * <p>Code that sees only an {@link AutoCloseable} may close it too. A wait then keeps the caller's thread.
 */
@FunctionalInterface
public interface SuspendingCloseable extends AutoCloseable {
    /** Releases the resource, out of the reach of cancellation. An implementation may declare fewer exceptions. */
    @Suspends
    @Override
    void close() throws Exception;
}
