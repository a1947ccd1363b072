package dev.weft.net.internal.file;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.net.internal.util.BlockingCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A file channel whose operations each run as a {@link BlockingCall}. Cancellation is checked before an operation, and
 * never interrupts one. {@code AsyncFile} states each method's contract and checks its arguments.
 */
public final class OpenFile implements AutoCloseable {
    private static final int CHUNK = 64 * 1024;

    private final FileChannel channel;
    private final String name;

    private OpenFile(FileChannel channel, String name) {
        this.channel = channel;
        this.name = name;
    }

    @Suspends
    public static OpenFile open(Path path, OpenOption... options) throws IOException {
        return BlockingCall.toCompletion("the file " + path, () -> openNow(path, options));
    }

    /** Opens the file on the calling thread, which blocks meanwhile. */
    public static OpenFile openNow(Path path, OpenOption... options) throws IOException {
        return new OpenFile(FileChannel.open(path, options), "the file " + path);
    }

    public FileChannel channel() {
        return channel;
    }

    @Suspends
    public byte @Nullable [] read(long position, int maxBytes) throws IOException {
        return BlockingCall.<byte @Nullable []>toCompletion(name, () -> readFully(position, maxBytes));
    }

    private byte @Nullable [] readFully(long position, int maxBytes) throws IOException {
        byte[] bytes = new byte[Math.min(maxBytes, CHUNK)];
        int filled = 0;
        while (filled < maxBytes) {
            if (filled == bytes.length) {
                bytes = Arrays.copyOf(bytes, (int) Math.min(maxBytes, 2L * filled));
            }
            int room = Math.min(CHUNK, bytes.length - filled);
            int count = channel.read(ByteBuffer.wrap(bytes, filled, room), position + filled);
            if (count < 0) {
                return filled == 0 ? null : Arrays.copyOf(bytes, filled);
            }
            filled += count;
        }
        return bytes;
    }

    @Suspends
    public void write(byte[] bytes) throws IOException {
        writeFully(ByteBuffer.wrap(bytes), channel::write);
    }

    @Suspends
    public void write(long position, byte[] bytes) throws IOException {
        writeFully(ByteBuffer.wrap(bytes), rest -> channel.write(rest, position + rest.position()));
    }

    private interface PartialWrite {
        void write(ByteBuffer rest) throws IOException;
    }

    @Suspends
    private void writeFully(ByteBuffer rest, PartialWrite step) throws IOException {
        BlockingCall.toCompletion(name, () -> {
            while (rest.hasRemaining()) {
                step.write(rest);
            }
            return rest;
        });
    }

    @Suspends
    public long size() throws IOException {
        return BlockingCall.toCompletion(name, channel::size);
    }

    @Suspends
    public void force() throws IOException {
        BlockingCall.toCompletion(name, () -> {
            channel.force(true);
            return channel;
        });
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    @Override
    public String toString() {
        return name;
    }

    /** Returns a source of up to {@code length} bytes from {@code offset}. It ends early if the file does. */
    public Source<byte[]> range(long offset, long length) {
        return Source.of(out -> {
            long done = 0;
            while (done < length) {
                byte[] chunk = read(offset + done, (int) Math.min(CHUNK, length - done));
                if (chunk == null) {
                    return;
                }
                done += chunk.length;
                out.yield(chunk);
            }
        });
    }
}
