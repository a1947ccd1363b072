package dev.weft.net.internal.http;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.internal.file.OpenFile;
import io.netty.channel.ChannelProgressiveFuture;
import io.netty.channel.ChannelProgressiveFutureListener;
import io.netty.channel.DefaultFileRegion;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Part of a file, for the kernel to send. The file has two users, and closes when both are done: Netty, which releases
 * this region once the kernel has finished with the descriptor, and the sender, which calls {@link #close}. The sender
 * cannot simply retain the region, because io_uring closes its pipe only if its own release is the last. Confined to
 * the loop.
 */
final class FileTransfer extends DefaultFileRegion implements ChannelProgressiveFutureListener, AutoCloseable {
    private final OpenFile file;
    private int users = 2;

    /** How many bytes have been sent. It is counted here because {@link #transferred} stays at zero under io_uring. */
    private long sent;

    FileTransfer(OpenFile file, long offset, long length) {
        super(file.channel(), offset, length);
        this.file = file;
    }

    /**
     * Throws if a transfer stopped short because of the file rather than the socket. The transfer's own error does not
     * say which, so this checks the file's size and reads the part that was to be sent next. It ignores cancellation,
     * because the failed transfer has closed the socket, and that cancels the task.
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
