package dev.weft.net;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.Source;
import dev.weft.Suspends;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file whose operations suspend while a thread of {@link dev.weft.Dispatchers#io()} does them. Any number of tasks may
 * use one at once.
 *
 * <p>Cancellation is checked before each operation. One that has begun finishes and returns, so a write is never torn,
 * and the file stays open.
 */
public final class AsyncFile implements AutoCloseable {
    private static final int CHUNK = 64 * 1024;

    final FileChannel channel;
    private final String name;

    private AsyncFile(FileChannel channel, String name) {
        this.channel = channel;
        this.name = name;
    }

    /**
     * Opens a file as {@link FileChannel#open(Path, OpenOption...)} does: with no options, for reading. Cancellation
     * stops it only before it begins.
     */
    @Suspends
    public static AsyncFile open(Path path, OpenOption... options) throws IOException {
        Objects.requireNonNull(path, "path");
        return Offload.toCompletion("the file " + path, () -> openNow(path, options));
    }

    static AsyncFile openNow(Path path, OpenOption... options) throws IOException {
        return new AsyncFile(FileChannel.open(path, options), "the file " + path);
    }

    /** The bytes of a file, in pieces of up to 64 KB. Each run of the source opens the file, and closes it. */
    public static Source<byte[]> chunks(Path path) {
        Objects.requireNonNull(path, "path");
        return Source.of(out -> {
            try (AsyncFile file = open(path)) {
                file.range(0, Long.MAX_VALUE).forEach(out::yield, IOException.class);
            }
        });
    }

    /**
     * Creates or replaces a file, and writes the source's pieces to it. If the source fails, or on cancellation, the file
     * keeps the pieces that came before; if there were none, it is left as it was.
     */
    @Suspends
    public static void write(Path path, Source<byte[]> content) throws IOException {
        try (Replacement file = new Replacement(Objects.requireNonNull(path, "path"))) {
            content.forEach(file::write, IOException.class);
            file.write(new byte[0]);
        }
    }

    /**
     * Reads from a position. It returns fewer than {@code maxBytes} only at the end of the file, and null past it.
     * Cancellation stops it only before it begins.
     */
    @Suspends
    public byte @Nullable [] read(long position, int maxBytes) throws IOException {
        Checks.notNegative(position, "position");
        Checks.positive(maxBytes, "maxBytes");
        return Offload.<byte @Nullable []>toCompletion(name, () -> readFully(position, maxBytes));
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

    /**
     * Writes all the bytes after those of the last such call; in a file opened with {@code APPEND}, at its end.
     * Cancellation stops it only before it begins.
     */
    @Suspends
    public void write(byte[] bytes) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        Offload.toCompletion(name, () -> {
            while (rest.hasRemaining()) {
                channel.write(rest);
            }
            return rest;
        });
    }

    /** Writes all the bytes at a position. Cancellation stops it only before it begins. */
    @Suspends
    public void write(long position, byte[] bytes) throws IOException {
        Checks.notNegative(position, "position");
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        Offload.toCompletion(name, () -> {
            while (rest.hasRemaining()) {
                channel.write(rest, position + rest.position());
            }
            return rest;
        });
    }

    /** The file's length in bytes. Cancellation stops it only before it begins. */
    @Suspends
    public long size() throws IOException {
        return Offload.toCompletion(name, channel::size);
    }

    /** Waits until what has been written is on the storage device. Cancellation stops it only before it begins. */
    @Suspends
    public void force() throws IOException {
        Offload.toCompletion(name, () -> {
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

    /** Up to {@code length} bytes from {@code offset}. */
    Source<byte[]> range(long offset, long length) {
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

    /** A file that is truncated only once there is something to put in it. */
    private static final class Replacement implements AutoCloseable {
        private final Path path;
        private @Nullable AsyncFile file;

        Replacement(Path path) {
            this.path = path;
        }

        @Suspends
        void write(byte[] piece) throws IOException {
            AsyncFile opened = file != null ? file : open(path, CREATE, TRUNCATE_EXISTING, WRITE);
            file = opened;
            opened.write(piece);
        }

        @Override
        public void close() throws IOException {
            if (file != null) {
                file.close();
            }
        }
    }
}
