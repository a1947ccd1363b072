package dev.weft.net;

import dev.weft.Suspends;
import dev.weft.Weft;
import io.netty.channel.ChannelProgressiveFuture;
import io.netty.channel.ChannelProgressiveFutureListener;
import io.netty.channel.DefaultFileRegion;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Part of a file, for the kernel to send. The file closes once Netty has released this, which shows that the kernel has
 * finished with the descriptor, and the sender has closed it. A second reference would not do for the sender: io_uring
 * closes its pipe only if its own release is the last. Confined to the loop.
 */
final class FileTransfer extends DefaultFileRegion implements ChannelProgressiveFutureListener, AutoCloseable {
    private final AsyncFile file;
    private int users = 2;

    /** Under io_uring, {@link #transferred} stays at zero. */
    private long sent;

    FileTransfer(AsyncFile file, long offset, long length) {
        super(file.channel, offset, length);
        this.file = file;
    }

    /**
     * After a transfer that stopped short, throws if the file is to blame. The kernel gives one error for the disk and the
     * socket alike, and the JDK only its text in the user's language, so this asks the file: for its size, and for what
     * was to be sent next. It does so even if cancelled, as the task is once the failure has closed its socket.
     */
    @Suspends
    void requireReadable() {
        long next = position() + sent;
        try {
            Weft.shield(() -> {
                if (file.size() < position() + count()) {
                    throw new EOFException("It ends before the range that was to be sent");
                }
                file.read(next, ResponseWriter.PIECE);
            });
        } catch (IOException unreadable) {
            throw new UncheckedIOException("Cannot send " + file + " from byte " + next, unreadable);
        }
    }

    @Override
    public void operationProgressed(ChannelProgressiveFuture write, long progress, long total) {
        sent = progress;
    }

    @Override
    public void operationComplete(ChannelProgressiveFuture write) {}

    @Override
    protected void deallocate() {
        close();
    }

    @Override
    public void close() {
        if (--users == 0) {
            super.deallocate();
        }
    }
}
